"""The chart backwards: expected counts and posteriors."""

from typing import Any

from lateen.data.arrays import Floats, Ints
from lateen.kernels.chart.arithmetic import probability, remainder, ring_of_counts, zero
from lateen.kernels.chart.lanes import Ring, load, scatter, store
from lateen.kernels.chart.layout import (
    ARC_LEFT,
    ARC_RIGHT,
    ARCS,
    CHILDLESS,
    CLOSED_LEFT,
    CLOSED_RIGHT,
    DECISIONS,
    ENDS_HERE,
    FIRST_CHILD,
    GOING_LEFT,
    GOING_RIGHT,
    HALF,
    HAS_CHILD,
    LATER_CHILD,
    LEFT,
    OUTSIDE_SUM,
    RECORD,
    RIGHT,
    ROOTED,
    STARTING_CLOSED_LEFT,
    STARTING_CLOSED_RIGHT,
    TOTAL,
    WEIGHT,
    by_end,
    by_start,
    kept_weights,
    margin,
    posterior,
    row,
    rules_of,
)
from lateen.kernels.chart.sums import four_sums
from lateen.kernels.jit import inlined

# Where the factors of the four sums lie, from the records of a wider span and of its other part.
_WHOLE = (LATER_CHILD + RIGHT, LATER_CHILD + LEFT, HALF + RIGHT, HALF + LEFT)
_PART_AHEAD = (CLOSED_LEFT + RECORD, GOING_LEFT + RECORD, CLOSED_RIGHT, ARC_LEFT)
_PART_BEHIND = (GOING_RIGHT - RECORD, STARTING_CLOSED_RIGHT - RECORD, ARC_RIGHT, STARTING_CLOSED_LEFT)


@inlined
def _half_outside(
    ring: Ring, chart: Floats, kept: int, numbers: Ints, counts: Floats, rule: int,
    closed: Any, going: Any, closed_at: int, going_at: int,
) -> Any:  # fmt: skip
    """Count a half's decision, from its outside weights as closed and as going. Returns that before the decision."""
    if len(counts):
        stops, goes = closed * load(ring, chart, closed_at), going * load(ring, chart, going_at)
        scatter(counts, numbers, rule, probability(stops), probability(goes))
    stop, go = load(ring, chart, kept + 2 * rule), load(ring, chart, kept + 2 * rule + 1)
    return closed * stop + going * go


@inlined
def _arc_outside(
    ring: Ring, chart: Floats, kept: int, numbers: Ints, counts: Floats, rule: int,
    arc: Any, arc_at: int, head: int, facing: int, posterior_at: int,
) -> tuple[Any, Any]:  # fmt: skip
    """Count an arc, from its outside weight. Returns those of the child's facing half if first, and of later sums."""
    first, later = load(ring, chart, kept + 2 * rule), load(ring, chart, kept + 2 * rule + 1)
    first *= arc * load(ring, chart, head + CHILDLESS)
    both, firsts = probability(arc * load(ring, chart, arc_at)), probability(first * load(ring, chart, facing))
    if len(counts):
        scatter(counts, numbers, rule, firsts, remainder(both, firsts))
        store(chart, head + HAS_CHILD, load(ring_of_counts(ring), chart, head + HAS_CHILD) + firsts)
    else:
        store(chart, posterior_at, both)
    return first, arc * later


