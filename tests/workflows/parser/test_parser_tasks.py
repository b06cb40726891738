"""The parser's tasks through the real commands."""

import csv
import json
import shutil
import subprocess
import sys

import luigi as luigi_module
import numpy as np
import pytest
from click.testing import CliRunner
from playwright.sync_api import sync_playwright

from lateen.data import records
from lateen.data.errors import InputError
from lateen.data.formats import read_treebank
from lateen.data.parser import Knowledge, Parser, Pipeline, Settings
from lateen.data.parser.tag_columns import TagColumns
from lateen.kernels import parser as kernels
from lateen.kernels.scoring import Gold
from lateen.workflows import LearningCurve, TrainParser, WebParsing, api
from lateen.workflows.cli import main
from lateen.workflows.parser.web_report import genres
from lateen.workflows.stages import walk
from support import blinded, luigi, real_data, sample_text, scores_in, write_sample

FILES = ("--corpus", "train.conllu", "--test", "test.conllu")
TRAIN = (*FILES, "--dev", "dev.conllu", "--epochs", 2, "--out", "out")
EVERYTHING = ("--unlabelled", "more.conllu", "--brown", 16, "--vectors", "vectors.txt", "--embedding-scores", "joint")


def without(text, *columns):
    rows = (line.split("\t") for line in text.split("\n"))
    return "\n".join("\t".join("_" if at in columns else cell for at, cell in enumerate(row)) for row in rows)


def tokens(conllu):
    return [line.split("\t") for line in conllu.splitlines() if line.split("\t")[0].isdecimal()]


def verb(*arguments):
    """What `lateen` prints, from this process, which has the kernels loaded."""
    return CliRunner().invoke(main, list(map(str, arguments))).output


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parser")
    for name, size, first in ("train", 80, 0), ("dev", 20, 80), ("test", 30, 100), ("more", 200, 130):
        write_sample(folder / f"{name}.conllu", size, first)
    words, random = sorted(set(read_treebank(folder / "train.conllu").forms)), np.random.default_rng(0)
    lines = (f"{word} {' '.join(map(str, random.normal(size=4)))}\n" for word in words)
    (folder / "vectors.txt").write_text("".join(lines), "utf-8")
    return folder


@pytest.fixture(scope="module")
def trained(folder):
    luigi("TrainParser", *TRAIN, *EVERYTHING, "--stack", 2, "--workers", 2, cwd=folder)
    return folder / "out"


def test_results_come_with_gold_and_predicted_tags(trained):
    scores = scores_in(trained)
    gold, predicted = scores["accuracy"], scores["accuracy_with_predicted_tags"]
    assert gold["directed"] > predicted["directed"] > predicted["labelled"] > max(scores["baselines"].values())
    assert 60 < scores["tagging"]["coarse"] < 100
    parser = records.load(trained / "parser.npz", Pipeline).on_predicted_tags
    assert len(parser.knowledge.clusters) == 2
    assert [len(scorer.products) for scorer in parser.scorers] == [1, 2]
    assert "second layer" in (trained / "report.html").read_text("utf-8")


def test_the_saved_parser_repeats_the_run_on_blinded_text(folder, trained):
    (folder / "blind.conllu").write_text(blinded(sample_text(30, 100)), "utf-8")
    again = verb("parse", trained / "parser.npz", folder / "blind.conllu")
    assert again == (trained / "parsed.conllu").read_text("utf-8")
    assert without(again, 6, 7, 8) == without(sample_text(30, 100), 6, 7, 8)
    scored = verb("score", folder / "test.conllu", trained / "parsed.conllu", "--json")
    assert json.loads(scored) == scores_in(trained)["accuracy"] | {"tags": 100}


def test_retagging_gives_the_score_with_predicted_tags(folder, trained):
    retagged = verb("parse", trained / "parser.npz", folder / "test.conllu", "--retag")
    (folder / "retagged.conllu").write_text(retagged, "utf-8")
    scored = verb("score", folder / "test.conllu", folder / "retagged.conllu", "--json")
    assert 50 < (scores := json.loads(scored)).pop("tags") < 100
    assert scores == scores_in(trained)["accuracy_with_predicted_tags"]


def test_plain_text_is_tagged_and_parsed(folder, trained):
    (folder / "plain.txt").write_text("The dog saw a bird. It was small.\n", "utf-8")
    rows = tokens(verb("parse", trained / "parser.npz", folder / "plain.txt"))
    assert [rows[0][column] for column in (1, 3, 6, 7)] == ["The", "DET", "2", "det"]
    assert [row[7] for row in rows].count("root") == 2


