"""Every name that a match assumes of the games' data. Where there are several, the first that exists is used."""

from typing import NamedTuple

# Bodies. A faction's models are found by the words in their names.
BODIES = ("mp_body_*", "c_*_mp_body_*")
HEADS = ("head_*", "c_*_mp_head*")
HANDS = ("viewhands_*", "viewmodel_*_arms")
FALLBACK_HANDS = ("viewmodel_base_viewhands",)
AXIS_WORDS = frozenset(
    {"op", "opforce", "militia", "miltia", "airborne", "russian", "henchmen", "rus", "vtn", "tropas"}
)
ALLIED_WORDS = frozenset(
    {"ally", "allies", "tf141", "udt", "seal", "army", "delta", "sas", "pmc", "gign", "usa", "rebels"}
)
PREFERRED_WORDS = frozenset({"assault", "standard"})
AVOIDED_WORDS = frozenset({"sniper", "ghillie", "riot", "juggernaut"})
ROOT_BONE = "tag_origin"
HEAD_BONE = "j_spine4"
GUN_BONES = ("tag_weapon_right", "tag_inhand")
LEFT_GUN_BONE = "tag_weapon_left"
AIM_BONES = {("back_low", "j_spinelower"): 0.2, ("back_mid", "j_spineupper"): 0.3, ("back_up", "j_spine4"): 0.5}
ANIMATION_SCRIPT = "mp/playeranim.script"

# First person.
EYE_BONE = "tag_view"
VIEW_GUN_BONE = "tag_weapon"
KNIFE_BONE = "tag_knife_attach"
ROCKET_BONE = "tag_clip"

# Weapons whose behaviour the game keeps in scripts, by a word in their names.
STUN_WORDS = ("concussion",)
MINE_WORDS = ("claymore", "bouncingbetty")
AKIMBO_WORDS = ("akimbo",)
# Placeholders, streaks and vehicles' guns pass for rifles in all but the first word of their names.
NOT_FOR_CLASSES = frozenset(
    {"defaultweapon", "killstreak", "ac130", "cobra", "harrier", "pavelow", "sentry", "turret", "autoturret", "dog"}
)
# Streaks borrow the models, effects and sounds of these.
PREDATOR_WEAPONS = ("remotemissile_projectile_mp", "rpg_mp", "at4_mp")
AIRSTRIKE_WEAPONS = ("artillery_mp", *PREDATOR_WEAPONS)


class Stock(NamedTuple):
    """What a default class carries: the first of some weapons, else any of a `weaponClass`."""

    primary: tuple[str, ...]
    secondary: tuple[str, ...]
    lethal: tuple[str, ...]
    tactical: tuple[str, ...]
    perks: tuple[str, str, str]


CLASSES = {
    "assault": Stock(
        ("m4_mp", "iw5_m4_mp", "famas_mp", "rifle"),
        ("usp_mp", "iw5_usp45_mp", "m1911_mp", "pistol"),
        ("frag_grenade_mp",),
        ("flash_grenade_mp",),
        ("scavenger", "explosivedamage", "extendedmelee"),
    ),
    "specops": Stock(
        ("ump45_mp", "iw5_ump45_mp", "mp5k_mp", "smg", "rifle"),
        ("coltanaconda_mp", "iw5_44magnum_mp", "python_mp", "pistol"),
        ("throwingknife_mp", "hatchet_mp"),
        ("concussion_grenade_mp",),
        ("marathon", "lightweight", "extendedmelee"),
    ),
    "heavy": Stock(
        ("sa80_mp", "iw5_sa80_mp", "hk21_mp", "mg", "rifle"),
        ("at4_mp", "rpg_mp", "rocketlauncher"),
        ("frag_grenade_mp",),
        ("smoke_grenade_mp", "willy_pete_mp"),
        ("fastreload", "bulletdamage", "bulletaccuracy"),
    ),
    "demolitions": Stock(
        ("spas12_mp", "iw5_spas12_mp", "spas_mp", "spread"),
        ("rpg_mp", "rocketlauncher"),
        ("semtex_mp", "sticky_grenade_mp"),
        ("concussion_grenade_mp",),
        ("marathon", "hardline", "bulletaccuracy"),
    ),
    "sniper": Stock(
        ("cheytac_mp", "barrett_mp", "iw5_barrett_mp", "l96a1_mp", "sniper"),
        ("usp_mp", "iw5_usp45_mp", "m1911_mp", "pistol"),
        ("claymore_mp",),
        ("smoke_grenade_mp", "willy_pete_mp"),
        ("fastreload", "coldblooded", "heartbreaker"),
    ),
}

