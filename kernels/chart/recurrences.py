"""The split-head dependency chart (Eisner and Satta 1999), forwards and backwards, in any semiring.

`rules` holds one batch's rule numbers: for each factor, a table of ARCS and a table of DECISIONS.
A cell's weight is the product over the factors.
"""

from typing import Any

from lateen.data.arrays import Floats, Ints
from lateen.kernels.chart.lanes import (
    LANES,
    Ring,
    gather,
    load,
    probability,
    scatter,
    store,
    unless_left_behind,
    zero,
)
from lateen.kernels.chart.layout import (
    ARC,
    ARCS,
    BOOST,
    CLOSED,
    DECISIONS,
    ENDS_HERE,
    FRAGMENT,
    GOING,
    LATER_ARC,
    LEFT,
    OUTSIDE_FIRST,
    OUTSIDE_LATER,
    OUTSIDE_OPEN,
    POSTERIOR,
    RIGHT,
    ROOTED_LEFT,
    ROOTED_RIGHT,
    TOTAL,
    cell,
    margin,
)
from lateen.kernels.jit import inlined


@inlined
def weigh(ring: Ring, weights: Floats, rules: Ints, n: int, at: int) -> tuple[Any, Any]:
    """The two weights of a cell of the first factor's tables, times those of the other factors."""
    first, second = gather(weights, rules, at, ring)
    at += 2 * n * (n + 1)
    while at * LANES < len(rules):
        more_first, more_second = gather(weights, rules, at, ring)
        first, second = first * more_first, second * more_second
        at += 2 * n * (n + 1)
    return first, second


@inlined
def _dot(ring: Ring, chart: Floats, a: int, a_step: int, b: int, b_step: int, count: int) -> Any:
    total, end = zero(ring), b + count * b_step
    while b != end:
        total += load(ring, chart, a) * load(ring, chart, b)
        a, b = a + a_step, b + b_step
    return total


@inlined
def _strict_dot(
    ring: Ring, chart: Floats, a: int, a_step: int, b: int, b_step: int, count: int,
    n: int, words: tuple[int, int, int], steps: tuple[int, int, int],
) -> Any:  # fmt: skip
    """`_dot` under the training constraint, along which one of (head, child, end) moves."""
    total = zero(ring)
    for term in range(count):
        total += unless_left_behind(
            load(ring, chart, a + term * a_step) * load(ring, chart, b + term * b_step),
            load(ring, chart, margin(n, FRAGMENT, words[0] + term * steps[0])),
            load(ring, chart, margin(n, FRAGMENT, words[1] + term * steps[1])),
            load(ring, chart, margin(n, FRAGMENT, words[2] + term * steps[2])),
        )
    return total


@inlined
def inside(ring: Ring, chart: Floats, n: int, weights: Floats, rules: Ints, strict: bool) -> None:
    """Fill the chart from narrow spans to wide ones, and TOTAL. Needs FRAGMENT, BOOST and ENDS_HERE."""
    down = n + 1
    for width in range(n):
        for side in range(2):
            s = 2 * side - 1
            for h in range(width * (1 - side), n - width * side):
                j = h + s * width
                if width == 0:
                    # Every tree has each word's left half once, so scaling that scales all trees alike.
                    half = load(ring, chart, margin(n, BOOST, side))
                else:
                    first, later = weigh(ring, weights, rules, n, cell(n, ARCS, h, j, side))
                    going, facing = cell(n, GOING, h, h, side), cell(n, CLOSED, j, h + s, 1 - side)
                    later *= _dot(ring, chart, going + s, s, facing + s, s, width - 1)
                    store(chart, cell(n, LATER_ARC, h, j, side), later)
                    first *= load(ring, chart, going) * load(ring, chart, facing)
                    store(chart, cell(n, ARC, h, j, side), first + later)

                    arc, rest = cell(n, ARC, h, h + s, side), cell(n, CLOSED, h + s, j, side)
                    if strict:
                        half = _strict_dot(ring, chart, arc, s, rest, s * down, width, n, (h, h + s, j), (0, s, 0))
                    else:
                        half = _dot(ring, chart, arc, s, rest, s * down, width)
                stop, go = weigh(ring, weights, rules, n, cell(n, DECISIONS, h, j, side))
                store(chart, cell(n, CLOSED, h, j, side), half * stop)
                store(chart, cell(n, GOING, h, j, side), half * go)

    total = zero(ring)
    for h in range(n):
        root, _ = weigh(ring, weights, rules, n, cell(n, ARCS, h, h, LEFT))
        left = root * load(ring, chart, cell(n, CLOSED, h, 0, LEFT))
        right = _dot(ring, chart, cell(n, CLOSED, h, h, RIGHT), 1, margin(n, ENDS_HERE, h), 1, n - h)
        store(chart, margin(n, ROOTED_LEFT, h), left)
        store(chart, margin(n, ROOTED_RIGHT, h), root * right)
        total += left * right
    store(chart, margin(n, TOTAL, 0), total)


