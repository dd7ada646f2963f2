"""Flat pictures: the sprites of effects, the marks that hits leave, and what the HUD shows of weapons."""

from collections.abc import Callable, Iterable

import numpy as np
from PIL import Image, ImageDraw

from iw4l_cache.record import Asset
from iw4l_cache.records.image import ImageUsage, PixelFormat
from iw4l_cache.records.model import Model
from iw4l_converter.media.encode import encode_image
from iw4l_converter.sample.actors.gunsmith import Gun
from iw4l_converter.sample.shaders.materials import Kind, make_material
from iw4l_converter.sample.tools.noise import Noise, ramp
from iw4l_converter.sample.tools.paint import Painting, gradient, mix, shade

SMOKE, FIRE, FLASH, GLOW, CHIP = "gfx_smoke", "gfx_fire", "gfx_flash", "gfx_glow", "gfx_chip"
TRACER, HEAT, HOLE, SCORCH = "gfx_tracer", "gfx_heat", "mc/gfx_bullet_hole", "mc/gfx_scorch"
SCOPE_OVERLAY = "scope_overlay"
ATLASES = {SMOKE: 2, FIRE: 2, FLASH: 2, CHIP: 2}  # Frames along a side.
ICON_SIZE, ICON_OVERSAMPLING = (128, 64), 4


def _polar(n: Noise) -> tuple[np.ndarray, np.ndarray]:
    """Distance from the middle, which is 1 at the edge, and the angle around it."""
    return np.hypot(n.u - 0.5, n.v - 0.5) * 2, np.arctan2(n.v - 0.5, n.u - 0.5)


def _smoke(n: Noise) -> Painting:
    radius, billows = _polar(n)[0], n.clouds(4, 0.55)
    density = ramp(radius + billows * 0.12, 1, 0.35) * ramp(radius, 1, 0.8)
    return Painting(shade("#ebebeb", billows * 0.045 + (0.5 - n.v) * 0.2), alpha=density)


def _fire(n: Noise) -> Painting:
    radius = _polar(n)[0]
    heat = ramp(radius + n.clouds(4, 0.6) * 0.17, 0.95, -0.1) * ramp(radius, 1, 0.8)
    return Painting(gradient(heat, "#000000", "#8a2205", "#f07014", "#ffc455", "#fff4d0"), alpha=ramp(heat, 0, 0.25))


def _flash(n: Noise) -> Painting:
    radius, angle = _polar(n)
    petals = np.abs(np.sin(angle * n.random.integers(4, 7) / 2 + n.random.random() * 6)) ** 5
    heat = ramp(radius / (0.5 + 0.45 * petals) + n.clouds(7, 0.6) * 0.09, 1, 0) * ramp(radius, 1, 0.9)
    return Painting(gradient(heat, "#000000", "#c9601a", "#ffc060", "#fff6dc"), alpha=ramp(heat, 0, 0.25))


def _glow(n: Noise) -> Painting:
    fall = ramp(_polar(n)[0], 1, 0)
    return Painting(mix("#000000", "#ffffff", fall), alpha=fall)


def _chip(n: Noise) -> Painting:
    outline = ramp(_polar(n)[0] + n.clouds(2, 0.4) * 0.16, 0.62, 0.54)
    return Painting(shade("#d0d0d0", n.clouds(3) * 0.12), alpha=outline)


def _heat(n: Noise) -> Painting:
    ripples = np.dstack([n.clouds(5, 0.4), n.clouds(5, 0.4), np.zeros_like(n.u)])
    return Painting(0.5 + ripples * 0.18, alpha=ramp(_polar(n)[0], 1, 0.3))


def _hole(n: Noise) -> Painting:
    radius = _polar(n)[0] + n.clouds(6, 0.7) * 0.09
    return Painting(gradient(radius * 1.6, "#050403", "#0d0b09", "#3d362e", "#6b6257"), alpha=ramp(radius, 0.8, 0.3))


