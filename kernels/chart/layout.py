"""Where things are: sentences in batches, cells in a chart, rules in a table of weights."""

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

# A batch has two tables of rule numbers for each factor. The root's rule is on the arcs' diagonal.
ARCS, DECISIONS = 0, 1

# The chart's tables. A half of a head's subtree is GOING once the head has chosen to take another child,
# and CLOSED once it has stopped. An ARC joins a going half to the child's closed half that faces it.
GOING, CLOSED, ARC, LATER_ARC, OUTSIDE_OPEN, OUTSIDE_FIRST, OUTSIDE_LATER, POSTERIOR, MARGIN = range(9)
# The rows of MARGIN, each with a cell for a word.
FRAGMENT, BOOST, ENDS_HERE, ROOTED_LEFT, ROOTED_RIGHT, TOTAL = range(6)


class Batches(NamedTuple):
    """Inputs in order of length, LANES at a time. A batch is as wide as its longest input."""

    inputs: Ints
    """The input in each lane of each batch, or -1."""
    widths: Ints
    cell_offsets: Ints
    """Where each batch's tables begin, counting one table a batch."""
    offsets: Ints
    """Where each input's words begin."""
    fragments: Ints
    """For each word, a number that changes at punctuation."""

    @classmethod
    def of(cls, offsets: Ints, fragments: Ints) -> "Batches":
        lengths = np.diff(offsets)
        order = np.argsort(lengths, kind="stable")[np.count_nonzero(lengths == 0) :]
        # Spare lanes go to the first batch, where they cost the least.
        inputs = np.concatenate((np.full(-len(order) % LANES, -1), order)).reshape(-1, LANES)
        widths = lengths[inputs[:, -1]]
        return cls(inputs, widths, offsets_of(widths * (widths + 1)), offsets, fragments.astype(np.int32))


@inlined
def words_in(batches: Batches, batch: int, lane: int) -> tuple[int, int]:
    """The first word of a lane's input, and its length, which is 0 in a spare lane."""
    number = batches.inputs[batch, lane]
    begin = batches.offsets[max(number, 0)]
    return begin, batches.offsets[number + 1] - begin


@inlined
def cell(n: int, table: int, head: int, word: int, side: int) -> int:
    """The cell of a half or an arc from `head` to `word`. Each side has its own cell for word == head."""
    return (table * n + head) * (n + 1) + word + side


@inlined
def margin(n: int, row: int, word: int) -> int:
    return cell(n, MARGIN, row, word, LEFT)


def new_chart(n: int) -> Floats:
    """Room for a batch of up to n words, with each cell on a cache line of its own."""
    size = (MARGIN * n + TOTAL + 1) * (n + 1) * LANES
    room = np.empty(size + LANES)
    start = -room.ctypes.data // room.itemsize % LANES
    return room[start : start + size]
