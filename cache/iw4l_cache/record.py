"""What every record is made of.

A record is a msgspec struct of numbers, text, enums, tuples, dicts, other records and numpy arrays. A pack
stores it as JSON, with each array moved to the pool of its row type. Records are never changed once made
(`msgspec.structs.replace` gives a variant), and refer to each other by name or by row.

    CORNER = row_type("corner", position=("f4", 3), material="u2")

    class Shape(Asset):
        TYPE = "shape"
        corners: Annotated[np.ndarray, Rows(CORNER)]
        triangles: Annotated[np.ndarray, Rows("u2", 3)] = no_rows("u2", 3)
"""

from collections.abc import Iterable
from functools import cache
from typing import Annotated, Any, ClassVar, get_type_hints

import msgspec
import numpy as np
from numpy.typing import DTypeLike

from iw4l_cache.errors import DataError

Vec3 = tuple[float, float, float]
Vec4 = tuple[float, float, float, float]

# A pack's pools by name. Plain numbers pool by their numpy name; `row_type` adds the rest.
ROW_TYPES: dict[str, np.dtype] = {
    np.dtype(code).name: np.dtype(code) for code in ("u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8")
}


def row_type(pool: str, /, **columns: Any) -> np.dtype:
    """Declare a table's columns. Rows are packed, since padding would put stray bytes into digests."""
    ROW_TYPES[pool] = np.dtype(list(columns.items()))
    return ROW_TYPES[pool]


class Rows:
    """Annotates an array field with its element type and the shape of one row."""

    def __init__(self, dtype: DTypeLike, *shape: int) -> None:
        self.dtype = np.dtype(dtype)
        self.shape = shape


Bytes = Annotated[np.ndarray, Rows("u1")]


def no_rows(dtype: DTypeLike, *shape: int) -> Any:
    """The default of an array field that may be left empty."""
    return msgspec.field(default_factory=lambda: np.zeros((0, *shape), dtype))


class Record(msgspec.Struct, eq=False):
    """A part of an asset."""

    def __post_init__(self) -> None:
        for field, rows in array_fields(type(self)):
            array = getattr(self, field)
            if array.dtype != rows.dtype or array.shape[1:] != rows.shape:
                raise DataError(
                    f"{type(self).__name__}.{field} holds {array.dtype} {array.shape}, "
                    f"not rows of {rows.dtype} {rows.shape}"
                )


class Asset(Record):
    """What a pack lists. Its name keeps its case, and is looked up without regard to it."""

    TYPE: ClassVar[str]
    name: str

    def check(self) -> None:
        """Raise DataError unless every index is in range. Runs on writing and on reading, ahead of any kernel."""

    def uses(self) -> Iterable[tuple[str, str]]:
        """The (type, name) of each asset that this one refers to."""
        return ()


@cache
def array_fields(record: type[Record]) -> tuple[tuple[str, Rows], ...]:
    hints = get_type_hints(record, include_extras=True)
    return tuple(
        (field, note)
        for field, hint in hints.items()
        for note in getattr(hint, "__metadata__", ())
        if isinstance(note, Rows)
    )


def vec3(values: Any) -> Vec3:
    x, y, z = values
    return float(x), float(y), float(z)


def vec4(values: Any) -> Vec4:
    x, y, z, w = values
    return float(x), float(y), float(z), float(w)


def distinct_uses(uses: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """For `Asset.uses`: each (type, name) once, less those whose name is empty."""
    return [(kind, name) for kind, name in dict.fromkeys(uses) if name]


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise DataError(complaint)


def check_indices(what: str, indices: np.ndarray, count: int, *, optional: bool = False) -> None:
    """Every index must name one of `count` rows; an optional one may be -1."""
    if indices.size and (int(indices.max()) >= count or int(indices.min()) < -optional):
        raise DataError(f"{what}: an index lies outside the {count:,} rows that there are")


def check_spans(what: str, first: np.ndarray, length: np.ndarray, count: int) -> None:
    """Every run of `length` rows from `first` must lie within `count` rows."""
    if first.size and (min(first.min(), length.min()) < 0 or (first.astype(np.int64) + length).max() > count):
        raise DataError(f"{what}: a range lies outside the {count:,} rows that there are")
