"""Each case is worked out by hand from the colours that go in."""

import numpy as np
import pytest
from msgspec.structs import replace
from pytest import approx

from iw4l_cache.records.image import Image, ImageUsage, PixelFormat
from iw4l_cache.records.level import Film, Fog, Glow, Level, SunFog
from iw4l_cache.records.material import TechniqueSet
from iw4l_cache.records.shader import PixelShader
from iw4l_converter.sample.shaders.recipe import Kind
from iw4l_player.render.scene import Camera
from tests.player.render.maps import SUN, Panel, encoded, facing, image, material, middle, small_map, wall


@pytest.fixture(params=["own", "fallback"])
def either_shader(request, renderer):
    renderer.settings.fallback = request.param == "fallback"


def test_light_is_the_lightmap_squared_plus_the_sun(shoot, either_shader):
    shaded, sunny = (shoot(small_map([wall(light=light)], ambient=64)) for light in (0, SUN))
    assert middle(shaded) == approx([encoded((64 / 255) ** 2)] * 3, abs=2)
    assert middle(sunny) == approx([encoded((64 / 255) ** 2 + 0.8)] * 3, abs=2)


def test_the_back_of_a_surface_is_not_drawn(shoot):
    turned = Panel(material(Kind.WORLD, "red"), facing(50)[::-1])
    assert middle(shoot(small_map([wall("green"), turned]))).tolist() == [0, 255, 0]


def test_alpha_test_cuts_holes(shoot, either_shader):
    picture = shoot(
        small_map([wall("red"), wall("fence", 50, Kind.WORLD_CUTOUT)._replace(corners=facing(50, half=50))])
    )
    assert (picture[32, 16].tolist(), picture[32, 48].tolist()) == ([0, 255, 0], [255, 0, 0])


def test_a_decal_blends_in_linear_light_over_the_wall_that_it_lies_in(shoot, either_shader):
    picture = shoot(small_map([wall("half_red", kind=Kind.WORLD_DECAL), wall("green")]))
    assert np.abs(picture - encoded([128 / 255, 127 / 255, 0])).max() <= 2


def test_an_emissive_surface_needs_no_light(shoot, either_shader):
    assert middle(shoot(small_map([wall("red", kind=Kind.WORLD_EMISSIVE)], ambient=0))).tolist() == [255, 0, 0]


def test_fog_halves_the_light_at_its_halfway_distance(shoot, renderer, either_shader):
    level = Level("foggy", fog=Fog(start=200, halfway=300, color=(0, 0, 1)))
    scope = small_map([wall("red")._replace(corners=facing(500, half=20))], level=level)
    assert middle(shoot(scope)) == approx(encoded([0.5, 0, 0.5]), abs=2)
    renderer.settings.fog = False
    assert middle(shoot(scope)).tolist() == [255, 0, 0]


@pytest.mark.parametrize(("direction", "expected"), [((1, 0, 0), (0.25, 0.75, 0)), ((0, 1, 0), (0.5, 0, 0.5))])
def test_sun_fog_has_its_own_colour_and_density_towards_the_sun(shoot, direction, expected):
    fog = Fog(start=0, halfway=500, color=(0, 0, 1), sun=SunFog((0, 1, 0), direction, 20, 40, scale=2))
    scope = small_map([wall("red")._replace(corners=facing(500, half=20))], level=Level("foggy", fog=fog))
    assert middle(shoot(scope)) == approx(encoded(expected), abs=2)


def test_a_second_layer_reads_its_own_coordinates(shoot):
    layered = Panel(material(Kind.WORLD_LAYERED, "white", second_color="pair"), facing(100))
    pair = image("pair", [[255, 0, 0, 255], [0, 0, 255, 255]])
    for u, expected in (0.25, [255, 0, 0]), (0.75, [0, 0, 255]):
        layers = np.float32([(u, 0.5)] * 4).view(np.uint8).ravel()
        assert middle(shoot(small_map([layered], assets=[pair], layers=layers))).tolist() == expected


