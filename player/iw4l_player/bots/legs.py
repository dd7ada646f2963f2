"""Getting about: following a route, dodging in a fight, and working free of a jam."""

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import clamp, cross, dot, flat, heading, length, unit
from iw4l_cache.native.vector import UP, Vec
from iw4l_cache.physique import HEIGHTS, MANTLE_HEIGHT, RADIUS, STEPS
from iw4l_cache.records.collision import Contents
from iw4l_cache.records.navigation import CELL, Way
from iw4l_player.bots.chart import NOWHERE, Chart, Mark, locate, safe_step
from iw4l_player.bots.climbs import climb
from iw4l_player.bots.mind import Crew, Errand, Footwork, Mind, Route, is_engaged, later
from iw4l_player.bots.routes import find_route
from iw4l_player.sim.chance import between, draw
from iw4l_player.sim.inputs import Button
from iw4l_player.sim.space import PLAYER_CONTENTS, eye_of, trace_box, trace_player
from iw4l_player.sim.state import Player, State
from iw4l_player.sim.tables import Tables
from iw4l_player.sim.terms import Action, Motion, Stance

_GLASS = int(Contents.GLASS)
# How near a spot counts as there: in the open, among things, and before a climb.
_LOOSELY, _CLOSELY, _EXACTLY = 50.0, 14.0, 4.0
_SAME_FLOOR, _ASTRAY = 26.0, 5 * CELL
_LOOK_AHEAD = 5  # Legs.
_STALL_MS, _PROGRESS, _STALLS, _MOST_TOLL = 900, 3.0, 4, 50
_SLOW, _FEELER = 70.0, 12.0
_PERSONAL_SPACE = 90.0
_SQUARELY = 0.98  # A cosine.
_SLOW_STALL_MS = 2000
_LONG_STAY_MS, _SHORT_STAY_MS = 3500, 1200


@subroutine
def move(tables: Tables, state: State, crew: Crew, mind: Mind, me: Player) -> None:
    plan, route, intent = mind.plan, mind.route, mind.intent
    fights = is_engaged(state, mind) and plan.errand < Errand.HIDE and me.motion == Motion.GROUND
    if state.time < route.shuffle_ends:
        intent.move = route.shuffle
        intent.buttons |= Button.JUMP if me.motion == Motion.LADDER or route.stalls > 1 else 0
        intent.buttons &= ~me.buttons
    elif fights and plan.footwork != Footwork.ADVANCE:
        route.count = 0
        _dodge(state, crew.chart, mind, me)
    elif not plan.arrived:
        _travel(tables, state, crew, mind, me)
    elif plan.errand == Errand.HIDE:
        intent.buttons |= Button.CROUCH
    elif plan.errand == Errand.FETCH and length(flat(plan.goal - me.origin)) > RADIUS:
        intent.move = unit(flat(plan.goal - me.origin))


@subroutine
def _dodge(state: State, chart: Chart, mind: Mind, me: Player) -> None:
    plan, towards = mind.plan, flat(mind.foe.feet - me.origin)
    if plan.footwork == Footwork.KNEEL:
        mind.intent.buttons |= Button.CROUCH
    elif plan.footwork != Footwork.STAND:
        way = cross(unit(towards), UP) * plan.footwork - unit(towards) * (length(towards) < _PERSONAL_SPACE)
        mind.intent.move = safe_step(chart, me.origin, unit(way))
        if length(mind.intent.move) == 0.0:
            plan.footwork = -plan.footwork if draw(mind) < 0.8 else Footwork.ADVANCE
    plan.ends_at = state.time if plan.arrived else plan.ends_at


@subroutine
def _travel(tables: Tables, state: State, crew: Crew, mind: Mind, me: Player) -> None:
    chart, route = crew.chart, mind.route
    if not route.count and not _plot(state, crew, mind, me):
        return
    while route.next < route.count and _has_reached(chart, route, me):
        route.next, route.nearest, route.gained_at = route.next + 1, 1e9, state.time
        route.stalls = 0 if route.next > _LOOK_AHEAD else route.stalls
    if route.next == route.count:
        route.count = 0
        if route.whole:
            _arrive(state, mind)
        return
    leg = route.legs[route.next]
    way, offset = _way_of(chart, route, route.next), chart.spots[leg.spot] - me.origin
    if length(me.velocity) < _SLOW and _break_glass(tables, state, mind, me, offset):
        return
    if way >= Way.JUMP:
        start, end = chart.spots[route.legs[route.next - 1].spot], chart.spots[leg.spot]
        climb(tables, state, mind.intent, me, chart.links[leg.link], start, end)
    else:
        _walk(tables, state, chart, mind, me, offset)
    if length(offset) < route.nearest - _PROGRESS:
        route.nearest, route.gained_at = length(offset), state.time
    patience = _SLOW_STALL_MS if me.hands.action == Action.MELEE or way >= Way.JUMP else _STALL_MS
    if state.time - route.gained_at > patience or length(flat(offset)) > _ASTRAY:
        _stall(state, crew, mind, me, leg.link)


@subroutine
def _plot(state: State, crew: Crew, mind: Mind, me: Player) -> bool:
    """One search a tick keeps ticks even. A bot that has to wait for its turn runs on."""
    chart, route = crew.chart, mind.route
    if crew.searched_at == state.time or me.motion != Motion.GROUND:
        mind.intent.move = safe_step(chart, me.origin, unit(flat(me.velocity)))
        mind.intent.buttons |= Button.JUMP & ~me.buttons if me.motion == Motion.LADDER else 0
        return False
    start, goal = locate(chart, me.origin, Mark.HAS_EXIT, 2), locate(chart, mind.plan.goal, Mark.HOME, 6)
    if start == NOWHERE:
        _stall(state, crew, mind, me, NOWHERE)
    elif goal == NOWHERE:
        mind.plan.ends_at = state.time
    else:
        crew.searched_at, route.nearest, route.gained_at = state.time, 1e9, state.time
        find_route(crew, route, start, goal)
    return route.count > 0


