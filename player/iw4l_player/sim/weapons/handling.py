"""One tick of a player's hands: each action runs its time, and buttons begin others."""

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import flat
from iw4l_cache.native.vector import UP
from iw4l_player.sim.events import Kind, announce_own
from iw4l_player.sim.inputs import Button
from iw4l_player.sim.space import aim_of, eye_of, middle_of
from iw4l_player.sim.state import Player, Slot, State
from iw4l_player.sim.tables import Tables
from iw4l_player.sim.terms import NOBODY, TICK_MS, Action, Motion, SlotName
from iw4l_player.sim.weapons.aim import recoil, scatter, update_aim
from iw4l_player.sim.weapons.bullets import fire_bullet, swing_knife
from iw4l_player.sim.weapons.carrying import UNDER, begin, can_load, load
from iw4l_player.sim.weapons.missiles import launch, press_detonator
from iw4l_player.sim.weapons.spec import Fires, Spec

_CARRY_ON = -1
_BURST_PAUSE_MS = 200
_EARLY_PULL_MS = 100  # A pull of the trigger this soon before the gun is ready still counts.
_DRY_FIRE_MS = 500


@subroutine
def handle_weapons(tables: Tables, state: State, player: Player, buttons: int, pressed: int, seen_tick: int) -> None:
    hands = player.hands
    slot = hands.slots[hands.held]
    spec = tables.weapons[slot.weapon]
    if not hands.action_took_effect and _is_due(state, player, spec):
        hands.action_took_effect = True
        _take_effect(tables, state, player, slot, seen_tick)
    if state.time >= hands.action_ends:
        following = _finish(state, player, slot, spec, buttons)
        if following != _CARRY_ON:
            begin(tables, state, player, following)
    chosen = _choose(tables, state, player, buttons, pressed)
    if chosen != _CARRY_ON:
        begin(tables, state, player, chosen)
    spec = tables.weapons[hands.slots[hands.held].weapon]
    update_aim(state, player, spec, buttons)
    for hand in range(2 if spec.akimbo else 1):
        if _pull_trigger(state, player, spec, hand, buttons & (Button.AIM if hand else Button.ATTACK) != 0):
            _shoot(tables, state, player, hand, seen_tick)


@subroutine
def _is_due(state: State, player: Player, spec: Spec) -> bool:
    """By its share of the action's time, which a perk may have shortened."""
    hands = player.hands
    lasted, meant = state.time - hands.action_began, hands.action_ends - hands.action_began
    return lasted * spec.times[hands.action] >= spec.effect_times[hands.action] * meant


@subroutine
def _take_effect(tables: Tables, state: State, player: Player, slot: Slot, seen_tick: int) -> None:
    action, spec = player.hands.action, tables.weapons[slot.weapon]
    if action == Action.RELOAD_START:
        load(slot, spec, spec.first_shells)
    elif action == Action.RELOAD or action == Action.RELOAD_EMPTY:
        load(slot, spec, spec.shells if spec.shells else spec.clip_size)
        slot.spent = False
    elif action == Action.MELEE:
        swing_knife(tables, state, player, slot.weapon, seen_tick)
    elif action == Action.THROW and slot.clip:
        _throw(tables, state, player, slot)


