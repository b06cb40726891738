import csv
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import luigi as luigi_api
import numpy as np
import pytest

from lateen.data import records
from lateen.data.errors import InputError
from lateen.data.grammar import DMV, Grammar, View
from lateen.kernels.curricula import Lesson
from lateen.kernels.curricula.learning import TOLERANCE
from lateen.kernels.grammar import fit_model, harmonic
from lateen.workflows import BabySteps, Curricula, Curriculum, CurriculumAnalysis, LessIsMore, SyntheticCurricula
from lateen.workflows.curricula import Syllabus, curriculum, hold_out
from lateen.workflows.curricula.tasks import training_and_dev_views
from lateen.workflows.grammar.operators import decode, hard_em
from lateen.workflows.grammar.text import Text
from lateen.workflows.stages import Store, walk
from support import BIN, blinded, corpus_of, luigi, real_data, sample_text, scores_in, write_sample

SMALL = {"max_length": 6, "first_length": 4, "steps": 3}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("curricula")
    write_sample(folder / "train.conllu", 150)
    write_sample(folder / "dev.conllu", 40, first=150)
    (folder / "blind.conllu").write_text(blinded(sample_text(150)), "utf-8")
    return folder


def job(task, folder, out, corpus="train.conllu", **options):
    return task(corpus=str(folder / corpus), out=str(folder / out), store=str(folder / ".lateen"), **options)


def built(*arguments, **options):
    task = job(*arguments, **options)
    assert luigi_api.build([task], local_scheduler=True)
    return Path(task.out)


def rows_in(out):
    with (out / "results.csv").open() as file:
        return list(csv.DictReader(file))


def lesson_keys(task):
    return {stage.key for stage in walk(task.planned) if stage.kind == "optimizer"}


@pytest.fixture(scope="module")
def compared(folder):
    options = [word for name, value in SMALL.items() for word in (f"--{name.replace('_', '-')}", value)]
    luigi("Curricula", "--corpus", "train.conllu", "--seeds", 2, *options, "--out", "compared", cwd=folder)
    return folder / "compared"


def test_curricula_reports_every_stage_and_the_paired_gain(compared):
    rows, table = rows_in(compared), scores_in(compared)["curricula"]
    assert len(rows) == 2 * (1 + 4 * 3)
    ends = {name: [row for row in rows if (row["curriculum"], row["length"]) == (name, "6")] for name in table}
    plain, ours = ([float(row["accuracy"]) for row in ends[name]] for name in ("plain EM", "length, 0/1"))
    gains = np.subtract(ours, plain)
    assert table["length, 0/1"]["accuracy_gain"] == pytest.approx(gains.mean(), abs=1e-3)
    assert table["length, 0/1"]["accuracy_gain_se"] == pytest.approx(abs(gains[0] - gains[1]) / 2, abs=1e-3)
    assert len({row["cross_entropy"] for row in ends["plain EM"]}) == 2
    assert (compared / "report.html").read_text().count("<figure>") == 2


def test_curriculum_is_one_of_the_compared_runs(folder, compared):
    options = {"hardness": "likelihood", "weights": "continuous", "seed": 1, **SMALL}
    assert all(map(Store(folder / ".lateen").has, lesson_keys(job(Curriculum, folder, "one", **options))))
    out = built(Curriculum, folder, "one", **options)
    assert scores_in(out)["accuracy"]["directed"] == pytest.approx(float(rows_in(compared)[-1]["accuracy"]), abs=1e-3)
    assert (out / "parsed.conllu").exists()


def test_without_trees_the_same_is_learned_and_only_likelihood_is_reported(folder, compared):
    rows = rows_in(built(Curricula, folder, "blind", "blind.conllu", seeds=2, **SMALL))
    assert rows == [{name: row[name] for name in row if name != "accuracy"} for row in rows_in(compared)]


def test_seeds_that_could_not_differ_are_not_repeated(folder):
    dev = str(folder / "dev.conllu")
    assert scores_in(built(Curricula, folder, "dev", dev=dev, **SMALL))["seeds"] == 1
    assert len({goal.path[0] for goal in job(Curricula, folder, "dev", dev=dev, start="random").planned}) == 3


def test_presets(folder):
    [learned] = records.load(built(LessIsMore, folder, "less", prior="none") / "grammar.npz", Grammar).members
    view = View(corpus_of(folder / "train.conllu").raw(15))
    assert np.allclose(learned.child, fit_model(harmonic(view), view, DMV, tolerance=TOLERANCE).child)
    assert len(lesson_keys(job(BabySteps, folder, "baby", max_length=5))) == 5 + 1  # With plain EM.


def nouns_first(lesson):
    nouns = lesson.corpus.tags == lesson.corpus.categories.names.index("NOUN")
    return np.add.reduceat(nouns, lesson.corpus.offsets[:-1]) > 0


