"""Machine code on disk: reused while it is right, never once it is stale, and compiled ahead by helpers."""

import ast
import os
import shutil
import sys
import time
from pathlib import Path

import pytest

import iw4l_cache
import iw4l_converter
import iw4l_player
from iw4l_cache.native.fingerprints import imported_by
from iw4l_cache.precompiling import KEPT_SECONDS
from tests.commands import run

SOURCES = {
    "__init__": "",
    "constants": "BONUS = 1\n",
    "callee": """
from iw4l_cache.native.linking import subroutine
from iw4l_toy.constants import BONUS

@subroutine
def scaled(number: int) -> int:
    return number * 10 + BONUS
""",
    "caller": """
from iw4l_cache.kernels import kernel
from iw4l_toy.callee import scaled

@kernel
def answer(number: int) -> int:
    return scaled(number)
""",
    "other": """
import numpy as np
from iw4l_cache.kernels import kernel

@kernel
def first(values: np.ndarray, pair: tuple[float, float]) -> float:
    return values[0, 0] + pair[1]
""",
    "indexing": """
from iw4l_cache.kernels import kernel
from iw4l_cache.native.structs import Array, i32, span

@kernel
def move(numbers: Array[i32], first: int, length: int, source: int, target: int) -> None:
    numbers[target] = span(numbers, first, length)[source]
""",
}
# Each script ends by saying whether it needed the compiler.
ANSWER = "import sys; from iw4l_toy.caller import answer; print(answer(2), int('numba' in sys.modules))"
AHEAD = """
import sys
import numpy as np
from iw4l_cache.compiling import watchers
from iw4l_cache.precompiling import precompile
from iw4l_toy.caller import answer
from iw4l_toy.other import first

with watchers.including(print):
    precompile([{"iw4l_toy.caller": {}}, {"iw4l_toy.other": {"values": ("float32", 2)}}])
print(answer(2), first(np.ones((1, 1), np.float32), (0.0, 2.0)))
print(int("numba" in sys.modules))
"""
MOVES = """
from iw4l_cache.native.structs import Array, i32
from iw4l_toy.indexing import move

for arguments in {}:
    try:
        print(move(Array.of(i32, 4), *arguments))
    except IndexError as error:
        print(error)
"""


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """A package with kernels, and an empty folder for their machine code."""
    package = tmp_path / "iw4l_toy"
    package.mkdir()
    for name, source in SOURCES.items():
        (package / f"{name}.py").write_text(source)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("IW4L_COMPILED_DIR", str(tmp_path / "compiled"))
    return package


def printed(script):
    return run([sys.executable, "-c", script]).stdout.splitlines()


def test_an_edited_callee_or_constant_is_never_served_stale(toy):
    assert printed(ANSWER) == ["21 1"]
    assert printed(ANSWER) == ["21 0"]
    (toy / "callee.py").write_text(SOURCES["callee"].replace("* 10", "* 100"))
    assert printed(ANSWER) == ["201 1"]
    (toy / "constants.py").write_text("BONUS = 55\n")
    assert printed(ANSWER) == ["255 1"]


def test_a_damaged_file_or_another_toolchain_compiles_again(toy):
    assert printed(ANSWER) == ["21 1"]
    (file,) = (toy.parent / "compiled").rglob("*.code")
    whole = file.read_bytes()
    file.write_bytes(whole[:100] + bytes(len(whole) - 100))  # As a power cut may leave it.
    assert printed(ANSWER) == ["21 1"] and file.read_bytes() == whole
    assert printed("import numpy; numpy.__version__ += '.post1'; " + ANSWER) == ["21 1"]


def test_indices_are_checked_on_request(toy, monkeypatch):
    monkeypatch.setenv("NUMBA_BOUNDSCHECK", "1")
    inside = [(0, 4, 3, 3), (3, 1, 0, 0)]
    outside = [(3, 2, 0, 0), (5, 1, 0, 0), (-1, 2, 1, 0), (1, 2, 2, 0), (1, 2, -1, 0), (0, 4, 0, 4)]
    refusal = "an index is out of range in iw4l_toy.indexing.move"
    assert printed(MOVES.format(inside + outside)) == ["None"] * len(inside) + [refusal] * len(outside)


def test_fingerprints_follow_every_import_that_runs_with_its_module():
    def imports(node):
        if isinstance(node, ast.Import):
            yield from (name.name for name in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (node.module, *(f"{node.module}.{name.name}" for name in node.names))
        elif not isinstance(node, ast.FunctionDef | ast.expr):
            for_mypy = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
            for child in node.orelse if for_mypy else ast.iter_child_nodes(node):
                yield from imports(child)

    files = {
        ".".join(path.relative_to(folder.parent).with_suffix("").parts): path
        for folder in (Path(package.__file__).parent for package in (iw4l_cache, iw4l_converter, iw4l_player))
        for path in folder.rglob("*.py")
    }
    assert len(files) > 300
    for path in files.values():
        parsed = {files[name] for name in imports(ast.parse(path.read_bytes())) if name in files}
        assert parsed <= imported_by(path), path


def test_an_install_that_is_moved_does_not_compile_again(toy, monkeypatch):
    assert printed(ANSWER) == ["21 1"]
    shutil.move(toy, toy.parent / "elsewhere" / toy.name)
    monkeypatch.setenv("PYTHONPATH", str(toy.parent / "elsewhere"), prepend=os.pathsep)
    assert printed(ANSWER) == ["21 0"]


def test_without_a_folder_for_machine_code_kernels_still_run_and_are_never_stale(toy):
    (toy.parent / "compiled").write_text("a file where the folder should be")
    done = run([sys.executable, "-c", AHEAD])
    assert "21 3.0" in done.stdout and done.stderr.count("IW4L_COMPILED_DIR") == 1
    (toy / "constants.py").write_text("BONUS = 55\n")
    assert printed(ANSWER) == ["75 1"]


def test_helpers_compile_ahead_once_and_old_versions_go(toy):
    kernels = toy.parent / "compiled/kernels"
    ages = {"caller-" + "a" * 16: 3, "caller-" + "b" * 16: 2, "caller-" + "c" * 16: 0.2}
    ages |= {"caller-" + "d" * 16: 0.1, "unused-" + "a" * 16: 9, "not ours": 9}
    for name, age in ages.items():
        (kernels / name).mkdir(parents=True)
        os.utime(kernels / name, (time.time() - age * KEPT_SECONDS,) * 2)

    cold = printed(AHEAD)
    assert "0 of 2" in cold[0] and cold[-3:] == ["", "21 3.0", "0"]
    assert not any("caller" in line or "other" in line for line in cold), "the parent compiled"
    assert [name for name in ages if not (kernels / name).exists()] == list(ages)[:2]
    assert printed(AHEAD) == ["21 3.0", "0"]


def test_without_helpers_the_caller_compiles(toy):
    lines = printed("import sys; sys.executable = 'no such program'" + AHEAD)
    assert "Compiling caller" in "".join(lines) and lines[-2:] == ["21 3.0", "1"]
