"""How Black Ops' clip maps and glass differ: faces carry flags of their own, and a pane is a submodel."""

from typing import Any

import numpy as np
from msgspec.structs import replace

from iw4l_cache.record import Asset, require
from iw4l_cache.records.collision import BRUSH_SIDE, CLIP_MATERIAL, Collision
from iw4l_cache.records.entities import GLASS_PANE, Glass, GlassKind
from iw4l_cache.space import BOX_NORMALS, axes_from_angles, placed_box, quaternion_from_axes
from iw4l_cache.spans import span_rows, span_starts
from iw4l_converter.games.common.collision import CollisionReader
from iw4l_converter.games.common.map_tables import MAX_COORDINATE, MAX_LISTED_ROWS, box_columns, table_of
from iw4l_converter.games.common.values import name_of
from iw4l_converter.games.t5.surfaces import neutral_surface_flags


class T5CollisionReader(CollisionReader):
    def __init__(self, asset: Any) -> None:
        super().__init__(asset)
        glasses = (other for other in asset.memory.assets if other.type == "glasses" and not other.is_stub)
        self.panes = next((other.view.panes for other in glasses), ())

    def collision(self, name: str) -> Collision:
        collision = super().collision(name)
        return _with_panes(collision, self.panes) if len(self.panes) else collision

    def materials(self) -> tuple[np.ndarray, tuple[str, ...], np.ndarray, np.ndarray]:
        """A face gets the first material with its flags, or else a nameless one."""
        named, brushes = self.view.materials, self.view.brushes
        flags = [named["surface_flags"], brushes["axial_surface_flags"].ravel(), self.sides["surface_flags"]]
        contents = [named["contents"], brushes["axial_contents"].ravel(), self.sides["contents"]]
        everything = table_of(
            CLIP_MATERIAL, surface_flags=neutral_surface_flags(np.concatenate(flags)), contents=np.concatenate(contents)
        )
        _, first, kinds = np.unique(everything.view(np.uint64), return_index=True, return_inverse=True)
        kept = np.union1d(np.arange(len(named)), first)
        axial, sides = np.split(np.searchsorted(kept, first)[kinds[len(named) :]], [len(flags[1])])
        names = (*_material_names(named), *[""] * (len(kept) - len(named)))
        return everything[kept], names, axial.reshape(-1, 2, 3), sides

    def brush_columns(self) -> dict[str, Any]:
        brushes = self.view.brushes
        bounds = np.rec.fromarrays([brushes["mins"], brushes["maxs"]], [("mins", "f4", 3), ("maxs", "f4", 3)])
        return {**box_columns(bounds), "contents": brushes["contents"], "glass": -1}

    def vertex_segments(self) -> np.ndarray:
        return np.zeros(len(self.view.partitions), np.uint8)


def _material_names(materials: Any) -> list[str]:
    return [name.partition(b"\0")[0].decode("latin-1") for name in materials["name"].tolist()]


def _with_panes(collision: Collision, panes: Any) -> Collision:
    """Moves the brushes of the panes' submodels into the map, where the other games keep them."""
    brushes = collision.brushes
    pane_of = np.full(len(collision.submodels) + 1, -1)  # The extra row serves the unused brushes.
    real = (panes["brush_model"] > 0) & (panes["brush_model"] < len(collision.submodels))
    pane_of[panes["brush_model"][real]] = np.flatnonzero(real)
    brushes["glass"] = pane_of[brushes["submodel"]]
    moved = np.flatnonzero(brushes["glass"] >= 0)
    origins, angles = (
        np.clip(np.nan_to_num(panes[column][brushes["glass"][moved]]), -MAX_COORDINATE, MAX_COORDINATE)
        for column in ("origin", "angles")
    )
    turned = angles.any(axis=1)
    sides = _turn(brushes, collision.sides, moved[turned], axes_from_angles(angles[turned]))
    brushes["mins"][moved] += origins
    brushes["maxs"][moved] += origins
    brushes["submodel"][moved] = 0
    planes, counts = sides["plane"], brushes["side_count"][moved]
    rows = span_rows(brushes["first_side"][moved], counts)
    planes[rows, 3] += (np.clip(planes[rows, :3], -1, 1) * np.repeat(origins, counts, 0)).sum(1)
    return replace(collision, sides=sides)


def _turn(brushes: np.ndarray, sides: np.ndarray, rows: np.ndarray, axes: np.ndarray) -> np.ndarray:
    """Turns those brushes about the origin, which makes sides of their boxes' faces. Returns all sides."""
    parts, count = [sides], len(sides)
    for row, turn in zip(rows, axes, strict=True):
        brush = brushes[row]
        planes = np.column_stack([BOX_NORMALS, np.append(-brush["mins"], brush["maxs"])])
        faces = table_of(BRUSH_SIDE, plane=planes, material=brush["axial_materials"].ravel())
        own = np.append(faces, sides[brush["first_side"] :][: brush["side_count"]])
        own["plane"][:, :3] = np.clip(own["plane"][:, :3], -1, 1) @ turn
        brush["mins"], brush["maxs"] = placed_box(brush["mins"], brush["maxs"], (0, 0, 0), turn)
        brush["first_side"], brush["side_count"] = count, len(own)
        parts.append(own)
        count += len(own)
        require(count <= MAX_LISTED_ROWS, f"its panes have over {MAX_LISTED_ROWS:,} sides")
    return np.concatenate(parts)


def read_glass(asset: Any) -> list[Asset]:
    panes = asset.view.panes
    kinds: dict[tuple[str, str, float, float], int] = {}
    rows = [kinds.setdefault(_look(pane), len(kinds)) for pane in panes]
    forward, left, _ = np.moveaxis(np.nan_to_num(panes["outline_axis"]).astype(np.float64), 1, 0)
    table = table_of(
        GLASS_PANE,
        kind=rows,
        origin=np.nan_to_num(panes["outline_origin"]),
        rotation=quaternion_from_axes(np.stack([forward, left, np.cross(forward, left)], 1)),
        first_corner=span_starts(panes.counts("outline")),
        corner_count=panes.counts("outline"),
    )
    looks = tuple(
        GlassKind(material, cracked, thickness / 2, (scale, 0.0), (0.0, scale))
        for material, cracked, thickness, scale in kinds
    )
    return [Glass(asset.bare_name, looks, table, np.nan_to_num(panes.gather("outline")))]


def _look(pane: Any) -> tuple[str, str, float, float]:
    kind = pane.kind
    material, cracked = (name_of(kind.material), name_of(kind.cracked_material)) if kind else ("", "")
    return material, cracked, abs(pane.thickness), pane.uv_scale
