"""How one game numbers the parts of its material system. A name's place in a list is the game's number."""

from collections.abc import Mapping
from dataclasses import dataclass

from iw4l_cache.records.collision import SURFACE_TYPES
from iw4l_cache.records.engine_inputs import CodeConstant, CodeTexture, Lighting, MatrixForm, Slot
from iw4l_cache.records.material import CameraRegion, Source, Stage

# The games store matrices for row vectors, so their transpose is our plain form.
_MATRIX_FORMS = MatrixForm.TRANSPOSED, MatrixForm.INVERSE_TRANSPOSED, MatrixForm.PLAIN, MatrixForm.INVERSE

# The extra UV pairs and normal transforms of each world vertex format.
WORLD_VERTEX_FORMATS = ((0, 0), (1, 0), (1, 1), *((uvs, normals) for uvs in (2, 3, 4) for normals in range(3)))

SKY_FLAG = 0x08
SHADOW_FLAG = 0x40
CUTOUT_SHADOW_FLAG = 0x80
NO_STATE = 255


@dataclass(frozen=True, eq=False)
class MaterialTables:
    slots: tuple[int, ...]
    constants: tuple[int, ...]  # Rows of the engine's table.
    textures: tuple[CodeTexture, ...]
    argument_kinds: tuple[tuple[Stage, Source], ...]
    custom_samplers: tuple[tuple[int, CodeTexture], ...]  # For each bit of a pass's flags: register, texture.
    vertex_inputs: tuple[str, ...]  # The semantic of each destination that a declaration can route to.
    alpha_ranges: tuple[tuple[int, int], ...]  # For each kind of alpha test.
    camera_regions: tuple[CameraRegion, ...]
    layered_flag: int  # Marks a technique that reads a world surface's layer data.
    sort_keys: Mapping[int, int] | None = None  # Landmarks, where the game's scale is not that of SortKey.
    surface_types: tuple[int, ...] = tuple(range(len(SURFACE_TYPES)))
    shaders_are_assets: bool = True
    has_srgb: bool = True
    # As records give them to shaders. Otherwise, in the order of their bytes.
    layer_normals_bgra: bool = True


def slots(names: str) -> tuple[int, ...]:
    return tuple(Slot[name] for name in names.split())


def lit_slots(families: str, lightings: tuple[Lighting, ...]) -> tuple[int, ...]:
    """Each family's slot for the first lighting, then for the second..."""
    return tuple(family + lighting for lighting in lightings for family in slots(families))


def constants(names: str) -> tuple[int, ...]:
    """NAME*3 stands for the first three rows of an array."""
    runs = (name.partition("*") for name in names.split())
    return tuple(CodeConstant[name] + row for name, _, count in runs for row in range(int(count or 1)))


def matrices(names: str) -> tuple[int, ...]:
    return tuple(matrix + form for matrix in constants(names) for form in _MATRIX_FORMS)


def textures(names: str) -> tuple[CodeTexture, ...]:
    return tuple(CodeTexture[name] for name in names.split())


def vertex_inputs(texcoords: int) -> tuple[str, ...]:
    return "position0", "normal0", "color0", "color1", "depth0", *(f"texcoord{n}" for n in range(texcoords))
