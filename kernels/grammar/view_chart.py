"""A view's chart in shards, for any model. Weights go to the shards, and costs and counts come back."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.data.corpus import Corpus
from lateen.data.grammar import Prior, View
from lateen.data.grammar.view import Constraint
from lateen.kernels.chart import Chart, Factor, Tally, Trees, Weights, input_seeds, tally, tree_codes
from lateen.kernels.grammar.prior_factor import prior_factor
from lateen.kernels.shards import LocalShards, Shards, shards_of

Rules = Callable[[Corpus], Factor]
"""Numbers a model's rules in any part of the view."""


class ViewChart:
    """Costs are in bits per word. With no seed, ties are broken alike in every input, wherever it stands."""

    def __init__(self, view: View, rules: Rules, whole: bool = False) -> None:
        """A `whole` view stays here, in one piece."""
        self.view, self._rules, self._whole = view, rules, whole
        self._inputs = list(pairwise([0, len(view.corpus)] if whole else view.corpus.shard_offsets))
        self._shares = [None if view.weights is None else view.weights[slice(*ends)] for ends in self._inputs]

    def soft_cost(self, weights: Weights) -> float:
        return self._bits(self._charts.map(_Shard.soft_cost, weights))

    def hard_cost(self, weights: Weights) -> float:
        return self._bits(self._charts.map(_Shard.hard_cost, weights))

    def soft_step(self, weights: Weights) -> tuple[float, Floats]:
        """The cost of the inputs, and the expected counts, shaped as the weights are."""
        logs, counts = zip(*self._charts.map(_Shard.soft_step, weights), strict=True)
        return self._bits(logs), sum(counts[1:], counts[0])

    def hard_step(self, weights: Weights, seed: int | None, draw: bool = False) -> tuple[float, Floats]:
        """The cost of the best trees, and their counts, or with `draw` those of trees drawn by their weights."""
        logs, tallies = zip(*self._charts.map(_Shard.hard_step, weights, seed, draw), strict=True)
        return self._bits(logs), Tally.table(tallies, len(weights))

    def log_totals(self, weights: Weights) -> Floats:
        return np.concatenate(self._charts.map(_Shard.log_totals, weights))

    def arc_posteriors(self, weights: Weights) -> Floats:
        first, *others = self._charts.map(_Shard.arc_posteriors, weights)
        return np.concatenate([first, *others]) if others else first

    def best_trees(self, weights: Weights, seed: int | None, draw: bool = False) -> tuple[Floats, Ints]:
        """The best trees' weights, and their heads, or with `draw` those of trees drawn by their weights."""
        totals, heads = zip(*self._charts.map(_Shard.best_trees, weights, seed, draw), strict=True)
        return np.concatenate(totals), np.concatenate(heads)

    def tallies(self, parses: Ints) -> list[Tally]:
        """For each shard, the codes that some parses of the view use. This builds no chart."""
        words = pairwise(self.view.corpus.offsets[[0, *(end for _, end in self._inputs)]])
        each = [(parses[:, slice(*ends)], shares) for ends, shares in zip(words, self._shares, strict=True)]
        return self._corpora.map(_tally_parses, self._rules, each=each)

    @cached_property
    def _corpora(self) -> Shards:
        return LocalShards([self.view.corpus]) if self._whole else shards_of(self.view.corpus)

    @cached_property
    def _charts(self) -> Shards:
        each = [(first, shares) for (first, _), shares in zip(self._inputs, self._shares, strict=True)]
        return self._corpora.derive(_Shard.of, self._rules, self.view.prior, self.view.constraint, each=each)

    @cached_property
    def _words(self) -> float:
        return _weighed(self.view.corpus.lengths, self.view.weights)

    def _bits(self, logs: Sequence[float]) -> float:
        return float(-sum(logs) / np.log(2) / self._words) if self._words else 0.0


def cross_entropy(log_totals: Floats, view: View) -> float:
    """In bits per word."""
    words = _weighed(view.corpus.lengths, view.weights)
    return float(-_weighed(log_totals, view.weights) / np.log(2) / words) if words else 0.0


def _weighed(values: Floats | Ints, shares: Floats | None) -> float:
    return float(values.sum() if shares is None else (shares[shares > 0] * values[shares > 0]).sum())


def _tally_parses(corpus: Corpus, rules: Rules, parses: Ints, shares: Floats | None) -> Tally:
    factor, fragments = rules(corpus), corpus.fragments
    used = [tree_codes(factor, corpus.offsets, fragments, heads.astype(np.int32)) for heads in parses]
    word_shares = None if shares is None else np.tile(np.repeat(shares, corpus.lengths), len(parses))
    return tally(np.concatenate(used), word_shares)


class _Shard(NamedTuple):
    chart: Chart
    first: int
    """The number of its first input in the view."""
    shares: Floats | None

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        rules: Rules,
        prior: Prior | None,
        constraint: Constraint,
        first: int,
        shares: Floats | None,
    ) -> "_Shard":
        bias = prior_factor(prior, corpus) if prior else None
        return cls(
            Chart(corpus.offsets, rules(corpus), corpus.fragments, constraint, corpus.known_heads, bias), first, shares
        )

    def soft_cost(self, weights: Weights) -> float:
        return _weighed(self.chart.log_totals(weights), self.shares)

    def hard_cost(self, weights: Weights) -> float:
        return _weighed(self.chart.best_weights(weights), self.shares)

    def soft_step(self, weights: Weights) -> tuple[float, Floats]:
        totals, counts = self.chart.expected_counts(weights, self.shares)
        return _weighed(totals, self.shares), counts

    def hard_step(self, weights: Weights, seed: int | None, draw: bool) -> tuple[float, Tally]:
        totals, _, used = self._trees(weights, seed, draw)
        word_shares = None if self.shares is None else np.repeat(self.shares, self.chart.lengths)
        return _weighed(totals, self.shares), tally(used, word_shares)

    def log_totals(self, weights: Weights) -> Floats:
        return self.chart.log_totals(weights)

    def arc_posteriors(self, weights: Weights) -> Floats:
        return self.chart.arc_posteriors(weights)

    def best_trees(self, weights: Weights, seed: int | None, draw: bool) -> tuple[Floats, Ints]:
        return self._trees(weights, seed, draw)[:2]

    def _trees(self, weights: Weights, seed: int | None, draw: bool) -> Trees:
        count = len(self.chart.lengths)
        seeds = np.zeros(count, np.uint64) if seed is None else input_seeds(seed, count, self.first)
        if draw:
            return self.chart.sample(weights, seeds)._replace(log_weights=self.chart.best_weights(weights))
        return self.chart.best_trees(weights, seeds)
