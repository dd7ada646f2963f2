"""What the tests of maps share: reading a zone's map, and a made-up map with all that retail ones have."""

import msgspec
import numpy as np

from iw4l_cache import space
from iw4l_cache.records import collision as clip
from iw4l_cache.records import entities, lighting, world
from iw4l_converter.games.common.authoring.rooms import divide_into_rooms
from iw4l_converter.games.common.map_tables import table_of
from iw4l_converter.games.game import game_named
from iw4l_converter.problems import collecting_notes

MAP_TYPES = ("gfxworld", "clipmap", "comworld", "lightdef", "mapents", "fxworld", "glasses")
NAME = "maps/mp/mp_test.d3dbsp"
ROOMS = [((0, 0, 0), (512, 512, 128)), ((512, 0, 0), (1024, 512, 128))]
OPENINGS = [((512, 100, 0), (512, 160, 96)), ((100, 0, 0), (160, 0, 96))]


def read_map(zone):
    """The checked records by type, and the notes made on the way."""
    readers = game_named(zone.game).readers
    with collecting_notes() as notes:
        assets = [asset for asset in zone.assets if asset.type in MAP_TYPES and not asset.is_stub]
        records = [record for asset in assets for record in readers[asset.type](asset)]
    for record in records:
        record.check()
    return {record.TYPE: record for record in records}, notes


def assert_same(got, expected, path=""):
    """Boxes lose their last bits in a zone, so floats need only be near."""
    if isinstance(expected, msgspec.Struct):
        for field in expected.__struct_fields__:
            assert_same(getattr(got, field), getattr(expected, field), f"{path}.{field}")
    elif isinstance(expected, np.ndarray) and expected.dtype.names:
        for column in expected.dtype.names:
            assert_same(got[column], expected[column], f"{path}.{column}")
    elif isinstance(expected, tuple):
        for row, pair in enumerate(zip(got, expected, strict=True)):
            assert_same(*pair, f"{path}[{row}]")
    elif isinstance(expected, np.ndarray | float):
        assert np.shape(got) == np.shape(expected), path
        assert np.allclose(got, expected, rtol=0, atol=2e-4), path
    else:
        assert got == expected, path


def boxes(random, count):
    mins = random.integers(-1000, 1000, (count, 3)) // (1, 1, 8)
    return {"mins": mins, "maxs": mins + random.integers(1, 200, (count, 3))}


def made_up_world(random, count=60, models=40, triangles=5):
    """Two suns and a lamp, three cells, and two brush models of which one is empty."""
    vertices = np.zeros(count * 4, world.WORLD_VERTEX)
    vertices["position"] = random.uniform(-1000, 1000, (count * 4, 3))
    rows, own = np.arange(count), count - 2
    surfaces = table_of(
        world.WORLD_SURFACE,
        **boxes(random, count),
        first_vertex=rows // 2 * 8,
        vertex_count=8,
        first_triangle=rows[::-1] * triangles,
        triangle_count=triangles,
        layer_offset=rows * 8,
        material=np.where(rows == 7, 2, rows % 2),
        sky=rows == 7,
        lightmap=rows % 3 - 1,
        probe=rows % 3 - 1,
        light=rows % 4,
        group=np.searchsorted([30, 40, 45], rows) * (rows < own),
        casts_shadow=rows % 2,
    )
    ground_lit = np.arange(models) % 2
    drawn = world.World(
        NAME,
        mins=tuple(surfaces["mins"][:own].min(0).tolist()),
        maxs=tuple(surfaces["maxs"][:own].max(0).tolist()),
        vertices=vertices,
        layers=random.integers(0, 256, count * 16).astype("u1"),
        triangles=random.integers(0, 8, (count * triangles, 3)).astype("u2"),
        surfaces=surfaces,
        brush_models=table_of(
            world.BRUSH_MODEL, **boxes(random, 3), first_surface=[0, own, 0], surface_count=[own, 2, 0]
        ),
        static_models=table_of(
            world.STATIC_MODEL,
            **boxes(random, models),
            origin=random.uniform(-999, 999, (models, 3)),
            axes=space.axes_from_angles(random.uniform(0, 360, (models, 3))),
            scale=1.5,
            cull_distance=random.integers(0, 9000, models),
            lighting_origin=random.uniform(-999, 999, (models, 3)),
            ground_light=np.outer(ground_lit, (10, 20, 30, 255)),
            ground_lit=ground_lit,
            casts_shadow=np.arange(models) % 3 == 0,
            model=np.arange(models) % 2,
            probe=1,
            light=3,
        ),
        materials=("wc/brick", "wc/dirt", "wc/sky"),
        models=("barrel", "tree"),
        lightmaps=tuple(world.Lightmap(f"*lightmap{n}_primary", f"*lightmap{n}_secondary") for n in range(2)),
        probes=(world.Probe("*probe0", (0.0, 0.0, 0.0)), world.Probe("*probe1", (600.0, 99.0, 64.0))),
        light_count=4,
        last_sun=2,
        light_grid=made_up_grid(random),
        sky_image="sky",
    )
    return msgspec.structs.replace(drawn, visibility=divide_into_rooms(drawn, ROOMS, OPENINGS))


