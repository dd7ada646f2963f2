import math
from enum import IntEnum
from typing import Annotated, NamedTuple

import numpy as np
import pytest

from iw4l_cache import space
from iw4l_cache.errors import DataError
from iw4l_cache.kernels import kernel
from iw4l_cache.native import maths
from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.structs import Array, Struct, assign, clear, f32, flag, i16, scratch, span, u8
from iw4l_cache.native.vector import UP, Vec


class Mood(IntEnum):
    CALM = 0
    CROSS = 7


class Person(Struct):
    mood: u8
    origin: Vec
    debt: i16
    awake: flag


class Crowd(Struct):
    people: Annotated[Array[Person], 3]
    weights: Array[f32]


@subroutine
def stir(crowd: Crowd, lift: float) -> Vec:
    total, spare = 0.0, scratch(Person)
    for weight in span(crowd.weights, 1, len(crowd.weights) - 1):
        total += weight
    for person in crowd.people:
        person.origin += UP * lift - Vec(total, 0, 0) / 2
        person.debt -= 3
        person.mood, person.awake = Mood.CROSS if person.awake else person.mood + 1, not person.awake
    assign(spare, crowd.people[0])
    crowd.people[0] = crowd.people[2]
    crowd.people[2] = spare
    clear(crowd.people[1])
    return -spare.origin * spare.origin[2]


@kernel
def stir_compiled(crowd: Crowd) -> Vec:
    return stir(crowd, 2)


def crowd():
    made = Crowd(weights=np.array([100, 1, 2], "f4"))
    made.people[0] = Person(origin=(1, 2, 3), awake=True)
    return made


def test_a_subroutine_does_the_same_in_python_and_in_a_kernel():
    plain, compiled = crowd(), crowd()
    assert stir(plain, 2) == stir_compiled(compiled) == (2.5, -10, -25)
    assert plain.people.rows.tobytes() == compiled.people.rows.tobytes()
    assert compiled.people.rows[["mood", "debt", "awake"]].tolist() == [(1, -3, True), (0, 0, False), (7, -3, False)]


class Grid(NamedTuple):
    cells: np.ndarray
    corner: tuple[int, float]


@kernel
def weigh(grid: Grid, doubled: bool, at: Vec, rows: Array[f32]) -> tuple[float, bool, int]:
    if len(rows) == 0:
        raise DataError("no rows")
    total = grid.cells[1, grid.corner[0]] + grid.corner[1] + at.z + rows[len(rows) - 1]
    return total * (2 if doubled else 1), not doubled, -len(grid.cells)


def test_every_kind_of_argument_reaches_a_kernel_and_its_result_or_error_comes_back():
    cells, rows = np.arange(12, dtype="i2").reshape(3, 4), Array.of(f32, np.array([9, 0.25], "f4"))
    assert weigh(Grid(cells, (2, 0.5)), np.True_, Vec(0, 0, 100), rows) == (213.5, False, -3)
    assert weigh(Grid(cells.T, (np.uint8(2), 1)), False, UP, rows) == (11.25, True, -4)
    with pytest.raises(DataError, match="no rows"):
        weigh(Grid(cells, (2, 0.5)), True, UP, Array.of(f32, 0))
    with pytest.raises(TypeError, match="Array of f"):
        weigh(Grid(cells, (2, 0.5)), True, UP, Array.of(u8, 1))
    with pytest.raises(TypeError, match="Crowd"):
        stir_compiled(Person())


def test_python_is_kept_from_mistakes():
    with pytest.raises(AttributeError):
        Person().dept = 1
    with pytest.raises(IndexError):
        crowd().people[3]
    with pytest.raises(TypeError):
        Crowd(weights=np.zeros(3, "f8"))


def test_our_trigonometry_matches_the_librarys():
    for angle in np.linspace(-720, 720, 1153).tolist():
        y, x = math.sin(math.radians(angle)), math.cos(math.radians(angle))
        assert (maths.sine(angle), maths.cosine(angle)) == pytest.approx((y, x), abs=1e-10)
        assert maths.wrap_degrees(maths.arctangent(3 * y, 3 * x) - angle) == pytest.approx(0, abs=1e-8)


def test_rotations_match_those_of_the_bake():
    angles = 25, -130, 70
    turned = maths.rotate(maths.orientation(Vec(*angles)), Vec(1, 2, 3))
    assert tuple(turned) == pytest.approx(np.array([1, 2, 3]) @ space.axes_from_angles(angles))
    assert tuple(maths.heading(-130, 25)) == pytest.approx(space.axes_from_angles(angles)[0])
