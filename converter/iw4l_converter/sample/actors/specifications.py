"""The numbers of the sample's weapons, under the keys of a weapon file."""

from typing import Any

from iw4l_cache.records.weapon import LOCATION_KEYS
from iw4l_converter.sample.actors import gear
from iw4l_converter.sample.actors.hands import DEFAULT_HANDS
from iw4l_converter.sample.actors.pictures import SCOPE_OVERLAY

Fields = dict[str, Any]


def _ballistics(damage: tuple[int, int], ranges: tuple[float, float], interval: int, clip: int, clips: int) -> Fields:
    return {
        "damage": damage[0],
        "minDamage": damage[1],
        "maxDamageRange": float(ranges[0]),
        "minDamageRange": float(ranges[1]),
        "fireTime": interval,
        "clipSize": clip,
        "startAmmo": clip * clips,
        "maxAmmo": clip * clips * 2,
    }


def _handling(spread: float, kick: float) -> Fields:
    """`spread` is in degrees from the hip, standing still; `kick` is how fast a shot can lift the view."""
    fields: Fields = {}
    for least, most, share in (("Stand", "", 1), ("Ducked", "Ducked", 0.8), ("Prone", "Prone", 0.6)):
        fields |= {
            f"hipSpread{least}Min": round(spread * share, 2),
            f"hipSpread{most}Max": round(spread * share + 4, 2),
        }
    for aim in ("hip", "ads"):
        shares = {"PitchMin": 0.25, "PitchMax": 1, "YawMin": -0.5, "YawMax": 0.5}
        fields |= {f"{aim}ViewKick{key}": kick * share for key, share in shares.items()}
        fields[f"{aim}ViewKickCenterSpeed"] = 1500.0
    return fields


def report(sound: str) -> Fields:
    return {"fireSound": f"weap_{sound}_fire_npc", "fireSoundPlayer": f"weap_{sound}_fire_plr"}


