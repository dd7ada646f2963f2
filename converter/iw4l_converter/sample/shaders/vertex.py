"""The sample's vertex shaders, in the notation of `linker`. World space is centred on the eye."""

from iw4l_converter.sample.shaders.recipe import Kind, Recipe

_PLACE = """
    mad local, in_position.xyzx, (1, 1, 1, 0), (0, 0, 0, 1)
    m4x4 place, local, worldMatrix
    m4x4 clip, place, viewProjectionMatrix
    mov out_clip, clip
"""
_FLOAT_UV = "mov out_uv, in_uv"
# Two half floats arrive as four bytes. A high byte holds the sign, five bits of exponent and two of mantissa.
_PACKED_UV = """
    mul high, in_uv.wyww, 0.0078125
    frc rest, high
    add sign, high, -rest
    mul rest, rest, 32
    frc mantissa, rest
    add rest, rest, -mantissa
    add rest, rest, -15
    exp high.x, rest.x
    exp high.y, rest.y
    mad mantissa, in_uv.zxzz, 0.0009765625, mantissa
    mad high, high, mantissa, high
    mad sign, sign, -2, 1
    mul out_uv, high.xyxy, sign.xyxy
"""
# A unit vector is (byte - 127) * (fourth byte + 192) / 32385.
_UNIT_VECTOR = """
    add local, in_{0}, (-127, -127, -127, 192)
    mul local, local, local.w
    m3x3 rest.xyz, local, worldMatrix
    nrm {0}.xyz, rest
    mov out_{0}, {0}.xyzz
"""
_BINORMAL = """
    crs local.xyz, normal, tangent
    mul out_binormal, local.xyzz, in_position.w
"""
_SCREEN = """
    mul local, clip.w, clipSpaceLookupOffset
    mad out_extra, clip, clipSpaceLookupScale, local
"""


def _textured(kind: Kind) -> list[str]:
    return [_PLACE, "mov out_color, in_color", _FLOAT_UV if kind.world or kind is Kind.MENU else _PACKED_UV]


def surface(recipe: Recipe, shadowed: bool) -> str:
    kind = recipe.kind
    if kind is Kind.SKY:
        return f"{_PLACE}mov out_place, place"
    parts = [*_textured(kind), "mov out_place, place"]
    if kind.lit:
        parts.append(_UNIT_VECTOR.format("normal"))
    if recipe.normal_map:
        parts += [_UNIT_VECTOR.format("tangent"), _BINORMAL]
    if shadowed:
        parts.append("m4x4 out_shadow, place, shadowLookupMatrix")
    if kind is Kind.WORLD_LAYERED:
        parts.append("mov out_extra, in_layer_uv")
    elif kind.lit and not kind.world:
        parts.append("mov out_extra, baseLightingCoords")
    elif kind in (Kind.SPRITE_SOFT, Kind.SPRITE_DISTORTION):
        parts.append(_SCREEN)
    return "\n".join(parts)


def depth(kind: Kind, view_depth: bool) -> str:
    """Passes on the distance ahead of the eye, or else the clip depth that a shadow map holds."""
    parts = _textured(kind) if kind.cutout else [_PLACE]
    return "\n".join([*parts, "dp4 out_depth, clip, depthFromClip" if view_depth else "mov out_depth, clip.z"])
