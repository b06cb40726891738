"""Ways to start, and transforms that forget part of what counts know."""

from collections.abc import Iterator, Sequence

import numpy as np

from lateen.data.arrays import Floats, Ints, owners, positions
from lateen.data.corpus import Corpus
from lateen.data.grammar import DBM3, Counts, View
from lateen.kernels.grammar.estimation import Tables
from lateen.kernels.grammar.unlexicalised import CategoryChart, chart_weights

_SLACK = 0.1
"""Added to a category's children, so that one rare word does not set the chance of a first child for all."""
_TINY = 1e-300


def decode(counts: Counts, view: View, seed: int) -> Counts:
    """One step of hard EM with the counts' own model. From no counts, the counts of uniformly random trees."""
    return CategoryChart(view).hard_step(counts.with_tables(), seed).counts


def symmetrize(counts: Counts, view: View, seed: int) -> Counts:
    """The counts of the trees that best fit which categories are linked, whichever is the head."""
    if counts.is_empty:
        return decode(counts, view, seed)
    leftward, rightward = counts.table("child").by("side", "head", "child")
    linked = 1 + (rightward + leftward.T) / 2
    chart = CategoryChart(view)
    tables = Tables(np.ones(1), np.stack([linked.T, linked], axis=1)[:, :, None, :, None], np.ones(1))
    return chart.counts(chart.chart.hard_step(chart_weights(tables, counts.categories), seed)[1], DBM3)


def ablate(counts: Counts, distributions: Sequence[str]) -> Counts:
    """Drop the counts of some of `root`, `child` and `stop`."""
    return counts.with_tables(**{name: np.zeros_like(getattr(counts, name)) for name in distributions})


def harmonic(view: View) -> Counts:
    """Klein and Manning's start: any word may be the root, and the others attach in proportion to 1 / distance.

    Wherever a head has words on a side, it takes a first child there with one chance, the same for all. That is nine
    tenths of the least that any category gets on a side, and the rest of what a head gets are later children.
    """
    corpus, counts = view.corpus, Counts.empty(view.corpus.categories)
    inputs, tags, fragments = owners(corpus.offsets), corpus.tags, corpus.fragments
    complete, place, lengths = corpus.complete[inputs].astype(int), positions(corpus.offsets), corpus.lengths[inputs]
    weights = np.ones(len(inputs)) if view.weights is None else view.weights[inputs]
    np.add.at(counts.root, (complete, tags), weights / lengths)

    # [category, side]: the children that its words get, and how many of its words could have one.
    children, heads_with_room = np.zeros((2, len(corpus.categories), 2))
    has_room = np.array([place > 0, place < lengths - 1])
    for side, heads, _, shares in _harmonic_arcs(corpus):
        children[:, side] += np.bincount(tags[heads], weights[heads] * shares, len(children))
    np.add.at(heads_with_room, tags, (weights * has_room).T)
    means = (children + _SLACK)[heads_with_room > 0] / heads_with_room[heads_with_room > 0]
    firsts = np.minimum(0.9 * means.min(initial=1.0) * heads_with_room, children)
    for side in range(2):
        goes = has_room[side] * (firsts / np.maximum(heads_with_room, _TINY))[tags, side]
        np.add.at(counts.stop[:, side, :, -1], (tags, complete), (weights * [1 - goes, goes]).T)
    first_shares = firsts / np.maximum(children, _TINY)
    for side, heads, others, shares in _harmonic_arcs(corpus):
        # As many arcs are last as are first. A half stops after its last, and goes on after the rest.
        first = first_shares[tags[heads], side]
        parts = (weights[heads] * shares * [first, 1 - first]).T
        across = (fragments[heads] != fragments[others]).astype(int)
        np.add.at(counts.child[:, side], (tags[heads], across, tags[others]), parts)
        np.add.at(counts.stop[:, side], (tags[heads], complete[heads], tags[others]), parts)
    return counts


def _harmonic_arcs(corpus: Corpus) -> Iterator[tuple[int, Ints, Ints, Floats]]:
    """For each distance and side: that side, the heads, their children, and the share of each child that it gets."""
    place, lengths = positions(corpus.offsets), np.repeat(corpus.lengths, corpus.lengths)
    longest = int(lengths.max(initial=0))
    partial_sums = np.cumsum([0.0, *(1 / np.arange(1, longest))])
    shares = (1 - 1 / lengths) / np.maximum(partial_sums[place] + partial_sums[lengths - 1 - place], 1)
    for distance in range(1, longest):
        right = np.flatnonzero(place >= distance)
        left = right - distance
        yield 0, right, left, shares[left] / distance
        yield 1, left, right, shares[right] / distance
