"""Reading one lane's tree out of a filled chart, top down and without back-pointers."""

from math import inf, log

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.kernels.chart.lanes import LANES
from lateen.kernels.chart.layout import (
    ARC,
    ARCS,
    CLOSED,
    FIRST,
    FRAGMENT,
    GOING,
    LATER,
    LEFT,
    RIGHT,
    ROOTED_LEFT,
    cell,
    margin,
)
from lateen.kernels.jit import inlined

BEST, DRAW_FROM_LOGS, DRAW_FROM_PROBABILITIES = range(3)


@inlined
def _uniform(state: Ints) -> float:
    """SplitMix64, in (0, 1). Each input has its own state, so trees do not depend on batches or threads."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = (state[0] ^ (state[0] >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return (((bits ^ (bits >> np.uint64(31))) >> np.uint64(12)) + 0.5) / 2.0**52


@inlined
def _times(a: float, b: float, mode: int) -> float:
    return a * b if mode == DRAW_FROM_PROBABILITIES else a + b


@inlined
def _choose(terms: Floats, count: int, mode: int, state: Ints) -> int:
    """The largest term, with ties broken evenly; Gumbel noise turns that into a draw."""
    choice, best, ties = 0, -inf, 0
    for number in range(count):
        term = terms[number]
        if mode != BEST:
            term = (term if mode == DRAW_FROM_LOGS else log(term)) - log(-log(_uniform(state)))
        if term > best:
            choice, best, ties = number, term, 1
        elif term == best and ties:
            ties += 1
            if _uniform(state) * ties < 1:
                choice = number
    return choice


@inlined
def descend(
    chart: Floats, n: int, lane: int, weights: Floats, rules: Ints, strict: bool, mode: int,
    state: Ints, terms: Floats, stack: Ints, heads: Ints,
) -> None:  # fmt: skip
    """Fill `heads` for the input in a lane. `terms` and `stack` are scratch space, of n and n × 2."""
    last = len(heads) - 1
    for h in range(last + 1):
        left = chart[margin(n, ROOTED_LEFT, h) * LANES + lane]
        terms[h] = _times(left, chart[cell(n, CLOSED, h, last, RIGHT) * LANES + lane], mode)
    h = _choose(terms, last + 1, mode, state)
    heads[h] = 0
    stack[0, 0], stack[0, 1], stack[1, 0], stack[1, 1] = h, 0, h, last
    pending = 2
    while pending:
        pending -= 1
        h, j = stack[pending, 0], stack[pending, 1]
        side = RIGHT if j > h else LEFT
        s = 2 * side - 1
        fragment = chart[margin(n, FRAGMENT, h) * LANES + lane]
        while j != h:
            # Choose the outermost child d of the half (h, j) ...
            nearest = h + s
            if strict and chart[margin(n, FRAGMENT, j) * LANES + lane] != fragment:
                while chart[margin(n, FRAGMENT, nearest) * LANES + lane] == fragment:
                    nearest += s
            for term in range((j - nearest) * s + 1):
                d = nearest + s * term
                arc = chart[cell(n, ARC, h, d, side) * LANES + lane]
                terms[term] = _times(arc, chart[cell(n, CLOSED, d, j, side) * LANES + lane], mode)
            d = nearest + s * _choose(terms, (j - nearest) * s + 1, mode, state)
            heads[d] = h + 1

            # ... and the edge k that the half had reached before it.
            for term in range((d - h) * s):
                k = h + s * term
                going = chart[cell(n, GOING, h, k, side) * LANES + lane]
                terms[term] = _times(going, chart[cell(n, CLOSED, d, k + s, 1 - side) * LANES + lane], mode)
            first = later = 1.0 if mode == DRAW_FROM_PROBABILITIES else 0.0
            at = cell(n, ARCS, h, d, side) * LANES + lane
            while at < len(rules):
                first, later = (
                    _times(first, weights[rules[at], FIRST], mode),
                    _times(later, weights[rules[at], LATER], mode),
                )
                at += 2 * n * (n + 1) * LANES
            for term in range((d - h) * s):
                terms[term] = _times(terms[term], later if term else first, mode)
            k = h + s * _choose(terms, (d - h) * s, mode, state)

            for end in (j, k + s):
                if end != d:
                    stack[pending, 0], stack[pending, 1] = d, end
                    pending += 1
            j = k
