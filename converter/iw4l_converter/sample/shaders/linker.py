"""Gives registers to assembly that is written with names, and works out what its pass must bind.

    texld albedo, in_uv, colorMapSampler
    mad albedo.xyz, albedo, 0.5, (0.1, 0.2, 0.3, 0)

`in_` and `out_` names are the stage's inputs and outputs, names in BINDINGS come from the engine or the
material, numbers are constants, and any other name is a temporary.
"""

import re
from functools import cache
from typing import NamedTuple

from iw4l_cache.records.engine_inputs import CodeConstant, CodeTexture
from iw4l_cache.records.material import Source, Stage, name_hash
from iw4l_cache.records.shader import Shader, VertexSource
from iw4l_converter.d3d9.assembly import assemble
from iw4l_converter.d3d9.translate import translate
from iw4l_converter.games.common.material_tables import MaterialTables


class Binding(NamedTuple):
    source: Source
    key: int
    texture: str = ""
    rows: int = 1


def _engine(constant: int, rows: int = 1) -> Binding:
    return Binding(Source.CODE_CONSTANT, constant, rows=rows)


def _engine_texture(texture: CodeTexture, shape: str = "2d") -> Binding:
    return Binding(Source.CODE_TEXTURE, texture, shape)


def _material_texture(name: str, shape: str = "2d") -> Binding:
    return Binding(Source.MATERIAL_TEXTURE, name_hash(name), shape)


