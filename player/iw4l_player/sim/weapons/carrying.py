"""What a player carries: giving, picking up and loading."""

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import clamp, flat, heading, length
from iw4l_cache.native.structs import assign, clear, scratch
from iw4l_cache.native.vector import UP
from iw4l_player.sim.events import Kind, announce, announce_own
from iw4l_player.sim.falling import drop_weapon
from iw4l_player.sim.inputs import Button
from iw4l_player.sim.space import middle_of
from iw4l_player.sim.state import Pickup, Player, Slot, State
from iw4l_player.sim.tables import Tables
from iw4l_player.sim.terms import Action, Hint, Perk, SlotName
from iw4l_player.sim.weapons.spec import Fires, Spec

UNDER = int(SlotName.UNDER_PRIMARY)  # From a gun's slot to that of its underbarrel.
_SLEIGHT_OF_HAND = 0.5
_TOUCH, _GRAB = 32.0, 64.0


@subroutine
def begin(tables: Tables, state: State, player: Player, action: int) -> None:
    hands = player.hands
    lasted, meant = state.time - hands.action_began, hands.action_ends - hands.action_began
    hands.last_action = hands.action
    hands.last_progress = int(clamp(lasted / meant, 0.0, 1.0) * 255.0) if meant > 0 else 0
    time = tables.weapons[hands.slots[hands.held].weapon].times[action]
    if Action.RELOAD <= action <= Action.RELOAD_END and player.perks & Perk.FASTRELOAD:
        time = int(time * _SLEIGHT_OF_HAND)
    hands.action, hands.action_began, hands.action_ends = action, state.time, state.time + time
    hands.action_took_effect = False
    if action != Action.READY:
        hands.shots_owed[0] = hands.shots_owed[1] = 0
        announce_own(state, Kind.ACTION, player, action)


@subroutine
def stock(tables: Tables, slot: Slot, weapon: int) -> None:
    """Fill a slot as at the start of a life."""
    spec = tables.weapons[weapon]
    clear(slot)
    if weapon:
        slot.weapon = weapon
        slot.clip = spec.clip_size if spec.clip_size < spec.start_ammo else spec.start_ammo
        slot.left_clip = slot.clip if spec.akimbo else 0
        slot.reserve = 0 if spec.fires == Fires.THROWN else spec.start_ammo - slot.clip


@subroutine
def take(tables: Tables, player: Player, gun: Slot) -> None:
    """Exchange `gun` with the slot of its like, else a free one, else the one in hand."""
    hands = player.hands
    place = hands.wanted % UNDER
    other = hands.slots[1 - place].weapon
    if other == gun.weapon or (other == 0 and hands.slots[place].weapon not in (0, gun.weapon)):
        place = 1 - place
    hands.held = hands.wanted = place
    hands.aim = 0.0
    stock(tables, hands.slots[place + UNDER], tables.weapons[gun.weapon].underbarrel)
    replaced = scratch(Slot)
    assign(replaced, hands.slots[place])
    hands.slots[place] = gun
    assign(gun, replaced)


@subroutine
def give(tables: Tables, state: State, player: Player, weapon: int) -> None:
    """A gun is at once in hand and ready."""
    spec = tables.weapons[weapon]
    if spec.fires == Fires.THROWN:
        stock(tables, player.hands.slots[SlotName.TACTICAL if spec.tactical else SlotName.LETHAL], weapon)
        return
    gun = scratch(Slot)
    stock(tables, gun, weapon)
    gun.raised_before = True
    take(tables, player, gun)
    begin(tables, state, player, Action.READY)


@subroutine
def can_load(slot: Slot, spec: Spec) -> bool:
    return slot.reserve > 0 and (slot.clip < spec.clip_size or (spec.akimbo and slot.left_clip < spec.clip_size))


@subroutine
def load(slot: Slot, spec: Spec, most: int) -> None:
    rounds = _rounds(spec.clip_size - slot.clip, most, slot.reserve)
    slot.clip, slot.reserve = slot.clip + rounds, slot.reserve - rounds
    rounds = _rounds(spec.clip_size - slot.left_clip, most if spec.akimbo else 0, slot.reserve)
    slot.left_clip, slot.reserve = slot.left_clip + rounds, slot.reserve - rounds


@subroutine
def _rounds(room: int, most: int, at_hand: int) -> int:
    return int(clamp(room, 0, most if most < at_hand else at_hand))


@subroutine
def handle_pickups(tables: Tables, state: State, player: Player, pressed: int) -> None:
    """Take ammunition from what lies underfoot, and on a press swap the gun in hand for the nearest."""
    chosen, nearest = state.pickups[0], _GRAB
    for pickup in state.pickups:
        if not pickup.slot.weapon:
            continue
        way = pickup.origin - middle_of(player)
        distance = length(flat(way) + UP * (way.z * 0.4))
        if distance < nearest and not _take_ammunition(tables, state, player, pickup, distance < _TOUCH):
            chosen, nearest = pickup, distance
    if player.hint > Hint.PICK_UP:  # The mode has a better use for the button.
        return
    player.hint, player.hint_weapon = Hint.NONE, 0
    if nearest < _GRAB:
        player.hint, player.hint_weapon = Hint.PICK_UP, chosen.slot.weapon
    if nearest < _GRAB and pressed & Button.USE and player.hands.held < SlotName.LETHAL:
        announce(state, Kind.PICK_UP, player.id, 0).weapon = chosen.slot.weapon
        gun = scratch(Slot)
        assign(gun, chosen.slot)
        clear(chosen)
        take(tables, player, gun)
        begin(tables, state, player, Action.RAISE)
        if gun.weapon:
            toss = heading(player.yaw, -30.0) * 100.0
            drop_weapon(state, gun, middle_of(player), toss, player.yaw).scavenged = True


@subroutine
def _take_ammunition(tables: Tables, state: State, player: Player, pickup: Pickup, touching: bool) -> bool:
    """True if the pickup is of no other use to this player."""
    weapon, carried, gained = pickup.slot.weapon, False, False
    scavenges = touching and player.perks & Perk.SCAVENGER != 0 and not pickup.scavenged
    for slot in player.hands.slots:
        same = slot.weapon == weapon
        carried = carried or same
        if slot.weapon and (scavenges or (same and touching)):
            spec = tables.weapons[slot.weapon]
            offered = pickup.slot.clip + pickup.slot.reserve if same else spec.clip_size
            if spec.fires == Fires.THROWN:
                rounds = _rounds(spec.clip_size - slot.clip, offered, offered)
                slot.clip += rounds
            else:
                rounds = _rounds(spec.max_ammo - slot.reserve, offered, offered)
                slot.reserve += rounds
            gained = gained or rounds > 0
    if gained:
        announce(state, Kind.PICK_UP, player.id, 1).weapon = weapon
        pickup.scavenged = True
        if carried:
            clear(pickup)
    return carried or tables.weapons[weapon].fires == Fires.THROWN
