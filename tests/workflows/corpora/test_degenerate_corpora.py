"""Corpora that leave views empty, through every network."""

import pytest

from lateen import workflows
from lateen.data.corpus import MAX_WORDS
from lateen.data.errors import InputError
from lateen.data.formats import read_treebank
from lateen.workflows.grammar.job import NetworkJob
from lateen.workflows.models import parse
from support import computed

TASKS = {name: getattr(workflows, name) for name in workflows.__all__}
NETWORKS = {name: job for name, job in TASKS.items() if issubclass(job, NetworkJob) and "grammar.npz" in job.writes}
CORPORA = {
    "no punctuation": "the/DET dog/NOUN ran/VERB\ncats/NOUN sleep/VERB\na/DET cat/NOUN saw/VERB dogs/NOUN\n",
    "one sentence": "the/DET dog/NOUN ,/PUNCT it/PRON ran/VERB ./PUNCT\n",
    "one-word sentences": "go/VERB !/PUNCT\nyes/INTJ\n.../PUNCT\nstop/VERB ./PUNCT\n",
    "one untagged word": "hello\n",
}


def run(job, corpus, store, **options):
    """The job's results, computed in this process."""
    small = {name: 2 for name in ("levels", "iterations") if name in job.get_param_names()}
    try:
        done = computed(job(corpus=corpus, store=store, **small, **options))
    except InputError as error:
        # A network that stops by held-out text cannot spare any of a single sentence.
        if "give --dev" not in str(error):
            raise
        done = computed(job(corpus=corpus, store=store, dev=corpus, **small, **options))
    return done, done.run.store.value(done.plan.goals[0])


def assert_trees(treebank, parsed, folder):
    (folder / "parsed").write_bytes(parsed.encoded())
    written = read_treebank(folder / "parsed")
    assert written.forms == treebank.forms and (written.heads >= 0).all()
    assert [sentence.heads.count("0") for sentence in written.sentences] == [1] * len(treebank)


def test_the_networks_are_found():
    assert set(NETWORKS) >= {"EM", "FJ", "IFJ", "GIFJ", "GT", "CombinedSystem"}


@pytest.mark.parametrize("corpus", CORPORA)
@pytest.mark.parametrize("network", sorted(NETWORKS))
def test_every_sentence_gets_a_tree(tmp_path, tmp_path_factory, network, corpus):
    (path := tmp_path / "corpus").write_text(CORPORA[corpus])
    job, grammar = run(NETWORKS[network], path, tmp_path_factory.getbasetemp() / "degenerate-store")
    assert_trees(job.plan.corpora.test_text, parse(grammar, job.plan.corpora.test_text), tmp_path)


@pytest.mark.parametrize("test", ["./PUNCT\n!/PUNCT ?/PUNCT\n", "new/ADJ words/NOUN fly/VERB\n", "oh/SYM\n"])
def test_unseen_words_and_tags_and_bare_marks_are_parsed_and_reported(tmp_path, test):
    (tmp_path / "corpus").write_text(CORPORA["one sentence"])
    (tmp_path / "test").write_text(test)
    job, grammar = run(NETWORKS["EM"], tmp_path / "corpus", tmp_path / "store", test=tmp_path / "test")
    assert_trees(job.plan.corpora.test_text, parse(grammar, job.plan.corpora.test_text), tmp_path)
    assert "NaN" not in job.results().contents()["scores.json"].decode()


def test_a_corpus_of_one_endless_sentence_is_parsed_and_counted(tmp_path):
    (tmp_path / "corpus").write_text("a/DET b/NOUN c/VERB ,/PUNCT " * (MAX_WORDS // 3 + 1))
    with pytest.raises(InputError, match="no sentence is as short as"):
        run(NETWORKS["EM"], tmp_path / "corpus", tmp_path / "store")
    job, grammar = run(NETWORKS["FJ"], tmp_path / "corpus", tmp_path / "store")
    assert_trees(job.plan.corpora.test_text, parse(grammar, job.plan.corpora.test_text), tmp_path)
    assert "parsed in pieces: 1" in job.results().summary


@pytest.mark.parametrize("network", ["FJ", "Induce"])
def test_long_sentences_without_punctuation_are_learned_from(tmp_path, network):
    (path := tmp_path / "corpus").write_text(("the/DET dog/NOUN ran/VERB " * 40 + "\n") * 3)
    job, grammar = run(NETWORKS[network], path, tmp_path / "store")
    assert not any(member.is_empty for member in grammar.members) and "(360 words)" in job.results().summary
