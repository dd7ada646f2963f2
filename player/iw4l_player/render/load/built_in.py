"""The renderer's own shaders, as ordinary technique sets: the fallback, and the shadow casters.

They read the first binding of a material, which is its colour map, and its first constant, which says how it
blends: (1 to multiply the colour by alpha, 1 if it multiplies the frame, the share of the fog's colour, 0).
"""

import re
from functools import cache

import numpy as np

from iw4l_cache.records.engine_inputs import CodeConstant, CodeTexture, Lighting, Slot
from iw4l_cache.records.material import ARGUMENT, PASS, Source, Stage, TechniqueSet
from iw4l_cache.records.shader import PixelShader, SamplerKind, VertexDeclaration, VertexShader, VertexSource
from iw4l_cache.scope import Scope

COLOR_MAP = BLENDING = 0  # In place of a name's hash.
SKY, SOLID_CASTER, CUTOUT_CASTER = Slot.UNLIT, Slot.SHADOW_DEPTH, Slot.SHADOW_COLOR

_ROUTING = {
    "position0": VertexSource.POSITION,
    "color0": VertexSource.COLOR,
    "texcoord0": VertexSource.UV,
    "normal0": VertexSource.NORMAL,
}
_SAMPLER_KINDS = {CodeTexture.MODEL_LIGHTING: SamplerKind.VOLUME, CodeTexture.SKY: SamplerKind.CUBE}

# `$NAME` is a CodeConstant or a CodeTexture, and `$NAME*x` a matrix times a vector.
_WORLD_UVS = "out_texcoord0 = in_texcoord0;"
_MODEL_UVS = """
    vec2 high = in_texcoord0.wy, exponent = floor(mod(high, 128.0) / 4.0);
    vec2 fraction = (mod(high, 4.0) * 256.0 + in_texcoord0.zx) / 1024.0;
    out_texcoord0.xy = (1.0 - 2.0 * step(128.0, high)) * exp2(exponent - 15.0) * (1.0 + fraction);
"""
_VERTEX = """
    vec4 stored = vec4(in_position0.xyz, 1.0), normal = vec4(in_normal0.xyz - 127.0, 0.0);
    vec4 place = $WORLD*stored;
    out_position0 = $VIEW_PROJECTION*place;
    out_color0 = in_color0;
    out_texcoord1 = $WORLD*normal;
    out_texcoord2 = vec4(place.xyz, out_position0.z);
"""

