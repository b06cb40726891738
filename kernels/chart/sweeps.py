"""The kernels that take a range of batches through the chart."""

from math import inf, isnan, log, nan
from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.kernels.chart.arithmetic import draws, in_logs, opaque
from lateen.kernels.chart.descent import Descent, descend
from lateen.kernels.chart.inside import inside
from lateen.kernels.chart.lanes import LANES, Ring, lane_of, set_lane
from lateen.kernels.chart.layout import (
    ENDS_HERE,
    FRAGMENT,
    IN_USE,
    OUTSIDE_SUM,
    SCALE,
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
_MOST_OUTSIDE = 1e28
"""In single precision, a cell that underflowed times an outside weight up to this is lost in the rounding."""


class Sweep(NamedTuple):
    """What a pass works on. It takes the inputs whose total is NaN, and leaves it so if that is out of range."""

    batches: Batches
    weighing: Weighing
    strict: bool
    log_totals: Floats


@inlined
def open_batch(logs: bool, batches: Batches, log_totals: Floats, batch: int, chart: Floats, fresh: Ints) -> int:
    """Write a batch's margin. Lists the inputs that have no total yet in `fresh`, and counts them."""
    zero, one, pending = -inf if logs else 0.0, 0.0 if logs else 1.0, 0
    for lane in range(opaque(LANES)):
        number, (begin, length) = batches.inputs[batch, lane], words_in(batches, batch, lane)
        is_fresh = length > 0 and isnan(log_totals[number])
        fresh[lane], pending = number if is_fresh else -1, pending + is_fresh
        set_lane(chart, margin(0) + IN_USE, lane, one if is_fresh else zero)
        for word in range(batches.widths[batch]):
            set_lane(chart, margin(opaque(word)) + ENDS_HERE, lane, one if word == length - 1 else zero)
            set_lane(chart, margin(word) + FRAGMENT, lane, batches.fragments[begin + word] if word < length else -1)
    return pending


@inlined
def keep_totals(logs: bool, n: int, log_totals: Floats, chart: Floats, fresh: Ints) -> int:
    """Take a filled chart's totals. Leaves in `fresh` the inputs that are in range and have a tree; counts them."""
    finished = 0
    for lane in range(opaque(LANES)):
        number, total = fresh[lane], np.float64(lane_of(chart, margin(0) + TOTAL, lane))
        if number < 0:
            continue
        if logs:
            log_totals[number] = total
        elif 1 / _SAFE_RANGE < total < _SAFE_RANGE:
            log_totals[number] = _unscaled_log(total, n, chart, lane)
        if log_totals[number] > -inf:
            finished += 1
        else:
            fresh[lane] = -1
    return finished


@inlined
def _unscaled_log(total: float, n: int, chart: Floats, lane: int) -> float:
    """Scales are multiplied up, since a log for each word would be slow."""
    log_total, scale = log(total), 1.0
    for word in range(n):
        scale *= lane_of(chart, margin(word) + SCALE, lane)
        if not 1e-100 < scale < 1e100:
            log_total, scale = log_total - log(scale), 1.0
    return log_total - log(scale)


@inlined
def start_backwards(logs: bool, chart: Floats, fresh: Ints, input_weights: Floats) -> None:
    """Set each lane's WEIGHT, and turn its TOTAL into that weight over the total."""
    for lane in range(opaque(LANES)):
        weight = 0.0 if fresh[lane] < 0 else input_weights[fresh[lane]] if len(input_weights) else 1.0
        total = lane_of(chart, margin(0) + TOTAL, lane)
        share = (-inf if logs else 0.0) if not weight else log(weight) - total if logs else weight / total
        set_lane(chart, margin(0) + TOTAL, lane, share)
        set_lane(chart, margin(0) + WEIGHT, lane, weight)


@inlined
def keep_posteriors(chart: Floats, n: int, fresh: Ints, offsets: Ints, pair_offsets: Ints, posteriors: Floats) -> None:
    """Copy each fresh lane's matrix [child, head] to its place in `posteriors`, unless that is empty."""
    for lane in range(opaque(LANES) if len(posteriors) else 0):
        number = fresh[lane]
        if number >= 0:
            length, first = offsets[number + 1] - offsets[number], pair_offsets[number]
            for child in range(length):
                for head in range(length):
                    place = np.uint64(first + child * length + opaque(head))
                    posteriors[place] = lane_of(chart, posterior(n, head, child), lane)


@kernel
def sum_batches(
    ring: Ring, sweep: Sweep, start: int, stop: int, chart: Floats,
    input_weights: Floats, counts: Floats, pair_offsets: Ints, posteriors: Floats,
) -> None:  # fmt: skip
    """Find totals, and add to `counts` or fill `posteriors`, whichever is not empty.

    In single precision an input may prove out of range only once it has been counted, which spoils `counts`.
    """
    (batches, weighing, strict, log_totals), logs = sweep, in_logs(ring)
    fresh = np.empty(LANES, np.int64)
    for batch in range(start, stop):
        n, first_span = batches.widths[batch], batches.span_offsets[batch]
        if open_batch(logs, batches, log_totals, batch, chart, fresh):
            inside(ring, chart, n, weighing, first_span, strict, True)
        if keep_totals(logs, n, log_totals, chart, fresh):
            start_backwards(logs, chart, fresh, input_weights)
            outside(ring, chart, n, weighing.rules, first_span, strict, counts)
            keep_posteriors(chart, n, fresh, batches.offsets, pair_offsets, posteriors)
        for lane in range(opaque(LANES) if chart.itemsize == 4 else 0):
            if fresh[lane] >= 0 and not lane_of(chart, margin(0) + OUTSIDE_SUM, lane) < _MOST_OUTSIDE:
                log_totals[fresh[lane]] = nan


@kernel
def parse_batches(ring: Ring, sweep: Sweep, start: int, stop: int, chart: Floats, descent: Descent) -> None:
    """Find totals, and trees too unless `descent` has no room for them."""
    (batches, weighing, strict, log_totals), logs = sweep, in_logs(ring)
    fresh, stack = np.empty(LANES, np.int64), np.empty((batches.widths[stop - 1] + 2, 2), np.int64)
    for batch in range(start, stop):
        n, first_span = batches.widths[batch], batches.span_offsets[batch]
        if open_batch(logs, batches, log_totals, batch, chart, fresh):
            inside(ring, chart, n, weighing, first_span, strict, False)
        keep_totals(logs, n, log_totals, chart, fresh)
        for lane in range(opaque(LANES) if len(descent.heads) else 0):
            if fresh[lane] >= 0:
                begin, length = words_in(batches, batch, lane)
                descend(
                    logs, draws(ring), chart, n, lane, weighing, first_span, strict,
                    descent, fresh[lane], begin, length, stack,
                )  # fmt: skip
