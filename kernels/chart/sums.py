"""What both directions of the chart do for each span: weigh its rules, and sum over the places where it splits.

A span from i to j has four sums: for the arc from i to j, for the arc from j to i, for i's right half and for j's left
half. One loop takes all four, since the time goes to loads and to leaving loops.
"""

from typing import Any

from lateen.data.arrays import Floats
from lateen.kernels.chart.arithmetic import opaque, unless_left_behind
from lateen.kernels.chart.lanes import Ring, gather, load
from lateen.kernels.chart.layout import (
    FRAGMENT,
    Weighing,
    margin,
)
from lateen.kernels.jit import inlined

Walk = tuple[int, int, tuple[int, int, int, int]]
"""A first record, the step to the next, and the four cells to take from each."""


@inlined
def weigh(ring: Ring, weighing: Weighing, at: int) -> tuple[Any, Any]:
    """The two weights of a cell of rules, times the bias's."""
    first, second = gather(weighing.weights, weighing.rules, at, ring)
    if len(weighing.bias_rules):
        more_first, more_second = gather(weighing.bias_weights, weighing.bias_rules, at, ring)
        first, second = first * more_first, second * more_second
    return first, second


@inlined
def four_sums(
    ring: Ring, chart: Floats, count: int, these: Walk, those: Walk,
    strict: bool, words: tuple[int, int, int], steps: tuple[int, int, int], sums: tuple[Any, Any, Any, Any],
) -> tuple[Any, Any, Any, Any]:  # fmt: skip
    """Sums of products. For the training constraint, `words` are a half's start, last child and end; one moves."""
    a, a_step, a_cells = these
    b, b_step, b_cells = those
    arc_right, arc_left, half_right, half_left = sums
    term = 0
    while term != count:
        right, left = load(ring, chart, a + a_cells[2]), load(ring, chart, a + a_cells[3])
        if strict:
            start = load(ring, chart, margin(words[0] + term * steps[0]) + FRAGMENT)
            child = load(ring, chart, margin(words[1] + term * steps[1]) + FRAGMENT)
            end = load(ring, chart, margin(words[2] + term * steps[2]) + FRAGMENT)
            right, left = unless_left_behind(right, start, child, end), unless_left_behind(left, end, child, start)
        arc_right += load(ring, chart, a + a_cells[0]) * load(ring, chart, b + b_cells[0])
        arc_left += load(ring, chart, a + a_cells[1]) * load(ring, chart, b + b_cells[1])
        half_right += right * load(ring, chart, b + b_cells[2])
        half_left += left * load(ring, chart, b + b_cells[3])
        a, b, term = a + a_step, b + b_step, opaque(term + 1)
    return arc_right, arc_left, half_right, half_left
