"""Attachments, which change a weapon as they are fitted. Their fields are named as the weapon's that they replace."""

from iw4l_converter.fastfile.notation import (
    Type,
    array,
    asset,
    boolean,
    each,
    f32,
    i32,
    inline,
    opaque,
    pointer,
    string,
    struct,
)
from iw4l_converter.games.iw4.schema import weapons as iw4
from iw4l_converter.games.iw4.schema.weapons import effect, material, model, sound
from iw4l_converter.games.iw5.schema.weapons import Overlay


def floats(prefix: str, endings: str) -> dict[str, Type]:
    return {f"{prefix}_{ending}": f32 for ending in endings.split()}


Sight = struct(
    **each(boolean, "aim_down_sight ads_fire rechamber_while_ads no_ads_when_mag_empty"),
    **each(boolean, "can_hold_breath can_variable_zoom hide_rail"),
)

Ammunition = struct(**each(i32, "max_ammo start_ammo clip_size shot_count reload_ammo_add reload_start_add"))

Damage = struct(
    **each(i32, "damage min_damage melee_damage"),
    **each(f32, "max_damage_range min_damage_range"),
    **each(i32, "player_damage min_player_damage"),
)

LocationDamage = struct(
    **floats("loc", "none helmet head neck torso_upper torso_lower"),
    **floats("loc", "right_arm_upper right_arm_lower right_hand left_arm_upper left_arm_lower left_hand"),
    **floats("loc", "right_leg_upper right_leg_lower right_foot left_leg_upper left_leg_lower left_foot gun"),
)

Idle = struct(
    **each(f32, "hip_idle_amount hip_idle_speed idle_crouch_factor idle_prone_factor"),
    **each(f32, "ads_idle_lerp_start_time ads_idle_lerp_time"),
)

Aiming = struct(
    **floats("ads", "spread aim_pitch trans_in_time trans_out_time"),  # These two times are in seconds.
    ads_reload_trans_time=i32,
    **floats("ads", "crosshair_in_frac crosshair_out_frac zoom_fov zoom_in_frac zoom_out_frac"),
    **floats("ads", "bob_factor view_bob_mult view_error_min view_error_max"),
)

HipSpread = struct(
    **floats("hip_spread", "stand_min ducked_min prone_min max ducked_max prone_max"),
    **floats("hip_spread", "fire_add turn_add move_add decay_rate ducked_decay prone_decay"),
)

GunKick = struct(**{name: kind for name, kind in (iw4.kick("hip") | iw4.kick("ads")).items() if "gun" in name})

ViewKick = struct(
    **floats("hip_view_kick", "pitch_min pitch_max yaw_min yaw_max center_speed"),
    **floats("ads_view_kick", "pitch_min pitch_max yaw_min yaw_max center_speed"),
)

Ballistics = struct(
    penetrate_type=i32,
    penetrate_multiplier=f32,
    **each(i32, "impact_type fire_type"),
    tracer_type=asset("tracer"),
    **each(boolean, "rifle_bullet armor_piercing"),
)

General = struct(
    **each(boolean, "bolt_action inherits_perks"),
    enemy_crosshair_range=f32,
    **each(material, "reticle_center reticle_side"),
    **each(i32, "reticle_center_size reticle_side_size"),
    **each(f32, "move_speed_scale ads_move_speed_scale"),
)

Projectile = struct(
    **each(i32, "explosion_radius explosion_inner_damage explosion_outer_damage"),
    damage_cone_angle=f32,
    **each(i32, "projectile_speed projectile_speed_up projectile_activate_dist"),
    projectile_lifetime=f32,
    projectile_model=model,
    proj_explosion_type=i32,
    proj_explosion_effect=effect,
    proj_explosion_effect_force_normal_up=boolean,
    proj_explosion_sound=sound,
    proj_dud_effect=effect,
    proj_dud_sound=sound,
    proj_impact_explode=boolean,
    _destabilization=opaque(12),
    proj_trail_effect=effect,
    proj_ignition_delay=i32,
    proj_ignition_effect=effect,
    proj_ignition_sound=sound,
)

Attachment = struct(
    name=string,
    display_name=string,
    **each(i32, "kind weapon_type weapon_class"),
    **each(iw4.model_variants, "world_models view_models"),
    reticle_view_models=array(model, 8, shared=True),
    ballistics=pointer(Ballistics),
    sight=pointer(Sight, align=4),
    reload=pointer(struct(**each(boolean, "no_partial_reload segmented_reload"))),
    add_ons=pointer(struct(**each(boolean, "motion_tracker silenced"))),
    general=pointer(General),
    _aim_assist=pointer(opaque(12)),
    ammunition=pointer(Ammunition),
    damage=pointer(Damage),
    location_damage=pointer(LocationDamage),
    idle=pointer(Idle),
    **each(pointer(Aiming), "aiming main_aiming"),
    hip_spread=pointer(HipSpread),
    gun_kick=pointer(GunKick),
    view_kick=pointer(ViewKick),
    overlay=pointer(struct(_overlay=inline(Overlay), thermal_scope=boolean)),
    icons=pointer(struct(dpad_icon=material, ammo_counter_icon=material, _shapes=opaque(12))),
    rumbles=pointer(struct(fire_rumble=string, melee_impact_rumble=string)),
    projectile=pointer(Projectile),
    **each(f32, "ammunition_scale damage_scale min_damage_scale state_timers_scale fire_timers_scale idle_scale"),
    **each(
        f32,
        "aiming_scale main_aiming_scale hip_spread_scale gun_kick_scale view_kick_scale view_center_scale",
    ),
    load_index=i32,
    **each(boolean, "hide_iron_sights share_ammo_with_alt"),
)
