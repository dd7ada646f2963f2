"""Grenades, mines and killstreaks."""

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import dot, flat, heading, length, unit, yaw_of
from iw4l_cache.native.vector import UP, ZERO, Vec
from iw4l_cache.physique import GRAVITY
from iw4l_player.bots.mind import Errand, Mind, is_engaged, later
from iw4l_player.bots.senses import viewpoint
from iw4l_player.sim.chance import draw
from iw4l_player.sim.inputs import Button
from iw4l_player.sim.space import BLAST_MASK, aim_of, clear_line, eye_of
from iw4l_player.sim.state import Player, State
from iw4l_player.sim.tables import Tables
from iw4l_player.sim.terms import Action, Motion, SlotName, Streak
from iw4l_player.sim.weapons.spec import Blast, Flight, Trigger

_CLUE_MS, _THROW_MS, _LULL_MS = 2500, 2500, 1250
_NEAREST_THROW, _FARTHEST_THROW = 380.0, 1300.0
_ROLL = 0.85  # A grenade is thrown to this share of the way, and rolls on.
_ARC_PIECES = 4
_STEADY = 0.998  # A cosine.
_SAFE_STRIKE = 750.0


@subroutine
def consider_throwing(tables: Tables, state: State, mind: Mind, me: Player) -> None:
    """Mostly at an enemy who has just gone out of sight."""
    if mind.throwing or state.time < mind.next_throw or me.hands.action not in (Action.READY, Action.SPRINT):
        return
    mind.next_throw, clue = later(state, mind, 500, 1500), mind.clue
    lethal = draw(mind) < 0.65
    slot = me.hands.slots[SlotName.LETHAL if lethal else SlotName.TACTICAL]
    flight, way, distance = tables.weapons[slot.weapon].flight, ZERO, length(clue.place - me.origin)
    if not slot.clip or flight.trigger == Trigger.DETONATOR:
        return
    if flight.trigger == Trigger.PASSER_BY:
        way = heading(me.yaw, 30.0) if mind.plan.arrived and not mind.foe.in_sight else ZERO
    elif flight.blast == Blast.NONE:
        way = (
            _lob(tables, state, flight, eye_of(me), mind.foe.target)
            if is_engaged(state, mind) and distance < _NEAREST_THROW
            else ZERO
        )
    elif state.time - clue.found_at < _CLUE_MS and _NEAREST_THROW < distance < _FARTHEST_THROW:
        hides = flight.blast != Blast.SMOKE or mind.plan.errand >= Errand.TAKE
        if hides and draw(mind) < (0.15 if mind.foe.in_sight else 0.5):
            way = _lob(tables, state, flight, eye_of(me), clue.place - flat(clue.place - me.origin) * (1.0 - _ROLL))
    if length(way) > 0.0:
        mind.throwing, mind.throw_way = Button.LETHAL if lethal else Button.TACTICAL, way
        mind.throw_ends, mind.next_throw = state.time + _THROW_MS, later(state, mind, 6000, 12_000)


@subroutine
def _lob(tables: Tables, state: State, flight: Flight, eye: Vec, target: Vec) -> Vec:
    """Where to look for the flattest arc that reaches a target, or ZERO if it is out of reach or the arc is blocked."""
    way, yaw = target - eye, yaw_of(target - eye)
    for pitch in range(40, -50, -2):
        velocity = heading(yaw, pitch) * flight.speed + UP * flight.lift
        seconds = length(flat(way)) / length(flat(velocity))
        if (velocity.z - GRAVITY * seconds * 0.5) * seconds >= way.z:
            last = eye
            for piece in range(1, _ARC_PIECES):
                time = seconds * piece / _ARC_PIECES
                point = eye + (velocity - UP * (GRAVITY * time * 0.5)) * time
                if not clear_line(tables, state, last, point, BLAST_MASK):
                    return ZERO
                last = point
            return heading(yaw, pitch)
    return ZERO


@subroutine
def throw(state: State, mind: Mind, me: Player) -> None:
    """Stand still, pull the pin while turning, and let go once the aim is steady."""
    intent, hands = mind.intent, me.hands
    intent.gaze, intent.brisk, intent.move, intent.buttons = mind.throw_way, True, ZERO, 0
    if hands.action != Action.THROW and (hands.action != Action.PULL_PIN or dot(aim_of(me), mind.throw_way) < _STEADY):
        intent.buttons = mind.throwing
    thrown = hands.action == Action.THROW and hands.action_took_effect
    if thrown or state.time >= mind.throw_ends or me.motion >= Motion.LADDER:
        mind.throwing = 0


@subroutine
def call_streak(state: State, mind: Mind, me: Player) -> None:
    """The button calls the best that is ready: an airstrike on an enemy at a safe distance, the others in a lull."""
    way = mind.foe.target - eye_of(me)
    if me.streaks >> Streak.AIRSTRIKE:
        due = is_engaged(state, mind) and length(way) > _SAFE_STRIKE and dot(aim_of(me), unit(way)) > _STEADY
    else:
        # Steering a Predator keeps it still, which it should not have been for long already.
        calm, roving = state.time - mind.foe.seen_at > _LULL_MS, state.time - mind.anchored_at < _LULL_MS
        due = me.streaks != 0 and calm and roving
    mind.intent.buttons |= Button.STREAK if due else 0


@subroutine
def steer_missile(state: State, mind: Mind, me: Player) -> None:
    intent, engaged = mind.intent, is_engaged(state, mind)
    way = unit((mind.foe.feet if engaged else mind.clue.place) - viewpoint(state, me))
    intent.gaze, intent.brisk = way, True
    intent.buttons = Button.ATTACK if engaged and dot(aim_of(me), way) > _STEADY else 0
