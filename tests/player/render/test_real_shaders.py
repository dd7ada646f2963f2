"""The games' own shaders, from community mods."""

import numpy as np
import PIL.Image
import pytest

from iw4l_cache.records.engine_inputs import CodeConstant, CodeTexture
from iw4l_cache.records.material import Material, Source, TechniqueSet
from iw4l_cache.records.model import Model
from iw4l_cache.store import Store
from iw4l_player.render.frame.tables import FIRST_LIGHT_CONSTANT, LIGHT_ROWS, VIEW_ROWS, ViewNumber
from iw4l_player.render.load.recipes import OF_OBJECT, OWNED, is_of_light
from iw4l_player.render.load.textures import BLACK
from iw4l_player.render.scene import Camera, Scene
from tests.commands import play
from tests.player.render.maps import SPOT, facing, middle, quad, small_map, wall

WITH_SHADERS = (
    "iw4/aio", "iw4/all_or_nothing", "iw4/free_menu", "iw4/xmodels_fix", "iw5/addons_weapons", "iw5/shadow_company",
    "t5/animated_camos", "t5/auzziemod", "t5/gunfight", "t5/rtx", "t5/slipgun", "t5/snife",
)  # fmt: skip


@pytest.fixture
def mod(mod_cache):
    return lambda name: Store(mod_cache(name)).entry().game_scope(name.partition("/")[0])


def asked_for(scopes, source):
    keys = set()
    for scope in scopes:
        for name in scope.names(TechniqueSet):
            arguments = scope.get(TechniqueSet, name).arguments
            for key, count in arguments[arguments["source"] == source][["key", "count"]].tolist():
                keys.update(range(key, key + count))
    return keys


def test_every_code_constant_and_texture_that_a_shader_asks_for_is_supplied(reference, mod, staged, shoot):
    """The tables start as NaN, so a row that is still NaN after a frame is one that nothing writes."""
    scopes = [reference, *map(mod, WITH_SHADERS)]
    stage = staged(small_map([wall(light=SPOT)], outdoor_image="red"))
    views, lights = stage.frame.view_rows.rows, stage.frame.light_rows.rows
    views[:] = lights[:] = np.nan
    shoot(stage)
    view, light = views[ViewNumber.EYE * VIEW_ROWS :], lights[SPOT * LIGHT_ROWS :]

    def row(constant):
        return light[constant - FIRST_LIGHT_CONSTANT] if is_of_light(constant) else view[constant]

    # Matrices and the object's own constants are worked out in the shader.
    constants = {key for key in asked_for(scopes, Source.CODE_CONSTANT) if key >= FIRST_LIGHT_CONSTANT} - set(OF_OBJECT)
    assert len(constants) > 60
    missing = [key for key in constants if np.isnan(row(key)).any()]
    assert [max(name for name in CodeConstant if name <= key).name for key in missing] == []

    textures = asked_for(scopes, Source.CODE_TEXTURE) - {*OWNED, CodeTexture.BLACK}
    bound = stage.textures.bindings.rows["texture"]
    assert len(textures) > 6
    assert [CodeTexture(key).name for key in textures if bound[key] == stage.textures.plain(BLACK)] == []


@pytest.mark.parametrize("name", ["iw4/xmodels_fix", "iw5/shadow_company", "t5/auzziemod"])
def test_every_pass_that_can_be_drawn_links(mod, renderer, staged, name):
    scope, stage = mod(name), staged(small_map([wall()]))
    for material in scope.names(Material):
        if scope.has(TechniqueSet, scope.get(Material, material).technique_set):
            stage.material(material, scope)
    list(renderer.upload(stage))
    assert np.count_nonzero(stage.materials.techniques.programs.rows["name"]) > 30
    assert [notice for notice in stage.take_notices() if "clouds of particles" not in notice] == []


@pytest.mark.parametrize(
    ("name", "model"),
    [("iw4/aio", "viewhands_airport"), ("iw5/shadow_company", "head_vil_shepherd"), ("t5/auzziemod", "viewhands_usmc")],
)
def test_each_games_models_are_lit_as_the_built_in_shader_lights_them(
    reference, mod, staged, shoot, renderer, name, model
):
    """In the sun, and under the spot light. Their images are absent, so both draw plain grey."""
    scope, stage = mod(name), staged(reference)
    record = scope.get(Model, model)
    scale = 60 / np.subtract(record.maxs, record.mins).max()
    for place, yaw, tolerance in ((-650, -330, 60), 110, 12), ((-680, -935, 45), -90, 25):
        scene = Scene()
        scene.place(stage.model(model, scope), place - scale * np.add(record.mins, record.maxs) / 2, np.eye(3) * scale)
        camera = Camera(
            np.add(place, (-50 * np.cos(np.radians(yaw)), -50 * np.sin(np.radians(yaw)), 50)), (45, yaw, 0), 65
        )
        renderer.settings.fallback = False
        own = shoot(stage, scene, camera)
        renderer.settings.fallback = True
        built_in = shoot(stage, scene, camera)
        renderer.settings.shadows = False
        covered = (shoot(stage, scene, camera) != shoot(stage, None, camera)).any(axis=2)
        renderer.settings.shadows = True
        assert covered.mean() > 0.05
        assert 40 < own[covered].mean() < 220
        assert np.abs(own - built_in)[covered].mean() < tolerance
    assert stage.take_notices() == []


@pytest.mark.parametrize("name", ["iw5/addons_weapons", "t5/auzziemod"])
def test_the_games_soft_particles_fade_at_a_wall(mod, staged, shoot, name):
    scope, stage = mod(name), staged(small_map([wall(x=500)], ambient=0))
    soft = next(
        each for each in scope.names(Material) if scope.get(Material, each).technique_set == "effect_zfeather_add_nofog"
    )
    seen = []
    for gap in 0.2, 200:
        scene = Scene()
        scene.add_quads(quad(stage.material(soft, scope), facing(500 - gap, half=100)))
        seen.append(middle(shoot(stage, scene)).max())
    assert seen[0] < 0.3 * seen[1]
    assert seen[1] > 50


def test_the_g36c_idles_fires_and_reloads_in_its_hands(reference_cache, tmp_path):
    steps = {
        "idle": "wait 2s",
        "firing": "hold +attack; wait 3t",
        "reloading": "release all; wait 1s; press +reload; wait 900ms",
    }
    commands = "spawn; force_match_start; give g36c_mp; tp -700 -300 20 70 -60; "
    commands += "".join(f"{step}; screenshot {tmp_path}/{name}.png; " for name, step in steps.items())
    play("mp_frzl", "--cache", reference_cache, "--headless", "--size", "320x180", "--cmds", commands + "quit")
    # Against the sky, the gun's colour map is the only purple, and the gloves' the only tan.
    masks = {}
    for name in steps:
        red, green, blue = np.moveaxis(np.array(PIL.Image.open(tmp_path / f"{name}.png").convert("RGB"), int), 2, 0)
        masks[name] = (red > green + 8) & (blue > red)
        assert masks[name].mean() > 0.02
        assert ((red > green) & (green > blue + 20)).mean() > 0.01
    assert 0.002 < (masks["idle"] != masks["firing"]).mean() < (masks["idle"] != masks["reloading"]).mean()
