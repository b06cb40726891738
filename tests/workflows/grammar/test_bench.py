"""Models of one's own, ablations, grids and the baselines."""

import csv
import json
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from lateen.data.errors import InputError
from lateen.data.grammar import DBM3, OpenCounts, View
from lateen.data.heads import heads_among_words, word_offsets
from lateen.kernels import grammar
from lateen.kernels.open_models.estimation import RuleCounts
from lateen.kernels.scoring import Gold
from lateen.kernels.scoring.significance import paired_bootstrap
from lateen.workflows import EM, FJ, GIFJ, IFJ, Committee, Curriculum, api
from lateen.workflows.grammar.grids import systems_in
from lateen.workflows.grammar.models import LOG_LINEAR, define_model, log_linear
from lateen.workflows.stages import walk
from support import corpus_of, lateen, luigi, real_data, write_sample

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    write_sample((folder := tmp_path_factory.mktemp("bench")) / "text.conllu", 40)
    return folder


@pytest.fixture
def options(folder):
    return {"corpus": folder / "text.conllu", "store": folder / ".lateen", "prior": "none"}


def test_a_users_model_runs_in_a_network_and_parses_without_their_code(folder):
    given = "--corpus", "text.conllu", "--prior", "none", "--levels", 2, "--out", "own"
    luigi("GIFJ", "--model", "own_model.SPARSE", *given, cwd=folder, env={"PYTHONPATH": str(EXAMPLES)})
    (member,) = api.load(folder / "own/grammar.npz").members
    assert member.model.name == "sparse" and "the" in member.grid.forms
    assert (
        lateen("parse", "own/grammar.npz", "text.conllu", cwd=folder).stdout
        == (folder / "own/parsed.conllu").read_text()
    )
    unseen = api.parse(api.load(folder / "own/grammar.npz"), "The/DET dog/NOUN yowza/NEW barked/VERB")
    assert list(unseen.heads).count(0) == 1


@pytest.mark.parametrize(
    ("task", "own"),
    [
        (GIFJ, {"model": "sibling", "levels": 2}),
        (IFJ, {"model": "log-linear", "levels": 1, "without": "refit"}),
        (Curriculum, {"model": "lexical", "max_length": 5}),
    ],
)
def test_open_models_survive_joins_and_curricula(task, own, options):
    (member,) = api.run(task, **own, **options).grammar.members
    assert isinstance(member, OpenCounts) and member.model.name == own["model"]
    assert member.own_table("child").by("head", "child") == pytest.approx(member.table("child").by("head", "child"))


def test_the_committee_has_four_models(options):
    members = api.run(Committee, levels=1, **options).grammar.members
    assert [member.model.name for member in members] == ["rich", "lexical", "sibling", "distance"]


def test_the_log_linear_m_step_reaches_its_optimum_and_shares_features():
    view = View(corpus_of().raw(10))
    counts = grammar.fit_model(grammar.harmonic(view), view, LOG_LINEAR, max_steps=0)
    table = counts.own_table("child")
    rules = RuleCounts(table.axes, table.values, table.coarser, kind="child", model=LOG_LINEAR)
    # With a feature for each rule, the optimum has count - expected count = 2 * penalty * weight.
    found = log_linear(rules, ["head side child"])
    surplus = table.values - table.total("head side") * found.weights
    np.testing.assert_allclose(surplus.ravel(), 2 * found.state, atol=0.02)
    shared = log_linear(rules, ["head_group side child"]).weights.squeeze()
    noun, name, verb = map(counts.categories.names.index, ["NOUN", "PROPN", "VERB"])
    assert np.allclose(shared[noun], shared[name]) and not np.allclose(shared[noun], shared[verb])


@pytest.mark.parametrize(
    ("declaration", "cause"),
    [
        ({"child": "child | hed side"}, "cannot depend on 'hed'"),
        ({"stop": "edge | head"}, "needs a distribution"),
        ({"child": "child | child"}, "expected `outcomes"),
        ({"child": "child | sibling", "stop": "decision | edge"}, "cannot depend on the edge"),
        ({"m_step": lambda counts: counts}, "top of a module"),
    ],
)
def test_a_bad_declaration_is_refused(declaration, cause):
    with pytest.raises(InputError, match=cause):
        define_model("mine", **declaration)


@pytest.mark.parametrize(
    ("own", "cause"),
    [
        ({"model": "dbm4"}, "expected dmv"),
        ({"model": "nowhere.MINE"}, "PYTHONPATH"),
        ({"model": "sibling", "tags": "induced", "classes": 200}, "the limit is"),
        ({"classes": 30}, "--classes has no use"),
        ({"without": "filters"}, "expected some of filter"),
        ({"smoothing": 0}, "above 0"),
    ],
)
def test_bad_options_are_refused_before_anything_runs(own, cause, options):
    with pytest.raises(InputError, match=cause):
        FJ(**own, **options).plan()


