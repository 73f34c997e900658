"""Sixteen floats held in registers, as a value that Numba kernels can do arithmetic on.

An echo is a matrix product followed by a little arithmetic on each result. A BLAS writes every
product to memory first, and rounds differently for each shape of block. With lanes, the whole
formula is finished in registers, and a frame's result does not depend on its block. LLVM maps the
lanes to whatever vectors the processor has.

Only MINERVA2's `echoes` uses this. The BLAS takes longer over the products alone than that does
over the whole echo.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from stores.support.arrays import Array

WIDTH = 16
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(name="Lanes")


_LANES = _Lanes()
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def aligned(*shape: int) -> Array:
    """An empty float32 array in which no lanes straddle two lines of the cache."""
    size = math.prod(shape)
    room = np.empty(size + WIDTH, np.float32)
    return room[-room.ctypes.data // room.itemsize % WIDTH :][:size].reshape(shape)


def _widened(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    """Lanes as they are, or a number copied to every lane."""
    if kind == _LANES:
        return value
    number = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(_VECTOR(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))


def _lanewise(emit: Callable[..., Any]) -> Any:
    """An operation on two operands, each lanes or a number, from the code that it emits."""

    def typed(_: Any, left: Any, right: Any) -> Any:
        def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            operands = zip(values, signature.args, strict=True)
            return emit(builder, *(_widened(context, builder, *each) for each in operands))

        return _LANES(left, right), code

    return intrinsic(typed)


def _define(symbol: Any, instruction: str) -> None:
    operation = _lanewise(lambda b, x, y: getattr(b, instruction)(x, y, flags=("contract",)))

    def choose(left: Any, right: Any) -> Any:
        return (lambda left, right: operation(left, right)) if _LANES in (left, right) else None

    overload(symbol, strict=False)(choose)


_define(operator.add, "fadd")
_define(operator.mul, "fmul")
larger = _lanewise(lambda b, x, y: b.select(b.fcmp_ordered(">", x, y), x, y))


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, values[0])
    return builder.bitcast(builder.gep(array.data, [values[1]]), _VECTOR.as_pointer())


def _is_flat(array: Any) -> bool:
    return bool(array.dtype == types.float32 and array.layout == "C")


def _spread(_: Any, number: Any) -> Any:
    """A number in every lane."""
    return _LANES(number), lambda c, b, signature, values: _widened(c, b, values[0], number)


def _load(_: Any, array: Any, offset: Any) -> Any:
    """`array.flat[offset : offset + WIDTH]`, unchecked."""

    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4)

    return (_LANES(array, types.intp), code) if _is_flat(array) else None


def _store(_: Any, array: Any, offset: Any, lanes: Any) -> Any:
    """`array.flat[offset : offset + WIDTH] = lanes`, unchecked."""

    def code(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=4)

    return (types.none(array, types.intp, _LANES), code) if _is_flat(array) else None


def _root(_: Any, lanes: Any) -> Any:
    """The square root of each lane."""

    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR])
        name = f"llvm.sqrt.v{WIDTH}f32"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)

    return _LANES(_LANES), code


spread, load, store, root = map(intrinsic, (_spread, _load, _store, _root))
