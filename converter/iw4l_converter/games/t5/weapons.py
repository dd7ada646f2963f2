"""The words of Black Ops' weapon files. Where one means what a key of Modern Warfare 2 does, that key is used."""

from iw4l_converter.games.common.weapon_keys import WeaponFormat
from iw4l_converter.games.iw4 import weapons as iw4
from iw4l_converter.games.iw4.weapons import animation_keys, words
from iw4l_converter.games.t5.schema.assets import SCHEMA

ANIMATIONS = (
    "",
    *animation_keys("idle emptyIdle fire holdFire lastShot rechamber melee meleeCharge reload"),
    "reloadAnimR",
    *animation_keys("reloadEmpty reloadStart reloadEnd reloadQuick reloadQuickEmpty raise firstRaise drop"),
    *animation_keys("altRaise altDrop quickRaise quickDrop emptyRaise emptyDrop sprintIn sprintLoop sprintOut"),
    *animation_keys("sprintInEmpty sprintLoopEmpty sprintOutEmpty lowReadyIn lowReadyLoop lowReadyOut"),
    *animation_keys("contFireIn contFireLoop contFireOut deploy breakdown detonate"),
    *animation_keys("nightVisionWear nightVisionRemove adsFire adsLastShot adsRechamber"),
    *words("dtp_in|dtp_loop|dtp_out|dtp_empty_in|dtp_empty_loop|dtp_empty_out|slide_in"),
    *animation_keys("mantle sprintCamera dtpInCamera dtpLoopCamera dtpOutCamera mantleCamera"),
    *(f"{key}L" for key in animation_keys("fire lastShot idle emptyIdle reloadEmpty reload")),
    *animation_keys("adsUp adsDown"),
)

CHOICES = {key: choices for key, choices in iw4.CHOICES.items() if key != "pickupIconRatio"} | {
    "weaponType": words("bullet|grenade|projectile|binoculars|gas|bomb|mine|melee"),
    "weaponClass": words(
        "rifle|mg|smg|spread|pistol|grenade|rocketlauncher|turret|non-player|gas|item|melee|"
        "Killstreak Alt Stored Weapon"
    ),
    "playerAnimType": words(
        "none|default|other|sniper|m203|hold|briefcase|reviver|radio|dualwield|remotecontrol|crossbow|minigun|"
        "beltfed|g11|rearclip|rearclipsniper|ballisticknife|nopump|hatchet|grimreaper|zipline"
    ),
    "inventoryType": words("primary|offhand|item|altmode|melee"),
    "offhandClass": words("None|Frag Grenade|Smoke Grenade|Flash Grenade|Gear"),
    "offhandSlot": words("None|Lethal grenade|Tactical grenade|Equipment|Specific use"),
    "fireType": words("Full Auto|Single Shot|2-Round Burst|3-Round Burst|4-Round Burst|Stacked Fire|Minigun"),
    "clipType": words("bottom|top|left|dp28|ptrs|lmg"),
    "impactType": words(
        "none|bullet_small|bullet_large|bullet_ap|bullet_xtreme|shotgun|grenade_bounce|grenade_explode|"
        "rifle_grenade|rocket_explode|rocket_explode_xtreme|projectile_dud|mortar_shell|tank_shell|bolt|blade"
    ),
    "projExplosionType": (*iw4.CHOICES["projExplosionType"], *words("fire|napalmblob|bolt")),
    "stickiness": words(
        "Don't stick|Stick to all|Stick to all, except ai and clients|Stick to ground|"
        "Stick to ground, maintain yaw|Stick to flesh"
    ),
    "rotateType": words("Rotate both axis, grenade style|Rotate one axis, blade style|Rotate like a cylinder"),
    "guidedMissileType": (*iw4.CHOICES["guidedMissileType"], *words("Ballistic|WireGuided|TVGuided")),
    "indicatorIconRatio": iw4.ICON_RATIOS,
}

SPELLINGS = {
    "additional_melee_model": "AdditionalMeleeModel",
    "dual_wield_weapon": "DualWieldWeapon",
    "keep_crosshair_when_ads": "keepCrosshairWhenADS",
    "no_ads_auto_reload": "noADSAutoReload",
    "tag_fx_preparation_effect": "tagFx_preparationEffect",
    "tag_flash_preparation_effect": "tagFlash_preparationEffect",
    "more_explosion_effects": "",
}

FORMAT = WeaponFormat(SCHEMA, ANIMATIONS, CHOICES, SPELLINGS)
