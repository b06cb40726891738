"""Arithmetic on lanes. `+` and `*` are those of their semiring."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import typeof, types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, type_callable

from lateen.kernels.chart.lanes import (
    DOUBLE,
    INT,
    INTEGERS,
    LANES,
    VECTOR,
    Integers,
    Lanes,
    Max,
    Ring,
    SingleSum,
    Sum,
    filled,
    shuffle,
)

_PROBABILITIES = (Sum, SingleSum)
_LEAST_SCALED = 1e-35
"""A smaller value holds a LAST_RESORT, and tells nothing of the cells that do not."""


@intrinsic
def zero(_: Any, ring: Any) -> Any:
    """The ring's zero in every lane."""
    return Lanes(ring.instance_class)(ring), lambda *_: filled(ring.instance_class, ring.instance_class().zero)


@intrinsic
def one(_: Any, ring: Any) -> Any:
    """The ring's one in every lane."""
    return Lanes(ring.instance_class)(ring), lambda *_: filled(ring.instance_class, ring.instance_class().one)


@intrinsic
def in_logs(_: Any, ring: Any) -> Any:
    """Whether a ring's values are logs. The compiler sees a constant."""
    return types.boolean(ring), lambda *_: ir.IntType(1)(ring.instance_class not in _PROBABILITIES)


@intrinsic
def draws(_: Any, ring: Any) -> Any:
    """Whether a ring sums over trees, so that a tree is drawn from its chart. The compiler sees a constant."""
    return types.boolean(ring), lambda *_: ir.IntType(1)(ring.instance_class is not Max)


@intrinsic
def reciprocal(_: Any, value: Any) -> Any:
    """The factor that brings a probability to 1, or 1 if it is too small. Logs need no scaling, and get their one."""

    def emit(_: Any, builder: Any, __: Any, args: Any) -> Any:
        ones = filled(value.ring, value.ring().one)
        if value.ring not in _PROBABILITIES:
            return ones
        is_scaled = builder.fcmp_ordered(">", args[0], filled(value.ring, _LEAST_SCALED))
        return builder.select(is_scaled, builder.fdiv(ones, args[0]), ones)

    return value(value), emit


@intrinsic
def probability(_: Any, value: Any) -> Any:
    """Leave the logs, if a value is in them. A lane that overflowed, and so is NaN, gives 0."""

    def emit(_: Any, builder: Any, __: Any, args: Any) -> Any:
        positive = builder.fcmp_ordered(">", args[0], filled(value.ring, value.ring().zero))
        if value.ring in _PROBABILITIES:
            return builder.select(positive, args[0], filled(value.ring, 0.0))
        return _lanewise(builder, "exp", args[0], positive)

    return (value if value.ring in _PROBABILITIES else Lanes(Sum))(value), emit


@intrinsic
def ring_of_counts(_: Any, ring: Any) -> Any:
    """The ring in which `probability` gives a ring's values."""
    found = (ring.instance_class if ring.instance_class in _PROBABILITIES else Sum)()
    return typeof(found)(ring), lambda context, builder, *_: context.get_constant_generic(builder, typeof(found), found)


@intrinsic
def remainder(_: Any, whole: Any, part: Any) -> Any:
    """The difference of two probabilities, which rounding must not take below 0."""

    def emit(_: Any, builder: Any, __: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *args), builder.fsub(*args), filled(whole.ring, 0.0))

    return whole(whole, part), emit


@intrinsic
def unless_left_behind(_: Any, value: Any, head: Any, child: Any, end: Any) -> Any:
    """`value`, or zero where the child is in its head's fragment and the end of its subtree is not."""

    def emit(_: Any, builder: Any, __: Any, args: Any) -> Any:
        barred = builder.and_(
            builder.fcmp_ordered("==", args[1], args[2]), builder.fcmp_ordered("!=", args[1], args[3])
        )
        return builder.select(barred, filled(value.ring, value.ring().zero), args[0])

    return value(value, head, child, end), emit


@intrinsic
def spread(_: Any, number: Any) -> Any:
    """An integer in every lane."""

    def emit(_: Any, builder: Any, __: Any, args: Any) -> Any:
        first = builder.insert_element(ir.Constant(INTEGERS, None), args[0], INT(0))
        return shuffle(builder, first, first, [0] * LANES)

    return Lanes(Integers)(types.int64), emit


@intrinsic
def differs(_: Any, a: Any, b: Any) -> Any:
    """All bits where two lanes of integers differ, and none elsewhere."""
    return a(a, b), lambda _, builder, __, args: builder.sext(builder.icmp_signed("!=", *args), INTEGERS)


@intrinsic
def opaque(_: Any, count: Any) -> Any:
    """A loop's counter or end, hidden from the compiler, which would take long to unroll the loop to no gain."""

    def emit(_: Any, builder: Any, __: Any, args: Any) -> Any:
        return builder.asm(ir.FunctionType(args[0].type, [args[0].type]), "", "=r,0", args, side_effect=False)

    return types.intp(types.intp), emit


def _lanewise(builder: Any, name: str, vector: Any, needed: Any) -> Any:
    """Call a function of the C library on the lanes that need it; the others get 0."""
    function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(DOUBLE, [DOUBLE]), name)
    result = cgutils.alloca_once(builder, VECTOR)
    builder.store(filled(Sum, 0.0), result)
    with (
        cgutils.for_range(builder, INT(LANES)) as lane,
        builder.if_then(builder.extract_element(needed, lane.index)),
    ):
        value = builder.call(function, [builder.extract_element(vector, lane.index)])
        builder.store(builder.insert_element(builder.load(result), value, lane.index), result)
    return builder.load(result)


def _add(builder: Any, ring: type[Ring | Integers], a: Any, b: Any) -> Any:
    if ring is Integers:
        return builder.add(a, b)
    if ring in _PROBABILITIES:
        return builder.fadd(a, b, flags=("contract",))
    a_is_larger = builder.fcmp_ordered(">", a, b)
    larger = builder.select(a_is_larger, a, b)
    if ring is Max:
        return larger
    gap = builder.fsub(builder.select(a_is_larger, b, a), larger)
    matters = builder.fcmp_ordered(">", gap, filled(ring, -40.0))
    return builder.fadd(larger, _lanewise(builder, "log1p", _lanewise(builder, "exp", gap, matters), matters))


def _multiply(builder: Any, ring: type[Ring], a: Any, b: Any) -> Any:
    return builder.fmul(a, b, flags=("contract",)) if ring in _PROBABILITIES else builder.fadd(a, b)


def _define(operators: list[Callable[..., Any]], operation: Callable[..., Any]) -> None:
    """An `overload` would compile a function for each operator and ring, and call it for each use."""

    def result_type(_: Any) -> Any:
        return lambda a, b: a if isinstance(a, Lanes) and a == b else None

    def emit(_: Any, builder: Any, signature: Any, args: Any) -> Any:
        return operation(builder, signature.return_type.ring, *args)

    for symbol in operators:
        type_callable(symbol)(result_type)
        lower_builtin(symbol, Lanes, Lanes)(emit)


_define([operator.add, operator.iadd], _add)
_define([operator.mul, operator.imul], _multiply)
_define([operator.and_], lambda builder, _, a, b: builder.and_(a, b))