def test_a_users_weighting_in_a_node_of_a_network(folder):
    text, store = Text.of(corpus_of(folder / "train.conllu")), Store(folder / ".lateen")
    view, dev = hold_out(text.split(5))
    node = curriculum(decode(text.nothing, view), view, Syllabus(nouns_first, 4, 5), dev=dev)
    assert not store.compute(hard_em(node, view, DMV, 1)).is_empty
    corpus = store.value(view).corpus
    share = np.average(nouns_first(Lesson(corpus, 4, 0.0, None)), weights=corpus.lengths)
    assert store.notes(node.inputs[0])["share"] == pytest.approx(share)


def test_a_killed_experiment_repeats_no_finished_stage(tmp_path):
    options = ["--sentences", "40", "--folds", "2", "--max-length", "8"]
    command = [BIN / "luigi", "--module", "lateen.workflows", "SyntheticCurricula", *options, "--local-scheduler"]
    environment = os.environ | {"LATEEN_STORE": str(tmp_path / ".lateen")}

    def stamps():
        return {file: file.stat().st_mtime_ns for file in tmp_path.glob(".lateen/stages/*.npz")}

    with subprocess.Popen(command, cwd=tmp_path, env=environment, stderr=subprocess.DEVNULL) as process:
        while len(stamps()) < 50 and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    before = stamps()
    done = luigi("SyntheticCurricula", *options, cwd=tmp_path)
    cached, left = map(int, re.search(r"(\d+) cached, (\d+) to run", done.stderr).groups())
    assert cached > 10
    assert len(stamps()) == len(before) + left
    assert before.items() <= stamps().items()

    out = tmp_path / "runs" / "syntheticcurricula"
    table, rows = scores_in(out)["curricula"], rows_in(out)
    assert len(table) == 8
    assert table["Ideal"]["kendall"] == pytest.approx(1)
    assert table["Length-based"]["kendall"] > table["Random"]["kendall"] + 0.2
    ends = [float(row["accuracy"]) for row in rows if (row["curriculum"], row["sentences"]) == ("Ideal", "20")]
    assert table["Ideal"]["accuracy_se"] == pytest.approx(abs(ends[0] - ends[1]) / 2, abs=1e-3)
    ideal = [row for row in rows if (row["curriculum"], row["fold"]) == ("Ideal", "0")]
    assert all(float(ideal[0][name]) > float(ideal[-1][name]) for name in ("stage_d1", "stage_tv", "learned_d1"))


def test_the_analysis_follows_the_chosen_head(folder):
    out = built(CurriculumAnalysis, folder, "analysis", head="NOUN", max_length=12)
    rows, scores = rows_in(out), scores_in(out)
    assert sum(stage["new_rules"] for stage in scores["stages"]) == len(rows) == scores["rules"]
    left = [row for row in rows if row["head"] == "NOUN" and row["rule"].startswith("left child")]
    assert sum(float(row["probability_up_to_12"]) for row in left) == pytest.approx(1, abs=1e-4)
    assert "headed by NOUN" in (out / "report.html").read_text()


@pytest.mark.parametrize(
    ("task", "options", "cause"),
    [
        (CurriculumAnalysis, {"head": "VBD"}, "'VBD' is not among the trees' tags: ADJ"),
        (CurriculumAnalysis, {"corpus": "blind.conllu"}, "needs gold trees"),
        (SyntheticCurricula, {"tags": "induced"}, "a treebank's own tags"),
        (SyntheticCurricula, {"sentences": 3}, "cannot fill --folds 5"),
        (BabySteps, {"dev": "dev.conllu"}, "--dev has no use with --stop training"),
        (BabySteps, {"decay": 1}, "--decay has no use with --weights 0/1"),
    ],
)
def test_refusals(folder, task, options, cause):
    with pytest.raises(InputError, match=cause):
        job(task, folder, "refused", **options).plan()


@pytest.mark.parametrize("name", ["wsj-sample/wsj-sample.dp.gz", "ud/el/train.conllu.gz", "ud/tr/train.conllu.gz"])
def test_frequent_rules_come_first_in_real_treebanks(tmp_path, name):
    scores = scores_in(built(CurriculumAnalysis, tmp_path, "out", real_data(name)))
    assert scores["spearman"] < -0.6
    assert scores["still_used"] > 0.7


def test_held_out_text_is_read_in_the_classes_that_were_induced(folder):
    task = job(Curriculum, folder, "induced", tags="induced", dev=str(folder / "dev.conllu"), **SMALL)
    text = Text.over(task.corpora(), 0)
    view, dev = map(Store(task.store).compute, training_and_dev_views(text, task.max_length, task.dev))
    assert dev.corpus.categories.names == view.corpus.categories.names
    assert len(dev.corpus) == len(corpus_of(task.dev).raw(task.max_length))
    assert len(set(dev.corpus.tags)) > 3
