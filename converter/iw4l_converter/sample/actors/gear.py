"""What is thrown, planted or fired, and the teams' flags."""

import numpy as np

from iw4l_cache.records.model import Model
from iw4l_converter.sample.actors.finishes import CANVAS, GLOW, POLYMER
from iw4l_converter.sample.actors.guns import rocket
from iw4l_converter.sample.actors.gunsmith import (
    BLACK,
    BLUED,
    BRASS,
    BRIGHT,
    OLIVE,
    RECESS,
    ROOT,
    WORN,
    Gun,
    block,
    rod,
    slab,
    spun,
)
from iw4l_converter.sample.actors.soldier import KITS
from iw4l_converter.sample.tools.finish import Finish
from iw4l_converter.sample.tools.mesh import Mesh, join
from iw4l_converter.sample.tools.models import ANY_DISTANCE, make_model
from iw4l_converter.sample.tools.shapes import box, circle, cushion, lathe, sheet, tube

KNIFE, ROCKET, SHELL, CASING = "viewmodel_knife", "projectile_rocket", "projectile_shell", "fx_rifle_shell"
FLAGS = ("prop_flag_ranger", "prop_flag_opforce")  # In the order of the kits.


def _fuse(top: float, radius: float) -> Mesh:
    """The head of a grenade, with its lever and ring."""
    lever = [(0, 0, top + 0.75), (radius * 0.7, 0, top + 0.5), (radius + 0.12, 0, top - 0.7), (radius + 0.15, 0, -0.9)]
    ring = [(x, 0.55, z) for x, z in circle(0.5, 10, -0.3, top + 0.1)[np.arange(11) % 10]]
    head = lathe(WORN, [(0.4, top - 0.2), (0.4, top + 0.7), (0, top + 0.8)], 8)
    return head + tube(WORN, lever, 0.17, 4) + tube(BRIGHT, ring, 0.05, 4)


def _band(tint: str, radius: float, z: float) -> Mesh:
    return lathe(POLYMER.dyed(tint), [(radius, z), (radius, z + 0.4)])


def _canister(finish: Finish, radius: float, band: str) -> Mesh:
    body = lathe(finish, [(0, -2), (radius, -2), (radius, 2), (radius - 0.25, 2.2), (0, 2.2)])
    return body + _band(band, radius + 0.02, 1.3) + _band(band, radius + 0.02, -1.6) + _fuse(2.2, radius)


def _blade() -> Mesh:
    steel = slab(BRIGHT, [(2.2, -0.55), (6.6, -0.55), (8.8, 0.25), (6.8, 0.6), (2.2, 0.6)], 0.09, 0.085)
    handle = block(BLACK, (-2.2, 2), (-0.55, 0.55), 0.4, 0.25)
    return steel + handle + block(WORN, (2, 2.25), (-0.95, 0.95), 0.35, 0.06)


def _mine() -> Mesh:
    """Stands on the origin, facing X."""
    face = join(
        box(OLIVE, (-0.6, -1.5, 3), (0.6, 1.5, 7), 0.25).moved(12).turned(yaw).moved(-12) for yaw in (-12, 0, 12)
    )
    legs = join(tube(BLUED, [(-0.3, 3, 3.2), (x, 3.3, 0)], 0.1, 4) for x in (-1.8, 1.3)).mirrored()
    label = box(POLYMER.dyed("#c9b45a"), (0.6, -1.1, 5.2), (0.63, 1.1, 5.7))
    return face + legs + label + box(GLOW.dyed("#ff3020"), (-0.2, -0.3, 7), (0.3, 0.3, 7.35))


def equipment() -> dict[str, Gun]:
    """By the name of the weapon that each is, less its ending."""
    frag = cushion(OLIVE, (1.3, 1.3, 1.5), 2.2, 8, 12).moved(z=0.5) + _band("#c9a22e", 1.12, 1.2) + _fuse(1.9, 1.3)
    semtex = box(POLYMER.dyed("#c0763a"), (-0.8, -1.1, -1.5), (0.8, 1.1, 2.4), 0.35)
    semtex += box(BLACK, (-1.05, -0.7, 1), (0.85, 0.7, 2.6), 0.1) + box(
        GLOW.dyed("#ff3020"), (-1.1, -0.2, 2), (-1, 0.2, 2.3)
    )
    vents = join(rod(RECESS, (-0.93, 0.93), 0.2, z, 6).turned(yaw) for z in (-0.6, 0.6) for yaw in (0, 60, 120))
    meshes = {
        "frag_grenade": frag,
        "semtex": semtex,
        "flash_grenade": _canister(BLUED, 0.9, "#dfe3e0") + vents,
        "concussion_grenade": _canister(WORN, 0.95, "#3f7fd0"),
        "smoke_grenade": _canister(OLIVE, 1.15, "#b9bdb8"),
        "throwingknife": _blade(),
        "claymore": _mine(),
    }
    return {name: Gun(name, {ROOT: mesh}, hip=(15, -6, -5.5)) for name, mesh in meshes.items()}


def _flag(tint: str) -> Mesh:
    along, down = np.meshgrid(np.linspace(0, 1, 13), np.linspace(0, 1, 7))
    ripple = np.sin(along * 9 + down * 2) * 2.4 * along
    cloth = np.stack([1 + along * 40, ripple, 106 - down * 26 - along**2 * 6], -1)
    colours = [(tint, cloth[:3]), ("#eeeae0", cloth[2:5]), (tint, cloth[4:])]
    pole = lathe(BRIGHT, [(0, 0), (7, 0), (6, 1.5), (0.8, 2.5), (0.7, 108), (1.4, 109), (0, 111)], 10)
    return pole + join(sheet(CANVAS.dyed(colour), rows).two_sided() for colour, rows in colours)


def loose_models() -> list[Model]:
    meshes = {
        KNIFE: _blade(),
        ROCKET: rocket(),
        SHELL: spun(BRASS, [(-1.2, 0), (-1.2, 0.75), (0.4, 0.75), (1.1, 0.5), (1.4, 0)], sides=8),
        CASING: spun(BRASS, [(-0.8, 0), (-0.8, 0.19), (0.4, 0.18), (0.55, 0.12), (0.8, 0.12)], sides=6),
        **{name: _flag(kit.badge) for name, kit in zip(FLAGS, KITS, strict=True)},
    }
    return [
        make_model(name, [(ANY_DISTANCE, mesh.merged())], bone_names=("tag_knife" if name == KNIFE else "tag_origin",))
        for name, mesh in meshes.items()
    ]
