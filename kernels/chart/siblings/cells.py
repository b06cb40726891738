"""Where the second-order chart keeps its cells, and the terms of its sums, which all its passes share."""

from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from lateen.data.arrays import Floats, Ints
from lateen.kernels.chart.arithmetic import one, unless_left_behind, zero
from lateen.kernels.chart.lanes import DOUBLE, INT, LANES, VECTOR, Lanes, Ring, address_in, gather, load
from lateen.kernels.chart.layout import FIRST_RULE, Weighing, rules_of
from lateen.kernels.jit import inlined

# The record of a word and another on one side of it. A cell's outside weight lies OUTSIDE cells further on.
CLOSED, STOPPED, GOING_NEAR, GOING_FAR, BETWEEN_NEAR, BETWEEN_FAR, ARC = range(7)
OUTSIDE, RECORD = 7, 13


class Workspace(NamedTuple):
    """All that a batch is worked on."""

    n: int
    first_span: int
    strict: bool
    parted: bool
    """Whether any input has several fragments. If none has, the cells for far children are not needed."""
    weighing: Weighing
    chart: Floats
    """The first-order chart, for its margin and its posteriors."""
    cells: Floats
    fragments: Floats
    """A cell for each word, with one before the first and one after the last. All are positive, or -1 past an end."""
    siblings: Ints
    """A cell for each word: twice what it adds to the code of its head's next arc."""


@inlined
def record(space: Workspace, side: int, h: int, j: int) -> int:
    """The first cell of word `h` with word `j`, which lies on that side or is `h`."""
    return (h * (space.n + 1) + j + side) * RECORD


@inlined
def span_rules(space: Workspace, side: int, h: int, j: int) -> int:
    """The cell of rules to which ARCS or DECISIONS is added."""
    return rules_of(space.first_span, space.n, min(h, j), max(h, j)) + side


@inlined
def bias_weights(ring: Ring, space: Workspace, at: int) -> tuple[Any, Any]:
    """The bias's two weights of a cell of rules; 1 if there is no bias."""
    if len(space.weighing.bias_rules):
        return gather(space.weighing.bias_weights, space.weighing.bias_rules, at, ring)
    return one(ring), one(ring)


@inlined
def _fragment(ring: Ring, space: Workspace, word: int) -> Any:
    return load(ring, space.fragments, word + 1)


@inlined
def if_near(ring: Ring, space: Workspace, value: Any, a: int, b: int) -> Any:
    """`value` where two words share a fragment, and zero elsewhere."""
    own = _fragment(ring, space, a)
    return unless_left_behind(value, own, own, _fragment(ring, space, b))


@inlined
def if_far(ring: Ring, space: Workspace, value: Any, a: int, b: int) -> Any:
    """`value` where punctuation parts two words, and zero elsewhere."""
    return unless_left_behind(value, _fragment(ring, space, a), _fragment(ring, space, b), zero(ring))


@inlined
def if_may_end(ring: Ring, space: Workspace, value: Any, h: int, j: int, s: int) -> Any:
    """`value` where `j` is in the fragment of `h`, or at the far end of its own."""
    own, beyond = _fragment(ring, space, j), _fragment(ring, space, j + s)
    return unless_left_behind(value, own, beyond, _fragment(ring, space, h))


@inlined
def if_may_reach(ring: Ring, space: Workspace, value: Any, h: int, d: int, j: int) -> Any:
    """`value`, unless the constraint is strict and a child `d` in the fragment of `h` reaches out of it to `j`."""
    if not space.strict:
        return value
    return unless_left_behind(value, _fragment(ring, space, h), _fragment(ring, space, d), _fragment(ring, space, j))


@inlined
def half_term(ring: Ring, space: Workspace, side: int, h: int, d: int, j: int) -> Any:
    """The half of `h` out to `j` whose last child is `d`."""
    stopped = load(ring, space.cells, record(space, side, h, d) + STOPPED)
    return if_may_reach(ring, space, stopped * load(ring, space.cells, record(space, side, d, j) + CLOSED), h, d, j)


@inlined
def between_terms(ring: Ring, space: Workspace, side: int, c: int, k: int, d: int) -> tuple[Any, Any]:
    """The facing halves of siblings `c` and `d` that meet after `k`: if `c` is near its head, and if far from it."""
    beyond = k + 2 * side - 1
    both = load(ring, space.cells, record(space, side, c, k) + CLOSED)
    both *= load(ring, space.cells, record(space, 1 - side, d, beyond) + CLOSED)
    return if_may_reach(ring, space, both, c, c, k), if_far(ring, space, both, k, beyond)


@inlined
def sibling_term(ring: Ring, space: Workspace, side: int, h: int, c: int, d: int) -> Any:
    """All that lies under the arc from `h` to `d` if the previous child is `c`, without that arc's own weight."""
    cells, going, between = space.cells, record(space, side, h, c), record(space, 1 - side, d, c)
    near = load(ring, cells, going + GOING_NEAR) * load(ring, cells, between + BETWEEN_NEAR)
    if not space.parted:
        return near
    return near + load(ring, cells, going + GOING_FAR) * load(ring, cells, between + BETWEEN_FAR)


@inlined
def arc_weight(ring: Ring, space: Workspace, rule: int, sibling: int, column: int) -> Any:
    """The model's weight of a cell of arcs after a sibling, in the column FIRST or LATER."""
    return _gather_after(space.weighing.weights, space.weighing.rules, rule, space.siblings, sibling, column, ring)


@inlined
def count_arc(space: Workspace, counts: Floats, rule: int, sibling: int, column: int, amount: Any) -> None:
    """Add to the counts where `arc_weight` reads."""
    _scatter_after(counts, space.weighing.rules, rule, space.siblings, sibling, column, amount)


def _addresses(context: Any, builder: Any, signature: Any, args: Any) -> list[Any]:
    """For arguments that begin (table, rules, cell, siblings, cell, column). Fixed rules have no siblings."""
    numbers, places = ir.VectorType(INT, LANES), []
    rules, shifts = (
        builder.load(address_in(context, builder, signature.args[at], args[at], args[at + 1], LANES, numbers), align=4)
        for at in (1, 3)
    )
    is_fixed = builder.icmp_signed("<", rules, ir.Constant(numbers, [2 * FIRST_RULE] * LANES))
    shifted = builder.select(is_fixed, rules, builder.add(rules, shifts))
    for lane in range(LANES):
        place = builder.add(builder.zext(builder.extract_element(shifted, INT(lane)), ir.IntType(64)), args[5])
        places.append(address_in(context, builder, signature.args[0], args[0], place, 1, DOUBLE))
    return places


@intrinsic
def _gather_after(
    _: Any, table: Any, rules: Any, rule: Any, siblings: Any, sibling: Any, column: Any, ring: Any
) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        weights = ir.Constant(VECTOR, None)
        for lane, address in enumerate(_addresses(context, builder, signature, args)):
            weights = builder.insert_element(weights, builder.load(address), INT(lane))
        return weights

    return Lanes(ring.instance_class)(table, rules, types.intp, siblings, types.intp, types.intp, ring), emit


@intrinsic
def _scatter_after(
    _: Any, table: Any, rules: Any, rule: Any, siblings: Any, sibling: Any, column: Any, add: Any
) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        for lane, address in enumerate(_addresses(context, builder, signature, args)):
            builder.store(builder.fadd(builder.load(address), builder.extract_element(args[6], INT(lane))), address)

    return types.void(table, rules, types.intp, siblings, types.intp, types.intp, add), emit
