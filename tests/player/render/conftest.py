import os

import pytest

from iw4l_player.render.renderer import Renderer
from iw4l_player.render.settings import RenderSettings
from iw4l_player.render.stage import Stage
from tests.player.render.maps import AHEAD, SIZE


@pytest.fixture
def renderer(gl):
    """On a GPU that has bindless textures, IW4L_TEST_BOUND=1 tests the way that all others draw."""
    made = Renderer(gl, RenderSettings(shadow_size=512, anisotropy=1, bindless="IW4L_TEST_BOUND" not in os.environ))
    yield made
    made.close()


@pytest.fixture
def staged(renderer):
    """staged(scope) is its stage, uploaded."""

    def upload(scope):
        stage = Stage(scope)
        assert list(renderer.upload(stage, warm=False))[-1] == 1
        return stage

    return upload


@pytest.fixture
def shoot(renderer, staged):
    """The picture of a stage, or of a scope."""

    def picture(stage, scene=None, camera=AHEAD, size=SIZE):
        renderer.draw(size, stage if isinstance(stage, Stage) else staged(stage), camera, scene)
        return renderer.read_pixels().astype(int)

    return picture