def test_each_part_can_be_left_out(options):
    def arguments(operator, **own):
        recipes = [stage.recipe for stage in walk(FJ(**own, **options).plan().goals)]
        return [recipe["arguments"] for recipe in recipes if recipe.get("operator") == operator]

    for part, operator in {"filter": "decode", "symmetrizer": "symmetrize", "refit": "soft_em"}.items():
        assert arguments(operator) and not arguments(operator, without=part)
    assert all(problem["whole_words"] for problem in arguments("lexicalised", without="departures"))
    assert not arguments("soft_em", without="departures")
    assert [each["size"] for each in arguments("word_classes", tags="induced", classes=7)] == [7]
    assert {each["model"]["fields"]["smoothing"] for each in arguments("lateen_em", smoothing=0.5)} == {0.5}

    free = api.run(FJ, levels=2, without="punctuation,stems", **options)
    heads = grammar.parse(free.grammar, corpus := corpus_of()).heads
    bound = grammar.parse(type(free.grammar)(free.grammar.members, free.grammar.reading), corpus).heads
    assert free.grammar.members[0].model.name == DBM3.name and (heads != bound).any()


def test_a_run_says_how_many_sentences_it_learned_from(options):
    short = Gold(api.read(options["corpus"])).lengths <= 6
    run = api.run(EM, max_length=6, objective="alternating", lengths="7", **options)
    assert f"learned from {short.sum()} sentences" in repr(run) and 0 < short.sum() < 40
    assert "directed_up_to_7" in run.scores["accuracy"]


def test_grids_are_spelled_out():
    names = [system.name for system in systems_in("Induce, EM model=dmv|dbm1 max_length=5|9,FJ punctuation='.,'")]
    assert names[:3] == ["Induce", "EM model=dmv max-length=5", "EM model=dmv max-length=9"]
    assert names[5:] == ["FJ punctuation=.,"]
    for text, cause in {
        "EM seed=1": "share their seed",
        "EM modle=dmv": "no option modle",
        "EM model": "=VALUE",
    }.items():
        with pytest.raises(InputError, match=cause):
            systems_in(text)


def test_compare_keeps_parses_tests_differences_and_writes_latex(folder):
    (folder / "table.csv").write_text("name,corpus\nR&D_1,text.conllu\n")
    given = "--networks", "EM iterations=2 prior=universal|none", "--score", "ned", "--seeds", 2, "--restarts", "no"
    luigi("Compare", "--corpora", "table.csv", *given, "--out", "grid", cwd=folder)
    runs = [run for run in json.loads((folder / "grid/scores.json").read_text())["runs"] if "parsed" in run]
    gold = Gold(api.read(folder / "text.conllu"))
    hits = [gold.hits(api.read(folder / "grid" / run["parsed"]).heads)["ned"][0] & gold.scored for run in runs]
    assert [run["accuracy"] for run in runs] == pytest.approx([100 * one.sum() / gold.scored.sum() for one in hits])
    first, second = np.reshape([gold.by_sentence(one) for one in hits], (2, 2, -1)).mean(1)
    expected = paired_bootstrap(second - first, gold.by_sentence(gold.scored))
    *_, row = csv.DictReader((folder / "grid/results.csv").read_text().splitlines())
    assert [float(row[name]) for name in expected._fields] == pytest.approx(expected, abs=1e-3)
    assert expected.gain_high < 0 and expected.p_value < 0.01 and row["prior"] == "none"
    latex = (folder / "grid/results.tex").read_text()
    assert r"R\&D\_1" in latex and rf"{float(row['spread']):.1f}^\dagger" in latex


def test_dmv_reaches_its_published_accuracy_on_short_sentences(tmp_path):
    """By the field's custom, $ and # are punctuation too, and all of it is removed."""
    wsj = api.read(real_data("wsj-sample/wsj-sample.dp.gz"))
    is_mark = Gold(wsj).is_mark | wsj.column("xpos").test({"$", "#"}.__contains__)
    heads, offsets = heads_among_words(wsj.heads, wsj.offsets, is_mark), word_offsets(wsj.offsets, is_mark)
    lines = [f"x\t{tag}\t{head}\n" for tag, head in zip(wsj.column("xpos").strings(~is_mark), heads, strict=True)]
    short = ["".join(lines[start:end]) for start, end in pairwise(offsets) if 0 < end - start <= 10]
    (corpus := tmp_path / "wsj10.dp").write_text("\n".join(short))
    run = api.run(EM, corpus=corpus, model="dmv", start="harmonic", max_length=10, decoding="viterbi", store=tmp_path)
    assert len(short) == 555 and run.scores["accuracy"]["directed"] >= 43
