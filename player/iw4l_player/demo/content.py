"""What a demo needs of a cache, as digests.

These rules are part of the demo format. Unlike the cache's own digests they read only values that the games
store, and only where the install is another, so that a newer converter does not orphan old demos.
"""

import hashlib
import json

import msgspec

from iw4l_cache.records.collision import Collision
from iw4l_cache.records.entities import Entities
from iw4l_cache.records.weapon import Weapon
from iw4l_cache.scope import Scope

_ENTITY_KEYS = ("classname", "origin", "model")
_WEAPON_KEYS = ("damage", "minDamage", "clipSize", "maxAmmo", "fireTime", "reloadTime")


class Content(msgspec.Struct):
    install: str  # Its hash, or nothing.
    collision: str
    entities: str
    weapons: dict[str, str]  # One each, so that a cache may have others besides.

    @staticmethod
    def of(scope: Scope) -> "Content":
        collision, placed = scope.only(Collision), scope.find_only(Entities) or Entities("")
        points = collision.brushes["mins"], collision.brushes["maxs"], collision.vertices
        entities = [list(map(entity.get, _ENTITY_KEYS)) for entity in placed.entities]
        weapons = {name: list(map(scope.get(Weapon, name).integer, _WEAPON_KEYS)) for name in scope.names(Weapon)}
        return Content(
            scope.install_hash,
            _digest(b"".join(table.astype("<f4").tobytes() for table in points)),
            _digest(json.dumps(entities).encode()),
            {name.lower(): _digest(json.dumps(numbers).encode())[:8] for name, numbers in weapons.items()},
        )

    def differences(self, other: "Content") -> list[str]:
        if self.install and self.install == other.install:
            return []  # The files are the same, and it is the converter that has changed.
        found = [part for part in ("collision", "entities") if getattr(self, part) != getattr(other, part)]
        changed = [name for name, digest in self.weapons.items() if other.weapons.get(name, digest) != digest]
        return found + [f"weapons, such as {name}" for name in changed[:1]]


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