@subroutine
def _finish(state: State, player: Player, slot: Slot, spec: Spec, buttons: int) -> int:
    """The action that follows one whose time is up."""
    hands = player.hands
    action = hands.action
    if action in (Action.READY, Action.STOWED, Action.SPRINT):
        return _CARRY_ON
    if action == Action.PULL_PIN:
        holding = buttons & (Button.LETHAL if hands.held == SlotName.LETHAL else Button.TACTICAL) != 0
        burnt_down = (
            spec.flight.cooks and state.time + spec.effect_times[Action.THROW] >= hands.primed_at + spec.flight.fuse
        )
        return _CARRY_ON if holding and not burnt_down else Action.THROW
    if Action.DROP <= action <= Action.ALT_DROP or action == Action.THROW:
        hands.held = hands.wanted
        slot, first_time = hands.slots[hands.held], not hands.slots[hands.held].raised_before
        if _are_occupied(player):
            return Action.STOWED
        slot.raised_before = True
        if action == Action.DROP:
            return Action.FIRST_RAISE if first_time else Action.RAISE
        return Action.ALT_RAISE if action == Action.ALT_DROP else Action.QUICK_RAISE
    if spec.shells and (action == Action.RELOAD_START or action == Action.RELOAD):
        return int(Action.RELOAD if can_load(slot, spec) else Action.RELOAD_END)
    if action == Action.RECHAMBER:
        slot.spent = False
    return Action.SPRINT if action == Action.SPRINT_IN else Action.READY


@subroutine
def _are_occupied(player: Player) -> bool:
    return player.motion >= Motion.LADDER or player.use_progress > 0.0 or player.steering != NOBODY


@subroutine
def _choose(tables: Tables, state: State, player: Player, buttons: int, pressed: int) -> int:
    """An action to break off the present one for, the most urgent first."""
    hands = player.hands
    action, dropping = hands.action, Action.DROP <= hands.action <= Action.ALT_DROP
    if action in (Action.MELEE, Action.PULL_PIN, Action.THROW):
        return _CARRY_ON
    if _are_occupied(player):
        return _CARRY_ON if dropping or action == Action.STOWED else Action.QUICK_DROP
    if action == Action.STOWED:
        return Action.QUICK_RAISE
    slot = hands.slots[hands.held]
    spec = tables.weapons[slot.weapon]
    if pressed & Button.MELEE or (pressed & Button.ATTACK and spec.fires == Fires.NOTHING):
        return Action.MELEE
    if pressed & (Button.LETHAL | Button.TACTICAL):
        offhand = SlotName.LETHAL if pressed & Button.LETHAL else SlotName.TACTICAL
        detonated = offhand == SlotName.LETHAL and press_detonator(tables, state, player)
        if hands.slots[offhand].clip and not detonated:
            hands.held = offhand
            hands.primed_at = state.time + tables.weapons[hands.slots[offhand].weapon].times[Action.PULL_PIN]
            return Action.PULL_PIN
    if pressed & (Button.SWITCH | Button.UNDERBARREL):
        other = 1 - hands.wanted % UNDER if pressed & Button.SWITCH else hands.wanted ^ UNDER
        if other < SlotName.LETHAL and hands.slots[other].weapon:
            hands.wanted = other
    if hands.wanted != hands.held and not dropping:
        return Action.ALT_DROP if hands.wanted % UNDER == hands.held % UNDER else Action.DROP
    in_sprint = action == Action.SPRINT_IN or action == Action.SPRINT
    if player.sprinting:
        return _CARRY_ON if in_sprint or Action.RAISE <= action <= Action.ALT_DROP else Action.SPRINT_IN
    reloading = _choose_reload(state, player, slot, spec, buttons)
    return Action.SPRINT_OUT if in_sprint and reloading == _CARRY_ON else reloading


@subroutine
def _choose_reload(state: State, player: Player, slot: Slot, spec: Spec, buttons: int) -> int:
    hands = player.hands
    if spec.shells and hands.action == Action.RELOAD and buttons & Button.ATTACK and slot.clip:
        return Action.RELOAD_END
    if hands.action != Action.READY and not Action.SPRINT_IN <= hands.action <= Action.SPRINT_OUT:
        return _CARRY_ON
    cooled, empty = state.time >= hands.next_shot[0], slot.clip + slot.left_clip == 0
    if can_load(slot, spec) and (buttons & Button.RELOAD or (empty and cooled)):
        player.sprint_spent = True  # Or a sprint key that is still down would break it off.
        return Action.RELOAD_START if spec.shells else Action.RELOAD_EMPTY if empty else Action.RELOAD
    return Action.RECHAMBER if slot.spent and cooled and not empty else _CARRY_ON


