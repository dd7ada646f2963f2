"""The Python calls that docs/cache.md promises for every later release. Add to them; never change one."""

import inspect
from pkgutil import resolve_name

import pytest

from iw4l_cache.records.catalog import ASSET_TYPES
from iw4l_cache.store import Store

CALLS = {
    "store:Store": "root=",
    "store:Store.open_map": "name install=",
    "store:Store.scope_with": "kind name install=",
    "store:Store.entries": "install=",
    "store:Store.entry": "install=",
    "entry:Entry.game_scope": "game",
    **{f"scope:Scope.{method}": "kind name" for method in ("get", "find", "has", "digest")},
    **{f"scope:Scope.{method}": "kind" for method in ("only", "find_only", "names")},
    "record:Asset.uses": "",
    "records.world:World.surface_triangles": "surface",
    "records.entities:Entities.of_class": "classes",
    "records.entities:origin_of": "entity",
    "records.weapon:Weapon.number": "key default=",
    "pixels:rgba": "image level= layer=",
    **{f"vertices:unpack_{column}": "packed" for column in ("unit_vectors", "colors", "uvs")},
}
KINDS = {
    "animation": "Animation",
    "collision": "Collision",
    "effect": "Effect ImpactTable Tracer",
    "entities": "Entities Glass",
    "image": "Image",
    "level": "Level",
    "lighting": "Lights LightDef",
    "material": "Material TechniqueSet",
    "model": "Model Mesh PhysicsPreset",
    "navigation": "Navigation",
    "shader": "VertexShader PixelShader VertexDeclaration",
    "shapes": "Shapes",
    "sound": "Sound SoundClip SoundCurve",
    "text": "RawFile CompiledScript StringTable LocalizedText",
    "weapon": "Weapon",
    "world": "World",
}


@pytest.mark.parametrize("call", CALLS)
def test_parameters_keep_their_names_and_later_ones_are_optional(call):
    parameters = inspect.signature(resolve_name(f"iw4l_cache.{call}")).parameters.values()
    now = [each.name + "=" * (each.default is not each.empty) for each in parameters if each.name != "self"]
    promised = CALLS[call].split()
    assert now[: len(promised)] == promised
    assert all(later.endswith("=") for later in now[len(promised) :])


def test_kinds_and_errors_stay_in_their_modules():
    for module, kinds in KINDS.items():
        assert {resolve_name(f"iw4l_cache.records.{module}:{kind}") for kind in kinds.split()} <= {
            *ASSET_TYPES.values()
        }
    for error in "MissingAssetError", "DamagedCacheError":
        assert issubclass(resolve_name(f"iw4l_cache.errors:{error}"), resolve_name("iw4l_cache.errors:Iw4lError"))


def test_an_entry_has_its_path_manifest_and_maps(reference_cache):
    entry = Store(reference_cache).entry()
    assert entry.path == reference_cache / entry.manifest.install_hash
    assert entry.maps["mp_frzl"].game == "iw4"
