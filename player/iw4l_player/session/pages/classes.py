"""Choosing a class, and editing its weapons and perks."""

from dataclasses import replace

from iw4l_cache.errors import Iw4lError
from iw4l_cache.records.weapon import Weapon
from iw4l_player.console.syntax import joined
from iw4l_player.session.classes import EMPTY, SLOTS, WEAPON_SLOTS, Classes
from iw4l_player.session.library import Library
from iw4l_player.session.session import Session
from iw4l_player.sim.rules.classes import PERK_TITLES
from iw4l_player.sim.weapons.arsenal import Arsenal
from iw4l_player.sim.weapons.definitions import class_of
from iw4l_player.ui.lore import perk_art, weapon_art, weapon_title
from iw4l_player.ui.menus.rows import Page, Pages, Row, heading

pages = Pages()

_SLOT_TITLES = dict(
    zip(SLOTS, ("Primary", "Secondary", "Lethal", "Tactical", "Perk 1", "Perk 2", "Perk 3"), strict=True)
)
_KINDS = {
    "rifle": "Assault rifles", "smg": "Submachine guns", "mg": "Machine guns", "sniper": "Sniper rifles",
    "spread": "Shotguns", "pistol": "Handguns", "rocketlauncher": "Launchers", "grenade": "Launchers",
}  # fmt: skip
_PERKS = {
    "marathon": "Sprint without tiring.",
    "fastreload": "Reload faster.",
    "scavenger": "Take ammunition from the fallen.",
    "bulletdamage": "Bullets do more damage.",
    "explosivedamage": "Explosives do more damage.",
    "lightweight": "Move faster.",
    "hardline": "Streaks take one kill less.",
    "coldblooded": "No UAV can find you.",
    "extendedmelee": "Your knife reaches farther.",
    "bulletaccuracy": "Tighter spread from the hip.",
    "heartbreaker": "Your footsteps are silent.",
}
# What fills a gauge.
_DEADLY, _FAR, _QUICKEST_MS, _LARGE_CLIP = 100, 2500, 55, 100


@pages.add("classes", listed="Class")
def class_list(session: Session, *_: str) -> Page:
    """The weapons and perks that you spawn with."""
    arsenal = session.companion(Library).arsenal
    classes, uses, edits = Classes(session.profile, arsenal), [], []
    for name in classes.names:
        carried = [_about(arsenal, *item) for item in classes.slots(name).items() if item[1] != EMPTY]
        summary = "\n".join(row.label for row in carried)
        row = Row(name.title(), help=summary, picture=carried[0].picture if carried else None)
        uses.append(replace(row, command=f"menu back; {joined('class', name)}", chosen=name == classes.chosen))
        edits.append(replace(row, command=joined("menu", "class", name)))
    subtitle = "A change takes effect when you next spawn" if session.match else ""
    return Page("Class", [heading("Spawn as"), *uses, heading("Edit"), *edits], subtitle=subtitle)


@pages.add("class")
def class_editor(session: Session, name: str = "", slot: str = "", family: str = "", *_: str) -> Page:
    arsenal = session.companion(Library).arsenal
    classes = Classes(session.profile, arsenal)
    name, slot = name.lower() or classes.chosen, slot.lower()
    if name not in classes.names or slot not in ("", *SLOTS):
        raise Iw4lError(f"Usage: menu class [{'|'.join(classes.names)} [{'|'.join(SLOTS)}]]")
    if slot:
        return _choices(arsenal, classes, name, slot, family)
    rows = []
    for each, choice in classes.slots(name).items():
        about = _about(arsenal, each, choice)
        command = joined("menu", "class", name, each)
        rows.append(replace(about, label=_SLOT_TITLES[each], value=about.label, title=about.label, command=command))
    rows.insert(len(WEAPON_SLOTS), heading("Perks"))
    return Page(name, [heading("Weapons"), *rows], subtitle="Changes are saved as you make them")


def _choices(arsenal: Arsenal, classes: Classes, name: str, slot: str, family: str) -> Page:
    """A game has some fifty guns, each in dozens of forms: the guns are one page, and each one's forms another."""
    current, options = classes.slots(name)[slot], classes.options(slot)
    families = _families(options)

    def pick(choice: str) -> Row:
        steps = ["menu back"] * (2 if family else 1)
        command = "; ".join([*steps, joined("menu", "class", name), joined("class", name, slot, choice)])
        return replace(_about(arsenal, slot, choice), command=command, chosen=choice == current)

    if family:
        rows = [replace(pick(choice), value=_attachments(choice, family)) for choice in families.get(family, ())]
        return Page(rows[0].label if rows else family, rows, searchable=True)
    groups: dict[str, list[Row]] = {}
    for plain, forms in families.items():
        row = pick(plain)
        if len(forms) > 1:
            command = joined("menu", "class", name, slot, plain)
            row = replace(row, command=command, value=f"{len(forms)} variants", chosen=current in forms)
        is_gun = slot in WEAPON_SLOTS[:2] and plain != EMPTY
        groups.setdefault(_KINDS[class_of(arsenal.definition(plain))] if is_gun else "", []).append(row)
    rows = [
        row for title in dict.fromkeys(_KINDS.values()) if title in groups for row in (heading(title), *groups[title])
    ]
    rows += [heading("Other")] * bool(rows) + groups[""]
    return Page(_SLOT_TITLES[slot], rows, searchable=slot in WEAPON_SLOTS)


def _words(name: str) -> tuple[str, ...]:
    return tuple(name.lower().removesuffix("_mp").split("_"))


def _families(names: list[str]) -> dict[str, list[str]]:
    """Each name under the shortest that it starts with: ak47_acog_mp under ak47_mp."""
    by_words = {_words(name): name for name in names}
    families: dict[str, list[str]] = {}
    for name in names:
        words = _words(name)
        plain = next(by_words[words[:end]] for end in range(1, len(words) + 1) if words[:end] in by_words)
        families.setdefault(plain, []).append(name)
    return families


def _attachments(name: str, plain: str) -> str:
    return " + ".join(_words(name)[len(_words(plain)) :])


def _about(arsenal: Arsenal, slot: str, choice: str) -> Row:
    if choice == EMPTY:
        return Row("None")
    if slot not in WEAPON_SLOTS:
        picture = perk_art(arsenal.scope(0), choice)
        return Row(PERK_TITLES.get(choice, choice), help=_PERKS.get(choice, ""), picture=picture)
    scope, weapon = arsenal.scope(0), arsenal.scope(0).find(Weapon, choice) or Weapon(choice, {})
    return Row(weapon_title(scope, weapon), picture=weapon_art(scope, weapon), gauges=_gauges(weapon))


def _gauges(weapon: Weapon) -> tuple[tuple[str, float], ...]:
    if weapon.text("weaponType").lower() != "bullet":
        return ()
    cycle = weapon.number("fireTime") + weapon.number("rechamberTime") * weapon.flag("boltAction")
    return (
        ("Damage", weapon.number("damage") * max(weapon.number("shotCount"), 1) / _DEADLY),
        ("Range", weapon.number("minDamageRange") / _FAR),
        ("Fire rate", _QUICKEST_MS / max(cycle, 1)),
        ("Magazine", weapon.number("clipSize") / _LARGE_CLIP),
    )
