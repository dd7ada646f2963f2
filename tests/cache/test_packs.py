import json
import os
import sys

import h5py
import numpy as np
import pytest
from msgspec.structs import replace

from iw4l_cache.errors import DamagedCacheError, DataError, Iw4lError, MissingAssetError
from iw4l_cache.files import write_output, write_whole
from iw4l_cache.hdf5 import POOL_ALIGNMENT
from iw4l_cache.manifest import read_manifest
from iw4l_cache.pack import Pack
from iw4l_cache.pack_writer import PackWriter
from iw4l_cache.records.entities import Entities
from iw4l_cache.records.image import Image, ImageUsage, PixelFormat
from iw4l_cache.records.model import Lod, Mesh, Model
from iw4l_cache.records.sound import SoundCurve
from iw4l_cache.scope import Scope
from iw4l_cache.store import Store
from tests.cache.entries import entry_of
from tests.commands import run
from tests.converter.gltf.made_up import tile


def grey(name, value):
    return Image(name, format=PixelFormat.L8, width=4, height=2, levels=1, data=np.full(8, value, np.uint8))


def packed(folder, *assets):
    writer = PackWriter()
    for asset in assets:
        writer.add(asset)
    return Pack(writer.save(folder), "test")


def test_order_does_not_change_the_bytes_and_equal_arrays_are_stored_once(tmp_path):
    images = grey("a", 1), grey("b", 2), grey("c", 1)
    pack = packed(tmp_path, *images)
    assert pack.path == packed(tmp_path, *reversed(images)).path
    with h5py.File(pack.path) as file:
        assert file["pools/uint8"][:].tolist() == [1] * 8 + [2] * 8
        assert file["pools/uint8"].id.get_offset() % POOL_ALIGNMENT == 0
        _, _, start, size = file["index/image"][1]
        record = json.loads(file["records"][start : start + size].tobytes())
    assert record["data"] == {"pool": "uint8", "start": 8, "shape": [8]}


def test_later_packs_win_and_a_header_finds_its_pixels(tmp_path):
    archive = packed(tmp_path, grey("wall", 1), grey("door", 2))
    zone = packed(tmp_path, Image("Wall", usage=ImageUsage.NORMAL), grey("DOOR", 3))
    scope = Scope([archive, zone], "iw4")
    wall = scope.get(Image, "WALL")
    assert (wall.usage, wall.data[0], scope.get(Image, "door").data[0]) == (ImageUsage.NORMAL, 1, 3)
    assert scope.names(Image) == ["DOOR", "Wall"]
    with pytest.raises(MissingAssetError, match="Did you mean Wall"):
        scope.get(Image, "walls")


def test_a_patch_replaces_the_entities_of_its_own_map_alone(tmp_path):
    def entities(map_name, maker):
        return Entities(f"maps/mp/{map_name}.d3dbsp", ({"maker": maker},))

    patch = packed(tmp_path, entities("mp_a", "patch"), entities("mp_b", "patch"))
    for name, maker in ("mp_b", "patch"), ("mp_c", "map"):
        found = Scope([packed(tmp_path, entities(name, "map")), patch], "iw4", name).only(Entities)
        assert (found.name, found.entities) == (f"maps/mp/{name}.d3dbsp", ({"maker": maker},))


@pytest.mark.parametrize(
    "asset", [SoundCurve("nan", ((0.0, float("nan")),)), Image("short", width=4, height=4, levels=1), grey("", 0)]
)
def test_what_would_not_read_back_is_refused_on_writing(asset):
    with pytest.raises(DataError):
        PackWriter().add(asset)


@pytest.mark.parametrize(
    "old, new", [(b'"start":0', b'"start":7'), (b'"width":4', b'"width":9'), (b"\x89HDF", b"junk")]
)
def test_a_damaged_pack_is_caught_before_its_arrays_are_used(tmp_path, old, new):
    pack = packed(tmp_path, grey("a", 1))
    pack.path.write_bytes(pack.path.read_bytes().replace(old, new))
    with pytest.raises(DamagedCacheError, match="iw4l-bake verify"):
        Scope([pack], "iw4").get(Image, "a")


def test_a_cache_of_a_later_format_asks_for_an_upgrade(tmp_path):
    (tmp_path / "manifest.json").write_text('{"format": 999}')
    with pytest.raises(Iw4lError, match="Upgrade iw4l"):
        read_manifest(tmp_path / "manifest.json")


