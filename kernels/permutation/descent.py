"""Steepest descent in any neighbourhood, under any costs."""

import numpy as np

from lateen.data.arrays import Ints
from lateen.data.permutation import TREES, Costs, Neighbourhood
from lateen.kernels.monitor import Monitor
from lateen.kernels.permutation.blocks import Blocks
from lateen.kernels.permutation.chart import Chart
from lateen.kernels.permutation.cky import best_move, best_moves
from lateen.kernels.permutation.limits import check_step, needs_states

_NO_STEPS = np.zeros((0, 0))


def best_neighbour(costs: Costs, order: Ints, neighbourhood: Neighbourhood = TREES) -> Ints:
    """The cheapest order one step away, which may be this one."""
    check_step(costs, neighbourhood)
    order = costs.checked(order)
    if needs_states(costs, neighbourhood):
        return next(Chart(costs, order, neighbourhood).ranked(), (np.inf, order))[1]
    blocks, narrow, span = Blocks.of(costs, order), neighbourhood.narrow, neighbourhood.span
    if neighbourhood.kind == "move":
        return order[best_move(blocks, _NO_STEPS if costs.steps is None else costs.steps, order, narrow, span)]
    return order[best_moves(blocks, narrow, span, neighbourhood.kind == "trees")]


def descend(costs: Costs, order: Ints, neighbourhood: Neighbourhood = TREES, monitor: Monitor | None = None) -> Ints:
    """Step to the best neighbour until none is better."""
    order, cost = costs.checked(order), costs(order)
    while True:
        neighbour = best_neighbour(costs, order, neighbourhood)
        # Scored afresh, so that rounding in the chart cannot make ties cycle.
        if not (lower := costs(neighbour)) < cost:
            return order
        order, cost = neighbour, lower
        if monitor:
            monitor.step(score=cost)
