from collections import Counter
from dataclasses import replace
from math import log, prod

import numpy as np
import pytest

import enumeration as brute
from lateen.data.grammar import DBM3, MODELS, Counts, Model, View
from lateen.kernels.chart import FIRST_RULE, Chart, projective_trees
from lateen.kernels.grammar import CategoryChart
from lateen.kernels.grammar.unlexicalised import weights_of
from lateen.kernels.grammar.word_chart import WordChart

CONSTRAINTS = ["none", "loose", "strict"]
PLAIN_MODELS = [model for model in MODELS.values() if not model.back_off]
FINEST = Model("finest", "both", complete=True, across=True, valence=True, smoothing=0.1)
LENGTHS = [1, 2, 3, 3, 4, 4, 5, 5, 5, 6, 6]


def weighed_trees(sentence, constraint, probability):
    trees = [t for t in brute.projective_trees(len(sentence.tags)) if brute.obeys(t, sentence.fragments, constraint)]
    return {tree: prod(probability(*cell) for cell in brute.cells(tree, sentence)) for tree in trees}


def test_enumeration_finds_the_known_numbers_of_trees():
    assert [len(brute.projective_trees(n)) for n in range(1, 7)] == [1, 2, 7, 30, 143, 728]


@pytest.mark.parametrize(("least_cost", "error"), [(0, 2e-6), (np.inf, 1e-12)], ids=["single", "double"])
@pytest.mark.parametrize("constraint", CONSTRAINTS)
@pytest.mark.parametrize("model", [*PLAIN_MODELS, FINEST], ids=lambda model: model.name)
def test_sums_counts_posteriors_and_best_trees(model, constraint, least_cost, error, monkeypatch):
    monkeypatch.setattr(Chart, "_least_cost_for_singles", least_cost)
    rng = np.random.default_rng([len(constraint), *model.name.encode()])
    corpus = brute.random_corpus(rng, rng.permutation(LENGTHS))
    counts, shares = brute.random_counts(rng, corpus.categories, model), rng.random(len(corpus))
    probability = brute.smoothed_model(counts, model)
    forests = [weighed_trees(sentence, constraint, probability) for sentence in brute.each_sentence(corpus)]

    expected, posteriors = Counts.empty(corpus.categories), []
    for sentence, forest, share in zip(brute.each_sentence(corpus), forests, shares, strict=True):
        total, matrix = sum(forest.values()), np.zeros((len(sentence.tags),) * 2)
        for tree, weight in forest.items():
            for kind, index in brute.cells(tree, sentence):
                getattr(expected, kind)[index] += share * weight / total
            for child, head in enumerate(tree):
                matrix[child, head - 1 if head else child] += weight / total
        posteriors += matrix.ravel().tolist()

    chart = CategoryChart(View(corpus, None, constraint, shares))
    assert chart.log_likelihoods(counts) == pytest.approx([log(sum(forest.values())) for forest in forests])
    assert chart.arc_posteriors(counts) == pytest.approx(posteriors)
    cost, found, _ = chart.soft_step(counts)
    assert cost == pytest.approx(chart.chart.cost_of(shares @ chart.log_likelihoods(counts)), rel=error)
    for kind in "root", "child", "stop":
        np.testing.assert_allclose(getattr(found, kind), getattr(expected, kind), rtol=0, atol=error)
    scores, heads = chart.best_trees(counts, 0)
    best = [max(forest.values()) for forest in forests]
    assert scores == pytest.approx(np.log(best))
    assert [
        forest[tree] for forest, tree in zip(forests, brute.each_tree(heads, corpus), strict=True)
    ] == pytest.approx(best)
    step, bits = chart.hard_step(counts, 0), -(shares @ np.log2(best)) / (shares @ corpus.lengths)
    assert step.cost == chart.chart.cost_of(chart.chart.hard_sum(weights_of(counts))) == pytest.approx(bits)
    for kind in "root", "child", "stop":
        np.testing.assert_allclose(getattr(step.counts, kind), getattr(chart.count(heads), kind), atol=1e-12)


@pytest.mark.parametrize("constraint", CONSTRAINTS)
def test_the_lexicalised_model(constraint):
    rng = np.random.default_rng(1)
    corpus = brute.random_corpus(rng, LENGTHS * 3, tags="AB")
    view = View(corpus, None, constraint, shares := rng.integers(1, 4, len(corpus)) / 2)
    parses = np.array([CategoryChart(view).best_trees(Counts.empty(corpus.categories), seed)[1] for seed in range(2)])

    # A pair of word and tag is just a finer category.
    pairs = brute.random_corpus(rng, [1], tags="ABCD").categories
    fine = replace(corpus, categories=pairs, tags=corpus.words * 2 + corpus.tags)
    counts = Counts.empty(pairs)
    for heads in parses:
        for sentence, tree, share in zip(brute.each_sentence(fine), brute.each_tree(heads, fine), shares, strict=True):
            for kind, index in brute.cells(tree, sentence):
                getattr(counts, kind)[index] += share
    smoothed = brute.smoothed_model(counts, replace(DBM3, smoothing=1e-30))
    words = WordChart(view, parses)
    forests = [weighed_trees(sentence, constraint, smoothed) for sentence in brute.each_sentence(fine)]
    choices = [sum(weight > 1e-20 for weight in forest.values()) for forest in forests]
    assert min(choices) == 1 and max(choices) > 1

    def bits(total):
        return -np.average([log(total(forest.values()), 2) for forest in forests], weights=shares) / mean_length

    weights, mean_length = words.weights(words.counts), np.average(corpus.lengths, weights=shares)
    cost, heads = words.trees(weights, 0)
    assert (words.cost(weights), cost) == pytest.approx((bits(sum), bits(max)))
    found = [forest[tree] for forest, tree in zip(forests, brute.each_tree(heads, corpus), strict=True)]
    assert found == pytest.approx([max(forest.values()) for forest in forests])
    assert words.step(weights, 0)[FIRST_RULE:] == pytest.approx(words._table(words.tallies(heads[None]))[FIRST_RULE:])


