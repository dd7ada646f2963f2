"""Materials (images, constants, states) and technique sets (the shaders that draw them, and their wiring).

Material ──▶ TechniqueSet.passes[slot] ──▶ VertexShader, PixelShader, VertexDeclaration
    │                   └─ arguments: a register, and the value, matrix row or texture that it gets
    └─ states[first_state[slot] + pass number]
"""

from collections.abc import Iterable
from enum import IntEnum, StrEnum
from functools import cache
from typing import Annotated

import numpy as np

from iw4l_cache.record import Asset, Record, Rows, check_indices, check_spans, no_rows, require, row_type
from iw4l_cache.records.engine_inputs import CODE_CONSTANT_ROWS, SLOT_COUNT, CodeTexture, Lighting, Slot
from iw4l_cache.records.image import Image, ImageUsage
from iw4l_cache.records.shader import (
    CONSTANT_REGISTERS,
    SAMPLER_REGISTERS,
    PixelShader,
    VertexDeclaration,
    VertexShader,
)


@cache
def name_hash(name: str) -> int:
    """How a pass names a material's texture or constant, such as colorMap."""
    value = 0
    for character in name.encode("latin-1"):
        value = (value * 33 & 0xFFFFFFFF) ^ (character | 0x20)
    return value


class Stage(IntEnum):
    VERTEX = 0
    PIXEL = 1


class Source(IntEnum):
    """Where an argument's value comes from, which says what its key is."""

    LITERAL = 0  # No key.
    MATERIAL_CONSTANT = 1  # A name hash.
    CODE_CONSTANT = 2  # The first of `count` rows: a CodeConstant, plus an offset in an array or matrix.
    MATERIAL_TEXTURE = 3  # A name hash.
    CODE_TEXTURE = 4  # A CodeTexture.


ARGUMENT = row_type("shader_argument", stage="u1", register="u2", count="u1", source="u1", key="u4", literal=("f4", 4))
PASS = row_type(
    "technique_pass",
    slot="u2",
    vertex_shader="u2",
    pixel_shader="u2",
    declaration="u2",
    first_argument="u4",
    argument_count="u2",
)


class TechniqueSet(Asset):
    """`passes` is sorted by slot, and its shader and declaration columns index the tuples of names."""

    TYPE = "techniqueset"
    passes: Annotated[np.ndarray, Rows(PASS)]
    arguments: Annotated[np.ndarray, Rows(ARGUMENT)]
    vertex_shaders: tuple[str, ...]
    pixel_shaders: tuple[str, ...]
    declarations: tuple[str, ...]
    layer_uvs: int = 0  # How many UV pairs and normal transforms its world vertices have in their layer data.
    layer_normals: int = 0

    def technique(self, slot: int) -> np.ndarray:
        """The passes that draw a slot, in order. There may be none."""
        return self.passes[self.passes["slot"] == slot]

    def arguments_of(self, one_pass: np.void) -> np.ndarray:
        first = int(one_pass["first_argument"])
        return self.arguments[first : first + int(one_pass["argument_count"])]

    def check(self) -> None:
        passes, arguments = self.passes, self.arguments
        check_indices("slots", passes["slot"], SLOT_COUNT)
        check_indices("vertex shaders", passes["vertex_shader"], len(self.vertex_shaders))
        check_indices("pixel shaders", passes["pixel_shader"], len(self.pixel_shaders))
        check_indices("vertex declarations", passes["declaration"], len(self.declarations))
        check_spans("arguments", passes["first_argument"], passes["argument_count"], len(arguments))
        check_arguments(arguments)

    def uses(self) -> Iterable[tuple[str, str]]:
        yield from ((VertexShader.TYPE, name) for name in self.vertex_shaders)
        yield from ((PixelShader.TYPE, name) for name in self.pixel_shaders)
        yield from ((VertexDeclaration.TYPE, name) for name in self.declarations)


# By Source.
_REGISTER_LIMITS = np.array([CONSTANT_REGISTERS] * 3 + [SAMPLER_REGISTERS] * 2)
_KEY_LIMITS = np.array([1 << 33, 1 << 33, CODE_CONSTANT_ROWS, 1 << 33, len(CodeTexture)])


def check_arguments(arguments: np.ndarray) -> None:
    check_indices("argument stages", arguments["stage"], len(Stage))
    source, count = arguments["source"], arguments["count"].astype(np.int64)
    check_indices("argument sources", source, len(Source))
    registers_fit = (arguments["register"] + count <= _REGISTER_LIMITS[source]).all()
    require(registers_fit and count.all(), "an argument names a register that does not exist")
    keys_fit = (arguments["key"] + count <= _KEY_LIMITS[source]).all()
    require(keys_fit, "an argument names an engine input that does not exist")


