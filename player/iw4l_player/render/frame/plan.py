"""Everything that a frame decides before it draws."""

from iw4l_cache.kernels import kernel
from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.structs import clear, span
from iw4l_cache.native.vector import Vec
from iw4l_cache.records.material import SortKey
from iw4l_player.render.frame.batches import batch_view
from iw4l_player.render.frame.draw_list import list_casters, list_seen
from iw4l_player.render.frame.library import Reads
from iw4l_player.render.frame.lights import choose_added, choose_shadows, describe_lights
from iw4l_player.render.frame.moving import place_models, place_quads
from iw4l_player.render.frame.tables import Frame, ViewNumber
from iw4l_player.render.frame.views import aim_eye
from iw4l_player.render.scene import Filled

Triple = tuple[float, float, float]


@kernel
def plan_frame(frame: Frame, scene: Filled, origin: Triple, angles: Triple, fov: float, time: float) -> bool:
    """Fill, sort and batch the draw list. False if it wants programs that are not linked yet."""
    aim_eye(frame, Vec(origin[0], origin[1], origin[2]), Vec(angles[0], angles[1], angles[2]), fov, time)
    choose_shadows(frame)
    choose_added(frame, scene)
    place_models(frame, scene)
    place_quads(frame, scene)
    frame.entry_count = frame.command_count = frame.batch_count = frame.triangles = frame.reads = 0
    steps = frame.steps
    clear(steps)
    list_seen(frame, scene)
    batch_view(frame, frame.views[ViewNumber.EYE])
    steps.seen_end = frame.batch_count
    for number in range(ViewNumber.EYE.value):
        light, of_sun = frame.views[number].light, number < ViewNumber.FIRST_SPOT
        if light and (frame.reads & Reads.SUN_SHADOW != 0 if of_sun else frame.site.lights[light].used):
            list_casters(frame, scene, number)
            batch_view(frame, frame.views[number])
            steps.sun_shadow |= of_sun
            steps.spot_shadows |= not of_sun
        if of_sun:
            steps.sun_end = frame.batch_count
    steps.end = frame.batch_count
    describe_lights(frame)
    return _review(frame)


@subroutine
def _review(frame: Frame) -> bool:
    """Find the programs and the copies of the scene that the batches need."""
    library, copies, linked = frame.library, frame.steps.copies, True
    copies[0] = copies[1] = -1
    for place in range(frame.batch_count):
        shading = library.shadings[frame.batches[place].shading]
        if shading.reads & Reads.SCENE:
            # Water takes one copy. Effects take another, which has the water and the windows in it.
            which = int(shading.sort_key >= SortKey.DISTORTION)
            if copies[which] < 0:
                copies[which] = place
        for one_pass in span(library.passes, shading.first_pass, shading.pass_count):
            program = library.programs[one_pass.program]
            if program.name == 0:
                program.wanted, linked = True, False
    return linked
