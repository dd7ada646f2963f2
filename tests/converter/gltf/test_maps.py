import numpy as np
import pytest
from msgspec.structs import replace

from iw4l_cache.pixels import rgba
from iw4l_cache.records.collision import BRUSH, BRUSH_SIDE
from iw4l_cache.records.entities import Entities, Glass
from iw4l_cache.records.image import Image, PixelFormat
from iw4l_cache.records.world import BRUSH_MODEL, Daylight, Lightmap, World
from iw4l_cache.scope import Scope
from iw4l_cache.space import normalized
from iw4l_cache.trace.rays import Soup
from iw4l_converter.gltf.collision import brush_triangles
from iw4l_converter.gltf.lightmaps import Atlas
from iw4l_converter.gltf.maps import MapOptions, export_map
from iw4l_converter.gltf.playback import Moment
from iw4l_converter.gltf.units import linear
from tests.converter.games.map_zones import made_up_map
from tests.converter.gltf.made_up import INCH, in_game_axes, named, picture, table, triangle_count


@pytest.fixture(scope="module")
def plain(reference):
    return export_map(reference, MapOptions())


def batches(export):
    """By the name of their material, in game space."""
    return {
        export.document.gltf.materials[index].name: batch._replace(positions=in_game_axes(batch.positions) / INCH)
        for index, batch in Moment(export.document).batches().items()
    }


def test_every_triangle_of_the_world_is_there_but_for_sky_and_shadow_casters(plain, truth):
    found = {name: len(batch.triangles) for name, batch in batches(plain).items() if name.startswith("wc/")}
    expected = dict(truth["triangles_by_material"])
    del expected["wc/caulk_shadow"], expected["wc/sky_mp_citystreets"], found["wc/sky_mp_citystreets"]
    assert found == expected


def test_brush_and_script_models_are_in_place_with_their_keys(plain):
    nodes = plain.document.gltf.nodes
    platform = named(nodes, "script_brushmodel start_platform")
    assert in_game_axes(platform.translation) / INCH == pytest.approx([328, 0, 56], abs=0.01)
    assert triangle_count(plain, platform.mesh) == 36
    car = next(node for node in nodes if node.extras.get("targetname") == "roof_car")
    assert plain.document.gltf.meshes[car.mesh].name == car.extras["model"] and car.extras["angles"] == "0 20 0"
    assert named(nodes, "trigger_hurt").mesh is None


def test_what_an_explosion_would_reveal_and_cracked_windows_are_not_drawn(reference):
    car = {"classname": "script_model", "model": "vehicle_small_hatch_green_destructible_mp"}
    cars = (
        car,
        car | {"destructible_type": "vehicle"},
        car | {"script_exploder": "1", "targetname": "exploder"},
        car | {"script_prefab_exploder": "1", "targetname": "ExploderChunk"},
    )
    export = export_map(reference.plus([Entities(reference.only(Entities).name, cars)]), MapOptions(sky=False))
    whole, intact, *later = (node for node in export.document.gltf.nodes if "classname" in node.extras)
    assert 0 < triangle_count(export, intact.mesh) < triangle_count(export, whole.mesh)
    assert [node.mesh for node in later] == [None, None]


