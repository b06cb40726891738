"""Which steps each child takes from its father: a cycle, the best part of a long one, or two cycles at once.

One cycle a child is the published rule. Where steps have a direction, cycles are few and long, and a pool that is
given no others stalls well short of the best tour.
"""

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.kernels.jit import inlined
from lateen.kernels.permutation.tours.cities import Cities, below, wrapped
from lateen.kernels.permutation.tours.cycles import Cycles

MOST_CYCLES, _PARTS, _PAIRS = 30, 10, 40
_LONG_CYCLE, _LONGEST_PART = 10, 60


def room_for_swaps() -> Ints:
    """For each child, the start and end of two slices of `Cycles.places`. The second may be empty."""
    return np.zeros((MOST_CYCLES + _PARTS + _PAIRS, 2, 2), np.int64)


@inlined
def _best_end(steps: Floats, mother: Ints, places: Ints, start: int, limit: int) -> int:
    """Where a part of a cycle gains most if it is closed by a new step; or its start, if nowhere."""
    first = mother[places[start]]
    change, least, end = -steps[first, mother[places[start + 1]]], 0.0, start
    for at in range(start + 2, limit, 2):
        city, after = mother[places[at]], mother[places[at + 1]]
        change += steps[city, mother[places[at - 1]]] - steps[city, after]
        if change + steps[first, after] < least and first != after:
            least, end = change + steps[first, after], at + 2
    return end


@inlined
def choose_swaps(cities: Cities, mother: Ints, cycles: Cycles, count: int, swaps: Ints) -> int:
    """Fill `swaps` from the first `count` cycles, and give the number of children."""
    steps, offsets, chosen = cities.steps, cycles.offsets, 0
    pairs = 0 if cities.symmetric else min(_PAIRS, count * (count - 1) // 2)
    for number in range(count + pairs + (_PARTS if count else 0)):
        other_start = other_end = 0
        if number < count:
            start, end = offsets[number], offsets[number + 1]
        elif number < count + pairs:
            cycle = below(count)
            other = wrapped(cycle + 1 + below(count - 1), count)
            start, end, other_start, other_end = offsets[cycle], offsets[cycle + 1], offsets[other], offsets[other + 1]
        else:
            cycle, start = 0, 2 * below(offsets[count] // 2)
            while offsets[cycle + 1] <= start:
                cycle += 1
            if offsets[cycle + 1] - offsets[cycle] < _LONG_CYCLE:
                continue
            end = _best_end(steps, mother, cycles.places, start, min(offsets[cycle + 1], start + _LONGEST_PART))
        swaps[chosen, 0, 0], swaps[chosen, 0, 1] = start, end
        swaps[chosen, 1, 0], swaps[chosen, 1, 1] = other_start, other_end
        chosen += end > start
    return chosen
