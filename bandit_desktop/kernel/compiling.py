"""Lets compiled code call plain functions and the methods of plain NamedTuples.

Simulation state is made of *records*: NamedTuples of numbers, arrays and other records. Their
methods stay ordinary Python, and Numba inlines them into the one loop that the engine compiles.
"""

import inspect
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import config, types
from numba.extending import lower_builtin, overload, type_callable
from numpy.typing import ArrayLike, NDArray

from .pipeline import HelperCompiler, LoopCompiler, overload_record_method

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Record = TypeVar("Record")
Function = TypeVar("Function", bound=Callable[..., Any])

# Counting references to arrays costs several times the work of a pull, so it is off, and with it
# allocation. Users' policies run in a bounds-checked process, where they may allocate.
OPTIONS = {
    "_nrt": bool(config.BOUNDSCHECK),
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "pipeline_class": LoopCompiler,
}
HELPER = OPTIONS | {"pipeline_class": HelperCompiler, "no_cpython_wrapper": True}
INLINED = HELPER | {"forceinline": True}

_defaults: dict[str, Callable[..., Any]] = {}


def _with_options(**options: object) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        overload(function, jit_options=options, strict=False)(lambda *arguments: function)
        return function

    return register


def compiled(function: Function) -> Function:
    """Make a function callable from compiled code, which inlines it."""
    return _with_options(**INLINED)(function)


# For code off the hot path: one copy compiles faster than one at each call.
compiled_apart = _with_options(**HELPER)
# For scans of arrays that hold no NaN, a promise that lets the compiler use vector instructions.
vectorised = _with_options(**INLINED, fastmath={"nnan", "nsz", "reassoc"})


def rarely(condition: Any) -> bool:
    """The condition, with a hint that keeps its branch out of the way of the hot path."""
    return bool(condition)


@type_callable(rarely)  # type: ignore[untyped-decorator]
def _type_rarely(context: Any) -> Any:
    return lambda condition: types.boolean


@lower_builtin(rarely, types.Boolean)  # type: ignore[untyped-decorator]
def _lower_rarely(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    bit = arguments[0].type
    expect = builder.module.declare_intrinsic(
        "llvm.expect", [bit], ir.FunctionType(bit, [bit, bit])
    )
    return builder.call(expect, [arguments[0], bit(0)])


def default_method(function: Function) -> Function:
    """Stand in for the method of this name on records that leave it out."""
    _defaults[function.__name__] = function
    _expose(function.__name__)
    return function


def expose_methods(record_type: type) -> None:
    """Make the methods of a record callable from compiled code."""
    for name, method in vars(record_type).items():
        if inspect.isfunction(method) and not name.startswith("__"):
            _expose(name)


@cache
def _expose(name: str) -> None:
    def find(self: Any, *arguments: Any) -> Any:
        return getattr(self.instance_class, name, _defaults.get(name))

    overload_record_method(name, find, INLINED)


def records_in(value: object) -> Iterator[tuple[Any, ...]]:
    """A record and all the records nested in it."""
    if isinstance(value, tuple):
        yield value
        for field in value:
            yield from records_in(field)


def constant(values: ArrayLike, dtype: type = np.float64) -> NDArray[Any]:
    """An array that no run changes, which the engine shares between runs and never copies."""
    array: NDArray[Any] = np.array(values, dtype, order="C")
    array.flags.writeable = False
    return array


def cell(value: float = 0.0) -> Floats:
    """A number that a record can change, as `record.field[0]`."""
    return np.full(1, value, np.float64)


def int_cell(value: int = 0) -> Ints:
    """A whole number that a record can change, as `record.field[0]`."""
    return np.full(1, value, np.int64)


def map_arrays(record: Record, change: Callable[[NDArray[Any]], Any]) -> Record:
    """The record with each array replaced, in order, except the constant ones."""
    mapped: Any = record
    if isinstance(record, tuple):
        fields = [map_arrays(field, change) for field in record]
        mapped = getattr(record, "_make", tuple)(fields)
    elif isinstance(record, np.ndarray) and record.flags.writeable:
        mapped = change(record)
    return cast(Record, mapped)
