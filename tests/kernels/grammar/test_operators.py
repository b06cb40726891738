from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

import enumeration as brute
from lateen.data.categories import Categories
from lateen.data.errors import InputError
from lateen.data.grammar import DBM0, DBM3, DMV, RICH, Counts, Model, View
from lateen.kernels import grammar
from lateen.kernels.monitor import Monitor
from lateen.kernels.search import best_of, recombine
from lateen.workflows.grammar.models import LOG_LINEAR
from support import corpus_of


@pytest.fixture(scope="module")
def view():
    return View(corpus_of().split(8))


def random_start(view, seed):
    return grammar.decode(Counts.empty(view.corpus.categories), view, seed)


@pytest.mark.parametrize("kinds", [["soft"], ["hard"], ["soft", "hard"]])
def test_em_lowers_its_objectives(view, kinds):
    monitor = Monitor()
    learned = grammar.fit_model(random_start(view, 0), view, DBM0, kinds, 30, monitor=monitor)
    assert learned.model is DBM0 and len(monitor.trace) > 3
    assert all(monitor.trace[0][name] > monitor.trace[-1][name] for name in monitor.notes)
    assert learned.root.sum() == pytest.approx(len(view.corpus))


def test_a_weight_of_two_counts_as_two_copies(view):
    copies = np.arange(len(view.corpus)) % 3
    weighted, copied = (
        replace(view, weights=copies * 1.0),
        View(view.corpus.take(np.repeat(np.arange(len(copies)), copies))),
    )
    a, b = (
        grammar.fit_model(grammar.harmonic(one), one, DMV, max_steps=3, tolerance=None) for one in (weighted, copied)
    )
    np.testing.assert_allclose(a.child, b.child, atol=1e-9)


def test_the_harmonic_start():
    corpus = replace(brute.random_corpus(np.random.default_rng(0), [3], marks=0), tags=np.arange(3, dtype=np.int32))
    counts = grammar.harmonic(View(corpus))
    assert counts.root.sum(0) == pytest.approx([1 / 3] * 3)
    by_head_and_child = [[0, 1 / 3, 2 / 9], [4 / 9, 0, 4 / 9], [2 / 9, 1 / 3, 0]]
    np.testing.assert_allclose(counts.child.sum((1, 2, 4)), by_head_and_child)
    # A head stops once on each side, and goes on once for each child.
    decisions = counts.table("stop").by("decision", "head", "side")
    np.testing.assert_allclose(decisions, [np.ones((3, 2)), counts.table("child").by("head", "side")])


@pytest.mark.parametrize("model", [DMV, DBM0, DBM3, LOG_LINEAR], ids=lambda model: model.name)
def test_soft_em_lowers_the_smoothed_objective_at_every_step_even_after_hard_em(view, model):
    counts = stuck = grammar.fit_model(random_start(view, 0), view, model, ["hard"])
    chart, objectives, monitor = grammar.CategoryChart(view), [], Monitor()
    for _ in range(8):
        cost, counts, penalty = chart.soft_step(counts)
        objectives.append(cost + penalty)
    assert all(before > after for before, after in pairwise(objectives))
    grammar.fit_model(stuck, view, model, max_steps=7, monitor=monitor)
    assert len(monitor.trace) == 8


def test_alternating_em_digs_soft_em_out(view):
    def objective(counts):
        step = grammar.CategoryChart(view).soft_step(counts)
        return step.cost + step.penalty

    gains = []
    for seed in range(3):
        stuck = grammar.fit_model(random_start(view, seed), view, DMV, tolerance=1e-4)
        freed = grammar.fit_model(stuck, view, DMV, ["soft", "hard"], tolerance=1e-4, alternating=True)
        gains.append(objective(stuck) - objective(freed))
    assert min(gains) >= 0 and max(gains) > 1e-3


def test_lateen_em_switches_within_a_fixed_number_of_steps(view):
    start, monitor = grammar.fit_model(random_start(view, 0), view, DMV, ["hard"]), Monitor()
    lateen = grammar.fit_model(start, view, DMV, ["soft", "hard"], 30, None, monitor=monitor)
    assert len(monitor.trace) == 31
    assert not np.allclose(lateen.child, grammar.fit_model(start, view, DMV, ["soft"], 30, None).child)


