"""A numba type that holds one chart cell for eight sentences, and its ways to and from memory.

It is a plain LLVM vector, which each processor lowers to the widest instructions that it has.
Arrays of cells are flat: lane `l` of cell `c` is at `c * LANES + l`.
"""

from math import inf
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

LANES = 8


class Sum(NamedTuple):
    """Probabilities."""

    zero: float = 0.0
    one: float = 1.0


class SingleSum(NamedTuple):
    """Probabilities in single precision, whose cells take half the time to load."""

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


class Integers(NamedTuple):
    """Integers, for numbering rules. They have +, & and `differs`."""

    zero: int = 0
    one: int = 1


Ring = Sum | SingleSum | Max | LogSum

DOUBLE, INT = ir.DoubleType(), ir.IntType(32)
VECTOR, PAIR = ir.VectorType(DOUBLE, LANES), ir.VectorType(DOUBLE, 2)
SINGLES, INTEGERS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(ir.IntType(64), LANES)


def vector_of(ring: type[Ring | Integers]) -> ir.VectorType:
    return INTEGERS if ring is Integers else SINGLES if ring is SingleSum else VECTOR


class Lanes(types.Type):
    """The type of a cell in a register. Its ring gives + and * their meaning."""

    def __init__(self, ring: type[Ring | Integers]) -> None:
        self.ring = ring
        super().__init__(f"Lanes({ring.__name__})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, vector_of(lanes.ring))


def filled(ring: type[Ring | Integers], value: float) -> ir.Constant:
    """A constant with one value in every lane."""
    return ir.Constant(vector_of(ring), [value] * LANES)


def shuffle(builder: Any, first: Any, second: Any, picks: list[int]) -> Any:
    """The picked lanes of two vectors, which are numbered end to end."""
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(INT, len(picks)), picks))


def address_in(context: Any, builder: Any, array_type: Any, array: Any, index: Any, stride: int, kind: Any) -> Any:
    """A pointer of type `kind` to item `index * stride` of an array."""
    data = context.data_model_manager[array_type].get(builder, array, "data")
    return builder.bitcast(builder.gep(data, [builder.mul(index, index.type(stride))]), kind.as_pointer())


@intrinsic
def lane_of(_: Any, cells: Any, cell: Any, lane: Any) -> Any:
    """One lane of a cell, as a plain number."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = address_in(context, builder, cells, args[0], args[1], LANES, context.get_data_type(cells.dtype))
        return builder.load(builder.gep(first, [args[2]]))

    return cells.dtype(cells, types.intp, types.intp), emit


@intrinsic
def set_lane(_: Any, cells: Any, cell: Any, lane: Any, value: Any) -> Any:
    """Write one lane of a cell."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        first = address_in(context, builder, cells, args[0], args[1], LANES, context.get_data_type(cells.dtype))
        builder.store(args[3], builder.gep(first, [args[2]]))

    return types.void(cells, types.intp, types.intp, cells.dtype), emit


@intrinsic
def load(_: Any, ring: Any, cells: Any, cell: Any) -> Any:
    """All lanes of a cell, as a value of the ring."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = context.get_value_type(signature.return_type)
        return builder.load(address_in(context, builder, cells, args[1], args[2], LANES, vector), align=4)

    return Lanes(ring.instance_class)(ring, cells, types.intp), emit


@intrinsic
def store(_: Any, cells: Any, cell: Any, value: Any) -> Any:
    """Write all lanes of a cell."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        vector = ir.VectorType(context.get_data_type(cells.dtype), LANES)
        narrowed = args[2] if args[2].type == vector else builder.trunc(args[2], vector)
        builder.store(narrowed, address_in(context, builder, cells, args[0], args[1], LANES, vector), align=4)

    return types.void(cells, types.intp, value), emit


def _rule_addresses(context: Any, builder: Any, signature: Any, args: Any) -> list[Any]:
    """Where each lane's rule is in `table`, for arguments that begin (table, rules, cell)."""
    first = address_in(context, builder, signature.args[1], args[1], args[2], LANES, INT)
    rules = [builder.zext(builder.load(builder.gep(first, [INT(lane)])), ir.IntType(64)) for lane in range(LANES)]
    return [address_in(context, builder, signature.args[0], args[0], rule, 1, PAIR) for rule in rules]


@intrinsic
def gather(_: Any, weights: Any, rules: Any, cell: Any, ring: Any) -> Any:
    """Both columns of `weights`, where a cell of `rules` names each row by its place in the flat table."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pairs = [builder.load(address, align=8) for address in _rule_addresses(context, builder, signature, args)]
        # Joined in this order, no shuffle crosses the halves of a 256-bit register.
        a, b, c, d = (shuffle(builder, pairs[at], pairs[at + 2], [0, 1, 2, 3]) for at in (0, 1, 4, 5))
        columns = [
            shuffle(builder, shuffle(builder, a, b, picks), shuffle(builder, c, d, picks), list(range(LANES)))
            for picks in ([0, 4, 2, 6], [1, 5, 3, 7])
        ]
        narrowed = [builder.fptrunc(column, vector_of(ring.instance_class)) for column in columns]
        return context.make_tuple(builder, signature.return_type, narrowed)

    return types.UniTuple(Lanes(ring.instance_class), 2)(weights, rules, types.intp, ring), emit


@intrinsic
def scatter(_: Any, counts: Any, rules: Any, cell: Any, first: Any, second: Any) -> Any:
    """Add to both columns of `counts`, at the rows that a cell of `rules` names."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        columns = builder.fpext(args[3], VECTOR), builder.fpext(args[4], VECTOR)
        for lane, address in enumerate(_rule_addresses(context, builder, signature, args)):
            pair = shuffle(builder, *columns, [lane, LANES + lane])
            builder.store(builder.fadd(builder.load(address, align=8), pair), address, align=8)

    return types.void(counts, rules, types.intp, first, second), emit
