"""A diff of two retail-size entries that differ in one texture."""

import os
import shutil
import zipfile

from iw4l_cache.store import Store
from tests.bench.harness import against_imports
from tests.commands import BAKE, bake


def run(bench):
    root = shutil.copytree(bench.retail_cache, bench.folder / "diffed", copy_function=os.link)
    install = shutil.copytree(bench.retail_install, bench.folder / "updated", copy_function=os.link)
    first = min(install.rglob("*.iwd"))
    with zipfile.ZipFile(first) as archive, zipfile.ZipFile(first.with_name("iw_99.iwd"), "w") as update:
        member = max(archive.infolist(), key=lambda member: member.file_size)
        update.writestr(member.filename, archive.read(member)[:-4096] + bytes(4096))
    bake("--games", install, "--cache", root, "--no-gltf")

    after, before = (entry.path for entry in Store(root).entries())
    yield against_imports("diff, one changed texture", [*BAKE, "diff", before, after], code=1)
