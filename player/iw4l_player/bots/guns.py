"""Choosing a gun, keeping it loaded, aiming it and pulling its trigger."""

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import RADIANS, clamp, cross, dot, length, unit
from iw4l_cache.native.vector import UP, Vec
from iw4l_cache.physique import GRAVITY
from iw4l_player.bots.mind import Mind, Skill, is_engaged, later
from iw4l_player.bots.senses import viewpoint
from iw4l_player.sim.chance import draw
from iw4l_player.sim.inputs import Button
from iw4l_player.sim.space import BLAST_MASK, aim_of, clear_line, eye_of
from iw4l_player.sim.state import Player, Slot, State, held_slot
from iw4l_player.sim.tables import Tables
from iw4l_player.sim.terms import FULL_HEALTH, Action, Hint, SlotName
from iw4l_player.sim.weapons.spec import Fires, Spec

_KNIFE_RANGE, _HIP_RANGE, _SPRAY_RANGE, _USUAL_RANGE = 55.0, 260.0, 450.0, 1100.0
_SCOPED_RANGE = 4000.0
_BODY = 24.0  # A bot fires when it believes that it is aiming within this of the target's middle.
_NEAR_ERROR = 250.0  # Close up, an error is as large as if the target were this much farther.
_CALM_MS = 1500
_TOP_UP = 0.6  # Of a magazine.
_WORTH_SWITCHING = 1.5
_FANCY = 0.04  # The chance, each time that a bot thinks of it, of taking out a launcher for no good reason.


@subroutine
def is_dry(me: Player) -> bool:
    return not (_has_rounds(me.hands.slots[SlotName.PRIMARY]) or _has_rounds(me.hands.slots[SlotName.SECONDARY]))


@subroutine
def _has_rounds(slot: Slot) -> bool:
    return slot.clip + slot.left_clip + slot.reserve > 0


@subroutine
def is_reloading(me: Player) -> bool:
    return Action.RELOAD <= me.hands.action <= Action.RELOAD_START


@subroutine
def range_of(spec: Spec) -> float:
    """Beyond it, a bot would rather close in."""
    return _SCOPED_RANGE if spec.scoped else clamp(spec.reach * 0.6, _HIP_RANGE, _USUAL_RANGE)


@subroutine
def tend_guns(tables: Tables, state: State, mind: Mind, me: Player) -> None:
    hands, intent = me.hands, mind.intent
    if hands.held != hands.wanted or hands.held > SlotName.SECONDARY:
        return
    slot, spare = hands.slots[hands.held], hands.slots[1 - hands.held]
    calm = state.time - mind.foe.seen_at > _CALM_MS
    if me.hint == Hint.PICK_UP and is_dry(me):
        intent.buttons |= Button.USE
    elif state.time >= mind.next_switch:
        mind.next_switch = later(state, mind, 300, 700)
        distance = _USUAL_RANGE * 0.5 if calm else length(mind.foe.feet - me.origin)
        held, other = _worth(tables, slot, distance, calm), _worth(tables, spare, distance, calm)
        launcher = tables.weapons[spare.weapon].fires == Fires.PROJECTILES and not calm and spare.clip > 0
        fancied = draw(mind) < _FANCY and launcher
        if other > held * (1.0 if calm and hands.held else _WORTH_SWITCHING) or (fancied and other > 0.0):
            intent.buttons |= Button.SWITCH
            mind.next_switch = later(state, mind, 2500, 4000)
    if calm and slot.reserve and slot.clip < tables.weapons[slot.weapon].clip_size * _TOP_UP:
        intent.buttons |= Button.RELOAD


@subroutine
def _worth(tables: Tables, slot: Slot, distance: float, calm: bool) -> float:
    spec = tables.weapons[slot.weapon]
    if not _has_rounds(slot) or spec.fires == Fires.NOTHING:
        return 0.0
    if spec.fires == Fires.PROJECTILES:
        return 0.01 if distance < spec.flight.radius * 1.3 else 0.65 if slot.clip else 0.1
    if distance > spec.reach:
        return 0.05
    fit = 0.4 if spec.scoped and distance < _HIP_RANGE else 1.0
    lethal = spec.burst != 1 or spec.damage * spec.pellets * 2.0 > FULL_HEALTH
    return fit * (1.2 if lethal else 0.8) * (1.0 if slot.clip or calm else 0.4)


@subroutine
def aim_at_foe(tables: Tables, state: State, skill: Skill, mind: Mind, me: Player) -> Vec:
    """From the eye to where a bot believes that it should aim."""
    foe, eye = mind.foe, viewpoint(state, me)
    spec = tables.weapons[held_slot(me).weapon]
    distance = length(foe.target - eye)
    target, delay = foe.target, (state.time - foe.seen_at) / 1000.0
    if spec.fires == Fires.PROJECTILES and spec.flight.speed > 0.0:
        flight = distance / spec.flight.speed
        fall = (GRAVITY * flight * 0.5 * spec.flight.falls - spec.flight.lift) * flight
        target, delay = (foe.feet + target) * 0.5 + UP * fall, delay + flight
    error = mind.aim_error * ((distance + _NEAR_ERROR) * skill.aim_error * RADIANS * (0.6 if spec.scoped else 1.0))
    return target + foe.velocity * (delay * skill.control) + error - eye


@subroutine
def fight(tables: Tables, state: State, skill: Skill, mind: Mind, me: Player) -> None:
    hands, intent = me.hands, mind.intent
    if not is_engaged(state, mind) or intent.needs_eyes:
        return
    way, spec = aim_at_foe(tables, state, skill, mind, me), tables.weapons[hands.slots[hands.held].weapon]
    distance, aim = length(way), aim_of(me)
    # The view trails what it follows by this long, which a good player allows for.
    intent.gaze = unit(way + (mind.foe.velocity - me.velocity) * (2.0 / skill.agility * skill.control))
    intent.brisk = True
    if distance < _KNIFE_RANGE and dot(aim, unit(way)) > 0.8:
        intent.buttons |= Button.MELEE & ~me.buttons
    elif distance < spec.reach and _has_rounds(hands.slots[hands.held]):
        sighted = spec.aims and spec.pellets == 1 and distance > _HIP_RANGE
        intent.buttons = intent.buttons & ~Button.SPRINT | (Button.AIM if sighted else 0)
        if sighted and hands.aim < (1.0 if spec.scoped else 0.6):
            return
        intent.buttons |= Button.SPRINT if spec.scoped and sighted else 0
        on_target = dot(aim, way) > 0.0 and length(cross(aim, way)) < _BODY + distance * skill.aim_error * RADIANS
        blast = spec.flight.radius * 1.2
        if (
            on_target
            and distance > blast
            and (not blast or clear_line(tables, state, eye_of(me), eye_of(me) + aim * blast, BLAST_MASK))
        ):
            _pull_trigger(state, skill, mind, spec, distance)


@subroutine
def _pull_trigger(state: State, skill: Skill, mind: Mind, spec: Spec, distance: float) -> None:
    """In bursts, which are shorter at a distance. A gun that is not automatic is clicked."""
    if state.time >= mind.next_burst:
        lasts = 50 if spec.burst else 800 if distance < _SPRAY_RANGE else 400
        mind.burst_ends = later(state, mind, lasts // 2, lasts)
        mind.next_burst = (
            later(state, mind, skill.reaction // 4, skill.reaction // 2) + mind.burst_ends - state.time + 60
        )
    if state.time < mind.burst_ends:
        mind.intent.buttons |= Button.ATTACK | (Button.AIM if spec.akimbo else 0)
