"""The sample is English, which is a donor, so these check the workings and not the accuracy on a new language."""

import re
import shutil

import numpy as np
import pytest

from lateen.data import records
from lateen.data.draft.weights import SHIPPED_WEIGHTS, DonorWeights
from lateen.data.errors import InputError
from lateen.data.formats import read_treebank
from lateen.workflows import Draft, Induce, LearnWeights, TrainParser, api
from support import blinded, command, computed, lateen, luigi, real_data, sample_text, scores_in, write_sample


def running_text(sentences, first=0):
    return "\n\n".join(re.findall("# text = (.*)", sample_text(sentences, first))) + "\n"


def validate(folder, name):
    command("udvalidate", "--lang", "ud", "--level", 3, name, cwd=folder)


def results_of(task, folder, text, **options):
    (folder / "corpus").write_text(text, "utf-8")
    return computed(task(corpus=folder / "corpus", store=folder / "store", **options)).results()


@pytest.fixture(scope="module")
def drafted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("draft")
    (folder / "text.txt").write_text(running_text(150), "utf-8")
    done = luigi("Draft", "--corpus", "text.txt", "--out", "out", "--workers", 2, cwd=folder)
    return folder, done.stdout + done.stderr


@pytest.fixture(scope="module")
def parser(drafted):
    return api.load(drafted[0] / "out/parser.npz")


def test_running_text_becomes_a_valid_treebank_with_a_warning_of_its_size(drafted):
    folder, said = drafted
    validate(folder, "out/parsed.conllu")
    scores = scores_in(folder / "out")
    assert scores["supervision"] == "transfer" and 30 < scores["expected"]["heads"] < 90 and "accuracy" not in scores
    assert "Expect about" in said and "too small" in said
    ids = [line.split("\t")[0] for line in (folder / "out/next.txt").read_text("utf-8").splitlines()]
    assert len(set(ids)) == 20 and all(1 <= int(one) <= scores["test"]["sentences"] for one in ids)


def test_workers_and_threads_change_nothing(drafted, tmp_path, monkeypatch):
    monkeypatch.setenv("LATEEN_THREADS", "3")
    again = results_of(Draft, tmp_path, running_text(150))
    assert again.files["parsed.conllu"] == (drafted[0] / "out/parsed.conllu").read_bytes()


def test_the_parser_reads_new_text_with_confidence_and_constraints(drafted, parser):
    text = sample_text(60, 200)
    gold = read_treebank(write_sample(drafted[0] / "gold.conllu", 60, 200))
    from_words, from_tags = (api.score(api.parse(parser, gold, retag=retag)) for retag in (True, False))
    assert 45 < from_words["directed"] < from_tags["directed"] and from_tags["labelled"] > 55
    assert 40 < from_words["tags"] < from_tags["tags"] == 100

    lines = blinded(text.split("\n\n")[0]).split("\n")
    fields = lines[-1].split("\t")
    lines[-1] = "\t".join([*fields[:6], "1", *fields[7:]])
    (drafted[0] / "known.conllu").write_text("\n".join(lines), "utf-8")
    options = "--confidence", "--constraints", "known.conllu"
    printed = lateen("parse", "out/parser.npz", "known.conllu", *options, cwd=drafted[0]).stdout
    assert printed.strip().split("\n")[-1].split("\t")[6] == "1" and "Confidence=0." in printed


@pytest.mark.parametrize("text", ["Zyx", "?!", "wug " * 450])
def test_the_parser_gives_any_sentence_one_root(parser, text):
    parsed = api.parse(parser, text)
    assert (parsed.heads == 0).sum() == len(parsed) == parsed.labels.strings().count("root")


def test_a_lexicon_helps_and_given_tags_are_kept(tmp_path):
    gold = read_treebank(write_sample(tmp_path / "gold.conllu", 60))
    (tmp_path / "words.csv").write_text(
        "".join(f'"{form}";{tag}\n' for form, tag in zip(gold.forms, gold.upos, strict=True) if form.isalpha()), "utf-8"
    )
    bare, listed, tagged = (
        results_of(Draft, tmp_path, sample_text(60), blind=True, **options)
        for options in ({"tags": "predicted"}, {"tags": "predicted", "lexicon": tmp_path / "words.csv"}, {})
    )
    assert (
        bare.scores["accuracy"]["tags"] < listed.scores["accuracy"]["tags"] < tagged.scores["accuracy"]["tags"] == 100
    )
    assert re.search(r"covers (9\d|100)% of the text", listed.summary)
    assert results_of(Draft, tmp_path, blinded(sample_text(60))).files["parsed.conllu"] == tagged.files["parsed.conllu"]
    (tmp_path / "words.csv").write_text("maison;noun\nle;det\n")
    with pytest.raises(InputError, match=r"lists only 0.0%"):
        results_of(Draft, tmp_path, running_text(9), lexicon=tmp_path / "words.csv")


