"""Writes the assets whose structs in Black Ops differ from those of the other games in more than layout."""

import zlib
from functools import partial

import numpy as np
from msgspec.structs import replace

from iw4l_cache.records.animation import Animation
from iw4l_cache.records.effect import ImpactTable
from iw4l_cache.records.model import Model
from iw4l_cache.records.text import RawFile, StringTable
from iw4l_converter.games.common.authoring import animations, effects, models, text
from iw4l_converter.games.common.authoring.draft import Draft, Entries
from iw4l_converter.games.common.text import SCRIPT_HEADER
from iw4l_converter.games.t5.effects import ELEMENT_KINDS, IMPACTS
from iw4l_converter.games.t5.surfaces import t5_surface_flags

MASK_WORDS = 5
SCRIPT_SUFFIXES = (".gsc", ".csc")

write_effect = partial(effects.write_effect, kinds=ELEMENT_KINDS)


def write_model(model: Model, draft: Draft) -> Entries:
    collision = model.collision_surfaces.copy()
    collision["surface_flags"] = t5_surface_flags(collision["surface_flags"])
    struct = models.model_struct(replace(model, collision_surfaces=collision), draft, MASK_WORDS)
    translations = struct["translations"]
    struct["translations"] = np.pad(translations.ravel(), (0, len(translations)))
    struct["surfaces"] = [surface for lod in model.lods for surface in models.surface_structs(lod, MASK_WORDS)]
    yield "xmodel", struct


def write_animation(animation: Animation, draft: Draft) -> Entries:
    struct = animations.animation_struct(animation)
    yield "xanim", struct | {"loops": animation.looping, "has_root_motion": bool(struct["root_motion"])}


def write_impact_table(table: ImpactTable, draft: Draft) -> Entries:
    yield "fximpacttable", {"name": table.name, "impacts": effects.impact_structs(table, IMPACTS)}


def write_raw_file(file: RawFile, draft: Draft) -> Entries:
    data = file.data.tobytes()
    if file.name.endswith(SCRIPT_SUFFIXES):
        packed = zlib.compress(data + b"\0")
        data = SCRIPT_HEADER.pack(len(data) + 1, len(packed)) + packed
    yield "rawfile", {"name": file.name, "size": len(data), "data": data + b"\0"}


def write_string_table(table: StringTable, draft: Draft) -> Entries:
    yield "stringtable", text.table_struct(table, seed=5381, factor=33)
