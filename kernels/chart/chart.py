"""Inputs made ready for the chart: their likelihoods, expected counts, posteriors and trees under any weights."""

from collections.abc import Callable
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Floats, Ints, offsets_of
from lateen.data.grammar.view import Constraint
from lateen.data.heads import NO_HEAD
from lateen.kernels.chart.descent import Descent
from lateen.kernels.chart.factors import UNNUMBERED, Factor
from lateen.kernels.chart.lanes import LANES, LogSum, Max, Ring, SingleSum, Sum
from lateen.kernels.chart.layout import ARCS, DECISIONS, FORBIDDEN, RECORD, Batches, Weighing, room_for
from lateen.kernels.chart.rules import keep_known_heads, write_rules
from lateen.kernels.chart.sweeps import Sweep, parse_batches, sum_batches
from lateen.kernels.chart.weights import Weights, suit_singles
from lateen.kernels.parallel.threads import in_threads

# A run of batches is worth a thread from about this many chart steps. Runs depend on the inputs alone.
_RUN_COST = 400_000
_NONE, _NO_COUNTS, _NO_OFFSETS = np.empty(0), np.empty((0, 2)), np.empty(0, np.int64)
_NO_TREES = Descent(np.empty(0, np.uint64), np.empty(0, np.int32), np.empty(0, np.int32), np.empty((0, 4), np.int64))

_Arguments = Callable[[int], tuple]
"""For a run's number, the last arguments of its kernel."""

# glibc keeps freed memory up to the largest block that it has seen go. Fresh pages would take a quarter of the time.
np.empty(2**25 - 2**16, np.uint8)


class BestTrees(NamedTuple):
    """A tree for each input."""

    log_weights: Floats
    """[input]"""
    heads: Ints
    """[word]: from 1 within its input, and 0 for the root."""
    used: Ints
    """[word, 4]: the places of four weights in the model's flattened table."""


