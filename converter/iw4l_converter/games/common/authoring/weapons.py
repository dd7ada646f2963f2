"""Writes weapons. Keys that a game's weapons do not have are left out."""

from collections.abc import Mapping
from typing import Any

from iw4l_cache.records.collision import SURFACE_TYPES
from iw4l_cache.records.weapon import Weapon, WeaponValue
from iw4l_converter.games.common.authoring.draft import Draft, Entries, Struct
from iw4l_converter.games.common.weapon_keys import NOTETRACK_FIELDS, StructKeys, WeaponFormat


def write_weapon(weapon: Weapon, draft: Draft, format: WeaponFormat) -> Entries:
    fields = dict(weapon.fields)
    for key, words in format.choices.items():
        word = weapon.text(key)
        fields[key] = words.index(word) if word in words else 0
    struct = weapon_struct(fields, format.keys)
    notes = weapon.notetrack_sounds
    definition = struct["definition"] | dict(zip(NOTETRACK_FIELDS, (list(notes), list(notes.values())), strict=True))
    # As in the games' own zones, variants of a gun share their definition.
    definition = draft.shared.setdefault(("weapon definition", repr(definition)), definition)
    yield ("weapon", struct | {"name": weapon.name, "definition": definition, "hide_tags": list(weapon.hide_tags)})


def weapon_struct(fields: Mapping[str, WeaponValue], keys: StructKeys) -> Struct:
    struct: Struct = {name: fields[key] for name, key in keys.single.items() if key in fields}
    for name, slots in keys.several.items():
        blank: Any = 0.0 if name in keys.numeric else None
        struct[name] = [fields.get(key, blank) for key in slots]
    for name, key in keys.by_surface.items():
        if key in fields:
            struct[name] = [f"{fields[key]}_{surface}" for surface in SURFACE_TYPES]
    return struct | {name: weapon_struct(fields, part) for name, part in keys.parts.items()}
