"""Open models, on the first-order chart and the second-order one, against enumeration."""

from collections import Counter
from dataclasses import replace
from itertools import product
from math import log, prod
from pathlib import Path

import numpy as np
import pytest

import enumeration as brute
from lateen.data.grammar import DBM3, DMV, Counts, Prior, View
from lateen.data.grammar.open_counts import Grid
from lateen.data.grammar.prior import parse_rules
from lateen.kernels.grammar import CategoryChart
from lateen.kernels.grammar.unlexicalised import read_as, weights_of
from lateen.kernels.open_models.conversion import open_counts
from lateen.workflows.grammar.models import SIBLING, define_model

LENGTHS = [1, 2, 3, 3, 4, 4, 5, 5, 5, 6, 6]
OPTIONS = {"words": 2, "distances": (1, 2, 4), "groups": {"G": "A B"}, "smoothing": 0.3, "back_off": 2.0}
FIRST_ORDER = define_model(
    "first",
    root="child_word | complete",
    child=[
        "child | head_word side valence | head_group side",
        "child_word | child",
        "distance | child across complete",
    ],
    stop="decision | edge_word head side valence distance across complete",
    **OPTIONS,
)
SECOND_ORDER = define_model(
    "second",
    child=["child | sibling_word head side valence across", "distance | child_group complete"],
    stop="decision | sibling head_word side valence distance across",
    **OPTIONS,
)
PRIOR = Prior(
    "file",
    list(parse_rules(Path(), enumerate(["arc A B right later = 3", "go C left = 0.2", "stop * right edge=B = 4"]))),
)


def events(heads, sentence, grid):
    """Each rule of a tree as its kind, and the value of every name that a model may use."""
    size, listed = len(sentence.categories), list(zip(grid.forms, grid.form_categories, strict=True))

    def word(role, place):
        tag = sentence.tags[place]
        pair = sentence.vocabulary[sentence.words[place]], tag
        entry = size + listed.index(pair) if pair in listed else tag
        return {role: tag, f"{role}_word": entry, f"{role}_group": tag == 2}

    def pair(h, other):
        band = sum(abs(h - other) >= first for first in grid.model.distances[1:])
        return word("head", h) | {"distance": band, "across": int(sentence.fragments[h] != sentence.fragments[other])}

    last, whole = {}, {"complete": int(sentence.complete[0])}
    for kind, h, *rest in brute.story(heads):
        if kind == "root":
            yield kind, whole | word("child", h)
            continue
        side, other, flag = rest
        sibling = last.get((h, side), h)
        shared = whole | word("sibling", sibling) | {"side": side, "valence": int(sibling != h)}
        if kind == "child":
            last[h, side] = other
            yield kind, shared | pair(h, other) | word("child", other)
        else:
            edge = h if other is None else other
            reached = sibling if grid.model.has_siblings else edge
            yield kind, shared | pair(h, reached) | word("edge", edge) | {"decision": flag}


def cell(grid, kind, event):
    return tuple(event[axis] if size > 1 else 0 for axis, size in zip(grid.axes(kind), grid.shape(kind), strict=True))


def declared(counts):
    """The probability of an event, straight from the model's declaration."""
    grid, model = counts.grid, counts.model
    tags = [*range(len(grid.categories)), *grid.form_categories]
    sums, seen = Counter(), {}
    for kind, table in counts.own.items():
        for index, count in np.ndenumerate(table):
            event = dict(zip(grid.axes(kind), index, strict=True))
            for role in "head", "child", "edge", "sibling":
                event[role] = tags[event.get(f"{role}_word", event.get(role, 0))]
                event[f"{role}_group"] = event[role] == 2
            for number, (outcomes, contexts) in enumerate(model.parsed[kind]):
                outcome = tuple(event[name] for name in outcomes)
                for level, context in enumerate(contexts):
                    key = kind, number, level, tuple(event[name] for name in context)
                    sums[key] += count
                    sums[key, outcome] += count
                    seen.setdefault(key, set()).add(outcome)

    def probability(kind, event):
        whole = 1
        for number, (outcomes, contexts) in enumerate(model.parsed[kind]):
            outcome, share = tuple(event[name] for name in outcomes), None
            for level, context in reversed(list(enumerate(contexts))):
                key = kind, number, level, tuple(event[name] for name in context)
                if share is None:
                    share = (sums[key, outcome] + model.smoothing) / (sums[key] + model.smoothing * len(seen[key]))
                else:
                    share = (sums[key, outcome] + model.back_off * share) / (sums[key] + model.back_off)
            whole *= share
        return whole

    return probability


def prior_weight(kind, event):
    if kind == "child":
        return 3 if (event["head"], event["child"], event["side"], event["valence"]) == (0, 1, 1, 1) else 1
    if kind == "stop" and event["decision"]:
        return 0.2 if (event["head"], event["side"]) == (2, 0) else 1
    return 4 if kind == "stop" and (event["side"], event["valence"], event["edge"]) == (1, 1, 1) else 1


def random_counts(rng, model, corpus):
    grid = Grid.suited_to(model, corpus)
    return open_counts(grid, {kind: rng.gamma(0.5, 8, grid.shape(kind)) for kind in model.distributions})


