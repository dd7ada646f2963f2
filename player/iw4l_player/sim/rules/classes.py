"""Classes: what a player spawns with, by name, so that one can be saved and used with any install."""

from collections.abc import Callable, Iterator
from functools import wraps
from itertools import chain
from typing import TypeVar
from weakref import WeakKeyDictionary

import msgspec

from iw4l_player.sim import names
from iw4l_player.sim.state import Loadout
from iw4l_player.sim.terms import Perk
from iw4l_player.sim.weapons.arsenal import NO_WEAPON, Arsenal
from iw4l_player.sim.weapons.definitions import class_of, is_shield
from iw4l_player.sim.weapons.spec import WEAPON_CLASSES, Fires

Result = TypeVar("Result")

PERK_SLOTS = (
    ("marathon", "fastreload", "scavenger"),
    ("bulletdamage", "explosivedamage", "lightweight", "hardline", "coldblooded"),
    ("extendedmelee", "bulletaccuracy", "heartbreaker"),
)
PERK_TITLES = {
    "marathon": "Marathon", "fastreload": "Sleight of Hand", "scavenger": "Scavenger",
    "bulletdamage": "Stopping Power", "explosivedamage": "Danger Close", "lightweight": "Lightweight",
    "hardline": "Hardline", "coldblooded": "Cold-Blooded",
    "extendedmelee": "Commando", "bulletaccuracy": "Steady Aim", "heartbreaker": "Ninja",
}  # fmt: skip
_GUN_CLASSES = ("rifle", "smg", "mg", "sniper", "spread", "pistol", "rocketlauncher", "grenade")
_PLAIN_WEAPONS = 160  # No game has more. The hundreds after them are the same guns with attachments.


class PlayerClass(msgspec.Struct, frozen=True):
    """An empty name leaves its slot empty."""

    primary: str = ""
    secondary: str = ""
    lethal: str = ""
    tactical: str = ""
    perks: tuple[str, str, str] = ("", "", "")


class Choices(msgspec.Struct):
    """The names that each of a class's slots can take."""

    guns: list[str]
    lethal: list[str]
    tactical: list[str]


def _once_for_each(work: Callable[[Arsenal], Result]) -> Callable[[Arsenal], Result]:
    """Unlike `functools.cache`, this lets an arsenal go with its map."""
    results: WeakKeyDictionary[Arsenal, Result] = WeakKeyDictionary()

    @wraps(work)
    def remembered(arsenal: Arsenal) -> Result:
        if arsenal not in results:
            results[arsenal] = work(arsenal)
        return results[arsenal]

    return remembered


@_once_for_each
def choices(arsenal: Arsenal) -> Choices:
    """Plainest first. This reads every definition."""
    found = Choices([], [], [])
    for name in _plainest_first(arsenal):
        if slot := _slot_of(arsenal, name):
            getattr(found, slot).append(name)
    return found


@_once_for_each
def default_classes(arsenal: Arsenal) -> dict[str, PlayerClass]:
    """Five classes, from the weapons that the install has."""
    picker = _Picker(arsenal)
    classes = {}
    for title, stock in names.CLASSES.items():
        primary = picker.pick("guns", (*stock.primary, *_GUN_CLASSES))
        classes[title] = PlayerClass(
            primary,
            picker.pick("guns", (*stock.secondary, *_GUN_CLASSES), besides=primary),
            picker.pick("lethal", stock.lethal),
            picker.pick("tactical", stock.tactical),
            stock.perks,
        )
    return classes


def loadout_of(arsenal: Arsenal, wanted: PlayerClass) -> Loadout:
    """What the install lacks, or what does not belong in its slot, is left out. Some gun is always given."""

    def number(name: str, thrown: bool) -> int:
        found = arsenal.find(name)
        return found if (arsenal.spec(found).fires == Fires.THROWN) == thrown else NO_WEAPON

    perks = (perk.lower() for perk in wanted.perks)
    loadout = Loadout(
        primary=number(wanted.primary, False),
        secondary=number(wanted.secondary, False),
        lethal=number(wanted.lethal, True),
        tactical=number(wanted.tactical, True),
        perks=sum(Perk[perk.upper()] for perk, slot in zip(perks, PERK_SLOTS, strict=True) if perk in slot),
    )
    if not loadout.primary and not loadout.secondary:
        loadout.primary = arsenal.find(next(iter(default_classes(arsenal).values())).primary)
    return loadout


def _plainest_first(arsenal: Arsenal) -> list[str]:
    return sorted(arsenal.names, key=lambda name: (name.count("_"), name.lower()))


def _slot_of(arsenal: Arsenal, name: str) -> str:
    """The field of `Choices` that a weapon belongs in, or nothing."""
    weapon = arsenal.definition(name)
    kind = weapon.text("weaponType", "bullet").lower()
    carried = weapon.text("inventoryType", "primary").lower()
    if (kind, carried) == ("grenade", "offhand"):
        return "tactical" if arsenal.spec(arsenal.find(name)).tactical else "lethal"
    fires = kind in ("bullet", "projectile") and class_of(weapon) in _GUN_CLASSES
    scripted = name.lower().partition("_")[0] in names.NOT_FOR_CLASSES
    return "guns" if carried == "primary" and (fires or is_shield(weapon)) and not scripted else ""


class _Picker:
    """Reads definitions only until it has found what it is after."""

    def __init__(self, arsenal: Arsenal) -> None:
        self._arsenal, self._names = arsenal, _plainest_first(arsenal)

    def pick(self, slot: str, wishes: tuple[str, ...], besides: str = "") -> str:
        """The first wish, a name or a `weaponClass`, that can be granted; else anything that fits the slot."""
        wished = (name for wish in wishes for name in self._granting(wish))
        offered = chain(wished, (name for name in self._names if _slot_of(self._arsenal, name) == slot))
        return next((name for name in offered if name and name != besides), "")

    def _granting(self, wish: str) -> Iterator[str]:
        arsenal = self._arsenal
        if wish not in WEAPON_CLASSES:
            yield arsenal.name(arsenal.find(wish))
            return
        for name in self._names[:_PLAIN_WEAPONS]:
            if class_of(arsenal.definition(name)) == wish and _slot_of(arsenal, name) == "guns":
                yield name
