"""From a weapon's baked definition to the numbers that the step reads."""

from iw4l_cache.records.weapon import LOCATION_KEYS, Weapon
from iw4l_player.sim import names
from iw4l_player.sim.terms import Action
from iw4l_player.sim.weapons.spec import GRIPS, WEAPON_CLASSES, Bearing, Blast, Fires, Recoil, Spec, Sticks, Trigger

# An action's timer, and what stands in for a zero.
_TIMERS = {
    Action.RAISE: ("raiseTime", 400),
    Action.FIRST_RAISE: ("firstRaiseTime", 400),
    Action.QUICK_RAISE: ("quickRaiseTime", 250),
    Action.ALT_RAISE: ("altRaiseTime", 250),
    Action.DROP: ("dropTime", 300),
    Action.QUICK_DROP: ("quickDropTime", 200),
    Action.ALT_DROP: ("altDropTime", 0),
    Action.RECHAMBER: ("rechamberTime", 0),
    Action.RELOAD: ("reloadTime", 2000),
    Action.RELOAD_EMPTY: ("reloadEmptyTime", 0),
    Action.RELOAD_START: ("reloadStartTime", 0),
    Action.RELOAD_END: ("reloadEndTime", 0),
    Action.MELEE: ("meleeTime", 800),
    Action.SPRINT_IN: ("sprintInTime", 300),
    Action.SPRINT: ("sprintLoopTime", 700),
    Action.SPRINT_OUT: ("sprintOutTime", 300),
    Action.PULL_PIN: ("holdFireTime", 0),
    Action.THROW: ("fireTime", 400),
}
# When an action takes effect. With a zero, that is at its end.
_EFFECT_TIMERS = {
    Action.RELOAD: ("reloadAddTime", 0),
    Action.RELOAD_EMPTY: ("reloadEmptyAddTime", 0),
    Action.RELOAD_START: ("reloadStartAddTime", 0),
    Action.MELEE: ("meleeDelay", 80),
    Action.THROW: ("fireDelay", 100),
}
_FIRES = {"bullet": Fires.BULLETS, "projectile": Fires.PROJECTILES, "grenade": Fires.THROWN, "mine": Fires.THROWN}
_BURSTS = {"": 0, "full auto": 0, "minigun": 0, "2-round burst": 2, "3-round burst": 3, "4-round burst": 4}
_BLASTS = {"flashbang": Blast.FLASH, "smoke": Blast.SMOKE, "none": Blast.NONE, "dud": Blast.NONE}
_PENETRATION = {"small": 12.0, "medium": 24.0, "large": 36.0}
_BULLET_REACH = 16000.0
_AIMED_SPEED = 0.4  # The slowest; a weapon's own figure multiplies it.
_LARGEST, _MOST = 1e6, 30_000


def spec_of(weapon: Weapon) -> Spec:
    read = _Reader(weapon)
    spec = Spec(
        fires=_FIRES.get(read.word("weaponType"), Fires.NOTHING),
        weapon_class=_row(WEAPON_CLASSES, class_of(weapon)),
        grip=_row(GRIPS, read.word("playerAnimType")),
        akimbo=is_akimbo(weapon),
        silenced=weapon.flag("silenced"),
        shields=is_shield(weapon),
        melee_damage=read.count("meleeDamage", 135),
        speed=min(read.amount("moveSpeedScale", 1), 2),
        aimed_speed=min(max(read.amount("adsMoveSpeedScale"), 1) * _AIMED_SPEED, 1),
        sprint_scale=min(read.amount("sprintDurationScale", 1), 4),
    )
    _read_timers(spec, read)
    _read_firing(spec, read)
    _read_aim(spec, read)
    if spec.fires in (Fires.PROJECTILES, Fires.THROWN):
        _read_flight(spec, read)
    return spec


