"""Vehicles."""

from iw4l_converter.fastfile.notation import each, f32, opaque, script_string
from iw4l_converter.games.iw4.schema import vehicles as iw4
from iw4l_converter.games.iw4.schema.weapons import effect, material, sound

Vehicle = (
    iw4.Vehicle.changing(_body=opaque(160), _steering_and_camera=opaque(288), _turret=opaque(36))
    .after("trophy_tags", **each(effect, "trophy_explosion trophy_flash"))
    .after("enemy_icon", **each(material, "other_friendly_icon other_enemy_icon"))
    .after(
        "_engine_sound_speed",
        sound_tag=script_string,
        **each(sound, "other_idle_low_sound other_idle_high_sound other_engine_low_sound other_engine_high_sound"),
        _other_engine_sound_speed=f32,
        other_sound_tag=script_string,
        **each(sound, "other_turret_spin_sound other_turret_stop_sound"),
    )
)