def test_a_join_keeps_the_model_of_its_input(view):
    model = replace(DMV, smoothing=0.1)
    start, problem = (
        grammar.fit_model(random_start(view, 0), view, model, max_steps=2),
        grammar.LexicalisedParsing(view),
    )
    solution = problem.optimize(start, 0, Monitor())
    assert solution.model is model and problem.optimize(problem.add([solution] * 2), 0, Monitor()).model is model
    assert not np.array_equal(solution.trees, problem.optimize(replace(start, model=DBM3), 0, Monitor()).trees)


def test_a_mistyped_model_is_refused():
    with pytest.raises(InputError, match="stop_by is 'sibling'"):
        Model("x", stop_by="sibling")


def test_the_symmetrizer_keeps_which_words_are_linked_and_forgets_the_direction():
    one = replace(brute.random_corpus(np.random.default_rng(0), [3], marks=0), tags=np.arange(3, dtype=np.int32))
    view = View(one.take(np.zeros(300, int)))
    chain = grammar.CategoryChart(view).count(np.tile([0, 1, 2], 300))
    arcs = grammar.symmetrize(chain, view, 0).child.sum((1, 2, 4))
    assert (arcs + arcs.T).tolist() == [[0, 300, 0], [300, 0, 300], [0, 300, 0]]
    assert min(arcs[0, 1], arcs[1, 0], arcs[1, 2], arcs[2, 1]) > 50


def test_ablation_drops_only_what_is_named(view):
    counts = random_start(view, 0)
    ablated = grammar.ablate(counts, ["root", "stop"])
    assert not ablated.root.any() and not ablated.stop.any() and (ablated.child == counts.child).all()


@pytest.mark.parametrize("seed", range(3))
def test_combiners_are_at_least_as_likely_as_their_best_optimised_input(view, seed):
    problem = grammar.LexicalisedParsing(view)
    optimised = [problem.optimize(random_start(view, seed + 10 * n), seed, Monitor()) for n in range(3)]
    mixed = problem.optimize(problem.add(optimised), seed, Monitor())
    best_input = min(map(problem.score, optimised))
    assert problem.score(best_of(problem, [*optimised, mixed], Monitor())) <= best_input
    assert problem.score(recombine(problem, optimised, 20, seed, Monitor())) < best_input


def test_backing_off_gives_distributions_and_lends_a_category_its_tags_counts():
    categories = Categories.of(["the", "a", "dog", "runs"], ["DET", "DET", "NOUN", "VERB"], {})
    counts = brute.random_counts(np.random.default_rng(0), categories, RICH)
    counts.child[:2], counts.child[0, 1, 0, 2, 0] = 0, 1000
    root, child, stop = grammar.estimate(counts)
    for table, axis in (root, 1), (child, 3), (stop, 4):
        np.testing.assert_allclose(table.sum(axis), 1)
    assert child[1, 1, 0, 2, 0] > 0.99


def test_words_outside_the_categories_are_refused(view):
    with pytest.raises(ValueError, match="none of its categories"):
        grammar.CategoryChart(View(view.corpus.under(Categories.of_tags(["NOUN"]))))


def test_the_bias_finds_verbs_articles_and_prepositions_without_their_names():
    corpus = corpus_of()
    names = corpus.categories.names
    disguised = replace(corpus, categories=Categories.of_tags([f"t{n}" for n in range(len(names))]))
    rules = grammar.structural_bias(disguised).rules

    def named(kind, flags, test):
        chosen = (rule for rule in rules if rule.kind == kind and rule.flags == flags and test(rule.weight))
        return {names[int(tag[1:])] for rule in chosen for tag in rule.tags.get("head", [])}

    assert "VERB" in named("root", ["complete"], lambda weight: weight > 1) <= {"VERB", "AUX"}
    leaves = named("arc", [], lambda weight: weight < 0.3)
    assert "DET" in leaves and "NOUN" not in leaves
    assert "ADP" in named("stop", ["right"], lambda weight: weight < 0.5)
    learned = grammar.fit_model(
        Counts.empty(disguised.categories), View(disguised, grammar.structural_bias(disguised)), DBM3, max_steps=5
    )
    assert names[learned.root.sum(0).argmax()] == "VERB"


def test_a_text_of_only_very_long_sentences_is_learned_from_in_pieces():
    rng = np.random.default_rng(0)
    assert brute.random_corpus(rng, [70, 90, 500]).short(45).lengths.tolist() == [70]
    assert brute.random_corpus(rng, [7, 101, 500]).view("short", 50).lengths.tolist() == [7, 50, 50, 1, *[50] * 10]