def test_the_skys_marks_lie_in_their_directions(plain):
    name = "wc/sky_mp_citystreets"
    globe, material = batches(plain)[name], named(plain.document.gltf.materials, name)
    pixels = picture(plain, material.pbrMetallicRoughness.baseColorTexture).astype(int)
    outward = -in_game_axes(globe.normals)
    for channel, direction in (0, (1, 0, 0.6)), (1, (0, 1, 0.6)):
        marked = np.argwhere((pixels[..., channel] > 200) & (pixels[..., 2] < 80)).mean(0) / pixels.shape[:2]
        nearest = np.linalg.norm(globe.uvs - marked[::-1], axis=1).argmin()
        assert outward[nearest] @ normalized(direction) > 0.99
    a, b, c = globe.positions[globe.triangles[len(globe.triangles) // 2]]
    assert np.cross(b - a, c - a) @ a < 0 and not material.doubleSided


def test_the_second_uvs_find_the_decoded_light_of_their_own_page(plain, reference):
    world, gltf = reference.only(World), plain.document.gltf
    primitive = named(gltf.meshes, "wc/ref_terrain_grass").primitives[0]
    atlas = picture(plain, gltf.materials[primitive.material].occlusionTexture)
    rows = np.flatnonzero(world.surfaces["material"] == world.materials.index("wc/ref_terrain_grass"))
    assert set(world.surfaces["lightmap"][rows]) == {1}
    vertices = world.vertices[np.unique(np.concatenate([world.surface_triangles(row) for row in rows]))]

    def texels(pixels, uvs):
        return pixels[tuple((uvs[:, ::-1] * pixels.shape[:2] + 0.01).astype(int).T)] / 255

    ambient, directed = (
        texels(half, vertices["lightmap_uv"])
        for half in np.split(rgba(reference.get(Image, "*lightmap1_secondary")), 2)
    )
    facing = normalized(
        np.stack([ambient[:, 3] * 4.08 - 2.08, directed[:, 3] * 4.0645 - 2.0645, np.ones(len(ambient))], 1)
    )
    expected = (ambient[:, :3] + directed[:, :3] * facing[:, 2:]) ** 2
    found = linear(texels(atlas, plain.document.rows(primitive.attributes["TEXCOORD_1"])))
    assert np.abs(found - expected).max() < 0.01 and expected.max() > 0.1


def test_black_ops_light_is_shares_of_colour_times_brightness():
    word = 16 << 11 | 32 << 5 | 4  # Half red, no slope, an eighth blue.
    shares = Image("b", format=PixelFormat.RGB565, width=1, height=2, levels=1, data=np.full(2, word, "<u2").view("u1"))
    scales = Image(
        "c", format=PixelFormat.RG16, width=1, height=1, levels=1, data=np.array([257, 514], "<u2").view("u1")
    )
    world = World("w", brush_models=np.zeros(1, BRUSH_MODEL), lightmaps=(Lightmap("a", "b", "c"),))
    light = Atlas(Scope.of([world, shares, scales])).baked_light()[0, 0]
    assert light == pytest.approx(np.array([4 * 16 / 31, 2 * 11 / 31, 4 * 4 / 31]) * 0.375, abs=0.01)


def test_black_ops_sun_is_as_bright_as_the_player_shows_it(reference):
    """Its exposure counts in eighths."""
    world = replace(reference.only(World), daylight=Daylight((4.0,) * 4, (4.0,) * 4, 2.0, (0.0, 0.0), (0.0,) * 4))
    gltf = export_map(reference.plus([world]), MapOptions(), "textures").document.gltf
    sun = next(each for each in gltf.extensions["KHR_lights_punctual"]["lights"] if each["name"] == "sun")
    assert sun["intensity"] == pytest.approx(683 * np.pi)


def test_baked_lighting_shows_sun_and_shadow_on_the_same_ground(plain, reference):
    export = export_map(reference, MapOptions(baked_lighting=True))
    assert all("KHR_materials_unlit" in material.extensions for material in export.document.gltf.materials)
    before, after = (batches(each)["wc/ref_terrain_grass"] for each in (plain, export))

    def area(batch):
        a, b, c = batch.positions[batch.triangles].swapaxes(0, 1)
        return np.cross(b - a, c - a)[:, 2].sum()

    assert len(after.triangles) > len(before.triangles) and area(after) == pytest.approx(area(before), rel=1e-4)
    shade, sun = np.percentile(after.colors[:, 0], [5, 95])
    assert 0.01 < shade < 0.35 and sun > 0.9


def test_collision_meshes_stop_rays_where_the_source_scene_does(reference, truth):
    found = batches(export_map(reference, MapOptions(collision=True)))
    walls = [found[f"collision_{name}"] for name in ("solid", "terrain")]
    soup = Soup(np.concatenate([batch.positions[batch.triangles] for batch in walls]))
    traces = [each for each in truth["point_traces"]["traces"] if each["hit"] and each["contents"] & 1]
    starts, ends = (np.array([each[key] for each in traces]) for key in ("start", "end"))
    expected = np.linalg.norm(ends - starts, axis=1) * [each["fraction"] for each in traces]
    # The truth's traces pass through the brush model.
    assert np.mean(np.abs(soup.cast(starts, normalized(ends - starts)).distance - expected) < 0.05) > 0.9
    assert len(traces) > 30 and {"collision_player_clip", "collision_model"} <= set(found)


def test_a_wedge_is_a_closed_solid_of_half_its_box():
    wedge = table(BRUSH, 1, maxs=10, side_count=1)
    sides = table(BRUSH_SIDE, 1, plane=np.array([(1, 0, 1, 10)]) / np.sqrt(2))
    corners = brush_triangles(wedge, sides) + 7
    assert len(corners) == 8 and -np.linalg.det(corners).sum() / 6 == pytest.approx(500)


def test_panes_and_loose_props_are_placed():
    scope = Scope.of(made_up_map().values(), map_name="mp_test")
    export = export_map(scope, MapOptions())
    gltf, glass = export.document.gltf, scope.only(Glass)
    assert len(named(gltf.nodes, "glass").children) == len(glass.panes) and named(gltf.nodes, "loose_props").children
    corners = export.document.rows(named(gltf.meshes, "pane_0").primitives[0].attributes["POSITION"])
    assert in_game_axes(corners.mean(0)) / INCH == pytest.approx(glass.outline(0)[0].mean(0), abs=0.01)
