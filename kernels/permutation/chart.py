"""Sums, samples and the k best over the neighbours of an order."""

import heapq
from collections.abc import Iterator
from functools import cached_property
from itertools import count, islice
from typing import Any

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.data.errors import InputError
from lateen.data.permutation import TREES, Costs, Neighbourhood
from lateen.kernels.permutation import sweeps
from lateen.kernels.permutation.blocks import Blocks
from lateen.kernels.permutation.forest import forest_of
from lateen.kernels.permutation.limits import check_chart

_FREE, _NO_NOISE = np.zeros(0, np.int64), np.zeros(0)


class Chart:
    """A neighbour weighs exp(-cost / temperature). If an automaton has several paths for it, each path counts."""

    def __init__(self, costs: Costs, order: Ints, neighbourhood: Neighbourhood = TREES, temperature: float = 1.0):
        check_chart(costs, neighbourhood)
        if not temperature > 0:
            raise InputError(f"the temperature is {temperature}; it must be above 0")
        self.costs, self.order, self.temperature = costs, costs.checked(order), float(temperature)
        self._base = costs.precedence_cost(self.order)
        self._forest, self._blocks = forest_of(neighbourhood, costs.size), Blocks.of(costs, self.order)

    def _inside(self, temperature: float) -> tuple[Floats, Floats]:
        automaton = self.costs.as_automaton
        nodes = sweeps.inside(self._forest, self._blocks, automaton.arcs[self.order], temperature)
        return nodes, self._base + nodes[-1] + automaton.ends

    @cached_property
    def _sums(self) -> tuple[Floats, Floats]:
        nodes, totals = self._inside(self.temperature)
        if not np.isfinite(totals).any():
            raise InputError("the automaton accepts no neighbour of this order")
        return nodes, totals

    @cached_property
    def log_total(self) -> float:
        """The log of the neighbours' summed weights. The order itself is one of them."""
        return float(np.logaddexp.reduce(-self._sums[1].ravel() / self.temperature))

    def log_chance(self, neighbour: Ints) -> float:
        """The log of the chance that `sample` gives this neighbour."""
        cost = self.costs.precedence_cost(neighbour) + self.costs.as_automaton.cost(neighbour, self.temperature)
        return -cost / self.temperature - self.log_total

    def sample(self, random: np.random.Generator) -> Ints:
        noise = random.random(4 * self.costs.size)
        return self.order[sweeps.trace(self._forest, self._blocks, *self._sums, _FREE, self.temperature, noise)[0]]

    def flip_chances(self) -> Floats:
        """At [a, b] above the diagonal, the chance that a sample has the item at position b before the one at a."""
        nodes, totals = self._sums
        chances = np.exp(-totals / self.temperature - self.log_total)
        corners = sweeps.flip_corners(self._forest, self._blocks, nodes, chances, self.temperature)
        return corners.cumsum(0).cumsum(1)[:-1, :-1]

    def ranked(self) -> Iterator[tuple[float, Ints]]:
        """Every neighbour of finite cost once, with its cost, cheapest first. Take the k best with `islice`.

        Each tree after the first departs from an earlier one at one choice, and makes the best choices from there on.
        """
        nodes, totals = self._inside(0.0)
        queue: list[tuple[float, int, Ints, Iterator[Any]]] = []
        arrivals, seen = count(), set()

        def offer(departures: Iterator[tuple[float, Ints]]) -> None:
            for cost, forced in islice(departures, 1):
                heapq.heappush(queue, (cost, next(arrivals), forced, departures))

        offer(iter([(float(totals.min()), _FREE)]))
        while queue and queue[0][0] < np.inf:
            cost, _, forced, siblings = heapq.heappop(queue)
            positions, choices, others = sweeps.trace(self._forest, self._blocks, nodes, totals, forced, 0.0, _NO_NOISE)
            if positions.tobytes() not in seen:
                seen.add(positions.tobytes())
                yield cost, self.order[positions]
            offer(siblings)
            offer(_departures(cost, choices, others))


def _departures(cost: float, choices: Ints, passed_over: Floats) -> Iterator[tuple[float, Ints]]:
    for row in passed_over[:, 0].argsort(kind="stable"):
        extra, step, choice = passed_over[row].tolist()
        forced = choices[: int(step) + 1].copy()
        forced[-1] = choice
        yield cost + extra, forced