def test_corrections_are_kept_and_learned_in_the_same_folder(drafted, tmp_path, monkeypatch):
    shutil.copytree(drafted[0], tmp_path, dirs_exist_ok=True)
    working = tmp_path / "out/parsed.conllu"
    blocks = working.read_text("utf-8").split("\n\n")
    checked = sample_text(16).replace("\tdet\t_\t", "\tdet:own\t1:kept\t")
    begun = (
        "# sent_id = begun\n1\tDogs"
        + "\t_" * 4
        + "\t3\tvocative\t_\t_\n2\tdo\t_\tX"
        + "\t_" * 6
        + "\n3\tbark"
        + "\t_" * 8
    )
    working.write_text(checked + "\n\n".join([begun, *blocks[16:]]), "utf-8")
    luigi("Draft", "--corpus", "out/parsed.conllu", "--out", "out", cwd=tmp_path)

    written, scores = working.read_text("utf-8"), scores_in(tmp_path / "out")
    assert written.startswith(checked) and written.count("\tdet:own\t") > 3 * checked.count("\tdet:own\t")
    assert re.search(r"\tDogs\t.*\t3\tvocative\t.*\n2\tdo\t[^\t]+\tX\t", written)
    assert (scores["checked_sentences"], scores["begun_sentences"]) == (16, 1)
    assert scores["cross_validation"]["heads"] > 50
    (tmp_path / "drafts.conllu").write_text(written.removeprefix(checked), "utf-8")
    validate(tmp_path, "drafts.conllu")
    monkeypatch.chdir(tmp_path)
    assert Draft(corpus="out/parsed.conllu", out="out", store=".lateen").complete()
    assert results_of(TrainParser, tmp_path, written, epochs=1, passes=1).scores["training"]["sentences"] <= 17


def test_untagged_text_gets_predicted_tags_unless_there_is_no_prior(tmp_path):
    test = write_sample(tmp_path / "test.conllu", 150)
    scores = results_of(Induce, tmp_path, running_text(150), test=test).scores
    assert (scores["tags"], scores["prior"], scores["supervision"]) == ("predicted", "universal", "transfer")
    assert scores["accuracy"]["directed"] > scores["baselines"]["next_word"] + 10
    for options in {"prior": "none"}, {"tags": "induced"}:
        corpora = Induce(corpus=tmp_path / "corpus", **options).corpora()
        assert (corpora.predicts_tags, corpora.prior, corpora.supervision) == (False, None, "unsupervised")


def test_weights_are_learned_from_a_folder_and_used(tmp_path):
    (tmp_path / "donors/family").mkdir(parents=True)
    for first, name in enumerate(["family/xx-ud-train", "family/xx-ud-test", "yy"]):
        write_sample(tmp_path / f"donors/{name}.conllu", 12, 12 * first)
    results = computed(LearnWeights(donors=tmp_path / "donors", variants=2, store=tmp_path / "store")).results()
    assert results.files["weights.npz"].donors == ["family/xx", "yy"]
    records.save(results.files["weights.npz"], tmp_path / "weights.npz")
    assert results_of(Draft, tmp_path, "Hello\n", weights=tmp_path / "weights.npz").scores["donors"] == 2


def test_the_shipped_weights_are_small_hold_no_words_and_credit_every_donor():
    weights, card = records.load(SHIPPED_WEIGHTS, DonorWeights), SHIPPED_WEIGHTS.with_name("MODEL_CARD.md")
    assert SHIPPED_WEIGHTS.stat().st_size < 10**7
    assert all(f"| `{donor.split('/')[-1]}` |" in card.read_text("utf-8") for donor in weights.donors)
    with np.load(SHIPPED_WEIGHTS) as arrays:
        assert {arrays[name].dtype.kind for name in arrays if name.startswith("array")} == {"f"}
        assert len(arrays["value"]) < 20_000


def test_a_language_that_is_no_donor(tmp_path):
    job = Draft(
        corpus=real_data("rare/wo"),
        test=real_data("rare/wo/test.conllu.gz"),
        tags="predicted",
        blind=True,
        store=tmp_path,
    )
    scores = computed(job).results().scores
    assert (
        scores["accuracy"]["directed"] > 55 and abs(scores["expected"]["heads"] - scores["accuracy"]["directed"]) < 12
    )
