"""Fast BLOCK descent for tours: only moves that join near cities are tried, and only where the tour has changed."""

from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Bools, Floats, Ints
from lateen.kernels.jit import inlined, kernel
from lateen.kernels.permutation.inserts import in_whole_numbers

_BREADTH = 10


class Tours(NamedTuple):
    steps: Ints
    nearest: Ints
    """For each city, the others by the cost of going there."""
    symmetric: bool
    places: Ints
    spare: Ints
    awake: Bools
    """The cities whose steps have changed since they were last tried."""

    @classmethod
    def of(cls, steps: Floats) -> "Tours":
        size = len(steps)
        nearest = np.argsort(steps + np.diag(np.full(size, np.inf)), kind="stable")[:, :-1].astype(np.uint16)
        whole = in_whole_numbers(steps, np.abs(steps).max())
        scratch = np.zeros(size, np.int64), np.zeros(size, np.uint16), np.ones(size, bool)
        return cls(whole, nearest, np.array_equal(steps, steps.T), *scratch)


@inlined
def _wrapped(place: int, size: int) -> int:
    return place + size if place < 0 else place - size if place >= size else place


@inlined
def _reverse(work: Tours, order: Ints, start: int, length: int) -> None:
    size = len(order)
    for step in range(length // 2):
        left, right = _wrapped(start + step, size), _wrapped(start + length - 1 - step, size)
        order[left], order[right] = order[right], order[left]
        work.places[order[left]], work.places[order[right]] = left, right


@inlined
def _exchange(work: Tours, order: Ints, start: int, first: int, second: int) -> None:
    """Exchange blocks of these lengths. On a ring any two of the three blocks will do, so the longest stays."""
    size = len(order)
    third = size - first - second
    if first > max(second, third):
        start, first, second = _wrapped(start + first, size), second, third
    elif second > third:
        start, first, second = _wrapped(start - third, size), third, first
    for step in range(first + second):
        work.spare[step] = order[_wrapped(start + _wrapped(step + first, first + second), size)]
    for step in range(first + second):
        place = _wrapped(start + step, size)
        order[place], work.places[work.spare[step]] = work.spare[step], place


@inlined
def _improve(work: Tours, order: Ints, a: int, way: int) -> int:
    """Make the first good move that cuts the step from a, reading the tour forwards (1) or backwards (-1).

    An exchange cuts after a, b and c, and joins a to b's next, b to c's next and c to a's next.
    """
    steps, places, size = work.steps, work.places, len(order)
    here = places[a]
    a_next = order[_wrapped(here + way, size)]
    for rank in range(min(_BREADTH, size - 1)):
        b_next = work.nearest[a, rank]
        gain = steps[a, a_next] - steps[a, b_next]
        if gain <= 0:
            break
        b, first = order[_wrapped(places[b_next] - way, size)], _wrapped(way * (places[b_next] - here), size) - 1
        if work.symmetric:
            beyond = order[_wrapped(places[b_next] + way, size)]
            closed = gain + steps[b_next, beyond] - steps[a_next, beyond]
            if closed > 0:
                _reverse(work, order, places[a_next if way > 0 else b_next], first + 1)
                work.awake[a_next] = work.awake[b_next] = work.awake[beyond] = True
                return -closed
        gain += steps[b, b_next]
        for other in range(min(_BREADTH, size - 1)):
            c_next = work.nearest[b, other]
            if gain <= steps[b, c_next]:
                break
            c = order[_wrapped(places[c_next] - way, size)]
            second = _wrapped(way * (places[c] - here), size) - first
            closed = gain - steps[b, c_next] + steps[c, c_next] - steps[c, a_next]
            if second > 0 and closed > 0:
                start, left, right = (places[a_next], first, second) if way > 0 else (places[c], second, first)
                _exchange(work, order, start, left, right)
                for city in (a_next, b, b_next, c, c_next):
                    work.awake[city] = True
                return -closed
    return 0


@kernel
def settle_tour(work: Tours, order: Ints) -> int:
    """Descend in place, and give the change in cost. A symmetric tour may also reverse a block."""
    for place in range(len(order)):
        work.places[order[place]] = place
    total, before = 0, 1
    while total < before:
        before = total
        for city in range(len(order)):
            while work.awake[city]:
                start = total
                for way in range(1, -2 if work.symmetric else 0, -2):
                    total += _improve(work, order, city, way)
                work.awake[city] = total < start
    return total


@kernel
def kick_tour(work: Tours, order: Ints, city: int) -> int:
    """Cut after four cities, each likely near the last, and turn blocks A B C into C B A, which no one move undoes."""
    size = len(order)
    work.awake[city] = True
    for _ in range(3):
        rank = int(size ** np.random.random()) - 1
        while work.awake[work.nearest[city, rank]]:
            rank = (rank + 1) % (size - 1)
        city = work.nearest[city, rank]
        work.awake[city] = True
    a = b = c = d = 0
    for place in range(size):
        if work.awake[order[place]]:
            a, b, c, d = b, c, d, place
    change = 0
    for cut, joined in (a, c), (b, d), (c, a), (d, b):
        after = order[_wrapped(cut + 1, size)]
        work.awake[after] = True
        change += work.steps[order[joined], after] - work.steps[order[cut], after]
    for start, length in (a + 1, b - a), (b + 1, c - b), (c + 1, d - c), (a + 1, d - a):
        _reverse(work, order, start, length)
    return change
