import os
import subprocess
import sys

import pytest

from iw4l_cache.kernels import kernel
from iw4l_cache.native.structs import Array, i64
from iw4l_player.render.gl import calls, enums

DEPTH_FUNC, VIEWPORT, CONTEXT_PROFILE_MASK = 0x0B74, 0x0BA2, 0x9126


@kernel
def set_state(gl: Array[i64], left: int) -> None:
    calls.DepthFunc(gl, enums.GEQUAL)
    calls.Viewport(gl, left, 0, 8, 8)


def test_a_kernel_calls_gl_by_address(gl):
    set_state(Array.of(i64, gl.addresses), 5)
    assert (gl.integer(DEPTH_FUNC), gl.integer(VIEWPORT)) == (enums.GEQUAL, 5)


def test_both_profiles_are_offered(gl_contexts):
    assert gl_contexts().integer(CONTEXT_PROFILE_MASK) == 1
    assert gl_contexts(compatibility=True).integer(CONTEXT_PROFILE_MASK) == 2


@pytest.mark.skipif(sys.platform != "linux", reason="hides the drivers from EGL")
def test_a_machine_without_gl_gets_a_clear_error():
    hidden = {"__EGL_VENDOR_LIBRARY_FILENAMES": os.devnull, "DISPLAY": "", "WAYLAND_DISPLAY": "none"}
    code = "from iw4l_player.render.gl.context import headless_context; headless_context()"
    result = subprocess.run([sys.executable, "-c", code], env=os.environ | hidden, capture_output=True, text=True)
    assert "NoOpenGLError: No usable OpenGL 4.1: EGL found no driver" in result.stderr
