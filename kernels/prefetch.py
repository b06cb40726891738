"""A hint to the processor, for kernels that read all over a table that is larger than its cache."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_INT, _POINTER = ir.IntType(32), ir.IntType(8).as_pointer()
_READ, _KEEP, _DATA = _INT(0), _INT(3), _INT(1)


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to fetch `array[index]`, without waiting for it."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        kind = ir.FunctionType(ir.VoidType(), [_POINTER, _INT, _INT, _INT])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [builder.bitcast(builder.gep(data, [arguments[1]]), _POINTER), _READ, _KEEP, _DATA])

    return types.void(array, index), generate
