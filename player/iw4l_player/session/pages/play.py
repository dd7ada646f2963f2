"""The main page, and setting up a match."""

from dataclasses import replace

from iw4l_cache.version import VERSION
from iw4l_player.console.settings import MODES_OWN
from iw4l_player.console.syntax import joined
from iw4l_player.session.interface import Interface
from iw4l_player.session.library import Library, Listed
from iw4l_player.session.pages.settings import choice_row, setting_row
from iw4l_player.session.session import Session
from iw4l_player.sim.rules.mode import MINUTE, mode_named, modes
from iw4l_player.ui.lore import level_of, map_art, map_title
from iw4l_player.ui.menus.rows import Page, Pages, Row, heading, neighbours

pages = Pages()

_GAME_TITLES = {"iw4": "Modern Warfare 2", "iw5": "Modern Warfare 3", "t5": "Black Ops"}
_NO_MAPS = "This cache has no maps. Bake your game with iw4l-bake; `iw4l-bake info` says what went wrong."
_MINUTES = 2, 5, 10, 15, 20, 30
_SCORE_FACTORS = 0.25, 0.5, 1.5, 2


@pages.add("main")
def main(session: Session, *_: str) -> Page:
    rows = [
        Row(listed, joined("menu", name), help=" ".join((build.__doc__ or "").split()))
        for name, (build, listed) in session.companion(Interface).pages.items()
        if listed
    ]
    leave = Row("Quit", "quit")
    if session.match is None:
        return Page("iw4l", [*rows, leave], subtitle=f"Multiplayer  /  version {VERSION}")
    world = session.match.world
    rows = [Row("Resume", "menu off"), *rows, Row("Leave match", "disconnect"), leave]
    return Page(map_title(world.scope), rows, subtitle=world.mode.title)


@pages.add("play", listed="New match")
def play(session: Session, *_: str) -> Page:
    """Choose a map and a mode, and play alone or against bots."""
    library, settings = session.companion(Library), session.settings
    if (chosen := library.chosen) is None:
        return Page("New match", (), empty=_NO_MAPS)
    less, more = neighbours(list(library.maps), chosen.name, "set", "menu_map")
    about = replace(_map_row(chosen), title=map_title(chosen.scope))
    rows = [
        replace(about, label="Start", value="", command=joined("map", chosen.name), help=_summary(session, chosen)),
        heading("Match"),
        replace(about, label="Map", value=about.label, command="menu maps", less=less, more=more),
        choice_row(
            session, "mode", "Mode", {name: mode.title for name, mode in modes().items()}, "How a match is won."
        ),
        *_limit_rows(session),
        heading("Players"),
        setting_row(session, "bots", "Bots"),
        choice_row(session, "bot_skill", "Bot skill", {"1": "Recruit", "2": "Regular", "3": "Veteran"}),
        Row("Your class", "menu classes", settings.player_class.title(), "The weapons and perks that you spawn with."),
    ]
    return Page("New match", rows)


@pages.add("maps")
def maps(session: Session, *_: str) -> Page:
    library, rows, game = session.companion(Library), [], ""
    for listed in sorted(library.maps.values(), key=lambda each: (each.scope.game, map_title(each.scope))):
        if listed.scope.game != game:
            game = listed.scope.game
            rows.append(heading(_GAME_TITLES.get(game, game)))
        command = f"{joined('set', 'menu_map', listed.name)}; menu back; menu play"
        rows.append(replace(_map_row(listed), command=command, chosen=listed == library.chosen))
    return Page("Maps", rows, searchable=True, empty=_NO_MAPS)


def _map_row(listed: Listed) -> Row:
    scope = listed.scope
    return Row(map_title(scope), value=listed.name, help=level_of(scope).description, picture=map_art(scope))


def _summary(session: Session, listed: Listed) -> str:
    bots = session.settings.bots
    company = "alone" if not bots else "with one bot" if bots == 1 else f"with {bots} bots"
    return f"{_mode_title(session)} on {map_title(listed.scope)}, {company}."


def _mode_title(session: Session) -> str:
    name = session.settings.mode
    return modes()[name].title if name in modes() else name


def _limit_rows(session: Session) -> list[Row]:
    name = session.settings.mode
    rules = mode_named(name if name in modes() else "dm").rules
    score, minutes = rules["score_limit"], rules["time_limit"] / MINUTE
    scores = {str(limit): str(limit) for limit in (max(round(score * factor), 1) for factor in _SCORE_FACTORS)}
    times = {str(limit): f"{limit} minutes" for limit in _MINUTES}
    own = str(MODES_OWN)
    return [
        choice_row(
            session, "score_limit", "Score limit", {own: f"Usual ({score})", **scores, "0": "None"},
            "The score that wins. In a mode with rounds, it counts rounds won.",
        ),
        choice_row(
            session, "time_limit", "Time limit", {own: f"Usual ({minutes:g} min)", **times, "0": "None"},
            "Of the match, or of each round. Alone on a map you have no limit unless you choose one.",
        ),
    ]  # fmt: skip
