"""Random walks that draw each step from a whole neighbourhood."""

from collections.abc import Iterator

import numpy as np

from lateen.data.arrays import Ints
from lateen.data.permutation import TREES, Costs, Neighbourhood
from lateen.kernels.permutation.chart import Chart
from lateen.kernels.permutation.descent import descend

_COOLING = 1000


def log_acceptance(here: Chart, there: Chart) -> float:
    """Of a Metropolis-Hastings step between two orders. Neighbourhoods are symmetric, but differ in weight."""
    gain = (here.costs(here.order) - here.costs(there.order)) / here.temperature
    return min(0.0, gain + there.log_chance(here.order) - here.log_chance(there.order))


def metropolis(
    costs: Costs, order: Ints, temperature: float, neighbourhood: Neighbourhood = TREES, seed: int = 0
) -> Iterator[Ints]:
    """An endless walk that visits orders in proportion to exp(-cost / temperature)."""
    random = np.random.default_rng(seed)
    here = Chart(costs, order, neighbourhood, temperature)
    while True:
        there = Chart(costs, here.sample(random), neighbourhood, temperature)
        if -random.exponential() < log_acceptance(here, there):
            here = there
        yield here.order


def anneal(costs: Costs, order: Ints, steps: int, neighbourhood: Neighbourhood = TREES, seed: int = 0) -> Ints:
    """Cool from the mean change of an adjacent swap to a thousandth of it, and descend from the best order seen.

    Every sample is taken. The Metropolis-Hastings test would refuse most large gains, which are hard to walk back.
    """
    order, cost = costs.checked(order), costs(order)
    swaps = (np.r_[order[:at], order[at + 1], order[at], order[at + 2 :]] for at in range(min(len(order) - 1, 50)))
    changes = [change for swapped in swaps if 0 < (change := abs(costs(swapped) - cost)) < np.inf]
    hottest = float(np.mean(changes or 1.0))
    random, best = np.random.default_rng(seed), order
    for temperature in np.geomspace(hottest, hottest / _COOLING, steps):
        order = Chart(costs, order, neighbourhood, temperature).sample(random)
        if (reached := costs(order)) < cost:
            best, cost = order, reached
    return descend(costs, best, neighbourhood)
