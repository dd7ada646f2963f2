"""The GLSL that ties a pass's registers to where the renderer keeps their values.

No constant is uploaded for a draw. Each register is a macro that reads a row of the view's, the light's or the
material's uniform block, or the object that is being drawn. That is what lets any model be instanced.
"""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from iw4l_cache import glsl
from iw4l_cache.kernels import fingerprint
from iw4l_cache.record import Asset
from iw4l_cache.records.engine_inputs import CodeConstant, CodeTexture, MatrixForm
from iw4l_cache.records.material import Source, Stage
from iw4l_cache.records.shader import (
    SAMPLER_REGISTERS,
    PixelShader,
    Shader,
    VertexDeclaration,
    VertexShader,
    VertexSource,
)
from iw4l_cache.scope import Scope
from iw4l_player.render.frame import tables
from iw4l_player.render.frame.library import Owner
from iw4l_player.render.load import preamble
from iw4l_player.render.load.states import NO_ALPHA_TEST

TEXTURE_SOURCES = Source.MATERIAL_TEXTURE, Source.CODE_TEXTURE
_THIS_FILE = Path(__file__)
_MATRIX_ROWS = 16
_SKINNED = VertexSource.POSITION, VertexSource.NORMAL, VertexSource.TANGENT
_COMPARED = CodeTexture.SUN_SHADOW_COMPARED, CodeTexture.SPOT_SHADOW_COMPARED

# Here a mat4 holds a matrix's rows, so products read from the first step to the last.
_VIEW = f"ROWS(view, {CodeConstant.VIEW:d})"
_VIEW_PROJECTION = f"ROWS(view, {CodeConstant.VIEW_PROJECTION:d})"
_WORLD_MATRICES = ["world", f"(world * {_VIEW})", f"(world * {_VIEW_PROJECTION})"]
_MATRICES = [
    _VIEW,
    f"ROWS(view, {CodeConstant.PROJECTION:d})",
    _VIEW_PROJECTION,
    f"ROWS(light, {tables.LIGHT_SHADOW_LOOKUP})",
    f"(world * ROWS(view, {CodeConstant.OUTDOOR_LOOKUP:d}))",
    *_WORLD_MATRICES * 3,
]
_FORMS = {
    MatrixForm.PLAIN: "{}",
    MatrixForm.INVERSE: "inverse({})",
    MatrixForm.TRANSPOSED: "transpose({})",
    MatrixForm.INVERSE_TRANSPOSED: "transpose(inverse({}))",
}
OF_OBJECT: dict[int, str] = {
    CodeConstant.BASE_LIGHTING_COORDS: "vec4(object_facts.xy, 0.5, 1.0)",
    CodeConstant.LIGHT_PROBE_AMBIENT: "object_ambient",
}
_EXPOSED: dict[int, int] = {
    CodeConstant.LIGHT_DIFFUSE: tables.EXPOSED_DIFFUSE,
    CodeConstant.LIGHT_SPECULAR: tables.EXPOSED_SPECULAR,
    CodeConstant.LIGHT_SPOT_FACTORS: tables.EXPOSED_SPOT_FACTORS,
}
_FOG_COLORS = (
    CodeConstant.FOG_COLOR_LINEAR,
    CodeConstant.FOG_COLOR_GAMMA,
    CodeConstant.SUN_FOG_COLOR_LINEAR,
    CodeConstant.SUN_FOG_COLOR_GAMMA,
    CodeConstant.HEIGHT_FOG_COLOR,
)
_ZERO = "vec4(0.0)"
# Code textures that change from draw to draw: whose they are, and which of that owner's bindings.
OWNED: dict[int, tuple[Owner, int]] = {
    CodeTexture.REFLECTION_PROBE: (Owner.PROBE, 0),
    CodeTexture.LIGHTMAP_PRIMARY: (Owner.LIGHTMAP, 0),
    CodeTexture.LIGHTMAP_SECONDARY: (Owner.LIGHTMAP, 1),
    CodeTexture.LIGHTMAP_SECONDARY_B: (Owner.LIGHTMAP, 2),
    CodeTexture.LIGHT_ATTENUATION: (Owner.LIGHT, 0),
    CodeTexture.LIGHT_COOKIE: (Owner.LIGHT, 1),
}
_EXPOSED_COOKIE = Owner.LIGHT, 2


def is_of_light(constant: int) -> bool:
    in_lookup = 0 <= constant - CodeConstant.SHADOW_LOOKUP < _MATRIX_ROWS
    return in_lookup or tables.FIRST_LIGHT_CONSTANT <= constant <= tables.LAST_LIGHT_CONSTANT


def unit_of(stage: int, register: int) -> int:
    return register + (SAMPLER_REGISTERS if stage == Stage.VERTEX else 0)


