"""The kernels that take a range of batches through the chart."""

from math import exp, inf, isnan, log
from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.kernels.chart.descent import BEST, DRAW_FROM_LOGS, DRAW_FROM_PROBABILITIES, descend
from lateen.kernels.chart.lanes import LANES, Ring
from lateen.kernels.chart.layout import (
    BOOST,
    ENDS_HERE,
    FRAGMENT,
    LEFT,
    POSTERIOR,
    RIGHT,
    TOTAL,
    Batches,
    cell,
    margin,
)
from lateen.kernels.chart.recurrences import inside, outside
from lateen.kernels.jit import inlined, kernel

_SAFE_RANGE = 1e200


class Sweep(NamedTuple):
    """What a pass works on. It takes the inputs whose total is NaN, and leaves it so if that is out of range."""

    batches: Batches
    rules: Ints
    factors: int
    strict: bool
    weights: Floats
    log_boosts: Floats
    """For each input, a scale for each word that keeps its probabilities in range."""
    log_totals: Floats


@kernel
def _fill(ring: Ring, sweep: Sweep, batch: int, chart: Floats, fresh: Ints) -> Ints:
    """Run a batch forwards if it has work left, listing the inputs just finished in `fresh`. Returns its rules."""
    batches, n, in_logs = sweep.batches, sweep.batches.widths[batch], ring.one == 0
    size = 2 * sweep.factors * LANES
    rules = sweep.rules[batches.cell_offsets[batch] * size : batches.cell_offsets[batch + 1] * size]
    pending = 0
    for lane in range(LANES):
        number = batches.inputs[batch, lane]
        fresh[lane] = number if number >= 0 and isnan(sweep.log_totals[number]) else -1
        pending += fresh[lane] >= 0
        start = batches.offsets[max(number, 0)]
        length = batches.offsets[number + 1] - start if fresh[lane] >= 0 else 0
        for word in range(n):
            chart[margin(n, FRAGMENT, word) * LANES + lane] = batches.fragments[start + word] if word < length else -1
            chart[margin(n, ENDS_HERE, word) * LANES + lane] = ring.one if word == length - 1 else ring.zero
        boost = 0.0 if in_logs else exp(sweep.log_boosts[number])
        chart[margin(n, BOOST, LEFT) * LANES + lane] = boost if length else ring.zero
        chart[margin(n, BOOST, RIGHT) * LANES + lane] = ring.one
    if pending:
        inside(ring, chart, n, sweep.weights, rules, sweep.strict)
    for lane in range(LANES):
        number, total = fresh[lane], chart[margin(n, TOTAL, 0) * LANES + lane]
        if number >= 0 and in_logs:
            sweep.log_totals[number] = total
        elif number >= 0 and 1 / _SAFE_RANGE < total < _SAFE_RANGE:
            length = batches.offsets[number + 1] - batches.offsets[number]
            sweep.log_totals[number] = log(total) - length * sweep.log_boosts[number]
        if number >= 0 and not sweep.log_totals[number] > -inf:
            fresh[lane] = -1
    return rules


@inlined
def _copy_posteriors(chart: Floats, n: int, lane: int, length: int, matrix: Floats) -> None:
    for h in range(length):
        for d in range(length):
            matrix[d * length + h] = chart[cell(n, POSTERIOR, h, d, RIGHT if d > h else LEFT) * LANES + lane]


@kernel
def sum_batches(
    ring: Ring, sweep: Sweep, start: int, stop: int, chart: Floats,
    input_weights: Floats, counts: Floats, pair_offsets: Ints, posteriors: Floats,
) -> None:  # fmt: skip
    """Find totals; add to `counts` unless it is empty; and with it fill `posteriors` unless that is."""
    fresh = np.empty(LANES, np.int64)
    offsets = sweep.batches.offsets
    for batch in range(start, stop):
        rules, n = _fill(ring, sweep, batch, chart, fresh), sweep.batches.widths[batch]
        finished = 0
        for lane in range(LANES):
            at, share = margin(n, TOTAL, 0) * LANES + lane, ring.zero
            if fresh[lane] >= 0:
                weight = input_weights[fresh[lane]]
                share = log(weight) - chart[at] if ring.one == 0 else weight / chart[at]
                finished += 1
            chart[at] = share
        if finished and len(counts):
            outside(ring, chart, n, sweep.weights, rules, sweep.strict, counts, len(posteriors) > 0)
        for lane in range(LANES if len(posteriors) else 0):
            number = fresh[lane]
            if number >= 0:
                length = offsets[number + 1] - offsets[number]
                _copy_posteriors(chart, n, lane, length, posteriors[pair_offsets[number] :])


@kernel
def parse_batches(
    ring: Ring, sweep: Sweep, start: int, stop: int, chart: Floats, draw: bool, seeds: Ints, heads: Ints
) -> None:
    """Find totals, and fill `heads` with the best trees or with draws."""
    fresh, state = np.empty(LANES, np.int64), np.empty(1, np.uint64)
    offsets, widest = sweep.batches.offsets, sweep.batches.widths[stop - 1]
    terms, stack = np.empty(widest), np.empty((widest + 2, 2), np.int64)
    mode = BEST if not draw else DRAW_FROM_LOGS if ring.one == 0 else DRAW_FROM_PROBABILITIES
    for batch in range(start, stop):
        rules, n = _fill(ring, sweep, batch, chart, fresh), sweep.batches.widths[batch]
        for lane in range(LANES):
            number = fresh[lane]
            if number >= 0:
                state[0] = seeds[number]
                tree = heads[offsets[number] : offsets[number + 1]]
                descend(chart, n, lane, sweep.weights, rules, sweep.strict, mode, state, terms, stack, tree)
