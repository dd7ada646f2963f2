"""Paintings of wood, metal, cloth, glass and plants."""

import numpy as np

from iw4l_converter.sample.art.masonry import DUST, TURN
from iw4l_converter.sample.tools.noise import Noise, blur, ramp
from iw4l_converter.sample.tools.paint import Painting, Stencil, crevices, gradient, mix, shade


def planks(n: Noise) -> Painting:
    """Sun-bleached boards that run along v."""
    edge, tone = (field.T for field in n.courses(1, 8, uneven=0.12, stagger=0.37))
    fibres, face = n.clouds(30, 0.75, stretch=14), ramp(edge, 0.001, 0.007)
    colour = gradient(0.2 + tone * 0.5 + fibres * 0.11, "#6b5238", "#9c8059", "#c2ac87")
    return Painting(mix("#2a2017", colour, face), face * 2 + fibres * 0.3)


def timber(n: Noise) -> Painting:
    fibres = n.clouds(16, 0.8, stretch=12)
    colour = gradient(0.5 + fibres * 0.15 + n.clouds(2) * 0.1, "#4d3a28", "#775f43", "#9c8565")
    return Painting(colour, fibres * 0.6)


def painted_planks(n: Noise) -> Painting:
    """Flaking white paint, to be tinted."""
    wood = planks(n)
    assert wood.height is not None
    paint = ramp(n.clouds(9, 0.8, stretch=4), 1.35, 1.1) * ramp(wood.height, 0.4, 1.3)
    colour = mix(wood.colour, shade("#e6e4dc", n.clouds(6, 0.8, stretch=5) * 0.05), paint)
    return Painting(colour, wood.height + paint * 0.4, 0.1 + paint * 0.12, 0.2 + paint * 0.25)


def _rusted(n: Noise, coat: np.ndarray, relief: np.ndarray, sound: float) -> Painting:
    """Metal that rusts wherever noise exceeds `sound` deviations."""
    decay = n.clouds(3, 0.68, stretch=1.6)
    rust = ramp(decay, sound - 0.1, sound + 0.6)
    coat = mix(coat, "#a07c55", ramp(decay + n.clouds(14, 0.6, stretch=9) * 0.6, sound - 1.2, sound + 1.4) * 0.6)
    colour = mix(coat, gradient(0.5 + n.clouds(30, 0.8) * 0.22, "#473023", "#6f472d", "#8c623d"), rust)
    return Painting(colour, relief + rust * n.grain() * 0.2 - rust * 0.4, 0.36 - rust * 0.3, 0.55 - rust * 0.4)


def painted_metal(n: Noise) -> Painting:
    """White, to be tinted."""
    return _rusted(n, shade("#e4e2dc", n.clouds(4, 0.7) * 0.025), n.clouds(4, 0.3) * 0.8, 1.75)


def rusty_metal(n: Noise) -> Painting:
    return _rusted(n, shade("#56504a", n.clouds(4, 0.7) * 0.1), n.clouds(6, 0.4), 0)


def corrugated(n: Noise) -> Painting:
    wave = np.sin(n.u * 16 * TURN)
    _, sheet = n.courses(2, 1)
    return _rusted(n, shade("#b4b7b4", wave * 0.05 + (sheet - 0.5) * 0.14), wave * n.size / 150, 0.9)


def steel(n: Noise) -> Painting:
    """Clean and pale, to be tinted."""
    scuffs = n.clouds(20, 0.85)
    return Painting(shade("#dcdcdc", scuffs * 0.03), scuffs * 0.06, 0.45 + scuffs * 0.04, 0.6)


def rubber(n: Noise) -> Painting:
    tread = ramp(np.sin((n.u * 8 + np.abs(n.v * 4 % 1 - 0.5)) * TURN), -0.7, -0.3)
    return Painting(mix("#262523", DUST, 0.2 + n.clouds(5, 0.8) * 0.06 - tread * 0.1), tread * 1.2)


def _weave(n: Noise) -> np.ndarray:
    return n.clouds(60, 0.8, stretch=10) * 0.5 + n.clouds(60, 0.8, stretch=10).T * 0.5