class BlendFactor(IntEnum):
    ZERO = 0
    ONE = 1
    SOURCE_COLOR = 2
    ONE_MINUS_SOURCE_COLOR = 3
    SOURCE_ALPHA = 4
    ONE_MINUS_SOURCE_ALPHA = 5
    TARGET_ALPHA = 6
    ONE_MINUS_TARGET_ALPHA = 7
    TARGET_COLOR = 8
    ONE_MINUS_TARGET_COLOR = 9
    SOURCE_ALPHA_SATURATED = 10


class BlendOperation(IntEnum):
    ADD = 0
    SUBTRACT = 1
    REVERSE_SUBTRACT = 2
    MIN = 3
    MAX = 4


class Compare(IntEnum):
    """In OpenGL's order: add GL_NEVER."""

    NEVER = 0
    LESS = 1
    EQUAL = 2
    LESS_OR_EQUAL = 3
    GREATER = 4
    NOT_EQUAL = 5
    GREATER_OR_EQUAL = 6
    ALWAYS = 7


class Cull(IntEnum):
    """Front faces are clockwise, seen in the finished picture."""

    NONE = 0
    BACK = 1
    FRONT = 2


class StencilOperation(IntEnum):
    KEEP = 0
    ZERO = 1
    REPLACE = 2
    INCREMENT = 3
    DECREMENT = 4
    INVERT = 5
    INCREMENT_WRAPPING = 6
    DECREMENT_WRAPPING = 7


# Columns that a switch turns off hold their neutral values: factors (ONE, ZERO), comparisons ALWAYS.
STATE = row_type(
    "render_state",
    blend="?",
    source_factor=("u1", 2),  # Pairs are for colour, then alpha.
    target_factor=("u1", 2),
    blend_operation=("u1", 2),
    write=("?", 2),
    srgb_write="?",
    alpha_range=("u1", 2),  # A pixel is kept when round(255 alpha) lies in it, ends included.
    cull="u1",
    wireframe="?",
    depth_test="u1",
    depth_write="?",
    polygon_offset="u1",  # Level n: slope -n, bias -n / 65536. Level 3 is that of shadow casters.
    stencil="?",
    stencil_test=("u1", 2),  # These pairs are for front, then back faces.
    stencil_pass=("u1", 2),
    stencil_fail=("u1", 2),
    stencil_depth_fail=("u1", 2),
)
_STATE_ENUMS: dict[str, type[IntEnum]] = {
    "source_factor": BlendFactor,
    "target_factor": BlendFactor,
    "blend_operation": BlendOperation,
    "cull": Cull,
    "depth_test": Compare,
    "stencil_test": Compare,
    "stencil_pass": StencilOperation,
    "stencil_fail": StencilOperation,
    "stencil_depth_fail": StencilOperation,
}


def render_state(**changes: object) -> np.void:
    """The state of a plain opaque surface, with some columns changed."""
    state = np.zeros(1, STATE)[0]
    opaque = {
        "source_factor": BlendFactor.ONE,
        "write": True,
        "alpha_range": (0, 255),
        "cull": Cull.BACK,
        "depth_test": Compare.LESS_OR_EQUAL,
        "depth_write": True,
        "stencil_test": Compare.ALWAYS,
    }
    for column, value in (opaque | changes).items():
        state[column] = value
    return state


@cache
def _check_states(rows: bytes) -> None:
    """Thousands of materials share a few dozen tables, so each is checked once."""
    states = np.frombuffer(rows, STATE)
    for column, values in _STATE_ENUMS.items():
        check_indices(column, states[column], len(values))


class Filter(StrEnum):
    POINT = "point"
    LINEAR = "linear"
    ANISOTROPIC = "anisotropic"


class MipFilter(StrEnum):
    NONE = "none"
    POINT = "point"
    LINEAR = "linear"


class MaterialTexture(Record):
    name_hash: int
    image: str
    usage: ImageUsage = ImageUsage.COLOR
    filter: Filter = Filter.ANISOTROPIC
    mip_filter: MipFilter = MipFilter.LINEAR
    clamp: tuple[bool, bool, bool] = (False, False, False)


class CameraRegion(StrEnum):
    """The part of the frame in which a material is drawn."""

    OPAQUE = "opaque"
    TRANSLUCENT = "translucent"
    EMISSIVE = "emissive"
    VIEWMODEL = "viewmodel"
    NONE = "none"