CARRIED: Fields = {
    **dict.fromkeys(LOCATION_KEYS, 1.0),
    "handModel": DEFAULT_HANDS,
    "knifeModel": gear.KNIFE,
    "meleeAnim": "viewmodel_knife_slash",
    "meleeDamage": 135,
    "meleeDelay": 100,
    "meleeTime": 700,
    "meleeSwipeSound": "melee_swing",
    "meleeSwipeSoundPlayer": "melee_swing",
    "meleeHitSound": "melee_hit",
    "raiseSoundPlayer": "weap_raise_plr",
    "raiseTime": 500,
    "dropTime": 400,
    "quickRaiseTime": 350,
    "quickDropTime": 250,
    "sprintInTime": 300,
    "sprintLoopTime": 600,
    "sprintOutTime": 300,
    "moveSpeedScale": 1.0,
    "adsMoveSpeedScale": 1.0,
    "sprintDurationScale": 1.0,
    "hudIconRatio": "2:1",
    "killIconRatio": "2:1",
    "shotCount": 1,
}
FIREARM: Fields = CARRIED | {
    "weaponType": "bullet",
    "weaponClass": "rifle",
    "playerAnimType": "autorifle",
    "fireType": "Full Auto",
    "penetrateType": "medium",
    "penetrateMultiplier": 1.0,
    "impactType": "bullet_small",
    "tracerType": "rifle",
    "locHelmet": 1.4,
    "locHead": 1.4,
    "reloadTime": 2000,
    "reloadEmptyTime": 2400,
    "reloadAddTime": 1450,
    "aimDownSight": True,
    "adsZoomFov": 52.0,
    "adsZoomInFrac": 0.7,
    "adsTransInTime": 230,
    "adsTransOutTime": 230,
    "hipSpreadDecayRate": 4.0,
    "hipSpreadFireAdd": 0.6,
    "hipSpreadMoveAdd": 4.5,
    "adsIdleAmount": 4.0,
    "adsIdleSpeed": 0.9,
    "idleCrouchFactor": 0.75,
    "idleProneFactor": 0.4,
    "swayMaxAngle": 15.0,
    "swayLerpSpeed": 5.0,
    "swayPitchScale": -0.8,
    "swayYawScale": -0.8,
    "swayHorizScale": 0.2,
    "swayVertScale": 0.1,
    "viewFlashEffect": "muzzleflashes/rifle_view",
    "worldFlashEffect": "muzzleflashes/rifle",
    "viewShellEjectEffect": "shellejects/rifle",
    "worldShellEjectEffect": "shellejects/rifle",
    "emptyFireSoundPlayer": "weap_dryfire_plr",
    "pickupSoundPlayer": "weap_raise_plr",
    "reloadSound": "weap_reload_npc",
    "ammoCounterClip": "Magazine",
}
EXPLOSIVE: Fields = {
    "projExplosionType": "grenade",
    "impactType": "grenade_explode",
    "projExplosionSound": "grenade_explode_default",
    "explosionRadius": 256,
    "explosionInnerDamage": 150,
    "explosionOuterDamage": 45,
}
ROCKET: Fields = EXPLOSIVE | {
    "weaponType": "projectile",
    "weaponClass": "rocketlauncher",
    "fireType": "Single Shot",
    "damage": 1000,
    "projExplosionType": "rocket",
    "impactType": "rocket_explode",
    "projExplosionSound": "rocket_explode_default",
    "projectileModel": gear.ROCKET,
    "projTrailEffect": "smoke/rocket_trail",
    "projectileSound": "rocket_loop",
    "projectileSpeed": 1600,
    "projectileLifetime": 10.0,
    "projImpactExplode": True,
}
SPENT_NOTHING: Fields = {"viewShellEjectEffect": "", "worldShellEjectEffect": "", "tracerType": ""}
THROWN: Fields = CARRIED | {
    "weaponType": "grenade",
    "weaponClass": "grenade",
    "playerAnimType": "grenade",
    "inventoryType": "offhand",
    "clipSize": 1,
    "startAmmo": 1,
    "maxAmmo": 1,
    "clipOnly": True,
    "damage": 15,
    "holdFireTime": 600,
    "fireTime": 400,
    "fireDelay": 100,
    "projectileSpeed": 900,
    "projectileSpeedUp": 130,
    "parallelDefaultBounce": 0.5,
    "perpendicularDefaultBounce": 0.25,
    "bounceSound": "grenade_bounce",
    "fireSound": "melee_swing",
    "fireSoundPlayer": "melee_swing",
    "timedDetonation": True,
    "rotate": True,
}
BLINDING: Fields = {
    "offhandClass": "Flash Grenade",
    "projExplosionType": "flashbang",
    "fuseTime": 1500,
    "explosionRadius": 600,
    "clipSize": 2,
    "startAmmo": 2,
    "maxAmmo": 2,
    "explosionInnerDamage": 1,
    "explosionOuterDamage": 1,
    "projExplosionEffect": "explosions/flashbang",
    "projExplosionSound": "flashbang_explode_default",
}
EQUIPMENT: dict[str, Fields] = {
    "frag_grenade": EXPLOSIVE | {"offhandClass": "Frag Grenade", "fuseTime": 3500, "cookOffHold": True},
    "semtex": EXPLOSIVE | {"offhandClass": "Other", "fuseTime": 2200, "stickiness": "Stick to all"},
    "flash_grenade": BLINDING,
    "concussion_grenade": BLINDING | {"offhandClass": "Smoke Grenade", "explosionRadius": 480},
    "smoke_grenade": {
        "offhandClass": "Smoke Grenade",
        "projExplosionType": "smoke",
        "fuseTime": 1200,
        "projExplosionEffect": "smoke/grenade",
        "projExplosionEffectForceNormalUp": True,
        "projExplosionSound": "smokegrenade_explode_default",
    },
    "throwingknife": {
        "weaponClass": "throwingknife",
        "offhandClass": "Throwing Knife",
        "playerAnimType": "throwingknife",
        "stickiness": "Knife",
        "projExplosionType": "none",
        "timedDetonation": False,
        "damage": 135,
        "projectileSpeed": 1400,
        "holdFireTime": 300,
    },
    "claymore": EXPLOSIVE
    | {
        "offhandClass": "Other",
        "stickiness": "Stick to ground, maintain yaw",
        "timedDetonation": False,
        "projectileSpeed": 90,
        "projectileSpeedUp": 0,
        "explosionInnerDamage": 200,
        "rotate": False,
    },
}

