"""What can be broken or knocked about: glass, barrels and cars, and loose props."""

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import clamp, compose, cross, dot, length, rotate, turn_about, unit
from iw4l_cache.native.structs import clear
from iw4l_cache.native.vector import UP, Vec
from iw4l_cache.trace.sweep import is_removed
from iw4l_player.sim.events import Kind, announce, locate
from iw4l_player.sim.falling import tumble
from iw4l_player.sim.space import closest_pass
from iw4l_player.sim.state import LooseProp, State
from iw4l_player.sim.tables import Tables
from iw4l_player.sim.terms import NOBODY, TICK, Wear

PANE_CRACKS, PANE_SHATTERS = 25, 100
_SMOKES, _BURNS = 0.4, 0.7  # Shares of its health.
_SHOVE = 5.0  # Speed for a point of damage, for a prop of unit mass.
_FASTEST_PROP = 450.0
_WEAKEST_SHOVE = 5.0  # Points of damage. A flash reaches far, and moves nothing.
_SETTLING_MS = 400
_TOPPLING = 15.0  # Degrees a tick, from upright.


@subroutine
def remove_part(state: State, part: int) -> None:
    state.scenery.removed[part >> 3] |= 1 << (part & 7)


@subroutine
def is_pane(tables: Tables, part: int) -> bool:
    return tables.first_pane <= part < tables.first_pane + len(tables.panes)


@subroutine
def strike_part(
    tables: Tables, state: State, part: int, damage: float, attacker: int, origin: Vec, direction: Vec
) -> None:
    if state.predicting or part < 0:
        return
    if is_pane(tables, part):
        pane = part - tables.first_pane
        before = state.scenery.pane_damage[pane]
        state.scenery.pane_damage[pane] = after = int(clamp(before + damage, 0, PANE_SHATTERS))
        if after == PANE_SHATTERS:
            remove_part(state, part)
        if before < PANE_CRACKS <= after or before < PANE_SHATTERS <= after:
            event = announce(state, Kind.GLASS, NOBODY, after == PANE_SHATTERS)
            event.value = pane
            locate(event, origin, direction, 0)
    for row in range(len(tables.explosives)):
        if tables.explosives[row].part == part:
            wear_down(state, row, damage, attacker)


@subroutine
def wear_down(state: State, row: int, damage: float, attacker: int) -> None:
    destructible = state.scenery.destructibles[row]
    if destructible.wear != Wear.WRECKED:
        destructible.damage += damage
        destructible.attacker = attacker


@subroutine
def smoulder(tables: Tables, state: State, row: int) -> bool:
    """A tick of a barrel's or a car's decay. True when it blows up."""
    explosive, destructible = tables.explosives[row], state.scenery.destructibles[row]
    if destructible.wear == Wear.BURNING:
        destructible.damage += explosive.burn_rate * TICK
    share = destructible.damage / explosive.health
    wear = (share >= _SMOKES) + (share >= _BURNS) + (share >= 1.0)
    if wear <= destructible.wear:
        return False
    destructible.wear = wear
    event = announce(state, Kind.WEAR, destructible.attacker, wear)
    event.value = row
    locate(event, explosive.centre, UP, 0)
    return wear == Wear.WRECKED


@subroutine
def shove_props(tables: Tables, state: State, start: Vec, end: Vec, reach: float, damage: float) -> None:
    """Knock the props along a bullet's path, or, with a `reach`, those around a blast."""
    if state.predicting or damage < _WEAKEST_SHOVE:
        return
    for row in range(len(tables.props)):
        prop = tables.props[row]
        near = closest_pass(start, end, prop.centre)[0] < prop.radius + reach
        if near and not is_removed(state.scenery.removed, tables.first_prop + row):
            _loosen(tables, state, row)
    for loose in state.scenery.props:
        if loose.present:
            prop = tables.props[loose.prop]
            strength = 1.0 - closest_pass(start, end, loose.centre)[0] / (prop.radius + reach)
            if strength > 0.0:
                _shove(tables, state, loose, unit(loose.centre - start), damage * (strength if reach else 1.0))


@subroutine
def _loosen(tables: Tables, state: State, row: int) -> None:
    """With no row free, the prop that has lain longest disappears. While all are in flight, this one stays put."""
    loose = state.scenery.props[0]
    for other in state.scenery.props:
        if loose.present and (not other.present or other.moved_at < loose.moved_at):
            loose = other
    if loose.present and state.time <= loose.moved_at + _SETTLING_MS:
        return
    clear(loose)
    loose.present, loose.prop, loose.moved_at = True, row, state.time
    loose.centre, loose.rotation = tables.props[row].centre + UP * 0.25, tables.props[row].rotation
    remove_part(state, tables.first_prop + row)


@subroutine
def _shove(tables: Tables, state: State, loose: LooseProp, direction: Vec, damage: float) -> None:
    prop = tables.props[loose.prop]
    loose.damage = int(clamp(loose.damage + damage, 0, prop.health))
    if prop.health and loose.damage == prop.health:
        event = announce(state, Kind.PROP_BROKEN, NOBODY, 0)
        event.value = loose.prop
        locate(event, loose.centre, direction, 0)
        clear(loose)
        return
    speed = clamp(damage * _SHOVE / prop.mass, 60.0, _FASTEST_PROP)
    loose.velocity = (Vec(direction.x, direction.y, abs(direction.z)) + UP * 0.7) * speed
    loose.spin, loose.moved_at = (cross(UP, direction) * 3.0 + UP) * speed, state.time


@subroutine
def move_props(tables: Tables, state: State) -> None:
    for loose in state.scenery.props:
        if not loose.present or state.time > loose.moved_at + _SETTLING_MS:
            continue
        prop = tables.props[loose.prop]
        if dot(loose.velocity, loose.velocity) > 0.0:
            loose.centre, loose.velocity = tumble(tables, state, loose.centre, loose.velocity, prop.size, prop.bounce)
            turn = turn_about(unit(loose.spin), length(loose.spin) * TICK)
            loose.rotation, loose.moved_at = compose(turn, loose.rotation), state.time
        else:  # It topples onto its broadest side.
            thin = rotate(loose.rotation, prop.thin_axis)
            lean = cross(thin if thin.z >= 0.0 else -thin, UP)
            loose.rotation = compose(turn_about(unit(lean), length(lean) * _TOPPLING), loose.rotation)
