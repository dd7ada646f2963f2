"""Passes over the whole picture: the copy that effects read, the glow, and the colour grading."""

import numpy as np
from numpy.typing import ArrayLike

from iw4l_cache.glsl import VERSION
from iw4l_cache.records.level import Film, Glow
from iw4l_player.render.device.targets import Screen
from iw4l_player.render.frame.lights import linear
from iw4l_player.render.frame.sequence import Filter, Target
from iw4l_player.render.frame.views import FAR_DEPTH, FIRST_PERSON_DEPTH, FIRST_PERSON_NEAR, NEAR
from iw4l_player.render.gl.objects import Objects
from iw4l_player.render.load.textures import POINT, SMOOTH

_GLOW_SCREEN_HEIGHT = 480
_COVER = """
out vec2 uv;
void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}
"""
_SHARED = """
uniform sampler2D first, second;
uniform vec4 values[5];
in vec2 uv;
layout(location = 0) out vec4 color;
const vec3 LUMA = vec3(0.299, 0.587, 0.114);
// The scene's bytes, which sampling has decoded.
vec3 scene(vec2 at) {
    vec3 light = texture(first, at).rgb;
    return mix(light * 12.92, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
}
vec3 graded(vec3 seen) {
    float luma = dot(seen, LUMA);
    vec4 tint = values[0] + luma * (values[1] + luma * values[2]);
    return mix(seen, vec3(luma), tint.a) * tint.rgb + values[3].rgb;
}
"""
# Distance along the view, which is negative for what is in the first person.
_COPY = f"""
layout(location = 1) out vec4 distance_ahead;
void main() {{
    float depth = texture(second, uv).r, split = {FIRST_PERSON_DEPTH};
    vec2 lens = depth < split
        ? vec2({-FIRST_PERSON_NEAR}, depth / split) : vec2({NEAR}, (depth - split) / (1.0 - split));
    distance_ahead = vec4(lens.x / max(1.0 - lens.y / {FAR_DEPTH}, 1e-6));
    color = vec4(scene(uv), 1.0);
}}
"""
_BRIGHT = """
void main() {
    vec3 sum = vec3(0.0);
    for (int tap = 0; tap < 4; tap++) {
        vec3 seen = scene(uv + (vec2(tap & 1, tap >> 1) * 2.0 - 1.0) / textureSize(first, 0));
        sum += graded(seen) * clamp(dot(seen, LUMA) - values[4].x, 0.0, 1.0) * values[4].y / 4.0;
    }
    color = vec4(mix(sum, vec3(dot(sum, LUMA)), values[4].z), 1.0);
}
"""
_BLUR = """
void main() {
    vec4 sum = vec4(0.0);
    for (int tap = -7; tap <= 7; tap++)
        sum += exp(-tap * tap / 18.0) * vec4(texture(first, uv + values[0].xy * tap / 3.0).rgb, 1.0);
    color = sum / sum.a;
}
"""
# The glow is screened over the picture, so it cannot burn out.
_FINISH = """
void main() {
    vec3 glow = min(texture(second, uv).rgb * values[4].w, 1.0);
    color = vec4(mix(clamp(graded(scene(uv)), 0.0, 1.0), vec3(1.0), glow), 1.0);
}
"""
_SOURCES = {"copy": _COPY, "bright": _BRIGHT, "blur across": _BLUR, "blur down": _BLUR, "finish": _FINISH}


def _vision_values(film: Film | None, glow: Glow | None) -> np.ndarray:
    """A tint and desaturation as a parabola over brightness, a bias, and the glow's figures."""
    film, values = film or Film(), np.zeros((5, 4), np.float32)
    dark, medium, light = np.array([film.dark_tint, film.medium_tint, film.light_tint])
    values[:3, :3] = np.array([dark, 2 * (medium - dark), light - 2 * medium + dark]) * film.contrast
    values[:2, 3] = film.desaturation_dark, film.desaturation - film.desaturation_dark
    values[3] = film.brightness + 0.5 - 0.5 * film.contrast
    if film.invert:
        values[:3, :3] *= -1
        values[3] += 1
    if glow:
        cutoff = min(linear(glow.cutoff), 0.999)
        values[4] = cutoff, 1 / (1 - cutoff), glow.desaturation, glow.intensity
    return values


class Filters:
    """Makes the passes. Each has a program to itself, so that no frame needs to set a uniform."""

    def __init__(self, objects: Objects, samplers: np.ndarray) -> None:
        self._objects, self._gl = objects, objects.gl
        self._point, self._smooth = int(samplers[POINT]), int(samplers[SMOOTH])
        self._programs: dict[str, int] = {}

    def prepare(self) -> None:
        for name in _SOURCES:
            self._program(name)

    def copying(self, screen: Screen) -> Filter:
        program = self._program("copy")
        return Filter(target=screen.copy, program=program, sampler=self._point, sources=screen.resolved.textures)

    def finishing(self, screen: Screen, film: Film | None, glow: Glow | None) -> list[Filter]:
        values, (ping, pong), passes = _vision_values(film, glow), screen.glow, []
        if glow:
            deviation = glow.radius / _GLOW_SCREEN_HEIGHT
            across = deviation * screen.picture.height / screen.picture.width
            passes += [
                self._pass(self._program("bright", values), ping, screen.resolved),
                self._pass(self._program("blur across", (across, 0, 0, 0)), pong, ping),
                self._pass(self._program("blur down", (0, deviation, 0, 0)), ping, pong),
            ]
        return [*passes, self._pass(self._program("finish", values), screen.picture, screen.resolved, ping)]

    def _pass(self, program: int, target: Target, *sources: Target) -> Filter:
        colors = [source.textures[0] for source in sources]
        return Filter(target=target, program=program, sampler=self._smooth, sources=colors)

    def _program(self, name: str, values: ArrayLike = ()) -> int:
        if name not in self._programs:
            self._programs[name] = self._objects.link(VERSION + _COVER, VERSION + _SHARED + _SOURCES[name])
        gl, program, rows = self._gl, self._programs[name], np.array(values, np.float32)
        gl.UseProgram(program)
        gl.Uniform1i(gl.GetUniformLocation(program, b"second"), 1)
        gl.Uniform4fv(gl.GetUniformLocation(program, b"values"), rows.size // 4, rows)
        return program
