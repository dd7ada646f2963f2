"""Records written into a zone come back the same."""

import msgspec
import numpy as np
import pytest

from iw4l_cache.errors import DataError
from iw4l_cache.manifest import GAMES
from iw4l_cache.records.engine_inputs import Slot
from iw4l_cache.records.image import Image, ImageShape, ImageUsage, PixelFormat
from iw4l_cache.records.material import BlendFactor, Compare, Material, StencilOperation, TechniqueSet, render_state
from iw4l_cache.records.shader import VertexSource
from iw4l_converter.d3d9.assembly import assemble
from iw4l_converter.games.common.authoring.zone import author_zone
from iw4l_converter.games.common.images import read_image
from iw4l_converter.games.common.material_bits import pack_states, unpack_states
from iw4l_converter.games.common.techniques import read_technique_set
from iw4l_converter.games.formats import parse_zone, write_zone
from iw4l_converter.problems import collecting_notes
from iw4l_converter.sample.shaders.materials import Kind, make_material, shader_assets
from tests.converter.materials.zones import material_records, records_of, tables_of


def plain(records):
    def arrays(array):
        return str(array.dtype), array.tobytes()

    return {(record.TYPE, record.name): msgspec.to_builtins(record, enc_hook=arrays) for record in records}


def through_a_zone(game, records, bits=32):
    return records_of(parse_zone(author_zone(game, records, bits=bits, signed=False), "test.ff"))


@pytest.mark.parametrize(
    ("game", "mod", "bits"), [("iw4", "free_menu", 64), ("iw5", "addons_weapons", 32), ("t5", "rtx", 32)]
)
def test_a_mods_materials_survive(data, game, mod, bits):
    records = material_records(data, game)[mod]
    assert any(isinstance(record, TechniqueSet) for record in records)
    assert plain(through_a_zone(game, records, bits)) == plain(records)


@pytest.mark.parametrize("game", GAMES)
def test_the_samples_materials_survive(game):
    materials = [make_material(kind.name, kind, "color", "normal", "specular", surface_type=5) for kind in Kind]
    parts = shader_assets(materials, game)
    records = through_a_zone(game, parts + materials)
    assert plain(record for record in records if not isinstance(record, Material)) == plain(parts)
    for before, after in zip(materials, (record for record in records if isinstance(record, Material)), strict=True):
        for fact in ("name", "sort_key", "camera_region", "sky", "decal", "shadow_only", "surface_type"):
            assert getattr(after, fact) == getattr(before, fact)
        assert after.main_state["target_factor"].tolist() == before.main_state["target_factor"].tolist()
        assert after.constants.tobytes() == before.constants.tobytes()


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(
    ("shape", "pixel_format", "depth"),
    [
        (ImageShape.CUBE, PixelFormat.BC1, 1),
        (ImageShape.VOLUME, PixelFormat.BGRA8, 4),
        (ImageShape.FLAT, PixelFormat.RG16, 1),
    ],
)
def test_images_survive(game, shape, pixel_format, depth):
    image = Image("picture", shape, ImageUsage.NORMAL, False, pixel_format, 8, 8, depth, levels=3)
    size = sum(map(image.level_size, range(3)))
    images = [msgspec.structs.replace(image, data=np.random.default_rng(1).integers(0, 256, size, np.uint8))]
    images.append(Image("in_a_file", shape, ImageUsage.WATER))
    assert plain(through_a_zone(game, images)) == plain(images)


def _image(**pixels):
    struct = {"name": "picture", "map_type": 3, "width": 1, "height": 2, "depth": 1, "pixels": pixels}
    return next(iter(read_image(parse_zone(write_zone("iw4", [("image", struct)]), "test.ff").assets[0])))


def test_unusual_pixels():
    assert _image(format=33, data=bytes(range(8))).data.tolist() == [2, 1, 0, 255, 6, 5, 4, 255]
    with collecting_notes() as notes:
        assert _image(format=50, data=bytes(5)).levels == 2
    assert notes == ["2 bytes of its pixels fit no mip level, and are left out"]
    with pytest.raises(DataError, match="holds 7 bytes"):
        _image(format=21, data=bytes(7))
    with pytest.raises(DataError, match="format 0x63"):
        _image(format=99, data=bytes(8))


def test_state_bits():
    tables = tables_of("iw4")
    # Alpha blending without its own alpha operation, test >= 128, no culling; then less, offset 2, a front stencil.
    words = np.array([0x4800_7165, 0b010_000_000_010_01_10_01_0_1], "<u4")
    expected = render_state(
        blend=True,
        source_factor=BlendFactor.SOURCE_ALPHA,
        target_factor=BlendFactor.ONE_MINUS_SOURCE_ALPHA,
        alpha_range=(128, 255),
        cull=0,
        write=(True, False),
        srgb_write=True,
        depth_test=Compare.LESS,
        polygon_offset=2,
        stencil=True,
        stencil_pass=StencilOperation.REPLACE,
        stencil_test=Compare.EQUAL,
    )
    states = unpack_states(words.tobytes(), tables)
    assert states.tobytes() == expected.tobytes()
    assert unpack_states(pack_states(states, tables).tobytes(), tables).tobytes() == expected.tobytes()


@pytest.mark.parametrize(
    ("argument", "complaint"),
    [
        ({"kind": 3, "code_index": 999, "row_count": 1}, "unknown engine constant 999"),
        ({"kind": 4, "code_sampler": 99}, "unknown engine texture 99"),
        ({"kind": 12}, "unknown kind"),
        ({"kind": 2, "register": 40}, "register that does not exist"),
    ],
)
def test_a_broken_technique_spares_the_others(argument, complaint):
    def technique(*arguments):
        parts = {"vertex_declaration": "d", "vertex_shader": "v", "pixel_shader": "p"}
        return {"name": "t", "passes": [{**parts, "stable_count": len(arguments), "arguments": list(arguments)}]}

    struct = {"name": "set", "techniques": [technique(argument), technique()]}
    zone = parse_zone(write_zone("iw4", [("techniqueset", struct)]), "test.ff")
    with collecting_notes() as notes:
        (techniques,) = read_technique_set(tables_of("iw4"), zone.of_type("techniqueset")[0])
    assert techniques.passes["slot"].tolist() == [Slot.FLOAT_Z]
    assert len(notes) == 1 and complaint in notes[0]


@pytest.mark.parametrize(("source", "read"), [(VertexSource.LAYER_NORMAL_0, ".zyxw"), (VertexSource.COLOR, "")])
def test_black_ops_takes_a_layers_normal_transform_in_the_order_of_its_bytes(source, read):
    def shader(name, text):
        return {"name": name, "program": np.frombuffer(assemble(text), "<u4")}

    routes = [{"source": source, "destination": tables_of("t5").vertex_inputs.index("texcoord1")}]
    one_pass = {
        "vertex_declaration": {"route_count": 1, "routes": routes},
        "vertex_shader": shader("v", "vs_3_0\ndcl_texcoord1 v0\ndcl_position o0\nmov o0, v0"),
        "pixel_shader": shader("p", "ps_3_0\nmov oC0, c0"),
    }
    struct = {"name": "set", "techniques": [{"name": "t", "passes": [one_pass]}]}
    records = records_of(parse_zone(write_zone("t5", [("techniqueset", struct)]), "test.ff"))
    assert f"v0 = in_texcoord1{read};" in next(record for record in records if record.name == "v").glsl
