"""Numbers every weapon that a match can reach, and reads a definition when it is first asked for."""

import hashlib
from collections.abc import Callable, Sequence

from iw4l_cache.errors import MissingAssetError, suggestion
from iw4l_cache.manifest import GAMES
from iw4l_cache.native.structs import Array
from iw4l_cache.records.weapon import Weapon, WeaponValue, referenced_type
from iw4l_cache.scope import Scope
from iw4l_player.sim import names
from iw4l_player.sim.terms import AIRSTRIKE, NO_WEAPON, PREDATOR
from iw4l_player.sim.weapons.definitions import spec_of
from iw4l_player.sim.weapons.spec import Spec

# Numbers run in blocks, each in order of name: the built-in weapons and the map's own, then each other game's.
BLOCK = 4096

OtherGames = Callable[[str], Sequence[Scope]]  # Every bake of a game. The first that has a weapon lends it.

_WARHEAD: dict[str, WeaponValue] = {
    "weaponType": "projectile",
    "weaponClass": "rocketlauncher",
    "damage": 500,
    "explosionInnerDamage": 300,
    "explosionOuterDamage": 50,
}
_BUILT_IN: dict[int, tuple[str, tuple[str, ...], dict[str, WeaponValue]]] = {
    NO_WEAPON: ("", (), {}),
    PREDATOR: (
        "predator",
        names.PREDATOR_WEAPONS,
        _WARHEAD | {"projectileSpeed": 900, "projectileLifetime": 15, "explosionRadius": 450},
    ),
    AIRSTRIKE: ("airstrike", names.AIRSTRIKE_WEAPONS, _WARHEAD | {"projectileSpeed": 2400, "explosionRadius": 380}),
}


class Arsenal:
    """A number depends on the install alone, never on what was asked for first."""

    def __init__(self, scope: Scope, other_games: OtherGames | None = None) -> None:
        self.specs: Array[Spec] = Array.of(Spec, BLOCK * (1 + len(GAMES)))
        self._scope, self._other_games = scope, other_games
        own = _Block("", [name for name, _, _ in _BUILT_IN.values()], [scope])
        self.names, self.left_out = own.names[len(_BUILT_IN) :], own.left_out  # The map's own.
        self._blocks: dict[int, _Block | None] = {0: own}
        self._loaded: dict[int, Weapon] = {}
        for number, (name, lenders, fields) in _BUILT_IN.items():
            self._add(number, Weapon(name, self._looks_of(scope, lenders) | fields))

    def find(self, name: str) -> int:
        """The number of `ak47_mp`, `ak47` or `t5:weapon/ak47_mp`, or NO_WEAPON."""
        index, bare = self._split(name)
        block = self._block(index)
        row = block.rows.get(bare, block.rows.get(f"{bare}_mp", NO_WEAPON)) if block and bare else NO_WEAPON
        if index == 0 and row < len(_BUILT_IN):
            return NO_WEAPON
        if row:
            self.weapon(index * BLOCK + row)
        return row and index * BLOCK + row

    def number(self, name: str) -> int:
        if number := self.find(name):
            return number
        index, bare = self._split(name)
        block = self._block(index)
        if block is None:
            raise MissingAssetError(f"No weapon '{name}': that game is not in this cache.")
        known, where = (self.names, "this map's install") if index == 0 else (block.names, "this cache")
        raise MissingAssetError(f"No weapon '{name}' in {where}.{suggestion(bare, known)}")

    def weapon(self, number: int) -> Weapon:
        """The definition. For a number that this cache has no weapon for, it is empty."""
        if number not in self._loaded:
            block, row = self._block(number // BLOCK), number % BLOCK
            name = block.names[row] if block and row < len(block.names) else ""
            self._add(number, self.scope(number).find(Weapon, name) or self._loaded[NO_WEAPON])
        return self._loaded[number]

    def definition(self, name: str) -> Weapon:
        """One of `names`, without the cost of making it ready for the step."""
        return self._scope.get(Weapon, name)

    def name(self, number: int) -> str:
        """As `find` takes it."""
        block, name = self._block(number // BLOCK), self.weapon(number).name
        return block.prefix + name if block and name else ""

    def scope(self, number: int) -> Scope:
        """Where the weapon's models, animations and sounds are."""
        block, row = self._block(number // BLOCK), number % BLOCK
        return block.scopes[row] if block and row < len(block.scopes) else self._scope

    def spec(self, number: int) -> Spec:
        self.weapon(number)
        return self.specs[number]

    def digest(self) -> str:
        listed = "".join(f"{name.lower()} {self._scope.digest(Weapon, name)}\n" for name in self.names)
        return hashlib.sha256(listed.encode()).hexdigest()[:16]

    def _add(self, number: int, weapon: Weapon) -> None:
        self.specs[number] = spec_of(weapon)
        self._loaded[number] = weapon
        block, other = self._block(number // BLOCK), weapon.text("altWeapon")
        if block and other and weapon.text("inventoryType").lower() != "altmode":
            self.specs[number].underbarrel = self.find(block.prefix + other)

    def _split(self, name: str) -> tuple[int, str]:
        game, _, rest = name.strip().lower().rpartition(":")
        own = game in ("", self._scope.game)
        index = 0 if own else 1 + GAMES.index(game) if game in GAMES else -1
        return index, rest.removeprefix("weapon/")

    def _block(self, index: int) -> "_Block | None":
        if index not in self._blocks and 0 < index <= len(GAMES) and self._other_games:
            game = GAMES[index - 1]
            scopes = self._other_games(game)
            self._blocks[index] = _Block(f"{game}:weapon/", [""], scopes) if scopes else None
        return self._blocks.get(index)

    @staticmethod
    def _looks_of(scope: Scope, lenders: tuple[str, ...]) -> dict[str, WeaponValue]:
        lender = next((weapon for name in lenders if (weapon := scope.find(Weapon, name))), None)
        fields = lender.fields if lender else {}
        return {
            key: value
            for key, value in fields.items()
            if key == "impactType" or (key.startswith("proj") and referenced_type(key))
        }


class _Block:
    """Some reserved rows, then the weapons of one game."""

    def __init__(self, prefix: str, reserved: list[str], scopes: Sequence[Scope]) -> None:
        found = {name.lower(): (name, scope) for scope in reversed(scopes) for name in scope.names(Weapon)}
        rows = [(name, scopes[0]) for name in reserved] + [found[key] for key in sorted(found)]
        self.prefix, self.left_out = prefix, max(len(rows) - BLOCK, 0)
        self.names = [name for name, _ in rows[:BLOCK]]
        self.scopes = [scope for _, scope in rows[:BLOCK]]
        self.rows = {name.lower(): row for row, name in enumerate(self.names)}