def test_a_pack_that_a_tool_has_compressed_is_not_read_in_place(tmp_path):
    pack = packed(tmp_path, grey("a", 1))
    with h5py.File(pack.path, "r+") as file:
        file.create_dataset("pools/uint8", data=file.pop("pools/uint8")[:], compression="gzip")
    with pytest.raises(DamagedCacheError, match="not contiguous"):
        Scope([pack], "iw4").get(Image, "a")


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('"format": 1', '"format": 0', "cannot exist"),
        ('"game": "iw4"', '"game": "t5"', "cannot exist"),
        ('"iw4"', '"t9"', "'t9'.*Upgrade"),
        ('"size": ', '"size": null, "was": ', "cannot be read"),
    ],
)
def test_a_map_in_an_entry_that_cannot_be_read_is_not_called_unknown(tmp_path, old, new, complaint):
    entry_of(tmp_path, {"mp_sound": []})
    manifest = entry_of(tmp_path, {"mp_spoiled": []}).path / "manifest.json"
    manifest.write_text(manifest.read_text().replace(old, new))
    assert Store(tmp_path).open_map("mp_sound")
    with pytest.raises(MissingAssetError, match=complaint):
        Store(tmp_path).open_map("mp_spoiled")


def test_keys_and_fields_of_a_later_release_are_passed_over(tmp_path):
    class LaterImage(Image):
        glow: float = 1.0

    manifest = entry_of(tmp_path, {"mp_x": [LaterImage("a", srgb=True)]}).path / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"game":', '"later": [1], "game":'))
    assert Store(tmp_path).open_map("mp_x").get(Image, "a").srgb


def test_a_field_of_a_later_release_takes_its_default_in_an_older_pack(tmp_path):
    class LaterImage(Image):
        glow: float = 1.0

    assert Scope([packed(tmp_path, grey("a", 1))], "iw4").get(LaterImage, "a").glow == 1.0


def test_more_packs_can_be_open_than_the_system_allows_at_first(tmp_path):
    code = (
        "import resource, sys, pathlib; from iw4l_cache.pack import Pack;"
        "resource.setrlimit(resource.RLIMIT_NOFILE, (32, 200));"
        "packs = [Pack(pathlib.Path(sys.argv[1]), '') for _ in range(64)];"
        "print(sum(len(pack.listings('image')) for pack in packs))"
    )
    assert run([sys.executable, "-c", code], packed(tmp_path, grey("a", 1)).path).stdout == "64\n"


def test_a_file_that_cannot_be_written_is_named_by_its_own_name(tmp_path):
    (tmp_path / "taken").mkdir()
    with pytest.raises(IsADirectoryError) as caught:
        write_whole(tmp_path / "taken", b"")
    assert caught.value.filename == str(tmp_path / "taken")
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]


def test_a_file_in_place_of_a_folder_is_called_that(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(NotADirectoryError):
        write_whole(tmp_path / "file/inside", b"")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such pipes")
def test_an_output_goes_through_a_link_and_into_a_pipe(tmp_path):
    (tmp_path / "link").symlink_to("target")
    write_output(tmp_path / "link", b"linked")
    assert (tmp_path / "target").read_bytes() == b"linked"
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_output(tmp_path / "pipe", b"piped")
        assert reader.read() == b"piped"


@pytest.mark.parametrize(("materials", "surfaces"), [(("a", "b"), 2), (("a",), 0)])
def test_a_borrowed_mesh_that_does_not_fit_draws_nothing(materials, surfaces):
    own = tile(materials=("a", "b")).lods[0]
    mesh = Mesh("shared", own.surfaces, own.vertices, own.skin, own.triangles)
    borrower = replace(tile(), lods=(Lod.of(0.0, materials, Mesh(""), "shared"),))
    assert len(Scope.of([mesh, borrower]).get(Model, "tile").lods[0].surfaces) == surfaces


def test_only_a_pack_that_kernels_may_read_is_mapped_copy_on_write(tmp_path):
    images, mixed = packed(tmp_path, grey("a", 1)), packed(tmp_path, grey("a", 1), SoundCurve("line", ()))
    pixels = [Scope([pack], "iw4").get(Image, "a").data for pack in (images, mixed)]
    assert [(data.flags.writeable, data.sum()) for data in pixels] == [(False, 8), (True, 8)]