def class_of(weapon: Weapon) -> str:
    """Not every game has a class for sniper rifles, but all have a way of holding them."""
    found = weapon.text("weaponClass", "rifle").lower()
    return "sniper" if found == "rifle" and "sniper" in weapon.text("playerAnimType").lower() else found


def is_akimbo(weapon: Weapon) -> bool:
    """A gun may list both hands' animations without being the pair."""
    paired = weapon.flag("dualWield") or _named(weapon, names.AKIMBO_WORDS)
    return paired and weapon.text("weaponType").lower() == "bullet"


def is_shield(weapon: Weapon) -> bool:
    return weapon.text("weaponType").lower() == "riotshield"


class _Reader:
    """Reads fields within what a Spec can hold. A default stands in for zero, since definitions leave that out."""

    def __init__(self, weapon: Weapon) -> None:
        self.weapon = weapon
        self._variant = "Akimbo" if is_akimbo(weapon) else ""  # A pair may have timers of its own.

    def word(self, key: str) -> str:
        return self.weapon.text(key).lower()

    def signed(self, key: str) -> float:
        number = self.weapon.number(key + self._variant) or self.weapon.number(key)
        return max(-_LARGEST, min(number, _LARGEST))

    def amount(self, key: str, default: float = 0.0) -> float:
        return max(self.signed(key), 0.0) or default

    def count(self, key: str, default: int = 0, most: int = _MOST) -> int:
        return min(int(self.amount(key, default)), most)


def _row(words: tuple[str, ...], word: str) -> int:
    return words.index(word) if word in words else 0


def _named(weapon: Weapon, words: tuple[str, ...]) -> bool:
    return any(word in weapon.name.lower() for word in words)


def _read_timers(spec: Spec, read: _Reader) -> None:
    times = {action: read.count(*timer) for action, timer in _TIMERS.items()}
    times[Action.RELOAD_EMPTY] = times[Action.RELOAD_EMPTY] or times[Action.RELOAD]
    spec.times.fill(times.get(action, 0) for action in Action)
    delays = {action: read.count(*timer) for action, timer in _EFFECT_TIMERS.items()}
    delays[Action.RELOAD_EMPTY] = delays[Action.RELOAD_EMPTY] or delays[Action.RELOAD]
    for action, delay in delays.items():
        spec.effect_times[action] = min(delay or times[action], times[action])


def _read_firing(spec: Spec, read: _Reader) -> None:
    weapon = read.weapon
    spec.clip_size = max(read.count("clipSize"), 1)
    start, most = (min(max(weapon.rounds(key), 0), _MOST) for key in ("startAmmo", "maxAmmo"))
    spec.max_ammo = most or start
    if spec.fires != Fires.NOTHING:
        spec.start_ammo = start or max(most, spec.clip_size)
    if weapon.flag("segmentedReload"):
        spec.shells, spec.first_shells = max(read.count("reloadAmmoAdd"), 1), read.count("reloadStartAdd")
    spec.fire_time = read.count("fireTime", 100)
    spec.burst = _BURSTS.get(read.word("fireType"), 1)
    spec.bolt_action = weapon.flag("boltAction")
    spec.pellets = max(read.count("shotCount", most=32), 1)
    spec.damage = read.amount("damage")
    spec.far_damage = read.amount("minDamage")
    spec.near_range, spec.far_range = read.amount("maxDamageRange"), read.amount("minDamageRange")
    spec.reach = spec.far_range if read.word("weaponClass") == "spread" and spec.far_range else _BULLET_REACH
    depth = _PENETRATION.get(read.word("penetrateType"), 0.0)
    spec.penetration = depth * read.amount("penetrateMultiplier", 1)
    spec.multipliers.fill(min(read.amount(key, 1), 100) for key in LOCATION_KEYS)


