"""A hash of all the source that a kernel can depend on. numba's own cache notices only edits to one file."""

import hashlib
import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

_COMPILER = Path(__file__).with_name("compiler.py")
_LOADER = Path(__file__).parent.with_name("kernels.py")  # It has no say in what is compiled.
# Imports inside functions do not count, since a kernel sees only its module's globals. Parsing would take 50
# times as long; a test holds that these patterns find the same in the project's own files.
_FROM = re.compile(rb"\nfrom (iw4l_[\w.]+) import (\([^)]*\)|.*)")
_PLAIN = re.compile(rb"\nimport (iw4l_[\w.]+)()")


@cache
def fingerprint(module: Path) -> str:
    """Of a source file, the compiler, and all the project's files that they import, directly or not."""
    reached, pending = {module, _COMPILER}, [module, _COMPILER]
    while pending:
        found = imported_by(pending.pop()) - reached - {_LOADER}
        reached |= found
        pending += found
    return hashlib.sha256(b"".join(sorted(map(_digest, reached)))).hexdigest()[:16]


@cache
def imported_by(module: Path) -> frozenset[Path]:
    source = b"\n" + _source(module)
    lines = _FROM.findall(source) + _PLAIN.findall(source)
    return frozenset(path for origin, names in lines for path in _files(origin.decode(), names.decode()))


def _files(origin: str, names: str) -> list[Path]:
    """`from origin import names` names one module, or a package and modules of it."""
    modules = [origin] if _file(origin) else [f"{origin}.{name}" for name in ("__init__", *re.findall(r"\w+", names))]
    return [path for path in map(_file, modules) if path]


@cache
def _file(module: str) -> Path | None:
    package, *parts = module.split(".")
    path = _package_folder(package) / f"{'/'.join(parts)}.py"
    return path if path.is_file() else None


@cache
def _package_folder(package: str) -> Path:
    spec = find_spec(package)
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).parent


@cache
def _source(module: Path) -> bytes:
    return module.read_bytes()


@cache
def _digest(module: Path) -> bytes:
    return hashlib.sha256(_source(module)).digest()
