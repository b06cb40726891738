"""A child of two tours: the mother with some steps swapped for the father's, and its subtours joined at least cost.

The city at her place p has two ends, 2p at the back and 2p + 1 in front, and a step links two ends. The child is kept
as the few cuts in which it differs from her, so making one takes time in the size of the change, not of the tour.
"""

from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Ints
from lateen.kernels.jit import inlined
from lateen.kernels.permutation.tours.cities import Cities, wrapped


class Child(NamedTuple):
    mother: Ints
    places: Ints
    """Each city's place in the mother."""
    links: Ints
    """For each end, the end that it is linked to."""
    cuts: Ints
    """The places after which the mother is cut, rising. They part her into stretches."""
    far_ends: Ints
    """For each end of a stretch, its other end."""
    members: Ints
    """The places in the smallest subtour."""
    marks: Ints
    """For each place, the last visit that reached it."""
    counters: Ints
    """At `CUTS` how many there are, and at `_VISIT` a number that no mark exceeds."""

    @classmethod
    def room(cls, size: int) -> "Child":
        ends = np.arange(2 * size, dtype=np.int64)
        links = np.where(ends % 2, ends + 1, ends - 1) % (2 * size)
        mother, places = np.zeros((2, size), np.int32)
        return cls(mother, places, links, *(np.zeros(length, np.int64) for length in (size, 2 * size, size, size, 2)))


CUTS, _VISIT = 0, 1


@inlined
def _link(child: Child, end: int, other: int) -> None:
    child.links[end], child.links[other] = other, end


@inlined
def _cut(child: Child, end: int) -> None:
    """Note that the mother's step at this end may be gone."""
    cuts, count = child.cuts, child.counters[CUTS]
    cut, at = wrapped((end - 1) >> 1, len(cuts)), count
    while at and cuts[at - 1] > cut:
        at -= 1
    if not at or cuts[at - 1] < cut:
        for later in range(count, at, -1):
            cuts[later] = cuts[later - 1]
        cuts[at], child.counters[CUTS] = cut, count + 1


@inlined
def undo(child: Child) -> None:
    """Make the child its mother again."""
    for cut in child.cuts[: child.counters[CUTS]]:
        _link(child, 2 * cut + 1, wrapped(2 * cut + 2, len(child.links)))
    child.counters[CUTS] = 0


@inlined
def _smallest_subtour(child: Child) -> tuple[int, int]:
    """Its size, and an end in it."""
    size, cuts = len(child.mother), child.cuts[: child.counters[CUTS]]
    for at in range(len(cuts)):
        back, front = 2 * wrapped(cuts[at - 1] + 1, size), 2 * cuts[at] + 1
        child.far_ends[back], child.far_ends[front] = front, back
    child.counters[_VISIT] += 1
    least, found, visit = size, 0, child.counters[_VISIT]
    for cut in cuts:
        if child.marks[cut] == visit:
            continue
        end, length = 2 * cut + 1, 0
        while child.marks[end >> 1] != visit:
            far = child.far_ends[end]
            child.marks[end >> 1] = child.marks[far >> 1] = visit
            length += 1 + wrapped((end >> 1) - (far >> 1) if end & 1 else (far >> 1) - (end >> 1), size)
            end = child.links[far]
        if length < least:
            least, found = length, end
    return least, found


@inlined
def _absorb(cities: Cities, child: Child, length: int, end: int, gain: float) -> float:
    """Join a subtour to another, by the cheapest swap of a step in each. Gives what is left of the gain, or 0."""
    steps, mother, links = cities.steps, child.mother, child.links
    child.counters[_VISIT] += 1
    for at in range(length):
        child.members[at], child.marks[end >> 1] = end >> 1, child.counters[_VISIT]
        end = links[end ^ 1]
    least, inner, outer, visit = gain, 0, 0, child.counters[_VISIT]
    for place in child.members[:length]:
        city = mother[place]
        for front in range(2 * place + (not cities.symmetric), 2 * place + 2):
            after = mother[links[front] >> 1]
            for other in cities.nearest[city]:
                longer = steps[city, other] - steps[city, after]
                if longer >= gain:
                    break
                if child.marks[child.places[other]] == visit:
                    continue
                for back in range(2 * child.places[other], 2 * child.places[other] + 1 + cities.symmetric):
                    before = mother[links[back] >> 1]
                    change = longer + (steps[before, after] - steps[before, other])
                    if change < least:
                        least, inner, outer = change, front, back
    if least == gain:
        return 0.0
    for end in inner, outer:
        _cut(child, end)
    _link(child, links[inner], links[outer])
    _link(child, inner, outer)
    return gain - least


@inlined
def swap_steps(cities: Cities, child: Child, cycle: Ints) -> float:
    """Cut the mother's steps in a cycle, and link what lies between them. Gives the change in cost."""
    mother, change, last_end = child.mother, 0.0, 0
    for at in range(-2, len(cycle), 2):
        start, end = cycle[at], cycle[at + 1]
        forwards = end == wrapped(start + 1, len(mother))
        if at >= 0:
            _cut(child, 2 * start + forwards)
            _link(child, last_end, 2 * start + forwards)
            change += cities.steps[mother[start], mother[last_end >> 1]] - cities.steps[mother[start], mother[end]]
        last_end = 2 * end + 1 - forwards
    return change


@inlined
def join_subtours(cities: Cities, child: Child, gain: float) -> float:
    """Make one tour, and give what is left of the gain. Joining seldom gains, so it is given up when none is left."""
    while gain > 0:
        length, end = _smallest_subtour(child)
        if length == len(child.mother):
            break
        gain = _absorb(cities, child, length, end, gain)
    return gain


@inlined
def write_order(child: Child, order: Ints) -> None:
    end = 0
    for place in range(len(order)):
        order[place] = child.mother[end >> 1]
        end = child.links[end ^ 1]