def burlap(n: Noise) -> Painting:
    """Pale sacking, to be tinted."""
    weave = _weave(n)
    colour = shade("#ddd3bf", weave * 0.06 + n.clouds(3, 0.7) * 0.04)
    return Painting(colour, weave * 0.4 + n.clouds(4, 0.35, stretch=2) * 2.2, 0.04)


def awning(n: Noise, dye: str) -> Painting:
    stripe = ramp(np.cos(n.u * 4 * TURN), -0.25, -0.1) + ramp(np.cos(n.u * 4 * TURN), -0.95, -0.99) * 0.6
    colour = mix(mix("#e3d6b8", dye, stripe), DUST, ramp(n.clouds(3, 0.7), -1, 3) * 0.5)
    return Painting(shade(colour, _weave(n) * 0.035), n.clouds(5, 0.3, stretch=4) * 1.6, 0.04)


def carpet(n: Noise) -> Painting:
    """A whole rug: borders, a field of lozenges and a medallion."""
    x, y = (np.abs(np.floor(axis * 96 + 0.5) / 96 - 0.5) for axis in (n.u, n.v))
    rim = np.minimum(0.5 - x, (0.5 - y) * 1.5)
    lozenges = np.abs(x * 8 % 1 - 0.5) + np.abs(y * 12 % 1 - 0.5)
    field = mix(mix("#8a2a22", "#5e1c1c", lozenges < 0.4), "#cf9f55", lozenges < 0.15)
    rings = (x * 1.25 + y) / 0.3
    field = mix(field, gradient(rings, "#d9c9a3", "#233a57", "#b5512e", "#d9c9a3", "#233a57", "#233a57"), rings < 1)
    colour = mix(field, mix("#233a57", "#d9c9a3", lozenges < 0.28), rim < 0.15)
    colour = mix(colour, "#c58d45", (np.abs(rim - 0.15) < 0.012) | (np.abs(rim - 0.04) < 0.012))
    colour = mix(mix(colour, "#6e221d", rim < 0.03), DUST, ramp(n.clouds(4, 0.8), -1.5, 4) * 0.45)
    weave = _weave(n)
    return Painting(shade(colour, weave * 0.06), weave * 0.3, 0.03)


def clay(n: Noise) -> Painting:
    rings = n.clouds(2, 0.7, stretch=0.1)
    return Painting(shade("#b9774c", rings * 0.035 + n.clouds(4, 0.8) * 0.05), rings * 0.4, 0.16, 0.35)


def chain_link(n: Noise) -> Painting:
    rising, falling = (np.abs((n.u + sign * n.v) * 4 % 1 - 0.5) for sign in (1, -1))
    wire = ramp(np.minimum(rising, falling), 0.085, 0.045)
    return Painting(mix("#8c8d88", "#6d4c33", ramp(n.clouds(3), 0, 2)), wire * 1.5, 0.4, 0.5, wire)


def pane(n: Noise) -> Painting:
    dust = ramp(n.clouds(3, 0.7, stretch=2), -1, 3)
    return Painting(mix("#7d9a9c", DUST, dust), None, 0.7, 0.95 - dust * 0.3, 0.2 + dust * 0.3)


def cracked_pane(n: Noise) -> Painting:
    whole, web = pane(n), ramp(n.stones(6).edge, 1.2 / n.size, 0)
    assert whole.alpha is not None
    return Painting(mix(whole.colour, "#e8f0ee", web), web, 0.7, 0.8, np.maximum(whole.alpha, web * 0.85))


def dark_glass(n: Noise) -> Painting:
    """For windows that have no room behind them."""
    dust = ramp(n.clouds(3, 0.7), -1, 3)
    return Painting(mix("#12191d", DUST, dust * 0.25), None, 0.6, 0.9 - dust * 0.3)


def glow(n: Noise) -> Painting:
    return Painting(mix("#ffd48a", "#fff6dc", 0.6 + n.clouds(2) * 0.2))


def palm_bark(n: Noise) -> Painting:
    """The stubs of old fronds, which overlap like scales."""
    a, b = n.u * 4 + n.v * 6 + n.clouds(8) * 0.06, n.u * 4 - n.v * 6 + n.clouds(8) * 0.06
    scale, fibres = (1 - a % 1 + b % 1) / 2, n.clouds(40, 0.7, stretch=6)
    height = blur(scale, 1) * 9 + fibres * 0.3
    colour = gradient(scale * 0.9 + fibres * 0.08, "#4a3826", "#7a6144", "#a68e6a")
    return Painting(shade(colour, -crevices(height) * 0.14), height)


