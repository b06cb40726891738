"""Inputs made ready for the chart: their likelihoods, expected counts, posteriors and trees under any weights."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from lateen.data.arrays import Floats, Ints, offsets_of, owners, positions
from lateen.data.grammar.view import Constraint
from lateen.data.treebank import NO_HEAD
from lateen.kernels.chart.lanes import LANES, LogSum, Max, Ring, Sum
from lateen.kernels.chart.layout import ARCS, DECISIONS, FIRST_RULE, FIXED_WEIGHTS, Batches, new_chart
from lateen.kernels.chart.rules import Codes, Factor, restrict, write_rules
from lateen.kernels.chart.sweeps import Sweep, parse_batches, sum_batches
from lateen.kernels.threads import in_threads

# Log weights are rounded to this, so that their sums are exact in any order and ties are true ties.
_QUANTUM = 2.0**-30
# A shard is worth a thread from about this many chart steps. Shards depend on the inputs alone.
_SHARD_COST, _MAX_SHARDS = 150_000, 16


class Chart:
    """Weights are tables of shape (rules, 2) that begin with FIXED_WEIGHTS; a tree's is the product of its rules'.

    Totals are natural logs, one for each input. An input with no tree has -inf, no counts, and NO_HEAD for heads.
    """

    def __init__(
        self,
        offsets: Ints,
        factors: Sequence[Factor],
        fragments: Ints | None = None,
        constraint: Constraint = "none",
        known_heads: Ints | None = None,
    ) -> None:
        self.offsets, self.lengths = offsets, np.diff(offsets)
        self._batches = batches = Batches.of(
            offsets, np.zeros(offsets[-1], np.int32) if fragments is None else fragments
        )
        self._factors, self._strict = len(factors), constraint == "strict"
        costs = np.cumsum(batches.widths**2 * (batches.widths + 10))
        count = int(np.clip(costs[-1:].sum() // _SHARD_COST, 1, _MAX_SHARDS))
        cuts = np.searchsorted(costs, costs[-1:].sum() * np.arange(count) / count, side="right")
        self._shards = list(pairwise(np.union1d(cuts, len(costs)).tolist()))

        tables = 2 * len(factors)
        self._rules = np.zeros(batches.cell_offsets[-1] * tables * LANES, np.int32)
        known = np.full(offsets[-1], NO_HEAD, np.int32) if known_heads is None else known_heads.astype(np.int32)

        def prepare(shard: tuple[int, int]) -> None:
            for number, factor in enumerate(factors):
                for table, codes in (ARCS, factor.arcs), (DECISIONS, factor.decisions):
                    write_rules(self._rules, batches, *shard, tables, 2 * number + table, codes, factor.numbering)
            restrict(self._rules, batches, *shard, tables, constraint != "none", known)

        in_threads(prepare, self._shards)

    def log_totals(self, weights: Floats) -> Floats:
        """The summed weight of each input's trees."""
        return self._sum(weights, np.ones(len(self.lengths)), 0, np.empty(0))[0]

    def expected_counts(
        self, weights: Floats, input_weights: Floats | None = None, rules: int | None = None
    ) -> tuple[Floats, Floats]:
        """The totals, and the expected counts of the first factor, whose rules are the first `rules` of `weights`."""
        shares = np.ones(len(self.lengths)) if input_weights is None else np.array(input_weights, np.float64)
        return self._sum(weights, shares, rules or len(weights), np.empty(0))

    def arc_posteriors(self, weights: Floats) -> Floats:
        """Each input's matrix [child, head] of arc probabilities, with the root's on the diagonal, end to end."""
        posteriors = np.zeros((self.lengths**2).sum())
        self._sum(weights, np.ones(len(self.lengths)), len(weights), posteriors)
        return posteriors

    def best_trees(self, weights: Floats, seed: int | Ints = 0) -> tuple[Floats, Ints]:
        """Each best tree's weight, and its heads. Ties are broken by the seed, or by one for each input."""
        with np.errstate(divide="ignore"):
            return self.highest_scoring(np.log(weights), seed)

    def highest_scoring(self, scores: Floats, seed: int | Ints = 0) -> tuple[Floats, Ints]:
        """`best_trees` for weights that are given as logs."""
        heads, totals = np.full(self.offsets[-1], NO_HEAD, np.int32), self._no_totals()
        rounded = np.rint(scores / _QUANTUM) * _QUANTUM
        self._run(parse_batches, Max(), rounded, totals, lambda _: (False, self._seeds(seed), heads))
        return totals, heads

    def sample(self, weights: Floats, seed: int | Ints = 0) -> Ints:
        """A tree for each input, drawn in proportion to its weight."""
        heads, seeds = np.full(self.offsets[-1], NO_HEAD, np.int32), self._seeds(seed)
        self._run_in_range(parse_batches, weights, lambda _: (True, seeds, heads))
        return heads

    def _seeds(self, seed: int | Ints) -> Ints:
        if isinstance(seed, np.ndarray):
            return seed.astype(np.uint64)
        return np.random.default_rng(seed).integers(2**63, size=len(self.lengths), dtype=np.uint64)

    def _no_totals(self) -> Floats:
        return np.where(self.lengths > 0, np.nan, 0.0)

    def _sum(self, weights: Floats, input_weights: Floats, rules: int, posteriors: Floats) -> tuple[Floats, Floats]:
        counts = np.zeros((len(self._shards), rules, 2))
        pairs = offsets_of(self.lengths**2)
        totals = self._run_in_range(
            sum_batches, weights, lambda shard: (input_weights, counts[shard], pairs, posteriors)
        )
        return totals, counts.sum(axis=0)

    def _run_in_range(self, kernel: Callable[..., None], weights: Floats, arguments: Callable[[int], tuple]) -> Floats:
        """Work in probabilities; redo what leaves their range scaled by its best tree, and failing that in logs."""
        totals = self._no_totals()
        self._run(kernel, Sum(), weights, totals, arguments)
        if not np.isnan(totals).any():
            return totals
        with np.errstate(divide="ignore"):
            logs = np.log(weights)
        best, heads = totals.copy(), np.empty(self.offsets[-1], np.int32)
        self._run(parse_batches, Max(), logs, best, lambda _: (False, self._seeds(0), heads))
        totals[best == -np.inf] = -np.inf
        self._run(
            kernel,
            Sum(),
            weights,
            totals,
            arguments,
            np.nan_to_num(-best / np.maximum(self.lengths, 1) - 0.5),
        )
        if np.isnan(totals).any():
            self._run(kernel, LogSum(), logs, totals, arguments)
        return totals

    def _run(
        self,
        kernel: Callable[..., None],
        ring: Ring,
        weights: Floats,
        totals: Floats,
        arguments: Callable[[int], tuple],
        log_boosts: Floats | None = None,
    ) -> None:
        boosts = np.zeros(len(totals)) if log_boosts is None else log_boosts
        table = np.ascontiguousarray(weights, np.float64)
        sweep = Sweep(self._batches, self._rules, self._factors, self._strict, table, boosts, totals)

        def run_shard(shard: int) -> None:
            start, stop = self._shards[shard]
            kernel(ring, sweep, start, stop, new_chart(self._batches.widths[stop - 1]), *arguments(shard))

        in_threads(run_shard, range(len(self._shards)))


