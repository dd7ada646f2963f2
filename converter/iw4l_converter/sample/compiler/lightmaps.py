"""Bakes light onto the map's faces: soft shadows, the sky, lamps, and light that bounces.

Each texel casts a few rays once and remembers which texel or patch of sky each met, so that a bounce costs
only look-ups. Neighbours cast in different directions, and are then averaged.
"""

from typing import NamedTuple

import numpy as np

from iw4l_cache.records.image import Image, PixelFormat
from iw4l_cache.space import normalized
from iw4l_cache.trace.rays import Landings
from iw4l_converter.media.encode import encode_image
from iw4l_converter.sample.compiler.atlas import PAGE, Atlas, Texels
from iw4l_converter.sample.compiler.faces import OUTDOORS, SUN, lamp_lights
from iw4l_converter.sample.compiler.scenery import FAR, LAMP_CLEARANCE, Scenery
from iw4l_converter.sample.tools.mesh import TINT, dot
from iw4l_converter.sample.tools.noise import floats
from iw4l_converter.sample.tools.paint import stored_slopes

FINENESS = 2  # Primary texels along the side of a secondary one.
BOUNCES = 3
FALLOFF_TEXELS = 32
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
SKY_PATCHES = 16  # Along each side of the sky as seen from below.
SUN_RADIUS, LAMP_RADIUS = 0.012, 0.05  # In radians.
PROP_RETURN = 0.3  # The share of the light around it that a prop is taken to give back.
GLOW = floats([0.05, 0.052, 0.06])  # Everywhere, for the eye's adaptation: no corner is black.
LUMINANCE = floats([0.3, 0.55, 0.15])
_PATTERN = 3  # Texels in a square of this side all cast in different directions.


class Quality(NamedTuple):
    texel_size: float  # Inches.
    sky_rays: int  # For each texel.
    shadow_rays: int  # More for each texel on a shadow's edge.
    grid_rays: int  # For each point of the light grid.
    probe_side: int


def spiral(count: int) -> np.ndarray:
    """Points spread evenly over the unit disc, from its middle outwards."""
    turn, radius = np.arange(count) * GOLDEN_ANGLE, np.sqrt((np.arange(count) + 0.5) / count)
    return np.stack([radius * np.cos(turn), radius * np.sin(turn)], -1).astype(np.float32)


def _raised(disc: np.ndarray) -> np.ndarray:
    """Points of the unit disc, lifted onto the dome over it."""
    return np.concatenate([disc, np.sqrt(np.maximum(1 - dot(disc, disc), 0))[..., None]], -1)


class Neighbours:
    """Filters values of texels without mixing charts."""

    def __init__(self, texels: Texels, chart: np.ndarray, width: int) -> None:
        own = np.arange(len(chart), dtype=np.int32)
        rows = np.zeros(texels.place[-1] + width + 1, np.int32)
        rows[texels.place] = own
        self.sides = []  # Left, right, up and down. A texel at its chart's edge is its own neighbour there.
        for step in -1, 1, -width, width:
            other = rows[texels.place + step]
            joined = (chart[other] == chart) & (texels.place[other] == texels.place + step)
            self.sides.append(np.where(joined, other, own))

    def averaged(self, values: np.ndarray, trusted: np.ndarray) -> np.ndarray:
        """The mean of the trusted among each texel and its eight neighbours, where there are any."""
        sums = np.column_stack([values, np.ones(len(values), np.float32)]) * trusted[:, None]
        for before, after in self.sides[:2], self.sides[2:]:
            sums = sums + sums.take(before, 0) + sums.take(after, 0)
        return np.where(sums[:, -1:] > 0, sums[:, :-1] / np.maximum(sums[:, -1:], 1), values)

    def patched(self, values: np.ndarray, trusted: np.ndarray) -> np.ndarray:
        """Texels inside a wall take their neighbours' values, or their darkness would seep out."""
        return np.where(trusted[:, None], values, self.averaged(values, trusted))