_SURFACE = """
    vec4 color = texture($COLOR_MAP, in_texcoord0.xy) * in_color0;
    vec4 place = vec4(in_texcoord2.xyz, 1.0);
    vec3 normal = normalize(in_texcoord1.xyz), shine = vec3(1.0);
    float sees = 1.0, fog_share = $BLENDING.z;
"""
_GRID = """
    vec3 sides = abs(normal), lookup = normal / max(sides.x, max(sides.y, sides.z)) * $LIGHTING_LOOKUP_SCALE.xyz;
    vec4 tile = texture($MODEL_LIGHTING, $BASE_LIGHTING_COORDS.xyz + lookup);
    shine = 32.0 * $LIGHTING_LOOKUP_SCALE.w * tile.rgb * tile.rgb, sees = tile.a;
"""
# A map with a third lightmap keeps brightness there, and only the shares of red and blue in the second.
# The exposure rides in a spare component: a shader that reads EXPOSURE itself is given light in other units.
_LIGHTMAP = """
    vec4 ambient = texture($LIGHTMAP_SECONDARY, in_texcoord0.zw * vec2(1.0, 0.5));
    vec4 directed = texture($LIGHTMAP_SECONDARY, in_texcoord0.zw * vec2(1.0, 0.5) + vec2(0.0, 0.5));
    vec2 slopes = vec2(ambient.a, directed.a) * 4.07 - 2.07;
    shine = ambient.rgb + directed.rgb * inversesqrt(1.0 + dot(slopes, slopes));
    shine *= shine, sees = texture($LIGHTMAP_PRIMARY, in_texcoord0.zw).r;
    vec2 brightness = texture($LIGHTMAP_SECONDARY_B, in_texcoord0.zw).xy * 31.875;
    if (brightness.x > 0.0) {
        vec2 shares = ambient.rb * brightness.x + directed.rb * brightness.y;
        float green = (brightness.x + brightness.y - shares.x - shares.y) / 2.0;
        shine = $LIGHTING_LOOKUP_SCALE.w * 4.0 * vec3(shares.x, green, shares.y);
    }
"""
_ADDED = "shine = vec3(0.0), fog_share = 0.0;"
_SUN_SHADOW = """
    vec4 near = $SHADOW_LOOKUP*place;
    vec4 far = vec4(near.xy * $SHADOW_SWITCH_PARTITION.w + $SHADOW_SWITCH_PARTITION.xy, near.z, 0.0);
    vec4 edges = abs(vec4(near.xy, far.xy) * $SHADOW_SCALE.xyxy + $SHADOW_SCALE.zzzw);
    vec2 inside = clamp(8.0 - max(edges.xz, edges.yw), 0.0, 1.0);
    sees = mix(sees, d3d_texldl($SUN_SHADOW_COMPARED, far).x, inside.y);
    sees = mix(sees, d3d_texldl($SUN_SHADOW_COMPARED, near).x, inside.x);
"""
_SUN = "shine += $LIGHT_DIFFUSE.rgb * sees * max(dot(normal, $LIGHT_POSITION.xyz), 0.0);"
_SPOT_SHADOW = "sees = mix(sees, d3d_texldp($SPOT_SHADOW_COMPARED, $SHADOW_LOOKUP*place).x, $LIGHT_SPOT_FACTORS.w);"
_LAMP = """
    vec3 to_light = $LIGHT_POSITION.xyz - place.xyz, towards = normalize(to_light);
    float fade = max(1.0 - length(to_light) * $LIGHT_POSITION.w, 0.0);
    float cone = dot(towards, $LIGHT_SPOT_DIRECTION.xyz) * $LIGHT_SPOT_FACTORS.x + $LIGHT_SPOT_FACTORS.y;
    shine += $LIGHT_DIFFUSE.rgb * sees * fade * fade * clamp(cone, 0.0, 1.0) * max(dot(normal, towards), 0.0);
"""
_FINISH = """
    float clear = clamp(exp(length(place.xyz) * $FOG.z + $FOG.w), $FOG.y, 1.0);
    vec3 result = mix($FOG_COLOR_LINEAR.rgb * fog_share, color.rgb * color.rgb * shine, clear);
    result = mix(result * mix(1.0, color.a, $BLENDING.x), mix(vec3(1.0), color.rgb, color.a), $BLENDING.y);
    out_color0 = vec4(result, color.a);
"""
_SKY = "vec3 color = texture($SKY, in_texcoord2.xyz).rgb; out_color0 = vec4(color * color, 1.0);"
# Shaders that compare depths themselves expect a spot's map to hold them undivided, and biased already.
_CASTER = "float depth = in_texcoord2.w; out_color0 = vec4(depth + 0.5 + 2.0 * fwidth(depth), 0.0, 0.0, 1.0);"
_CUTOUT = "out_color0.a = texture($COLOR_MAP, in_texcoord0.xy).a * in_color0.a;"


def _pixel_bodies(baked: str) -> dict[int, str]:
    lit = {
        Slot.EMISSIVE: "",
        Slot.LIT + Lighting.NONE: baked,
        Slot.LIT + Lighting.SUN: baked + _SUN,
        Slot.LIT + Lighting.SUN_SHADOW: baked + _SUN_SHADOW + _SUN,
        Slot.LIT + Lighting.SPOT: baked + _LAMP,
        Slot.LIT + Lighting.SPOT_SHADOW: baked + _SPOT_SHADOW + _LAMP,
        Slot.LIT + Lighting.OMNI: baked + _LAMP,
        Slot.ADDED_LIGHT + Lighting.SPOT: _ADDED + _LAMP,
        Slot.ADDED_LIGHT + Lighting.OMNI: _ADDED + _LAMP,
    }
    others: dict[int, str] = {SOLID_CASTER: _CASTER, CUTOUT_CASTER: _CASTER + _CUTOUT, SKY: _SKY}
    return others | {slot: _SURFACE + lighting + _FINISH for slot, lighting in lit.items()}