def test_counting_trees():
    rng = np.random.default_rng(2)
    corpus = brute.random_corpus(rng, LENGTHS * 4)
    trees = [brute.projective_trees(n)[rng.integers(len(brute.projective_trees(n)))] for n in corpus.lengths]
    expected = Counter(
        cell for s, t in zip(brute.each_sentence(corpus), trees, strict=True) for cell in brute.cells(t, s)
    )
    found = CategoryChart(View(corpus)).count(np.concatenate(trees))
    tables = {kind: getattr(found, kind) for kind in ("root", "child", "stop")}
    assert {(kind, at): n for kind, table in tables.items() for at, n in np.ndenumerate(table) if n} == expected


@pytest.mark.parametrize("constraint", CONSTRAINTS)
@pytest.mark.parametrize("learned", [False, True])
def test_draws_follow_the_weights_and_are_uniform_without_counts(constraint, learned):
    rng = np.random.default_rng(3)
    sentence = replace(brute.random_corpus(rng, [5]), after_mark=np.array([0, 0, 1, 0, 1], bool))
    counts = brute.random_counts(rng, sentence.categories, FINEST) if learned else Counts.empty(sentence.categories)
    forest = weighed_trees(sentence, constraint, brute.smoothed_model(counts, counts.model))
    copies = sentence.take(np.zeros(20_000, int))
    chart = CategoryChart(View(copies, None, constraint))
    heads = (chart.chart.best_trees(weights_of(counts), 7, draw=True) if learned else chart.best_trees(counts, 7))[1]
    drawn, scale = Counter(brute.each_tree(heads, copies)), len(copies) / sum(forest.values())
    assert drawn.keys() <= forest.keys()
    assert all(abs(drawn[tree] - scale * weight) < 5 * (scale * weight + 1) ** 0.5 for tree, weight in forest.items())


def test_ties_are_broken_by_the_seed():
    corpus = brute.random_corpus(np.random.default_rng(4), [4] * 3000, marks=0)
    chart = CategoryChart(View(corpus))
    weights = weights_of(Counts.empty(corpus.categories))
    first, again, other = (chart.chart.best_trees(weights, seed)[1] for seed in (0, 0, 1))
    assert (first == again).all() and (first != other).any()
    assert set(brute.each_tree(first, corpus)) == set(brute.projective_trees(4))


def test_known_heads_leave_only_the_trees_that_have_them():
    rng = np.random.default_rng(5)
    sentence = replace(brute.random_corpus(rng, [5]), known_heads=np.array([3, -1, -1, 0, -1], np.int32))
    counts = brute.random_counts(rng, sentence.categories, DBM3)
    forest = weighed_trees(sentence, "none", brute.smoothed_model(counts, DBM3))
    total = sum(weight for tree, weight in forest.items() if tree[0] == 3 and tree[3] == 0)
    assert CategoryChart(View(sentence, None, "none")).log_likelihoods(counts) == pytest.approx([log(total)])


def test_a_tree_that_must_break_a_known_head_is_counted_whole():
    rng = np.random.default_rng(5)
    crossing = replace(brute.random_corpus(rng, [4], marks=0), known_heads=np.array([3, 4, 0, 3], np.int32))
    chart, counts = CategoryChart(View(crossing)), brute.random_counts(rng, crossing.categories, DBM3)
    found, heads = chart.hard_step(counts, 0).counts, chart.best_trees(counts, 0)[1]
    assert found.child.sum() == 3 and np.array_equal(found.child, chart.count(heads).child)


def test_trees_from_arc_scores():
    rng = np.random.default_rng(6)
    corpus = brute.random_corpus(rng, [0, *LENGTHS, 0])
    matrices = [rng.normal(size=(n, n)) for n in corpus.lengths]
    heads = projective_trees(np.concatenate([matrix.ravel() for matrix in matrices]), corpus.offsets)
    for matrix, tree in zip(matrices[1:-1], brute.each_tree(heads, corpus)[1:-1], strict=True):
        scores = {
            t: sum(matrix[d, h - 1 if h else d] for d, h in enumerate(t)) for t in brute.projective_trees(len(matrix))
        }
        assert tree == max(scores, key=scores.get)