CARBINE = FIREARM | _ballistics((30, 22), (1400, 2000), 80, 30, 3) | _handling(3, 36) | report("carbine")
BURST_RIFLE = {
    **FIREARM,
    **_ballistics((40, 30), (1500, 2200), 68, 30, 3),
    **_handling(3.2, 40),
    **report("rifle"),
    "fireType": "3-Round Burst",
    "impactType": "bullet_large",
    "moveSpeedScale": 0.95,
}
SUBMACHINE_GUN = {
    **FIREARM,
    **_ballistics((36, 20), (700, 1000), 72, 32, 3),
    **_handling(2.2, 48),
    **report("smg"),
    "weaponClass": "smg",
    "playerAnimType": "smg",
    "adsZoomFov": 56.0,
    "adsMoveSpeedScale": 1.8,
}
PISTOL = {
    **FIREARM,
    **_ballistics((40, 25), (450, 1000), 110, 12, 3),
    **_handling(2.4, 44),
    **report("pistol"),
    "weaponClass": "pistol",
    "playerAnimType": "pistol",
    "fireType": "Single Shot",
    "penetrateType": "small",
    "adsZoomFov": 60.0,
    "adsTransInTime": 130,
    "adsTransOutTime": 130,
    "adsMoveSpeedScale": 2.0,
    "reloadTime": 1500,
    "reloadEmptyTime": 1800,
    "reloadAddTime": 1100,
    "raiseTime": 350,
    "dropTime": 250,
}
SHOTGUN = {
    **FIREARM,
    **_ballistics((40, 15), (300, 650), 250, 8, 3),
    **_handling(4.5, 90),
    **report("shotgun"),
    "weaponClass": "spread",
    "fireType": "Single Shot",
    "impactType": "shotgun",
    "penetrateType": "small",
    "shotCount": 8,
    "adsSpread": 3.5,
    "adsZoomFov": 58.0,
    "locHelmet": 1.0,
    "locHead": 1.0,
    "tracerType": "",
    "boltAction": True,
    "rechamberTime": 550,
    "rechamberWhileAds": True,
    "ammoCounterClip": "Shotgun",
    "segmentedReload": True,
    "reloadAmmoAdd": 1,
    "reloadTime": 550,
    "reloadAddTime": 330,
    "reloadEmptyTime": 0,
    "reloadStartTime": 400,
    "reloadEndTime": 500,
}
SNIPER_RIFLE = {
    **FIREARM,
    **_ballistics((70, 70), (4000, 5000), 250, 5, 4),
    **_handling(9, 110),
    **report("sniper"),
    "weaponClass": "sniper",
    "playerAnimType": "sniper",
    "fireType": "Single Shot",
    "penetrateType": "large",
    **dict.fromkeys(("locHelmet", "locHead", "locNeck", "locTorsoUpper"), 1.5),
    "boltAction": True,
    "rechamberTime": 750,
    "rechamberWhileAds": True,
    "impactType": "bullet_large",
    "adsZoomFov": 15.0,
    "adsZoomInFrac": 0.1,
    "adsTransInTime": 380,
    "adsIdleAmount": 35.0,
    "adsOverlayShader": SCOPE_OVERLAY,
    "adsOverlayWidth": 480.0,
    "adsOverlayHeight": 480.0,
}
ROCKET_LAUNCHER = {
    **FIREARM,
    **SPENT_NOTHING,
    **_ballistics((1000, 1000), (0, 0), 400, 1, 2),
    **_handling(3, 70),
    **ROCKET,
    **report("launcher"),
    "playerAnimType": "rocketlauncher",
    "ammoCounterClip": "Rocket",
    "reloadTime": 2800,
    "reloadEmptyTime": 0,
    "reloadAddTime": 2000,
    "moveSpeedScale": 0.9,
}
GRENADE_LAUNCHER = {
    **SPENT_NOTHING,
    **EXPLOSIVE,
    **report("launcher"),
    **_ballistics((135, 135), (0, 0), 500, 1, 2),
    "weaponType": "projectile",
    "weaponClass": "grenade",
    "fireType": "Single Shot",
    "aimDownSight": False,
    "projectileModel": gear.SHELL,
    "projectileSpeed": 2200,
    "projectileActivateDist": 375,
    "projectileLifetime": 15.0,
    "projImpactExplode": True,
    "inventoryType": "altmode",
    "displayName": "WEAPON_GL",
    "reloadEmptyAnim": "",
    "reloadEmptyTime": 0,
}
