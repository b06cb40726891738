"""Breeding a pool of tours. A mother gives way to the child that gains most for the variety that the pool loses."""

from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.kernels.jit import inlined, kernel
from lateen.kernels.monitor import Monitor
from lateen.kernels.parallel.threads import in_threads
from lateen.kernels.permutation.tours.assembly import CUTS, Child, join_subtours, swap_steps, undo, write_order
from lateen.kernels.permutation.tours.cities import Cities, wrapped
from lateen.kernels.permutation.tours.cycles import Cycles, find_cycles
from lateen.kernels.permutation.tours.swaps import MOST_CYCLES, choose_swaps, room_for_swaps

_PATIENCE = 30
"""The generations to wait for a shorter tour."""
_NO_LOSS = 1e-9
_SHARES = 4
"""The parts of a generation. Their number is fixed, so that the result is the same with any number of threads."""


class Variety(NamedTuple):
    """The entropy of the steps in a pool."""

    counts: Ints
    """How many tours take each step. One that has no direction is counted from its lower city."""
    rises: Floats
    """By a step's count, what one more adds to the entropy."""

    @classmethod
    def of(cls, pool: Ints, symmetric: bool) -> "Variety":
        counts = np.zeros((pool.shape[1],) * 2, np.int16)
        _count_steps(counts, pool, symmetric, 1)
        shares = np.arange(len(pool) + 2) / len(pool)
        return cls(counts, np.diff(-shares * np.log(shares.clip(_NO_LOSS))))


def _lengths(cities: Cities, pool: Ints) -> Floats:
    return cities.steps[pool, np.roll(pool, -1, 1)].sum(1) + cities.paid


def shortest_first(cities: Cities, pool: Ints) -> Ints:
    return pool[np.argsort(_lengths(cities, pool), kind="stable")]


class Room(NamedTuple):
    """What a thread needs to make children in."""

    cycles: Cycles
    swaps: Ints
    child: Child

    @classmethod
    def of(cls, size: int) -> "Room":
        return cls(Cycles.room(size, MOST_CYCLES), room_for_swaps(), Child.room(size))


def breed(cities: Cities, pool: Ints, generations: int, random: np.random.Generator, monitor: Monitor) -> Ints:
    """The pool, shortest first, after these generations, or once its shortest tour has long stood still."""
    pool, variety, lengths, waited = pool.copy(), Variety.of(pool, cities.symmetric), _lengths(cities, pool), 0
    rooms = [Room.of(pool.shape[1]) for _ in range(_SHARES)]
    for _ in range(generations):
        least = lengths.min()
        lengths -= generation(cities, variety, rooms, pool, random)
        monitor.step(score=lengths.min())
        waited = 0 if lengths.min() < least - 1e-12 * abs(least) else waited + 1
        if waited == _PATIENCE:
            break
    return shortest_first(cities, pool)


def generation(cities: Cities, variety: Variety, rooms: list[Room], pool: Ints, random: np.random.Generator) -> Floats:
    """Cross each tour with another, and give what each gains. The pool and its variety change in place."""
    turns, seeds = random.permutation(len(pool)), random.integers(2**32, size=len(rooms))
    couples = np.array_split(np.column_stack([turns, np.roll(turns, 1)]), len(rooms))
    children, gains = np.empty_like(pool), np.zeros(len(pool))

    def cross(share: int) -> None:
        _cross(cities, variety, *rooms[share], pool, couples[share], seeds[share], children, gains)

    in_threads(cross, range(len(rooms)))
    replaced = gains > 0
    _count_steps(variety.counts, pool[replaced], cities.symmetric, -1)
    _count_steps(variety.counts, children[replaced], cities.symmetric, 1)
    pool[replaced] = children[replaced]
    return gains


@kernel
def _count_steps(counts: Ints, tours: Ints, symmetric: bool, by: int) -> None:
    for tour in range(len(tours)):
        for place in range(tours.shape[1]):
            a, b = tours[tour, place - 1], tours[tour, place]
            if symmetric:
                a, b = min(a, b), max(a, b)
            counts[a, b] += by


@inlined
def _loss(cities: Cities, variety: Variety, child: Child) -> float:
    """The entropy that the pool would lose if the child took its mother's place."""
    loss = 0.0
    for cut in child.cuts[: child.counters[CUTS]]:
        front, back = 2 * cut + 1, wrapped(2 * cut + 2, len(child.links))
        if child.links[front] == back:
            continue
        for end, other, by in (front, back, -1), (front, child.links[front], 1), (back, child.links[back], 1):
            if end > other and by > 0:  # A new step is met from both its ends.
                continue
            a, b = child.mother[end >> 1], child.mother[other >> 1]
            if a > b if cities.symmetric else other & 1:
                a, b = b, a
            loss -= by * variety.rises[variety.counts[a, b] - (by < 0)]
    return max(_NO_LOSS, loss)


@kernel
def _cross(
    cities: Cities,
    variety: Variety,
    cycles: Cycles,
    swaps: Ints,
    child: Child,
    pool: Ints,
    couples: Ints,
    seed: int,
    children: Ints,
    gains: Floats,
) -> None:
    """Write the best child of each mother and father, and its gain, at her number, if any child gains."""
    np.random.seed(seed)
    for couple in range(len(couples)):
        mother, father, most = couples[couple, 0], couples[couple, 1], 0.0
        for place in range(pool.shape[1]):
            child.mother[place], child.places[pool[mother, place]] = pool[mother, place], place
        count = find_cycles(cycles, child.places, pool[father], cities.symmetric)
        for number in range(choose_swaps(cities, child.mother, cycles, count, swaps)):
            gain = 0.0
            for part in range(2 if swaps[number, 1, 1] else 1):
                gain -= swap_steps(cities, child, cycles.places[swaps[number, part, 0] : swaps[number, part, 1]])
            gain = join_subtours(cities, child, gain)
            worth = gain / _loss(cities, variety, child) if gain > 0 else 0.0
            if worth > most:
                most, gains[mother] = worth, gain
                write_order(child, children[mother])
            undo(child)
