"""Whole maps: the reference one against its truth, and the sample for its portals."""

import os

import numpy as np
import PIL.Image
import pytest
from msgspec.structs import replace
from pytest import approx

from iw4l_cache.records.entities import Entities, angles_of, origin_of
from iw4l_cache.records.lighting import SHELL_TEXELS
from iw4l_cache.records.world import NO_CELL, World
from iw4l_converter.games.common.authoring.rooms import divide_into_rooms
from iw4l_player.render.frame.light_grid import TILE_SIDE, VOLUME_WIDTH
from iw4l_player.render.scene import Camera, Scene, Show
from tests.commands import play
from tests.player.render.maps import facing, small_map, wall

SMALL = 240, 135


def edges(picture):
    grey = picture.mean(axis=2)
    return np.hypot(*np.gradient(grey)).ravel()


@pytest.mark.parametrize("fallback", [False, True])
def test_the_reference_views_show_the_shapes_and_tones_of_the_truth(
    data, reference, truth, staged, shoot, renderer, fallback
):
    settings, stage = renderer.settings, staged(reference)
    settings.fog, settings.shadows, settings.fallback = False, False, fallback
    for view in truth["views"]:
        expected = PIL.Image.open(data / "reference" / view["file"]).convert("RGB").resize(SMALL, PIL.Image.BOX)
        drawn = shoot(stage, camera=Camera(view["eye"], view["angles"], view["fov_x"]), size=(480, 270))
        drawn, expected = drawn.reshape(135, 2, 240, 2, 3).mean(axis=(1, 3)), np.array(expected, float)
        assert np.abs(drawn - expected).mean() < 6
        assert np.corrcoef(edges(drawn), edges(expected))[0, 1] > 0.85
    assert stage.take_notices() == []


@pytest.mark.parametrize(("yaw", "channel"), [(0, 0), (90, 1)])
def test_the_sky_has_its_dots_where_the_truth_puts_them(reference, shoot, yaw, channel):
    picture = shoot(reference, camera=Camera((-600, 0, 800), (-np.degrees(np.arctan(0.6)), yaw, 0), 30))
    assert picture[32, 32, channel] > np.delete(picture[32, 32], channel).max() + 100


def test_real_shaders_shadow_maps_agree_with_the_baked_sun(reference, staged, shoot, renderer):
    """They compare depths by themselves, where the sample's leave that to the sampler."""
    stage, camera = staged(reference), Camera((-560, -500, 420), (89, 0, 0), 70)
    mapped = shoot(stage, camera=camera, size=(128, 128))
    renderer.settings.shadows = False
    baked = shoot(stage, camera=camera, size=(128, 128))
    assert 0.2 < np.abs(mapped - baked).mean() < 6


@pytest.mark.parametrize(
    ("eye", "caster"), [((-680, -500, 150), (-640, -640, 260)), ((-680, -930, 90), (-680, -945, 105))]
)
def test_a_placed_model_shadows_the_reference_map(reference, staged, shoot, eye, caster):
    """Once under the sun, and once under the spot light."""
    stage, scene, camera = staged(reference), Scene(), Camera(eye, (89, 0, 0), 100)
    scene.place(stage.model("weapon_g36"), caster, np.eye(3) * (6 if caster[2] > 200 else 1), show=Show.SHADOW_ONLY)
    change = (shoot(stage, scene, camera) - shoot(stage, camera=camera)).sum(axis=2)
    assert 0.01 < (change < -30).mean() < 0.5
    assert change.max() <= 0


