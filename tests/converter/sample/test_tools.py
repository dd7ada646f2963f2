from itertools import combinations

import numpy as np
import pytest

from iw4l_cache.records.model import FULL_WEIGHT
from iw4l_cache.vertices import unpack_unit_vectors
from iw4l_converter.sample.art import palette
from iw4l_converter.sample.compiler.atlas import PAGE, RESERVED_ROWS, pack
from iw4l_converter.sample.tools import shapes
from iw4l_converter.sample.tools.brush import block, exposed_faces
from iw4l_converter.sample.tools.facade import Facade, Opening
from iw4l_converter.sample.tools.materials import finish_assets
from iw4l_converter.sample.tools.mesh import NORMAL
from iw4l_converter.sample.tools.models import make_model
from iw4l_converter.sample.tools.noise import Noise
from iw4l_converter.sample.tools.paint import Painting

STEEL = palette.STEEL


def volume(mesh):
    """Positive for a closed mesh that faces outwards."""
    return sum(np.linalg.det(part.corners().astype(float)).sum() for part in mesh.parts) / 6


@pytest.mark.parametrize(
    "make", [lambda n: n.clouds(4), lambda n: n.stones(5).edge, lambda n: n.courses(4, 6, uneven=0.5).edge]
)
def test_noise_tiles_and_repeats(make):
    field = make(Noise("a", 128))
    for axis in 0, 1:
        steps = np.abs(field - np.roll(field, 1, axis)).mean(1 - axis)
        assert steps[0] <= steps[1:].max() * 1.2
    assert np.array_equal(field, make(Noise("a", 128)))
    assert not np.array_equal(field, make(Noise("b", 128)))


def test_a_normal_map_leans_away_from_rising_ground():
    rising_with_u = np.tile(np.arange(8, dtype=np.float32) * 0.5, (8, 1))
    _, green, _, alpha = Painting(np.zeros((8, 8, 3)), rising_with_u).normal_map()[4, 4] / 255
    assert (4.08 * alpha - 2.08, 4.0645 * green - 2.0645) == pytest.approx((-0.5, 0), abs=0.01)


@pytest.mark.parametrize(
    ("mesh", "expected"),
    [
        (shapes.box(STEEL, (1, 2, 3), (3, 5, 7)), 24),
        (shapes.box(STEEL, (0, 1, 0), (1, 2, 1)).mirrored().turned(30, 20), 2),
        *((shapes.prism(STEEL, [(0, 0), (0, 2), (3, 0)], axis, 5, 1), 12) for axis in range(3)),
        (shapes.lathe(STEEL, [(0, 0), (2, 0), (2, 5), (0, 5)], 96), 20 * np.pi),
        (shapes.tube(STEEL, [(0, 0, 0), (3, 4, 0)], 2, 96, capped=True), 20 * np.pi),
        (shapes.cushion(STEEL, (1, 2, 3), 2, 48, 96), 8 * np.pi),
    ],
)
def test_shapes_are_closed_and_face_outwards(mesh, expected):
    assert volume(mesh) == pytest.approx(expected, rel=0.005)
    for part in mesh.parts:
        a, b, c = part.corners().transpose(1, 0, 2)
        assert ((np.cross(b - a, c - a) * part.vertices[part.triangles[:, 0], NORMAL]).sum(1) > 0).all()


def test_a_wall_lacks_just_its_opening():
    brushes = Facade((0, 0), (60, 80)).wall(100, [Opening(50, 20, 30, 70)])
    faces = [face for brush in brushes for face in brush.faces]
    assert volume(shapes.polygons(STEEL, faces)) == pytest.approx((100 * 100 - 20 * 40) * 16, rel=1e-4)


def test_shared_and_buried_faces_are_not_drawn():
    assert len(exposed_faces([block((0, 0, 0), (1, 1, 1)), block((1, 0, 0), (2, 1, 1))], floor=0)) == 8


def test_a_model_is_clockwise_and_its_weights_are_whole():
    mesh = shapes.box(STEEL, (-1, -1, 0), (1, 1, 3)).weighted(lambda p: np.column_stack([p[:, 2] + 1, p[:, 2] * 0 + 2]))
    lod = make_model("box", [(100, mesh)]).lods[0]
    a, b, c = lod.vertices["position"][lod.triangles].transpose(1, 0, 2)
    normals = unpack_unit_vectors(lod.vertices["normal"][lod.triangles[:, 0]])
    assert ((np.cross(b - a, c - a) * normals).sum(1) < 0).all()
    assert (lod.skin["weights"].sum(1) == FULL_WEIGHT).all()
    assert np.array_equal(lod.skin["bones"][:, 0] == 0, lod.vertices["position"][:, 2] == 3)


def test_varied_finishes_have_images_and_shaders_of_their_own():
    assets = finish_assets(world=[palette.TIMBER.varied(number) for number in range(12)])
    assert len({asset.data.tobytes() for asset in assets if asset.name.endswith("_col")}) == 12
    assert len({asset.technique_set for asset in assets if asset.TYPE == "material"}) == 12


def test_charts_neither_overlap_nor_leave_their_page():
    sizes = np.random.default_rng(1).integers(2, 200, (120, 2))
    corners = pack(sizes)
    assert corners[:, 1].max() >= PAGE
    assert (corners % PAGE + sizes <= PAGE).all()
    assert (corners[:, 1] % PAGE >= RESERVED_ROWS).all()
    for a, b in combinations(range(len(sizes)), 2):
        assert ((corners[a] + sizes[a] <= corners[b]) | (corners[b] + sizes[b] <= corners[a])).any()