# Entities.
EVERY_MODE_OBJECTS = ("airdrop_pallet",)
FALLBACK_SPAWNS = ("mp_tdm_spawn", "mp_dm_spawn", "info_player_start")
MINEFIELD, RADIATION = "minefield", "radiation"
FLAG_MODEL = "prop_flag_neutral"
FACTION_TABLE, FACTION_FLAG_COLUMN = "mp/factionTable.csv", 10
BOMBED_SUFFIX = "_d"  # Of a target's model.
BOMB_MODEL = "prop_suitcase_bomb"


class ExplosiveKind(NamedTuple):
    """A kind of scenery that burns and blows up."""

    health: int
    burn_rate: int  # Health a second, once it has caught fire.
    radius: int
    inner_damage: int
    outer_damage: int
    wrecks: tuple[str, ...]  # `{}` is the model's name less `_destructible` and `_mp`.
    effect: str
    sound: str


CAR = ExplosiveKind(
    health=1300,
    burn_rate=60,
    radius=250,
    inner_damage=300,
    outer_damage=50,
    wrecks=("{}_destroyed", "{}_destroyed_mp", "{}_dst", "{}_dsr", "vehicle_pickup_destroyed"),
    effect="explosions/small_vehicle_explosion",
    sound="car_explode",
)
BARREL = ExplosiveKind(
    health=150,
    burn_rate=10,
    radius=250,
    inner_damage=250,
    outer_damage=1,
    wrecks=("com_barrel_piece",),
    effect="props/barrelexp",
    sound="explo_metal_rand",
)
OXYGEN_TANK = ExplosiveKind(
    health=450,
    burn_rate=60,
    radius=256,
    inner_damage=150,
    outer_damage=16,
    wrecks=("{}_des",),
    effect="explosions/oxygen_tank01_explosion",
    sound="oxygen_tank_explode",
)
PROPANE_TANK = ExplosiveKind(
    health=1050,
    burn_rate=60,
    radius=600,
    inner_damage=300,
    outer_damage=32,
    wrecks=("{}_des",),
    effect="explosions/propane_large_exp",
    sound="propanetank02_explode",
)
SMALL_PROPANE_TANK = PROPANE_TANK._replace(health=1150, radius=400, inner_damage=100)
_VESSELS = BARREL, OXYGEN_TANK, PROPANE_TANK, SMALL_PROPANE_TANK  # They all burn alike.
BARREL_NAME = "explodable_barrel"
EXPLOSIVE_TYPES = {  # By how a `destructible_type` begins.
    "vehicle_": CAR,
    "toy_oxygen": OXYGEN_TANK,
    "toy_propane_tank02_small": SMALL_PROPANE_TANK,
    "toy_propane": PROPANE_TANK,
}
CRACKED_WINDOWS = "tag_glass_*_d"

# Effects. One that is absent gives way to a built-in stand-in.
FLASH_TAGS = ("tag_flash",)
SILENCED_FLASH_TAGS = ("tag_flash_silenced", *FLASH_TAGS)
BRASS_TAGS = ("tag_brass",)
KNIFE_EFFECTS = ("impacts/flesh_hit_knife",)
BOMB_EFFECTS = ("explosions/tanker_explosion", CAR.effect)
SMOKE_WEAPONS = ("smoke_grenade_mp", "willy_pete_mp")
SMOKING_EFFECTS = {CAR: ("smoke/car_damage_whitesmoke",), **dict.fromkeys(_VESSELS, ("props/barrel_ignite",))}
BURNING_EFFECTS = {
    CAR: ("smoke/car_damage_blacksmoke_fire", "fire/barrel_fire"),
    **dict.fromkeys(_VESSELS, ("props/barrel_fire_top", "props/barrel_fire", "fire/barrel_fire")),
}
SMOKE_MATERIAL_WORDS = ("smk", "smoke", "dust", "debris", "blood")  # The rest are taken to glow.
UNSEEN_MATERIAL_WORDS = ("distortion",)

