"""Which effects each weapon makes."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from iw4l_cache.records.effect import FLESH_COLUMNS, SURFACE_COLUMNS, ImpactTable, Tracer
from iw4l_cache.scope import Scope
from iw4l_player.effects.playing import Playing
from iw4l_player.effects.stand_ins import TRACER, StandIn, stand_ins
from iw4l_player.effects.tables import NONE
from iw4l_player.sim import names
from iw4l_player.sim.weapons.spec import Blast, Fires
from iw4l_player.sim.world import World

_BLASTS = {
    Blast.SHRAPNEL: StandIn.EXPLOSION,
    Blast.FLASH: StandIn.BANG,
    Blast.STUN: StandIn.BANG,
    Blast.SMOKE: StandIn.SMOKE_SCREEN,
}
_COLUMNS = SURFACE_COLUMNS + FLESH_COLUMNS


@dataclass(slots=True)
class Outfit:
    """Numbers of effects, any of which may be NONE. Pairs are for others' eyes, then the shooter's own."""

    flash_tags: tuple[str, ...]
    flashes: list[int]
    brass: list[int]
    last_brass: list[int]
    brass_on_rechamber: bool
    entries: list[int]  # By the columns of the impact table, as are the next three.
    exits: list[int]
    bounces: list[int]
    craters: list[int]
    explosion: int
    explodes_upright: bool
    ignition: int
    trail: int
    tracer: np.ndarray | None
    tracer_interval: int


class Armoury(dict[int, Outfit]):
    """By weapon number. A weapon's effects are loaded when it is first looked up."""

    def __init__(self, world: World, playing: Playing) -> None:
        super().__init__()
        self._world, self._playing, self._library = world, playing, playing.library
        self._rows: dict[tuple[Scope, str, bool], list[int]] = {}

    def load(self, weapons: Iterable[int]) -> None:
        for number in weapons:
            if number not in self:
                self.__missing__(number)

    def __missing__(self, number: int) -> Outfit:
        arsenal = self._world.arsenal
        weapon, scope, spec = arsenal.weapon(number), arsenal.scope(number), arsenal.spec(number)
        bullets, impact = spec.fires == Fires.BULLETS, weapon.text("impactType").lower()

        def named(*keys: str, otherwise: StandIn = StandIn.NOTHING) -> int:
            return self._library.effect(scope, *map(weapon.text, keys), otherwise=otherwise)

        sides = "world", "view"
        flash = StandIn.FLASH if bullets and not spec.silenced else StandIn.NOTHING
        exhaust = StandIn.EXHAUST if spec.fires == Fires.PROJECTILES and not spec.flight.falls else StandIn.NOTHING
        craters = self._row(scope, impact if spec.flight.blast == Blast.SHRAPNEL and "explode" in impact else "")
        explosion = named("projExplosionEffect")
        if explosion == NONE and craters[0] == NONE:
            explosion = self._library.effect(scope, otherwise=_BLASTS.get(Blast(spec.flight.blast), StandIn.NOTHING))
        tracer_scope, tracer = self._tracer(scope, weapon.text("tracerType")) if bullets else (scope, None)
        self[number] = Outfit(
            flash_tags=names.SILENCED_FLASH_TAGS if spec.silenced else names.FLASH_TAGS,
            flashes=[named(f"{side}FlashEffect", otherwise=flash) for side in sides],
            brass=[named(f"{side}ShellEjectEffect") for side in sides],
            last_brass=[named(f"{side}LastShotEjectEffect", f"{side}ShellEjectEffect") for side in sides],
            brass_on_rechamber=spec.bolt_action,
            entries=self._row(scope, impact if bullets else "", stands_in=bullets),
            exits=self._row(scope, f"{impact}_exit" if bullets else ""),
            bounces=self._row(scope, "" if bullets else "grenade_bounce"),
            craters=craters,
            explosion=explosion,
            explodes_upright=weapon.flag("projExplosionEffectForceNormalUp"),
            ignition=named("projIgnitionEffect"),
            trail=named("projTrailEffect", otherwise=exhaust),
            tracer=self._playing.tracer_style(tracer_scope, tracer) if tracer else None,
            tracer_interval=max(tracer.interval, 1) if tracer else 1,
        )
        return self[number]

    def _tracer(self, scope: Scope, name: str) -> tuple[Scope, Tracer | None]:
        """In a game that has tracers, a weapon that names none means it."""
        tracer = self._library.find(scope, Tracer, name)
        if tracer or (not name and scope.find_only(Tracer)):
            return scope, tracer
        return stand_ins(), stand_ins().get(Tracer, TRACER)

    def _row(self, scope: Scope, impact: str, stands_in: bool = False) -> list[int]:
        key = scope, impact, stands_in
        if key not in self._rows:
            holder = scope if scope.find_only(ImpactTable) else self._world.scope
            table = holder.find_only(ImpactTable)
            row = (table and table.rows.get(impact)) or ("",) * _COLUMNS
            plain = (StandIn.IMPACT, StandIn.BLOOD) if stands_in else (StandIn.NOTHING,) * 2
            self._rows[key] = [
                self._library.effect(holder, name, row[SURFACE_COLUMNS * flesh], otherwise=plain[flesh])
                for name, flesh in zip(row, (column >= SURFACE_COLUMNS for column in range(_COLUMNS)), strict=True)
            ]
        return self._rows[key]
