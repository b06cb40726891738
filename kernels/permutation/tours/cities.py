"""The distances between cities, and each one's likeliest neighbours."""

from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.kernels.jit import inlined

_RANKS = (*range(10), 12, 16, 21, 28, 37, 50, 66, 90)
"""Which neighbours are tried, by nearness. The far ones lead out of a crowd of cities."""
_ROWS = 256


class Cities(NamedTuple):
    steps: Floats
    """Their costs, less what every tour pays."""
    paid: float
    nearest: Ints
    """For each city, a few that cost little to go to, the cheapest first."""
    symmetric: bool

    @classmethod
    def of(cls, steps: Floats) -> "Cities":
        size, symmetric, paid = len(steps), np.array_equal(steps, steps.T), 0.0
        if not symmetric:  # Or a city that is costly to enter would be near to none.
            steps = steps.copy()
            np.fill_diagonal(steps, np.inf)
            for axis in 1, 0:
                steps -= (least := steps.min(axis, keepdims=True))
                paid += float(least.sum())
            np.fill_diagonal(steps, 0)
        ranks = [rank for rank in _RANKS if rank < size - 1]
        nearest = np.zeros((size, len(ranks)), np.int32)
        for start in range(0, size, _ROWS):
            rows = steps[start : start + _ROWS].copy()
            np.fill_diagonal(rows[:, start:], np.inf)
            few = np.sort(np.argpartition(rows, ranks[-1])[:, : ranks[-1] + 1])
            rising = np.argsort(np.take_along_axis(rows, few, 1), kind="stable")
            nearest[start : start + _ROWS] = np.take_along_axis(few, rising[:, ranks], 1)
        return cls(steps, paid, nearest, symmetric)


@inlined
def wrapped(place: int, size: int) -> int:
    """A place on a ring, from one that is less than a turn outside it."""
    return place + size if place < 0 else place - size if place >= size else place


@inlined
def below(limit: int) -> int:
    """A random number from 0."""
    return int(np.random.random() * limit)
