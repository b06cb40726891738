"""The kernels that take a range of batches through the second-order chart. They mirror the first-order ones."""

from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.kernels.chart.arithmetic import in_logs, opaque
from lateen.kernels.chart.descent import Descent
from lateen.kernels.chart.lanes import LANES, Ring, set_lane
from lateen.kernels.chart.layout import words_in
from lateen.kernels.chart.siblings.cells import RECORD, Workspace
from lateen.kernels.chart.siblings.descent import descend
from lateen.kernels.chart.siblings.inside import inside
from lateen.kernels.chart.siblings.outside import outside
from lateen.kernels.chart.sweeps import Sweep, keep_posteriors, keep_totals, open_batch, start_backwards
from lateen.kernels.jit import inlined, kernel


class Words(NamedTuple):
    """[word]: what a Workspace holds in lanes."""

    siblings: Ints
    fragments: Floats
    strict: bool


@kernel
def _room_for(n: int) -> tuple[Floats, Floats, Ints]:
    """A Workspace's `cells`, which begin on a cache line, its `fragments` and its `siblings`."""
    room = np.empty((n * (n + 1) * RECORD + 1) * LANES)
    return room[-np.int64(room.ctypes.data) % 64 // 8 :], np.empty((n + 2) * LANES), np.empty(n * LANES, np.int32)


@kernel
def _workspace(words: Words, sweep: Sweep, batch: int, chart: Floats, room: tuple[Floats, Floats, Ints]) -> Workspace:
    n, first_span = sweep.batches.widths[batch], sweep.batches.span_offsets[batch]
    parted = False
    for lane in range(opaque(LANES)):
        begin, length = words_in(sweep.batches, batch, lane)
        parted |= length > 0 and words.fragments[begin] != words.fragments[begin + length - 1]
    return Workspace(n, first_span, words.strict and parted, parted, sweep.weighing, chart, room[0], room[1], room[2])


@inlined
def _fill(ring: Ring, words: Words, sweep: Sweep, batch: int, space: Workspace, fresh: Ints) -> int:
    if open_batch(in_logs(ring), sweep.batches, sweep.log_totals, batch, space.chart, fresh):
        for lane in range(opaque(LANES)):
            begin, length = words_in(sweep.batches, batch, lane)
            for i in range(-1, space.n + 1):
                set_lane(space.fragments, i + 1, lane, words.fragments[begin + i] if 0 <= i < length else -1.0)
            for i in range(space.n):
                set_lane(space.siblings, i, lane, words.siblings[begin + i] if i < length else 0)
        inside(ring, space)
    return keep_totals(in_logs(ring), space.n, sweep.log_totals, space.chart, fresh)


@kernel
def sum_batches(
    words: Words, ring: Ring, sweep: Sweep, start: int, stop: int, chart: Floats,
    input_weights: Floats, counts: Floats, pair_offsets: Ints, posteriors: Floats,
) -> None:  # fmt: skip
    """Find totals, and add to `counts` or fill `posteriors`, whichever is not empty."""
    fresh, room = np.empty(LANES, np.int64), _room_for(sweep.batches.widths[stop - 1])
    for batch in range(start, stop):
        space = _workspace(words, sweep, batch, chart, room)
        if _fill(ring, words, sweep, batch, space, fresh):
            start_backwards(in_logs(ring), chart, fresh, input_weights)
            outside(ring, space, counts)
            keep_posteriors(chart, space.n, fresh, sweep.batches.offsets, pair_offsets, posteriors)


@kernel
def parse_batches(
    words: Words, ring: Ring, sweep: Sweep, start: int, stop: int, chart: Floats, descent: Descent
) -> None:
    """Find totals, and heads too unless `descent` has no room for them."""
    widest = sweep.batches.widths[stop - 1]
    fresh, room = np.empty(LANES, np.int64), _room_for(widest)
    terms, stack = np.empty((widest + 1) * LANES), np.empty((widest + 1, 3), np.int64)
    for batch in range(start, stop):
        space = _workspace(words, sweep, batch, chart, room)
        _fill(ring, words, sweep, batch, space, fresh)
        for lane in range(opaque(LANES) if len(descent.heads) else 0):
            if fresh[lane] >= 0:
                begin, length = words_in(sweep.batches, batch, lane)
                heads = descent.heads[begin : begin + length]
                descend(ring, space, lane, descent.seeds[fresh[lane]], heads, terms, stack)
