"""Fast BLOCK descent for tours: only moves that join near cities are tried, and only where the tour has changed."""

from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Bools, Ints
from lateen.kernels.jit import inlined, kernel
from lateen.kernels.permutation.tours.cities import Cities, wrapped

_MOST_PASSES = 100
"""Rounding can make each of a circle of tied moves seem to gain."""


class _Ring(NamedTuple):
    order: Ints
    places: Ints
    awake: Bools
    """The cities whose steps have changed since they were last tried."""


def settled(cities: Cities, order: Ints) -> Ints:
    """Exchange adjacent blocks, and in a symmetric tour reverse them too, until that gains nothing."""
    ring = _Ring(order.astype(np.int32), np.argsort(order), np.ones(len(order), bool))
    for _ in range(_MOST_PASSES):
        if not _improve_all(cities, ring):
            break
    return ring.order


@inlined
def _reverse(ring: _Ring, start: int, length: int) -> None:
    order, size = ring.order, len(ring.order)
    for step in range(length // 2):
        left, right = wrapped(start + step, size), wrapped(start + length - 1 - step, size)
        order[left], order[right] = order[right], order[left]
        ring.places[order[left]], ring.places[order[right]] = left, right


@inlined
def _exchange(ring: _Ring, start: int, first: int, second: int) -> None:
    """Exchange blocks of these lengths. On a ring any two of the three blocks will do, so the longest stays."""
    size = len(ring.order)
    third = size - first - second
    if first > max(second, third):
        start, first, second = wrapped(start + first, size), second, third
    elif second > third:
        start, first, second = wrapped(start - third, size), third, first
    for place, length in (start, first), (wrapped(start + first, size), second), (start, first + second):
        _reverse(ring, place, length)


@inlined
def _improve(cities: Cities, ring: _Ring, a: int, way: int) -> bool:
    """Make the first good move that cuts the step from a, reading the tour forwards (1) or backwards (-1).

    An exchange cuts after a, b and c, and joins a to b's next, b to c's next and c to a's next.
    """
    steps, order, places, size = cities.steps, ring.order, ring.places, len(ring.order)
    here = places[a]
    a_next = order[wrapped(here + way, size)]
    for b_next in cities.nearest[a]:
        gain = steps[a, a_next] - steps[a, b_next]
        if gain <= 0:
            break
        b, first = order[wrapped(places[b_next] - way, size)], wrapped(way * (places[b_next] - here), size) - 1
        beyond = order[wrapped(places[b_next] + way, size)]
        if cities.symmetric and gain > steps[a_next, beyond] - steps[b_next, beyond]:
            start, length = places[a_next if way > 0 else b_next], first + 1
            if 2 * length > size:  # Reversing all the rest gives the same tour.
                start, length = wrapped(start + length, size), size - length
            _reverse(ring, start, length)
            ring.awake[a_next] = ring.awake[b_next] = ring.awake[beyond] = True
            return True
        gain += steps[b, b_next]
        for c_next in cities.nearest[b]:
            if gain <= steps[b, c_next]:
                break
            c = order[wrapped(places[c_next] - way, size)]
            second = wrapped(way * (places[c] - here), size) - first
            if second > 0 and gain - steps[b, c_next] > steps[c, a_next] - steps[c, c_next]:
                left, right = (first, second) if way > 0 else (second, first)
                _exchange(ring, places[a_next if way > 0 else c], left, right)
                for city in (a_next, b, b_next, c, c_next):
                    ring.awake[city] = True
                return True
    return False


@kernel
def _improve_all(cities: Cities, ring: _Ring) -> int:
    """Try each waking city once, and count the moves."""
    moves = 0
    for city in range(len(ring.order)):
        if ring.awake[city]:
            before = moves
            for way in range(1, -2 if cities.symmetric else 0, -2):
                moves += _improve(cities, ring, city, way)
            ring.awake[city] = moves > before
    return moves
