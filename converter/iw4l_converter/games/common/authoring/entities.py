"""Writes a map's entities and its breakable glass."""

from collections.abc import Mapping

import numpy as np

from iw4l_cache.record import require
from iw4l_cache.records.entities import Entities, Glass, GlassKind
from iw4l_cache.records.world import World
from iw4l_cache.spans import reduce_spans, span_rows, span_starts
from iw4l_cache.vertices import pack_colors
from iw4l_converter.games.common.authoring.draft import Draft, Entries, Struct
from iw4l_converter.games.common.boxes import stored_box
from iw4l_converter.games.common.entities import GLASS_UNITS

# The games' usual figures. Every pane needs room for the pieces that it breaks into.
_PIECES_PER_PANE = 4
_GEOMETRY_PER_PIECE = 16
_DAMAGE_TO_WEAKEN = 25
_DAMAGE_TO_DESTROY = 100
_PIECE_STATE_SIZE = 12


def write_entities(entities: Entities, draft: Draft, key_names: Mapping[str, str] = {}) -> Entries:
    numbers = {name: number for number, name in key_names.items()}
    lines = []
    for entity in entities.entities:
        require(set('"\r\n\0').isdisjoint("".join((*entity, *entity.values()))), f"{entity} cannot be written")
        keys = [numbers.get(key) or f'"{key}"' for key in entity]
        lines += ["{", *(f'{key} "{value}"' for key, value in zip(keys, entity.values(), strict=True)), "}"]
    struct: Struct = {"name": entities.name, "text": "\n".join([*lines, "\0"]).encode()}
    if len(entities.triggers):
        hulls = entities.hulls
        struct["triggers"] = {
            "models": entities.triggers,
            "hulls": {
                "bounds": stored_box(draft.game, hulls["mins"], hulls["maxs"]),
                **{name: hulls[name] for name in ("contents", "first_slab", "slab_count")},
            },
            "slabs": entities.slabs,
        }
    yield "mapents", struct


def write_glass(glass: Glass, draft: Draft, rules_type: str = "gameworldmp") -> Entries:
    panes, counts = glass.panes, glass.panes["corner_count"]
    corners = glass.corners[span_rows(panes["first_corner"], counts)]
    require(np.abs(corners).max(initial=0) * GLASS_UNITS < 1 << 15, "a pane of glass is too large for a zone")
    first = span_starts(counts)
    following = np.arange(len(corners)) + 1
    following[first + counts - 1] = first
    wedges = corners[:, 0] * corners[following, 1] - corners[:, 1] * corners[following, 0]
    world, pieces = draft.assets.find_only(World), len(panes) * _PIECES_PER_PANE
    system = {
        "name": glass.name,
        "kinds": [_kind_struct(kind) for kind in glass.kinds],
        "piece_limit": pieces,
        "piece_words": (pieces + 31) // 32,
        "cell_count": max(len(world.visibility.cells), 1) if world else 1,
        "geometry_limit": pieces * _GEOMETRY_PER_PIECE,
        "lighting_handles": np.zeros(len(panes), np.uint16),
        "panes": {
            "placement": {"rotation": panes["rotation"], "origin": panes["origin"]},
            "radius": reduce_spans(np.maximum, np.hypot(*corners.T), first, counts),
            "texture_origin": panes["uv_origin"],
            "double_area": np.abs(reduce_spans(np.add, wedges, first, counts)),
            "kind": panes["kind"],
            "vertex_count": counts,
        },
        "geometry": np.rint(corners * GLASS_UNITS).astype(np.int16),
    }
    rules = {
        "pieces": bytes(_PIECE_STATE_SIZE * len(panes)),
        "damage_to_weaken": _DAMAGE_TO_WEAKEN,
        "damage_to_destroy": _DAMAGE_TO_DESTROY,
    }
    return [("fxworld", system), (rules_type, {"name": glass.name, "glass": rules})]


def _kind_struct(kind: GlassKind) -> Struct:
    return {
        "half_thickness": kind.half_thickness,
        "texture_axes": np.array([kind.u_axis, kind.v_axis]) / GLASS_UNITS,
        "color": pack_colors(kind.color),
        "material": kind.material or None,
        "shattered_material": kind.shattered_material or None,
    }