def test_what_a_parser_cannot_do_is_refused(folder, trained):
    assert "needs a grammar" in verb("parse", trained / "parser.npz", folder / "test.conllu", "--confidence")
    (folder / "foreign.conllu").write_text("".join(f"{n}\tx\t_\tQ{n}\t_\t_\t_\t_\t_\t_\n" for n in (1, 2, 3, 4)))
    assert "--retag" in verb("parse", trained / "parser.npz", folder / "foreign.conllu")


def test_a_repeated_run_loads_no_kernels(folder, trained):
    arguments = ["--module", "lateen.workflows", "TrainParser", *TRAIN, *EVERYTHING, "--stack", 2, "--local-scheduler"]
    script = (
        f"import luigi, sys; luigi.run({list(map(str, arguments))}); print({{'numba', 'pandas'}} & {{*sys.modules}})"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=folder, capture_output=True, text=True, check=True)
    assert "Nothing to run" in done.stdout and done.stdout.endswith("set()\n")


def test_a_treebank_of_heads_alone(tmp_path, monkeypatch):
    """With no tags, no labels, and a tree for only some sentences."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.conllu").write_text(
        without(sample_text(40) + blinded(sample_text(100, 40)), 3, 4, 5, 7), "utf-8"
    )
    write_sample(tmp_path / "test.conllu", 20, 140)
    job = TrainParser(corpus="train.conllu", test="test.conllu", passes=1, decoder="spanning", out="out")
    assert luigi_module.build([job], local_scheduler=True)
    scores = scores_in(tmp_path / "out")
    assert scores["tags"] == "induced" and scores["training"]["sentences"] <= 40
    assert scores["accuracy"]["directed"] > max(scores["baselines"].values())
    assert {row[7] for row in tokens((tmp_path / "out/parsed.conllu").read_text("utf-8"))} == {"root", "punct", "dep"}
    assert "no tagger" in verb("parse", "out/parser.npz", "test.conllu", "--retag")


def test_a_corpus_that_is_named_as_its_own_test_is_flagged(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.conllu").write_text(sample_text(20), "utf-8")
    job = TrainParser(corpus="train.conllu", test="./train.conllu", passes=1, epochs=1, out="out")
    assert luigi_module.build([job], local_scheduler=True)
    assert scores_in(tmp_path / "out")["tested_on_training_text"]


@pytest.fixture(scope="module")
def curve(folder):
    luigi("EM", *FILES, "--iterations", 5, "--out", "em", cwd=folder)
    options = ("--sizes", "5,40,1000", "--draws", 1, "--passes", 1, "--grammar", "em/grammar.npz")
    luigi("LearningCurve", *FILES, *options, "--out", "curve", cwd=folder)
    return folder / "curve"


def test_the_learning_curve(folder, curve):
    with (curve / "results.csv").open() as file:
        found = {(row["system"], int(row["trees"])): float(row["directed"]) for row in csv.DictReader(file)}
    assert found.pop(("grammar alone", 0)) == pytest.approx(scores_in(folder / "em")["accuracy"]["directed"], abs=1e-3)
    assert found.keys() == {(system, size) for system in ("parser alone", "bridge") for size in (5, 40)}
    assert found["parser alone", 40] > found["parser alone", 5] != found["bridge", 5]


def test_the_induced_grammar_never_sees_trees(folder, tmp_path):
    (tmp_path / "blind.conllu").write_text(blinded(sample_text(80)), "utf-8")
    grammars = (
        (job := LearningCurve()).bridge(job.treebanks(*job.reader.read_pair(str(file), ""))).grammar
        for file in (folder / "train.conllu", tmp_path / "blind.conllu")
    )
    assert len({grammar.key for grammar in grammars}) == 1


def test_stacks_share_their_perceptrons(folder):
    job = WebParsing(corpus=folder / "train.conllu", test=folder / "test.conllu")
    stacks = [stage for stage in job.planned if stage.label.startswith("stack of")]
    assert len(stacks) == 5
    assert sum(stage.recipe.get("operator") == "perceptron" for stage in walk(stacks)) == 20


@pytest.fixture(scope="module")
def web(folder):
    blocks = [block for block in sample_text(30, 100).split("\n\n") if block]
    named = [
        f"# sent_id = {'email' if number % 2 else 'weblog'}-{number}\n" + "\n".join(map("\t".join, tokens(block)))
        for number, block in enumerate(blocks)
    ]
    (folder / "web.conllu").write_text("\n\n".join(named) + "\n\n", "utf-8")
    options = ("--corpus", "train.conllu", "--test", "web.conllu", "--epochs", 1, "--stacks", "2,3", "--out", "web")
    luigi("WebParsing", *options, "--trees", 40, cwd=folder)
    return folder / "web"


def test_the_web_experiment_scores_each_genre(web):
    with (web / "results.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [row["genre"] for row in rows] == ["email", "weblog", "all genres"] * (2 * 6 + 4)
    baselines = {}
    for row in rows:
        baseline = baselines.setdefault((row["experiment"], row["tags"], row["genre"]), float(row["directed"]))
        assert float(row["gain"]) == pytest.approx(float(row["directed"]) - baseline, abs=1e-3)
        assert float(row["gain_low"]) <= float(row["gain"]) <= float(row["gain_high"])


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
def test_the_reports_show_their_plots_in_a_browser(trained, curve, web):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(offline=True)
        for out, phrase in (trained, "right head and label"), (curve, "bridge"), (web, "stack of 3"):
            page.set_content((out / "report.html").read_text("utf-8"))
            assert phrase in page.inner_text("body")
            assert page.locator("svg.plot path.line").count()


@pytest.mark.parametrize(
    ("task", "options", "message"),
    [
        (TrainParser, {"corpus": "blind.conllu"}, "blind.conllu:.*needs 5 trees to learn from, and has 0"),
        (TrainParser, {"dev": "blind.conllu"}, "blind.conllu:.*no gold trees"),
        (TrainParser, {"dev": "untagged.conllu"}, "untagged.conllu:.*lacks tag columns"),
        (TrainParser, {"vectors": "other.txt"}, "other.txt:1: no word of the corpus"),
        (TrainParser, {"grammar": "other.txt"}, "other.txt: damaged, or not a file that Lateen wrote"),
        (TrainParser, {"prior": "universal"}, "without --grammar induce"),
        (TrainParser, {"unlabelled": "other.txt", "brown": 0}, "--unlabelled has no use"),
        (TrainParser, {"vectors": "other.txt", "embedding_clusters": 0}, "--vectors has no use"),
        (LearningCurve, {"test": "train.conllu"}, "the corpus's own sentences"),
        (LearningCurve, {"sizes": "10,many"}, "--sizes 10,many: expected whole numbers"),
        (LearningCurve, {"sizes": "1000"}, "the corpus has only 18 trees"),
        (LearningCurve, {"grammar": "none"}, "needs a grammar"),
        (WebParsing, {"corpus": "untagged.conllu"}, "here are none"),
    ],
)
def test_bad_input_is_refused_before_any_stage_runs(tmp_path, monkeypatch, task, options, message):
    monkeypatch.chdir(tmp_path)
    texts = {"train.conllu": sample_text(20), "blind.conllu": blinded(sample_text(20)), "other.txt": "qq 1 2\n"}
    for name, text in {**texts, "untagged.conllu": without(sample_text(20), 3, 4, 5)}.items():
        (tmp_path / name).write_text(text, "utf-8")
    with pytest.raises(InputError, match=message):
        task(**{"corpus": "train.conllu"} | options).plan()


def test_one_epoch_on_the_english_web_treebank_passes_85():
    train, test = (read_treebank(real_data(f"ud/en/{part}.conllu.gz")) for part in ("train", "test"))
    assert list(genres(test)) == ["answers", "email", "newsgroup", "reviews", "weblog", "all genres"]
    columns, nothing = TagColumns.suited_to(train), Knowledge()
    trees = columns.read(train, trees=True)
    scorer = kernels.learn_arcs(trees, None, nothing, Settings(epochs=1))
    parsed = kernels.parse(Parser(nothing, [scorer], kernels.learn_labeller(trees, nothing)), columns.read(test))
    scores = kernels.accuracies_of(Gold(test), parsed)
    assert scores["directed"] > 85 and scores["labelled"] > 83


def test_python_parses_with_a_trained_parser_as_the_command_does(folder, trained):
    model, test = api.load(trained / "parser.npz"), api.read(folder / "test.conllu")
    parsed = api.parse(model, test)
    assert parsed.conllu() == verb("parse", trained / "parser.npz", folder / "test.conllu")
    assert 0 < api.score(parsed)["labelled"] <= api.score(parsed)["directed"]
    assert "_" not in set(api.tokens(api.parse(model, "The dog barked."))["tag"])
    with pytest.raises(InputError, match="needs a grammar"):
        api.parse(model, test, decoding="viterbi")