class Lightmaps:
    """Light is linear. `ambient` is all of it but each texel's primary light, which `visible` lets through."""

    def __init__(self, atlas: Atlas, scenery: Scenery, quality: Quality) -> None:
        self.atlas, self.scenery, self.quality = atlas, scenery, quality
        self.texels = texels = atlas.texels(1)
        self._rows = np.zeros(atlas.pages * PAGE * PAGE, np.int32)
        self._rows[texels.place] = np.arange(len(texels.place))
        steps = np.linspace(-1, 1, SKY_PATCHES, dtype=np.float32)
        self._sky = scenery.site.sky.light(normalized(_raised(np.dstack(np.meshgrid(steps, steps)))).reshape(-1, 3))
        self._prop_source = len(texels.place) + len(self._sky)  # The source after it is black.
        self.visible = self._shadows()
        self._bounce()

    def sources(self, found: Landings, directions: np.ndarray, *, props: bool = False) -> np.ndarray:
        """The row of `self.radiance` that each ray met."""
        x, y = np.rint((directions[:, :2].T + 1) * (SKY_PATCHES - 1) / 2).astype(np.int32)
        sources = np.where(found.triangle < 0, len(self.texels.place) + y * SKY_PATCHES + x, self._prop_source)
        rays = np.flatnonzero(self.scenery.on_faces(found))
        sources[rays] = self._rows[self.scenery.lightmap_places(found, rays)]
        sources[self.scenery.from_within(found, props=props)] = self._prop_source + 1
        return sources

    def gathered(self, sources: np.ndarray, around: np.ndarray) -> np.ndarray:
        """The light from those sources. Props have no lightmap, and return some of what is `around` the ray."""
        light, props = self.radiance.take(sources, 0), np.flatnonzero(sources == self._prop_source)
        light[props] = around[props] * PROP_RETURN
        return light

    def buried(self, sources: np.ndarray) -> np.ndarray:
        """Which points lie inside something, given a row of sources for each direction."""
        return (sources == self._prop_source + 1).mean(0) > 0.25

    def _shadows(self) -> np.ndarray:
        """How much of its primary light each fine texel sees, as a picture."""
        faces, texels = self.atlas.faces, self.atlas.texels(FINENESS)
        site, light = faces.site, faces.light[texels.triangle]
        offsets = np.tile(site.sky.sun * FAR, (len(light), 1))
        for lamp, row in zip(site.lamps, lamp_lights(site), strict=True):
            offsets[light == row] = lamp.origin - texels.position[light == row]
        reach = np.linalg.norm(offsets, axis=1)
        towards, reach = offsets / reach[:, None], np.maximum(reach - LAMP_CLEARANCE, 0)
        facing = np.flatnonzero(dot(towards, texels.frame[:, 2]) > 0)
        found = self.scenery.cast(texels.position[facing], towards[facing], reach[facing])
        visible, trusted = np.zeros((len(light), 1), np.float32), np.ones(len(light), bool)
        visible[facing, 0], trusted[facing] = found.triangle < 0, ~self.scenery.from_within(found)

        neighbours = Neighbours(texels, faces.chart[texels.triangle], PAGE * FINENESS)
        around = neighbours.averaged(visible, trusted)[:, 0]
        edge = np.flatnonzero((around > 0) & (around < 1) & trusted)
        size = (faces.coarseness[texels.triangle[edge]] * self.atlas.texel_size / FINENESS)[:, None]
        spread = np.where(light[edge] == SUN, SUN_RADIUS, LAMP_RADIUS)[:, None]
        votes, disc = np.ones(len(edge)), spiral(self.quality.shadow_rays)
        across = np.einsum("ri,nij->rnj", disc, texels.frame[edge, :2])
        for shift, lean in zip(across, across[::-1], strict=True):
            origins = texels.position[edge] + shift * size * 0.8
            directions = normalized(towards[edge] + lean * spread)
            found = self.scenery.cast(origins, directions, reach[edge])
            visible[edge, 0] += found.triangle < 0
            votes += ~self.scenery.from_within(found)
        visible[edge, 0] /= votes
        picture = np.zeros(self.atlas.pages * (PAGE * FINENESS) ** 2, np.float32)
        picture[texels.place] = neighbours.patched(visible, trusted)[:, 0]
        return picture.reshape(-1, PAGE * FINENESS)

    def _direct(self) -> tuple[np.ndarray, np.ndarray]:
        """Each texel's primary light; and its other light, with that light's pull in the texel's own axes."""
        site, texels = self.scenery.site, self.texels
        light = self.atlas.faces.light[texels.triangle]
        primary, baked = np.zeros((len(light), 3), np.float32), np.zeros((len(light), 6), np.float32)

        def shine(row: int, rows: np.ndarray, towards: np.ndarray, colour: np.ndarray) -> None:
            local = np.einsum("nij,nj->ni", texels.frame[rows], towards)
            colour, own = colour * np.maximum(local[:, 2:], 0), (light[rows] == row)[:, None]
            primary[rows] += colour * own
            baked[rows] += np.hstack([colour, local * (colour @ LUMINANCE)[:, None]]) * ~own

        sunny = self.visible.reshape(-1, FINENESS, PAGE, FINENESS).mean((1, 3)).ravel()[texels.place]
        sunny[light != SUN] = self.scenery.sees(texels.position[light != SUN], site.sky.sun)
        everywhere = np.broadcast_to(site.sky.sun, primary.shape)
        shine(SUN, np.arange(len(light)), everywhere, sunny[:, None] * np.square(site.sky.sun_colour))
        for lamp, row in zip(site.lamps, lamp_lights(site), strict=True):
            shine(row, *self.scenery.lamplight(lamp, texels.position))
        return primary, baked

    def _bounce(self) -> None:
        faces, texels, rays = self.atlas.faces, self.texels, self.quality.sky_rays
        pattern = texels.place // PAGE % _PATTERN * _PATTERN + texels.place % PAGE % _PATTERN
        local = _raised(spiral(rays * _PATTERN**2)).reshape(rays, -1, 3)
        sources = np.empty((rays, len(pattern)), np.int32)
        for ray in range(rays):
            directions = np.einsum("ni,nij->nj", local[ray, pattern], texels.frame)
            sources[ray] = self.sources(self.scenery.cast(texels.position, directions), directions)
        trusted, indoors = ~self.buried(sources), faces.room[texels.triangle] != OUTDOORS
        neighbours = Neighbours(texels, faces.chart[texels.triangle], PAGE)
        primary, baked = self._direct()
        baked = neighbours.patched(baked, trusted)
        baked[:, :3] += GLOW
        tints = faces.vertices[faces.triangles[texels.triangle, 0], TINT]
        albedo = self.scenery.albedos[faces.finish[texels.triangle]] * tints**2

        headings = local.take(pattern, 1)
        light = baked
        for _ in range(BOUNCES):
            total = primary + light[:, :3]
            self.radiance = np.concatenate([albedo * total, self._sky, np.zeros((2, 3))], dtype=np.float32)
            arriving = np.array([self.gathered(row, total) for row in sources])
            pull = np.einsum("rn,rni->ni", arriving @ LUMINANCE, headings)
            light = neighbours.averaged(np.hstack([arriving.sum(0), pull]) / rays, trusted)
            light[indoors] = neighbours.averaged(neighbours.averaged(light, trusted), trusted)[indoors]
            light += baked
        self.primary, self.ambient, self._pull = primary, light[:, :3], light[:, 3:]

    def light_at(self, found: Landings, rays: np.ndarray) -> np.ndarray:
        """All the light where rays landed on faces, with the sun's shadows at their finer size."""
        rows = self._rows[self.scenery.lightmap_places(found, rays)]
        sky = self.scenery.site.sky
        visible = self.visible.ravel()[self.scenery.lightmap_places(found, rays, FINENESS)]
        sun = (visible * np.maximum(self.texels.frame[rows, 2] @ sky.sun, 0))[:, None] * np.square(sky.sun_colour)
        sunlit = self.atlas.faces.light[self.texels.triangle[rows], None] == SUN
        return self.ambient[rows] + np.where(sunlit, sun, self.primary[rows])

    def images(self) -> list[tuple[Image, Image]]:
        """Primary and secondary for each page. Shaders square A n.z + B saturate(n.d), with d kept as slopes."""
        slopes = np.clip(self._pull[:, :2] / np.maximum(self._pull[:, 2:], 1e-6) * 2, -1.6, 1.6)
        lean = np.linalg.norm(slopes, axis=1, keepdims=True)
        root, directed = np.sqrt(self.ambient), np.minimum(0.3 + lean * 0.3, 0.6)
        slant = np.sqrt(1 + lean**2)
        directional = np.minimum(root * directed * slant, 1)
        halves = root - directional / slant, directional
        pages = np.zeros((2, self.atlas.pages * PAGE * PAGE, 4), np.uint8)
        for page, half, slope in zip(pages, halves, np.moveaxis(stored_slopes(slopes), -1, 0), strict=True):
            page[self.texels.place] = np.rint(np.clip(np.column_stack([half, slope]), 0, 1) * 255)
        secondaries = np.concatenate(pages.reshape(2, -1, PAGE, PAGE, 4), 1)
        secondaries[:, 0, : FALLOFF_TEXELS + 2] = np.pad(falloff()[0], ((1, 1), (0, 0)), "edge")
        primaries = np.rint(self.visible * 255).astype(np.uint8).reshape(-1, PAGE * FINENESS, PAGE * FINENESS, 1)
        return [
            (
                encode_image(f"*lightmap{page}_primary", primary.repeat(4, -1), PixelFormat.L8, mips=False),
                encode_image(f"*lightmap{page}_secondary", secondary, PixelFormat.BGRA8, mips=False),
            )
            for page, (primary, secondary) in enumerate(zip(primaries, secondaries, strict=True))
        ]


def falloff() -> np.ndarray:
    """How lamps fade with distance, as a picture of one row."""
    return np.linspace(255, 0, FALLOFF_TEXELS).astype(np.uint8).repeat(4).reshape(1, -1, 4)
