"""Being hurt, healing and dying."""

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import clamp, heading
from iw4l_cache.native.vector import UP, ZERO, Vec
from iw4l_player.sim.bodies.animate import play_death
from iw4l_player.sim.events import Kind, announce, locate
from iw4l_player.sim.falling import drop_weapon, leave_corpse
from iw4l_player.sim.rules.scoring import credit_kill
from iw4l_player.sim.space import are_enemies, middle_of, touches
from iw4l_player.sim.state import Player, State
from iw4l_player.sim.tables import Tables
from iw4l_player.sim.terms import FULL_HEALTH, NOBODY, TICK_MS, Cause, Hint, SlotName, Status

_HEALING_DELAY_MS = 5000
_BADLY_HURT = 55  # From here down, health returns by degrees.
_HEALING = 3  # A tick.
_FLINCH = 0.6  # Degrees a second, for each point of damage.
_ABYSS = 500.0  # Below the map.
_MOST_DAMAGE = 10_000.0


@subroutine
def hurt(
    tables: Tables, state: State, victim: Player, attacker: int, amount: float, weapon: int, cause: int, direction: Vec
) -> None:
    """Team mates cannot hurt each other. `direction` is that of the blow."""
    points = int(clamp(amount + 0.5, 0.0, _MOST_DAMAGE))
    if state.predicting or victim.status != Status.ALIVE or victim.god or points == 0:
        return
    if attacker != NOBODY and attacker != victim.id:
        if not are_enemies(state.players[attacker], victim):
            return
        victim.wounds[attacker] = int(clamp(victim.wounds[attacker] + points, 0, FULL_HEALTH))
    event = announce(state, Kind.HURT, victim.id, cause)
    event.other, event.weapon, event.value = attacker, weapon, points
    locate(event, middle_of(victim), direction, 0)
    victim.health -= points
    victim.hurt_at, victim.hurt_from = state.time, -event.direction
    victim.hands.kick_speed -= Vec(clamp(points, 0, FULL_HEALTH) * _FLINCH, 0.0, 0.0)
    if victim.health <= 0:
        kill(tables, state, victim, attacker, weapon, cause)


@subroutine
def kill(tables: Tables, state: State, victim: Player, attacker: int, weapon: int, cause: int) -> None:
    victim.status, victim.health, victim.died_at, victim.killer = Status.DEAD, 0, state.time, attacker
    victim.deaths += 1
    event = announce(state, Kind.KILL, victim.id, cause)
    event.other, event.weapon = attacker, weapon
    if attacker != NOBODY and attacker != victim.id:
        credit_kill(state, state.players[attacker], victim)
    play_death(tables, state, victim, cause == Cause.EXPLOSION)
    leave_corpse(state, victim)
    hands = victim.hands
    gun = hands.slots[hands.wanted % SlotName.UNDER_PRIMARY]
    if gun.weapon and gun.clip + gun.reserve:
        toss = heading(victim.yaw, -45.0) * 90.0
        drop_weapon(state, gun, middle_of(victim), victim.velocity * 0.5 + toss, victim.yaw + 60.0)
    victim.velocity, victim.sprinting, victim.run, victim.steering = ZERO, False, 0, NOBODY
    victim.hint, victim.use_progress, hands.aim = Hint.NONE, 0.0, 0.0


@subroutine
def endure(tables: Tables, state: State, player: Player) -> None:
    """A tick of healing, and of the map's hazards."""
    if player.health < FULL_HEALTH and state.time - player.hurt_at >= _HEALING_DELAY_MS:
        just_began = state.time - player.hurt_at < _HEALING_DELAY_MS + TICK_MS
        healed = FULL_HEALTH if just_began and player.health > _BADLY_HURT else player.health + _HEALING
        player.health = healed if healed < FULL_HEALTH else FULL_HEALTH
        if player.health == FULL_HEALTH:
            for attacker in range(len(player.wounds)):
                player.wounds[attacker] = 0
    if player.noclip:
        return
    for hazard in tables.hazards:
        if state.tick % hazard.period == 0 and touches(tables, hazard.volume, player):
            if not hazard.delay:
                hurt(tables, state, player, NOBODY, hazard.damage, 0, Cause.HAZARD, UP)
            elif not player.mine_at:
                player.mine_at = state.time + hazard.delay
    if 0 < player.mine_at <= state.time:
        player.mine_at = 0
        hurt(tables, state, player, NOBODY, _MOST_DAMAGE, 0, Cause.EXPLOSION, UP)
    if player.origin.z < tables.mins.z - _ABYSS and player.status == Status.ALIVE:
        kill(tables, state, player, NOBODY, 0, Cause.FALL)
