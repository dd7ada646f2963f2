"""Fits Modern Warfare 3's attachments, which the game does as it runs, to make a weapon of each as in MW2.

`iw5_mk14_mp` gives `iw5_mk14_mp_acog` and so on, with one attachment each. One under the barrel also gives the
weapon to switch to, `alt_iw5_mk14_mp_m320`.
"""

from collections.abc import Iterable, Iterator
from functools import cache

from msgspec.structs import replace

from iw4l_cache.records.weapon import Weapon
from iw4l_converter.fastfile.views import Asset, Rows, View
from iw4l_converter.games.common.values import name_of, tidy
from iw4l_converter.games.common.weapon_keys import StructKeys
from iw4l_converter.games.common.weapons import (
    Fields,
    read_notetrack_sounds,
    read_numbered_weapon,
    read_own_fields,
    with_words,
)
from iw4l_converter.games.iw5.weapons import ANIMATIONS, CHOICES, FORMAT

UNDER_BARREL_SHIFT, OTHER_SHIFT = 3, 5
SCOPE = 0
IRON_SIGHTS = "tag_sight_on"

_SOUND_KEYS = dict(enumerate(("fireSound", "fireSoundPlayer", "fireSoundPlayerAkimbo", "lastShotSoundPlayer"), 1))
_EFFECT_KEYS = dict(
    enumerate(("viewFlashEffect", "worldFlashEffect", "viewShellEjectEffect", "worldShellEjectEffect"), 1)
)
_IN_SECONDS = ("adsTransInTime", "adsTransOutTime")
_KICKS = [f"{aim}{{}}Kick{axis}{end}" for aim in ("hip", "ads") for axis in ("Pitch", "Yaw") for end in ("Min", "Max")]
_ZOOM = ("adsZoomFov", "adsSpread", "adsAimPitch")
# The keys that each of an attachment's factors multiplies.
_SCALED = {
    "ammunition_scale": ("clipSize", "startAmmo", "maxAmmo"),
    "damage_scale": ("damage",),
    "min_damage_scale": ("minDamage",),
    "fire_timers_scale": ("fireTime",),
    "state_timers_scale": ("reloadTime", "reloadEmptyTime", "reloadAddTime", "raiseTime", "dropTime"),
    "idle_scale": ("hipIdleAmount", "adsIdleAmount"),
    "aiming_scale": _ZOOM,
    "hip_spread_scale": (
        *(f"hipSpread{stance}Min" for stance in ("Stand", "Ducked", "Prone")),
        *(f"hipSpread{stance}Max" for stance in ("", "Ducked", "Prone")),
    ),
    "gun_kick_scale": tuple(key.format("Gun") for key in _KICKS),
    "view_kick_scale": tuple(key.format("View") for key in _KICKS),
    "view_center_scale": ("hipViewKickCenterSpeed", "adsViewKickCenterSpeed"),
}


def read_weapon_and_variants(asset: Asset) -> Iterator[Weapon]:
    view = asset.view
    bare = _overridden(read_numbered_weapon(asset, FORMAT), view, 0)
    scopes = _offered(view.scopes, range(1, 8))
    under_barrel = _offered(view.under_barrels, (number << UNDER_BARREL_SHIFT for number in range(1, 4)))
    others = _offered(view.other_attachments, (1 << (OTHER_SHIFT + bit) for bit in range(4)))

    plain = bare
    is_sniper = bare.integer("weaponClass") == CHOICES["weaponClass"].index("sniper")
    for code, scope in scopes.items():
        # A sniper rifle's own scope is an attachment, which the game's scripts always ask for.
        if is_sniper and scope.name.endswith("scope") and not scope.name.endswith("vzscope"):
            scoped = _fitted(bare, view, code, scope.view)
            plain = replace(scoped, fields=scoped.fields | bare.fields)
            break

    weapons = [plain]
    for code, attachment in (scopes | under_barrel | others).items():
        base = replace(bare if code in scopes else plain, name=f"{bare.name}_{attachment.name}")
        if code in under_barrel and attachment.view.weapon_class:
            weapons += _with_second_weapon(base, view, code, attachment.view)
        else:
            weapons.append(_fitted(base, view, code, attachment.view))
    return (with_words(weapon, FORMAT) for weapon in weapons)


def _offered(slots: list[Asset | None], codes: Iterable[int]) -> dict[int, Asset]:
    """Attachments by the number under which the weapon's overrides know them."""
    return {code: slot for code, slot in zip(codes, slots, strict=False) if slot and not slot.is_stub}


