"""Materials as a zone holds them, and the list of writers for the whole material system."""

from functools import partial

import numpy as np

from iw4l_cache.record import Asset
from iw4l_cache.records.image import Image, ImageUsage
from iw4l_cache.records.material import CameraRegion, Material, MaterialTexture, TechniqueSet, name_hash
from iw4l_cache.records.shader import PixelShader, VertexDeclaration, VertexShader
from iw4l_converter.games.common.authoring import techniques
from iw4l_converter.games.common.authoring.draft import Draft, Entries, Struct, Writer, written_elsewhere
from iw4l_converter.games.common.authoring.images import SEMANTICS, write_image
from iw4l_converter.games.common.material_bits import pack_sampler, pack_sort_key, pack_states
from iw4l_converter.games.common.material_tables import NO_STATE, SHADOW_FLAG, SKY_FLAG, MaterialTables

# A zone keeps the first and last letter of a texture's name beside its hash, for tools to guess it by.
_TEXTURE_NAMES = {
    name_hash(name): name.encode()
    for map_name in ("colorMap", "normalMap", "specularMap", "detailMap")
    for name in (map_name, f"{map_name}1")
}


def material_writers(tables: MaterialTables) -> dict[type[Asset], Writer]:
    writers: dict[type[Asset], Writer] = {
        VertexShader: techniques.write_shader,
        PixelShader: techniques.write_shader,
        VertexDeclaration: partial(techniques.write_declaration, tables),
    }
    if not tables.shaders_are_assets:
        writers = dict.fromkeys(writers, written_elsewhere)
    return writers | {
        TechniqueSet: partial(techniques.write_technique_set, tables),
        Image: write_image,
        Material: partial(write_material, tables),
    }


def write_material(tables: MaterialTables, material: Material, draft: Draft) -> Entries:
    entries, types = material.first_state[list(tables.slots)], tables.surface_types
    region = material.camera_region if material.camera_region in tables.camera_regions else CameraRegion.OPAQUE
    struct = {
        "name": material.name,
        "game_flags": material.sky * SKY_FLAG | material.casts_shadow * SHADOW_FLAG,
        "sort_key": pack_sort_key(material.sort_key, tables),
        "atlas_columns": material.atlas[0],
        "atlas_rows": material.atlas[1],
        "surface_types": 1 << types.index(material.surface_type) >> 1 if material.surface_type in types else 0,
        "state_entries": np.where(entries < 0, NO_STATE, entries).tolist(),
        "camera_region": tables.camera_regions.index(region),
        "technique_set": material.technique_set or None,
        "textures": [_texture(texture) for texture in material.textures],
        "constants": material.constants,
        "states": pack_states(material.states, tables),
    }
    return [(Material.TYPE, struct)]


def _texture(texture: MaterialTexture) -> Struct:
    name = _TEXTURE_NAMES.get(texture.name_hash, b"\0")
    source = {"image": texture.image}
    return {
        "name_hash": texture.name_hash,
        "name_start": name[0],
        "name_end": name[-1],
        "sampler_state": pack_sampler(texture),
        "semantic": SEMANTICS[texture.usage],
        **({"water": source} if texture.usage is ImageUsage.WATER else source),
    }
