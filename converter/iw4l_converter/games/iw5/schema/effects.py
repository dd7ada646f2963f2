"""Effects, whose spot lights now have settings, and sounds."""

from iw4l_converter.fastfile.notation import (
    Revisions,
    array,
    asset,
    each,
    f32,
    i32,
    opaque,
    pointer,
    string,
    struct,
    u8,
    u32,
    when,
)
from iw4l_converter.games.iw4.schema import effects as iw4
from iw4l_converter.games.iw4.schema import sounds

SpotLight = struct(**each(f32, "inner_fov_fraction start_radius end_radius brightness max_length"), exponent=i32)

Effect = iw4.Effect.after("emission_count", _occlusion_query=opaque(20))

SurfaceEffects = struct(name=string, rows=array(struct(surfaces=asset("fx")[iw4.SURFACE_TYPES]), 6))

REVISIONS: Revisions = {
    iw4.visual: iw4.visual.with_arms(light_def=when(f"outer.kind == {iw4.SPOT_LIGHT}", asset("lightdef"))),
    iw4.extension: iw4.extension.with_arms(spot_light=when(f"kind == {iw4.SPOT_LIGHT}", pointer(SpotLight))),
    iw4.Element: iw4.Element.after("fade_info", random_seed=i32),
    sounds.SpeakerLevels: sounds.SpeakerLevels.changing(_count=u32).packed(4),
    sounds.SoundVariant: sounds.SoundVariant.after("max_volume", volume_group=i32).after(
        "flags", master_priority=u8, master_fraction=f32
    ),
}