class Chart:
    """A tree's weight is the product of its rules' in a model, whose weights vary, and in a bias, whose do not.

    Totals are natural logs, one for each input. An input with no tree has -inf, no counts, and NO_HEAD for heads.
    `offsets` [input + 1] part the words; `fragments` and `known_heads` are [word], as a `Corpus` has them.
    Counts are [rule, 2], as the weights are. `inside.py` has the recurrence, and `layout.py` a picture of the memory.
    """

    _most_runs = 8
    _least_cost_for_singles = 3e6  # Below this a pass takes under 2 ms, and is not worth compiling a kernel for.
    _sum: Callable[..., None] = staticmethod(sum_batches)
    _parse: Callable[..., None] = staticmethod(parse_batches)

    def __init__(
        self,
        offsets: Ints,
        model: Factor,
        fragments: Ints | None = None,
        constraint: Constraint = "none",
        known_heads: Ints | None = None,
        bias: tuple[Factor, Weights] | None = None,
    ) -> None:
        self.offsets, self.lengths = offsets, np.diff(offsets)
        self._batches = batches = Batches.of(
            offsets, np.zeros(offsets[-1], np.int32) if fragments is None else fragments
        )
        self._no_totals = np.where(self.lengths > 0, np.nan, 0.0)
        self._strict, self._bias = constraint == "strict", bias[1] if bias else Weights()
        costs = np.cumsum(batches.widths**2 * (batches.widths + 30))
        count = int(np.clip(costs[-1:].sum() // _RUN_COST, 1, self._most_runs))
        cuts = np.searchsorted(costs, costs[-1:].sum() * np.arange(count) / count, side="right")
        self._runs = list(pairwise(sorted({*cuts.tolist(), len(costs)})))

        self._has_singles = costs[-1:].sum() >= self._least_cost_for_singles and self._bias.suit_singles

        size = batches.span_offsets[-1] * RECORD * LANES
        self._rules, self._bias_rules = np.empty(size, np.int32), np.empty(size if bias else 0, np.int32)

        def prepare(run: tuple[int, int]) -> None:
            for rules, factor in [(self._rules, model), *([(self._bias_rules, bias[0])] if bias else [])]:
                loose = constraint != "none" and factor is model
                write_rules(rules, batches, *run, ARCS, factor.arcs, factor.numbering, False)
                write_rules(rules, batches, *run, DECISIONS, factor.decisions, UNNUMBERED, loose)

        in_threads(prepare, self._runs)
        self._counted = self._rules
        if known_heads is not None and (known_heads != NO_HEAD).any():
            self._rules, self._has_singles = self._rules.copy(), False  # A LAST_RESORT is too small for them.
            keep_known_heads(self._rules, batches, known_heads.astype(np.int32))

    def log_totals(self, weights: Weights) -> Floats:
        """The summed weight of each input's trees."""
        return self._run_in_range(self._parse, weights, lambda _: (_NO_TREES,))

    def expected_counts(self, weights: Weights, input_weights: Floats | None = None) -> tuple[Floats, Floats]:
        """The totals, and the expected counts of the model's rules.

        A large chart sums them in single precision, to about six digits, unless some input is then out of range.
        """
        shares = _NONE if input_weights is None else np.array(input_weights, np.float64)
        if self._has_singles and weights.suit_singles and suit_singles(shares):
            in_singles = partial(self._run, self._sum, SingleSum(), weights.plain, self._bias.plain)
            totals, counts = self._count(in_singles, len(weights), shares)
            if not np.isnan(totals).any() and np.isfinite(counts.sum()):
                return totals, counts
        return self._count(partial(self._run_in_range, self._sum, weights), len(weights), shares)

    def arc_posteriors(self, weights: Weights) -> Floats:
        """Each input's matrix [child, head] of arc probabilities, with the root's on the diagonal, end to end."""
        pairs = offsets_of(self.lengths**2)
        posteriors = np.zeros(pairs[-1])
        self._run_in_range(self._sum, weights, lambda _: (_NONE, _NO_COUNTS, pairs, posteriors))
        return posteriors

    def count_trees(self, allowed: Weights) -> Floats:
        """How many trees each input has under weights of 0 and 1, whatever the bias; NaN for none, or past counting."""
        return np.rint(np.exp(self._run(self._parse, Sum(), allowed.plain, None, lambda _: (_NO_TREES,))))

    def best_weights(self, weights: Weights) -> Floats:
        """The weight of each input's best tree, which is quicker to find than the tree."""
        return self._run(self._parse, Max(), weights.scores, self._bias.scores, lambda _: (_NO_TREES,))

    def best_trees(self, weights: Weights, seed: int | Ints = 0) -> BestTrees:
        """Ties are broken by the seed, or by one for each input."""
        return self.highest_scoring(weights.scores, seed)

    def highest_scoring(self, scores: Floats, seed: int | Ints = 0) -> BestTrees:
        """`best_trees` for a table of `rounded` logs."""
        descent = self._descent(seed)
        totals = self._run(self._parse, Max(), scores, self._bias.scores, lambda _: (descent,))
        return BestTrees(totals, descent.heads, descent.used)

    def sample(self, weights: Weights, seed: int | Ints = 0) -> BestTrees:
        """A tree for each input, drawn in proportion to its weight, and the totals."""
        descent = self._descent(seed)
        return BestTrees(self._run_in_range(self._parse, weights, lambda _: (descent,)), descent.heads, descent.used)

    def _count(self, run_with: Callable[[_Arguments], Floats], rules: int, shares: Floats) -> tuple[Floats, Floats]:
        # A run's table is made as it starts, so that it is in the cache of the core that adds to it.
        tables = cache(lambda _: np.zeros((rules, 2)))
        totals = run_with(lambda run: (shares, tables(run), _NO_OFFSETS, _NONE))
        counts = tables(0)
        for run in range(1, len(self._runs)):
            counts += tables(run)
        counts[FORBIDDEN] = 0
        return totals, counts

    def _descent(self, seed: int | Ints) -> Descent:
        seeds = np.asarray(seed, np.uint64) if isinstance(seed, np.ndarray) else input_seeds(seed, len(self.lengths))
        words = self.offsets[-1]
        return Descent(seeds, self._counted, np.full(words, NO_HEAD, np.int32), np.zeros((words, 4), np.int64))

    def _run_in_range(self, kernel: Callable[..., None], weights: Weights, arguments: _Arguments) -> Floats:
        """Work in probabilities, and redo in logs any input that has a tree and leaves their range."""
        totals = self._run(kernel, Sum(), weights.plain, self._bias.plain, arguments)
        if np.isnan(totals).any():
            best = self._run(self._parse, Max(), weights.logs, self._bias.logs, lambda _: (_NO_TREES,), totals.copy())
            totals[best == -np.inf] = -np.inf
        if np.isnan(totals).any():
            self._run(kernel, LogSum(), weights.logs, self._bias.logs, arguments, totals)
        return totals

    def _run(
        self, kernel: Callable[..., None], ring: Ring, table: Floats, bias: Floats | None,
        arguments: _Arguments, totals: Floats | None = None,
    ) -> Floats:  # fmt: skip
        """Find the totals, or those of `totals` that are NaN."""
        totals = self._no_totals.copy() if totals is None else totals
        weighing = Weighing(
            self._rules, table, *((self._rules[:0], table) if bias is None else (self._bias_rules, bias))
        )
        sweep = Sweep(self._batches, weighing, self._strict, totals)

        def sweep_run(run: int) -> None:
            start, stop = self._runs[run]
            chart = room_for(self._batches.widths[stop - 1], np.float32 if isinstance(ring, SingleSum) else np.float64)
            kernel(ring, sweep, start, stop, chart, *arguments(run))

        in_threads(sweep_run, range(len(self._runs)))
        return totals


def input_seeds(seed: int, count: int, first: int = 0) -> Ints:
    """A seed for each of `count` inputs, of which the first is input number `first` of its view."""
    return np.random.PCG64(seed).advance(first).random_raw(count) >> np.uint64(1)
