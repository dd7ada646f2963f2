"""Weapons, as the fields of the games' own weapon files."""

from collections.abc import Iterable
from functools import cache

import msgspec

from iw4l_cache.record import Asset, distinct_uses
from iw4l_cache.records.model import HitLocation

WeaponValue = bool | int | float | str

# The keys of the damage multipliers, in the order of HitLocation: locNone, locHelmet, locHead...
LOCATION_KEYS = tuple("loc" + location.name.title().replace("_", "") for location in HitLocation)

SOUND_NOTE = "sndnt#"  # Opens a notetrack that names its own sound.

# What a field names, by a word in its key. The first match counts.
_REFERENCE_WORDS = (
    ("bounceSound", ""),
    ("rollingSound", ""),
    ("playerAnimType", ""),
    ("Ratio", ""),
    ("Rumble", ""),
    ("altWeapon", "weapon"),
    ("DualWieldWeapon", "weapon"),
    ("tracerType", "tracer"),
    ("Model", "xmodel"),
    ("Anim", "xanim"),
    ("dtp_", "xanim"),
    ("slide_in", "xanim"),
    ("Effect", "fx"),
    ("Sound", "sound"),
    ("Snd", "sound"),
    ("Icon", "material"),
    ("Shader", "material"),
    ("reticleCenter", "material"),
    ("reticleSide", "material"),
)


class Weapon(Asset):
    """`fields` leaves out whatever is zero, false or empty.

    Timers (`fireTime`, `reloadTime`...) are whole milliseconds. Choices are the weapon file's words, such as
    `fireType` "Full Auto", and are always present. Other assets are given by name; `bounceSound` is a prefix,
    to which "_" and a surface's name are added.
    """

    TYPE = "weapon"
    fields: dict[str, WeaponValue]
    hide_tags: tuple[str, ...] = ()  # Bones of the gun's models that are not drawn.
    notetrack_sounds: dict[str, str] = msgspec.field(default_factory=dict)
    # Sights and the like that are models of their own. Each hangs from the bone that is named as its root is,
    # in the gun or in an earlier one of them.
    view_attachments: tuple[str, ...] = ()
    world_attachments: tuple[str, ...] = ()

    def number(self, key: str, default: float = 0.0) -> float:
        value = self.fields.get(key, default)
        return default if isinstance(value, str) else float(value)

    def integer(self, key: str, default: int = 0) -> int:
        return int(self.number(key, default))

    def flag(self, key: str) -> bool:
        return bool(self.fields.get(key))

    def text(self, key: str, default: str = "") -> str:
        value = self.fields.get(key)
        return value if isinstance(value, str) else default

    def rounds(self, key: str) -> int:
        """`startAmmo` or `maxAmmo` in rounds, which some weapons give in clips."""
        return self.integer(key) * (self.integer("clipSize") if self.flag("ammoCountClipRelative") else 1)

    def sound_of(self, note: str) -> str:
        """The sound that a notetrack of its animations plays, or ""."""
        if note.startswith(SOUND_NOTE):
            return note.removeprefix(SOUND_NOTE)
        return next((sound for key, sound in self.notetrack_sounds.items() if key.lower() == note.lower()), "")

    def animations(self) -> dict[str, str]:
        """Its animations by key: idleAnim, fireAnim..., and with R or L added, those of an akimbo pair."""
        return {key: name for key, name in self._texts() if referenced_type(key) == "xanim"}

    def uses(self) -> Iterable[tuple[str, str]]:
        named = [(kind, name) for key, name in self._texts() if (kind := referenced_type(key))]
        named += [("xmodel", name) for name in (*self.view_attachments, *self.world_attachments)]
        named += [("sound", name) for name in self.notetrack_sounds.values()]
        return distinct_uses(named)

    def _texts(self) -> list[tuple[str, str]]:
        return [(key, value) for key, value in self.fields.items() if isinstance(value, str)]


@cache
def referenced_type(key: str) -> str:
    """The type of asset that a text field names, or "" if it is a choice or plain text."""
    return next((kind for word, kind in _REFERENCE_WORDS if word in key), "")
