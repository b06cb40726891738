"""The steps on which two tours differ, as cycles that take one from the mother and one from the father in turn.

A cycle lists places in the mother, and begins with her step. If her steps in it are swapped for his, every city
still has two neighbours. Where steps have a direction, a cycle follows hers forwards and his backwards.
"""

from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Ints
from lateen.kernels.jit import inlined
from lateen.kernels.permutation.tours.cities import below, wrapped

_BACK, _FORTH = 0, 1


class Cycles(NamedTuple):
    places: Ints
    offsets: Ints
    """Where each cycle begins in `places`, and where the last one ends."""
    unused: Ints
    """By parent, place and direction, where a step leads that is not shared and is in no cycle yet; else -1."""
    walk: Ints
    left_at: Ints
    """By parent and place, where in the walk it left that place by that parent's step; else -1."""
    starts: Ints
    """The places that may still have an unused step."""

    @classmethod
    def room(cls, size: int, most: int) -> "Cycles":
        shapes = 4 * size, most + 1, (2, size, 2), 4 * size + 1, (2, size), size
        return cls(*(np.zeros(shape, np.int32) for shape in shapes))


@inlined
def _list_unused(cycles: Cycles, places: Ints, father: Ints, symmetric: bool) -> int:
    """Fill `unused` and `starts`, and count the latter."""
    unused, size, count = cycles.unused, len(father), 0
    for at in range(size):
        place, his_back, his_forth = places[father[at]], places[father[at - 1]], places[father[wrapped(at + 1, size)]]
        back, forth = wrapped(place - 1, size), wrapped(place + 1, size)
        unused[0, place, _FORTH] = -1 if forth == his_forth or (symmetric and forth == his_back) else forth
        unused[1, place, _BACK] = -1 if his_back == back or (symmetric and his_back == forth) else his_back
        unused[0, place, _BACK] = -1 if not symmetric or back in (his_back, his_forth) else back
        unused[1, place, _FORTH] = -1 if not symmetric or his_forth in (back, forth) else his_forth
        cycles.left_at[0, place] = cycles.left_at[1, place] = -1
        cycles.starts[count] = place
        count += max(unused[0, place, _BACK], unused[0, place, _FORTH]) >= 0
    return count


@inlined
def find_cycles(cycles: Cycles, places: Ints, father: Ints, symmetric: bool) -> int:
    """Walk at random, and cut off each cycle as it closes, until there is no room or no step. Gives their number.

    `places` are the cities' places in the mother.
    """
    unused, walk, left_at = cycles.unused, cycles.walk, cycles.left_at
    starts, found, length = _list_unused(cycles, places, father, symmetric), 0, 0
    while found < len(cycles.offsets) - 1 and starts:
        if not length:
            start = below(starts)
            walk[0] = cycles.starts[start]
            if max(unused[0, walk[0], _BACK], unused[0, walk[0], _FORTH]) < 0:
                starts -= 1
                cycles.starts[start] = cycles.starts[starts]
                continue
        place, parent = walk[length], length % 2
        way = below(2)
        if unused[parent, place, way] < 0:
            way = 1 - way
        reached = unused[parent, place, way]
        unused[parent, place, way] = unused[parent, reached, 1 - way] = -1
        left_at[parent, place] = length
        length += 1
        walk[length] = reached
        first = left_at[1 - parent, reached]
        if first >= 0:
            offset = cycles.offsets[found]
            for at in range(first, length):
                left_at[at % 2, walk[at]] = -1
                cycles.places[offset + at - first] = walk[at + first % 2]
            found += 1
            cycles.offsets[found], length = offset + length - first, first
    return found
