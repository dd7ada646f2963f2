"""What `--retail-size` writes: the town, and as many weapons, animations and sounds as a real install has."""

from itertools import cycle, islice

import numpy as np
from msgspec.structs import replace

from iw4l_cache.record import Asset
from iw4l_cache.records.animation import ROTATION_UNIT, Animation
from iw4l_cache.records.sound import Sound, SoundVariant
from iw4l_cache.records.weapon import Weapon
from iw4l_converter.sample.actors.synthesis import Take
from iw4l_converter.sample.compiler.lightmaps import Quality
from iw4l_converter.sample.game import Content, compile_content
from iw4l_converter.sample.retail.town import TOWN, town
from iw4l_converter.sample.tools.noise import seeded

WEAPONS, ANIMATIONS = 1000, 3000
WINDS, WIND_SECONDS = 14, 24  # About the 22 MB of loaded sound that a retail map holds.
TOWN_QUALITY = Quality(texel_size=26, sky_rays=3, shadow_rays=1, grid_rays=6, probe_side=16)
_TREMOR = 48  # Of ROTATION_UNIT: a sixth of a degree.


def retail_content() -> Content:
    level, common, own = compile_content(TOWN, town, TOWN_QUALITY)
    return Content(level, [*common, *_armoury(common)], [*own, *_winds()])


def _armoury(common: list[Asset]) -> list[Asset]:
    """Later marks of the sample's guns. Each has numbers of its own, and a few animations."""
    weapons = [asset for asset in common if isinstance(asset, Weapon)]
    clips = {asset.name: asset for asset in common if isinstance(asset, Animation)}
    guns = [weapon for weapon in weapons if weapon.text("reloadAnim") in clips and not weapon.text("altWeapon")]
    marks = [_mark(gun, number) for number, gun in enumerate(islice(cycle(guns), WEAPONS - len(weapons)))]
    wanted = ((mark, key) for key in ("reloadAnim", "idleAnim", "sprintLoopAnim", "raiseAnim") for mark in marks)
    animations: list[Animation] = []
    for mark, key in islice(wanted, ANIMATIONS - len(clips)):
        animations.append(_trembling(clips[mark.text(key)], f"{mark.text(key)}_{len(animations)}"))
        mark.fields[key] = animations[-1].name
    return [*marks, *animations]


def _mark(gun: Weapon, number: int) -> Weapon:
    changes = {"damage": gun.integer("damage") + number % 9, "maxDamageRange": gun.number("maxDamageRange") + number}
    return replace(gun, name=f"mk{number}{gun.name}", fields={**gun.fields, **changes})


def _trembling(clip: Animation, name: str) -> Animation:
    """As keys that were captured from an actor are."""
    rotations = clip.rotations.copy()
    tremor = seeded(name).integers(-_TREMOR, _TREMOR + 1, rotations["value"].shape)
    rotations["value"] = np.clip(rotations["value"] + tremor, -ROTATION_UNIT, ROTATION_UNIT)
    return replace(clip, name=name, rotations=rotations)


def _winds() -> list[Asset]:
    assets: list[Asset] = []
    for number in range(WINDS):
        take = Take(f"ambient/town_wind_{number}", WIND_SECONDS)
        clip = take.clip(take.noise(80, 500 + 60 * number) * (0.3 + take.swell(0.4)), looping=True)
        assets += [clip, Sound(f"emt_town_wind_{number}", (SoundVariant(clip.name, looping=True),))]
    return assets