@cache
def _blocks() -> dict[str, StructKeys]:
    return FORMAT.keys_of("attachment").parts


def _fitted(weapon: Weapon, view: View, code: int, attachment: View, *, alternate: bool = False) -> Weapon:
    fields = dict(weapon.fields)
    for name in _blocks():
        if name != "main_aiming":
            _replace_block(fields, attachment, name)
    for factor, keys in _SCALED.items():
        _scale(fields, keys, getattr(attachment, factor))
    return _overridden(_carrying(replace(weapon, fields=fields), attachment), view, code, alternate=alternate)


def _with_second_weapon(weapon: Weapon, view: View, code: int, attachment: View) -> list[Weapon]:
    """The attachment's numbers are then those of the second weapon, but for those that it marks as the main one's."""
    second = _fitted(replace(weapon, name=f"alt_{weapon.name}"), view, code, attachment, alternate=True)
    own: Fields = {"altWeapon": weapon.name, "inventoryType": CHOICES["inventoryType"].index("altmode")}
    if not attachment.share_ammo_with_alt:
        own["weaponClass"] = attachment.weapon_class
        own["weaponType"] = attachment.weapon_type or weapon.integer("weaponType")
    fields = weapon.fields | {"altWeapon": second.name}
    _replace_block(fields, attachment, "main_aiming")
    _scale(fields, _ZOOM, attachment.main_aiming_scale)
    main = _overridden(_carrying(replace(weapon, fields=fields), attachment), view, code)
    return [main, replace(second, fields=second.fields | own)]


def _replace_block(fields: Fields, attachment: View, name: str) -> None:
    if (block := getattr(attachment, name)) is not None:
        keys = _blocks()[name]
        for key in keys.single.values():
            fields.pop(key, None)
        for key, value in read_own_fields(block, keys).items():
            fields[key] = round(min(abs(float(value)), 60) * 1000) if key in _IN_SECONDS else value


def _scale(fields: Fields, keys: tuple[str, ...], factor: float) -> None:
    if 0 < factor < 100 and factor != 1:
        for key in keys:
            if not isinstance(value := fields.get(key, ""), str):
                fields[key] = round(value * factor) if isinstance(value, int) else tidy(value * factor)


def _carrying(weapon: Weapon, attachment: View) -> Weapon:
    def first(*variants: list[Asset | None]) -> tuple[str, ...]:
        return tuple(name_of(models[0]) for models in variants if models and models[0])

    hidden = [IRON_SIGHTS] if attachment.hide_iron_sights or attachment.kind == SCOPE else []
    in_view = first(attachment.view_models, attachment.reticle_view_models)
    return replace(
        weapon,
        hide_tags=tuple(dict.fromkeys([*weapon.hide_tags, *hidden])),
        view_attachments=weapon.view_attachments + in_view,
        world_attachments=weapon.world_attachments + first(attachment.world_models),
    )


def _overridden(weapon: Weapon, view: View, code: int, *, alternate: bool = False) -> Weapon:
    """With the animations, sounds and effects that the weapon has for this attachment alone; for 0, for none."""

    def matching(overrides: Rows) -> list[View]:
        return [row for row in overrides if sorted(row.attachments) == [0, code]]

    changes: dict[str | None, str | int | None] = {}
    for row in matching(view.anim_overrides):
        if 0 < row.slot < len(ANIMATIONS):
            key = ANIMATIONS[row.slot]
            changes[key] = row.alt_mode_anim if alternate else row.anim
            if (timer := key.replace("Anim", "Time")) in weapon.fields:
                changes[timer] = row.alt_mode_time if alternate else row.time
    for row in matching(view.sound_overrides):
        changes[_SOUND_KEYS.get(row.kind)] = row.alt_mode_sound if alternate else row.sound
    for row in matching(view.effect_overrides):
        changes[_EFFECT_KEYS.get(row.kind)] = name_of(row.alt_mode_effect if alternate else row.effect)
    for attachment, add_time, start_add_time in view.reload_overrides.tolist():
        if attachment == code != 0:
            changes |= {"reloadAddTime": add_time, "reloadStartAddTime": start_add_time}
    notes = dict(weapon.notetrack_sounds)
    for row in view.note_overrides:
        if row.attachment == code:
            notes |= read_notetrack_sounds(row)
    fields = weapon.fields | {key: value for key, value in changes.items() if key and value}
    return replace(weapon, fields=fields, notetrack_sounds=notes)