class SortKey(IntEnum):
    """Landmarks of the drawing order, which runs from 0 to 63 in every game's records."""

    OPAQUE_AMBIENT = 0
    OPAQUE = 1
    SKY = 2
    SKY_BOX = 3
    FIRST_DECAL = 6
    STATIC_DECAL = 9
    IMPACT_MARK = 13
    LAST_DECAL = 17
    WATER = 20
    WINDOW_INSIDE = 24
    WINDOW_OUTSIDE = 25
    DISTORTION = 43
    BLEND = 47
    EFFECT = 48
    VIEWMODEL_EFFECT = 53


SORT_KEY_COUNT = 64
# The name is cut to 12 characters, and serves only people.
MATERIAL_CONSTANT = row_type("material_constant", name_hash="u4", name="S12", value=("f4", 4))
_CAMERA_SLOTS = [Slot.LIT + Lighting.SUN, Slot.LIT, Slot.EMISSIVE]


class Material(Asset):
    TYPE = "material"
    technique_set: str
    states: Annotated[np.ndarray, Rows(STATE)]
    first_state: Annotated[np.ndarray, Rows("i2")]  # By slot; -1 where the material is not drawn.
    textures: tuple[MaterialTexture, ...] = ()
    constants: Annotated[np.ndarray, Rows(MATERIAL_CONSTANT)] = no_rows(MATERIAL_CONSTANT)
    sort_key: int = SortKey.OPAQUE.value
    camera_region: CameraRegion = CameraRegion.OPAQUE
    sky: bool = False
    casts_shadow: bool = False
    atlas: tuple[int, int] = (1, 1)  # Columns and rows of an effect's animation frames.
    surface_type: int = 0  # Numbered as in collision.

    def texture(self, hashed_name: int) -> MaterialTexture | None:
        return next((texture for texture in self.textures if texture.name_hash == hashed_name), None)

    def constant(self, hashed_name: int) -> np.ndarray | None:
        values = self.constants["value"][self.constants["name_hash"] == hashed_name]
        return values[0] if len(values) else None

    def state(self, slot: int, pass_number: int = 0) -> np.void | None:
        first = int(self.first_state[slot])
        return self.states[first + pass_number] if 0 <= first < len(self.states) - pass_number else None

    @property
    def main_state(self) -> np.void:
        """The state that it is normally seen with."""
        states = (self.state(slot) for slot in (*_CAMERA_SLOTS, Slot.UNLIT))
        return next((state for state in states if state is not None), render_state())

    @property
    def color_map(self) -> MaterialTexture | None:
        menu_picture = self._main_texture("colorMap", ImageUsage.OTHER)
        return self._main_texture("colorMap", ImageUsage.COLOR) or menu_picture

    @property
    def normal_map(self) -> MaterialTexture | None:
        return self._main_texture("normalMap", ImageUsage.NORMAL)

    @property
    def specular_map(self) -> MaterialTexture | None:
        return self._main_texture("specularMap", ImageUsage.SPECULAR)

    @property
    def decal(self) -> bool:
        in_range = SortKey.FIRST_DECAL <= self.sort_key <= SortKey.LAST_DECAL
        return in_range and self.camera_region is not CameraRegion.OPAQUE

    @property
    def shadow_only(self) -> bool:
        """It casts shadows and is never seen."""
        seen = self.sky or (self.first_state[_CAMERA_SLOTS] >= 0).any()
        return not seen and bool(self.first_state[[Slot.SHADOW_DEPTH, Slot.SHADOW_COLOR]].max() >= 0)

    def _main_texture(self, name: str, usage: ImageUsage) -> MaterialTexture | None:
        by_usage = (texture for texture in self.textures if texture.usage is usage)
        return self.texture(name_hash(name)) or next(by_usage, None)

    def check(self) -> None:
        require(len(self.first_state) == SLOT_COUNT, "it does not have a state for each technique slot")
        check_indices("states", self.first_state, len(self.states), optional=True)
        _check_states(self.states.tobytes())
        require(0 <= self.sort_key < SORT_KEY_COUNT, f"its sort key {self.sort_key} is impossible")
        require(min(self.atlas) > 0, "its atlas has no frames")

    def uses(self) -> Iterable[tuple[str, str]]:
        if self.technique_set:
            yield TechniqueSet.TYPE, self.technique_set
        yield from ((Image.TYPE, texture.image) for texture in self.textures)
