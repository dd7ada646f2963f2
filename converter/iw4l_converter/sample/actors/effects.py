"""The sample's effects: shots, what they hit, explosions, smoke and fire."""

from dataclasses import replace

from iw4l_cache.record import Asset
from iw4l_cache.records.collision import SURFACE_TYPES
from iw4l_cache.records.effect import Effect, ElementFlag, Frame, ImpactTable, Tracer
from iw4l_cache.records.effect import ElementKind as Kind
from iw4l_converter.sample.actors.gear import CASING
from iw4l_converter.sample.actors.particles import Spray, effect
from iw4l_converter.sample.actors.pictures import CHIP, FIRE, FLASH, GLOW, HEAT, HOLE, SCORCH, SMOKE, TRACER

BRAKING = (1, 0.3, 0.1, 0.04, 0.02)
WIND = (14, 6, 0)

# The dust that each family of surfaces gives off, and who belongs to it. The rest count as stone.
DUSTS = {"stone": "#e2d9c6", "dirt": "#d2b88c", "wood": "#a88a5e", "metal": "#8d8d8d", "water": "#dbe8ec"}
FAMILIES = {
    **dict.fromkeys(("dirt", "sand", "mud", "gravel", "grass", "foliage", "cloth", "carpet", "cushion"), "dirt"),
    **dict.fromkeys(("wood", "bark", "paper"), "wood"),
    **dict.fromkeys(("metal", "paintedmetal", "riotshield"), "metal"),
    **dict.fromkeys(("water", "slush", "snow", "ice", "glass"), "water"),
    "flesh": "flesh",
}


def _light(colour: str, radius: float, life_ms: float) -> Spray:
    return Spray("", (life_ms, life_ms), (radius, radius / 2), kind=Kind.OMNI_LIGHT, colour=colour, start=(8, 0, 0))


def _mark(material: str, radius: float) -> Spray:
    return Spray(material, (1, 1), (radius, radius), kind=Kind.DECAL, alpha=(1, 1))


def _sparks(count: int, speed: float, width: float) -> Spray:
    thrown = Spray(GLOW, (180, 520), (width, width / 2), count, ahead=(speed / 4, speed), aside=speed * 0.7)
    return replace(thrown, kind=Kind.TAIL, length=width * 9, colour="#ffc070", alpha=(1, 1, 0), gravity=0.6)


def _chips(colour: str, count: int, speed: float, size: float) -> Spray:
    thrown = Spray(CHIP, (450, 1000), (size, size), count, ahead=(speed / 3, speed), aside=speed / 2, spin=14)
    return replace(thrown, colour=colour, alpha=(1, 1, 1, 0), gravity=0.9, lit=True)


def _dust(colour: str, count: int, speed: float, size: float, life_ms: float) -> Spray:
    cloud = Spray(SMOKE, (life_ms * 0.6, life_ms), (size * 0.3, size * 0.75, size * 0.9, size), count, spin=0.6)
    cloud = replace(cloud, ahead=(speed / 4, speed), aside=speed / 4, slowing=BRAKING, drift=(3, 1, 3))
    return replace(cloud, colour=colour, alpha=(0.85, 0.5, 0.2, 0), start=(size / 5, 0, 0), lit=True)


def _muzzle_flash(name: str, size: float, flags: int) -> Effect:
    star = Spray(
        FLASH, (45, 55), (size, size * 1.3), alpha=(1, 0.7), start=(1.5, 0, 0), frame=Frame.EFFECT, flags=flags
    )
    tongue = replace(star, visual=FIRE, size=(size * 0.6, size * 0.7), count=2, start=(6, 0, 0), scatter=(3, 0, 0))
    wisp = replace(_dust("#c8c4bc", 1, 90, size * 1.6, 450), alpha=(0.22, 0.1, 0), flags=flags)
    return effect(name, star, tongue, wisp, _light("#ffb060", 110, 50))


def _bullet_impact(family: str, dust: str) -> Effect:
    sprays = [_dust(dust, 3, 130, 7 if family == "metal" else 13, 900)]
    sprays += [_sparks(9, 240, 0.7)] if family == "metal" else [_chips(dust, 6, 170, 0.55)]
    return effect(f"impacts/{family}", *sprays, *([] if family == "water" else [_mark(HOLE, 2.2)]))


def _explosion(name: str, scale: float) -> Effect:
    fireball = Spray(FIRE, (260, 520), (18 * scale, 44 * scale, 52 * scale), 9, alpha=(1, 0.9, 0), spin=1.5)
    fireball = replace(fireball, ahead=(60, 420 * scale), aside=260 * scale, slowing=BRAKING, start=(14, 0, 0))
    plume = replace(
        _dust("#6e665d", 12, 190 * scale, 72 * scale, 3200), alpha=(0, 0.8, 0.55, 0.3, 0), drift=(10, 4, 22)
    )
    skirt = replace(_dust(DUSTS["dirt"], 10, 40, 55 * scale, 2200), aside=420 * scale, alpha=(0.5, 0.4, 0.15, 0))
    return effect(
        name,
        *(skirt, plume, fireball, _sparks(22, 750, 1.8), _chips("#40382f", 18, 520, 1.6)),
        Spray(GLOW, (120, 120), (90 * scale, 130 * scale), colour="#ffd9a0", start=(20, 0, 0)),
        Spray(HEAT, (260, 260), (30 * scale, 170 * scale), start=(20, 0, 0)),
        _light("#ffa050", 420 * scale, 260),
        _mark(SCORCH, 58 * scale),
    )


