"""Many copies of a record as one record, whose arrays have one more axis in front."""

from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload
from numba.np.arrayobj import make_array, populate_array

from .compiling import INLINED, Record, map_arrays


def stacked(record: Record, copies: int) -> Record:
    """Constant arrays are shared by all the copies."""
    return map_arrays(record, lambda array: np.repeat(array[None], copies, axis=0))


def layer(stack: Record, index: int) -> Record:
    """One of the copies, as a view. Works in compiled code too."""
    return map_arrays(stack, lambda array: array[index])


def _layer_type(stack: Any) -> Any:
    if isinstance(stack, types.Array) and stack.mutable:
        return stack.copy(ndim=stack.ndim - 1)
    if isinstance(stack, types.BaseNamedTuple):
        return types.BaseTuple.from_types(
            [_layer_type(part) for part in stack], stack.instance_class
        )
    return stack


def _emit_layer(context: Any, builder: Any, stack: Any, value: Any, index: Any) -> Any:
    result = _layer_type(stack)
    if result == stack:
        return value
    if isinstance(stack, types.BaseNamedTuple):
        fields = zip(stack, cgutils.unpack_tuple(builder, value), strict=True)
        parts = [_emit_layer(context, builder, *field, index) for field in fields]
        return context.make_tuple(builder, result, parts)
    whole, view = make_array(stack)(context, builder, value), make_array(result)(context, builder)
    strides = cgutils.unpack_tuple(builder, whole.strides)
    populate_array(
        view,
        data=cgutils.pointer_add(builder, whole.data, builder.mul(index, strides[0])),
        shape=cgutils.unpack_tuple(builder, whole.shape)[1:],
        strides=strides[1:],
        itemsize=whole.itemsize,
        meminfo=None,
    )
    return view._getvalue()


@intrinsic  # type: ignore[untyped-decorator]
def _layer(typing: Any, stack: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _emit_layer(context, builder, stack, *arguments)

    return _layer_type(stack)(stack, types.intp), emit


overload(layer, jit_options=INLINED)(lambda stack, index: lambda stack, index: _layer(stack, index))