# Sounds. `{own}` is "_plr" for the listener's own, `{voice}` the prefix of the listener's faction.
CHANNEL_FILE = "soundaliases/channels.def"
FACTION_VOICE_COLUMN = 7
OWN_SUFFIX = "_plr"
STEP_SOUNDS = ("step_{gait}{own}_{surface}", "step_run{own}_{surface}")
GEAR_SOUNDS = ("gear_rattle{own}_{gait}",)
LAND_SOUNDS = ("land{own}_{surface}", "step_run{own}_{surface}")
HARD_LANDING_SOUNDS = ("land_damage",)
IMPACT_SOUNDS = {  # By a weapon's `impactType`.
    "bullet_small": ("bullet_small{exit}_{surface}",),
    "bullet_large": ("bullet_large{exit}_{surface}", "bullet_small{exit}_{surface}"),
    "bullet_ap": ("bullet_ap{exit}_{surface}", "bullet_large{exit}_{surface}", "bullet_small{exit}_{surface}"),
    "shotgun": ("bulletspray_small{exit}_{surface}", "bullet_small{exit}_{surface}"),
    "grenade_explode": ("grenade_explode_{surface}",),
    "rocket_explode": ("rocket_explode_{surface}", "grenade_explode_{surface}"),
}
BOUNCE_SOUNDS = ("grenade_bounce_{surface}",)
WHIZ_SOUNDS = ("whizby",)
MELEE_SOUNDS = ("melee_knife_hit_body", "melee_hit"), ("melee_knife_hit_other", "melee_hit_other")
HIT_ALERT_SOUNDS = ("mp_hit_alert",)
HURT_BREATH_SOUNDS, BETTER_BREATH_SOUNDS = ("breathing_hurt",), ("breathing_better",)
DEATH_SOUNDS = ("generic_death_american_1",)
GLASS_SOUNDS = ("glass_pane_crack", "bullet_small_glass"), ("glass_pane_shatter",)
BURNING_SOUNDS = {
    CAR: ("fire_vehicle_med", "emt_fire_small"),
    **dict.fromkeys(_VESSELS, ("barrel_fuse", "emt_fire_small")),
}
BOMB_SOUNDS = ("exp_suitcase_bomb_main", CAR.sound, "rocket_explode_default")
BOMB_TICK_SOUNDS = ("ui_mp_suitcasebomb_timer",)
COUNTDOWN_SOUNDS = ("ui_mp_timer_countdown",)
DEED_SOUNDS = {  # By the name of a Deed: for the doer's side, and for the other.
    "capture": (("mp_war_objective_taken",), ("mp_war_objective_lost",)),
    "take_bomb": (("mp_suitcase_pickup",), ()),
    "plant": (("mp_bomb_plant",), ("mp_bomb_plant",)),
    "defuse": (("mp_bomb_defuse",), ("mp_bomb_defuse",)),
}
STREAK_EARNED_SOUNDS = ("mp_killstreak_radar",), ("mp_killstreak_hellfire",), ("mp_killstreak_jet",)
STREAK_WORDS = ("uav", "hellfire", "airstrike")
STREAK_USED_SOUNDS = ("{voice}1mc_use_{streak}",), ("{voice}1mc_enemy_{streak}",)
SPAWN_MUSIC = ("{voice}spawn_music",)
VICTORY_MUSIC, DEFEAT_MUSIC = ("{voice}victory_music",), ("{voice}defeat_music",)

# The interface. Table columns count from 0.
MAP_PREVIEWS = ("loadscreen_{}", "preview_{}", "menu_{}_map_select_final")
MINIMAP_CORNER, NORTH_KEY = "minimap_corner", "northyaw"
FACTION_TITLE_COLUMN, FACTION_ICON_COLUMN = 2, 5
PERK_TABLE, PERK_KEY_COLUMN, PERK_ICON_COLUMN, PERK_PREFIX = "mp/perkTable.csv", 1, 3, "specialty_"
STREAK_ICONS = ("specialty_uav", "specialty_predator_missile", "specialty_precision_airstrike")  # By Streak.
DEATH_ICONS = {
    "headshot": "killiconheadshot",
    "melee": "killiconmelee",
    "fall": "killiconfalling",
    "hazard": "killicondied",
    "suicide": "killiconsuicide",
}