@inlined
def outside(
    ring: Ring,
    chart: Floats,
    n: int,
    weights: Floats,
    rules: Ints,
    strict: bool,
    counts: Floats,
    posteriors: bool,
) -> None:
    """Add the first factor's expected counts, and fill POSTERIOR. TOTAL must now be each lane's weight over its Z.

    Each cell pulls from the wider ones that use it, so its outside weight is stored only once.
    """
    down = n + 1
    share = load(ring, chart, margin(n, TOTAL, 0))
    # Spans that start at one word go together, which keeps that word's cells in the nearest cache.
    for start in range(n):
        for width in range(n - 1 - start, -1, -1):
            for side in range(2):
                s, h, j = (1, start, start + width) if side == RIGHT else (-1, start + width, start)
                ahead = n - 1 - j if side == RIGHT else j
                behind = n - 1 - width - ahead

                # The closed half ends the sentence under the root, or the half of a head behind it, ...
                if side == RIGHT:
                    closed = share * load(ring, chart, margin(n, ENDS_HERE, j))
                    closed *= load(ring, chart, margin(n, ROOTED_LEFT, h))
                else:
                    closed = share * load(ring, chart, margin(n, ROOTED_RIGHT, h)) if j == 0 else zero(ring)
                wider, arc = cell(n, OUTSIDE_OPEN, h - s, j, side), cell(n, ARC, h - s, h, side)
                if strict:
                    closed += _strict_dot(
                        ring, chart, wider, -s * down, arc, -s * down, behind, n, (h - s, h, j), (-s, 0, 0)
                    )
                else:
                    closed += _dot(ring, chart, wider, -s * down, arc, -s * down, behind)
                # ... or faces a head ahead of it.
                if ahead > 0:
                    meeting = cell(n, GOING, j + s, j + s, 1 - side)
                    closed += load(ring, chart, cell(n, OUTSIDE_FIRST, j + s, h, 1 - side)) * load(ring, chart, meeting)
                    farther = cell(n, OUTSIDE_LATER, j + 2 * s, h, 1 - side)
                    closed += _dot(ring, chart, farther, s * down, meeting + s * down, s * down, ahead - 1)

                arcs = cell(n, OUTSIDE_LATER if width else OUTSIDE_FIRST, h, j + s, side)
                going = _dot(ring, chart, arcs, s, cell(n, CLOSED, j + s, j + s, 1 - side), s * down, ahead)

                at = cell(n, DECISIONS, h, j, side)
                stops = probability(closed * load(ring, chart, cell(n, CLOSED, h, j, side)))
                scatter(
                    counts,
                    rules,
                    at,
                    stops,
                    probability(going * load(ring, chart, cell(n, GOING, h, j, side))),
                )
                if width == 0:
                    continue
                stop, go = weigh(ring, weights, rules, n, at)
                wider, rest = cell(n, OUTSIDE_OPEN, h, j, side), cell(n, CLOSED, j, j, side)
                store(chart, wider, closed * stop + going * go)

                if strict:
                    around = _strict_dot(ring, chart, wider, s, rest, s, ahead + 1, n, (h, j, j), (0, 0, s))
                else:
                    around = _dot(ring, chart, wider, s, rest, s, ahead + 1)
                at = cell(n, ARCS, h, j, side)
                first, later = weigh(ring, weights, rules, n, at)
                first *= around
                store(chart, cell(n, OUTSIDE_FIRST, h, j, side), first)
                store(chart, cell(n, OUTSIDE_LATER, h, j, side), around * later)
                first *= load(ring, chart, cell(n, GOING, h, h, side))
                firsts = probability(first * load(ring, chart, cell(n, CLOSED, j, h + s, 1 - side)))
                laters = probability(around * load(ring, chart, cell(n, LATER_ARC, h, j, side)))
                scatter(counts, rules, at, firsts, laters)
                if posteriors:
                    store(chart, cell(n, POSTERIOR, h, j, side), firsts + laters)

    for h in range(n):
        right = load(ring, chart, margin(n, ROOTED_RIGHT, h))
        roots = probability(share * right * load(ring, chart, cell(n, CLOSED, h, 0, LEFT)))
        scatter(counts, rules, cell(n, ARCS, h, h, LEFT), roots, probability(zero(ring)))
        store(chart, cell(n, POSTERIOR, h, h, LEFT), roots)
