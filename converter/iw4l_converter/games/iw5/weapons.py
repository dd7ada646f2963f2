"""The words of Modern Warfare 3's weapon files, where they differ from Modern Warfare 2's."""

from iw4l_converter.games.common.weapon_keys import WeaponFormat
from iw4l_converter.games.iw4 import weapons as iw4
from iw4l_converter.games.iw5.schema.assets import SCHEMA

ANIMATIONS = (
    *iw4.ANIMATIONS[: iw4.ANIMATIONS.index("adsUpAnim")],
    *iw4.animation_keys("blastFront blastRight blastBack blastLeft adsUp adsDown altAdjust"),
)
CHOICES = iw4.CHOICES | {"weaponType": ("none", *iw4.CHOICES["weaponType"])}

_RESOLVED = (
    *("scopes", "under_barrels", "other_attachments"),
    *(f"{kind}_override{end}" for kind in ("anim", "sound", "effect", "reload", "note") for end in ("s", "_count")),
)
SPELLINGS = {
    "ai_fuse_time_akimbo": "aifuseTimeAkimbo",
    "turret_ads_enabled": "turretADSEnabled",
    "turret_ads_time": "turretADSTime",
    "turret_fov_ads": "turretFovADS",
    **dict.fromkeys(_RESOLVED, ""),
}

FORMAT = WeaponFormat(SCHEMA, ANIMATIONS, CHOICES, SPELLINGS)
