"""A view's chart in shards, for any model. Weights go to the shards, and costs and counts come back."""

from itertools import pairwise

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.data.grammar import View
from lateen.kernels.chart import Tally, Weights
from lateen.kernels.grammar.shard_chart import FactorMaker, ShardChart, Terms, tally_parses, weighed
from lateen.kernels.parallel.shards import LocalShards, Shards, shards_of


class ViewChart:
    """Sums are of natural logs, and costs in bits per word.

    With no seed, ties are broken alike in every input, wherever it stands.
    """

    def __init__(self, view: View, rules: FactorMaker, whole: bool = False) -> None:
        """A `whole` view stays here, in one piece."""
        self.view, self._terms = view, Terms(rules, view.prior, view.constraint)
        self._words = weighed(view.corpus.lengths, view.weights)
        self._corpora = LocalShards([view.corpus]) if whole else shards_of(view.corpus)
        self._built: Shards | None = None
        self._firsts = [0, len(view.corpus)] if whole else view.corpus.shard_offsets
        self._places = [
            (first, None if view.weights is None else view.weights[first:end]) for first, end in pairwise(self._firsts)
        ]

    def soft_sum(self, weights: Weights) -> float:
        return sum(self._charts.map(ShardChart.soft_sum, weights))

    def hard_sum(self, weights: Weights) -> float:
        return sum(self._charts.map(ShardChart.hard_sum, weights))

    def cost_of(self, *sums: float) -> float:
        return bits_per_word(sum(sums), self._words)

    def soft_step(self, weights: Weights) -> tuple[float, Floats]:
        """The cost of the inputs, and the expected counts, shaped as the weights are."""
        logs, counts = zip(*self._charts.map(ShardChart.soft_step, weights), strict=True)
        return self.cost_of(*logs), sum(counts[1:], counts[0])

    def hard_step(self, weights: Weights, seed: int | None, draw: bool = False) -> tuple[float, Floats]:
        """The cost of the best trees, and their counts, or with `draw` those of trees drawn by their weights."""
        logs, tallies = zip(*self._charts.map(ShardChart.hard_step, weights, seed, draw), strict=True)
        return self.cost_of(*logs), Tally.table(tallies, len(weights))

    def log_totals(self, weights: Weights) -> Floats:
        return np.concatenate(self._charts.map(ShardChart.log_totals, weights))

    def arc_posteriors(self, weights: Weights) -> Floats:
        first, *others = self._charts.map(ShardChart.arc_posteriors, weights)
        return np.concatenate([first, *others]) if others else first

    def best_trees(self, weights: Weights, seed: int | None, draw: bool = False) -> tuple[Floats, Ints]:
        """The best trees' weights, and their heads, or with `draw` those of trees drawn by their weights."""
        totals, heads = zip(*self._charts.map(ShardChart.best_trees, weights, seed, draw), strict=True)
        return np.concatenate(totals), np.concatenate(heads)

    def tallies(self, parses: Ints) -> list[Tally]:
        """For each shard, the codes that some parses of the view use. This builds no chart."""
        words = pairwise(self.view.corpus.offsets[self._firsts])
        each = [(parses[:, slice(*ends)], shares) for ends, (_, shares) in zip(words, self._places, strict=True)]
        return self._corpora.map(tally_parses, self._terms.rules, each=each)

    @property
    def _charts(self) -> Shards:
        # Python 3.11's cached_property has one lock for all instances, and would let one thread build at a time.
        self._built = self._built or self._corpora.derive(ShardChart, self._terms, each=self._places)
        return self._built


def cross_entropy(log_totals: Floats, view: View) -> float:
    """In bits per word, from natural logs [input]."""
    return bits_per_word(weighed(log_totals, view.weights), weighed(view.corpus.lengths, view.weights))


def bits_per_word(log_sum: float, words: float) -> float:
    """From a sum of natural logs; 0 if there are no words."""
    return float(-log_sum / np.log(2) / words) if words else 0.0
