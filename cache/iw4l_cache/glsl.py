"""Completes the stored GLSL of a vertex and a pixel shader into a program for OpenGL 4.1 core.

Programs draw upside down, with the top row first in memory. Render targets, vPos and dsy then mean what they
do in Direct3D, and front faces turn counter-clockwise.

A shader's bindings say where its values come from. The plain ones are uniforms and attributes; a renderer
that keeps values elsewhere passes its own text, which defines the same names:

    both stages    each `c12` and `s3` of the shader
    vertex         each `in_position0`; vec2 `half_pixel`, which is (1 / width, 1 / height) of the viewport
    pixel          vec2 `alpha_range`, from the state, if ALPHA_TEST is defined (it costs early Z)
"""

from iw4l_cache.records.shader import PixelShader, Shader, VertexShader

VERSION = "#version 410 core\n"
# The sixteen attribute locations that OpenGL guarantees.
ATTRIBUTES = ("position0", "normal0", "color0", "color1", "blendweight0", *(f"texcoord{n}" for n in range(11)))

# Direct3D 9 has depth from 0 to w, and pixel centres at whole coordinates.
_TO_OPENGL = """\
gl_Position = out_position0 * vec4(1.0, -1.0, 2.0, 1.0);
gl_Position.xyz += vec3(half_pixel, -1.0) * out_position0.w;
"""
_ALPHA_TEST = """\
#ifdef ALPHA_TEST
float alpha = floor(255.0 * clamp(out_color0.a, 0.0, 1.0) + 0.5);
if (alpha < alpha_range.x || alpha > alpha_range.y) discard;
#endif
"""


def plain_bindings(shader: Shader) -> str:
    """Constants go in one array, `vertex_constants` or `pixel_constants`, ordered as `shader.constants`."""
    stage = "vertex" if isinstance(shader, VertexShader) else "pixel"
    lines = [f"uniform vec4 {stage}_constants[{len(shader.constants)}];"] if shader.constants else []
    lines += [f"#define c{n} {stage}_constants[{row}]" for row, n in enumerate(shader.constants)]
    for n, kind in shader.samplers.items():
        lines += [f"uniform {kind} {stage}_sampler{n};", f"#define s{n} {stage}_sampler{n}"]
    if isinstance(shader, VertexShader):
        lines += ["uniform vec2 half_pixel;", *map(_attribute, shader.inputs)]
    else:
        lines.append("uniform vec2 alpha_range;")
    return "\n".join(lines)


def vertex_source(vertex: VertexShader, pixel: PixelShader, bindings: str, setup: str = "") -> str:
    """`setup` is GLSL that runs first. What the pixel shader reads and this one never writes is zero."""
    outputs = sorted({"position0", *vertex.outputs, *pixel.inputs})
    declarations = "".join(f"vec4 out_{semantic} = vec4(0.0);\n" for semantic in outputs)
    declarations += _varyings(pixel, "out") + "invariant gl_Position;\n"
    ending = "".join(f"varying_{semantic} = out_{semantic};\n" for semantic in pixel.inputs)
    return _source(vertex, bindings, declarations, setup, ending + _TO_OPENGL)


def pixel_source(pixel: PixelShader, bindings: str, setup: str = "") -> str:
    declarations = _varyings(pixel, "in")
    declarations += "".join(f"#define in_{semantic} varying_{semantic}\n" for semantic in pixel.inputs)
    for semantic in sorted({"color0", *pixel.outputs}):
        declarations += f"layout(location = {semantic.removeprefix('color')}) out vec4 out_{semantic};\n"
    return _source(pixel, bindings, declarations, setup, _ALPHA_TEST)


def _source(shader: Shader, bindings: str, declarations: str, setup: str, ending: str) -> str:
    return f"{VERSION}{bindings}\n{declarations}{shader.glsl}void main() {{\n{setup}\nshade();\n{ending}}}\n"


def _attribute(semantic: str) -> str:
    if semantic in ATTRIBUTES:
        return f"layout(location = {ATTRIBUTES.index(semantic)}) in vec4 in_{semantic};"
    return f"const vec4 in_{semantic} = vec4(0.0, 0.0, 0.0, 1.0);"


def _varyings(pixel: PixelShader, direction: str) -> str:
    return "".join(
        f"{'centroid ' * (semantic in pixel.centroid_inputs)}{direction} vec4 varying_{semantic};\n"
        for semantic in pixel.inputs
    )
