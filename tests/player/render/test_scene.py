"""Models, lights, shadows and effect quads, on maps small enough to know every pixel of."""

import numpy as np
import pytest
from pytest import approx

from iw4l_cache.errors import MissingAssetError
from iw4l_cache.records.entities import GLASS_PANE, Glass, GlassKind
from iw4l_cache.space import quaternion_from_axes
from iw4l_converter.sample.shaders.recipe import Kind
from iw4l_player.render.scene import MAX_QUADS, Camera, Group, Scene, Show
from tests.player.render import maps
from tests.player.render.maps import SPOT, SUN, Panel, encoded, facing, material, middle, quad, small_map, wall

RED, GREEN, WHITE = [255, 0, 0], [0, 255, 0], [255, 255, 255]
RED_MODEL, GREEN_MODEL = material(Kind.MODEL, "red"), material(Kind.MODEL, "green")
# A red square on bone 0, and above it a green one on bone 1.
PAIR = maps.model("pair", [Panel(RED_MODEL, facing(0, half=5)), Panel(GREEN_MODEL, facing(0, z=20, half=5))])


def with_models(*panels, **options):
    return small_map(panels or [wall()], materials=[RED_MODEL, GREEN_MODEL], assets=[PAIR], **options)


def placing(*arguments, **options):
    scene = Scene()
    scene.place(*arguments, **options)
    return scene


def center_of(picture, color):
    """In pixels from the top left, or None."""
    rows, columns = np.nonzero((np.abs(picture - color) < 40).all(axis=2))
    return (columns.mean() + 0.5, rows.mean() + 0.5) if len(rows) else None


def test_a_model_is_placed_by_its_origin_and_axes(staged, shoot):
    stage = staged(with_models())
    rolled = (1, 0, 0), (0, 0, 1), (0, -1, 0)
    picture = shoot(stage, placing(stage.model("pair"), (64, 20, 0), rolled))
    assert center_of(picture, RED) == approx((22, 32), abs=0.6)
    assert center_of(picture, GREEN) == approx((32, 32), abs=0.6)


def test_bones_move_their_vertices_from_the_bind_pose_and_turn_their_normals(staged, shoot):
    stage = staged(with_models(ambient=0))
    bones = np.array([np.eye(3, 4)] * 2)
    bones[1] = [[0.8, 0, 0.6, 0], [0, 1, 0, -30], [-0.6, 0, 0.8, 0]]  # Tilted to face the sun squarely.
    picture = shoot(stage, placing(stage.model("pair"), (64, 0, 0), bones=bones))
    assert center_of(picture, GREEN) == approx((47, 32), abs=0.6)
    assert picture[32, 47] == approx(GREEN, abs=2)
    assert middle(picture) == approx(encoded([0.8, 0, 0]), abs=2)


def test_a_model_is_seen_where_its_pose_takes_it(staged, shoot):
    stage = staged(with_models())
    bones = np.array([np.eye(3, 4)] * 2)
    bones[1, 0, 3] = 564
    assert middle(shoot(stage, placing(stage.model("pair"), (-500, 0, 0), bones=bones))).tolist() == GREEN


@pytest.mark.parametrize(("tags", "seen"), [([], 2), (["BONE1"], 1), (["bone0"], 0)])
def test_hiding_a_bone_hides_its_descendants(staged, shoot, tags, seen):
    stage = staged(with_models())
    handle = stage.model("pair")
    picture = shoot(stage, placing(handle, (64, 0, 0), hidden_bones=stage.hidden_bones(handle, tags)))
    assert [center_of(picture, color) is not None for color in (RED, GREEN)] == [seen > 0, seen > 1]


def test_the_first_person_is_in_front_of_walls_and_nearer_than_the_near_plane(staged, shoot):
    stage = staged(with_models(wall(x=10)))
    for distance in 64, 1:
        for show, expected in (Show.PLAIN, WHITE), (Show.FIRST_PERSON, RED):
            assert middle(shoot(stage, placing(stage.model("pair"), (distance, 0, 0), show=show))).tolist() == expected


def test_a_brush_model_is_drawn_only_where_it_is_placed(staged, shoot):
    stage = staged(small_map([wall()], brush_panels=[wall("red")._replace(corners=facing(0, half=5))]))
    assert center_of(shoot(stage), RED) is None
    assert center_of(shoot(stage, placing(stage.brush_model(1), (64, 0, 20))), RED) == approx((32, 22), abs=0.6)
    with pytest.raises(MissingAssetError, match=r"no brush model \*2"):
        stage.brush_model(2)