@subroutine
def _pull_trigger(state: State, player: Player, spec: Spec, hand: int, down: bool) -> bool:
    """Whether that hand's gun goes off in this tick."""
    hands = player.hands
    slot, wait = hands.slots[hands.held], hands.next_shot[hand] - state.time
    hands.trigger_spent[hand] = hands.trigger_spent[hand] and down
    if hands.action != Action.READY or spec.fires == Fires.NOTHING or player.sprinting:
        return False
    if (
        down
        and not hands.trigger_spent[hand]
        and not hands.shots_owed[hand]
        and wait <= (_EARLY_PULL_MS if spec.burst else 0)
    ):
        hands.shots_owed[hand], hands.trigger_spent[hand] = spec.burst if spec.burst else 1, spec.burst > 0
    if not hands.shots_owed[hand] or wait > 0:
        return False
    if slot.left_clip if hand else slot.clip:
        return not slot.spent
    hands.shots_owed[hand] = 0
    if not slot.reserve:
        hands.next_shot[hand] = state.time + _DRY_FIRE_MS
        announce_own(state, Kind.DRY_FIRE, player, hand)
    return False


@subroutine
def _shoot(tables: Tables, state: State, player: Player, hand: int, seen_tick: int) -> None:
    hands = player.hands
    slot = hands.slots[hands.held]
    spec = tables.weapons[slot.weapon]
    slot.clip, slot.left_clip, slot.spent = slot.clip - (1 - hand), slot.left_clip - hand, spec.bolt_action
    hands.shots_owed[hand] -= 1
    # What is left over of a tick is kept, so that the rate of fire is not rounded to ticks.
    due = hands.next_shot[hand] if state.time - hands.next_shot[hand] < TICK_MS else state.time
    pause = _BURST_PAUSE_MS if spec.burst > 1 and not hands.shots_owed[hand] else 0
    hands.fired_at[hand], hands.next_shot[hand] = state.time, due + spec.fire_time + pause
    if not spec.silenced:
        player.heard_at = state.time
    announce_own(state, Kind.FIRE, player, hand).value = slot.left_clip if hand else slot.clip
    for _ in range(spec.pellets):
        direction = scatter(player)
        if spec.fires == Fires.BULLETS:
            fire_bullet(tables, state, player, slot.weapon, direction, seen_tick)
        elif not state.predicting:
            velocity = direction * spec.flight.speed + UP * spec.flight.lift
            launch(tables, state, player, slot.weapon, eye_of(player), velocity)
    recoil(player, spec)


@subroutine
def let_go(tables: Tables, state: State, player: Player) -> None:
    """The dead drop a grenade whose pin is out."""
    hands = player.hands
    slot = hands.slots[hands.held]
    flight = tables.weapons[slot.weapon].flight
    in_hand = hands.action == Action.PULL_PIN or (hands.action == Action.THROW and not hands.action_took_effect)
    if in_hand and flight.cooks and state.time >= hands.primed_at:
        row = launch(tables, state, player, slot.weapon, middle_of(player), -UP)
        state.missiles[row].explodes_at = hands.primed_at + flight.fuse
    hands.action = Action.READY


@subroutine
def _throw(tables: Tables, state: State, player: Player, slot: Slot) -> None:
    flight = tables.weapons[slot.weapon].flight
    slot.clip -= 1
    player.hands.fired_at[0] = state.time
    announce_own(state, Kind.FIRE, player, 0).value = slot.clip
    if not state.predicting:
        velocity = aim_of(player) * flight.speed + UP * flight.lift + flat(player.velocity) * 0.5
        missile = state.missiles[launch(tables, state, player, slot.weapon, eye_of(player), velocity)]
        missile.facing = aim_of(player)
        if flight.cooks:
            missile.explodes_at = player.hands.primed_at + flight.fuse