@dataclass(frozen=True)
class Recipe:
    """All that a program is made from. Passes with equal recipes share one."""

    scope: Scope
    vertex_shader: str
    pixel_shader: str
    declaration: str
    arguments: tuple[tuple[int, int, int, int, int], ...]  # A material's values are keyed by their place.
    literals: bytes  # Four floats for each argument.
    skinned: bool
    alpha_range: tuple[int, int]
    adds_light: bool  # The fog's colour is in the frame already.

    @cached_property
    def sampled(self) -> list[tuple[int, Owner, int]]:
        """Rows of frame.library.Sampled."""
        rows = []
        for stage, register, _, source, key in self.arguments:
            if source in TEXTURE_SOURCES:
                found = OWNED.get(key, (Owner.ENGINE, key)) if source == Source.CODE_TEXTURE else (Owner.MATERIAL, key)
                is_cookie = found == OWNED[CodeTexture.LIGHT_ATTENUATION] and self.exposes
                rows.append((unit_of(stage, register), *(_EXPOSED_COOKIE if is_cookie else found)))
        return rows

    def digest(self, bindless: bool) -> str:
        """Changes whenever `sources` would, and costs far less."""
        names: dict[type[Asset], str] = {
            VertexShader: self.vertex_shader,
            PixelShader: self.pixel_shader,
            VertexDeclaration: self.declaration,
        }
        made_of = [self.scope.digest(kind, name) for kind, name in names.items()], fingerprint(_THIS_FILE)
        options = self.arguments, self.literals, self.skinned, self.alpha_range, self.adds_light, bindless
        return hashlib.sha256(repr((made_of, options)).encode()).hexdigest()[:32]

    def sources(self, bindless: bool) -> tuple[str, str]:
        vertex = self.scope.get(VertexShader, self.vertex_shader)
        pixel = self.scope.get(PixelShader, self.pixel_shader)
        in_vertex, in_pixel = self._constants(Stage.VERTEX, vertex), self._constants(Stage.PIXEL, pixel)
        # A pixel shader gets what depends on the object from its vertex shader.
        handed = {n: value for n, value in in_pixel.items() if "world" in value or "object_" in value}
        in_pixel |= {n: f"handed{n}" for n in handed}

        def bindings(stage: Stage, shader: Shader, constants: dict[int, str], direction: str) -> str:
            text = preamble.blocks(bindless, direction) + self._samplers(stage, shader, bindless)
            text += "".join(f"#define c{register} ({value})\n" for register, value in constants.items())
            return text + "".join(f"flat {direction} vec4 handed{n};\n" for n in handed)

        of_vertex = bindings(Stage.VERTEX, vertex, in_vertex, "out") + self._attributes(vertex)
        of_vertex += preamble.OBJECTS + preamble.SKIN * self.skinned
        setup = preamble.PLACING + preamble.SKINNING * self.skinned
        setup += "".join(f"handed{n} = {value};\n" for n, value in handed.items())
        of_pixel = bindings(Stage.PIXEL, pixel, in_pixel, "in")
        if self.alpha_range != NO_ALPHA_TEST:
            of_pixel += f"#define ALPHA_TEST\nconst vec2 alpha_range = vec2{self.alpha_range};\n"
        return glsl.vertex_source(vertex, pixel, of_vertex, setup), glsl.pixel_source(pixel, of_pixel)

    def _samplers(self, stage: Stage, shader: Shader, bindless: bool) -> str:
        given, text = {unit: (owner, binding) for unit, owner, binding in self.sampled}, ""
        declared: dict[str, str] = {}
        for register, kind in shader.samplers.items():
            unit = unit_of(stage, register)
            owner, binding = given.get(unit, (Owner.ENGINE, CodeTexture.BLACK))
            if bindless and owner is not Owner.ENGINE:
                name = f"{kind}(handle({owner.name}_BINDINGS + {binding}))"
            else:
                name = f"unit{unit}" if unit in given else f"empty_{kind}"
                declared[name] = "sampler2DShadow" if owner is Owner.ENGINE and binding in _COMPARED else kind
            text += f"#define s{register} {name}\n"
        text += "".join(f"uniform {kind} {name};\n" for name, kind in declared.items())
        return text + preamble.COMPARING * ("sampler2DShadow" in declared.values())

    def _attributes(self, vertex: VertexShader) -> str:
        routing = self.scope.get(VertexDeclaration, self.declaration).routing
        used = {*_SKINNED, *(routing[semantic] for semantic in vertex.inputs if semantic in routing)}
        text = "".join(
            f"layout(location = {source:d}) in vec4 stored_{source.name.lower()};\n" for source in sorted(used)
        )
        for semantic in vertex.inputs:
            source = routing.get(semantic)
            prefix = "source" if source in _SKINNED else "stored"
            value = "vec4(0.0, 0.0, 0.0, 1.0)" if source is None else f"{prefix}_{source.name.lower()}"
            text += f"#define in_{semantic} {value}\n"
        return text

    def _constants(self, stage: Stage, shader: Shader) -> dict[int, str]:
        literals = np.nan_to_num(np.frombuffer(self.literals, np.float32)).reshape(-1, 4).tolist()
        values = {}
        for (of_stage, register, count, source, key), literal in zip(self.arguments, literals, strict=True):
            if of_stage != stage:
                continue
            if source == Source.LITERAL:
                values[register] = f"vec4{tuple(literal)}"
            elif source == Source.MATERIAL_CONSTANT:
                values[register] = f"material({key})"
            elif source == Source.CODE_CONSTANT:
                values |= {register + row: self._code_constant(key + row) for row in range(count)}
        return {register: values.get(register, _ZERO) for register in shader.constants}

    def _code_constant(self, row: int) -> str:
        if row < len(_MATRICES) * _MATRIX_ROWS:
            form = MatrixForm(row % _MATRIX_ROWS // 4 * 4)
            return f"{_FORMS[form].format(_MATRICES[row // _MATRIX_ROWS])}[{row % 4}]"
        if row in _EXPOSED and self.exposes:
            return f"light({_EXPOSED[row]})"
        if is_of_light(row):
            return f"light({row - tables.FIRST_LIGHT_CONSTANT})"
        return _ZERO if self.adds_light and row in _FOG_COLORS else OF_OBJECT.get(row, f"view({row})")

    @property
    def exposes(self) -> bool:
        """Whether it scales its result by the map's exposure, as Black Ops' shaders do."""
        return any(
            source == Source.CODE_CONSTANT and key == CodeConstant.EXPOSURE for *_, source, key in self.arguments
        )
