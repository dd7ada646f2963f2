"""Runs inside Blender: imports files with no option touched, and writes down what it finds.

Usage: blender -b --python in_blender.py -- ORDERS.json ANSWERS.json
"""

import json
import sys
from pathlib import Path

import bpy
import numpy as np
from mathutils import Vector

if bpy.app.version < (3, 5):
    np.bool = bool  # Debian's importer is older than its numpy.


def points_of(thing):
    posed = thing.evaluated_get(bpy.context.evaluated_depsgraph_get())
    points = np.empty(len(posed.data.vertices) * 3, np.float32)
    posed.data.vertices.foreach_get("co", points)
    matrix = np.array(posed.matrix_world)
    return points.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3]


def describe(thing):
    facts = {
        "type": thing.type,
        "data": thing.data and thing.data.name,
        "location": list(thing.matrix_world.translation),
        "looks": list(thing.matrix_world.to_3x3() @ Vector((0, 0, -1))),
        "properties": {key: value for key, value in thing.items() if isinstance(value, str)},
    }
    if thing.type == "MESH":
        points = points_of(thing)
        facts["bounds"] = [points.min(0).tolist(), points.max(0).tolist()]
        facts["uv_sets"] = len(thing.data.uv_layers)
    elif thing.type == "LIGHT":
        facts["energy"] = thing.data.energy
    elif thing.type == "ARMATURE":
        facts["bones"] = {bone.name: [list(bone.head_local), list(bone.tail_local)] for bone in thing.data.bones}
    return facts


def pose(action_name, seconds):
    (armature,) = (thing for thing in bpy.data.objects if thing.type == "ARMATURE")
    tracks = armature.animation_data.nla_tracks
    armature.animation_data.action = action = tracks[action_name].strips[0].action
    if hasattr(action, "slots"):
        armature.animation_data.action_slot = action.slots[0]
    frame = seconds * bpy.context.scene.render.fps
    bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
    return {thing.name: points_of(thing).tolist() for thing in bpy.data.objects if thing.find_armature()}


def make_matte(material):
    """Keep only the imported normals: before Blender 4, the principled shader brightens grazing light."""
    nodes, links = material.node_tree.nodes, material.node_tree.links
    by_type = {node.type: node for node in nodes}
    matte = nodes.new("ShaderNodeBsdfDiffuse")
    matte.inputs["Color"].default_value = 1, 1, 1, 1
    links.new(by_type["BSDF_PRINCIPLED"].inputs["Normal"].links[0].from_socket, matte.inputs["Normal"])
    links.new(matte.outputs[0], by_type["OUTPUT_MATERIAL"].inputs["Surface"])


def brightness(towards_sun):
    """Of what lies at the origin, seen from above."""
    scene = bpy.context.scene
    sun = bpy.data.objects.new("sun", bpy.data.lights.new("sun", "SUN"))
    sun.data.energy = 1
    sun.rotation_euler = Vector(towards_sun).to_track_quat("Z", "Y").to_euler()
    scene.camera = camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
    camera.location, camera.data.type, camera.data.ortho_scale = (0, 0, 5), "ORTHO", 0.1
    for thing in sun, camera:
        scene.collection.objects.link(thing)
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 4, False
    scene.render.resolution_x = scene.render.resolution_y = 8
    scene.render.image_settings.file_format, scene.render.filepath = "OPEN_EXR", f"{answers_path}.exr"
    bpy.ops.render.render(write_still=True)
    bpy.data.objects.remove(sun)
    return float(np.mean(bpy.data.images.load(scene.render.filepath).pixels[:][::4]))


def answer(order):
    for things in bpy.data.objects, bpy.data.meshes, bpy.data.materials, bpy.data.images, bpy.data.actions:
        bpy.data.batch_remove(list(things))
    bpy.context.scene.world = None
    bpy.ops.import_scene.gltf(filepath=order["file"])
    if "suns" in order:
        make_matte(bpy.data.materials["paint"])
    return {
        "objects": {thing.name: describe(thing) for thing in bpy.context.scene.objects},
        "materials": [material.name for material in bpy.data.materials],
        "images": {image.name: image.size[0] for image in bpy.data.images},
        "actions": len(bpy.data.actions),
        "poses": [pose(*each) for each in order.get("poses", ())],
        "brightness": [brightness(each) for each in order.get("suns", ())],
    }


orders_path, answers_path = sys.argv[-2:]
orders = json.loads(Path(orders_path).read_text())
Path(answers_path).write_text(json.dumps({name: answer(order) for name, order in orders.items()}))
