"""The one way in which a function becomes a kernel.

Left alone, Numba optimises every function, gives it machine code and a wrapper for Python, and does all that
again for each constant that it is called with. Most kernels are only ever built into others. Here those
parts stop at simplified LLVM code, and only the entry that Python calls is finished, as one piece.
"""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, cast

from llvmlite import binding
from numba.core import codegen, compiler, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys

from planted.kernels import cache

# `fastmath` is stated because a kernel would otherwise inherit it from whichever caller compiled it first.
SETTINGS: dict[str, object] = {"nopython": True, "nogil": True, "error_model": "numpy", "fastmath": False}
SETTINGS["no_cfunc_wrapper"] = True  # nothing calls a kernel from C, and each wrapper takes time to compile
_borrowers: set[Callable[..., Any]] = set()


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile with IEEE arithmetic, in the order written."""
    return cast(Function, _Entry(function, SETTINGS))


def vector_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile with leave to reorder sums and fuse products, so that reductions use vector lanes."""
    return cast(Function, _Entry(function, SETTINGS | {"fastmath": {"reassoc", "contract", "nsz"}}))


def inline_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile into each caller: for the few lines at the heart of a loop."""
    return cast(Function, _Entry(function, SETTINGS | {"forceinline": True}))


def borrowing[Function: Callable[..., Any]](function: Function) -> Function:
    """Mark a function that makes no array, and gets none from a kernel, so that it counts no references.

    Each count is an atomic operation, and on a small graph a step of Lanczos would spend much time on them.
    """
    _borrowers.add(function)
    return function


class _Cached(CPUDispatcher):  # type: ignore[misc]
    """A function whose signatures are each compiled once, by whichever process first needs them."""

    def __init__(self, function: Callable[..., Any], options: dict[str, object]) -> None:
        super().__init__(function, targetoptions=options)

    @global_compiler_lock  # type: ignore[untyped-decorator]
    def compile(self, sig: tuple[Any, ...]) -> Any:
        if sig not in self.overloads:
            rtsys.initialize(self.targetctx)  # the rest of Numba's start-up is needed only to compile
            path = cache.path_of(self.py_func, (type(self).__name__, [str(kind) for kind in sig]))
            if not self._load(sig, cache.read(path)):
                with cache.turn(path):
                    if not self._load(sig, cache.read(path)):
                        with _frugally(self.targetctx.codegen()):
                            super().compile(sig)
                        cache.write(path, self._stored(self.overloads[sig]))
        return self.overloads[sig].entry_point

    def _load(self, sig: tuple[Any, ...], stored: Any) -> bool:
        if stored is not None:
            result = compiler.CompileResult._rebuild(self.targetctx, *stored)
            self.targetctx.insert_user_function(result.entry_point, result.fndesc, [result.library])
            self.add_overload(result)
            self._cache_hits[sig] += 1
        return stored is not None

    def _stored(self, result: Any) -> Any:
        return result._replace(type_annotation="")._reduce()


class _Part(_Cached):
    """A kernel as other kernels call it."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        return super().get_call_template([types.misc.unliteral(kind) for kind in args], kws)


class _Entry(_Cached):
    """A kernel as Python calls it."""

    def __init__(self, function: Callable[..., Any], options: dict[str, object]) -> None:
        super().__init__(function, options)
        self._part = _Part(
            function, options | {"no_cpython_wrapper": True, "_nrt": function not in _borrowers}
        )

    @property
    def _numba_type_(self) -> Any:
        return types.Dispatcher(self._part)

    def _stored(self, result: Any) -> Any:
        """Nothing is built from an entry, so of its LLVM code, which is slow to load, only the name stays."""
        (name, kind, (machine_code, _)), *rest = super()._stored(result)
        stub = f'define void @"{result.fndesc.llvm_cpython_wrapper_name}"() {{ ret void }}'
        return (name, kind, (machine_code, binding.parse_assembly(stub).as_bitcode())), *rest


class _Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Code that is optimised as a whole, and becomes machine code, only if Python can call it."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration and not function.name.startswith("cfunc."):
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)

    def _optimize_final_module(self) -> None:
        functions = list(self.get_defined_functions())
        if any(function.name.startswith("_ZN7cpython") for function in functions):
            super()._optimize_final_module()
            return
        self._shared_module = self._final_module.clone()
        for function in functions:
            if function.linkage == binding.Linkage.external:
                self._shared_module.get_function(function.name).linkage = "linkonce_odr"
            function.linkage = "available_externally"  # for which LLVM emits nothing


@contextmanager
def _frugally(generator: Any) -> Iterator[None]:
    """With such libraries, and without the garbage collector's searches of all that Numba keeps."""
    library, collecting = generator._library_class, gc.isenabled()
    generator._library_class = _Library
    gc.disable()
    try:
        yield
    finally:
        generator._library_class = library
        if collecting:
            gc.enable()
