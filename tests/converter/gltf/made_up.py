"""Small records to export, and ways to read the result back."""

import io

import numpy as np
import PIL.Image

from iw4l_cache.records import animation, model
from iw4l_cache.records.image import Image
from iw4l_cache.vertices import pack_colors, pack_unit_vectors, pack_uvs
from iw4l_converter.gltf.playback import Moment
from iw4l_converter.gltf.units import NO_TURN

INCH = 0.0254

UP, ALONG_U = (0, 0, 1), (1, 0, 0)


def table(dtype, count, **columns):
    rows = np.zeros(count, dtype)
    for column, values in columns.items():
        rows[column] = values
    return rows


def swatch(name, rgba):
    red, green, blue, alpha = rgba
    return Image(name, width=4, height=4, levels=1, data=np.tile(np.array([blue, green, red, alpha], "u1"), 16))


def tile(name="tile", materials=("paint",), bones=("tag_origin",), color=(1, 1, 1, 1)):
    """For each material, a square of 20 inches that faces up and follows the last bone. Bones lie 10 apart."""
    corners, count = np.array([(0, 0), (0, 1), (1, 1), (1, 0)]), len(materials)
    vertices = table(
        model.MODEL_VERTEX,
        4,
        position=np.column_stack([corners * 20 - 10, np.zeros(4)]),
        binormal_sign=1,
        color=pack_colors(color),
        uv=pack_uvs(corners),
        normal=pack_unit_vectors(UP),
        tangent=pack_unit_vectors(ALONG_U),
    )
    touched = np.packbits(np.arange(256) == len(bones) - 1, bitorder="little")
    surfaces = table(model.SURFACE, count, vertex_count=4, triangle_count=2, bones=touched)
    skin = table(model.SKIN, 4, bones=(len(bones) - 1, 0, 0, 0), weights=(model.FULL_WEIGHT, 0, 0, 0))
    rows = np.arange(len(bones))
    skeleton = table(
        model.BONE,
        len(bones),
        parent=rows - 1,
        rotation=NO_TURN,
        translation=np.outer(rows > 0, (10, 0, 0)),
        base_rotation=NO_TURN,
        base_translation=np.outer(rows, (10, 0, 0)),
    )
    lod = model.Lod(0.0, tuple(materials), surfaces, vertices, skin, np.array([(0, 1, 2), (0, 2, 3)], "u2"))
    return model.Model(name, tuple(bones), skeleton, (lod,), (-10.0, -10.0, 0.0), (10.0, 10.0, 0.0), 15.0)


def clip(name, bone, shift=(0, 0, 0), **more):
    """In one second, a bone moves by `shift`."""
    return animation.Animation(
        name,
        30,
        30.0,
        (bone,),
        np.array([(0, 1, 0, 2)], animation.TRACK),
        np.array([(0, (0, 0, 0, animation.ROTATION_UNIT))], animation.ROTATION_KEY),
        np.array([(0, (0, 0, 0)), (30, shift)], animation.TRANSLATION_KEY),
        **more,
    )


def saved(export, path):
    path.write_bytes(export.document.glb())
    return path


def named(items, name):
    (item,) = (each for each in items if each.name == name)
    return item


def picture(export, reference):
    gltf = export.document.gltf
    index = reference["index"] if isinstance(reference, dict) else reference.index
    return np.array(
        PIL.Image.open(io.BytesIO(export.document.views[gltf.images[gltf.textures[index].source].bufferView]))
    )


def in_game_axes(vectors):
    return np.asarray(vectors)[..., [0, 2, 1]] * (1, -1, 1)


def points(export, action=None, seconds=0.0):
    """Every vertex, in game space."""
    moment = Moment(export.document, action and named(export.document.gltf.animations, action), seconds)
    return in_game_axes(np.concatenate([batch.positions for batch in moment.batches().values()])) / INCH


def triangle_count(export, mesh):
    return sum(len(export.document.rows(each.indices)) // 3 for each in export.document.gltf.meshes[mesh].primitives)
