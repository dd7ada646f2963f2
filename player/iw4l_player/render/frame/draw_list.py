"""The one draw list. Everything emits entries into it, a run for each view."""

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import length
from iw4l_cache.native.structs import Array, Struct, i32, scratch, u8
from iw4l_player.render.frame.library import OCCASIONS, Geometry, Layer, Mesh, Occasion, Shading
from iw4l_player.render.frame.lights import first_added, reaches
from iw4l_player.render.frame.site import Box, Instance
from iw4l_player.render.frame.tables import ENTRY_BITS, MAX_ENTRIES, WORLD_OBJECT, Entry, Frame, ViewNumber
from iw4l_player.render.frame.views import eye_of
from iw4l_player.render.frame.visibility import find_casters, find_seen
from iw4l_player.render.scene import Filled, Show

# A key, from its highest bits down: its shading's rank, what is bound for it if anything is, and the mesh.
# A number that overflows its bits costs batching, never a wrong picture.
_LIGHTMAP_BITS, _LIGHT_BITS, _PROBE_BITS, _MESH_BITS = 3, 6, 6, 11


class _Source(Struct):
    """What the entries of one surface, instance or run of quads share."""

    viewer: i32  # A ViewNumber.
    object: i32
    light: i32
    probe: i32
    added: i32  # A bit for each added light that reaches it.


@subroutine
def list_seen(frame: Frame, scene: Filled) -> None:
    view, source = frame.views[ViewNumber.EYE], scratch(_Source)
    view.first = frame.entry_count
    for index in find_seen(frame):
        source.viewer, source.added = ViewNumber.EYE, _added_lights(frame, frame.site.boxes[index])
        _emit_box(frame, scene, index, source)
    for index in range(frame.run_count):
        run = frame.runs[index]
        source.viewer = ViewNumber.FIRST_PERSON if run.show & Show.FIRST_PERSON else ViewNumber.EYE
        source.object, source.light, source.probe, source.added = run.object, run.light, run.probe, 0
        _emit_mesh(frame, index, source)
    view.end = frame.entry_count


@subroutine
def list_casters(frame: Frame, scene: Filled, number: int) -> None:
    view, source = frame.views[number], scratch(_Source)
    view.first, source.viewer = frame.entry_count, number
    for index in find_casters(frame, number):
        _emit_box(frame, scene, index, source)
    view.end = frame.entry_count


@subroutine
def _added_lights(frame: Frame, box: Box) -> int:
    bits = 0
    for index in range(frame.added_count):
        if reaches(frame.site.lights[first_added(frame) + index], box.center, box.half):
            bits |= 1 << index
    return bits


@subroutine
def _emit_box(frame: Frame, scene: Filled, index: int, source: _Source) -> None:
    site = frame.site
    if index < site.surface_count:
        source.object = WORLD_OBJECT
        _emit_mesh(frame, site.first_surface_mesh + index, source)
    elif not site.hidden[index - site.surface_count]:
        _emit_instance(frame, scene, site.instances[index - site.surface_count], source)


@subroutine
def _emit_instance(frame: Frame, scene: Filled, instance: Instance, source: _Source) -> None:
    library, model = frame.library, frame.library.models[instance.model]
    distance = length(instance.origin - eye_of(frame)) * frame.lod_factor
    if distance > instance.cull_distance or model.lod_count == 0:
        return
    level, last = model.first_lod, model.first_lod + model.lod_count - 1
    while level < last and distance * instance.inverse_scale > library.lods[level].distance:
        level += 1
    lod = library.lods[level]
    source.object, source.light, source.probe = instance.object, instance.light, instance.probe
    if instance.show & Show.FIRST_PERSON:
        source.viewer = ViewNumber.FIRST_PERSON
    hides = instance.hides >= 0 and lod.first_mask >= 0
    hidden = scene.placed[max(instance.hides, 0)].hidden_bones
    for index in range(lod.mesh_count):
        if not (hides and _overlap(library.bone_masks[lod.first_mask + index], hidden)):
            _emit_mesh(frame, lod.first_mesh + index, source)


@subroutine
def _overlap(a: Array[u8], b: Array[u8]) -> bool:
    bits = 0
    for index in range(len(a)):
        bits |= a[index] & b[index]
    return bits != 0


@subroutine
def _emit_mesh(frame: Frame, mesh_index: int, source: _Source) -> None:
    if source.viewer < ViewNumber.EYE:
        _emit(frame, mesh_index, source, Occasion.CASTER, 0, 0)
        return
    mesh, lights = frame.library.meshes[mesh_index], frame.site.lights
    of_world = mesh.geometry == Geometry.WORLD
    light, probe = mesh.light if of_world else source.light, mesh.probe if of_world else source.probe
    _emit(frame, mesh_index, source, lights[light].occasion, light, probe)
    for index in range(frame.added_count):
        if source.added & (1 << index):
            added = first_added(frame) + index
            _emit(frame, mesh_index, source, lights[added].occasion, added, probe)


@subroutine
def _emit(frame: Frame, mesh_index: int, source: _Source, occasion: int, light: int, probe: int) -> None:
    count, mesh = frame.entry_count, frame.library.meshes[mesh_index]
    row = mesh.material * OCCASIONS + occasion
    shading, entry = frame.library.shadings[row], frame.entries[count]
    entry.shading, entry.mesh, entry.object, entry.viewer = row, mesh_index, source.object, source.viewer
    entry.light, entry.probe = light & shading.light_mask, probe & shading.probe_mask
    frame.order[count] = _key(shading, mesh, entry, frame.device.bindless) << ENTRY_BITS | count
    frame.entry_count = count + ((shading.pass_count > 0) & (count < MAX_ENTRIES))


@subroutine
def _key(shading: Shading, mesh: Mesh, entry: Entry, bindless: bool) -> int:
    of_quads = mesh.geometry == Geometry.QUADS
    layer = Layer.QUADS if of_quads else Layer.FIRST_PERSON if entry.viewer == ViewNumber.FIRST_PERSON else Layer.SCENE
    key = shading.ranks[layer]
    if not bindless:
        bound = _then(_then(0, mesh.lightmap & shading.lightmap_mask, _LIGHTMAP_BITS), entry.light, _LIGHT_BITS)
        bound = 0 if of_quads else _then(bound, entry.probe, _PROBE_BITS)
        key = _then(key, bound, _LIGHTMAP_BITS + _LIGHT_BITS + _PROBE_BITS)
    return _then(key, entry.mesh * (mesh.geometry == Geometry.MODEL), _MESH_BITS)


@subroutine
def _then(key: int, value: int, bits: int) -> int:
    return key << bits | value & (1 << bits) - 1
