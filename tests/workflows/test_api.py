from collections import Counter

import numpy as np
import pytest

from lateen.data.errors import InputError
from lateen.data.grammar import DBM3, Counts, View
from lateen.data.heads import heads_among_words
from lateen.data.reading import Reading
from lateen.kernels.grammar import CategoryChart
from lateen.workflows import EM, Compare, Draft, api
from lateen.workflows.grammar.job import NetworkJob
from lateen.workflows.grammar.operators import soft_em
from lateen.workflows.grammar.rules import RuleFrequencies
from lateen.workflows.stages import transform
from lateen.workflows.stages.options import number_option, text_option
from support import blinded, luigi, sample_text, write_sample

OPTIONS = {"iterations": 3, "decoding": "viterbi"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_sample(tmp_path_factory.mktemp("api") / "train.conllu").parent


@pytest.fixture(scope="module")
def run(folder):
    return api.run(EM, corpus=api.read(folder / "train.conllu"), store=folder / ".lateen", **OPTIONS)


def test_luigi_reuses_a_notebooks_stages_and_writes_the_same(folder, run):
    done = luigi("EM", "--corpus", "train.conllu", "--iterations", 3, "--decoding", "viterbi", cwd=folder)
    assert " 0 to run" in done.stderr
    run.save(folder / "saved")
    for name in "parsed.conllu", "scores.json":
        assert (folder / "saved" / name).read_text() == (folder / "runs/em" / name).read_text()
    assert api.counts(api.load(folder / "saved/grammar.npz")).equals(api.counts(run.grammar))


def test_a_small_text_is_its_own_sample_so_the_last_node_has_the_runs_scores(run):
    last = run.stages().iloc[-1]
    assert last.accuracy == pytest.approx(run.scores["accuracy"]["directed"], abs=1)  # Ties may break otherwise.
    assert last.cross_entropy == pytest.approx(run.scores["cross_entropy"]["test"]["sentences"])
    assert run.traces().query("stage == 'soft EM'").iteration.tolist() == [0, 1, 2, 3]
    assert np.array_equal(run.value("soft EM").child, run.grammar.members[0].child)


def test_breakdowns_add_up_to_the_score(run):
    directed = api.score(run.parsed)["directed"]
    assert directed == run.scores["accuracy"]["directed"]
    for what, share, size in [
        ("tag", "accuracy", "words"),
        ("sentence_length", "accuracy", "words"),
        ("arc_length", "recall", "gold_arcs"),
        ("arc_length", "precision", "parsed_arcs"),
    ]:
        table = api.accuracy_by(run.parsed, what)
        assert table[size].sum() == run.scores["test"]["words"]
        assert (table[share] * table[size]).sum() / table[size].sum() == pytest.approx(directed)
    wrong = sum(tree.is_wrong(token) for tree in run.parsed for token in range(len(tree.words)))
    assert 100 - 100 * wrong / run.scores["test"]["words"] == pytest.approx(directed)


def test_arcs_are_measured_in_words(run):
    text = run.parsed.treebank
    lengths = Counter()
    for sentence in text.sentences:
        words = [n for n, tag in enumerate(sentence.upos, 1) if tag != "PUNCT"]
        heads = [int(sentence.heads[word - 1]) for word in words]
        lengths.update(abs(words.index(head) - n) if head else "root" for n, head in enumerate(heads))
    table = api.accuracy_by(run.parsed, "arc_length").set_index("length").gold_arcs
    assert table[["root", "1", "4–6"]].tolist() == [lengths["root"], lengths[1], lengths[4] + lengths[5] + lengths[6]]


def test_the_rules_of_gold_trees_are_their_arcs():
    text, reading = api.read().take(range(60)), Reading()
    heads = heads_among_words(text.heads, text.offsets, reading.punctuation(text))
    counts = CategoryChart(View(reading.corpus(text))).count(heads)
    arcs = Counter(
        (sentence.upos[head - 1], "before" if child < head else "after", tag) if head else ("", "root", tag)
        for sentence in text.sentences
        for child, (tag, head) in enumerate(zip(sentence.upos, map(int, sentence.heads), strict=True), 1)
        if tag != "PUNCT"
    )
    table = api.counts(counts).fillna("")
    assert table.set_index(["head", "side", "child"])["count"].to_dict() == arcs
    assert table.groupby(["head", "side"]).probability.sum().tolist() == pytest.approx([1] * len({a[:2] for a in arcs}))
    go = dict(zip(counts.categories.names, RuleFrequencies(counts).go, strict=True))
    assert go["VERB"][0, 0] > 0.7
    assert not go["DET"][1].any()
    assert api.counts(Counts.empty(counts.categories)).empty


def test_strings_are_parsed(run):
    parsed = api.parse(run.grammar, "The/DET dog/NOUN barked/VERB ./PUNCT\nGo/VERB")
    assert [tree.heads for tree in parsed] == [[2, 3, 0, -1], [0]]
    assert api.tokens(parsed)[["sentence", "id", "form", "head"]].iloc[-2].tolist() == [0, 4, ".", 3]
    with pytest.raises(InputError, match="<text>:1: expected word/TAG"):
        api.parse(run.grammar, "The dog barked.")
    with pytest.raises(InputError, match="no gold trees"):
        api.score(parsed)


def test_a_file_is_split_as_the_grammars_own_text_was(tmp_path):
    (text := tmp_path / "text").write_text("Dogs bark. Cats purr.\nBirds sing, too.\n")
    run = api.run(EM, corpus=text, format="tokenized", store=tmp_path / "store", iterations=1)
    assert api.parse(run.grammar, text).conllu() == run.parsed.conllu()


def test_a_call_sees_an_edited_cell_and_an_edited_file(tmp_path):
    def learned(factor):
        cell = {"__name__": __name__, "transform": transform}
        exec(f"@transform\ndef scale(counts): return counts.with_tables(root={factor} * counts.root)", cell)

        def network(text):
            return cell["scale"](soft_em(text.nothing, text.raw(99), DBM3, 1, None))

        return api.run(network, corpus=tmp_path / "text", store=tmp_path / "store").grammar.members[0].root.sum()

    write_sample(tmp_path / "text", 10)
    assert [learned(1), learned(2)] == pytest.approx([10, 20])
    (tmp_path / "text").write_text(blinded(sample_text(12)))
    assert learned(2) == pytest.approx(24)


def test_saving_spares_the_input(folder):
    corpus = write_sample(folder / "parsed.conllu")
    with pytest.raises(InputError, match="would overwrite"):
        api.run(EM, corpus=corpus, store=folder / ".lateen", out=folder, **OPTIONS)
    assert corpus.read_text() == sample_text(60)


def test_a_draft_is_run_scored_and_used(folder):
    text = api.read(folder / "train.conllu").take(range(20))
    run = api.run(Draft, corpus=text, blind=True, store=folder / ".lateen")
    assert api.score(run.parsed)["directed"] == run.scores["accuracy"]["directed"] < 100
    assert api.parse(run.parser, "The dog barked.")[0].labels[0] == "det" and len(run.stages()) > 3
    assert f">{run.parsed[0].labels[0]}<" in run.parsed[0].svg()
    with pytest.raises(AttributeError, match=r"Draft makes no grammar\.npz"):
        _ = run.grammar


def test_a_task_with_further_rounds_is_run_to_its_end(folder):
    (folder / "table").write_text("corpus\ntrain.conllu")
    run = api.run(Compare, corpora=folder / "table", networks="EM iterations=1", seeds=1, store=folder / ".lateen")
    assert "restarts in the time of EM" in run.files["results.csv"]


def test_a_users_task_may_give_its_own_meaning_to_classes_lengths_and_language(folder):
    class OwnOptions(NetworkJob):
        classes, lengths, language = text_option("open"), number_option(7, "Words."), text_option("My dialect")

        def network(self, text):
            return soft_em(text.nothing, text.raw(self.lengths), DBM3, 1).named(self.classes)

    run = api.run(OwnOptions, corpus=folder / "train.conllu", classes="closed", store=folder / ".lateen")
    assert run.stages().stage[0] == "closed" and "directed_up_to_15" in run.scores["accuracy"]
