"""All that a stored cache relies on: the columns of rows, the fields of records, enums and constants.

`python -m tests.cache.stored_format` writes it down for the current format. After a release, that may only add.
"""

import json
from enum import Enum
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from msgspec import inspect

from iw4l_cache import manifest, records
from iw4l_cache.record import ROW_TYPES, Record, array_fields
from iw4l_cache.records.catalog import ASSET_TYPES
from iw4l_cache.version import CACHE_FORMAT

FILE = Path(__file__).with_name(f"format{CACHE_FORMAT}.json")
# These give stored arrays their length or their numbers a meaning.
CONSTANTS = {
    "animation": "ROTATION_UNIT",
    "collision": "SURFACE_TYPES SURFACE_TYPE_SHIFT",
    "effect": "FLESH_COLUMNS FOREVER",
    "engine_inputs": "SLOT_COUNT",
    "lighting": "GRID_ORIGIN GRID_SPACING",
    "model": "FULL_WEIGHT",
    "navigation": "CELL RUN_UP",
}


def stored_format():
    rows = {pool: str(dtype) for pool, dtype in ROW_TYPES.items() if dtype.names}
    fields = {name: _fields(struct) for name, struct in structs().items()}
    return {"rows": rows, "fields": fields, "enums": _enums(), "constants": _constants()}


def structs():
    """The manifest, each asset type and all their parts."""
    found = {}
    pending = list(inspect.multi_type_info([manifest.Manifest, *ASSET_TYPES.values()]))
    while pending:
        kind = pending.pop()
        if isinstance(kind, inspect.StructType):
            found[_name(kind.cls)] = kind
            pending += [field.type for field in kind.fields]
        pending += _parts(kind)
    return found


def _name(struct):
    return getattr(struct, "TYPE", struct.__name__)


def _parts(kind):
    single = [getattr(kind, part) for part in ("key_type", "value_type", "item_type") if hasattr(kind, part)]
    return [*single, *getattr(kind, "types", ()), *getattr(kind, "item_types", ())]


def _fields(struct):
    pools = {dtype: pool for pool, dtype in ROW_TYPES.items()}
    arrays = dict(array_fields(struct.cls)) if issubclass(struct.cls, Record) else {}
    return {
        field.encode_name: f"{pools[rows.dtype]}{list(rows.shape)}"
        if (rows := arrays.get(field.name))
        else _described(field.type)
        for field in struct.fields
    }


def _described(kind):
    if hasattr(kind, "cls"):
        return _name(kind.cls)
    name, parts = type(kind).__name__.removesuffix("Type").lower(), ", ".join(map(_described, _parts(kind)))
    return f"{name}[{parts}]" if parts else name


def _enums():
    """Many are stored only as numbers in a column, so they are sought by module."""
    modules = [import_module(f"{records.__name__}.{each.name}") for each in iter_modules(records.__path__)]
    return {
        kind.__name__: {name: member.value for name, member in kind.__members__.items()}
        for module in [manifest, *modules]
        for kind in vars(module).values()
        if isinstance(kind, type) and issubclass(kind, Enum) and kind.__module__ == module.__name__
    }


def _constants():
    return {
        module: {name: repr(getattr(import_module(f"{records.__name__}.{module}"), name)) for name in names.split()}
        for module, names in CONSTANTS.items()
    }


def _lines(table):
    return ",\n".join(f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in sorted(table.items()))


if __name__ == "__main__":
    sections = (f' "{name}": {{\n{_lines(table)}\n }}' for name, table in stored_format().items())
    FILE.write_text("{\n" + ",\n".join(sections) + "\n}\n")