@inlined
def outside(ring: Ring, chart: Floats, n: int, numbers: Ints, first_span: int, strict: bool, counts: Floats) -> None:
    """Add to `counts`, or find each `posterior` if that is empty. TOTAL must now be each lane's WEIGHT over its total.

    Each span pulls from the wider ones that use it, so its outside weights are stored only once. Their OUTSIDE_SUM
    tells how much a cell that underflowed could have mattered. `numbers` are those of the spans' rules.
    """
    share, down, plain = load(ring, chart, margin(0) + TOTAL), row(n), ring_of_counts(ring)
    for h in range(n):
        # Halves with no child are set aside, so that the sums take in later children alone.
        for side, going in (LEFT, by_end(n, h, h) + GOING_LEFT), (RIGHT, by_start(n, h, h) + GOING_RIGHT):
            store(chart, margin(h) + CHILDLESS + side, load(ring, chart, going))
            store(chart, margin(h) + HAS_CHILD + side, zero(plain))
            store(chart, going, zero(ring))
        # FIRST_CHILD + RIGHT is for a closed left half that faces the word before it; to begin with, the root.
        store(chart, margin(h) + FIRST_CHILD + RIGHT, share * load(ring, chart, margin(h) + ROOTED + RIGHT))

    none = outside_sum = zero(ring)
    kept = kept_weights(n, first_span)
    for i in range(n - 1):
        under_root = share * load(ring, chart, margin(i) + ROOTED + LEFT)
        store(chart, margin(i) + FIRST_CHILD + LEFT, zero(ring))
        for j in range(n - 1, i, -1):
            starting, ending, last = by_start(n, i, j), by_end(n, i, j), by_end(n, j, j)
            rules = rules_of(first_span, n, i, j)
            # The span is the first part of those that reach further, ...
            ahead = (ending + down, down, _WHOLE), (last + down, down, _PART_AHEAD)
            going_right, closed_right, arc_right, closed_left = four_sums(
                ring,
                chart,
                n - 1 - j,
                ahead[0],
                ahead[1],
                strict,
                (i, j, j + 1),
                (0, 0, 1),
                (none, none, none, none),
            )
            # ... the last part of those that start earlier, ...
            behind = (by_end(n, 0, j), RECORD, _WHOLE), (by_start(n, 0, i), down, _PART_BEHIND)
            closed_left, going_left, closed_right, arc_left = four_sums(
                ring,
                chart,
                i,
                behind[0],
                behind[1],
                strict,
                (0, i, j),
                (1, 0, 0),
                (closed_left, zero(ring), closed_right, zero(ring)),
            )
            # ... and closed, it faces the head of a first child, or ends the sentence under the root.
            closed_left += load(ring, chart, margin(j) + FIRST_CHILD + RIGHT)
            closed_right += under_root * load(ring, chart, margin(j) + ENDS_HERE)
            closed_right += load(ring, chart, margin(i) + FIRST_CHILD + LEFT)

            left = _half_outside(
                ring, chart, kept, numbers, counts, rules + DECISIONS + LEFT,
                closed_left, going_left, starting + STARTING_CLOSED_LEFT, ending + GOING_LEFT,
            )  # fmt: skip
            first, to_left = _arc_outside(
                ring, chart, kept, numbers, counts, rules + ARCS + LEFT,
                arc_left + left * load(ring, chart, by_start(n, i, i) + STARTING_CLOSED_LEFT), ending + ARC_LEFT,
                margin(j) + LEFT, starting - RECORD + STARTING_CLOSED_RIGHT, posterior(n, j, i),
            )  # fmt: skip
            store(chart, margin(i) + FIRST_CHILD + LEFT, first)
            store(chart, ending + HALF + LEFT, left)
            store(chart, ending + LATER_CHILD + LEFT, to_left)

            right = _half_outside(
                ring, chart, kept, numbers, counts, rules + DECISIONS + RIGHT,
                closed_right, going_right, starting + STARTING_CLOSED_RIGHT, starting + GOING_RIGHT,
            )  # fmt: skip
            first, to_right = _arc_outside(
                ring, chart, kept, numbers, counts, rules + ARCS + RIGHT,
                arc_right + right * load(ring, chart, last + CLOSED_RIGHT), starting + ARC_RIGHT,
                margin(i) + RIGHT, ending + RECORD + CLOSED_LEFT, posterior(n, i, j),
            )  # fmt: skip
            store(chart, margin(j) + FIRST_CHILD + RIGHT, first)
            store(chart, ending + HALF + RIGHT, right)
            store(chart, ending + LATER_CHILD + RIGHT, to_right)
            outside_sum += (closed_left + closed_right) + (going_left + going_right) + (arc_left + arc_right)
    store(chart, margin(0) + OUTSIDE_SUM, outside_sum)

    for h in range(n):
        rules, left = rules_of(first_span, n, h, h), load(ring, chart, by_start(n, 0, h) + STARTING_CLOSED_LEFT)
        roots = probability(share * load(ring, chart, margin(h) + ROOTED + RIGHT) * left)
        if len(counts):
            scatter(counts, numbers, rules + ARCS + LEFT, roots, zero(plain))
            # A head that does not go on to a first child stops.
            for side in range(2):
                goes = load(plain, chart, margin(h) + HAS_CHILD + side)
                stops = remainder(load(plain, chart, margin(0) + WEIGHT), goes)
                scatter(counts, numbers, rules + DECISIONS + side, stops, goes)
        else:
            store(chart, posterior(n, h, h), roots)