# Named as in the games' own constant tables, but for heightFogConsts, which Black Ops also calls fogConsts.
BINDINGS = {
    "worldMatrix": _engine(CodeConstant.WORLD, 4),
    "viewProjectionMatrix": _engine(CodeConstant.VIEW_PROJECTION, 4),
    "shadowLookupMatrix": _engine(CodeConstant.SHADOW_LOOKUP, 4),
    "baseLightingCoords": _engine(CodeConstant.BASE_LIGHTING_COORDS),
    "lightingLookupScale": _engine(CodeConstant.LIGHTING_LOOKUP_SCALE),
    "depthFromClip": _engine(CodeConstant.DEPTH_FROM_CLIP),
    "clipSpaceLookupScale": _engine(CodeConstant.SCREEN_LOOKUP_SCALE),
    "clipSpaceLookupOffset": _engine(CodeConstant.SCREEN_LOOKUP_OFFSET),
    "gameTime": _engine(CodeConstant.TIME),
    "lightPosition": _engine(CodeConstant.LIGHT_POSITION),
    "lightDiffuse": _engine(CodeConstant.LIGHT_DIFFUSE),
    "lightSpecular": _engine(CodeConstant.LIGHT_SPECULAR),
    "lightSpotDir": _engine(CodeConstant.LIGHT_SPOT_DIRECTION),
    "lightSpotFactors": _engine(CodeConstant.LIGHT_SPOT_FACTORS),
    "lightFalloffPlacement": _engine(CodeConstant.LIGHT_FALLOFF_PLACEMENT),
    "shadowmapSwitchPartition": _engine(CodeConstant.SHADOW_SWITCH_PARTITION),
    "shadowmapScale": _engine(CodeConstant.SHADOW_SCALE),
    "shadowmapPolygonOffset": _engine(CodeConstant.SHADOW_POLYGON_OFFSET),
    "sunShadowmapPixelAdjust": _engine(CodeConstant.SUN_SHADOW_PIXEL_ADJUST),
    "spotShadowmapPixelAdjust": _engine(CodeConstant.SPOT_SHADOW_PIXEL_ADJUST),
    "fogConsts": _engine(CodeConstant.FOG),
    "fogColorLinear": _engine(CodeConstant.FOG_COLOR_LINEAR),
    "fogSunConsts": _engine(CodeConstant.SUN_FOG),
    "fogSunDir": _engine(CodeConstant.SUN_FOG_DIRECTION),
    "fogSunColorLinear": _engine(CodeConstant.SUN_FOG_COLOR_LINEAR),
    # Black Ops' own.
    "sunPosition": _engine(CodeConstant.SUN_DIRECTION),
    "sunDiffuse": _engine(CodeConstant.SUN_DIFFUSE),
    "sunSpecular": _engine(CodeConstant.SUN_SPECULAR),
    "lightFallOffA": _engine(CodeConstant.LIGHT_FALLOFF_A),
    "lightFallOffB": _engine(CodeConstant.LIGHT_FALLOFF_B),
    **{f"lightSpotMatrix{row}": _engine(CodeConstant.LIGHT_SPOT_MATRIX + row) for row in range(4)},
    "heightFogConsts": _engine(CodeConstant.HEIGHT_FOG),
    "fogConsts2": _engine(CodeConstant.HEIGHT_FOG_2),
    "fogColor": _engine(CodeConstant.HEIGHT_FOG_COLOR),
    "sunFog": _engine(CodeConstant.HEIGHT_SUN_FOG),
    "sunFogDir": _engine(CodeConstant.HEIGHT_SUN_FOG_DIRECTION),
    "sunFogColor": _engine(CodeConstant.HEIGHT_SUN_FOG_COLOR),
    "hdrControl0": _engine(CodeConstant.EXPOSURE),
    # Textures.
    "modelLightingSampler": _engine_texture(CodeTexture.MODEL_LIGHTING, "volume"),
    "reflectionProbeSampler": _engine_texture(CodeTexture.REFLECTION_PROBE, "cube"),
    "lightmapSamplerPrimary": _engine_texture(CodeTexture.LIGHTMAP_PRIMARY),
    "lightmapSamplerSecondary": _engine_texture(CodeTexture.LIGHTMAP_SECONDARY),
    "shadowmapSamplerSun": _engine_texture(CodeTexture.SUN_SHADOW_COMPARED),
    "shadowmapSamplerSpot": _engine_texture(CodeTexture.SPOT_SHADOW_COMPARED),
    "attenuationSampler": _engine_texture(CodeTexture.LIGHT_ATTENUATION),
    "floatZSampler": _engine_texture(CodeTexture.FLOAT_Z),
    "resolvedPostSun": _engine_texture(CodeTexture.SCENE_AFTER_SUN),
    # The material's.
    "colorMapSampler": _material_texture("colorMap"),
    "colorMapSampler1": _material_texture("colorMap1"),
    "normalMapSampler": _material_texture("normalMap"),
    "normalMapSampler1": _material_texture("normalMap1"),
    "specularMapSampler": _material_texture("specularMap"),
    "skyMapSampler": _material_texture("colorMap", "cube"),
    **{
        name: Binding(Source.MATERIAL_CONSTANT, name_hash(name))
        for name in ("colorTint", "envMapParms", "featherParms", "distortionScale")
    },
}

ATTRIBUTES = {
    "position": ("position0", VertexSource.POSITION),
    "color": ("color0", VertexSource.COLOR),
    "uv": ("texcoord0", VertexSource.UV),
    "normal": ("normal0", VertexSource.NORMAL),
    "tangent": ("texcoord2", VertexSource.TANGENT),
    "layer_uv": ("texcoord6", VertexSource.LAYER_UVS_0),
}
VARYINGS = {"clip": "position0", "color": "color0"} | {
    name: f"texcoord{number}"
    for number, name in enumerate(("uv", "normal", "binormal", "tangent", "shadow", "place", "extra", "depth"))
}

_OPERANDS = re.compile(r"\([^)]*\)(?:\.\w+)?|[^,\s]+")
_OPERAND = re.compile(r"(-?)(?:(\([^)]*\)|\d+(?:\.\d+)?)|(\w+?)(?:\[(\d)\])?(_abs)?)(\.[xyzw]+)?")
_MAX_SAMPLERS = 16


class Linked(NamedTuple):
    shader: Shader
    arguments: tuple[tuple, ...]  # Rows of ARGUMENT.
    routing: dict[str, VertexSource]  # What a vertex shader's inputs take.


