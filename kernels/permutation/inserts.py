"""Fast INSERT descent for linear ordering, in whole numbers, so that ties are exact and vectors hold many items."""

from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Bools, Floats, Ints
from lateen.kernels.jit import inlined, kernel

_LANES = 32
_PLACE_BITS = 10
_LAST_PLACE = 2**_PLACE_BITS - 1
_LONGEST_KICK = 7


class Inserts(NamedTuple):
    passing: Ints
    """At [y, x], the change when x goes from before y to after it. Padded with zeros to whole vectors, and by a row."""
    running: Ints
    lowest: Ints
    present: Ints
    """For each item, its cost at the place that a sweep has reached, at its best place, and where it stands."""
    held: Bools

    @classmethod
    def of(cls, pairs: Floats) -> "Inserts":
        size, changes = len(pairs), pairs - pairs.T
        passing = np.zeros((size + 1, -(-(size + 1) // _LANES) * _LANES), np.int32)
        passing[:size, :size] = _in_whole_numbers(changes, np.abs(changes).sum(1).max())
        return cls(passing, *np.zeros((3, passing.shape[1]), np.int32), np.zeros(size, bool))  # type: ignore[call-arg]


def _in_whole_numbers(values: Floats, largest: float) -> Ints:
    """Scaled by the power of two that brings `largest` just under 2³⁰, which keeps smaller whole numbers exact."""
    return np.rint(np.ldexp(values, 30 - np.frexp(largest)[1])).astype(np.int32)


@inlined
def _sweep(work: Inserts, order: Ints) -> None:
    """Try every item in every place at once, four places at a time."""
    passing, running, lowest, present, size = work.passing, work.running, work.lowest, work.present, len(order)
    for x in range(len(running)):
        running[x] = lowest[x] = 0
    padding = np.uint16(size)
    for place in range(0, size, 4):
        a = order[place]
        b = order[place + 1] if place + 1 < size else padding
        c = order[place + 2] if place + 2 < size else padding
        d = order[place + 3] if place + 3 < size else padding
        present[a] = running[a]
        present[b] = running[b] + passing[a, b]
        present[c] = running[c] + passing[a, c] + passing[b, c]
        present[d] = running[d] + passing[a, d] + passing[b, d] + passing[c, d]
        for x in range(len(running)):
            after_a = np.int32(running[x] + passing[a, x])
            after_b = np.int32(after_a + passing[b, x])
            after_c = np.int32(after_b + passing[c, x])
            running[x] = after_d = np.int32(after_c + passing[d, x])
            lowest[x] = min(min(min(after_a, after_b), min(after_c, after_d)), lowest[x])


@inlined
def _shift(order: Ints, start: int, end: int) -> None:
    """Move one item. Unsigned indices spare numba its test for negative ones."""
    item = order[start]
    for step in range(end - start):
        order[np.uint64(start + step)] = order[np.uint64(start + step + 1)]
    for step in range(start - end):
        order[np.uint64(start - step)] = order[np.uint64(start - step - 1)]
    order[end] = item


@inlined
def _insert(passing: Ints, order: Ints, item: int) -> int:
    """Move an item to its best place. Costs carry their place in their low bits, so that one minimum finds both."""
    cost, least, start, present = 0, _LAST_PLACE, 0, 0
    for place in range(len(order)):
        if order[place] == item:
            start, present = place, cost
        cost -= passing[item, order[place]] << _PLACE_BITS
        least = min(least, cost + _LAST_PLACE - 1 - place)
    change, gap = (least >> _PLACE_BITS) - (present >> _PLACE_BITS), _LAST_PLACE - (least & _LAST_PLACE)
    if change < 0:
        _shift(order, start, gap - 1 if gap > start else gap)
    return change


@inlined
def _improve(work: Inserts, order: Ints) -> int:
    _sweep(work, order)
    change = 0
    for item in range(len(order)):
        if work.lowest[item] < work.present[item] and not work.held[item]:
            change += _insert(work.passing, order, np.uint64(item))  # type: ignore[arg-type]
    return change


@kernel
def settle_order(work: Inserts, order: Ints) -> int:
    """Descend in place, and give the change in cost. Held items wait one pass, or they would just go back."""
    total, passes = 0, 0
    while True:
        change = _improve(work, order)
        total, passes = total + change, passes + 1
        if passes > 1 and not change:
            return total
        for item in range(len(order)):
            work.held[item] = False


@kernel
def kick_order(work: Inserts, order: Ints, item: int, other: int) -> int:
    """Move an item past another, with a few of the items behind it, and hold them. Gives the change in cost."""
    start = end = change = 0
    for place in range(len(order)):
        start, end = place if order[place] == item else start, place if order[place] == other else end
    for _ in range(1 + int(np.random.random() * min(_LONGEST_KICK, abs(end - start)))):
        moved = order[start]
        work.held[moved] = True
        for place in range(start + 1, end + 1):
            change -= work.passing[moved, order[place]]
        for place in range(end, start):
            change += work.passing[moved, order[place]]
        _shift(order, start, end)
    return change
