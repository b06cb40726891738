"""The chart with adjacent siblings (McDonald and Pereira 2006), forwards, in any semiring.

A head h takes its children on side s (−1 or +1) from the nearest outwards. c is the child before d:

    between(c, d) = Σ closed(c, k) · closed'(d, k + s)                   k from c to d − s
    arc(h, d)     = child(h, h, d) · going(h, h) · closed'(d, h + s)
                  + Σ child(h, c, d) · going(h, c) · between(c, d)       c from h + s to d − s
    going(h, d)   = arc(h, d) · go(h, d)            going(h, h)  = go(h, h)
    stopped(h, d) = arc(h, d) · stop(h, d)          closed(h, h) = stop(h, h)
    closed(h, j)  = Σ stopped(h, d) · closed(d, j)                       d from h + s to j

closed' is the half that faces h. The punctuation constraints ask where c's subtree ends, which `between` sums out. So
it and `going` are each kept twice: for a c that is *near*, in its head's fragment, and for one that is *far*.
"""

from typing import Any

from lateen.kernels.chart.arithmetic import reciprocal, zero
from lateen.kernels.chart.lanes import Ring, gather, load, store
from lateen.kernels.chart.layout import (
    ARCS,
    DECISIONS,
    ENDS_HERE,
    FIRST,
    IN_USE,
    LATER,
    LEFT,
    RIGHT,
    ROOTED,
    SCALE,
    TOTAL,
    margin,
)
from lateen.kernels.chart.siblings.cells import (
    ARC,
    BETWEEN_FAR,
    BETWEEN_NEAR,
    CLOSED,
    GOING_FAR,
    GOING_NEAR,
    STOPPED,
    Workspace,
    arc_weight,
    bias_weights,
    half_term,
    if_far,
    if_may_end,
    if_may_reach,
    if_near,
    record,
    sibling_term,
    span_rules,
)
from lateen.kernels.chart.sums import weigh
from lateen.kernels.jit import inlined


@inlined
def first_child_term(ring: Ring, space: Workspace, side: int, h: int, d: int) -> Any:
    """All that lies under the arc from `h` to its first child `d`, without that arc's own weight."""
    facing = load(ring, space.cells, record(space, 1 - side, d, h + 2 * side - 1) + CLOSED)
    return load(ring, space.cells, record(space, side, h, h) + GOING_NEAR) * facing


@inlined
def root_factors(ring: Ring, space: Workspace, h: int) -> tuple[Any, Any, Any]:
    """The weight of `h` as the root, and its halves that reach the two ends of each lane's input."""
    right = load(ring, space.chart, margin(h) + ROOTED + RIGHT)
    root, _ = weigh(ring, space.weighing, span_rules(space, LEFT, h, h) + ARCS)
    return root, load(ring, space.cells, record(space, LEFT, h, 0) + CLOSED), right


@inlined
def _between(ring: Ring, space: Workspace, i: int, j: int) -> None:
    """Both sides have the same terms. Each sum lies in the row of the later sibling, which reads them in order."""
    cells, rightward, leftward, far = space.cells, zero(ring), zero(ring), zero(ring)
    for k in range(i, j):
        both = load(ring, cells, record(space, RIGHT, i, k) + CLOSED) * load(
            ring, cells, record(space, LEFT, j, k + 1) + CLOSED
        )
        rightward += if_may_reach(ring, space, both, i, i, k)
        leftward += if_may_reach(ring, space, both, j, j, k + 1)
        if space.parted:
            far += if_far(ring, space, both, k, k + 1)
    for at, near in (record(space, LEFT, j, i), rightward), (record(space, RIGHT, i, j), leftward):
        store(cells, at + BETWEEN_NEAR, near)
        store(cells, at + BETWEEN_FAR, far)


@inlined
def _span(ring: Ring, space: Workspace, side: int, h: int, d: int) -> None:
    cells, s, here, rules = space.cells, 2 * side - 1, record(space, side, h, d), span_rules(space, side, h, d)
    later = zero(ring)
    for c in range(h + s, d, s):
        later += arc_weight(ring, space, rules + ARCS, c, LATER) * sibling_term(ring, space, side, h, c, d)

    first_bias, later_bias = bias_weights(ring, space, rules + ARCS)
    first = arc_weight(ring, space, rules + ARCS, h, FIRST) * first_child_term(ring, space, side, h, d)
    arc = first * first_bias + later * later_bias
    stop, go = gather(space.weighing.weights, space.weighing.rules, rules + DECISIONS, ring)
    stop_bias, go_bias = bias_weights(ring, space, rules + DECISIONS)
    store(cells, here + ARC, arc)
    store(cells, here + STOPPED, arc * stop)
    store(cells, here + GOING_NEAR, if_near(ring, space, arc * go * go_bias, h, d))
    store(cells, here + GOING_FAR, if_far(ring, space, arc * go * go_bias, h, d))

    half = zero(ring)
    for c in range(h + s, d + s, s):
        half += half_term(ring, space, side, h, c, d)
    store(cells, here + CLOSED, if_may_end(ring, space, half * stop_bias, h, d, s))


@inlined
def inside(ring: Ring, space: Workspace) -> None:
    """Fill the spans from the last start to the first, and TOTAL. Words are scaled as in the first-order chart."""
    chart, cells, subtrees = space.chart, space.cells, zero(ring)
    for i in range(space.n - 1, -1, -1):
        store(chart, margin(i) + SCALE, reciprocal(subtrees))
        for side in range(2):
            stop, go = weigh(ring, space.weighing, span_rules(space, side, i, i) + DECISIONS)
            half = load(ring, chart, margin(i) + SCALE if side == RIGHT else margin(0) + IN_USE)
            store(cells, record(space, side, i, i) + CLOSED, half * stop)
            store(cells, record(space, side, i, i) + GOING_NEAR, half * go)
        for j in range(i + 1, space.n):
            _between(ring, space, i, j)
            _span(ring, space, RIGHT, i, j)
            _span(ring, space, LEFT, j, i)
        to_the_end = subtrees = zero(ring)
        for j in range(i, space.n):
            to_the_end += load(ring, cells, record(space, RIGHT, i, j) + CLOSED) * load(
                ring, chart, margin(j) + ENDS_HERE
            )
        store(chart, margin(i) + ROOTED + RIGHT, to_the_end)
        for h in range(i, space.n):
            left = load(ring, cells, record(space, LEFT, h, i) + CLOSED)
            subtrees += left * load(ring, chart, margin(h) + ROOTED + RIGHT)
    total = zero(ring)
    for h in range(space.n):
        root, left, right = root_factors(ring, space, h)
        total += root * left * right
    store(space.chart, margin(0) + TOTAL, total)
