"""The words of Modern Warfare 2's weapon files."""

from iw4l_converter.games.common.weapon_keys import WeaponFormat
from iw4l_converter.games.iw4.schema.assets import SCHEMA


def animation_keys(actions: str) -> tuple[str, ...]:
    return tuple(f"{action}Anim" for action in actions.split())


def words(text: str) -> tuple[str, ...]:
    return tuple(text.split("|"))


ANIMATIONS = (
    "",
    *animation_keys("idle emptyIdle fire holdFire lastShot rechamber melee meleeCharge"),
    *animation_keys("reload reloadEmpty reloadStart reloadEnd raise firstRaise breachRaise drop"),
    *animation_keys("altRaise altDrop quickRaise quickDrop emptyRaise emptyDrop sprintIn sprintLoop sprintOut"),
    *("stunnedAnimStart", "stunnedAnimLoop", "stunnedAnimEnd"),
    *animation_keys("detonate nightVisionWear nightVisionRemove adsFire adsLastShot adsRechamber adsUp adsDown"),
)

ICON_RATIOS = words("1:1|2:1|4:1")
CHOICES = {
    "weaponType": words("bullet|grenade|projectile|riotshield"),
    "weaponClass": words(
        "rifle|sniper|mg|smg|spread|pistol|grenade|rocketlauncher|turret|throwingknife|non-player|item"
    ),
    "playerAnimType": words(
        "none|other|pistol|smg|autorifle|mg|sniper|rocketlauncher|explosive|grenade|turret|c4|m203|hold|"
        "briefcase|riotshield|laptop|throwingknife"
    ),
    "inventoryType": words("primary|offhand|item|altmode|exclusive|scavenger"),
    "offhandClass": words("None|Frag Grenade|Smoke Grenade|Flash Grenade|Throwing Knife|Other"),
    "fireType": words("Full Auto|Single Shot|2-Round Burst|3-Round Burst|4-Round Burst|Double Barrel"),
    "penetrateType": words("none|small|medium|large"),
    "impactType": words(
        "none|bullet_small|bullet_large|bullet_ap|bullet_explode|shotgun|shotgun_explode|grenade_bounce|"
        "grenade_explode|rocket_explode|projectile_dud"
    ),
    "projExplosionType": words("grenade|rocket|flashbang|none|dud|smoke|heavy explosive"),
    "stickiness": words(
        "Don't stick|Stick to all|Stick to all, orient to surface|Stick to ground|Stick to ground, maintain yaw|Knife"
    ),
    "guidedMissileType": words("None|Sidewinder|Hellfire|Javelin"),
    "stance": words("stand|duck|prone"),
    "activeReticleType": words("None|Pip-On-A-Stick|Bouncing diamond"),
    "adsOverlayReticle": words("none|crosshair"),
    "adsOverlayInterface": words("None|Javelin|Turret Scope"),
    "ammoCounterClip": words("None|Magazine|ShortMagazine|Shotgun|Rocket|Beltfed|AltWeapon"),
    **{f"{icon}IconRatio": ICON_RATIOS for icon in ("hud", "pickup", "ammoCounter", "kill", "dpad")},
}

FORMAT = WeaponFormat(SCHEMA, ANIMATIONS, CHOICES)
