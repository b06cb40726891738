"""The kernels that take a range of batches through the chart."""

from math import exp, inf, isnan, log
from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.kernels.chart.descent import Descent, descend
from lateen.kernels.chart.inside import inside
from lateen.kernels.chart.lanes import LANES, Ring, lane_of, set_lane
from lateen.kernels.chart.layout import (
    BOOST,
    ENDS_HERE,
    FRAGMENT,
    LEFT,
    RIGHT,
    TOTAL,
    WEIGHT,
    Batches,
    Weighing,
    margin,
    posterior,
    words_in,
)
from lateen.kernels.chart.outside import outside
from lateen.kernels.jit import inlined, kernel

_SAFE_RANGE = 1e200


class Sweep(NamedTuple):
    """What a pass works on. It takes the inputs whose total is NaN, and leaves it so if that is out of range."""

    batches: Batches
    weighing: Weighing
    strict: bool
    log_boosts: Floats
    """For each input, a scale for each word that keeps its probabilities in range; or empty."""
    log_totals: Floats


@inlined
def open_batch(ring: Ring, sweep: Sweep, batch: int, chart: Floats, fresh: Ints) -> int:
    """Write a batch's margin. Lists the inputs that have no total yet in `fresh`, and counts them."""
    batches, n = sweep.batches, sweep.batches.widths[batch]
    pending = 0
    for lane in range(LANES):
        number, (begin, length) = batches.inputs[batch, lane], words_in(batches, batch, lane)
        fresh[lane] = number if length and isnan(sweep.log_totals[number]) else -1
        pending += fresh[lane] >= 0
        boost = exp(sweep.log_boosts[number]) if len(sweep.log_boosts) else ring.one
        set_lane(chart, margin(0) + BOOST + LEFT, lane, boost if fresh[lane] >= 0 else ring.zero)
        set_lane(chart, margin(0) + BOOST + RIGHT, lane, ring.one)
        for word in range(n):
            set_lane(chart, margin(word) + ENDS_HERE, lane, ring.one if word == length - 1 else ring.zero)
        for word in range(n if sweep.strict else 0):
            set_lane(chart, margin(word) + FRAGMENT, lane, batches.fragments[begin + word] if word < length else -1)
    return pending


@inlined
def keep_totals(ring: Ring, sweep: Sweep, batch: int, chart: Floats, fresh: Ints) -> int:
    """Take a filled chart's totals. Leaves in `fresh` the inputs that are in range and have a tree; counts them."""
    batches, in_logs, finished = sweep.batches, ring.one == 0, 0
    for lane in range(LANES):
        number, total = fresh[lane], lane_of(chart, margin(0) + TOTAL, lane)
        if number < 0:
            continue
        if in_logs:
            sweep.log_totals[number] = total
        elif 1 / _SAFE_RANGE < total < _SAFE_RANGE:
            boost = words_in(batches, batch, lane)[1] * sweep.log_boosts[number] if len(sweep.log_boosts) else 0.0
            sweep.log_totals[number] = log(total) - boost
        if sweep.log_totals[number] > -inf:
            finished += 1
        else:
            fresh[lane] = -1
    return finished


@inlined
def _fill(ring: Ring, sweep: Sweep, batch: int, chart: Floats, fresh: Ints) -> int:
    if open_batch(ring, sweep, batch, chart, fresh):
        inside(
            ring, chart, sweep.batches.widths[batch], sweep.weighing, sweep.batches.span_offsets[batch], sweep.strict
        )
    return keep_totals(ring, sweep, batch, chart, fresh)


@inlined
def start_backwards(ring: Ring, chart: Floats, fresh: Ints, input_weights: Floats) -> None:
    """Set each lane's WEIGHT, and turn its TOTAL into that weight over the total."""
    for lane in range(LANES):
        weight = 0.0 if fresh[lane] < 0 else input_weights[fresh[lane]] if len(input_weights) else 1.0
        total = lane_of(chart, margin(0) + TOTAL, lane)
        share = ring.zero if not weight else log(weight) - total if ring.one == 0 else weight / total
        set_lane(chart, margin(0) + TOTAL, lane, share)
        set_lane(chart, margin(0) + WEIGHT, lane, weight)


@inlined
def keep_posteriors(
    chart: Floats, batches: Batches, batch: int, fresh: Ints, pair_offsets: Ints, posteriors: Floats
) -> None:
    """Copy each fresh lane's matrix [child, head] to its place in `posteriors`, unless that is empty."""
    n = batches.widths[batch]
    for lane in range(LANES if len(posteriors) else 0):
        if fresh[lane] >= 0:
            length, matrix = words_in(batches, batch, lane)[1], posteriors[pair_offsets[fresh[lane]] :]
            for child in range(length):
                for head in range(length):
                    matrix[np.uint64(child * length + head)] = lane_of(chart, posterior(n, head, child), lane)


@kernel
def sum_batches(
    ring: Ring, sweep: Sweep, start: int, stop: int, chart: Floats,
    input_weights: Floats, counts: Floats, pair_offsets: Ints, posteriors: Floats,
) -> None:  # fmt: skip
    """Find totals, and add to `counts` or fill `posteriors`, whichever is not empty."""
    fresh, batches = np.empty(LANES, np.int64), sweep.batches
    both_ways = len(counts) + len(posteriors) > 0
    for batch in range(start, stop):
        if not _fill(ring, sweep, batch, chart, fresh) or not both_ways:
            continue
        start_backwards(ring, chart, fresh, input_weights)
        n = batches.widths[batch]
        outside(ring, chart, n, sweep.weighing, batches.span_offsets[batch], sweep.strict, counts)
        keep_posteriors(chart, batches, batch, fresh, pair_offsets, posteriors)


@kernel
def parse_batches(ring: Ring, sweep: Sweep, start: int, stop: int, chart: Floats, descent: Descent) -> None:
    """Find totals, and trees too unless `descent` has no room for them."""
    fresh, batches = np.empty(LANES, np.int64), sweep.batches
    stack = np.empty((batches.widths[stop - 1] + 2, 2), np.int64)
    for batch in range(start, stop):
        _fill(ring, sweep, batch, chart, fresh)
        n, first_span = batches.widths[batch], batches.span_offsets[batch]
        for lane in range(LANES if len(descent.heads) else 0):
            if fresh[lane] >= 0:
                begin, length = words_in(batches, batch, lane)
                descend(
                    ring, chart, n, lane, sweep.weighing, first_span, sweep.strict,
                    descent, fresh[lane], begin, length, stack,
                )  # fmt: skip
