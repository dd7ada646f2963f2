"""Weapons, with what they do otherwise for each combination of attachments."""

from iw4l_converter.fastfile.notation import (
    Revisions,
    array,
    asset,
    boolean,
    each,
    f32,
    i32,
    inline,
    script_string,
    string,
    struct,
    u16,
    u32,
)
from iw4l_converter.games.iw4.schema import weapons as iw4
from iw4l_converter.games.iw4.schema.effects import SURFACE_TYPES
from iw4l_converter.games.iw4.schema.weapons import effect, material, model, sound

ANIMATION_SLOTS = 42

sound_map = array(script_string, 24, shared=True)

Timers = iw4.Timers.after(
    "ai_fuse_time",
    **each(i32, "blast_front_time blast_right_time blast_back_time blast_left_time"),
    **each(i32, "raise_interruptable_time first_raise_interruptable_time reload_interruptable_time"),
    **each(i32, "reload_empty_interruptable_time fire_interruptable_time"),
)
AkimboTimers = struct(**{f"{name}_akimbo": kind for name, kind in Timers.fields.items()})

Overlay = struct(
    **each(material, "ads_overlay_shader ads_overlay_shader_low_res"),
    **each(material, "ads_overlay_shader_emp ads_overlay_shader_emp_low_res"),
    ads_overlay_reticle=i32,
    **each(
        f32,
        "ads_overlay_width ads_overlay_height ads_overlay_width_splitscreen ads_overlay_height_splitscreen",
    ),
)

Definition = (
    iw4.Definition.changing(notetrack_sound_keys=sound_map, notetrack_sounds=sound_map)
    .after("scan_sound", change_variable_zoom_sound=sound)
    .after("bounce_sound", rolling_sound=array(sound, SURFACE_TYPES, shared=True))
    .after("_timers", _akimbo_timers=inline(AkimboTimers))
    .without(*Overlay.fields)
    .after("ads_zoom_out_frac", _overlay=inline(Overlay))
    .after(
        "ricochet_chance",
        riot_shield_enable_damage=boolean,
        riot_shield_health=i32,
        riot_shield_damage_mult=f32,
    )
    .after("tracer_type", turret_ads_enabled=boolean, **each(f32, "turret_ads_time turret_fov turret_fov_ads"))
    .after("require_lockon_to_fire", is_airburst_weapon=boolean)
    .after("aim_down_sight", **each(boolean, "can_hold_breath can_variable_zoom"))
    .after("stick_to_players", **each(boolean, "stick_to_vehicles stick_to_turrets"))
    .after(
        "offhand_hold_is_cancelable",
        do_not_allow_attachments_to_override_spread=boolean,
        stow_tag=script_string,
        stow_offset_model=model,
    )
)

# Each names its attachments in three bits for the scope, two for the one under the barrel, and four for the others.
AnimOverride = struct(attachments=u16[2], anim=string, alt_mode_anim=string, slot=u32, time=i32, alt_mode_time=i32)
SoundOverride = struct(attachments=u16[2], sound=sound, alt_mode_sound=sound, kind=u32)
EffectOverride = struct(attachments=u16[2], effect=effect, alt_mode_effect=effect, kind=u32)
ReloadOverride = struct(attachment=u16, reload_add_time=i32, reload_start_add_time=i32)
NoteOverride = struct(attachment=u16, notetrack_sound_keys=sound_map, notetrack_sounds=sound_map)

Weapon = (
    iw4.Weapon.after(
        "hide_tags",
        scopes=array(asset("attachment"), 6, shared=True),
        under_barrels=array(asset("attachment"), 3, shared=True),
        other_attachments=array(asset("attachment"), 4, shared=True),
    )
    .after(
        "anims",
        anim_override_count=u32,
        anim_overrides=array(AnimOverride, "anim_override_count", shared=True),
        sound_override_count=u32,
        sound_overrides=array(SoundOverride, "sound_override_count", shared=True),
        effect_override_count=u32,
        effect_overrides=array(EffectOverride, "effect_override_count", shared=True),
        reload_override_count=u32,
        reload_overrides=array(ReloadOverride, "reload_override_count", shared=True),
        note_override_count=u32,
        note_overrides=array(NoteOverride, "note_override_count", shared=True),
    )
    .after("fire_time", fire_time_akimbo=i32)
    .after("alt_raise_time", alt_raise_time_akimbo=i32)
    .after("fire_anim_length", fire_anim_length_akimbo=i32)
    .after("first_raise_time", first_raise_time_akimbo=i32)
)

REVISIONS: Revisions = {
    iw4.animation_slots: array(string, ANIMATION_SLOTS, shared=True),
    iw4.Timers: Timers,
    iw4.Handling: iw4.Handling.after("gun_max_yaw", **each(f32, "ads_idle_lerp_start_time ads_idle_lerp_time")),
    iw4.Definition: Definition,
}
