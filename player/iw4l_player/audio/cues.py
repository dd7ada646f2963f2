"""Chooses aliases: by weapon, by surface and by who is listening, each with its fallbacks."""

from collections.abc import Iterable

from iw4l_cache.records.collision import SURFACE_TYPES
from iw4l_cache.records.text import StringTable
from iw4l_cache.records.weapon import referenced_type
from iw4l_player.audio.bank import Alias, Bank
from iw4l_player.sim import names
from iw4l_player.sim.world import World


class Cues:
    def __init__(self, world: World, bank: Bank) -> None:
        self._world, self._bank = world, bank
        self._chosen: dict[tuple[object, ...], Alias | None] = {}
        table = world.scope.find(StringTable, names.FACTION_TABLE)
        self._voices = [
            table.lookup(0, faction.name, names.FACTION_VOICE_COLUMN) if table else ""
            for faction in world.cast.factions
        ]

    def named(self, patterns: tuple[str, ...], *, own: bool = False, surface: int = 0, **words: str) -> Alias | None:
        """The first of some patterns of `sim.names` that exists, if need be for another's ears or any surface."""
        key = patterns, own, surface, *words.values()
        if key not in self._chosen:
            wanted = (
                pattern.format(own=suffix, surface=kind, **words)
                for pattern in patterns
                for suffix in (names.OWN_SUFFIX, "")[not own :]
                for kind in _surface_names(surface)
            )
            self._chosen[key] = self._bank.first(self._world.scope, wanted)
        return self._chosen[key]

    def of_faction(self, patterns: tuple[str, ...], look: int, streak: str = "") -> Alias | None:
        return self.named(patterns, voice=self._voices[look], streak=streak)

    def of_weapon(self, weapon: int, *keys: str) -> Alias | None:
        """What the first of these fields names, of those that name something in the cache."""
        key = weapon, keys
        if key not in self._chosen:
            arsenal = self._world.arsenal
            wanted = list(map(arsenal.weapon(weapon).text, keys))
            self._chosen[key] = self._of_arsenal(weapon, wanted)
        return self._chosen[key]

    def of_action(self, weapon: int, actions: tuple[str, ...], own: bool) -> Alias | None:
        """A weapon has two sounds for an action such as "fire": one for its player, and one for the others."""
        endings = ("SoundPlayer", "Sound")[not own :]
        return self.of_weapon(weapon, *(action + ending for action in actions for ending in endings))

    def of_bounce(self, weapon: int, surface: int) -> Alias | None:
        prefix = self._world.arsenal.weapon(weapon).text("bounceSound")
        own = self._of_arsenal(weapon, [f"{prefix}_{kind}" for kind in _surface_names(surface)])
        return own or self.named(names.BOUNCE_SOUNDS, surface=surface)

    def of_impact(self, weapon: int, surface: int, otherwise: str, leaving: bool = False) -> Alias | None:
        impact = self._world.arsenal.weapon(weapon).text("impactType").lower()
        patterns = names.IMPACT_SOUNDS.get(impact) or names.IMPACT_SOUNDS.get(otherwise, ())
        return self.named(patterns, surface=surface, exit="_exit" * leaving)

    def load_weapon(self, weapon: int) -> None:
        """So that its recordings are ready before its first shot."""
        record = self._world.arsenal.weapon(weapon)
        fields = [record.text(key) for key in record.fields if referenced_type(key) == "sound"]
        for name in (*fields, *record.notetrack_sounds.values()):
            self._of_arsenal(weapon, [name])

    def _of_arsenal(self, weapon: int, wanted: list[str]) -> Alias | None:
        bank, world = self._bank, self._world
        return bank.first(world.arsenal.scope(weapon), wanted) or bank.first(world.scope, wanted)


def _surface_names(surface: int) -> Iterable[str]:
    return SURFACE_TYPES[surface if surface < len(SURFACE_TYPES) else 0], SURFACE_TYPES[0]