def weight_table(*parts: Floats) -> Floats:
    """FIXED_WEIGHTS, and then the rules of arrays whose last axis has a rule's two weights."""
    return np.concatenate([FIXED_WEIGHTS, *(part.reshape(-1, 2) for part in parts)])


def pair_rows(offsets: Ints) -> Ints:
    """Where each word's row begins among matrices [child, head] that are laid end to end."""
    lengths, inputs = np.diff(offsets), owners(offsets)
    return offsets_of(lengths**2)[inputs] + positions(offsets) * lengths[inputs]


def projective_trees(
    scores: Floats,
    offsets: Ints,
    fragments: Ints | None = None,
    constraint: Constraint = "none",
    known_heads: Ints | None = None,
) -> Ints:
    """The projective trees with the highest sum of arc scores, which are laid out as `arc_posteriors` are."""
    words, rows, columns = int(offsets[-1]), FIRST_RULE + pair_rows(offsets), positions(offsets)
    factor = Factor(Codes.of(words, head=columns, other=rows, own=rows + columns), Codes.neutral(words))
    table = np.empty((FIRST_RULE + len(scores), 2))
    table[:FIRST_RULE] = [[-np.inf], [0.0], [-1e4]]
    table[FIRST_RULE:] = scores[:, None]
    chart = Chart(offsets, [factor], fragments, constraint, known_heads)
    return chart.highest_scoring(table, np.zeros(len(offsets) - 1, np.uint64))[1]