def test_models_are_lit_as_the_truth_samples_the_grid(reference, truth, staged, shoot):
    stage, scene, samples = staged(reference), Scene(), truth["light_grid_samples"]
    for sample in samples:
        scene.place(stage.brush_model(1), (0, 0, -5000), lit_at=sample["position"])
    shoot(stage, scene)
    site = stage.frame.site
    tiles = site.tiles.rows.reshape(-1, TILE_SIDE, TILE_SIDE, VOLUME_WIDTH // TILE_SIDE, TILE_SIDE, 4)
    tiles = np.moveaxis(tiles, 3, 1).reshape(-1, TILE_SIDE**3, 4)[site.first_moving_tile :]
    shell = ~np.pad(np.ones((2, 2, 2), bool), 1).ravel()
    assert shell.sum() == SHELL_TEXELS
    for sample, tile in zip(samples, tiles, strict=False):
        found = tile[0, :3], tile[-1, :3], tile[shell, :3].mean(axis=0)
        assert np.array(found) == approx(
            np.array([sample[f"{part}_rgb"] for part in ("first", "last", "mean")]), abs=0.7
        )
        assert tile[21].tolist() == tile[0].tolist()
        assert stage.light_at(sample["position"]) == approx(np.multiply(sample["mean_rgb"], 2 / 255), abs=0.002)


def culled_and_whole(renderer, shoot, stage, camera):
    pictures, counts = [], []
    for renderer.settings.culling in True, False:
        pictures.append(shoot(stage, camera=camera, size=(96, 54)))
        counts.append(renderer.stats.surfaces)
    assert np.array_equal(*pictures), camera
    return counts


def test_culling_changes_no_pixel_from_a_point_in_no_cell(reference, staged, shoot, renderer):
    stage, doorway = staged(reference), (-312, 0, 60)
    assert stage.world.visibility.cell_at(doorway) == NO_CELL
    for yaw in 0, 100, 180:
        culled, whole = culled_and_whole(renderer, shoot, stage, Camera(doorway, (0, yaw, 0)))
        assert 0 < culled < whole


def test_culling_through_portals_changes_no_pixel(sample, staged, shoot, renderer):
    stage = staged(sample)
    rooms = stage.world.visibility
    renderer.settings.fallback = True  # Few programs, which a software driver is slow to compile.
    cameras = [
        Camera(np.add(origin_of(spawn), (0, 0, 60)), angles_of(spawn)) for spawn in sample.only(Entities).spawns()[:3]
    ]
    for portal in rooms.portals[:: max(len(rooms.portals) // 3, 1)]:
        center = rooms.corners[portal["first_corner"] :][: portal["corner_count"]].mean(axis=0)
        normal = portal["plane"][:3]
        yaw = np.degrees(np.arctan2(normal[1], normal[0]))
        cameras += [Camera(center - normal * back, (5, yaw + turn, 0), 100) for back, turn in ((40, 20), (0.5, 80))]
    for camera in cameras:
        culled_and_whole(renderer, shoot, stage, camera)


@pytest.mark.parametrize(("y", "seen"), [(0, 1), (300, 0), (-60, 1), (-90, 0)])
def test_only_what_shows_through_a_doorway_is_drawn(shoot, renderer, y, seen):
    scope = small_map([wall()._replace(corners=facing(400, y, half=10))])
    world = scope.only(World)
    rooms = divide_into_rooms(world, [((-100, -100, -100), (100, 100, 100))], [((100, -15, -15), (100, 15, 15))])
    shoot(scope.plus([replace(world, visibility=rooms)]))
    assert renderer.stats.surfaces == seen


def test_opengl_4_1_draws_the_same_picture(reference_cache, tmp_path):
    pictures = []
    for name, version in (
        ("newest", {}),
        ("floor", {"MESA_GL_VERSION_OVERRIDE": "4.1", "MESA_GLSL_VERSION_OVERRIDE": "410"}),
    ):
        commands = f"set r_msaa 4; camera -900 -900 330 68 18 80; screenshot {tmp_path}/{name}.png; quit"
        done = play(
            "mp_frzl",
            "--cache",
            reference_cache,
            "--headless",
            "--size",
            "320x200",
            "--cmds",
            commands,
            env=os.environ | version,
        )
        assert "built-in" not in done.stdout + done.stderr
        pictures.append(np.array(PIL.Image.open(tmp_path / f"{name}.png"), int))
    assert pictures[0].std() > 20
    assert np.abs(pictures[0] - pictures[1]).max() <= 2
