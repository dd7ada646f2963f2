"""The two files by which the game chooses among the soldiers' animations."""

from collections.abc import Iterable

from iw4l_cache.records.text import RawFile

# The conditions for each ending of a clip's name. The rifle's, which has none, comes last.
_GRIPS = {"_pistol": ["playerAnimType pistol"], "_RPG": ["playerAnimType rocketlauncher"], "": []}
_SIDESTEPS = {"left": ["strafing left"], "right": ["strafing right"]}
_STANCES = {"prone": "movetype lying", "crouch": "movetype crouched"}
_DEFINES = """DEFINES

set movetype lying = idleprone AND walkprone AND walkpronebk
set movetype crouched = idlecr AND walkcr AND walkcrbk AND runcr AND runcrbk
set movetype running = run AND sprint
"""

Item = tuple[list[str], str]  # Conditions, and the clip that they choose.


def _for_each_grip(items: Iterable[Item], plain: str = "") -> list[Item]:
    return [
        ([*grip, *conditions], clip + (ending or plain))
        for conditions, clip in items
        for ending, grip in _GRIPS.items()
    ]


def _idle(stance: str) -> list[Item]:
    return _for_each_grip([(["weapon_position ads"], f"pb_{stance}_ads"), ([], f"pb_{stance}_alert")])


def _moving(pattern: str, straight: str) -> list[Item]:
    sidesteps = [(conditions, pattern.format(side)) for side, conditions in _SIDESTEPS.items()]
    return _for_each_grip([*sidesteps, ([], straight)])


def _states() -> dict[str, list[Item]]:
    states = {"idle": _idle("stand"), "idlecr": _idle("crouch"), "idleprone": _for_each_grip([([], "pb_prone_aim")])}
    for movetype, pattern in (
        ("walk", "pb_stand_shoot_walk_{}"),
        ("run", "pb_combatrun_{}_loop"),
        ("walkcr", "pb_crouch_run_{}"),
        ("runcr", "pb_crouch_run_{}"),
    ):
        states[movetype] = _moving(pattern, pattern.format("forward"))
        states[f"{movetype}bk"] = _moving(pattern, pattern.format("back"))
    return states | {
        "walkprone": _moving("pb_prone_crawl_{}", "pb_prone_crawl"),
        "walkpronebk": _moving("pb_prone_crawl_{}", "pb_prone_crawl_back"),
        "sprint": _for_each_grip([([], "pb_sprint")]),
        "climbup": [([], "pb_climbup")],
        "climbdown": [([], "pb_climbdown")],
    }


def _events() -> dict[str, list[Item]]:
    lying, crouched, running = [_STANCES["prone"]], [_STANCES["crouch"]], ["movetype running"]
    shots = [(lying, "prone"), (["weapon_position ads"], "ads"), (crouched, "crouch"), ([], "stand")]
    return {
        "fireweapon": [
            (["weaponclass grenade"], "pt_stand_grenade_throw"),
            (["weaponclass throwingknife"], "pt_stand_grenade_throw"),
            *_for_each_grip([(conditions, f"pt_{stance}_shoot") for conditions, stance in shots], "_auto"),
        ],
        "reload": _for_each_grip([(lying, "pt_reload_prone"), ([], "pt_reload_stand")], "_auto"),
        "knife_melee": [([], "pt_melee_knife")],
        "dropweapon": [([], "pt_stand_putaway")],
        "raiseweapon": [([], "pt_stand_pullout")],
        "jump": [(running, "pb_runjump_takeoff"), ([], "pb_standjump_takeoff")],
        "jumpbk": [([], "pb_standjump_takeoff")],
        "land": [(running, "pb_runjump_land"), ([], "pb_standjump_land")],
        "death": [
            (lying, "pb_prone_death_quickdeath"),
            (crouched, "pb_crouch_death_flip"),
            (running, "pb_death_run_forward_crumple"),
            ([], "pb_stand_death_legs"),
        ],
    }


def _block(title: str, lines: Iterable[str]) -> list[str]:
    return [title, "{", *(f"\t{line}" for line in lines), "}"]


def _sections(sections: dict[str, list[Item]]) -> list[str]:
    lines = []
    for title, items in sections.items():
        choices = []
        for conditions, clip in items:
            part = "torso" if clip.startswith("pt_") else "both"
            choices += _block(", ".join(conditions) or "default", [f"{part} {clip}"])
        lines += _block(title, choices)
    return lines


def body_scripts(clip_names: list[str]) -> list[RawFile]:
    states = _block("STATE COMBAT", _sections(_states()))
    script = [_DEFINES, "ANIMATIONS", "", *states, "", "EVENTS", "", *_sections(_events()), ""]
    torso = [name for name in clip_names if name.startswith("pt_")]
    tree = [*_block("torso", torso), *_block("legs", (name for name in clip_names if name not in torso)), ""]
    return [
        RawFile.of("mp/playeranim.script", "\n".join(script)),
        RawFile.of("animtrees/multiplayer.atr", "\n".join(tree)),
    ]
