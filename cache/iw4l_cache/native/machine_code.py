"""Kernels' object files: kept on disk with a checksum, and linked into this process by LLVM."""

import ctypes
import hashlib
import os
import sys
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import llvmlite
import numpy as np
from llvmlite import binding

from iw4l_cache.files import write_whole
from iw4l_cache.places import compiled_folder
from iw4l_cache.version import VERSION

_CHECKSUM_BYTES = 32
_Entry = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)  # A call through it releases the GIL.
_linking = threading.Lock()


class File:
    """Its name changes with `detail`, the processor, and the version of anything that takes part in compiling."""

    def __init__(self, folder: str, name: str, detail: str) -> None:
        key = hashlib.sha256(repr((folder, detail, _toolchain())).encode()).hexdigest()[:16]
        self.symbol = f"{name}_{key}"
        self.path = compiled_folder() / "kernels" / folder / f"{self.symbol}.code"

    def read(self) -> bytes | None:
        """None if it is absent or damaged."""
        with suppress(OSError):
            content = self.path.read_bytes()
            if content[:_CHECKSUM_BYTES] == self._checksum(content[_CHECKSUM_BYTES:]):
                return content[_CHECKSUM_BYTES:]
        return None

    def write(self, code: bytes) -> None:
        write_whole(self.path, self._checksum(code) + code, durable=False)

    def claim(self, *, wait: bool) -> AbstractContextManager[Any]:
        """Keeps other processes from compiling the same. Without waiting, it may raise TimeoutError."""
        from filelock import FileLock

        self.path.parent.mkdir(parents=True, exist_ok=True)
        return FileLock(self.path.with_suffix(".lock"), timeout=-1 if wait else 0)

    def read_or_make(self, make: Callable[[], bytes]) -> bytes:
        """The code, even where it cannot be kept."""
        with ExitStack() as claimed:
            with suppress(OSError, NotImplementedError):  # Some file systems have no locks.
                claimed.enter_context(self.claim(wait=True))
            if code := self.read():
                return code
            code = make()
            try:
                self.write(code)
            except OSError as error:
                _warn_unkept(error.strerror)
            return code

    def _checksum(self, code: bytes) -> bytes:
        return hashlib.sha256(self.symbol.encode() + code).digest()


def link(code: bytes, symbol: str) -> Callable[[Any], int]:
    """The function that an object file defines. It stays loaded for good."""
    with _linking:
        engine = _engine()
        engine.add_object_file(binding.ObjectFileRef.from_data(code))
        engine.finalize_object()
        return _Entry(engine.get_function_address(symbol))


@cache
def _engine() -> Any:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    binding.check_jit_execution()
    machine = binding.Target.from_triple(binding.get_process_triple()).create_target_machine(jit=True)
    return binding.create_mcjit_compiler(binding.parse_assembly(""), machine)


@cache
def _toolchain() -> tuple[Any, ...]:
    spec = find_spec("numba")
    assert spec is not None and spec.origin is not None
    numba_version = Path(spec.origin).with_name("_version.py").read_bytes()  # Without importing it.
    options = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
    processor = [binding.get_process_triple(), binding.get_host_cpu_name()]
    with suppress(RuntimeError):
        processor.append(binding.get_host_cpu_features().flatten())
    return (VERSION, sys.version_info[:2], np.__version__, llvmlite.__version__, numba_version, options, processor)


@cache
def _warn_unkept(reason: str) -> None:
    print(
        f"Machine code cannot be kept in {compiled_folder()} ({reason}), so every start compiles it again. "
        "Name another folder in IW4L_COMPILED_DIR.",
        file=sys.stderr,
    )
