"""What the game calls its maps, weapons and teams, and its pictures of them, with stand-ins for what is missing."""

import re
from typing import NamedTuple

from iw4l_cache.records.level import Level
from iw4l_cache.records.text import LocalizedText, StringTable
from iw4l_cache.records.weapon import Weapon
from iw4l_cache.scope import Scope
from iw4l_player.sim import names
from iw4l_player.sim.terms import AIRSTRIKE, PREDATOR, Cause, Streak, Team
from iw4l_player.sim.weapons.arsenal import Arsenal

STREAK_TITLES = "UAV", "Predator Missile", "Airstrike"
_COLOR_CODE = re.compile(r"\^[0-9:;]")
_ASPECTS = {"2:1": 2.0, "4:1": 4.0}


class Art(NamedTuple):
    """Materials to try in turn, and the sprite to draw if there is none."""

    scope: Scope
    names: tuple[str, ...]
    stand_in: str = ""
    aspect: float = 1.0
    mirrored: bool = False


def translated(scope: Scope, key: str) -> str:
    found = scope.find(LocalizedText, key.lstrip("@&")) if key else None
    return _COLOR_CODE.sub("", found.text).strip() if found else ""


def level_of(scope: Scope) -> Level:
    return scope.find_only(Level) or Level(scope.map_name)


def map_title(scope: Scope) -> str:
    return level_of(scope).title or scope.map_name.removeprefix("mp_").replace("_", " ").title()


def map_art(scope: Scope) -> Art:
    usual = (pattern.format(scope.map_name) for pattern in names.MAP_PREVIEWS)
    return Art(scope, (level_of(scope).load_screen, *usual), aspect=16 / 9)


def weapon_title(scope: Scope, weapon: Weapon) -> str:
    plain = weapon.name.removesuffix("_mp").replace("_", " ").upper()
    return translated(scope, weapon.text("displayName")) or plain


def weapon_art(scope: Scope, weapon: Weapon, use: str = "hud") -> Art:
    """`use` is "hud" or "kill"."""
    key = next((key for key in (f"{use}Icon", "hudIcon", "killIcon") if weapon.text(key)), "")
    thrown = weapon.text("weaponType").lower() == "grenade"
    harmless = weapon.text("projExplosionType").lower() in ("flashbang", "smoke")
    return Art(
        scope,
        (weapon.text(key),),
        "gun" if not thrown else "canister" if harmless else "grenade",
        _ASPECTS.get(weapon.text(f"{key}Ratio"), 1.0),
        key == "killIcon" and weapon.flag("flipKillIcon"),
    )


def streak_art(scope: Scope, streak: Streak) -> Art:
    return Art(scope, (names.STREAK_ICONS[streak],), streak.name.lower())


def cause_art(scope: Scope, cause: Cause) -> Art:
    return Art(scope, (names.DEATH_ICONS.get(cause.name.lower(), ""),), "knife" if cause == Cause.MELEE else "skull")


def death_art(arsenal: Arsenal, weapon: int, cause: Cause) -> tuple[Art, ...]:
    """What stands between two names in the kill feed."""
    home = arsenal.scope(0)
    if weapon in (PREDATOR, AIRSTRIKE):
        return (streak_art(home, Streak.PREDATOR if weapon == PREDATOR else Streak.AIRSTRIKE),)
    if not weapon or cause == Cause.MELEE:
        return (cause_art(home, cause),)
    art = weapon_art(arsenal.scope(weapon), arsenal.weapon(weapon), "kill")
    return (art, cause_art(home, cause)) if cause == Cause.HEADSHOT else (art,)


def perk_art(scope: Scope, perk: str) -> Art:
    key = names.PERK_PREFIX + perk
    return Art(scope, (_cell(scope, names.PERK_TABLE, names.PERK_KEY_COLUMN, key, names.PERK_ICON_COLUMN), key))


def team_title(scope: Scope, team: int) -> str:
    return translated(scope, _faction(scope, team, names.FACTION_TITLE_COLUMN)) or Team(team).name.title()


def team_art(scope: Scope, team: int) -> Art:
    return Art(scope, (_faction(scope, team, names.FACTION_ICON_COLUMN),))


def _faction(scope: Scope, team: int, column: int) -> str:
    level = level_of(scope)
    return _cell(scope, names.FACTION_TABLE, 0, level.axis if team == Team.AXIS else level.allies, column)


def _cell(scope: Scope, table: str, key_column: int, key: str, column: int) -> str:
    found = scope.find(StringTable, table)
    return found.lookup(key_column, key, column) if found else ""
