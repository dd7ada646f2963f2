"""From a kernel to an object file, with each subroutine optimised once, inside the kernel that calls it.

Left to itself, numba optimises and assembles every function together with all that it calls, so a routine at
the bottom of a call tree is built again for each function above it, and for each mix of integer widths that
it is called with. Here a subroutine stops at unoptimised LLVM code, and `int` and `float` mean 64 bits.
"""

from collections.abc import Iterator
from enum import EnumType
from functools import cache
from typing import TYPE_CHECKING, Any

from llvmlite import binding
from numba import types
from numba.core import compiler, entrypoints, ir
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.extending import lower_builtin

from iw4l_cache.native import entry, linking, lowering
from iw4l_cache.native.calling import NumpyKind

if TYPE_CHECKING:
    from iw4l_cache.kernels import Kernel

# No kernel needs a plug-in, and looking for them reads every package.
entrypoints._already_initialized = True

_NUMBA_RUNTIME = ("numba", "NRT_", "Py", "_Py", "_ZN")
# No kernel has a closure or a `with`, and LLVM does the inlining.
_NEEDLESS_PASSES = {
    "InlineClosureLikes",
    "InlineInlinables",
    "InlineOverloads",
    "MakeFunctionToJitFunction",
    "WithLifting",
}
_WIDENED: dict[Any, tuple[Any, Any]] = {
    int: (lowering.INTEGERS, types.int64),
    float: (lowering.REALS, types.float64),
    bool: (types.Boolean, types.boolean),
}


@global_compiler_lock
def object_code(kernel: "Kernel", arrays: tuple[NumpyKind, ...], symbol: str) -> bytes:
    """An object file that defines `symbol` alone, and needs nothing but the C library."""
    while linking.subroutines:
        _declare_subroutine(linking.subroutines.pop())
    while linking.foreign_functions:
        lowering.declare_foreign(*linking.foreign_functions.pop())
    context, kinds = cpu_target.target_context, iter(arrays)
    arguments = tuple(entry.type_of(hint, kinds) for hint in kernel.parameters.values())
    compiled = _compile(kernel.function, arguments)

    library = _Unfinished(context.codegen(), symbol)
    library.add_ir_module(entry.module(context, symbol, compiled, kernel.result))
    library.add_linking_library(compiled.library)
    module = library._get_module_for_linking()
    module.get_function(symbol).linkage = "external"
    passes, builder = context.codegen()._module_pass_manager()
    passes.run(module, builder)  # Without numba's earlier round, which serves its reference counting.
    _seal(module, symbol)
    return context.codegen()._tm.emit_object(module)


def _seal(module: Any, symbol: str) -> None:
    """Hide every name but one, and refuse what would not hold in a process without numba."""
    for value in (*module.functions, *module.global_variables):
        assert "dynamic.globals" not in value.name, f"{symbol} holds the address of a large global array"
        if value.is_declaration:
            assert not value.name.startswith(_NUMBA_RUNTIME), f"{symbol} needs numba's {value.name} to run"
        elif value.name != symbol:
            value.linkage = "internal"


class _Unfinished(JITCodeLibrary):
    def add_llvm_module(self, module: Any) -> None:
        self._final_module.link_in(module)

    def finalize(self) -> None:
        self._finalized = True

    def _reached(self, seen: set[Any]) -> Iterator[Any]:
        for library in self._linking_libraries:
            if library not in seen:
                seen.add(library)
                yield library
                if isinstance(library, _Unfinished):
                    yield from library._reached(seen)

    def _get_module_for_linking(self) -> Any:
        module = self._final_module.clone()
        # Our own come first: the linker drops those of numba's helpers that nothing refers to yet.
        for library in sorted(self._reached(set()), key=lambda found: not isinstance(found, _Unfinished)):
            ours = isinstance(library, _Unfinished)
            module.link_in(library._final_module if ours else library._get_module_for_linking(), preserve=True)
        for function in module.functions:
            if not function.is_declaration and function.linkage == binding.Linkage.external:
                function.linkage = "linkonce_odr"
        return module


class _Pipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        manager = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        manager.passes = [step for step in manager.passes if step[0].__name__ not in _NEEDLESS_PASSES]
        manager.finalize()
        return [manager]


def _fold_enums(code: Any) -> None:
    """Make `Stance.PRONE` the number that it is. As a type of its own, it would not mix with other integers."""
    known: dict[str, Any] = {}
    for block in code.blocks.values():
        for line in block.find_insts(ir.Assign):
            source = line.value
            if isinstance(source, ir.Global) and isinstance(source.value, EnumType):
                known[line.target.name] = source.value
            elif isinstance(source, ir.Expr) and source.op == "getattr" and source.value.name in known:
                found = getattr(known[source.value.name], source.attr)
                if isinstance(found, int):
                    known[line.target.name], line.value = found, ir.Const(int(found), source.loc)


@cache
def _compile(function: Any, args: tuple[Any, ...]) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    # Without reference counting, passing a tuple of arrays to a callee costs 4 ns instead of 300.
    flags.nrt, flags.error_model = False, "numpy"
    typing, target = cpu_target.typing_context, cpu_target.target_context
    library = _Unfinished(target.codegen(), function.__qualname__)
    code = compiler.run_frontend(function)
    _fold_enums(code)
    # numba's rewriting passes are slow, and only a `raise` cannot do without them.
    flags.no_rewrites = not any(isinstance(block.terminator, ir.Raise) for block in code.blocks.values())
    return compiler.compile_ir(typing, target, code, args, None, flags, {}, library=library, pipeline_class=_Pipeline)


def _declare_subroutine(function: Any) -> None:
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    hints = [_WIDENED.get(function.__annotations__.get(name), ((), None)) for name in names]

    def typer(*found: Any) -> Any:
        if len(found) != len(hints):
            return None
        args = (
            wide if isinstance(typ, narrow) and typ != types.uint64 else types.unliteral(typ)
            for typ, (narrow, wide) in zip(found, hints, strict=True)
        )
        return _compile(function, tuple(args)).signature

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        compiled = _compile(function, signature.args)
        context.add_linking_libs([compiled.library])
        return context.call_internal(builder, compiled.fndesc, signature, args)

    lowering.declare(function, typer)
    lower_builtin(function, types.VarArg(types.Any))(lower)
