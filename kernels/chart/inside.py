"""The split-head dependency chart (Eisner and Satta 1999), forwards, in any semiring.

A *half* is a head h with all that it covers on one side s (−1 or +1), out to its edge j. Going outwards:

    half(h, h)   = 1
    closed(h, j) = half(h, j) · stop(h, j)
    going(h, j)  = half(h, j) · go(h, j)
    arc(h, d)    = first(h, d) · going(h, h) · closed'(d, h + s)
                 + later(h, d) · Σ going(h, k) · closed'(d, k + s)       k from h + s to d − s
    half(h, j)   = Σ arc(h, d) · closed(d, j)                            d from h + s to j
    total        = Σ root(h) · closed(h, first word) · closed(h, last word)

closed' is the child's half that faces its head. An arc to the right is built, and then grows into a half, like this:

         ╭──────────────────────╮
         h ───────── k   k+1 ── d ─────────── j
         going(h, k)     closed'  closed(d, j)
         ╰───── arc(h, d) ──────╯

The loose punctuation constraint forbids stop and go where j lies inside another fragment than h's. The strict one also
skips the d that are in h's fragment when j is not.

Every tree has each word's right half once, so scaling that half scales all trees alike. A word's SCALE is the one that
brings the subtrees over all the words after it to 1. Cells then stay near 1 in a sentence of any length.
"""

from typing import Any

from lateen.data.arrays import Floats
from lateen.kernels.chart.arithmetic import opaque, reciprocal, zero
from lateen.kernels.chart.lanes import LANES, Ring, load, store
from lateen.kernels.chart.layout import (
    ARC_LEFT,
    ARC_RIGHT,
    ARCS,
    CLOSED_LEFT,
    CLOSED_RIGHT,
    DECISIONS,
    ENDS_HERE,
    GOING_LEFT,
    GOING_RIGHT,
    IN_USE,
    LEFT,
    RECORD,
    RIGHT,
    ROOTED,
    SCALE,
    STARTING_CLOSED_LEFT,
    STARTING_CLOSED_RIGHT,
    TOTAL,
    Weighing,
    by_end,
    by_start,
    kept_weights,
    margin,
    rules_of,
)
from lateen.kernels.chart.sums import four_sums, weigh
from lateen.kernels.jit import inlined
from lateen.kernels.prefetch import prefetch

# Where the factors of the four sums lie, from the records of a split's two parts.
_FIRST_PART = (GOING_RIGHT, STARTING_CLOSED_RIGHT - RECORD, ARC_RIGHT, STARTING_CLOSED_LEFT)
_LAST_PART = (CLOSED_LEFT + RECORD, GOING_LEFT, CLOSED_RIGHT, ARC_LEFT)
_RULES_AHEAD = 24 * RECORD

_Keeping = tuple[bool, int]
"""Whether to keep the weights for `outside`, and their `kept_weights`."""


@inlined
def _weigh(ring: Ring, chart: Floats, weighing: Weighing, keeping: _Keeping, rule: int) -> tuple[Any, Any]:
    first, second = weigh(ring, weighing, rule)
    if keeping[0]:
        store(chart, keeping[1] + 2 * rule, first)
        store(chart, keeping[1] + 2 * rule + 1, second)
    return first, second


@inlined
def inside(
    ring: Ring, chart: Floats, n: int, weighing: Weighing, first_span: int, strict: bool, both_ways: bool
) -> None:
    """Fill the spans from the last start to the first, and SCALE, ROOTED and TOTAL. Follows `open_batch`."""
    none = subtrees = zero(ring)
    keeping = both_ways, kept_weights(n, first_span)
    for i in range(n - 1, -1, -1):
        rules, starting = rules_of(first_span, n, i, i), by_start(n, i, i)
        left, right = load(ring, chart, margin(0) + IN_USE), reciprocal(subtrees)
        store(chart, margin(i) + SCALE, right)
        store(chart, margin(i) + ROOTED + RIGHT, none)
        to_the_end = subtrees = none
        for j in range(i, n):
            here, ending, last = starting + (j - i) * RECORD, by_end(n, i, j), by_end(n, j, j)
            prefetch(weighing.rules, (rules + _RULES_AHEAD + ARCS) * LANES)
            prefetch(weighing.rules, (rules + _RULES_AHEAD + DECISIONS) * LANES)
            if opaque(j) > i:
                to_right, to_left, right, left = four_sums(
                    ring, chart, j - i - 1,
                    (starting + RECORD, RECORD, _FIRST_PART), (ending + RECORD, RECORD, _LAST_PART),
                    strict, (i, i + 1, j), (0, 1, 0), (none, none, none, none),
                )  # fmt: skip
                first, later = _weigh(ring, chart, weighing, keeping, rules + ARCS + RIGHT)
                first *= load(ring, chart, starting + GOING_RIGHT) * load(ring, chart, ending + RECORD + CLOSED_LEFT)
                arc = first + to_right * later
                store(chart, here + ARC_RIGHT, arc)
                right += arc * load(ring, chart, last + CLOSED_RIGHT)

                first, later = _weigh(ring, chart, weighing, keeping, rules + ARCS + LEFT)
                first *= load(ring, chart, last + GOING_LEFT) * load(ring, chart, here - RECORD + STARTING_CLOSED_RIGHT)
                arc = first + to_left * later
                store(chart, ending + ARC_LEFT, arc)
                left += arc * load(ring, chart, starting + STARTING_CLOSED_LEFT)

            stop, go = _weigh(ring, chart, weighing, keeping, rules + DECISIONS + LEFT)
            closed = left * stop
            store(chart, here + STARTING_CLOSED_LEFT, closed)
            store(chart, ending + CLOSED_LEFT, closed)
            store(chart, ending + GOING_LEFT, left * go)
            subtrees += closed * load(ring, chart, margin(j) + ROOTED + RIGHT)

            stop, go = _weigh(ring, chart, weighing, keeping, rules + DECISIONS + RIGHT)
            closed = right * stop
            store(chart, here + STARTING_CLOSED_RIGHT, closed)
            store(chart, ending + CLOSED_RIGHT, closed)
            store(chart, here + GOING_RIGHT, right * go)
            to_the_end += closed * load(ring, chart, margin(j) + ENDS_HERE)
            rules += RECORD
        subtrees += load(ring, chart, starting + STARTING_CLOSED_LEFT) * to_the_end
        store(chart, margin(i) + ROOTED + RIGHT, to_the_end)

    total = zero(ring)
    for h in range(n):
        root, _ = weigh(ring, weighing, rules_of(first_span, n, h, h) + ARCS + LEFT)
        left = root * load(ring, chart, by_start(n, 0, h) + STARTING_CLOSED_LEFT)
        right = load(ring, chart, margin(h) + ROOTED + RIGHT)
        store(chart, margin(h) + ROOTED + LEFT, left)
        store(chart, margin(h) + ROOTED + RIGHT, root * right)
        total += left * right
    store(chart, margin(0) + TOTAL, total)
