"""Numba's compiler, trimmed for a loop that is made of many small inlined helpers.

This is the only module that reaches into Numba's internals, and the reason why its version is
pinned. Nothing here alters what correct code computes.
"""

from collections.abc import Callable
from typing import Any

from numba import config, types
from numba.core import ir
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import LoweringPass, register_pass
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.typed_passes import AnnotateTypes, NativeLowering
from numba.core.typing.templates import infer_getattr, make_overload_method_template
from numba.extending import overload

# Making this walks through Python's built-ins, which fails on a worker while Qt is adding to them.
_CONTEXT = cpu_target.target_context


class _Pass(LoweringPass):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()


@register_pass(mutates_CFG=False, analysis_only=False)
class _UnsignedIndices(_Pass):
    """Drops the test for a negative index, which is a third of the instructions in a pull.

    So built-in compiled code never counts from the end of an array. Users' policies may.
    """

    _name = "unsigned_indices"

    def run_pass(self, state: Any) -> bool:
        for node, signature in list(state.calltypes.items()):
            indexes = isinstance(node, ir.SetItem) or getattr(node, "op", "") == "getitem"
            if indexes and isinstance(signature.args[0], types.Array):
                array, index, *value = signature.args
                del state.calltypes[node]
                state.calltypes[node] = signature.replace(args=(array, _unsigned(index), *value))
        return True


def _unsigned(index: Any) -> Any:
    if isinstance(index, types.BaseTuple):
        return types.BaseTuple.from_types([_unsigned(part) for part in index])
    return types.uintp if isinstance(index, types.Integer) else index


class _LoopLibrary(JITCodeLibrary):  # type: ignore[misc]
    """Optimises once, where Numba would do so three times, and leaves Python's way in alone."""

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if not function.is_declaration and "alwaysinline" not in function.attributes:
                function.attributes.add("noinline")
                if module.name == "wrapper":
                    function.attributes.add("optnone")
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class LoopCompiler(Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        (passes,) = super().define_pipelines()
        if not config.BOUNDSCHECK:
            passes.add_pass_after(_UnsignedIndices, AnnotateTypes)
        self.extend(passes)
        passes.finalize()
        return [passes]

    def extend(self, passes: Any) -> None:
        self.state.library = _LoopLibrary(self.state.targetctx.codegen(), "loop")
        self.state.library.enable_object_caching()


class _LinkOnlyLibrary(_LoopLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


@register_pass(mutates_CFG=False, analysis_only=False)
class _OfferForLinking(_Pass):
    _name = "offer_for_linking"

    def run_pass(self, state: Any) -> bool:
        handle = object().__dir__  # Never called: Numba only needs a built-in of its own as a key.
        state.targetctx.insert_user_function(handle, state.cr.fndesc, [state.library])
        state.cr = state.cr._replace(cfunc=handle)
        return True


class HelperCompiler(LoopCompiler):
    """Leaves optimising and machine code to the loop, where Numba would do both for every helper
    and again for each of its callers."""

    def extend(self, passes: Any) -> None:
        self.state.flags.no_compile = True
        self.state.library = _LinkOnlyLibrary(self.state.targetctx.codegen(), "helper")
        passes.add_pass_after(_OfferForLinking, NativeLowering)


def overload_record_method(name: str, find: Callable[..., Any], options: dict[str, Any]) -> None:
    """Numba's `overload_method` for all NamedTuples, made safe for classes that know nothing of
    each other: one may have a field of this name, and another a method with other arguments."""
    stock = make_overload_method_template(types.BaseNamedTuple, name, find, inline="never")

    class Lookup(stock):  # type: ignore[misc, valid-type]
        def _resolve(self, record: Any, attribute: str) -> Any:
            if attribute != name or name in record.fields:
                return None

            class Call(super()._resolve(record, attribute).template):  # type: ignore[misc]
                def generic(self, arguments: Any, keywords: Any) -> Any:
                    return super().generic(arguments, keywords).replace(pysig=None)

            return types.BoundFunction(Call, record)

    infer_getattr(Lookup)
    overload(find, jit_options=options, strict=False)(find)


def load_cached(dispatcher: Any, signature: tuple[Any, ...]) -> Callable[..., Any] | None:
    """Machine code from the disk cache. Numba would first import its whole compiler, and much of
    SciPy with it, which takes half a second."""
    with global_compiler_lock:
        rtsys.initialize(_CONTEXT)
        try:
            result = dispatcher._cache._load_overload(signature, _CONTEXT)
        except Exception:  # A file that a power cut has damaged can fail to unpickle in any way.
            dispatcher._cache.flush()
            return None
    return result.entry_point if result else None
