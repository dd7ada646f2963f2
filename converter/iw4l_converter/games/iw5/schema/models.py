"""Models and physics presets."""

from iw4l_converter.fastfile.notation import Revisions, f32, opaque, u8
from iw4l_converter.games.iw4.schema import models as iw4
from iw4l_converter.games.iw4.schema import physics

Model = (
    iw4.Model.without("_lod_ramp", "_bad")
    .after("bounds", _high_mip_radii=opaque(4))
    .after("physics_shapes", _quantization=f32)
)

PhysicsPreset = physics.PhysicsPreset.after("pieces_upward_velocity", _sound_scaling=opaque(24))

REVISIONS: Revisions = {
    iw4.Mesh: iw4.SelfCountedMesh,
    iw4.Surface: iw4.Surface.after("tile_mode", flags=u8).without("deformed").after("base_vertex", _quantization=f32),
}
