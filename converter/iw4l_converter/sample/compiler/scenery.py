"""A site as rays of light meet it: its faces and props, with holes where their textures have them."""

import numpy as np

from iw4l_cache.space import axes_from_angles, normalized
from iw4l_cache.trace.rays import Landings, Soup
from iw4l_converter.sample.compiler.atlas import PAGE, Atlas
from iw4l_converter.sample.tools.finish import SWATCH_SIDE, Finish, Look
from iw4l_converter.sample.tools.mesh import NORMAL, POSITION, TINT, UV, dot
from iw4l_converter.sample.tools.models import Prop
from iw4l_converter.sample.tools.noise import floats
from iw4l_converter.sample.tools.site import Lamp, Placement
from iw4l_converter.sample.tools.threads import in_parallel

FAR = 40_000.0
MAX_CUTOUT_LAYERS = 4
LAMP_CLEARANCE = 10.0  # A lamp's own housing casts no shadow.
SPOT_CORE = 0.6  # The share of a spot light's cone that is fully lit.
_BATCH = 1 << 15
_STOPS_LIGHT = Look.SOLID, Look.LAYERED, Look.CUTOUT


class Scenery:
    """The map's own faces come first among its triangles, and then the props'."""

    def __init__(self, atlas: Atlas) -> None:
        faces, site = atlas.faces, atlas.faces.site
        self.site = site
        self.face = np.flatnonzero(faces.looking(*_STOPS_LIGHT) & (faces.submodel == 0))
        self.finishes = {finish.name: finish for finish in faces.finishes}
        self._coordinates = atlas.coordinates[faces.triangles[self.face]].astype(np.float32)
        pieces = [(faces.vertices[:, : TINT.stop][faces.triangles[self.face]], faces.finish[self.face])]
        placements: dict[Prop, list[Placement]] = {}
        for placed in site.placements:
            placements.setdefault(placed.prop, []).append(placed)
        pieces += [self._copies(prop, places) for prop, places in placements.items() if prop.casts_shadow]
        self.corners, self.finish = (np.concatenate(column) for column in zip(*pieces, strict=True))
        self._soup = Soup(self.corners[:, ::-1, POSITION])

        finishes = self.finishes.values()
        self._swatches = np.array(in_parallel(Finish.swatch, finishes))
        self._cut_out = np.array([finish.look is Look.CUTOUT for finish in finishes])[self.finish]
        self.albedos = (self._swatches[..., :3].mean((1, 2), np.float32) / 255) ** 2

    def _copies(self, prop: Prop, places: list[Placement]) -> tuple[np.ndarray, np.ndarray]:
        parts = [part for part in prop.coarse.parts if part.finish.look in _STOPS_LIGHT]
        self.finishes |= {part.finish.name: part.finish for part in parts}
        rows = [list(self.finishes).index(part.finish.name) for part in parts]
        shape = np.concatenate([part.vertices[:, : TINT.stop][part.triangles] for part in parts])
        _, origins, angles, scales = zip(*places, strict=True)
        axes, copies = axes_from_angles(angles)[:, None], np.repeat(shape[None], len(places), 0)
        copies[..., NORMAL] = shape[..., NORMAL] @ axes
        copies[..., POSITION] = shape[..., POSITION] @ (axes * np.reshape(scales, (-1, 1, 1, 1)))
        copies[..., POSITION] += np.array(origins)[:, None, None]
        finish = np.repeat(rows, [len(part.triangles) for part in parts])
        return copies.reshape(-1, *shape.shape[1:]), np.tile(finish, len(places))

    def cast(self, origins: np.ndarray, directions: np.ndarray, reach: np.ndarray | float = FAR) -> Landings:
        """The arguments are broadcast to one row for each ray."""
        origins, directions = np.broadcast_arrays(origins, directions)
        reaches = np.broadcast_to(np.asarray(reach, np.float32), len(origins))
        batches = [slice(first, first + _BATCH) for first in range(0, max(len(origins), 1), _BATCH)]
        found = in_parallel(lambda rows: self._cast(origins[rows], directions[rows], reaches[rows]), batches)
        return Landings(*map(np.concatenate, zip(*found, strict=True)))

    def _cast(self, origins: np.ndarray, directions: np.ndarray, reach: np.ndarray) -> Landings:
        found = self._soup.cast(origins, directions, reach)
        rays = np.arange(len(origins))
        for _ in range(MAX_CUTOUT_LAYERS):
            rays = rays[(found.triangle[rays] >= 0) & self._cut_out[found.triangle[rays]]]
            rays = rays[self.texture(found, rays)[:, 3] < 128]
            if not len(rays):
                break
            gone = found.distance[rays] + 0.05
            further = self._soup.cast(
                origins[rays] + directions[rays] * gone[:, None], directions[rays], reach[rays] - gone
            )
            for column, values in zip(found, further, strict=True):
                column[rays] = values
            found.distance[rays] += gone
        return found

    def blend(self, found: Landings, rays: np.ndarray, columns: slice) -> np.ndarray:
        """Columns of the vertices, where some of the rays landed."""
        return _blend(self.corners[found.triangle[rays], :, columns], found, rays)

    def texture(self, found: Landings, rays: np.ndarray) -> np.ndarray:
        u, v = np.floor(self.blend(found, rays, UV).T * SWATCH_SIDE).astype(int) % SWATCH_SIDE
        return self._swatches[self.finish[found.triangle[rays]], v, u]

    def on_faces(self, found: Landings) -> np.ndarray:
        """Which rays landed on the map's own faces, from either side."""
        return (found.triangle >= 0) & (found.triangle < len(self.face))

    def from_within(self, found: Landings, *, props: bool = False) -> np.ndarray:
        """Which rays met the back of a solid face, and so began inside something.

        Props count only if asked: the ground under them is meant to be dark.
        """
        landed = found.triangle >= 0 if props else self.on_faces(found)
        return landed & ~found.front & ~self._cut_out[found.triangle]

    def lightmap_coordinates(self, found: Landings, rays: np.ndarray) -> np.ndarray:
        return _blend(self._coordinates.take(found.triangle[rays], 0), found, rays)

    def lightmap_places(self, found: Landings, rays: np.ndarray, fineness: int = 1) -> np.ndarray:
        x, y = (self.lightmap_coordinates(found, rays).T * fineness).astype(int)
        return y * PAGE * fineness + x

    def sees(self, points: np.ndarray, directions: np.ndarray, reach: np.ndarray | float = FAR) -> np.ndarray:
        return self.cast(points, directions, reach).triangle < 0

    def lamplight(self, lamp: Lamp, points: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The rows of the points that a lamp reaches, the direction to it from each, and its linear light."""
        offsets = floats(lamp.origin) - points
        rows = np.flatnonzero(dot(offsets, offsets) < lamp.radius**2)
        distance, towards = np.linalg.norm(offsets[rows], axis=1), normalized(offsets[rows])
        strength = (1 - distance / lamp.radius) ** 2
        if lamp.cone:
            outer, inner = np.cos(np.radians([lamp.cone, lamp.cone * SPOT_CORE]))
            strength *= np.clip((towards[:, 2] - outer) / (inner - outer), 0, 1)
        strength *= self.sees(points[rows], towards, np.maximum(distance - LAMP_CLEARANCE, 0))
        return rows, towards, strength[:, None] * np.square(lamp.colour)


def _blend(corners: np.ndarray, found: Landings, rays: np.ndarray) -> np.ndarray:
    """The soup has each triangle's corners the other way round."""
    u, v = found.u[rays], found.v[rays]
    return np.einsum("kn,nkc->nc", np.stack([v, u, 1 - u - v]), corners)
