import csv
import json
import re
from collections import Counter

import pytest

from lateen.data.files import SAMPLE
from lateen.data.formats import read_treebank
from lateen.workflows import EM, Induce, api
from support import assert_refused, blinded, lateen, luigi, real_data, sample_text, scores_in, write_sample


def trees_in(text):
    return [line.split("\t")[6] for line in text.split("\n") if re.match(r"\d+\t", line)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("induce")
    (folder / "summary").write_text(luigi("Induce", cwd=folder).stdout)
    return folder


def test_the_default_run_is_far_above_the_baselines_and_names_its_prior(folder):
    scores = scores_in(folder / "runs/induce")
    assert scores["accuracy"]["directed"] > scores["baselines"]["next_word"] + 30
    assert scores["prior"] == "universal" and "prior universal" in (folder / "summary").read_text()


def test_the_saved_consensus_repeats_its_parse_with_confidences(folder):
    printed = lateen("parse", "runs/induce/grammar.npz", SAMPLE, "--confidence", cwd=folder).stdout
    assert trees_in(printed) == trees_in((folder / "runs/induce/parsed.conllu").read_text("utf-8"))
    words = [
        (ours, gold) for ours, gold in zip(printed.split("\n"), SAMPLE.read_text("utf-8").split("\n"), strict=True)
    ]
    sure, unsure = [], []
    for ours, gold in words:
        if found := re.search(r"Confidence=([\d.]+)$", ours):
            (sure if float(found[1]) > 0.9 else unsure).append(trees_in(ours) == trees_in(gold))
    assert sum(sure) / len(sure) > sum(unsure) / len(unsure) + 0.15


def test_an_edited_prior_is_obeyed_and_named(folder):
    (folder / "mine.prior").write_text(lateen("prior", cwd=folder).stdout + "always\narc * * left = 0\n")
    run = api.run(Induce, prior=folder / "mine.prior", store=folder / ".lateen")
    assert run.scores["prior"].endswith("mine.prior") and run.scores["accuracy"]["directed"] < 20
    (folder / "penn.prior").write_text("arc VBD NN = 2\n")
    assert_refused(luigi("Induce", "--prior", "penn.prior", cwd=folder, check=False), "not about the tags")


def test_known_heads_are_kept_and_reported(folder):
    first = sample_text(1, 3)
    length = len(trees_in(first))
    backwards = re.sub(r"(?m)^2(\t(?:[^\t]*\t){5})_", rf"2\g<1>{length - 1}", blinded(first))
    (folder / "known.conllu").write_text(backwards, "utf-8")
    run = api.run(Induce, constraints=folder / "known.conllu", store=folder / ".lateen")
    assert run.scores["supervision"] == "semi-supervised"
    assert run.parsed.heads[run.parsed.treebank.offsets[3] + 1] == length - 1 != int(trees_in(first)[1])
    (folder / "one.conllu").write_text(first, "utf-8")
    done = lateen("parse", "runs/induce/grammar.npz", "one.conllu", "--constraints", "known.conllu", cwd=folder)
    assert trees_in(done.stdout)[1] == str(length - 1)


def test_plain_text_with_a_lexicon_gives_a_parser_of_plain_text(folder):
    sample = read_treebank(SAMPLE)
    pairs = Counter((form.lower(), tag) for form, tag in zip(sample.forms, sample.upos, strict=True) if tag != "PUNCT")
    lexicon = dict(reversed([pair for pair, _ in pairs.most_common(150)]))
    (folder / "words.txt").write_text("".join(f"{word}\t{tag}\n" for word, tag in lexicon.items()), "utf-8")
    (folder / "text.txt").write_text("\n\n".join(re.findall("# text = (.*)", SAMPLE.read_text("utf-8"))), "utf-8")
    options = "--tags", "induced", "--lexicon", "words.txt", "--out", "plain"
    luigi("Induce", "--corpus", "text.txt", "--test", SAMPLE, *options, cwd=folder)
    scores = scores_in(folder / "plain")
    assert (scores["tags"], scores["prior"]) == ("induced", "universal")
    assert scores["accuracy"]["directed"] > scores["baselines"]["next_word"] + 10
    printed = lateen("parse", "plain/grammar.npz", cwd=folder, input="The quokka is in the garden. It was here.").stdout
    assert printed.count("# text") == 2 and trees_in(printed)[0] == "2"


def test_tokenised_text_stays_as_it_is_in_learning_and_in_parsing(folder):
    lines = [" ".join(re.findall(r"\w+", text)) for text in re.findall("# text = (.*)", sample_text(40))]
    (folder / "bare.txt").write_text("\n".join([*lines, "ask Dr. Who", "and then go"]), "utf-8")
    assert len(read_treebank(folder / "bare.txt")) == 42
    options = {"corpus": folder / "bare.txt", "format": "tokenized", "iterations": 1, "store": folder / ".lateen"}
    api.run(EM, out=folder / "tokenised", **options)
    sure = lateen("parse", "tokenised/grammar.npz", "--confidence", cwd=folder, input="ta'a ?aya: ni-m").stdout
    assert len(trees_in(sure)) == sure.count("Confidence=") == 3
    assert "Confidence" not in lateen("parse", "tokenised/grammar.npz", cwd=folder, input=sure).stdout


def test_a_corpus_of_long_sentences_is_learned_from(folder):
    text = read_treebank(SAMPLE)
    tokens = [f"{form}/{tag}" for form, tag in zip(text.forms, text.upos, strict=True) if tag != "PUNCT"][:900]
    (folder / "long.txt").write_text("\n".join(" ".join(tokens[at : at + 30]) for at in range(0, 900, 30)), "utf-8")
    run = api.run(Induce, corpus=folder / "long.txt", prior="none", store=folder / ".lateen")
    assert run.traces().groupby("stage").size().min() > 5


def test_em_takes_exactly_the_steps_asked_for(folder):
    options = {"corpus": write_sample(folder / "small.conllu"), "store": folder / ".lateen"}
    for start in "uniform", "harmonic", "random":
        assert len(api.run(EM, model="dmv", start=start, iterations=4, **options).traces()) == 1 + 4


def test_compare(folder):
    write_sample(folder / "a.conllu", 80)
    (folder / "table.csv").write_text("name,corpus,prior\n=1+1,a.conllu,\nbare,a.conllu,none\n")
    networks = "Induce,EM model=dmv iterations=2"
    done = luigi("Compare", "--corpora", "table.csv", "--networks", networks, "--seeds", 2, "--out", "both", cwd=folder)
    assert "prior universal" in done.stdout and "prior none" in done.stdout
    with (folder / "both/results.csv").open() as file:
        rows = {(row["corpus"], row["system"]): row for row in csv.DictReader(file)}
    assert len(rows) == 2 * 6 and rows["bare", "next word"]["runs"] == "1"
    alone = api.run(Induce, corpus=folder / "a.conllu", store=folder / ".lateen").scores["accuracy"]["directed"]
    assert float(rows["'=1+1", "Induce"]["mean"]) == pytest.approx(alone, abs=1e-3)
    runs = json.loads((folder / "both/scores.json").read_text())["runs"]
    em = [run["accuracy"] for run in runs if run["corpus"] == "bare" and run["system"].startswith("EM")]
    assert float(rows["bare", networks[7:]]["spread"]) == pytest.approx(abs(em[0] - em[1]) / 2**0.5, abs=1e-3)
    assert float(rows["bare", "restarts in the time of Induce"]["cpu_seconds"]) >= float(
        rows["bare", "Induce"]["cpu_seconds"]
    )
    assert_refused(luigi("Compare", "--networks", "Induce,Guess", cwd=folder, check=False), "'Guess' is not a task")


def accuracy(task, folder, corpus, **options):
    return api.run(task, corpus=corpus, store=folder / ".lateen", **options).scores["accuracy"]["directed"]


@pytest.mark.parametrize(
    ("corpus", "test", "least"),
    [
        ("ud/de/dev.conllu.gz", "ud/de/test.conllu.gz", 70),
        ("ud/ja/dev.conllu.gz", "ud/ja/test.conllu.gz", 63),
        ("udt/es/dev.conll.gz", "udt/es/test.conll.gz", 55),
    ],
)
def test_accuracy_on_real_treebanks(tmp_path, corpus, test, least):
    assert accuracy(Induce, tmp_path, real_data(corpus), test=real_data(test)) > least


def test_accuracy_and_brackets_on_the_wsj_sample(tmp_path):
    corpus, brackets = (real_data(f"wsj-sample/wsj-sample.{kind}.gz") for kind in ("dp", "mrg"))
    scores = api.run(Induce, corpus=corpus, brackets=brackets, store=tmp_path / ".lateen").scores
    f1 = {name: found["f1"] for name, found in scores["brackets"].items()}
    assert scores["prior"] == "none" and scores["accuracy"]["directed"] > 55
    assert f1["right_branching"] < f1["parsed"] < f1["gold_dependencies"]