def made_up_grid(random):
    """With a missing row, a gap, a run of over 255 columns, and a row that spans over 255 in height."""
    columns = [(4000, y, 2048, 2) for y in range(4000, 4300)]
    columns += [(4002, 4010, 2040, 3), (4002, 4011, 2041, 1), (4002, 4020, 2400, 4), (4003, 4299, 2047, 1)]
    places = np.array([(x, y, z + step) for x, y, z, height in columns for step in range(height)])
    lights = random.integers(0, 4, len(places))
    points = table_of(
        lighting.GRID_POINT,
        colors=random.integers(0, 5, len(places)),
        light=lights,
        shadowed=np.isin(lights, (1, 2)) * random.integers(0, 2, len(places)),
        needs_trace=random.integers(0, 256, len(places)),
    )
    colors = random.integers(90, 130, (5, lighting.SHELL_TEXELS, 3)).astype("u1")
    return lighting.LightGrid.of_points(places, points, colors)


def made_up_collision(random, count=300, triangles=3000):
    sides, rows = random.integers(0, 4, count), np.arange(triangles)
    flags = [5 << 20, 10 << 20 | clip.SurfaceFlags.LADDER, clip.SurfaceFlags.MANTLE_OVER]
    return clip.Collision(
        NAME,
        materials=table_of(clip.CLIP_MATERIAL, surface_flags=flags, contents=[1, 1, clip.Contents.MANTLE]),
        material_names=("concrete", "ladder", "mantle_over"),
        brushes=table_of(
            clip.BRUSH,
            **boxes(random, count),
            contents=1,
            first_side=np.cumsum(sides) - sides,
            side_count=sides,
            axial_materials=random.integers(0, 3, (count, 2, 3)),
            glass=np.where(np.arange(count) == 5, 1, -1),
            submodel=[*[0] * (count - 4), 1, 2, 1, clip.UNUSED],
        ),
        sides=table_of(
            clip.BRUSH_SIDE, plane=random.normal(size=(sides.sum(), 4)), material=random.integers(0, 3, sides.sum())
        ),
        vertices=np.cumsum(random.normal(0, 20, (triangles + 2, 3)), 0).astype("f4"),
        triangles=table_of(
            clip.CLIP_TRIANGLE,
            vertices=rows[:, None] + np.arange(3),
            material=rows // 100 % 2,
            submodel=rows >= triangles - 10,
        ),
        submodels=table_of(clip.SUBMODEL, **boxes(random, 3)),
        static_models=table_of(clip.CLIP_STATIC_MODEL, **boxes(random, 2), origin=7, to_model=np.eye(3)[None][[0, 0]]),
        models=("barrel",),
        dynamic_entities=(
            clip.DynamicEntity(clip.PropKind.CLUTTER, (1.0, 2.0, 3.0), (0.0, 0.0, 0.0, 1.0), "can", physics="tin"),
            clip.DynamicEntity(
                clip.PropKind.DESTRUCTIBLE, (4.0, 5.0, 6.0), (0.0, 1.0, 0.0, 0.0), "", 1, 2, 1, 50, "props/splinters"
            ),
        ),
    )


def made_up_map():
    random = np.random.default_rng(7)
    lights = table_of(
        lighting.LIGHT, kind=[0, 1, 1, 2], color=random.random((4, 3)), radius=300, definition=[-1, -1, -1, 0]
    )
    placed = entities.Entities(
        NAME,
        ({"classname": "worldspawn", "author": "Zoë"}, {"classname": "trigger_hurt", "model": "?0"}),
        table_of(entities.TRIGGER, hull_count=[2], contents=1),
        table_of(entities.TRIGGER_HULL, **boxes(random, 2), slab_count=[0, 1]),
        table_of(entities.TRIGGER_SLAB, direction=[(0.6, 0.8, 0)], half_size=9),
    )
    glass = entities.Glass(
        NAME,
        (entities.GlassKind("glass", "glass_cracked", 0.25, (0.125, 0.0), (0.0, 0.125)),),
        table_of(
            entities.GLASS_PANE,
            origin=[(0, 0, 0), (10, 20, 30)],
            rotation=space.quaternion_from_angles([(0, 0, 0), (0, 0, 90)]),
            first_corner=[0, 3],
            corner_count=[3, 4],
        ),
        np.float32([(0, 0), (8, 0), (0, 8), (-16, -8.5), (16, -8.5), (16, 8), (-16, 8)]),
    )
    records = (
        *(made_up_world(random), made_up_collision(random), placed, glass),
        *(lighting.Lights(NAME, lights, ("lamp",)), lighting.LightDef("lamp", "falloff", 0x62, 5)),
    )
    return {record.TYPE: record for record in records}
