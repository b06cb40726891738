"""Reading one lane's tree out of a filled chart, top down and without back-pointers."""

from math import log
from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.kernels.chart.lanes import lane_of
from lateen.kernels.chart.layout import (
    ARC_LEFT,
    ARC_RIGHT,
    ARCS,
    CLOSED_LEFT,
    CLOSED_RIGHT,
    DECISIONS,
    FIRST,
    FRAGMENT,
    GO,
    GOING_LEFT,
    GOING_RIGHT,
    LATER,
    LEFT,
    MARGIN,
    NEUTRAL,
    RECORD,
    RIGHT,
    ROOTED,
    STARTING_CLOSED_LEFT,
    STARTING_CLOSED_RIGHT,
    STOP,
    Weighing,
    by_end,
    by_start,
    margin,
    row,
    rules_of,
)
from lateen.kernels.jit import inlined

_BELOW_ANY_TREE = -1e300


class Descent(NamedTuple):
    """The random numbers that trees are chosen by, and where the trees go."""

    seeds: Ints
    """For each input, so that trees do not depend on batches or threads."""
    rules: Ints
    """The model's own, where the chart's may have a LAST_RESORT."""
    heads: Ints
    used: Ints
    """For each word, twice the rule plus the column of: its arc, its head's going on, and its two stops."""


@inlined
def _uniform(state: np.uint64) -> tuple[float, np.uint64]:
    """SplitMix64: a number in (0, 1), and the next state."""
    state += np.uint64(0x9E3779B97F4A7C15)
    bits = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return (((bits ^ (bits >> np.uint64(31))) >> np.uint64(12)) + 0.5) / 2.0**52, state


@inlined
def _times(logs: bool, a: float, b: float) -> float:
    return a + b if logs else a * b


@inlined
def choose(
    logs: bool, chart: Floats, lane: int, count: int, these: tuple[int, int], those: tuple[int, int],
    first: float, later: float, draw: bool, state: np.uint64,
) -> tuple[int, np.uint64]:  # fmt: skip
    """The largest product along two lines of cells, each a start and a step, with ties broken evenly.

    Gumbel noise turns that into a draw.
    """
    (a, a_step), (b, b_step) = these, those
    choice, best, ties, weight = 0, _BELOW_ANY_TREE, 0, first
    for number in range(count):
        term = _times(logs, _times(logs, lane_of(chart, a, lane), lane_of(chart, b, lane)), weight)
        a, b, weight = a + a_step, b + b_step, later
        if draw:
            chance, state = _uniform(state)
            term = (term if logs else log(term)) - log(-log(chance))
        if term == best:
            ties += 1
            chance, state = _uniform(state)
            choice = number if chance * ties < 1 else choice
        # Masks, since no branch predictor can tell which term is the best.
        better = -int(term > best)
        choice, ties, best = choice ^ ((choice ^ number) & better), ties ^ ((ties ^ 1) & better), max(best, term)
    return choice, state


@inlined
def _weights(logs: bool, weighing: Weighing, at: int, lane: int) -> tuple[float, float]:
    rule = np.uint32(lane_of(weighing.rules, at, lane) >> 1)
    first, later = weighing.weights[rule, FIRST], weighing.weights[rule, LATER]
    if len(weighing.bias_rules):
        rule = np.uint32(lane_of(weighing.bias_rules, at, lane) >> 1)
        first = _times(logs, first, weighing.bias_weights[rule, FIRST])
        later = _times(logs, later, weighing.bias_weights[rule, LATER])
    return first, later


@inlined
def descend(
    logs: bool, draw: bool, chart: Floats, n: int, lane: int, weighing: Weighing, first_span: int, strict: bool,
    descent: Descent, number: int, begin: int, length: int, stack: Ints,
) -> None:  # fmt: skip
    """Find the tree of input `number`, whose words are `length` from `begin`. `stack` is scratch space, of n + 2."""
    state, one, rules = descent.seeds[number], 0.0 if logs else 1.0, descent.rules
    heads, used = descent.heads[begin:], descent.used[begin:]
    to_the_end = by_end(n, 0, length - 1) + CLOSED_RIGHT, RECORD
    h, state = choose(logs, chart, lane, length, (margin(0) + ROOTED + LEFT, MARGIN), to_the_end, one, one, draw, state)
    heads[h] = 0
    used[h, 0], used[h, 1] = lane_of(rules, rules_of(first_span, n, h, h) + ARCS + LEFT, lane), 2 * NEUTRAL
    used[h, 2 + LEFT] = lane_of(rules, rules_of(first_span, n, 0, h) + DECISIONS + LEFT, lane) + STOP
    used[h, 2 + RIGHT] = lane_of(rules, rules_of(first_span, n, h, length - 1) + DECISIONS + RIGHT, lane) + STOP

    # The stack holds the halves that have a child, each as its head and its edge.
    stack[0, 0], stack[0, 1] = h, 0
    pending = int(h != 0)
    stack[pending, 0], stack[pending, 1] = h, length - 1
    pending += h != length - 1
    while pending:
        pending -= 1
        h, j = stack[pending, 0], stack[pending, 1]
        side = int(j > h)
        s = 2 * side - 1
        step = s * RECORD
        # A head's own cells and its edge's lie in rows, whose records for word 0 are these.
        heads_row = by_start(n, h, 0) if side else by_end(n, 0, h)
        arcs, goings = heads_row + (ARC_RIGHT if side else ARC_LEFT), heads_row + (GOING_RIGHT if side else GOING_LEFT)
        outer = by_end(n, 0, 0) + CLOSED_RIGHT if side else by_start(n, 0, 0) + STARTING_CLOSED_LEFT
        inner = by_end(n, 0, 0) + CLOSED_LEFT if side else by_start(n, 0, 0) + STARTING_CLOSED_RIGHT

        # Choose the outermost child d of the half ...
        nearest, fragment = h + s, lane_of(chart, margin(h) + FRAGMENT, lane)
        if strict and lane_of(chart, margin(j) + FRAGMENT, lane) != fragment:
            while lane_of(chart, margin(nearest) + FRAGMENT, lane) == fragment:
                nearest += s
        lines = (arcs + nearest * RECORD, step), (outer + j * row(n) + nearest * RECORD, step)
        term, state = choose(logs, chart, lane, (j - nearest) * s + 1, lines[0], lines[1], one, one, draw, state)
        d = nearest + s * term

        # ... and the edge k that the half had reached before it.
        arc = rules_of(first_span, n, min(h, d), max(h, d)) + ARCS + side
        first, later = _weights(logs, weighing, arc, lane)
        lines = (goings + h * RECORD, step), (inner + d * row(n) + (h + s) * RECORD, step)
        term, state = choose(logs, chart, lane, (d - h) * s, lines[0], lines[1], first, later, draw, state)
        k = h + s * term

        heads[d] = h + 1
        used[d, 0] = lane_of(rules, arc, lane) + (LATER if term else FIRST)
        used[d, 1] = lane_of(rules, rules_of(first_span, n, min(h, k), max(h, k)) + DECISIONS + side, lane) + GO
        for edge, half in (j, side), (k + s, 1 - side):
            decision = rules_of(first_span, n, min(d, edge), max(d, edge)) + DECISIONS + half
            used[d, 2 + half] = lane_of(rules, decision, lane) + STOP
            stack[pending, 0], stack[pending, 1] = d, edge
            pending += edge != d
        stack[pending, 0], stack[pending, 1] = h, k
        pending += k != h