def _column(colour: str, every_ms: int, size: float, life_ms: float, alpha: float) -> Spray:
    """Smoke that rises for ever, and leans with the wind."""
    puff = Spray(SMOKE, (life_ms * 0.8, life_ms), (size * 0.22, size * 0.65, size), 0, every_ms, spin=0.4, lit=True)
    return replace(
        puff, colour=colour, alpha=(0, alpha, alpha * 0.6, alpha * 0.25, 0), ahead=(26, 38), aside=3, drift=WIND
    )


def _lasting() -> list[Effect]:
    flames = Spray(FIRE, (450, 750), (6, 9, 3), 0, 55, alpha=(0, 1, 0.7, 0), ahead=(28, 52), scatter=(0, 5, 5), spin=2)
    embers = replace(_sparks(0, 70, 0.25), every_ms=260, life_ms=(700, 1500), gravity=0, aside=14, length=0.7)
    haze = Spray(SMOKE, (7000, 9000), (70, 130), 0, 700, colour=DUSTS["dirt"], alpha=(0, 0.13, 0.13, 0), lit=True)
    screen = Spray(SMOKE, (8000, 9500), (35, 120, 135, 145, 150), 26, 150, colour="#f2f0ea", lit=True, spin=0.15)
    screen = replace(
        screen, alpha=(0.6, 1, 1, 1, 0.9, 0.6, 0), ahead=(10, 55), aside=85, slowing=BRAKING, start=(25, 0, 0)
    )
    wake = Spray(
        SMOKE, (900, 1500), (5, 15, 22), 0, 14, colour="#c9c6c0", alpha=(0.6, 0.3, 0), aside=6, lit=True, spin=1
    )
    exhaust = Spray(FIRE, (50, 70), (6, 3), 0, 17, start=(-12, 0, 0), frame=Frame.EFFECT)
    return [
        effect("fire/barrel_fire", _column("#3f3b38", 260, 30, 3400, 0.45), flames, embers),
        effect("smoke/car_damage_whitesmoke", _column("#d2d0cb", 240, 30, 3000, 0.4)),
        effect("props/barrel_ignite", _column("#77726c", 260, 20, 2200, 0.4), embers),
        effect("smoke/chimney", _column("#8f8b86", 380, 60, 7000, 0.4)),
        effect("dust/drift", replace(haze, scatter=(10, 260, 260), start=(40, 0, 0), drift=(55, 22, 0), spin=0.15)),
        effect("smoke/grenade", replace(screen, flags=ElementFlag.BLOCKS_SIGHT)),
        effect("smoke/rocket_trail", replace(wake, start=(-14, 0, 0)), exhaust),
    ]


def _impact_table() -> ImpactTable:
    bullets = (*(f"impacts/{FAMILIES.get(surface, 'stone')}" for surface in SURFACE_TYPES), *["impacts/flesh"] * 4)
    kinds = ("bullet_small", "bullet_large", "bullet_ap", "shotgun")
    rows = {kind + leaving: bullets for kind in kinds for leaving in ("", "_exit")}
    blasts = {f"{kind}_explode": (f"explosions/{kind}",) * len(bullets) for kind in ("grenade", "rocket")}
    return ImpactTable("default", rows | blasts)


def effect_assets() -> list[Asset]:
    casing = Spray(CASING, (900, 1100), (1, 1), kind=Kind.MODEL, alpha=(1, 1), gravity=0.8, bounce=0.3, spin=16)
    bang = Spray(GLOW, (160, 160), (70, 150), 2, start=(10, 0, 0))
    hot, warm, faint = (1.0, 0.9, 0.7, 1.0), (1.0, 0.75, 0.4, 0.7), (1.0, 0.6, 0.3, 0.2)
    return [
        _muzzle_flash("muzzleflashes/rifle", 6, 0),
        _muzzle_flash("muzzleflashes/rifle_view", 4.2, ElementFlag.DRAWN_WITH_VIEW_MODEL),
        effect("shellejects/rifle", replace(casing, ahead=(85, 120), aside=14)),
        *(_bullet_impact(family, dust) for family, dust in DUSTS.items()),
        effect("impacts/flesh", _dust("#7d1712", 3, 70, 9, 380), _chips("#5e0f0c", 5, 110, 0.45)),
        _explosion("explosions/grenade", 1),
        _explosion("explosions/rocket", 1.35),
        _explosion("props/barrelexp", 1.25),
        _explosion("explosions/small_vehicle_explosion", 1.8),
        effect(
            "explosions/flashbang",
            _dust("#dddddd", 5, 120, 38, 1800),
            bang,
            _sparks(14, 420, 0.6),
            _light("#ffffff", 600, 180),
        ),
        *_lasting(),
        _impact_table(),
        Tracer("rifle", TRACER, 2, 7500.0, 140.0, 2.5, (hot, hot, warm, warm, faint)),
    ]