@cache
def link(name: str, stage: Stage, code: str, tables: MaterialTables) -> Linked:
    linker = _Linker(stage, tables)
    body = [line for text in code.splitlines() for line in linker.instruction(text.partition("//")[0].strip())]
    version = "ps_3_0" if stage is Stage.PIXEL else "vs_3_0"
    bytecode = assemble("\n".join([version, *linker.declarations, *body]))
    return Linked(translate(name, bytecode), tuple(linker.arguments), linker.routing)


class _Linker:
    def __init__(self, stage: Stage, tables: MaterialTables) -> None:
        self.stage = stage
        self.declarations: list[str] = []
        self.arguments: list[tuple] = []
        self.routing: dict[str, VertexSource] = {}
        self._registers: dict[str, tuple[str, int]] = {}
        self._used = dict.fromkeys("rcvo", 0)
        # The engine binds probes and lightmaps to registers of its own choice.
        self._fixed_samplers = {int(texture): register for register, texture in tables.custom_samplers}
        self._free_samplers = [n for n in range(_MAX_SAMPLERS) if n not in self._fixed_samplers.values()]

    def instruction(self, text: str) -> list[str]:
        """An instruction may read one constant and one input, so others are copied to temporaries first."""
        mnemonic, _, rest = text.partition(" ")
        lines: list[str] = []
        operands, ports = [], dict[str, str]()
        for operand in _OPERANDS.findall(rest):
            sign, register, suffix = self._operand(operand)
            if register[0] in "cv" and ports.setdefault(register[0], register) != register:
                copy = self._register(f"copy{len(lines)}", 0)
                lines.append(f"mov {copy}, {register}")
                register = copy
            operands.append(sign + register + suffix)
        return [*lines, f"{mnemonic} {', '.join(operands)}"]

    def _operand(self, text: str) -> tuple[str, str, str]:
        match = _OPERAND.fullmatch(text)
        if match is None:
            raise ValueError(f"'{text}' is not an operand")
        sign, number, name, row, absolute, swizzle = match.groups("")
        if number[:1].isdigit():
            swizzle = ".x"
        return sign, self._register(number or name, int(row or 0)), absolute + swizzle

    def _register(self, name: str, row: int) -> str:
        if name not in self._registers:
            self._registers[name] = self._allocate(name)
        bank, number = self._registers[name]
        return f"{bank}{number + row}"

    def _allocate(self, name: str) -> tuple[str, int]:
        if name in BINDINGS:
            return self._bind(name, BINDINGS[name])
        direction, _, part = name.partition("_")
        if direction == "out" and self.stage is Stage.PIXEL:
            return "oC", 0
        if direction == "in" and self.stage is Stage.VERTEX:
            semantic, self.routing[ATTRIBUTES[part][0]] = ATTRIBUTES[part]
            return self._declare("v", f"dcl_{semantic} {{}}")
        if direction in ("in", "out"):
            return self._declare("v" if direction == "in" else "o", f"dcl_{VARYINGS[part]} {{}}")
        if name[0].isalpha():
            return self._take("r", 1)
        return self._declare("c", f"def {{}}, {name.strip('()') if ',' in name else name + ', 0, 0, 0'}")

    def _bind(self, name: str, binding: Binding) -> tuple[str, int]:
        if binding.texture:
            fixed = binding.source is Source.CODE_TEXTURE and binding.key in self._fixed_samplers
            bank, number = "s", self._fixed_samplers[binding.key] if fixed else self._free_samplers.pop(0)
            self.declarations.append(f"dcl_{binding.texture} s{number}")
        else:
            bank, number = self._take("c", binding.rows)
        self.declarations.append(f"name {name}, {bank}{number}, {binding.rows}")
        self.arguments.append((self.stage, number, binding.rows, binding.source, binding.key, (0, 0, 0, 0)))
        return bank, number

    def _declare(self, bank: str, form: str) -> tuple[str, int]:
        _, number = self._take(bank, 1)
        self.declarations.append(form.format(f"{bank}{number}"))
        return bank, number

    def _take(self, bank: str, count: int) -> tuple[str, int]:
        self._used[bank] += count
        return bank, self._used[bank] - count
