"""Where things are: sentences in batches, cells in a chart, rules in a table of weights.

A *cell* is one quantity for the eight inputs of a batch, a cache line of doubles. Four cells make a *record*:

                  lane 0  lane 1      lane 7
                ┌───────┬───────┬ ─ ┬───────┐
    cell        │ f64   │ f64   │ … │ f64   │      one input in each lane
                └───────┴───────┴ ─ ┴───────┘
    by_start    [ arc i→j | closed left of j | going right of i | closed right of i ]
    by_end      [ closed left of j | going left of j | closed right of i | arc j→i ]

Row r of the chart holds the spans that end at word r, and then those that start there:

    margin  │ by_end(0, r) … by_end(r, r) │ by_start(r, r) … by_start(r, n − 1) │ … other rows … │ posteriors │ weights
"""

import threading
from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Floats, Ints, offsets_of
from lateen.kernels.chart.lanes import LANES
from lateen.kernels.jit import inlined

LEFT, RIGHT = 0, 1

# A rule is a row of two weights. An arc's are for a head's FIRST child on that side and for a LATER one;
# a decision's are to STOP and to GO on; a root's second weight is unused.
FIRST, LATER = 0, 1
STOP, GO = 0, 1

# Every table of weights begins with these rules.
FORBIDDEN, NEUTRAL, LAST_RESORT = 0, 1, 2
FIXED_WEIGHTS = np.repeat([[0.0], [1.0], [1e-40]], 2, axis=1)
FIRST_RULE = len(FIXED_WEIGHTS)

# A span has a RECORD of cells wherever it is kept. Its rule numbers are at ARCS + side and DECISIONS + side,
# where the side is that of the head's half. A single word's ARCS + LEFT is its rule as the root.
# A number is doubled, which makes it the rule's place in the flat table.
RECORD = 4
ARCS, DECISIONS = 0, 2

# A half of a head's subtree is GOING once the head has chosen to take another child, and CLOSED once it has stopped.
# An ARC joins a going half to the child's closed half that faces it. A span is kept `by_start` with what wider spans
# need of their first part, and `by_end` with what they need of their last, so that both are read in order.
ARC_RIGHT, STARTING_CLOSED_LEFT, GOING_RIGHT, STARTING_CLOSED_RIGHT = range(RECORD)
CLOSED_LEFT, GOING_LEFT, CLOSED_RIGHT, ARC_LEFT = range(RECORD)
# Going backwards, the outside weights of a span's four sums take its place `by_end`. These have a cell for each side.
LATER_CHILD, HALF = 0, 2

# The margin has these cells for each word, most of them for each side, and before the first word those of the batch.
FRAGMENT, ENDS_HERE, SCALE, ROOTED, CHILDLESS, HAS_CHILD, FIRST_CHILD, MARGIN = 0, 1, 2, 3, 5, 7, 9, 12
IN_USE, TOTAL, WEIGHT, OUTSIDE_SUM = -4, -3, -2, -1


class Batches(NamedTuple):
    """Inputs in order of length, LANES at a time. A batch is as wide as its longest input."""

    inputs: Ints
    """The input in each lane of each batch, or -1."""
    widths: Ints
    span_offsets: Ints
    """Where each batch's spans begin among those of all."""
    offsets: Ints
    """Where each input's words begin."""
    fragments: Ints
    """For each word, a number that changes at punctuation."""

    @classmethod
    def of(cls, offsets: Ints, fragments: Ints) -> "Batches":
        lengths = np.diff(offsets)
        order = np.argsort(lengths.astype(np.int16), kind="stable")[np.count_nonzero(lengths == 0) :]
        # Spare lanes go to the first batch, where they cost the least.
        inputs = np.concatenate((np.full(-len(order) % LANES, -1), order)).reshape(-1, LANES)
        widths = lengths[inputs[:, -1]]
        return cls(inputs, widths, offsets_of(widths * (widths + 1) // 2), offsets, fragments.astype(np.int32))


class Weighing(NamedTuple):
    """For each span the numbers of its rules, and the table of weights that they index; and so for a bias, if any."""

    rules: Ints
    weights: Floats
    bias_rules: Ints
    bias_weights: Floats


@inlined
def words_in(batches: Batches, batch: int, lane: int) -> tuple[int, int]:
    """The first word of a lane's input, and its length, which is 0 in a spare lane."""
    number = batches.inputs[batch, lane]
    begin = batches.offsets[max(number, 0)]
    return begin, batches.offsets[number + 1] - begin


@inlined
def rules_of(first_span: int, n: int, i: int, j: int) -> int:
    """The record of the rules of the span from i to j. They are in the order in which the chart is filled."""
    return (first_span + ((n - 1 - i) * (n - i) >> 1) + j - i) * RECORD


@inlined
def row(n: int) -> int:
    """The cells in a row of the chart. An odd number of records spreads a column over the cache."""
    return (n + 1 | 1) * RECORD


@inlined
def by_start(n: int, i: int, j: int) -> int:
    """The first cell of the span from i to j among those that start at i, in a chart of n words."""
    return margin(n) + i * row(n) + (j + 1) * RECORD


@inlined
def by_end(n: int, i: int, j: int) -> int:
    """The first cell of the span from i to j among those that end at j."""
    return margin(n) + j * row(n) + i * RECORD


@inlined
def posterior(n: int, head: int, child: int) -> int:
    """The root's is that of a word with itself."""
    return margin(n) + n * row(n) + child * n + head


@inlined
def kept_weights(n: int, first_span: int) -> int:
    """The way forwards keeps the two weights of cell `c` of the rules for the way back, `2 * c` cells from here."""
    return posterior(n, 0, n) - 2 * first_span * RECORD


@inlined
def margin(word: int) -> int:
    """The first of a word's own cells."""
    return (word + 1) * MARGIN


_KEPT, _HUGE_PAGE = threading.local(), 2**21


def room_for(n: int, precision: type) -> Floats:
    """This thread's chart, for a batch of up to n words. It is kept, and where the system allows lies in huge pages."""
    size = ((n + 1) * MARGIN + n * (n + 2) * RECORD + n * n + n * (n + 1) * RECORD) * LANES
    chart = getattr(_KEPT, "chart", np.empty(0))
    if size > len(chart):
        room = np.empty(max(size, _HUGE_PAGE // 4) + _HUGE_PAGE // 8)
        chart = room[-room.ctypes.data % _HUGE_PAGE // room.itemsize :]
        if size <= _HUGE_PAGE // 4:
            _KEPT.chart = chart
    return chart.view(precision)