def test_static_models_lose_detail_and_vanish_with_distance(staged, shoot, renderer):
    levels = [Panel(RED_MODEL, facing(0, half=50))], [Panel(GREEN_MODEL, facing(0, half=50))]
    scope = with_models(wall(), models=("far",), static_models=maps.static((50, 0, 0), cull_distance=400))
    stage = staged(scope.plus([maps.model("far", *levels, distance=200)]))

    def seen_from(distance):
        return middle(shoot(stage, camera=Camera((50 - distance, 0, 0), (0, 0, 0), 90))).tolist()

    assert [seen_from(distance) for distance in (190, 210, 410)] == [RED, GREEN, WHITE]
    renderer.settings.lod_scale = 3
    assert seen_from(410) == RED


def test_equal_static_models_share_one_draw(staged, shoot, renderer):
    row = np.concatenate([maps.static((64, y, 0)) for y in range(-48, 49, 16)])
    picture = shoot(with_models(wall(), models=("pair",), static_models=row))
    assert [picture[32, 32 - y // 2].tolist() for y in range(-48, 49, 16)] == [RED] * 7
    assert renderer.stats.surfaces == 15
    assert renderer.stats.draws <= 3


def test_a_sky_model_goes_with_the_eye(staged, shoot):
    sky = maps.model("sky", [Panel(RED_MODEL, facing(50, half=10))])
    stage = staged(with_models(sky_model="sky").plus([sky]))
    assert middle(shoot(stage, camera=Camera((0, 300, 300), (0, 0, 0), 90))).tolist() == RED


def test_a_pane_is_seen_from_both_sides_until_it_is_hidden(staged, shoot):
    upright = quaternion_from_axes([(0, 1, 0), (0, 0, 1), (1, 0, 0)])
    outline = np.float32([(-9, -9), (-9, 9), (9, 9), (9, -9)])
    kind = GlassKind(RED_MODEL.name, "", 0.1, (0.1, 0), (0, 0.1))
    glass = Glass("glass", (kind,), np.array([((50, 0, 0), upright, (0, 0), 0, 4, 0)], GLASS_PANE), outline)
    stage = staged(with_models().plus([glass]))
    assert middle(shoot(stage)).tolist() == RED
    assert middle(shoot(stage, camera=Camera((90, 0, 0), (0, 180, 0), 90))).tolist() == RED
    stage.hidden_panes[0] = 1
    assert middle(shoot(stage)).tolist() == WHITE


@pytest.mark.parametrize("fallback", [False, True])
@pytest.mark.parametrize(("light", "caster", "row"), [(SUN, (60, 0, 50), 25), (SPOT, (50, 0, 15), 32)])
def test_a_model_casts_a_shadow_where_the_light_sends_it(staged, shoot, renderer, light, caster, row, fallback):
    renderer.settings.fallback = fallback
    stage = staged(with_models(wall(light=light), ambient=0))
    handle = stage.model("pair")
    scene = placing(handle, caster, show=Show.SHADOW_ONLY, hidden_bones=stage.hidden_bones(handle, ["bone1"]))
    picture = shoot(stage, scene)
    assert center_of(picture[16:48, 16:48], [0, 0, 0]) == approx((16, row + 0.3 - 16), abs=1)
    assert picture[row, 42].min() > 150
    renderer.settings.shadows = False
    assert shoot(stage, scene)[row, 32].min() > 150


def test_the_far_sun_shadow_lines_up_with_the_near(staged, shoot):
    ledge = Panel(material(Kind.WORLD, "red"), facing(1400, y=1000, z=75), casts_shadow=True)
    picture = shoot(small_map([wall(x=1500, light=SUN), ledge._replace(corners=ledge.corners[::-1])], ambient=0))
    assert picture[32, 30].max() < 20
    assert picture[32, 33].min() > 200


def test_a_cutout_casts_the_shadow_of_what_is_left_of_it(shoot):
    fence = Panel(material(Kind.WORLD_CUTOUT, "fence"), facing(-20, z=90, half=40))
    picture = shoot(small_map([wall(light=SUN), fence], ambient=0))
    assert picture[32, 26].max() < 20
    assert picture[32, 38].min() > 200


def test_a_dynamic_light_adds_to_what_it_reaches(staged, shoot, renderer):
    stage, scene = staged(small_map([wall()], ambient=0)), Scene()
    scene.add_light((80, 0, 0), 60, (1, 0, 0))
    picture = shoot(stage, scene)
    assert middle(picture) == approx(encoded([(1 - 20 / 60) ** 2, 0, 0]), abs=8)
    assert picture[32, 60].max() == 0
    renderer.settings.dynamic_lights = False
    assert shoot(stage, scene).max() == 0


def effects(staged, *kinds_and_colors, panels=None, **options):
    used = [material(*pair) for pair in kinds_and_colors]
    stage = staged(small_map(panels or [wall()], materials=used, **options))
    return stage, Scene(), *(stage.material(each.name) for each in used)


def test_quads_are_drawn_in_the_order_given(staged, shoot):
    stage, scene, red, green = effects(staged, (Kind.SPRITE_BLEND, "red"), (Kind.SPRITE_BLEND, "green"))
    for handles, expected in ((red, green), GREEN), ((green, red, red), RED):
        scene.clear()
        scene.add_quads(np.concatenate([quad(handle, facing(50, half=9)) for handle in handles]))
        assert middle(shoot(stage, scene)).tolist() == expected


def test_a_quad_keeps_its_colour_and_coordinates(staged, shoot):
    stage, scene, fence, white = effects(staged, (Kind.SPRITE_BLEND, "fence"), (Kind.SPRITE_BLEND, "white"))
    scene.add_quads(
        np.concatenate([quad(fence, facing(50, half=50)), quad(white, facing(40, half=4), (0, 0, 255, 255))])
    )
    picture = shoot(stage, scene)
    assert [picture[32, x].tolist() for x in (16, 32, 48)] == [GREEN, [0, 0, 255], WHITE]


@pytest.mark.parametrize("msaa", [1, 4])
def test_a_soft_particle_fades_as_it_nears_a_wall(staged, shoot, renderer, msaa):
    renderer.settings.msaa = msaa
    stage, scene, soft = effects(staged, (Kind.SPRITE_SOFT, "white"), ambient=0)
    seen = []
    for gap in 0.1, 12, 40:
        scene.clear()
        scene.add_quads(quad(soft, facing(100 - gap, half=20)))
        seen.append(middle(shoot(stage, scene))[0])
    assert seen[0] < 20
    assert min(abs(seen[1] - half) for half in (127.5, encoded(0.5))) < 4
    assert seen[2] == 255


def test_distortion_shows_the_scene_from_a_little_aside(staged, shoot):
    halves = [wall("red")._replace(corners=facing(100, y=1000)), wall("green")._replace(corners=facing(100, y=-1000))]
    stage, scene, heat = effects(staged, (Kind.SPRITE_DISTORTION, "aside"), panels=halves, ambient=100)
    plain = shoot(stage)
    scene.add_quads(quad(heat, facing(50, half=20)))
    bent = shoot(stage, scene)
    assert abs((bent[32, :, 0] > 50).sum() - 32) >= 3
    assert np.array_equal(bent[:16], plain[:16])
    assert bent[32].sum(axis=1) == approx(plain[32].sum(axis=1), abs=2)


def test_a_mark_is_lit_by_the_grid(staged, shoot):
    stage, scene, mark = effects(staged, (Kind.MARK, "red"), ambient=64)
    scene.add_quads(quad(mark, facing(99.9, half=20)))
    assert middle(shoot(stage, scene)) == approx(encoded([(64 / 255) ** 2 + 0.8, 0, 0]), abs=3)


def test_handles_and_numbers_that_make_no_sense_draw_nothing(staged, shoot):
    stage, scene = staged(with_models()), Scene()
    for handle in -1, 10**6:
        scene.place(handle, (50, 0, 0))
        scene.add_quads(np.repeat(quad(handle, facing(50)), MAX_QUADS))
    scene.place(stage.model("pair"), (np.nan, np.inf, 0), np.zeros((3, 3)))
    scene.placed["first_bone"][2] = 2**31 - 1
    scene.add_light((np.nan, 0, 0), np.inf, (1, 1, 1))
    assert (shoot(stage, scene) == WHITE).all()


def test_the_picture_follows_the_eye(staged, shoot):
    stage = staged(small_map([wall("red")._replace(corners=facing(164, y=220, z=310, half=5))]))
    assert center_of(shoot(stage, camera=Camera((100, 200, 300), (0, 0, 0), 90)), RED) == approx((22, 27), abs=0.6)


def test_placing_many_is_placing_each():
    pose, hidden = np.random.default_rng(0).random((3, 3, 4)), np.arange(32, dtype=np.uint8)
    placings = [(n, (n, 2, 3), np.eye(3) * n, pose[:n] if n % 2 else None, hidden, (n, 0, 0)) for n in range(1, 4)]
    each, many = Scene(), Scene()
    for model, origin, axes, bones, _, lit_at in placings:
        each.place(model, origin, axes, bones=bones, hidden_bones=hidden, lit_at=lit_at, show=Show.NO_SHADOW)
    many.place_group(Group(placings[:1], Show.NO_SHADOW))
    many.place_group(Group(placings[1:], Show.NO_SHADOW))
    assert (many.placed_count, many.bone_count) == (3, 4)
    assert (many.placed.tobytes(), many.bones.tobytes()) == (each.placed.tobytes(), each.bones.tobytes())


def test_a_group_follows_the_arrays_that_it_was_made_of():
    origin, pose = np.zeros(3, np.float32), np.zeros((2, 3, 4), np.float32)
    group, scene = Group([(1, origin, np.eye(3), pose, np.zeros(32, np.uint8), None)]), Scene()
    origin[:], pose[:] = 7, 9
    scene.place_group(group)
    assert (scene.placed["origin"][0] == 7).all() and (scene.bones[:2] == 9).all()
