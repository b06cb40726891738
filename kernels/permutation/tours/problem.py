"""Tours as a Problem for networks. A solution is a pool of tours, a row each, with the shortest first.

Pools add up by being put together, so a sum counts how many tours take each step, and still knows which steps go
together. The search from nothing descends to a new pool, and the search from a pool breeds it, unless branch
and bound can find the shortest tour outright.
"""

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.data.permutation import Costs
from lateen.kernels.monitor import Monitor
from lateen.kernels.parallel.threads import in_threads
from lateen.kernels.permutation.tours.branching import shortest_tour
from lateen.kernels.permutation.tours.breeding import breed, shortest_first
from lateen.kernels.permutation.tours.cities import Cities
from lateen.kernels.permutation.tours.descent import settled

_POOL = 16
_FEW_CITIES = 1000
"""Up to so many, a symmetric pool is quick to breed. It is doubled, and then misses the shortest tour less often."""


class Tour:
    """A path is a tour through one more city, the last, which is at no distance from any."""

    def __init__(self, costs: Costs, rounds: int) -> None:
        path = costs.path_steps
        steps = costs.steps if path is None else np.pad(path, (0, 1))
        assert steps is not None
        self.costs, self.rounds, self._is_path = costs, rounds, path is not None
        self._steps: Floats = np.ascontiguousarray(steps)
        self.nothing: Ints = np.zeros((0, len(steps)), np.int32)

    @cached_property
    def _cities(self) -> Cities:
        return Cities.of(self._steps)

    @cached_property
    def _undirected(self) -> Cities:
        return Cities.of(self._steps + self._steps.T)

    def counts_of(self, order: Ints) -> Ints:
        return np.array([np.append(order, len(order)) if self._is_path else order], np.int32)

    def order_of(self, counts: Ints, seed: int = 0) -> Ints:
        """The first tour, from city 0. If there is none, one that always goes to the nearest city."""
        ring = counts[0].astype(np.int64) if len(counts) else self._nearest_first(seed)
        return np.roll(ring, -ring.argmax())[1:] if self._is_path else np.roll(ring, -ring.argmin())

    def _nearest_first(self, seed: int) -> Ints:
        unvisited, ring = np.ones(len(self._steps), bool), [np.random.default_rng(seed).integers(len(self._steps))]
        for _ in range(len(self._steps) - 1):
            unvisited[ring[-1]] = False
            ring.append(np.where(unvisited, self._steps[ring[-1]], np.inf).argmin())
        return np.array(ring)

    def score(self, solution: Ints) -> float:
        return self.costs(self.order_of(solution))

    def add(self, solutions: Sequence[Ints]) -> Ints:
        return np.concatenate(solutions)

    def optimize(self, start: Ints, seed: int, monitor: Monitor) -> Ints:
        cities, random = self._cities, np.random.default_rng(seed)
        if not len(start):
            size = 2 * _POOL if cities.symmetric and len(self._steps) <= _FEW_CITIES else _POOL
            orders: list[Ints] = [random.permutation(len(self._steps)) for _ in range(size)]
            if not cities.symmetric:  # Reversals untangle a tour, and are quick only where steps have no direction.
                orders = in_threads(partial(settled, self._undirected), orders)
            return shortest_first(cities, np.array(in_threads(partial(settled, cities), orders)))
        if not cities.symmetric and (shortest := shortest_tour(cities.steps)) is not None:
            return shortest[None]
        return breed(cities, start, self.rounds, random, monitor)
