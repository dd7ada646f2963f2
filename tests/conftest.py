import json
import os
from pathlib import Path

import pytest
from filelock import FileLock

from iw4l_cache.store import Store
from tests.commands import bake
from tests.needs import need

pytest_plugins = ["tests.gl"]

# llvmpipe's threads can corrupt the heap (docs/reference/rendering.md), and the workers keep every core busy anyway.
os.environ.setdefault("LP_NUM_THREADS", "0")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.get_closest_marker("long") is None)


@pytest.fixture(scope="session")
def data():
    """The reference data: zones, archives and expected values that this project did not write."""
    folder = os.environ.get("IW4L_REFERENCE_DATA")
    need(folder and Path(folder).is_dir(), "IW4L_REFERENCE_DATA does not name the reference data")
    return Path(folder).resolve()


@pytest.fixture(scope="session", autouse=True)
def private_artifacts(tmp_path_factory):
    """No test reads or writes the user's own cache or settings."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IW4L_ARTIFACTS_DIR", str(tmp_path_factory.mktemp("artifacts")))
        patch.delenv("IW4L_CACHE", raising=False)
        patch.delenv("IW4L_GAMES", raising=False)
        yield


@pytest.fixture(scope="session")
def truth(data):
    return json.loads((data / "reference/mp_frzl.truth.json").read_text())


@pytest.fixture(scope="session")
def once(tmp_path_factory):
    """once(name, make) calls make(folder) once in the whole run, however many workers ask, and gives the folder."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def made(name, make):
        with FileLock(shared / f"{name}.lock"):
            if not (shared / f"{name}.done").exists():
                make(shared / name)
                (shared / f"{name}.done").touch()
        return shared / name

    return made


@pytest.fixture(scope="session")
def reference_cache(data, once):
    return once("reference", lambda root: bake("--games", data / "reference/install-x64", "--cache", root, "--no-gltf"))


@pytest.fixture(scope="session")
def reference(reference_cache):
    return Store(reference_cache).open_map("mp_frzl")


@pytest.fixture(scope="session")
def mod_cache(data, once):
    """mod_cache("iw4/aio") is the root of a cache that holds that mod alone."""

    def baked(mod):
        zone = next((data / "mods" / mod).glob("*.ff"))
        return once(mod.replace("/", "-"), lambda root: bake("--zone", zone, "--cache", root, "--no-gltf"))

    return baked


@pytest.fixture(scope="session")
def sample_install(once):
    return once("sample-install", lambda folder: bake("sample", folder))


@pytest.fixture(scope="session")
def sample_cache(sample_install, once):
    return once("sample", lambda root: bake("--games", sample_install, "--cache", root, "--no-gltf"))


@pytest.fixture(scope="session")
def sample(sample_cache):
    return Store(sample_cache).open_map("mp_sample")
