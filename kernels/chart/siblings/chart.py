"""The second-order chart behind the first-order one's interface."""

from typing import Any, NamedTuple

import numpy as np

from lateen.data.arrays import Ints
from lateen.data.grammar.view import Constraint
from lateen.data.heads import NO_HEAD
from lateen.kernels.chart.chart import BestTrees, Chart
from lateen.kernels.chart.factors import Factor, code_of
from lateen.kernels.chart.layout import GO, LATER, LEFT, NEUTRAL, STOP
from lateen.kernels.chart.siblings.sweeps import Words, parse_batches, sum_batches
from lateen.kernels.chart.weights import Weights
from lateen.kernels.jit import kernel


class SiblingFactor(NamedTuple):
    """A factor whose decisions see the head's last child where a first-order one sees the edge."""

    pairs: Factor
    siblings: Ints
    """[word]: added to an arc's code when this word is the head's previous child, or the head of a first child."""

    def tree_codes(self, offsets: Ints, fragments: Ints, heads: Ints) -> Ints:
        """[word, 4], as `tree_codes` gives them for a first-order factor."""
        return _tree_codes(self.pairs, self.siblings, offsets, fragments, heads)


class SiblingChart(Chart):
    """A bias weighs stopping at the edge, as it always does, but going on at the last child."""

    _most_runs = 4  # Each run has a table of counts of its own, and here those are large.
    _least_cost_for_singles = np.inf

    def __init__(
        self,
        offsets: Ints,
        model: SiblingFactor,
        fragments: Ints,
        constraint: Constraint = "none",
        known_heads: Ints | None = None,
        bias: tuple[Factor, Weights] | None = None,
    ) -> None:
        super().__init__(offsets, model.pairs, fragments, "none", known_heads, bias)
        self._model, self._fragments = model, fragments
        constraining = 1.0 + fragments * (constraint != "none")
        self._words = Words((2 * model.siblings).astype(np.int32), constraining, constraint == "strict")

    def highest_scoring(self, *args: Any, **kwargs: Any) -> BestTrees:
        return self._with_rules(super().highest_scoring(*args, **kwargs))

    def sample(self, *args: Any, **kwargs: Any) -> BestTrees:
        return self._with_rules(super().sample(*args, **kwargs))

    def _with_rules(self, trees: BestTrees) -> BestTrees:
        return trees._replace(used=self._model.tree_codes(self.offsets, self._fragments, trees.heads))

    def _sum(self, *arguments: Any) -> None:
        sum_batches(self._words, *arguments)

    def _parse(self, *arguments: Any) -> None:
        parse_batches(self._words, *arguments)


@kernel
def _tree_codes(pairs: Factor, siblings: Ints, offsets: Ints, fragments: Ints, heads: Ints) -> Ints:
    used, last_child = np.zeros((len(heads), 4), np.int64), np.empty(len(heads), np.int64)
    for number in range(len(offsets) - 1):
        begin, end = offsets[number], offsets[number + 1]
        for side in range(2 if begin < end and heads[begin] != NO_HEAD else 0):
            s, first = 2 * side - 1, begin if side else end - 1
            for step in range(end - begin):
                word = first + s * step
                h, last_child[word] = begin + heads[word] - 1, word
                if heads[word] == 0:
                    used[word, 0], used[word, 1] = 2 * pairs.arcs.own[LEFT, word], 2 * NEUTRAL
                elif (word - h) * s > 0:
                    c, last_child[h] = last_child[h], word
                    used[word, 0] = 2 * (code_of(pairs.arcs, fragments, h, word, side) + siblings[c]) + LATER * (c != h)
                    used[word, 1] = 2 * code_of(pairs.decisions, fragments, h, c, side) + GO
            for word in range(begin, end):
                used[word, 2 + side] = 2 * code_of(pairs.decisions, fragments, word, last_child[word], side) + STOP
    return used
