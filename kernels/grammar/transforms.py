"""Ways to start, and transforms that forget part of what counts know."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lateen.data.arrays import owners, positions
from lateen.data.grammar import DBM3, Counts, View
from lateen.kernels.grammar.estimation import Tables
from lateen.kernels.grammar.unlexicalised import CategoryChart, chart_weights


def decode(counts: Counts, view: View, seed: int) -> Counts:
    """One step of hard EM with DBM-3. From no counts, the counts of uniformly random trees."""
    return CategoryChart(view).hard_step(replace(counts, model=DBM3), seed).counts


def symmetrize(counts: Counts, view: View, seed: int) -> Counts:
    """The counts of the trees that best fit which categories are linked, whichever is the head."""
    if counts.is_empty:
        return decode(counts, view, seed)
    leftward, rightward = counts.child.sum((2, 4)).transpose(1, 0, 2)
    linked = 1 + (rightward + leftward.T) / 2
    chart = CategoryChart(view)
    tables = Tables(np.ones(1), np.stack([linked.T, linked], axis=1)[:, :, None, :, None], np.ones(1))
    return chart.counts(chart.chart.hard_step(chart_weights(tables, counts.categories), seed)[1], DBM3)


def ablate(counts: Counts, distributions: Sequence[str]) -> Counts:
    """Drop the counts of some of `root`, `child` and `stop`."""
    return counts.with_tables(**{name: np.zeros_like(getattr(counts, name)) for name in distributions})


def harmonic(view: View) -> Counts:
    """Klein and Manning's start: any word may be the root, and the others attach in proportion to 1 / distance."""
    corpus, counts = view.corpus, Counts.empty(view.corpus.categories)
    inputs, place, fragments = owners(corpus.offsets), positions(corpus.offsets), corpus.fragments
    lengths = corpus.lengths[inputs]
    weights = np.ones(len(inputs)) if view.weights is None else view.weights[inputs]
    np.add.at(counts.root, (corpus.complete[inputs].astype(int), corpus.tags), weights / lengths)
    longest = int(lengths.max(initial=0))
    partial_sums = np.cumsum([0.0, *(1 / np.arange(1, longest))])
    shares = weights * (1 - 1 / lengths) / np.maximum(partial_sums[place] + partial_sums[lengths - 1 - place], 1)
    for distance in range(1, longest):
        right = np.flatnonzero(place >= distance)
        left = right - distance
        across = (fragments[left] != fragments[right]).astype(int)
        for side, (head, child) in enumerate([(right, left), (left, right)]):
            arcs = corpus.tags[head], across, corpus.tags[child]
            np.add.at(counts.child[:, side, :, :, 0], arcs, shares[child] / distance)
    return counts
