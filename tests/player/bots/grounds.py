"""Small walled maps with their navigation. Players spawn in the west; a wall at x = 0 parts it from the east."""

from iw4l_cache.records.collision import Contents
from iw4l_cache.trace import gather
from iw4l_converter.navigation import survey
from tests.player.sim.yard import box, entity, yard_scope

EDGE, TALL = 400, 600
WEST, EAST = (-300, 0, 0), (300, 0, 0)


def ground(*boxes, entities=(), spawn=WEST, **rest):
    far = EDGE + 16
    fences = [
        box(low, high, contents=Contents.PLAYER_CLIP)
        for low, high in (
            ((-far, -far, 0), (-EDGE, far, TALL)),
            ((EDGE, -far, 0), (far, far, TALL)),
            ((-far, -far, 0), (far, -EDGE, TALL)),
            ((-far, EDGE, 0), (far, far, TALL)),
        )
    ]
    scope = yard_scope(*fences, *boxes, entities=(entity("mp_dm_spawn", spawn), *entities), **rest)
    for stage in gather, survey:
        scope = scope.plus(stage.derive(scope))
    return scope


def wall(south=0, north=0, sill=0, lintel=TALL):
    """With an opening."""
    pieces = [(-EDGE, south, 0, TALL), (north, EDGE, 0, TALL), (south, north, 0, sill), (south, north, lintel, TALL)]
    return [box((-8, y0, z0), (8, y1, z1)) for y0, y1, z0, z1 in pieces if y0 < y1 and z0 < z1]


def terrace(height, west=100, east=EDGE, **keys):
    return box((west, -EDGE, 0), (east, EDGE, height), **keys)
