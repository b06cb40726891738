"""A numba type that holds one chart cell for eight sentences, and adds and multiplies in a semiring.

It is a plain LLVM vector, which each processor lowers to the widest instructions that it has.
Arrays of cells are flat: lane `l` of cell `c` is at `c * LANES + l`.
"""

import operator
from collections.abc import Callable
from math import inf
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANES = 8


class Sum(NamedTuple):
    """Probabilities."""

    zero: float = 0.0
    one: float = 1.0


class Max(NamedTuple):
    """Log weights, of the best tree."""

    zero: float = -inf
    one: float = 0.0


class LogSum(NamedTuple):
    """Log probabilities: slow, but never out of range."""

    zero: float = -inf
    one: float = 0.0


Ring = Sum | Max | LogSum

_DOUBLE, _INT = ir.DoubleType(), ir.IntType(32)
_VECTOR, _PAIR = ir.VectorType(_DOUBLE, LANES), ir.VectorType(_DOUBLE, 2)


class Lanes(types.Type):
    def __init__(self, ring: type[Ring]) -> None:
        self.ring = ring
        super().__init__(f"Lanes({ring.__name__})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, _VECTOR)


def _filled(value: float) -> ir.Constant:
    return ir.Constant(_VECTOR, [value] * LANES)


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any, stride: int, kind: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [builder.mul(index, index.type(stride))]), kind.as_pointer())


def _shuffle(builder: Any, first: Any, second: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(_INT, len(picks)), picks))


def _lanewise(builder: Any, name: str, vector: Any, needed: Any) -> Any:
    """Call a function of the C library on the lanes that need it; the others get 0."""
    function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(_DOUBLE, [_DOUBLE]), name)
    result = cgutils.alloca_once(builder, _VECTOR)
    builder.store(_filled(0.0), result)
    with (
        cgutils.for_range(builder, _INT(LANES)) as lane,
        builder.if_then(builder.extract_element(needed, lane.index)),
    ):
        value = builder.call(function, [builder.extract_element(vector, lane.index)])
        builder.store(builder.insert_element(builder.load(result), value, lane.index), result)
    return builder.load(result)


@intrinsic
def zero(_: Any, ring: Any) -> Any:
    return Lanes(ring.instance_class)(ring), lambda *_: _filled(ring.instance_class().zero)


@intrinsic
def load(_: Any, ring: Any, cells: Any, cell: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, cells, args[1], args[2], LANES, _VECTOR), align=8)

    return Lanes(ring.instance_class)(ring, cells, types.intp), emit


@intrinsic
def store(_: Any, cells: Any, cell: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, cells, args[0], args[1], LANES, _VECTOR), align=8)

    return types.void(cells, types.intp, value), emit


def _rule_addresses(context: Any, builder: Any, signature: Any, args: Any) -> list[Any]:
    """Where each lane's rule is in `table`, for arguments that begin (table, rules, cell)."""
    first = _address(context, builder, signature.args[1], args[1], args[2], LANES, _INT)
    rules = [builder.zext(builder.load(builder.gep(first, [_INT(lane)])), ir.IntType(64)) for lane in range(LANES)]
    return [_address(context, builder, signature.args[0], args[0], rule, 2, _PAIR) for rule in rules]


@intrinsic
def gather(_: Any, weights: Any, rules: Any, cell: Any, ring: Any) -> Any:
    """Both columns of `weights`, at the rows that a cell of `rules` names."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        parts = [builder.load(address, align=8) for address in _rule_addresses(context, builder, signature, args)]
        while len(parts) > 2:
            joined = list(range(2 * parts[0].type.count))
            parts = [_shuffle(builder, parts[at], parts[at + 1], joined) for at in range(0, len(parts), 2)]
        columns = [_shuffle(builder, parts[0], parts[1], list(range(column, 2 * LANES, 2))) for column in (0, 1)]
        return context.make_tuple(builder, signature.return_type, columns)

    return types.UniTuple(Lanes(ring.instance_class), 2)(weights, rules, types.intp, ring), emit


@intrinsic
def scatter(_: Any, counts: Any, rules: Any, cell: Any, first: Any, second: Any) -> Any:
    """Add to both columns of `counts`, at the rows that a cell of `rules` names."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        for lane, address in enumerate(_rule_addresses(context, builder, signature, args)):
            pair = _shuffle(builder, args[3], args[4], [lane, LANES + lane])
            builder.store(builder.fadd(builder.load(address, align=8), pair), address, align=8)

    return types.void(counts, rules, types.intp, first, second), emit


@intrinsic
def probability(_: Any, value: Any) -> Any:
    """Leave the ring. A lane that overflowed, and so is NaN, gives 0."""

    def emit(_: Any, builder: Any, __: Any, args: Any) -> Any:
        positive = builder.fcmp_ordered(">", args[0], _filled(value.ring().zero))
        if value.ring is Sum:
            return builder.select(positive, args[0], _filled(0.0))
        return _lanewise(builder, "exp", args[0], positive)

    return Lanes(Sum)(value), emit


@intrinsic
def unless_left_behind(_: Any, value: Any, head: Any, child: Any, end: Any) -> Any:
    """`value`, or zero where the child is in its head's fragment and the end of its subtree is not."""

    def emit(_: Any, builder: Any, __: Any, args: Any) -> Any:
        barred = builder.and_(
            builder.fcmp_ordered("==", args[1], args[2]), builder.fcmp_ordered("!=", args[1], args[3])
        )
        return builder.select(barred, _filled(value.ring().zero), args[0])

    return value(value, head, child, end), emit


def _add(builder: Any, ring: type[Ring], a: Any, b: Any) -> Any:
    if ring is Sum:
        return builder.fadd(a, b, flags=("contract",))
    a_is_larger = builder.fcmp_ordered(">", a, b)
    larger = builder.select(a_is_larger, a, b)
    if ring is Max:
        return larger
    gap = builder.fsub(builder.select(a_is_larger, b, a), larger)
    matters = builder.fcmp_ordered(">", gap, _filled(-40.0))
    return builder.fadd(larger, _lanewise(builder, "log1p", _lanewise(builder, "exp", gap, matters), matters))


def _multiply(builder: Any, ring: type[Ring], a: Any, b: Any) -> Any:
    return builder.fmul(a, b, flags=("contract",)) if ring is Sum else builder.fadd(a, b)


def _define(operators: list[Callable[..., Any]], operation: Callable[..., Any]) -> None:
    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        return a(a, b), lambda _, builder, __, args: operation(builder, a.ring, *args)

    def on_lanes(a: Any, b: Any) -> Any:
        def implementation(a: Any, b: Any) -> Any:
            return apply(a, b)

        return implementation if isinstance(a, Lanes) and a == b else None

    for symbol in operators:
        overload(symbol, jit_options={"forceinline": True})(on_lanes)


_define([operator.add, operator.iadd], _add)
_define([operator.mul, operator.imul], _multiply)
