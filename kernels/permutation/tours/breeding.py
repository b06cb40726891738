"""Breeding a pool of tours. A mother gives way to the child that gains most for the variety that the pool loses."""

from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.kernels.jit import inlined, kernel
from lateen.kernels.monitor import Monitor
from lateen.kernels.permutation.tours.assembly import CUTS, Child, join_subtours, swap_steps, undo, write_order
from lateen.kernels.permutation.tours.cities import Cities, wrapped
from lateen.kernels.permutation.tours.cycles import Cycles, find_cycles
from lateen.kernels.permutation.tours.swaps import MOST_CYCLES, choose_swaps, room_for_swaps

_PATIENCE = 30
"""The generations to wait for a shorter tour."""
_NO_LOSS = 1e-9


class Variety(NamedTuple):
    """The entropy of the steps in a pool."""

    counts: Ints
    """How many tours take each step. One that has no direction is counted from its lower city."""
    rises: Floats
    """By a step's count, what one more adds to the entropy."""

    @classmethod
    def of(cls, pool: Ints, symmetric: bool) -> "Variety":
        counts, steps = np.zeros((pool.shape[1],) * 2, np.int16), np.array([pool, np.roll(pool, -1, 1)])
        np.add.at(counts, (steps.min(0), steps.max(0)) if symmetric else tuple(steps), np.int16(1))
        shares = np.arange(len(pool) + 2) / len(pool)
        return cls(counts, np.diff(-shares * np.log(shares.clip(_NO_LOSS))))


def _lengths(cities: Cities, pool: Ints) -> Floats:
    return cities.steps[pool, np.roll(pool, -1, 1)].sum(1) + cities.paid


def shortest_first(cities: Cities, pool: Ints) -> Ints:
    return pool[np.argsort(_lengths(cities, pool), kind="stable")]


def breed(cities: Cities, pool: Ints, generations: int, random: np.random.Generator, monitor: Monitor) -> Ints:
    """The pool, shortest first, after these generations, or once its shortest tour has long stood still."""
    pool, size, variety = pool.copy(), pool.shape[1], Variety.of(pool, cities.symmetric)
    room = Cycles.room(size, MOST_CYCLES), room_for_swaps(), Child.room(size)
    lengths, waited = _lengths(cities, pool), 0
    for _ in range(generations):
        least, seed = lengths.min(), int(random.integers(2**32))
        generation(cities, variety, *room, pool, lengths, random.permutation(len(pool)), seed)
        monitor.step(score=lengths.min())
        waited = 0 if lengths.min() < least - 1e-12 * abs(least) else waited + 1
        if waited == _PATIENCE:
            break
    return shortest_first(cities, pool)


@inlined
def _recount(cities: Cities, variety: Variety, child: Child, sign: int) -> float:
    """Count the child's steps in place of its mother's (1), or take that back (-1). Gives the change in entropy."""
    change = 0.0
    for cut in child.cuts[: child.counters[CUTS]]:
        front, back = 2 * cut + 1, wrapped(2 * cut + 2, len(child.links))
        for end, other, by in (front, back, -sign), (front, child.links[front], sign), (back, child.links[back], sign):
            if end > other and by == sign:  # A new step is met from both its ends.
                continue
            a, b = child.mother[end >> 1], child.mother[other >> 1]
            if a > b if cities.symmetric else other & 1:
                a, b = b, a
            change += by * variety.rises[variety.counts[a, b] - (by < 0)]
            variety.counts[a, b] += by
    return change


@kernel
def generation(
    cities: Cities,
    variety: Variety,
    cycles: Cycles,
    swaps: Ints,
    child: Child,
    pool: Ints,
    lengths: Floats,
    turns: Ints,
    seed: int,
) -> None:
    """Cross each tour, in its turn, with the one before it. The pool, its lengths and its variety change in place."""
    np.random.seed(seed)
    for turn in range(len(turns)):
        mother = pool[turns[turn]]
        for place in range(len(mother)):
            child.mother[place], child.places[mother[place]] = mother[place], place
        count = find_cycles(cycles, child.places, pool[turns[turn - 1]], cities.symmetric)
        children = choose_swaps(cities.steps, child.mother, cycles, count, swaps)
        best, most = -1, 0.0
        for attempt in range(children + 1):  # The last makes the best child again, to keep.
            number = attempt if attempt < children else best
            if number < 0:
                break
            gain = 0.0
            for part in range(2 if swaps[number, 1, 1] else 1):
                gain -= swap_steps(cities, child, cycles.places[swaps[number, part, 0] : swaps[number, part, 1]])
            gain = join_subtours(cities, child, gain)
            if gain > 0:
                loss = max(_NO_LOSS, -_recount(cities, variety, child, 1))
                if attempt == children:
                    write_order(child, mother)
                    lengths[turns[turn]] -= gain
                else:
                    _recount(cities, variety, child, -1)
                    if gain / loss > most:
                        best, most = number, gain / loss
            undo(child)