def _scorch(n: Noise) -> Painting:
    radius, angle = _polar(n)
    rays = np.sin(angle * 11 + np.sin(angle * 4) * 2) * 0.12 * radius
    soot = ramp(radius + rays + n.clouds(8, 0.7) * 0.08, 0.9, 0.1) * ramp(radius, 1, 0.85)
    return Painting(shade("#17130f", n.clouds(12, 0.7) * 0.25), alpha=soot * 0.88)


def _scope(n: Noise) -> Painting:
    across, down, texel = np.abs(n.u - 0.5), np.abs(n.v - 0.5), 1 / n.size
    off, along = np.minimum(across, down), np.maximum(across, down)
    hairs = off < texel * np.where(along > 0.22, 3, 1)
    ticks = (off < texel * 4) & (np.abs((along + 0.022) % 0.044 - 0.022) < texel / 2) & (along > 0.02)
    rim = ramp(_polar(n)[0], 0.6, 1.1) * 0.6 + ramp(_polar(n)[0], 0.95, 0.975)
    return Painting(np.zeros((n.size, n.size, 3), np.float32), alpha=np.maximum(hairs | ticks, rim))


def _picture(name: str, kind: Kind, texels: np.ndarray) -> list[Asset]:
    image, side = name.removeprefix("mc/"), ATLASES.get(name, 1)
    return [
        encode_image(image, texels, PixelFormat.BC3, usage=ImageUsage.COLOR),
        make_material(name, kind, image, atlas=(side, side)),
    ]


def _painted(name: str, kind: Kind, paint: Callable[[Noise], Painting], size: int) -> list[Asset]:
    side = range(ATLASES.get(name, 1))
    frames = [[paint(Noise(f"{name} {row} {column}", size)).colour_map() for column in side] for row in side]
    return _picture(name, kind, np.vstack([np.hstack(row) for row in frames]))


def picture_assets() -> list[Asset]:
    pictures = (
        (SMOKE, Kind.SPRITE_SOFT, _smoke, 128),
        (FIRE, Kind.SPRITE_ADDITIVE, _fire, 128),
        (FLASH, Kind.SPRITE_ADDITIVE, _flash, 128),
        (GLOW, Kind.SPRITE_ADDITIVE, _glow, 64),
        (TRACER, Kind.SPRITE_ADDITIVE, _glow, 32),
        (CHIP, Kind.SPRITE_BLEND, _chip, 32),
        (HEAT, Kind.SPRITE_DISTORTION, _heat, 64),
        (HOLE, Kind.MARK, _hole, 64),
        (SCORCH, Kind.MARK, _scorch, 128),
        (SCOPE_OVERLAY, Kind.MENU, _scope, 512),
    )
    return [asset for picture in pictures for asset in _painted(*picture)]


def icon_name(gun: Gun) -> str:
    return f"hud_icon_{gun.name}"


def icon_assets(gun: Gun, model: Model, hidden: Iterable[str]) -> list[Asset]:
    """A white silhouette from the side, with the muzzle to the right."""
    [lod] = model.lods
    shown = (part for part, hides in zip(lod.parts(), model.hidden_surfaces(0, hidden), strict=True) if not hides)
    corners = np.concatenate([lod.vertices["position"][vertices][lod.triangles[rows]] for _, vertices, rows in shown])
    flat, size = corners[..., ::2] * (1, -1), np.multiply(ICON_SIZE, ICON_OVERSAMPLING)
    least, most = flat.min((0, 1)), flat.max((0, 1))
    flat = (flat - (least + most) / 2) * (size * 0.92 / (most - least)).min() + size / 2
    sheet = Image.new("L", tuple(size))
    pen = ImageDraw.Draw(sheet)
    for triangle in flat.reshape(-1, 6).tolist():
        pen.polygon(triangle, 255)
    cover = np.asarray(sheet.reduce(ICON_OVERSAMPLING))
    return _picture(icon_name(gun), Kind.MENU, np.dstack([np.full_like(cover, 255)] * 3 + [cover]))
