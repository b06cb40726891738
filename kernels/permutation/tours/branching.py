"""The shortest tour, by branch and bound on assignments (Carpaneto and Toth 1980), where that is quick.

An assignment gives each city a next city, and may fall into subtours. If going one way says little about the way
back, the cheapest has few subtours and is nearly as long as the best tour. Breeding is weakest just there.
"""

from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Bools, Floats, Ints
from lateen.kernels.jit import kernel

_MOST_SUBTOURS = 20
_MOST_CELLS = 10**9
_ROWS_A_CHILD = 100
"""Effort is counted in rows of costs read. A child is charged these as well, which bounds the memory."""


class _Assignment(NamedTuple):
    before: Ints
    """For each city, the one that goes to it, or -1."""
    prices: Floats
    """What is taken off the steps into each city, so that every city's own step is its cheapest."""
    kept: Bools
    """The cities whose step in must stay."""
    banned: Ints
    """Steps that may not be taken, a row each."""


def shortest_tour(steps: Floats) -> Ints | None:
    """Or None, if it is out of reach. The cheapest assignment is split until that is a tour."""
    size, numbers = len(steps), count()
    rows_left = min(8 * size**2 + 10_000, _MOST_CELLS // size)
    root = _Assignment(np.full(size, -1), np.zeros(size), np.zeros(size, bool), np.zeros((0, 2), np.int64))
    for city in range(size):
        if (rows_left := rows_left - _assign(steps, *root, city)) < 0:
            return None
    waiting = [(0.0, 0, 0, root)] if _label_subtours(root.before).max() < _MOST_SUBTOURS else []
    while waiting:
        parent = heappop(waiting)[-1]
        labels, kept = _label_subtours(parent.before), parent.kept.copy()
        if not labels.any():
            return _tour(parent.before)
        smallest = np.bincount(labels, ~kept).argmin()
        for city in np.flatnonzero((labels == smallest) & ~kept).tolist():  # Ban a step, and keep those before it.
            banned = np.vstack([parent.banned, (parent.before[city], city)])
            child = _Assignment(parent.before.copy(), parent.prices.copy(), kept.copy(), banned)
            child.before[city], kept[city] = -1, True
            if (rows_left := rows_left - _ROWS_A_CHILD - _assign(steps, *child, parent.before[city])) < 0:
                return None
            if child.before[city] >= 0:
                cost = steps[child.before, np.arange(size)].sum()
                heappush(waiting, (cost, _label_subtours(child.before).max(), -next(numbers), child))
    return None


def _tour(before: Ints) -> Ints:
    backwards = [0]
    while len(backwards) < len(before):
        backwards.append(before[backwards[-1]])
    return np.array(backwards[::-1], np.int32)


def _label_subtours(before: Ints) -> Ints:
    """Each city's subtour, numbered from 0."""
    lowest = np.arange(len(before))
    for _ in range(len(before).bit_length()):
        lowest, before = np.minimum(lowest, lowest[before]), before[before]
    return (np.cumsum(lowest == np.arange(len(before))) - 1)[lowest]


@kernel
def _assign(steps: Floats, before: Ints, prices: Floats, kept: Bools, banned: Ints, start: int) -> int:
    """Give a city its step, by the cheapest chain of cities that give up theirs, if any. Counts the rows read."""
    size = len(steps)
    distances, row, came_from, done = np.full(size, np.inf), np.empty(size), np.full(size, -1), kept.copy()
    city, reached, offset, rows = start, -1, 0.0, 0
    while True:
        rows += 1
        for other in range(size):
            row[other] = np.inf if done[other] else offset + (steps[city, other] - prices[other])
        row[city] = np.inf
        for ban in range(len(banned)):
            if banned[ban, 0] == city:
                row[banned[ban, 1]] = np.inf
        for other in range(size):
            came_from[other] = reached if row[other] < distances[other] else came_from[other]
            distances[other] = min(distances[other], row[other])
        least = np.inf
        for other in range(size):
            if distances[other] <= least and not done[other] and (distances[other] < least or before[other] < 0):
                least, reached = distances[other], other
        if least == np.inf:
            return rows
        if before[reached] < 0:
            break
        city, done[reached] = before[reached], True
        offset = least - (steps[city, reached] - prices[reached])
    for other in range(size):
        if done[other] and not kept[other]:
            prices[other] -= least - distances[other]
    while came_from[reached] >= 0:
        before[reached], reached = before[came_from[reached]], came_from[reached]
    before[reached] = start
    return rows