class _Body:
    """A shader's text with registers given to its `$NAME`s."""

    def __init__(self, stage: Stage, text: str) -> None:
        self.stage = stage
        self.arguments: list[tuple[int, int, int, int, int, int]] = []
        self.samplers: dict[int, SamplerKind] = {}
        self._registers: dict[str, int] = {}
        self._constant_count = 0
        self.glsl = "void shade() {\n" + re.sub(r"\$([A-Z_]+)(?:\*(\w+))?", self._replace, text) + "\n}\n"

    @property
    def constants(self) -> tuple[int, ...]:
        return tuple(range(self._constant_count))

    def _replace(self, found: re.Match[str]) -> str:
        name, vector = found.groups()
        is_texture = name == "COLOR_MAP" or name in CodeTexture.__members__
        if name not in self._registers:
            self._registers[name] = (
                self._add_texture(name) if is_texture else self._add_constant(name, 4 if vector else 1)
            )
        register = self._registers[name]
        if vector:
            return f"({vector} * mat4({', '.join(f'c{register + row}' for row in range(4))}))"
        return f"{'s' if is_texture else 'c'}{register}"

    def _add_texture(self, name: str) -> int:
        register, code = len(self.samplers), CodeTexture.__members__.get(name)
        source = (Source.MATERIAL_TEXTURE, COLOR_MAP) if code is None else (Source.CODE_TEXTURE, code)
        self.samplers[register] = _SAMPLER_KINDS.get(code or CodeTexture.BLACK, SamplerKind.FLAT)
        self.arguments.append((self.stage, register, 1, *source, 0))
        return register

    def _add_constant(self, name: str, count: int) -> int:
        register, self._constant_count = self._constant_count, self._constant_count + count
        source = (
            (Source.MATERIAL_CONSTANT, BLENDING) if name == "BLENDING" else (Source.CODE_CONSTANT, CodeConstant[name])
        )
        self.arguments.append((self.stage, register, count, *source, 0))
        return register


@cache
def built_in(of_world: bool) -> tuple[Scope, TechniqueSet]:
    no_bytecode, varyings = np.zeros(0, np.uint8), ("color0", "texcoord0", "texcoord1", "texcoord2")
    body = _Body(Stage.VERTEX, (_WORLD_UVS if of_world else _MODEL_UVS) + _VERTEX)
    vertex = VertexShader(
        "placed", no_bytecode, body.glsl, body.constants, {}, tuple(_ROUTING), ("position0", *varyings)
    )
    pixels: list[PixelShader] = []
    passes: list[tuple[int, ...]] = []
    arguments: list[tuple[int, ...]] = []
    for slot, text in sorted(_pixel_bodies(_LIGHTMAP if of_world else _GRID).items()):
        pixel = _Body(Stage.PIXEL, text)
        passes.append((slot, 0, len(pixels), 0, len(arguments), len(body.arguments) + len(pixel.arguments)))
        pixels.append(
            PixelShader(
                f"built-in {slot}", no_bytecode, pixel.glsl, pixel.constants, pixel.samplers, varyings, ("color0",)
            )
        )
        arguments += body.arguments + pixel.arguments
    declaration = VertexDeclaration("plain", _ROUTING)
    names = (vertex.name,), tuple(pixel.name for pixel in pixels), (declaration.name,)
    techniques = TechniqueSet("built-in", np.array(passes, PASS), np.array(arguments, ARGUMENT), *names)
    return Scope.of([vertex, *pixels, declaration]), techniques
