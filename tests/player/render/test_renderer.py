"""Uploading and freeing, settings, the overlay and the window."""

import os
import shutil
import sys

import numpy as np
import pytest

from iw4l_cache.errors import Iw4lError
from iw4l_cache.records.image import Image, ImageUsage, PixelFormat
from iw4l_cache.timeline import listeners
from iw4l_converter.media.encode import encode_image
from iw4l_converter.sample.shaders.recipe import Kind
from iw4l_player.render.gl import enums
from iw4l_player.render.load.recipes import Recipe
from iw4l_player.render.overlay import Overlay
from iw4l_player.render.stage import Stage
from tests.commands import run
from tests.needs import need
from tests.player.render.maps import facing, middle, small_map, wall

NAMES_TRIED = 2000


def living_objects(gl):
    checks = [gl.function(f"Is{kind}", "u>b") for kind in ("Buffer", "Texture", "VertexArray", "Framebuffer")]
    return sum(check(name) for check in checks for name in range(1, NAMES_TRIED))


def test_a_released_or_cancelled_stage_leaves_nothing_and_the_other_still_draws(
    gl, renderer, staged, shoot, monkeypatch
):
    monkeypatch.setattr("iw4l_player.render.renderer._STEP_SECONDS", -1)
    playing = staged(small_map([wall("green")]))
    shoot(playing)
    before = living_objects(gl)
    for steps in 1, 4, 10**6:
        loading = Stage(small_map([wall("red")]))
        progress = [share for _, share in zip(range(steps), renderer.upload(loading, warm=False), strict=False)]
        assert progress == sorted(progress)
        assert living_objects(gl) > before
        assert middle(shoot(playing)).tolist() == [0, 255, 0]
        renderer.release(loading)
        assert living_objects(gl) == before


def test_after_a_warm_upload_no_frame_links_a_program(renderer, shoot, monkeypatch):
    stage = Stage(small_map([wall("red", light=1), wall("green", 200, light=2)]))
    assert list(renderer.upload(stage))[-1] == 1
    monkeypatch.setattr(renderer.gl, "CreateProgram", None)
    assert middle(shoot(stage)).tolist() == [255, 0, 0]


def test_program_binaries_are_reused_and_a_damaged_one_is_made_again(gl, shoot, tmp_path, monkeypatch):
    if not gl.integer(enums.NUM_PROGRAM_BINARY_FORMATS):
        pytest.skip("the driver offers no binaries")
    monkeypatch.setattr("iw4l_player.render.device.programs.compiled_folder", lambda: tmp_path)
    scope = small_map([wall("red")])
    shoot(scope)
    (stored,) = tmp_path.glob("programs/*/*")
    with monkeypatch.context() as patch:
        patch.setattr(Recipe, "sources", None)
        assert middle(shoot(scope)).tolist() == [255, 0, 0]
    stored.write_bytes(stored.read_bytes()[:100])
    assert middle(shoot(scope)).tolist() == [255, 0, 0]
    assert stored.stat().st_size > 100


def test_msaa_gives_edges_shades_between(staged, shoot, renderer):
    corners = facing(100, half=50)
    corners[0, 2] += 17
    stage = staged(small_map([wall()._replace(corners=corners)]))
    assert np.unique(shoot(stage)).tolist() == [0, 255]
    renderer.settings.msaa = 4
    assert len(np.unique(shoot(stage, size=(80, 48)))) > 3


@pytest.mark.parametrize(("quality", "expected"), [(3, [255, 0, 0]), (2, [0, 255, 0]), (0, [0, 255, 0])])
def test_texture_quality_drops_levels_but_keeps_small_ones(shoot, renderer, quality, expected):
    levels = [
        np.tile(np.uint8(bgra), (128 >> n) ** 2)
        for n, bgra in enumerate([(0, 0, 255, 255), (0, 255, 0, 255), (255, 0, 0, 255)])
    ]
    mipped = Image("red", usage=ImageUsage.COLOR, width=128, height=128, levels=3, data=np.concatenate(levels))
    renderer.settings.texture_quality = quality
    assert middle(shoot(small_map([wall("red", kind=Kind.WORLD_EMISSIVE)], assets=[mipped]))).tolist() == expected


