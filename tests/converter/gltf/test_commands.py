from importlib.util import find_spec

import numpy as np
import PIL.Image
import pygltflib
import pytest
from click.testing import CliRunner

from iw4l_cache.records.model import Model
from iw4l_cache.store import Store
from iw4l_converter.cli.main import command
from tests.cache.entries import entry_of
from tests.commands import bake
from tests.converter.gltf.made_up import clip, tile
from tests.needs import need


def invoke(cache, *arguments):
    return CliRunner().invoke(command, [*map(str, arguments), "--cache", str(cache)])


def test_an_export_is_one_file_and_always_the_same(reference_cache, tmp_path):
    first, second = tmp_path / "new folder/a.glb", tmp_path / "b.GLB"
    assert "13 actions" in bake("export", "weapon", "g36c_mp", "-o", first, "--cache", reference_cache).stdout
    assert invoke(reference_cache, "export", "weapon", "IW4:G36C_MP", "-o", second).exit_code == 0
    assert first.read_bytes() == second.read_bytes()
    invoke(reference_cache, "export", "model", "weapon_g36", "--hide", "tag_cl*", "-o", first)
    gltf = pygltflib.GLTF2().load(first)
    assert gltf.images and not any(each.uri for each in gltf.images + gltf.buffers)
    whole = Store(reference_cache).scope_with(Model, "weapon_g36").get(Model, "weapon_g36").lods[0].surfaces
    corners = [gltf.accessors[each.indices].count for each in gltf.meshes[0].primitives]
    assert corners == (whole["triangle_count"][[0, 2]] * 3).tolist()  # The second is the magazine.


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("export map mp_frzzl -o a.glb", 1, "Did you mean mp_frzl?"),
        ("export model t5:weapon_g36 -o a.glb", 1, "No xmodel"),
        ("export model weapon_g36 --anim nothing* -o a.glb", 1, "No xanim 'nothing*'"),
        ("export model weapon_g36 --hide tag_clp -o a.glb", 1, "Did you mean tag_clip?"),
        ("export map mp_frzl --anim a -o a.glb", 2, "--anim goes with a model or a weapon"),
        ("export model weapon_g36 -o a.fbx", 2, "must end in .glb"),
        ("export model weapon_g36 -o .", 1, "is a folder"),
        ("preview model weapon_g36 -o a.png --size 99999x1", 2, "sides of 1 to 4096"),
        ("preview weapon g36c_mp -o a.png --anim reload --time nan", 2, "finite"),
        ("preview model weapon_g36 -o a.gif --anim *ads_up", 1, "No animation that fits"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(reference_cache, tmp_path, monkeypatch, arguments, code, message):
    monkeypatch.chdir(tmp_path)
    done = invoke(reference_cache, *arguments.split())
    assert (done.exit_code, list(tmp_path.iterdir())) == (code, []) and message in done.stderr


def test_what_is_missing_is_named_as_text(tmp_path):
    entry_of(tmp_path, {"mod": [tile(materials=("\x1b[2Jgone",))]})
    done = invoke(tmp_path, "export", "model", "tile", "-o", tmp_path / "a.glb")
    assert done.exit_code == 0 and "lacks 1 material, with stand-ins: \\x1b[2Jgone" in done.stderr


def preview(cache, path, *arguments):
    need(find_spec("pyrender"), "pyrender is not installed")
    bake("preview", *arguments, "-o", path, "--size", "96x54", "--cache", cache)
    return PIL.Image.open(path)


def test_a_maps_preview_looks_like_the_source_scene(reference_cache, data, tmp_path):
    ours = np.array(preview(reference_cache, tmp_path / "a.png", "map", "mp_frzl"), float)
    theirs = np.array(PIL.Image.open(data / "reference/mp_frzl.view1.png").convert("RGB").resize((96, 54)), float)
    assert np.corrcoef(ours.ravel(), theirs.ravel())[0, 1] > 0.8 and abs(ours.mean() - theirs.mean()) < 15


def test_a_gif_follows_the_animation(tmp_path):
    entry_of(tmp_path, {"mod": [tile(bones=("tag_origin", "j_arm")), clip("rise", "j_arm", (0, 0, 40))]})
    film = preview(tmp_path, tmp_path / "a.gif", "model", "tile", "--anim", "rise")
    heights = []
    for frame in 0, film.n_frames - 1:
        film.seek(frame)
        pixels = np.array(film.convert("RGB"))
        heights.append(np.nonzero((pixels != pixels[0, 0]).any(-1))[0].mean())
    assert film.n_frames == 26 and heights[0] > 36 and heights[1] < 18
