"""Weapons. A field's name is its key in a weapon file, in snake case; times are in ms.

Fields that hold several keys are arrays: `gun_model[1]` is `gunModel2`, `stand_move` is `standMoveF`, `R` and `U`, and
`anims` has a slot for each `...Anim` key.
"""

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
    script_string,
    string,
    struct,
    u16,
    vec2,
    vec3,
)
from iw4l_converter.games.iw4.schema.effects import SURFACE_TYPES

ANIMATION_SLOTS = 37
MODEL_VARIANTS = 16

sound = pointer(string, shared=True)
effect, material, model = asset("fx"), asset("material"), asset("xmodel")
model_variants = array(model, MODEL_VARIANTS, shared=True)
animation_slots = array(string, ANIMATION_SLOTS, shared=True)
note_map = array(script_string, 16, shared=True)
per_surface = array(f32, SURFACE_TYPES, shared=True)


def heard_twice(kind: Type, actions: str) -> dict[str, Type]:
    """For each action, the sound that others hear and the one that its player hears."""
    return {f"{action}_sound{hearer}": kind for action in actions.split() for hearer in ("", "_player")}


def kick(stance: str) -> dict[str, Type]:
    """How a shot moves the gun and the view, from the hip or down the sights."""
    gun = "reduced_kick_percent pitch_min pitch_max yaw_min yaw_max accel speed_max speed_decay static_decay"
    view = "kick_pitch_min kick_pitch_max kick_yaw_min kick_yaw_max scatter_min scatter_max"
    return {
        f"{stance}_gun_kick_reduced_kick_bullets": i32,
        **{f"{stance}_gun_kick_{name}": f32 for name in gun.split()},
        **{f"{stance}_view_{name}": f32 for name in view.split()},
    }


LocationMultipliers = struct(
    **each(f32, "loc_none loc_helmet loc_head loc_neck loc_torso_upper loc_torso_lower"),
    **each(f32, "loc_right_arm_upper loc_left_arm_upper loc_right_arm_lower loc_left_arm_lower"),
    **each(f32, "loc_right_hand loc_left_hand loc_right_leg_upper loc_left_leg_upper"),
    **each(f32, "loc_right_leg_lower loc_left_leg_lower loc_right_foot loc_left_foot loc_gun loc_shield"),
)

Timers = struct(
    **each(i32, "fire_delay melee_delay melee_charge_delay detonate_delay rechamber_time"),
    **each(i32, "rechamber_time_one_handed rechamber_bolt_time hold_fire_time detonate_time melee_time"),
    **each(i32, "melee_charge_time reload_time reload_show_rocket_time reload_empty_time reload_add_time"),
    **each(i32, "reload_start_time reload_start_add_time reload_end_time drop_time raise_time alt_drop_time"),
    **each(i32, "quick_drop_time quick_raise_time breach_raise_time empty_raise_time empty_drop_time"),
    **each(i32, "sprint_in_time sprint_loop_time sprint_out_time"),
    **each(i32, "stunned_time_begin stunned_time_loop stunned_time_end"),
    **each(i32, "night_vision_wear_time night_vision_wear_time_fade_out_end night_vision_wear_time_power_up"),
    **each(i32, "night_vision_remove_time night_vision_remove_time_power_down"),
    **each(i32, "night_vision_remove_time_fade_in_start fuse_time ai_fuse_time"),
)

Handling = struct(
    **each(f32, "ads_bob_factor ads_view_bob_mult hip_spread_stand_min hip_spread_ducked_min"),
    **each(f32, "hip_spread_prone_min hip_spread_max hip_spread_ducked_max hip_spread_prone_max"),
    **each(f32, "hip_spread_decay_rate hip_spread_fire_add hip_spread_turn_add hip_spread_move_add"),
    **each(f32, "hip_spread_ducked_decay hip_spread_prone_decay hip_reticle_side_pos"),
    **each(f32, "ads_idle_amount hip_idle_amount ads_idle_speed hip_idle_speed"),
    **each(f32, "idle_crouch_factor idle_prone_factor gun_max_pitch gun_max_yaw"),
    **each(f32, "sway_max_angle sway_lerp_speed sway_pitch_scale sway_yaw_scale sway_horiz_scale"),
    **each(f32, "sway_vert_scale sway_shell_shock_scale ads_sway_max_angle ads_sway_lerp_speed"),
    **each(f32, "ads_sway_pitch_scale ads_sway_yaw_scale ads_sway_horiz_scale ads_sway_vert_scale"),
)

Turret = struct(
    **each(f32, "left_arc right_arc top_arc bottom_arc accuracy ai_spread player_spread"),
    **each(f32, "min_vert_turn_speed min_hor_turn_speed max_vert_turn_speed max_hor_turn_speed"),
    **each(f32, "pitch_convergence_time yaw_convergence_time suppression_time max_range"),
    **each(f32, "anim_hor_rotate_inc player_position_dist"),
)