@pytest.mark.parametrize(
    ("model", "constraint", "prior"),
    [(FIRST_ORDER, "loose", None), (SIBLING, "none", None)]
    + [(SECOND_ORDER, *terms) for terms in product(["loose", "strict"], [None, PRIOR])],
)
def test_sums_counts_posteriors_and_best_trees(model, constraint, prior):
    rng = np.random.default_rng([len(constraint), bool(prior)])
    corpus = brute.random_corpus(rng, rng.permutation(LENGTHS[: 11 if constraint != "none" else 9]))
    counts, shares = random_counts(rng, model, corpus), rng.random(len(corpus))
    grid, probability = counts.grid, declared(counts)
    chart = CategoryChart(View(corpus, prior, constraint, shares))
    scores, heads = chart.best_trees(counts, 0)
    expected, used = ({kind: np.zeros(grid.shape(kind)) for kind in counts.own} for _ in range(2))
    totals, posteriors = [], []
    for sentence, share, found, score in zip(
        brute.each_sentence(corpus), shares, brute.each_tree(heads, corpus), scores, strict=True
    ):
        trees = [t for t in brute.projective_trees(len(found)) if brute.obeys(t, sentence.fragments, constraint)]
        stories = {tree: list(events(tree, sentence, grid)) for tree in trees}
        forest = {
            tree: prod(probability(*rule) * (prior_weight(*rule) if prior else 1) for rule in story)
            for tree, story in stories.items()
        }
        total, matrix = sum(forest.values()), np.zeros((len(found),) * 2)
        for tree, weight in forest.items():
            for kind, event in stories[tree]:
                expected[kind][cell(grid, kind, event)] += share * weight / total
                used[kind][cell(grid, kind, event)] += share * (tree == found)
            for child, head in enumerate(tree):
                matrix[child, head - 1 if head else child] += weight / total
        totals.append(log(total))
        posteriors += matrix.ravel().tolist()
        assert log(forest[found]) == pytest.approx(score) == log(max(forest.values()))

    assert chart.log_likelihoods(counts) == pytest.approx(totals)
    assert chart.arc_posteriors(counts) == pytest.approx(posteriors)
    steps = chart.soft_step(counts).counts, chart.hard_step(counts, 0).counts, chart.count(heads, model)
    for found, right in zip(steps, (expected, used, used), strict=True):
        for kind, table in right.items():
            np.testing.assert_allclose(found.own[kind], table, atol=1e-12)


@pytest.mark.parametrize(
    ("built_in", "declaration"),
    [
        (DMV, {}),
        (
            DBM3,
            {
                "root": "child | complete",
                "child": "child | head side across",
                "stop": "decision | edge side valence complete",
            },
        ),
    ],
)
def test_a_built_in_model_can_be_declared(built_in, declaration):
    rng = np.random.default_rng(0)
    view = View(brute.random_corpus(rng, LENGTHS))
    chart, plain = CategoryChart(view), brute.random_counts(rng, view.corpus.categories, built_in)
    counts = read_as(plain, define_model("again", **declaration), view)
    for _ in range(2):
        ours, theirs = chart.soft_step(counts), chart.soft_step(plain)
        assert (ours.cost, ours.penalty) == pytest.approx((theirs.cost, theirs.penalty))
        counts, plain = ours.counts, theirs.counts
    back = read_as(counts, built_in, view)
    assert weights_of(back).plain == pytest.approx(weights_of(plain).plain)


def test_the_second_order_chart_draws_trees_evenly_and_keeps_known_heads():
    one = brute.random_corpus(np.random.default_rng(0), [4], marks=0)
    view = View(one.take(np.zeros(3000, int)))
    nothing = read_as(Counts.empty(one.categories), SIBLING, view)
    drawn = Counter(brute.each_tree(CategoryChart(view).best_trees(nothing, 0)[1], view.corpus))
    assert drawn.keys() == set(brute.projective_trees(4)) and 60 < min(drawn.values()) <= max(drawn.values()) < 140

    known = View(replace(one, known_heads=np.array([-1, -1, -1, 1], np.int32)))
    counts = random_counts(np.random.default_rng(1), SIBLING, one)
    assert CategoryChart(known).arc_posteriors(counts).reshape(4, 4)[3, 0] == pytest.approx(1)


def test_the_second_order_chart_stays_in_range_on_a_long_sentence():
    rng = np.random.default_rng(0)
    view = View(brute.random_corpus(rng, [120, 3], marks=0.1))
    chart, counts = CategoryChart(view), random_counts(rng, SIBLING, view.corpus)
    weights, tiny = weights_of(counts), weights_of(counts)
    tiny.plain[3:] *= 1e-3
    # A tree has a root or an arc, and two stops, for each word; and a going on for all but one.
    shift = (4 * view.corpus.lengths - 1) * log(1e-3)
    second_order = chart.chart_over(counts.grid)
    assert second_order.log_totals(tiny) == pytest.approx(second_order.log_totals(weights) + shift)
    np.testing.assert_allclose(second_order.soft_step(tiny)[1], second_order.soft_step(weights)[1], atol=1e-9)
