"""Ways to start, and transforms that forget part of what counts know."""

from collections.abc import Iterator, Sequence

import numpy as np

from lateen.data.arrays import Floats, Ints, owners, positions
from lateen.data.corpus import Corpus
from lateen.data.grammar import DBM3, Counts, View
from lateen.kernels.grammar.estimation import Tables
from lateen.kernels.grammar.unlexicalised import CategoryChart, chart_weights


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

    What a head so gets on one side counts as its first child there up to 1, and beyond that as later children.
    """
    corpus, counts = view.corpus, Counts.empty(view.corpus.categories)
    inputs, tags, fragments = owners(corpus.offsets), corpus.tags, corpus.fragments
    complete = corpus.complete[inputs].astype(int)
    weights = np.ones(len(inputs)) if view.weights is None else view.weights[inputs]
    np.add.at(counts.root, (complete, tags), weights / corpus.lengths[inputs])

    children = np.zeros((2, len(tags)))
    for side, heads, _, shares in _harmonic_arcs(corpus):
        children[side, heads] += shares
    firsts = np.minimum(children, 1)
    for side, some in enumerate(firsts):
        np.add.at(counts.stop[:, side, :, -1], (tags, complete), (weights * [1 - some, some]).T)
    for side, heads, others, shares in _harmonic_arcs(corpus):
        # Each arc is as likely to be the last as the first. The half stops after the last, and goes on after the rest.
        once = firsts[side, heads] / children[side, heads]
        parts = (weights[heads] * shares * [once, 1 - once]).T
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