Definition = (
    struct(
        ai_overlay_description=string,
        gun_model=model_variants,
        hand_model=model,
        right_hand_anims=animation_slots,
        left_hand_anims=animation_slots,
        mode_name=string,
        **each(note_map, "notetrack_sound_keys notetrack_sounds notetrack_rumble_keys notetrack_rumbles"),
        **each(i32, "player_anim_type weapon_type weapon_class penetrate_type inventory_type fire_type"),
        **each(i32, "offhand_class stance"),
        **each(effect, "view_flash_effect world_flash_effect"),
        **heard_twice(sound, "pickup ammo_pickup"),
        projectile_sound=sound,
        **heard_twice(sound, "pullback fire"),
        fire_sound_player_akimbo=sound,
        **heard_twice(sound, "loop_fire stop_fire last_shot empty_fire melee_swipe"),
        **each(sound, "melee_hit_sound melee_miss_sound"),
        **heard_twice(sound, "rechamber reload reload_empty reload_start reload_end detonate"),
        **heard_twice(sound, "night_vision_wear night_vision_remove alt_switch raise first_raise putaway"),
        scan_sound=sound,
        bounce_sound=array(sound, SURFACE_TYPES, shared=True),
        **each(effect, "view_shell_eject_effect world_shell_eject_effect"),
        **each(effect, "view_last_shot_eject_effect world_last_shot_eject_effect"),
        **each(material, "reticle_center reticle_side"),
        **each(i32, "reticle_center_size reticle_side_size reticle_min_ofs active_reticle_type"),
        **each(vec3, "stand_move stand_rot strafe_move strafe_rot ducked_ofs ducked_move ducked_rot"),
        **each(vec3, "prone_ofs prone_move prone_rot"),
        **each(f32, "pos_move_rate pos_prone_move_rate stand_move_min_speed ducked_move_min_speed"),
        **each(f32, "prone_move_min_speed pos_rot_rate pos_prone_rot_rate stand_rot_min_speed"),
        **each(f32, "ducked_rot_min_speed prone_rot_min_speed"),
        world_model=model_variants,
        **each(model, "world_clip_model rocket_model knife_model world_knife_model"),
        hud_icon=material,
        hud_icon_ratio=i32,
        pickup_icon=material,
        pickup_icon_ratio=i32,
        ammo_counter_icon=material,
        **each(i32, "ammo_counter_icon_ratio ammo_counter_clip start_ammo"),
        ammo_name=string,
        _ammo_index=i32,
        clip_name=string,
        **each(i32, "_clip_index max_ammo shot_count"),
        shared_ammo_cap_name=string,
        **each(i32, "_shared_ammo_cap_index shared_ammo_cap damage player_damage melee_damage damage_type"),
        _timers=inline(Timers),
        **each(f32, "auto_aim_range aim_assist_range aim_assist_range_ads aim_padding enemy_crosshair_range"),
        **each(f32, "move_speed_scale ads_move_speed_scale sprint_duration_scale"),
        **each(f32, "ads_zoom_in_frac ads_zoom_out_frac"),
        **each(material, "ads_overlay_shader ads_overlay_shader_low_res"),
        **each(material, "ads_overlay_shader_emp ads_overlay_shader_emp_low_res"),
        **each(i32, "ads_overlay_reticle ads_overlay_interface"),
        **each(f32, "ads_overlay_width ads_overlay_height"),
        **each(f32, "ads_overlay_width_splitscreen ads_overlay_height_splitscreen"),
        _handling=inline(Handling),
        **each(f32, "ads_view_error_min ads_view_error_max"),
        phys_collmap=asset("physcollmap"),
        dual_wield_view_model_offset=f32,
        **each(i32, "kill_icon_ratio reload_ammo_add reload_start_add drop_ammo_min"),
        **each(i32, "ammo_drop_clip_percent_min ammo_drop_clip_percent_max"),
        **each(i32, "explosion_radius explosion_radius_min explosion_inner_damage explosion_outer_damage"),
        **each(f32, "damage_cone_angle bullet_expl_dmg_mult bullet_expl_radius_mult"),
        **each(i32, "projectile_speed projectile_speed_up projectile_speed_forward projectile_activate_dist"),
        **each(f32, "projectile_lifetime time_to_accelerate projectile_curvature"),
        projectile_model=model,
        proj_explosion_type=i32,
        **each(effect, "proj_explosion_effect proj_dud_effect"),
        **each(sound, "proj_explosion_sound proj_dud_sound"),
        stickiness=i32,
        **each(f32, "low_ammo_warning_threshold ricochet_chance"),
        **each(per_surface, "parallel_bounce perpendicular_bounce"),
        **each(effect, "proj_trail_effect proj_beacon_effect"),
        **each(f32, "projectile_red projectile_green projectile_blue"),
        guided_missile_type=i32,
        max_steering_accel=f32,
        proj_ignition_delay=i32,
        proj_ignition_effect=effect,
        proj_ignition_sound=sound,
        **each(f32, "ads_aim_pitch ads_crosshair_in_frac ads_crosshair_out_frac"),
        **kick("ads"),
        ads_spread=f32,
        **kick("hip"),
        **each(f32, "fight_dist max_dist"),
        **each(string, "ai_vs_ai_accuracy_graph ai_vs_player_accuracy_graph"),
        _original_ai_knots=array(vec2, "outer._ai_knot_count", shared=True),
        _original_player_knots=array(vec2, "outer._player_knot_count", shared=True),
        _original_knot_counts=u16[2],
        ads_reload_trans_time=i32,
        _turret=inline(Turret),
        **each(string, "use_hint_string drop_hint_string"),
        _hint_indices=i32[2],
        **each(f32, "horiz_view_jitter vert_view_jitter scan_speed scan_accel"),
        scan_pause_time=i32,
        script=string,
        _ads_rates=f32[2],
        **each(i32, "min_damage min_player_damage"),
        **each(f32, "max_damage_range min_damage_range destabilization_rate_time destabilization_curvature_max"),
        destabilize_distance=i32,
        location_multipliers=pointer(LocationMultipliers, shared=True),
        **each(string, "fire_rumble melee_impact_rumble"),
        tracer_type=asset("tracer"),
        **each(f32, "turret_scope_zoom_rate turret_scope_zoom_min turret_scope_zoom_max"),
        **each(f32, "turret_overheat_up_rate turret_overheat_down_rate turret_overheat_penalty"),
        turret_overheat_sound=sound,
        turret_overheat_effect=effect,
        turret_barrel_spin_rumble=string,
        **each(f32, "turret_barrel_spin_speed turret_barrel_spin_up_time turret_barrel_spin_down_time"),
        turret_barrel_spin_max_snd=sound,
        **each(sound[4], "turret_barrel_spin_up_snd turret_barrel_spin_down_snd"),
        **each(sound, "missile_cone_sound_alias missile_cone_sound_alias_at_base"),
        _missile_cone_sound=opaque(52),
        **each(boolean, "share_ammo lockon_supported require_lockon_to_fire big_explosion"),
        **each(boolean, "no_ads_when_mag_empty avoid_drop_cleanup inherits_perks crosshair_color_change"),
        **each(boolean, "rifle_bullet armor_piercing bolt_action aim_down_sight rechamber_while_ads"),
        **each(boolean, "bullet_explosive_damage cook_off_hold clip_only no_ammo_pickup ads_fire"),
        **each(boolean, "cancel_auto_holster_when_empty disable_switch_to_when_empty"),
        **each(boolean, "suppress_ammo_reserve_display laser_sight_during_nightvision markable_viewmodel"),
        **each(boolean, "no_dual_wield flip_kill_icon no_partial_reload segmented_reload blocks_prone silenced"),
        **each(boolean, "is_rolling_grenade proj_explosion_effect_force_normal_up proj_impact_explode"),
        **each(boolean, "stick_to_players has_detonator disable_firing timed_detonation rotate"),
        **each(boolean, "hold_button_to_throw freeze_movement_when_firing thermal_scope alt_mode_same_weapon"),
        **each(boolean, "turret_barrel_spin_enabled missile_cone_sound_enabled"),
        **each(boolean, "missile_cone_sound_pitchshift_enabled missile_cone_sound_crossfade_enabled"),
        offhand_hold_is_cancelable=boolean,
    )
).loading("ai_vs_ai_accuracy_graph", "_original_ai_knots")

# What attachments change is here, so that a gun's variants can share one definition.
Weapon = struct(
    name=string,
    definition=pointer(Definition, shared=True),
    display_name=string,
    hide_tags=array(script_string, 32, shared=True),
    anims=animation_slots,
    ads_zoom_fov=f32,
    **each(i32, "ads_trans_in_time ads_trans_out_time clip_size impact_type fire_time dpad_icon_ratio"),
    **each(f32, "penetrate_multiplier ads_view_kick_center_speed hip_view_kick_center_speed"),
    alt_weapon=string,
    **each(i32, "_alt_weapon_index alt_raise_time"),
    **each(material, "kill_icon dpad_icon"),
    **each(i32, "fire_anim_length first_raise_time drop_ammo_max"),
    **each(f32, "ads_dof_start ads_dof_end"),
    **each(u16, "_ai_knot_count _player_knot_count"),
    _ai_knots=array(vec2, "_ai_knot_count", shared=True),
    _player_knots=array(vec2, "_player_knot_count", shared=True),
    **each(boolean, "motion_tracker enhanced dpad_icon_shows_ammo"),
)
