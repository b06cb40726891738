"""Reading one lane's tree out of a filled second-order chart, by choosing a term of each sum."""

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.kernels.chart.arithmetic import draws, in_logs
from lateen.kernels.chart.descent import choose
from lateen.kernels.chart.lanes import Ring, lane_of, set_lane, store
from lateen.kernels.chart.layout import ARCS, FIRST, LATER, LEFT, RIGHT
from lateen.kernels.chart.siblings.cells import (
    Workspace,
    arc_weight,
    between_terms,
    bias_weights,
    half_term,
    sibling_term,
    span_rules,
)
from lateen.kernels.chart.siblings.inside import first_child_term, root_factors
from lateen.kernels.jit import inlined


@inlined
def _pick(ring: Ring, terms: Floats, lane: int, count: int, state: np.uint64) -> tuple[int, np.uint64]:
    """One of the first `count` cells of `terms`."""
    set_lane(terms, count, lane, ring.one)
    return choose(in_logs(ring), terms, lane, count, (0, 1), (count, 0), ring.one, ring.one, draws(ring), state)


@inlined
def _push(stack: Ints, pending: int, side: int, h: int, j: int) -> int:
    """Put a closed half on the stack if it has a child. Returns the stack's size."""
    stack[pending, 0], stack[pending, 1], stack[pending, 2] = side, h, j
    return pending + (h != j)


@inlined
def descend(ring: Ring, space: Workspace, lane: int, state: np.uint64, heads: Ints, terms: Floats, stack: Ints) -> None:
    """Fill in the `heads` of one input. `terms` has room for n + 1 cells, and `stack` for n + 1 rows of three."""
    length = len(heads)
    for h in range(length):
        root, left, right = root_factors(ring, space, h)
        store(terms, h, root * left * right)
    h, state = _pick(ring, terms, lane, length, state)
    heads[h] = 0
    pending = _push(stack, _push(stack, 0, LEFT, h, 0), RIGHT, h, length - 1)
    while pending:
        pending -= 1
        side, h, j = stack[pending, 0], stack[pending, 1], stack[pending, 2]
        s = 2 * side - 1
        for term in range((j - h) * s):
            store(terms, term, half_term(ring, space, side, h, h + s * (term + 1), j))
        term, state = _pick(ring, terms, lane, (j - h) * s, state)
        d = h + s * (term + 1)
        pending = _push(stack, pending, side, d, j)
        while d != h:
            # From the last child inwards: choose the one before it, and where their subtrees meet.
            heads[d], rule = h + 1, span_rules(space, side, h, d) + ARCS
            first, later = bias_weights(ring, space, rule)
            store(terms, 0, first * arc_weight(ring, space, rule, h, FIRST) * first_child_term(ring, space, side, h, d))
            for term in range(1, (d - h) * s):
                weight = later * arc_weight(ring, space, rule, h + s * term, LATER)
                store(terms, term, weight * sibling_term(ring, space, side, h, h + s * term, d))
            term, state = _pick(ring, terms, lane, (d - h) * s, state)
            k = c = h + s * term
            if c != h:
                is_near = lane_of(space.fragments, c + 1, lane) == lane_of(space.fragments, h + 1, lane)
                for term in range((d - c) * s):
                    near, far = between_terms(ring, space, side, c, c + s * term, d)
                    store(terms, term, near if is_near else far)
                term, state = _pick(ring, terms, lane, (d - c) * s, state)
                k = c + s * term
            pending = _push(stack, _push(stack, pending, side, c, k), 1 - side, d, k + s)
            d = c