@subroutine
def _way_of(chart: Chart, route: Route, row: int) -> int:
    return chart.links[route.legs[row].link].way if 0 < row < route.count else Way.WALK


@subroutine
def _has_reached(chart: Chart, route: Route, me: Player) -> bool:
    spot, following = route.legs[route.next].spot, _way_of(chart, route, route.next + 1)
    offset = chart.spots[spot] - me.origin
    reach = _LOOSELY if chart.marks[spot] & Mark.CLEARING else _CLOSELY
    reach = _EXACTLY if following >= Way.JUMP else _CLOSELY if following != Way.WALK else reach
    climbed = _way_of(chart, route, route.next) < Way.JUMP or abs(offset.z) < STEPS[Stance.STAND] * 0.5
    level = me.motion == Motion.GROUND and climbed and abs(offset.z) < _SAME_FLOOR + reach * 0.4
    return level and length(flat(offset)) < reach


@subroutine
def _arrive(state: State, mind: Mind) -> None:
    plan = mind.plan
    lingers = plan.errand == Errand.HIDE or plan.errand == Errand.GUARD or plan.errand == Errand.ROAM
    stay = _LONG_STAY_MS if lingers else _SHORT_STAY_MS
    plan.arrived, plan.ends_at = True, later(state, mind, stay // 3, stay)


@subroutine
def _walk(tables: Tables, state: State, chart: Chart, mind: Mind, me: Player, offset: Vec) -> None:
    route, intent, direction = mind.route, mind.intent, unit(flat(offset))
    way, following = _way_of(chart, route, route.next), _way_of(chart, route, route.next + 1)
    ahead = route.next
    while ahead < route.next + _LOOK_AHEAD and ahead + 1 < route.count and _way_of(chart, route, ahead + 1) < Way.JUMP:
        ahead += 1
    view = chart.spots[route.legs[ahead].spot] - me.origin
    if _way_of(chart, route, ahead + 1) >= Way.JUMP and length(flat(view)) < CELL:
        view, intent.needs_eyes = heading(chart.links[route.legs[ahead + 1].link].yaw, 0.0), True
    intent.gaze = unit(unit(flat(view)) + UP * clamp(view.z / (2.0 * _ASTRAY), -0.3, 0.3))
    if way == Way.CROUCH or following == Way.CROUCH:
        intent.buttons |= Button.CROUCH
    elif ahead == route.next + _LOOK_AHEAD and way == Way.WALK and following == Way.WALK:
        intent.buttons |= Button.SPRINT
    if me.motion == Motion.LADDER:
        intent.buttons |= Button.JUMP & ~me.buttons
    if length(me.velocity) < _SLOW and me.motion == Motion.GROUND:
        direction = _feel_the_way(tables, state, me, direction)
    careful = following >= Way.JUMP or offset.z < -CELL
    intent.move = direction * (clamp(length(flat(offset)) / CELL, 0.3, 1.0) if careful else 1.0)


@subroutine
def _break_glass(tables: Tables, state: State, mind: Mind, me: Player, offset: Vec) -> bool:
    """Whether a pane is in the way. It gets the knife."""
    start = me.origin + UP * clamp(offset.z, 0.0, MANTLE_HEIGHT)
    hit = trace_box(tables, state, start, start + unit(flat(offset)) * RADIUS, HEIGHTS[Stance.CROUCH], _GLASS)
    pane = hit.part - tables.first_pane
    if not 0 <= pane < len(tables.panes) or state.time - mind.route.gained_at > _SLOW_STALL_MS:
        return False
    way = tables.panes[pane] - eye_of(me)
    gaze = unit(way if length(way) < 3.0 * RADIUS else UP * clamp(way.z / length(way), -0.5, 0.5) - hit.normal)
    mind.intent.gaze, mind.intent.needs_eyes, mind.intent.brisk = gaze, True, True
    mind.intent.buttons |= Button.MELEE & ~me.buttons if dot(heading(me.yaw, me.pitch), gaze) > _SQUARELY else 0
    return True


@subroutine
def _feel_the_way(tables: Tables, state: State, me: Player, direction: Vec) -> Vec:
    """Go along a wall at full speed, and keep right of other players."""
    step = STEPS[Stance.STAND]
    start = me.origin + UP * step
    hit = trace_player(tables, state, me, start, start + direction * _FEELER, HEIGHTS[me.stance] - step)
    if hit.fraction == 1.0:
        return direction
    wall = unit(flat(hit.normal))
    along = cross(UP, wall)
    if hit.contents == PLAYER_CONTENTS:
        return along
    return unit(along * (1.0 if dot(along, direction) > 0.0 else -1.0) + direction * 0.5)


@subroutine
def _stall(state: State, crew: Crew, mind: Mind, me: Player, link: int) -> None:
    """Remember the link for everybody, step aside and think again. If that keeps failing, go somewhere else."""
    route = mind.route
    if link != NOWHERE and crew.tolls[link] < _MOST_TOLL:
        crew.tolls[link] += 1
    direction = heading(between(mind, 0.0, 360.0), 0.0)
    route.shuffle = direction if route.stalls > 1 else safe_step(crew.chart, me.origin, direction)
    route.count, route.stalls, route.shuffle_ends = 0, route.stalls + 1, later(state, mind, 200, 550)
    if route.stalls == _STALLS:
        mind.plan.ends_at = state.time
