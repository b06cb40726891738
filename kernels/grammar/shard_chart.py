"""The chart of one shard of a view. Its methods run wherever the shard is, and give back what is small."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Floats, Ints, items_of
from lateen.data.corpus import Corpus
from lateen.data.grammar import Prior
from lateen.data.grammar.view import Constraint
from lateen.kernels.chart import (
    BestTrees,
    Chart,
    Factor,
    SiblingChart,
    SiblingFactor,
    Tally,
    Weights,
    input_seeds,
    tally,
    tree_codes,
)
from lateen.kernels.grammar.prior_factor import prior_factor

FactorMaker = Callable[[Corpus], Factor | SiblingFactor]
"""Numbers a model's rules in any part of a view."""


class Terms(NamedTuple):
    """What all the shards of a view have in common."""

    rules: FactorMaker
    prior: Prior | None
    constraint: Constraint


class ShardChart:
    """Sums are of natural logs. `first` is the number of the shard's first input in its view."""

    def __init__(self, corpus: Corpus, terms: Terms, first: int, shares: Floats | None) -> None:
        bias = prior_factor(terms.prior, corpus) if terms.prior else None
        rules = terms.rules(corpus)
        kind: Callable[..., Chart] = SiblingChart if isinstance(rules, SiblingFactor) else Chart
        self.chart = kind(corpus.offsets, rules, corpus.fragments, terms.constraint, corpus.known_heads, bias)
        self._first, self._count, self._shares = first, len(corpus), shares
        self._inputs: Ints | slice = slice(None)

    def soft_sum(self, weights: Weights) -> float:
        return weighed(self.chart.log_totals(weights), self._shares)

    def hard_sum(self, weights: Weights) -> float:
        return weighed(self.chart.best_weights(weights), self._shares)

    def soft_step(self, weights: Weights) -> tuple[float, Floats]:
        totals, counts = self.chart.expected_counts(weights, self._shares)
        return weighed(totals, self._shares), counts

    def hard_step(self, weights: Weights, seed: int | None, draw: bool) -> tuple[float, Tally]:
        totals, _, used = self._trees(weights, seed, draw)
        return weighed(totals, self._shares), tally(used, _by_word(self._shares, self.chart.lengths))

    def log_totals(self, weights: Weights) -> Floats:
        return self.chart.log_totals(weights)

    def arc_posteriors(self, weights: Weights) -> Floats:
        return self.chart.arc_posteriors(weights)

    def best_trees(self, weights: Weights, seed: int | None, draw: bool) -> tuple[Floats, Ints]:
        return self._trees(weights, seed, draw)[:2]

    def _trees(self, weights: Weights, seed: int | None, draw: bool) -> BestTrees:
        seeds = np.zeros(self._count, np.uint64) if seed is None else input_seeds(seed, self._count, self._first)
        if draw:
            return self.chart.sample(weights, seeds[self._inputs])._replace(
                log_weights=self.chart.best_weights(weights)
            )
        return self.chart.best_trees(weights, seeds[self._inputs])


class OpenShardChart(ShardChart):
    """The chart of the inputs that have a choice of trees, if only the rules of weight 1 in `allowed` may be used."""

    def __init__(self, corpus: Corpus, terms: Terms, allowed: Weights, first: int, shares: Floats | None) -> None:
        chart = ShardChart(corpus, terms, first, shares).chart
        # A tree that breaks a known head, or counts for nothing, does not weigh what its counts do.
        is_settled = (chart.count_trees(allowed) == 1) & ~corpus.has_known_heads & (shares is None or shares > 0)
        biases, self._heads, used = chart.best_trees(allowed)
        settled, inputs = np.flatnonzero(is_settled), np.flatnonzero(~is_settled)
        settled_shares, shares = (None, None) if shares is None else (shares[settled], shares[inputs])
        word_shares = _by_word(settled_shares, corpus.lengths[settled])
        self._settled = (
            weighed(biases[settled], settled_shares),
            tally(used[items_of(corpus.offsets, settled)], word_shares),
        )
        del chart, used
        super().__init__(corpus.take(inputs), terms, first, shares)
        self._count, self._inputs, self._words = len(corpus), inputs, items_of(corpus.offsets, inputs)

    def settled(self) -> tuple[float, Tally]:
        """Of the other inputs' only trees: the sum under the prior alone, and the counts."""
        return self._settled

    def all_trees(self, weights: Weights, seed: int) -> tuple[float, Ints]:
        """The sum of the open inputs' best trees, and the heads of the whole shard."""
        totals, heads = self.best_trees(weights, seed, False)
        every_head = self._heads.copy()
        every_head[self._words] = heads
        return weighed(totals, self._shares), every_head


def tally_parses(corpus: Corpus, rules: FactorMaker, parses: Ints, shares: Floats | None) -> Tally:
    """The rules of `parses` [parse, word], with each input counted once or by its share."""
    factor, fragments, word_shares = rules(corpus), corpus.fragments, _by_word(shares, corpus.lengths)
    codes = factor.tree_codes if isinstance(factor, SiblingFactor) else partial(tree_codes, factor)
    used = [codes(corpus.offsets, fragments, heads.astype(np.int32)) for heads in parses]
    return tally(np.concatenate(used), None if word_shares is None else np.tile(word_shares, len(parses)))


def weighed(values: Floats | Ints, shares: Floats | None) -> float:
    """The sum of `values` times `shares`. One with no share may be infinite."""
    return float(values.sum() if shares is None else (shares[shares > 0] * values[shares > 0]).sum())


def _by_word(shares: Floats | None, lengths: Ints) -> Floats | None:
    return None if shares is None else np.repeat(shares, lengths)
