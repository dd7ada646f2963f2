"""The tables and texts that describe the sample's teams and weapons."""

from iw4l_cache.record import Asset
from iw4l_cache.records.text import LocalizedText, StringTable
from iw4l_converter.sample.actors.gear import FLAGS
from iw4l_converter.sample.actors.soldier import KITS
from iw4l_converter.sample.tools.paint import rgb

# Each team's key, name and voice, in the order of the kits.
FACTIONS = (("us_army", "Sand Company", "US_"), ("opforce_composite", "Slate Brigade", "OF_"))
# Each weapon's group in the class editor, and what it is called. The keys are the real game's.
WEAPONS = {
    "m4": ("weapon_assault", "Carbine"),
    "m16": ("weapon_assault", "Burst Rifle"),
    "ump45": ("weapon_smg", "Submachine Gun"),
    "cheytac": ("weapon_sniper", "Sniper Rifle"),
    "usp": ("weapon_pistol", "Pistol"),
    "spas12": ("weapon_shotgun", "Pump Shotgun"),
    "rpg": ("weapon_projectile", "Rocket Launcher"),
    "gl": ("", "Grenade Launcher"),
    "frag_grenade": ("weapon_grenade", "Frag"),
    "semtex": ("weapon_grenade", "Sticky Charge"),
    "flash_grenade": ("weapon_grenade", "Flash Grenade"),
    "concussion_grenade": ("weapon_grenade", "Stun Grenade"),
    "smoke_grenade": ("weapon_grenade", "Smoke Grenade"),
    "throwingknife": ("weapon_other", "Throwing Knife"),
    "claymore": ("weapon_explosive", "Tripwire Mine"),
    "remotemissile_projectile": ("", "Guided Missile"),
    "artillery": ("", "Airstrike"),
}


def _table(name: str, rows: list[dict[int, str]]) -> StringTable:
    columns = max(max(row) for row in rows) + 1
    return StringTable(name, columns, tuple(tuple(row.get(column, "") for column in range(columns)) for row in rows))


def table_assets() -> list[Asset]:
    factions = [
        {0: key, 1: f"MP_{key.upper()}", 2: f"MP_{key.upper()}", 7: voice, 10: flag}
        | {column: f"{part:.2f}" for column, part in enumerate(rgb(kit.badge), 14)}
        for (key, _, voice), flag, kit in zip(FACTIONS, FLAGS, KITS, strict=True)
    ]
    statistics = [
        {0: str(number), 2: group, 3: f"WEAPON_{key.upper()}", 4: key}
        for number, (key, (group, _)) in enumerate(WEAPONS.items())
        if group
    ]
    return [
        _table("mp/factionTable.csv", factions),
        _table("mp/statsTable.csv", statistics),
        *(LocalizedText(f"MP_{key.upper()}", title) for key, title, _ in FACTIONS),
        *(LocalizedText(f"WEAPON_{key.upper()}", title) for key, (_, title) in WEAPONS.items()),
    ]