def _read_aim(spec: Spec, read: _Reader) -> None:
    spec.aims = read.weapon.flag("aimDownSight") and not spec.akimbo
    spec.scoped = bool(read.word("adsOverlayShader"))
    spec.aim_in, spec.aim_out = read.count("adsTransInTime", 250), read.count("adsTransOutTime", 250)
    spec.zoom_fov = min(read.amount("adsZoomFov"), 160)
    spec.zoom_share = min(read.amount("adsZoomInFrac", 1), 1)
    spec.aimed_spread = read.amount("adsSpread")
    spec.bloom_a_shot, spec.bloom_moving = read.amount("hipSpreadFireAdd"), read.amount("hipSpreadMoveAdd")
    spec.sway_speed = read.amount("adsIdleSpeed", 1)
    decay, sway = read.amount("hipSpreadDecayRate", 4), read.amount("adsIdleAmount") / 100
    spec.bearings.fill(
        Bearing(
            spread_min=read.amount(f"hipSpread{least}Min"),
            spread_max=max(read.amount(f"hipSpread{most}Max"), read.amount(f"hipSpread{least}Min")),
            bloom_decay=decay * read.amount(f"hipSpread{most}Decay", 1),
            sway=sway * read.amount(f"idle{steadied}Factor", 1),
        )
        for least, most, steadied in (("Stand", "", ""), ("Ducked", "Ducked", "Crouch"), ("Prone", "Prone", "Prone"))
    )
    spec.hip_recoil, spec.aimed_recoil = (
        Recoil(
            pitch_min=read.signed(f"{position}ViewKickPitchMin"),
            pitch_max=read.signed(f"{position}ViewKickPitchMax"),
            yaw_min=read.signed(f"{position}ViewKickYawMin"),
            yaw_max=read.signed(f"{position}ViewKickYawMax"),
            centring=read.amount(f"{position}ViewKickCenterSpeed", 1500),
        )
        for position in ("hip", "ads")
    )


def _read_flight(spec: Spec, read: _Reader) -> None:
    weapon, flight, thrown = read.weapon, spec.flight, spec.fires == Fires.THROWN
    flight.speed, flight.lift = read.amount("projectileSpeed"), read.signed("projectileSpeedUp")
    flight.falls = thrown or read.word("weaponClass") == "grenade"
    flight.arming_distance = read.amount("projectileActivateDist")
    flight.bounce = min(read.amount("perpendicularDefaultBounce", 0.25), 0.9)
    flight.skid = min(read.amount("parallelDefaultBounce", 0.5), 0.9)
    flight.radius = read.amount("explosionRadius")
    flight.inner_damage = read.amount("explosionInnerDamage")
    flight.outer_damage = read.amount("explosionOuterDamage")
    flight.blast = _BLASTS.get(read.word("projExplosionType"), Blast.SHRAPNEL)
    if _named(weapon, names.STUN_WORDS):
        flight.blast = Blast.STUN
    spec.tactical = flight.blast in (Blast.FLASH, Blast.STUN, Blast.SMOKE)

    stickiness = read.word("stickiness")
    if stickiness == "knife" or read.word("weaponClass") == "throwingknife":
        flight.sticks, flight.blast = Sticks.AS_KNIFE, Blast.NONE
    elif stickiness.startswith("stick"):
        flight.sticks = Sticks.TO_GROUND if "ground" in stickiness else Sticks.ANYWHERE
    if _named(weapon, names.MINE_WORDS):
        flight.trigger, flight.sticks = Trigger.PASSER_BY, Sticks.TO_GROUND
    elif weapon.flag("hasDetonator"):
        flight.trigger = Trigger.DETONATOR
    elif flight.sticks != Sticks.AS_KNIFE:
        flight.trigger = Trigger.IMPACT if weapon.flag("projImpactExplode") or not thrown else Trigger.NOTHING
        lifetime = round(min(read.amount("projectileLifetime", 10), 60) * 1000)
        flight.fuse = read.count("fuseTime", 3500) if thrown else lifetime
        flight.cooks = weapon.flag("cookOffHold")
