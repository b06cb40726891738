"""The second-order chart backwards: each sum of `inside.py` hands its outside weight to its terms."""

from typing import Any

from lateen.data.arrays import Floats
from lateen.kernels.chart.arithmetic import probability, zero
from lateen.kernels.chart.lanes import Ring, Sum, gather, load, scatter, store
from lateen.kernels.chart.layout import ARCS, DECISIONS, ENDS_HERE, FIRST, LATER, LEFT, RIGHT, TOTAL, margin, posterior
from lateen.kernels.chart.siblings.cells import (
    ARC,
    BETWEEN_FAR,
    BETWEEN_NEAR,
    CLOSED,
    GOING_FAR,
    GOING_NEAR,
    OUTSIDE,
    RECORD,
    STOPPED,
    Workspace,
    arc_weight,
    bias_weights,
    count_arc,
    if_far,
    if_may_end,
    if_may_reach,
    if_near,
    record,
    span_rules,
)
from lateen.kernels.chart.siblings.inside import root_factors
from lateen.kernels.jit import inlined


@inlined
def _add_outside(ring: Ring, cells: Floats, cell: int, weight: Any) -> None:
    store(cells, cell + OUTSIDE, load(ring, cells, cell + OUTSIDE) + weight)


@inlined
def _split(ring: Ring, cells: Floats, weight: Any, a: int, b: int) -> Any:
    """Hand the outside weight of a product of two cells to both. Returns the product's share of the total."""
    for_b, second = weight * load(ring, cells, a), load(ring, cells, b)
    _add_outside(ring, cells, a, weight * second)
    _add_outside(ring, cells, b, for_b)
    return for_b * second


@inlined
def _share(ring: Ring, cells: Floats, cell: int) -> Any:
    return load(ring, cells, cell) * load(ring, cells, cell + OUTSIDE)


@inlined
def _span(ring: Ring, space: Workspace, counts: Floats, side: int, h: int, d: int) -> None:
    cells, s, here, rules = space.cells, 2 * side - 1, record(space, side, h, d), span_rules(space, side, h, d)
    stop_bias, go_bias = bias_weights(ring, space, rules + DECISIONS)
    half = if_may_end(ring, space, load(ring, cells, here + CLOSED + OUTSIDE) * stop_bias, h, d, s)
    for c in range(h + s, d + s, s):
        allowed = if_may_reach(ring, space, half, h, c, d)
        _split(ring, cells, allowed, record(space, side, h, c) + STOPPED, record(space, side, c, d) + CLOSED)

    stop, go = gather(space.weighing.weights, space.weighing.rules, rules + DECISIONS, ring)
    going = if_near(ring, space, load(ring, cells, here + GOING_NEAR + OUTSIDE), h, d)
    going = (going + if_far(ring, space, load(ring, cells, here + GOING_FAR + OUTSIDE), h, d)) * go * go_bias
    stopped, inner = load(ring, cells, here + STOPPED + OUTSIDE) * stop, load(ring, cells, here + ARC)
    arc = stopped + going

    first_bias, later_bias = bias_weights(ring, space, rules + ARCS)
    weight = arc * first_bias * arc_weight(ring, space, rules + ARCS, h, FIRST)
    childless, facing = record(space, side, h, h) + GOING_NEAR, record(space, 1 - side, d, h + s) + CLOSED
    share = _split(ring, cells, weight, childless, facing)
    if len(counts):
        count_arc(space, counts, rules + ARCS, h, FIRST, probability(share))
        stops, goes = probability(stopped * inner), probability(going * inner)
        scatter(counts, space.weighing.rules, rules + DECISIONS, stops, goes)
    else:
        store(space.chart, posterior(space.n, h, d), probability(arc * inner))
    for c in range(h + s, d, s):
        weight = arc * later_bias * arc_weight(ring, space, rules + ARCS, c, LATER)
        before, between = record(space, side, h, c), record(space, 1 - side, d, c)
        share = _split(ring, cells, weight, before + GOING_NEAR, between + BETWEEN_NEAR)
        if space.parted:
            share += _split(ring, cells, weight, before + GOING_FAR, between + BETWEEN_FAR)
        if len(counts):
            count_arc(space, counts, rules + ARCS, c, LATER, probability(share))


@inlined
def _between(ring: Ring, space: Workspace, i: int, j: int) -> None:
    cells, right, left = space.cells, record(space, LEFT, j, i) + OUTSIDE, record(space, RIGHT, i, j) + OUTSIDE
    rightward, leftward = load(ring, cells, right + BETWEEN_NEAR), load(ring, cells, left + BETWEEN_NEAR)
    far = load(ring, cells, right + BETWEEN_FAR) + load(ring, cells, left + BETWEEN_FAR)
    for k in range(i, j):
        weight = if_may_reach(ring, space, rightward, i, i, k) + if_may_reach(ring, space, leftward, j, j, k + 1)
        if space.parted:
            weight += if_far(ring, space, far, k, k + 1)
        _split(ring, cells, weight, record(space, RIGHT, i, k) + CLOSED, record(space, LEFT, j, k + 1) + CLOSED)


@inlined
def outside(ring: Ring, space: Workspace, counts: Floats) -> None:
    """Add to `counts`, or find each `posterior` if that is empty. It follows `start_backwards`."""
    n, cells, rules = space.n, space.cells, space.weighing.rules
    for pair in range(n * (n + 1)):
        for cell in range(OUTSIDE, RECORD):
            store(cells, pair * RECORD + cell, zero(ring))
    for h in range(n):
        root, left, right = root_factors(ring, space, h)
        root *= load(ring, space.chart, margin(0) + TOTAL)
        _add_outside(ring, cells, record(space, LEFT, h, 0) + CLOSED, root * right)
        for j in range(h, n):
            ends_here = load(ring, space.chart, margin(j) + ENDS_HERE)
            _add_outside(ring, cells, record(space, RIGHT, h, j) + CLOSED, root * left * ends_here)
        roots = probability(root * left * right)
        if len(counts):
            scatter(counts, rules, span_rules(space, LEFT, h, h) + ARCS, roots, zero(Sum(0.0, 1.0)))
        else:
            store(space.chart, posterior(n, h, h), roots)
    for i in range(n - 1):
        for j in range(n - 1, i, -1):
            _span(ring, space, counts, RIGHT, i, j)
            _span(ring, space, counts, LEFT, j, i)
            _between(ring, space, i, j)
    for h in range(n if len(counts) else 0):
        for side in range(2):
            here = record(space, side, h, h)
            stops, goes = _share(ring, cells, here + CLOSED), _share(ring, cells, here + GOING_NEAR)
            scatter(counts, rules, span_rules(space, side, h, h) + DECISIONS, probability(stops), probability(goes))