def palm_frond(n: Noise) -> Painting:
    """One frond, with its stalk at the bottom."""
    stencil, along = Stencil(n.size), np.linspace(0, 1, 6)[:, None]
    for place in np.linspace(0.08, 0.93, 27):
        for side in (-1, 1):
            length = (0.2 + 0.29 * np.sin(min(place * 2.9, 2.9))) * n.random.uniform(0.85, 1)
            forward = 0.05 + place * 0.07 + n.random.uniform(-0.012, 0.012)
            reach = np.array([side * length * (1 - place**6 * 0.7), -min(forward, 0.995 - place)])
            spine = np.array([0.5, 1 - place]) + along * reach * np.hstack([along**0, 0.6 + along * 0.4])
            stencil.blade(spine, 0.024, n.random.uniform(0.1, 0.7))
    stencil.blade(np.array([0.5, 1]) - along * (0, 0.99), 0.035, 1)
    cover, tone = stencil.fields()
    colour = gradient(tone, "#3d5624", "#587431", "#7b8e3e", "#aaa257")
    return Painting(mix(colour, "#a39352", ramp(np.abs(n.u - 0.5), 0.25, 0.6)), None, 0.18, 0.45, cover)


def grass(n: Noise) -> Painting:
    """One dry tuft."""
    stencil, along = Stencil(n.size), np.linspace(0, 1, 7)[:, None]
    for lean, height, tone in n.random.random((46, 3)):
        spread = (lean - 0.5) * 0.68
        rise = (0.4 + 0.58 * height) * (1 - abs(spread))
        spine = np.hstack([0.5 + spread * (0.45 + along**1.8), 1 - rise * along * (1.2 - along * 0.2)])
        stencil.blade(spine, 0.02, tone)
    cover, tone = stencil.fields()
    colour = gradient(tone * 0.7 + (1 - n.v) * 0.4, "#3f4a26", "#6c7039", "#968853", "#b8a574")
    return Painting(colour, None, 0.04, alpha=cover)


def leaves(n: Noise, blossom: str | None = None) -> Painting:
    """A round spray of small leaves."""
    stencil, along = Stencil(n.size), np.linspace(0, 1, 5)[:, None]
    for bearing, distance, twist, tone in n.random.random((620, 4)):
        foot = 0.5 + np.array([np.cos(bearing * TURN), np.sin(bearing * TURN)]) * distance**0.65 * 0.42
        heading = (bearing + (twist - 0.5) * 0.4) * TURN
        stencil.blade(foot + along * (np.cos(heading), np.sin(heading)) * 0.06, 0.03, tone)
    cover, tone = stencil.fields()
    colour = gradient(tone, "#2f4620", "#4f6a2d", "#7d9044")
    if blossom:
        colour = mix(colour, shade(blossom, (tone - 0.5) * 0.6), ramp(n.clouds(7, 0.3), -0.3, 0))
    return Painting(colour, None, 0.1, 0.35, cover)


SITE_LETTERS = {
    "a": [[(0.3, 0.76), (0.5, 0.24), (0.7, 0.76)], [(0.37, 0.6), (0.63, 0.6)]],
    "b": [
        [(0.36, 0.49), (0.58, 0.49), (0.66, 0.56), (0.66, 0.68), (0.58, 0.75), (0.36, 0.75), (0.36, 0.25)],
        [(0.33, 0.25), (0.56, 0.25), (0.63, 0.31), (0.63, 0.43), (0.56, 0.49)],
    ],
}


def site_mark(n: Noise, letter: str) -> Painting:
    """A decal: a letter in a ring, daubed on a wall."""
    stencil = Stencil(n.size)
    for stroke in SITE_LETTERS[letter]:
        stencil.line(stroke, 0.07)
    ring = ramp(np.abs(np.hypot(n.u - 0.5, n.v - 0.5) - 0.43), 0.028, 0.016)
    alpha = np.maximum(stencil.fields()[0], ring) * ramp(n.clouds(12, 0.8), 2.2, 0.2) * 0.9
    return Painting(shade("#9c2f22", n.clouds(6) * 0.06), alpha=alpha)
