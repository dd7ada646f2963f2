"""The weapons: their specifications, joined to their models, animations, effects and sounds."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from iw4l_cache.record import Asset
from iw4l_cache.records.animation import Animation
from iw4l_cache.records.weapon import Weapon
from iw4l_converter.sample.actors import gear, guns, specifications, view_clips
from iw4l_converter.sample.actors.guns import IRON_SIGHTS, LAUNCHER, RED_DOT, SILENCER
from iw4l_converter.sample.actors.gunsmith import Gun
from iw4l_converter.sample.actors.pictures import icon_assets, icon_name
from iw4l_converter.sample.actors.specifications import Fields
from iw4l_converter.sample.actors.view_clips import Animator

_IN_THE_FIST = {"throwingknife": (0, 0, 0, -75, 0, 0), "claymore": (0, 3.5, -4.5, 0, 0, 0)}


def _changed(weapon: Weapon, name: str, changes: Fields, shown: str = "") -> Weapon:
    fields = {key: value for key, value in (weapon.fields | changes).items() if value}
    hidden = [tag for tag in weapon.hide_tags if tag != shown] + [IRON_SIGHTS] * (shown == RED_DOT)
    return replace(weapon, name=name, fields=fields, hide_tags=tuple(hidden))


def _weapon(name: str, gun: Gun, fields: Fields, *clips: Iterable[tuple[str, Animation]]) -> list[Any]:
    """The weapon first, then its models, icon and animations."""
    animations = dict(pair for some in clips for pair in some)
    view_model, world_model = gun.models()
    named = {
        **{key: animation.name for key, animation in animations.items()},
        "quickRaiseAnim": animations["raiseAnim"].name,
        "quickDropAnim": animations["dropAnim"].name,
        "gunModel": view_model.name,
        "worldModel": world_model.name,
        "displayName": f"WEAPON_{name.upper()}",
        **dict.fromkeys(("hudIcon", "killIcon"), icon_name(gun)),
    }
    hidden = tuple(tag for tag in (RED_DOT, SILENCER, LAUNCHER) if tag in gun.parts)
    notes = {note: note for clip in animations.values() for note, _ in clip.notetracks if note in view_clips.NOTES}
    weapon = _changed(Weapon(name, fields, hidden, notes), f"{name}_mp", named)
    return [weapon, view_model, world_model, *icon_assets(gun, world_model, hidden), *animations.values()]


def _magazine_fed(name: str, gun: Gun, fields: Fields, kick: float) -> Iterator[Asset]:
    """With a variant for each attachment that the gun has."""
    hand = Animator(gun)
    clips = hand.handling(), hand.shooting(kick, cycling=1.3), hand.aiming(), hand.changing_magazine()
    weapon, *others = _weapon(name, gun, fields, *clips)
    yield from (weapon, *others)
    quiet = specifications.report("silenced") | {
        "silenced": True,
        "viewFlashEffect": "",
        "worldFlashEffect": "",
        "tracerType": "",
    }
    shorter = {key: weapon.number(key) * 0.75 for key in ("maxDamageRange", "minDamageRange")}
    yield _changed(weapon, f"{name}_silencer_mp", quiet | shorter, SILENCER)
    yield _changed(weapon, f"{name}_xmags_mp", {"clipSize": weapon.integer("clipSize") * 3 // 2})
    if RED_DOT in gun.parts:
        yield _changed(weapon, f"{name}_reflex_mp", {"adsZoomFov": 46.0}, RED_DOT)
    if weapon.text("weaponClass") == "rifle":
        yield from _with_launcher(name, weapon)
    else:
        yield from _akimbo(name, gun, weapon, kick)


def _with_launcher(name: str, rifle: Weapon) -> Iterator[Weapon]:
    switching = {"altRaiseTime": 500, "altDropTime": 300, "altRaiseAnim": rifle.text("raiseAnim")}
    switching["altDropAnim"] = rifle.text("dropAnim")
    yield _changed(rifle, f"{name}_gl_mp", switching | {"altWeapon": f"gl_{name}_mp"}, LAUNCHER)
    yield _changed(
        rifle, f"gl_{name}_mp", switching | specifications.GRENADE_LAUNCHER | {"altWeapon": f"{name}_gl_mp"}, LAUNCHER
    )


def _akimbo(name: str, gun: Gun, single: Weapon, kick: float) -> Iterator[Asset]:
    fields: Fields = {"aimDownSight": False}
    for side, letter in (("ri", "R"), ("le", "L")):
        hand = Animator(gun, f"_akimbo_{letter.lower()}", one_hand=side)
        for key, clip in (*hand.handling(), *hand.shooting(kick, cycling=1.3), *hand.changing_magazine()):
            fields[key + letter] = clip.name
            yield clip
    yield _changed(single, f"{name}_akimbo_mp", fields)


def _shotgun() -> list[Asset]:
    hand = Animator(guns.shotgun())
    clips = (hand.handling(), hand.shooting(2.4), hand.aiming(), hand.working_action(False), hand.loading_shells())
    return _weapon("spas12", hand.gun, specifications.SHOTGUN, *clips)


def _sniper_rifle() -> list[Asset]:
    hand = Animator(guns.sniper_rifle())
    clips = (hand.handling(), hand.shooting(2.2), hand.aiming(), hand.working_action(True), hand.changing_magazine())
    return _weapon("cheytac", hand.gun, specifications.SNIPER_RIFLE, *clips)


def _rockets() -> Iterator[Asset]:
    hand = Animator(guns.launcher())
    clips = hand.handling(), hand.shooting(1.8), hand.aiming(), hand.changing_magazine(way_out=(8, 0, 0))
    yield from _weapon("rpg", hand.gun, specifications.ROCKET_LAUNCHER, *clips)
    for name, radius in (("remotemissile_projectile", 420), ("artillery", 450)):
        strike: Fields = {
            "weaponClass": "item",
            "inventoryType": "item",
            "explosionRadius": radius,
            "explosionInnerDamage": 400,
        }
        yield Weapon(f"{name}_mp", specifications.ROCKET | strike | {"displayName": f"WEAPON_{name.upper()}"})


def _equipment() -> Iterator[Asset]:
    for name, item in gear.equipment().items():
        hand = Animator(item, one_hand="ri", upright=_IN_THE_FIST.get(name, view_clips.REST))
        fields = specifications.THROWN | specifications.EQUIPMENT[name] | {"projectileModel": f"weapon_{name}"}
        yield from _weapon(name, item, fields, hand.handling(), hand.throwing())


def weapon_assets() -> list[Asset]:
    return [
        *_magazine_fed("m4", guns.carbine(), specifications.CARBINE, 0.8),
        *_magazine_fed("m16", guns.battle_rifle(), specifications.BURST_RIFLE, 0.9),
        *_magazine_fed("ump45", guns.submachine_gun(), specifications.SUBMACHINE_GUN, 0.7),
        *_magazine_fed("usp", guns.pistol(), specifications.PISTOL, 1.5),
        *_shotgun(),
        *_sniper_rifle(),
        *_rockets(),
        *_equipment(),
        view_clips.knife_slash(),
    ]
