"""How this project compiles with numba.

Compiled code releases the GIL, cannot allocate (callers pass every buffer), divides as IEEE 754 does and
checks no bounds. numba's own disk cache notices only edits to the file that defines a function, so each
module's machine code is filed under a fingerprint of every source that the module imports.

What a kernel calls is marked with `iw4l_cache.native.linking.subroutine`.
"""

import hashlib
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import entrypoints
from numba.core.caching import CompileResultCacheImpl, FunctionCache, UserProvidedCacheLocator
from numba.core.runtime import rtsys

from iw4l_cache.places import compiled_folder

Function = TypeVar("Function", bound=Callable[..., Any])


# No kernel needs a plug-in, and looking for them reads every package.
entrypoints._already_initialized = True
_IMPORT = re.compile(r"^from (iw4l_[\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)


class _Locator(UserProvidedCacheLocator):
    """Files machine code by fingerprint alone, so that an install that is moved does not compile again."""

    def __init__(self, function: Any, file: str) -> None:
        super().__init__(function, file)
        self._cache_path = str(compiled_folder() / "kernels" / f"{Path(file).stem}-{fingerprint(Path(file))}")

    @classmethod
    def from_function(cls, function: Any, file: str) -> "_Locator":
        return cls(function, file)


class _Files(CompileResultCacheImpl):
    _locator_classes = (_Locator,)  # numba's fallbacks know no fingerprint, and would serve stale code.


class _Cache(FunctionCache):
    _impl_class = _Files

    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba readies its whole compiler, and imports scipy, before it looks on disk. That takes half a second."""
        rtsys.initialize(context)
        with suppress(OSError):
            return self._load_overload(signature, context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            super().save_overload(signature, compiled)
        except OSError as error:
            _warn_unkept(error.strerror)


@cache
def _warn_unkept(reason: str) -> None:
    print(
        f"Machine code cannot be kept in {compiled_folder()} ({reason}), so every start compiles it again. "
        "Name another folder in IW4L_COMPILED_DIR.",
        file=sys.stderr,
    )


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It is compiled at its first call, and kept on disk."""
    # Without reference counting, passing a tuple of arrays to a callee costs 4 ns instead of 300.
    compiled = numba.njit(nogil=True, _nrt=False, error_model="numpy", no_cfunc_wrapper=True)(function)
    compiled._cache = _Cache(function)
    return compiled


@cache
def fingerprint(module: Path) -> str:
    """A hash of a source file and of all the project's files that it imports, directly or not."""
    reached, pending = {module}, [module]
    while pending:
        found = set(_read(pending.pop())[1]) - reached
        reached |= found
        pending += found
    return hashlib.sha256(b"".join(sorted(_read(path)[0] for path in reached))).hexdigest()[:16]


@cache
def _read(module: Path) -> tuple[bytes, list[Path]]:
    """A source file's digest, and the files that its import lines name."""
    source = module.read_bytes()
    imported = []
    for origin, names in _IMPORT.findall(source.decode()):
        package, *parts = origin.split(".")
        base = _package_folder(package).joinpath(*parts)
        if base.is_dir():
            imported += [base / f"{name}.py" for name in ("__init__", *re.findall(r"\w+", names))]
        else:
            imported.append(base.with_suffix(".py"))
    return hashlib.sha256(source).digest(), [path for path in imported if path.is_file()]


@cache
def _package_folder(package: str) -> Path:
    spec = find_spec(package)
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).parent
