"""The change in cost when two adjacent blocks are exchanged, in constant time."""

from typing import Any, NamedTuple

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.data.permutation import Costs
from lateen.kernels.jit import inlined, kernel

_NO_TRIPLES = np.zeros((0, 0, 0))


class Blocks(NamedTuple):
    """Tables over the positions of one order."""

    pairs: Floats
    """At [x, y], what it costs to reverse every pair of a position below x and one below y."""
    triples: Floats
    """At [i, j, k], what the move changes in the cost of triples. Empty if there are none."""

    @classmethod
    def of(cls, costs: Costs, order: Ints) -> "Blocks":
        pairs = np.zeros((costs.size + 1,) * 2) if costs.pairs is None else pair_sums(costs.pairs, order)
        if costs.triples is None:
            return cls(pairs, _NO_TRIPLES)
        return cls(pairs, _triple_changes(costs.triples[np.ix_(order, order, order)]))


@inlined
def exchange_change(blocks: Blocks, i: int, j: int, k: int) -> float:
    """For the blocks [i, j) and [j, k)."""
    change = blocks.pairs[j, k] - blocks.pairs[i, k] - blocks.pairs[j, j] + blocks.pairs[i, j]
    return change + blocks.triples[i, j, k] if blocks.triples.size else change


@inlined
def next_split(i: int, j: int, k: int, narrow: int) -> int:
    """The split of [i, k) after j that leaves one block of at most `narrow`; k when there is none."""
    return j + 1 if j - i < narrow else max(j + 1, k - narrow)


@kernel
def pair_sums(pairs: Floats, order: Ints) -> Floats:
    """The table `Blocks.pairs`."""
    size = len(order)
    sums = np.zeros((size + 1, size + 1))
    for a in range(size):
        row = 0.0
        for b in range(a + 1, size):
            row += pairs[order[b], order[a]] - pairs[order[a], order[b]]
            sums[a + 1, b + 1] = sums[a, b + 1] + row
    # Nothing lies on or below the diagonal, so a column's sum stays what it is there.
    for a in range(1, size + 1):
        for b in range(a + 1):
            sums[a, b] = sums[a - 1, b]
    return sums


def _triple_changes(cube: Floats) -> Floats:
    """A move changes the triples with an item in each block. Their third item has four places to be, each a box."""
    size = len(cube)
    first, second, third = np.ogrid[:size, :size, :size]
    rising = (first < second) & (second < third)
    i, j, k = np.indices((size + 1,) * 3, sparse=True)
    left, right = (i, j), (j, k)
    changes = np.zeros((size + 1,) * 3)
    boxes: dict[str, Any] = {
        "rts": ((0, i), left, right),
        "trs": (left, left, right),
        "str": (left, right, right),
        "srt": (left, right, (k, size)),
    }
    for reordered, box in boxes.items():
        sums = np.zeros_like(changes)
        sums[1:, 1:, 1:] = ((np.einsum(f"{reordered}->rst", cube) - cube) * rising).cumsum(0).cumsum(1).cumsum(2)
        for corner in np.ndindex(2, 2, 2):
            changes -= (-1) ** sum(corner) * sums[*(side[end] for side, end in zip(box, corner, strict=True))]
    return changes