def test_a_size_that_the_driver_cannot_draw_is_refused_and_the_next_frame_works(staged, shoot):
    stage = staged(small_map([wall("red")]))
    with pytest.raises(Iw4lError, match="cannot draw a picture of 1000000x8"):
        shoot(stage, size=(1_000_000, 8))
    assert middle(shoot(stage)).tolist() == [255, 0, 0]


def test_the_overlay_draws_colours_glyphs_and_assets_in_order(renderer):
    glyph = renderer.pictures.from_pixels(np.uint8([[255] * 8, [0] * 8]))
    scope, overlay = small_map([wall("green")]), Overlay()
    green = renderer.pictures.from_asset(scope, "WORLD/green")
    assert renderer.pictures.from_asset(scope, "green") == green
    assert renderer.pictures.from_asset(scope, "absent") is None
    overlay.add(0, 0, 8, 16, (0, 0, 255, 255))
    overlay.add(0, 0, 16, 16, (255, 0, 0, 128), glyph)
    overlay.add(12, 12, 4, 4, picture=green)
    renderer.draw((16, 16), overlay=overlay)
    picture = renderer.read_pixels()
    expected = [[128, 0, 127], [128, 0, 0], [0, 0, 255], [0, 255, 0]]
    assert np.abs(picture[[1, 1, 14, 14], [1, 14, 1, 14]] - np.array(expected)).max() <= 1


WINDOW = """
import glfw, numpy as np
from iw4l_player.render.gl import enums
from iw4l_player.render.gl.window import Window
from iw4l_player.render.overlay import Overlay
from iw4l_player.render.renderer import Renderer

window, overlay = Window("test", (400, 300)), Overlay()
renderer = Renderer(window.gl)
overlay.add(0, 0, 10, 10, (255, 0, 0, 255))
glfw.set_window_size(window.handle, 500, 320)
for fullscreen in False, True, False:
    window.set_fullscreen(fullscreen)
    for _ in range(3):
        glfw.wait_events_timeout(0.1)
        window.swap()
    renderer.draw(window.size, overlay=overlay)
    renderer.present()
    corner = np.zeros(3, np.uint8)
    window.gl.BindFramebuffer(enums.READ_FRAMEBUFFER, 0)
    window.gl.ReadPixels(1, window.size[1] - 2, 1, 1, enums.RGB, enums.UNSIGNED_BYTE, corner)
    print(*window.size, *corner, window.gl.GetError())
window.close()
"""


def test_a_window_resizes_and_fills_the_screen_with_its_picture_upright():
    need(shutil.which("xvfb-run"), "xvfb-run is not installed")
    command = ["xvfb-run", "-a", "-s", "-screen 0 640x480x24", sys.executable, "-c", WINDOW]
    lines = run(command, env=os.environ | {"WAYLAND_DISPLAY": "none"}).stdout.splitlines()
    assert lines == ["500 320 255 0 0 0", "640 480 255 0 0 0", "500 320 255 0 0 0"]


def test_a_listener_hears_of_culling_submission_and_the_gpu(staged, shoot):
    stage, events = staged(small_map([wall()])), []
    with listeners.including(events.append):
        shoot(stage)
        shoot(stage)
    assert [event["name"] for event in events] == ["cull", "submit", "cull", "GPU", "submit"]


def test_anisotropy_sharpens_a_slanted_floor_at_once(staged, shoot, renderer):
    stripes = np.zeros((64, 64, 4), np.uint8) + np.uint8([0, 0, 0, 255])
    stripes[:, np.arange(64) % 8 < 4] = 255
    floor = np.array([(150, 50, -10), (150, -50, -10), (50, -50, -10), (50, 50, -10)], float)
    scope = small_map([wall("red", kind=Kind.WORLD_EMISSIVE)._replace(corners=floor)])
    stage, contrasts = staged(scope.plus([encode_image("red", stripes, PixelFormat.BGRA8)])), []
    for renderer.settings.anisotropy in 1, 16:
        contrasts.append(shoot(stage)[35, 24:40].std())
    assert contrasts[1] > contrasts[0] + 20
