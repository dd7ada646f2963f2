"""The bake, against the time that the standard library's zlib needs to inflate the same input.

Times are wall times on two cores, with the input in the system's file cache and the kernels compiled. zlib gets its
input from memory, on one core. Memory is the peak resident size of the largest process.
"""

import os
import shutil
import zipfile
import zlib

from iw4l_converter.fastfile.container import Container, open_stream
from iw4l_converter.fastfile.reader import read_stream
from iw4l_converter.games.formats import schema_of
from tests.bench.harness import Result, against_imports, cost, median_seconds
from tests.commands import BAKE, bake

HEADER_SIZE = 21
SIGNED_STREAM_START, CHUNK, CHUNKS_A_GROUP = 16405, 8192, 256


def deflated_zone(path):
    """The zlib stream of a signed zone: its chunks, less those that hold hashes."""
    content, group = path.read_bytes(), CHUNK * CHUNKS_A_GROUP
    return b"".join(content[start : start + group] for start in range(SIGNED_STREAM_START, len(content), group + CHUNK))


def deflated_members(path):
    content = path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            start = member.header_offset + len(member.FileHeader())
            yield content[start : start + member.compress_size]


def inflate_seconds(streams, window):
    return median_seconds(lambda: [len(zlib.decompress(stream, window)) for stream in streams], 3)


def fresh_bake(bench, install, *flags, repeats=3):
    """The median time and memory of a bake into an empty cache. The last one's stays, as `fresh`."""
    root = bench.folder / "fresh"
    command = [*BAKE, "--games", install, "--cache", root, *flags]
    return cost(command, repeats=repeats, before=lambda: shutil.rmtree(root, ignore_errors=True))


def run(bench):
    install = bench.retail_install
    assert bench.retail_cache.is_dir()  # Baking it has compiled the kernels.
    zones = sorted(install.rglob("*.ff"))
    zlib_zones = inflate_seconds([deflated_zone(zone) for zone in zones], zlib.MAX_WBITS)
    members = [member for archive in install.rglob("*.iwd") for member in deflated_members(archive)]
    zlib_all = zlib_zones + inflate_seconds(members, -zlib.MAX_WBITS)
    del members

    signed = Container(HEADER_SIZE, True, False, False)
    # A walk overwrites its stream's pointers, so each needs a copy of its own.
    copies = [[open_stream(zone.name, zone.read_bytes(), signed) for zone in zones] for _ in range(3)]
    walk = median_seconds(lambda: [read_stream(stream, schema_of("iw4")) for stream in copies.pop()], 3)
    yield Result("walking the zones", walk / zlib_zones, 1, "x", f"{walk:.2f} s; zlib {zlib_zones:.2f} s")

    plain = fresh_bake(bench, install, "--no-gltf")
    yield Result("bake without glTF", plain.seconds / zlib_all, 3, "x", f"{plain.seconds:.2f} s; zlib {zlib_all:.2f} s")

    whole = fresh_bake(bench, install, repeats=1)
    baseline = f"{whole.seconds:.2f} s; without {plain.seconds:.2f} s"
    yield Result("bake with glTF", whole.seconds / plain.seconds, 4, "x", baseline)
    peak = max(plain.peak_bytes, whole.peak_bytes)
    yield Result("bake, peak memory of a worker", peak / 1e9, 1.5, "GB", "with or without glTF")

    yield against_imports("bake with nothing to do", [*BAKE, "--games", install, "--cache", bench.folder / "fresh"])

    yield from tenfold(bench, plain)
    shutil.rmtree(bench.folder / "fresh")
    if bench.unlinker:
        yield against_unlinker(bench)


def tenfold(bench, one):
    """The map under ten names. Jobs go by name, so each is baked in full, but all ten use the same images."""
    install = shutil.copytree(bench.retail_install, bench.folder / "tenfold", copy_function=os.link)
    largest = max(install.rglob("*.ff"), key=lambda zone: zone.stat().st_size)
    for copy in range(9):
        os.link(largest, largest.with_stem(f"{largest.stem}_{copy}"))
    ten = fresh_bake(bench, install, "--no-gltf", repeats=1)
    shutil.rmtree(install)
    yield Result("bake of ten maps, time", ten.seconds / one.seconds, 10, "x", f"{ten.seconds:.2f} s")
    baseline = f"{ten.peak_bytes / 1e6:.0f} MB; one {one.peak_bytes / 1e6:.0f} MB"
    yield Result("bake of ten maps, memory", ten.peak_bytes / one.peak_bytes, 1, "x", baseline)


def against_unlinker(bench):
    """Listing the same zones, each tool in a process of its own. The Unlinker reads only 32-bit, unsigned ones."""
    bake("sample", bench.folder / "old", "--retail-size", "--bits", 32, "--unsigned")
    zones = sorted((bench.folder / "old").rglob("*.ff"))
    ours = sum(cost([*BAKE, "list", zone], repeats=3).seconds for zone in zones)
    theirs = sum(cost([bench.unlinker, "--list", zone], repeats=3).seconds for zone in zones)
    return Result("list, against OpenAssetTools", ours / theirs, 1, "x", f"{ours:.2f} s; Unlinker {theirs:.2f} s")