def test_simulated_water_gets_waves_that_move(shoot, staged):
    plain = material(Kind.WORLD_EMISSIVE, "none")
    water = replace(plain, textures=(replace(plain.textures[0], usage=ImageUsage.WATER),))
    stage = staged(small_map([Panel(water, facing(100, half=100))]))
    first, later = (shoot(stage, camera=Camera((0, 0, 0), (0, 0, 0), 90, time)) for time in (0, 1))
    assert first.std() > 20
    assert np.abs(first - later).mean() > 20


def test_absent_images_have_neutral_stand_ins(shoot):
    bumpy = material(Kind.WORLD, "absent", normal="absent_n", specular="absent_s")
    picture = shoot(small_map([Panel(bumpy, facing(100), SUN)], ambient=0))
    assert middle(picture) == approx([encoded((128 / 255) ** 2 * 0.8)] * 3, abs=3)


@pytest.mark.parametrize(
    ("format", "texel", "expected"),
    [
        (PixelFormat.BGR8, [255, 0, 0], [0, 0, 255]),
        (PixelFormat.L8, [255], [255, 255, 255]),
        (PixelFormat.LA8, [255, 0], [255, 255, 255]),
        (PixelFormat.RGB565, [0, 0xF8], [255, 0, 0]),
        (PixelFormat.RG16, [0, 0, 255, 255], [0, 255, 255]),
        (PixelFormat.BC1, [0xE0, 0x07, 0, 0, 0, 0, 0, 0], [0, 255, 0]),
    ],
)
def test_image_formats_read_as_in_direct3d(shoot, format, texel, expected):
    stored = Image("red", format=format, width=1, height=1, levels=1, data=np.uint8(texel))
    assert middle(shoot(small_map([wall("red", kind=Kind.WORLD_EMISSIVE)], assets=[stored]))).tolist() == expected


def test_a_material_whose_shader_does_not_compile_falls_back_and_is_named_once(shoot, staged):
    scope = small_map([wall("red"), wall("red", 200)])
    broken = [replace(scope.get(PixelShader, name), glsl="nonsense") for name in scope.names(PixelShader)]
    stage = staged(scope.plus(broken))
    assert middle(shoot(stage)).tolist() == [255, 0, 0]
    (notice,) = stage.take_notices()
    assert notice.startswith("Material 'WORLD/red' is drawn with the built-in shader:")
    assert "do not link" in notice
    shoot(stage)
    assert stage.take_notices() == []


def test_a_material_without_its_technique_set_falls_back(shoot, staged):
    scope = small_map([wall("red")], assets=[replace(material(Kind.WORLD, "red"), technique_set="lost")])
    stage = staged(scope)
    assert middle(shoot(stage)).tolist() == [255, 0, 0]
    assert "the cache has no techniqueset 'lost'" in stage.take_notices()[0]


def test_every_pass_of_a_technique_is_drawn_with_its_own_state(shoot):
    glow = material(Kind.WORLD_DECAL, "half_red")
    scope = small_map([wall("green"), Panel(glow, facing(100))])
    once = scope.get(TechniqueSet, glow.technique_set)
    twice = replace(glow, states=np.repeat(glow.states, 2), first_state=np.maximum(2 * glow.first_state, -1))
    picture = shoot(scope.plus([replace(once, passes=np.repeat(once.passes, 2)), twice]))
    assert middle(picture) == approx(encoded([0.75, 0.25, 0]), abs=2)


def test_the_vision_set_grades_colour(shoot, renderer):
    film = Film(
        contrast=0.5,
        desaturation=1,
        desaturation_dark=1,
        light_tint=(1, 1, 0),
        medium_tint=(1, 1, 0),
        dark_tint=(1, 1, 0),
    )
    scope = small_map([wall("green")], level=Level("graded", film=film))
    assert middle(shoot(scope)) == approx(255 * (0.25 + 0.587 * 0.5 * np.array([1, 1, 0])), abs=2)
    renderer.settings.vision = False
    assert middle(shoot(scope)).tolist() == [0, 255, 0]


def test_glow_spreads_from_what_is_brighter_than_its_cutoff(shoot):
    for ambient, glows in (255, True), (100, False):
        level = Level("glowing", glow=Glow(radius=30, cutoff=0.8, intensity=1))
        picture = shoot(small_map([wall()._replace(corners=facing(100, half=25))], level=level, ambient=ambient))
        assert (picture[32, 42].min() > 30) == glows
        assert picture[2, 2].max() == 0
