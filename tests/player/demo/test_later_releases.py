"""A demo must play in every later release, whatever that has done to the state, the weapons and the rules."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import msgspec
import pytest

import iw4l_player
from iw4l_cache.errors import Iw4lError
from iw4l_cache.records.collision import DynamicEntity, PropKind
from iw4l_cache.records.weapon import Weapon
from iw4l_player.demo.blocks import DEMO_FORMAT
from iw4l_player.demo.file import Demo, DemoFile
from iw4l_player.demo.header import enums_today, fields_today
from iw4l_player.demo.verification import verify
from iw4l_player.sim.events import Kind
from iw4l_player.sim.inputs import Button
from iw4l_player.sim.state import held_slot
from iw4l_player.sim.views import scenery
from iw4l_player.sim.world import World
from tests.commands import run
from tests.player.demo.recording import record, specimen_path, specimen_scope, story
from tests.player.sim.test_scenery import dummy
from tests.player.sim.yard import GUN, Game, entity, yard_scope

EVERY_FORMAT = pytest.mark.parametrize("version", range(1, DEMO_FORMAT + 1))


@EVERY_FORMAT
def test_the_specimen_plays(version):
    told = story(version)
    assert told["players"] == [["Player 0", 1, 0, "rifle_mp", -1], ["Target", 0, 1, "rifle_mp", 0]]
    assert told["animated"]
    assert 100 < told["walked"] < 200 and told["events"]["KILL"] == 1 and told["events"]["FIRE"] > 3


@EVERY_FORMAT
def test_no_field_or_number_of_the_specimen_has_lost_its_meaning(version):
    """Whoever renames a field or renumbers an enum has to translate old demos first, and then say so here."""
    header = DemoFile(specimen_path(version)).header
    for name, members in header.enums.items():
        assert members.items() <= enums_today()[name].items()
    for struct, fields in header.fields.items():
        assert {field.path for field in fields} <= {field.path for field in fields_today()[struct]}


def test_the_specimen_plays_after_a_release_has_rebuilt_the_state(tmp_path):
    later = tmp_path / "iw4l_player"
    shutil.copytree(Path(iw4l_player.__file__).parent, later, ignore=shutil.ignore_patterns("__pycache__"))

    def edit(module, pattern, replacement):
        text, count = re.subn(pattern, replacement, (later / module).read_text("utf-8"), flags=re.MULTILINE)
        assert count, pattern
        (later / module).write_text(text, "utf-8")

    def shifted(kinds):
        members = re.sub(r"= ([1-9]\d*)", lambda number: f"= {int(number[1]) + 1}", kinds[0])
        return members.replace("NONE = 0", "NONE = 0\n    TAUNT = 1")

    edit("sim/state.py", r"^class (Player|Event)\(Struct\):\n", r"\g<0>    armour: f32\n    rival: Somebody\n")
    edit("sim/state.py", r"^    fatigue: .*\n", "")
    edit("sim/state.py", r"^    kills: i16", "    kills: i32")
    edit("sim/terms.py", r"^MAX_PLAYERS = \d+", "MAX_PLAYERS = 24")
    edit("sim/terms.py", r"^MAX_MISSILES = \d+", "MAX_MISSILES = 20")
    edit("sim/terms.py", r"PREDATOR, AIRSTRIKE = range", "AIRSTRIKE, PREDATOR = range")
    edit("sim/events.py", r"^class Kind\([\s\S]*?^class ", shifted)

    script = (
        "from tests.player.demo.recording import story; from iw4l_player.sim import events, state; import json;"
        "print(json.dumps([story(1), int(events.Kind.KILL), len(state.State().players)]))"
    )
    path = os.pathsep.join([str(tmp_path), *sys.path])
    told, *changed = json.loads(run([sys.executable, "-c", script], env=os.environ | {"PYTHONPATH": path}).stdout)
    assert changed == [Kind.KILL + 1, 24]
    assert told == story(1)


def test_a_cache_may_have_gained_weapons():
    world = World(specimen_scope().plus([Weapon("ak47_mp", GUN)]))
    demo = Demo(DemoFile(specimen_path(1)), world)
    weapon = held_slot(demo.film.state_at(demo.film.end).players[0]).weapon
    assert weapon == world.arsenal.number("rifle_mp") != World(specimen_scope()).arsenal.number("rifle_mp")
    assert demo.missing_weapons == []


def test_a_demo_verifies_although_its_weapons_have_other_numbers(tmp_path):
    game = Game()
    game.hold(game.join((0, 0, 0)), Button.ATTACK, forward=1)
    record(tmp_path / "demo", game, 70, lambda: None)
    assert verify(Demo(DemoFile(tmp_path / "demo"), World(yard_scope(assets=[Weapon("ak47_mp", GUN)])))) == 70


def test_a_weapon_that_is_gone_leaves_empty_hands(tmp_path):
    game = Game(assets=[Weapon("ak47_mp", GUN)])
    game.join((0, 0, 0), primary="ak47_mp", secondary="pistol_mp")
    record(tmp_path / "demo", game, 10, lambda: None)
    demo = Demo(DemoFile(tmp_path / "demo"), world := World(yard_scope()))
    slots = demo.film.state_at(demo.film.end).players[0].hands.slots
    assert [world.arsenal.name(slot.weapon) for slot in slots][:2] == ["", "pistol_mp"]
    assert demo.missing_weapons == ["ak47_mp"]


@pytest.mark.parametrize(("then", "now"), [((), ("drum", "can")), (("drum", "can"), ())])
def test_the_same_things_break_when_more_or_fewer_can(tmp_path, then, now):
    def scope(more):
        barrels = [
            entity("script_model", origin, model=model, targetname="explodable_barrel")
            for model, origin in (("drum", (0, 2000, 0)), ("barrel", (600, 0, 0)))
        ]
        props = (
            DynamicEntity(PropKind.CLUTTER, (0, -2000, 0), (0, 0, 0, 1), "can"),
            DynamicEntity(PropKind.CLUTTER, (650, 60, 0), (0, 0, 0, 1), "crate"),
        )
        models = map(dummy, ("barrel", "com_barrel_piece", "crate", *more))
        return yard_scope(entities=barrels, props=props, assets=list(models))

    game = Game(scope=scope(then))
    game.join((0, 0, 0), pitch=1)
    game.run(1000)
    game.hold(game.state.players[0], Button.ATTACK)
    record(tmp_path / "demo", game, 100, lambda: None)

    film = Demo(DemoFile(tmp_path / "demo"), world := World(scope(now))).film
    film.frame(film.start, 0, "")
    frame = film.frame(film.end, 0, "")
    assert sorted(thing.model for thing in scenery.fixed(world, frame.after)) == sorted(["com_barrel_piece", *now])
    loose = [world.layout.props[prop.prop].model for prop in frame.after.scenery.props if prop.present]
    assert loose == ["crate"]
    assert {event.value for event in frame.events if event.kind == Kind.WEAR} == {len(now) // 2}


def with_a_stronger_rifle(scope):
    rifle = scope.get(Weapon, "rifle_mp")
    return scope.plus([msgspec.structs.replace(rifle, fields=rifle.fields | {"damage": 41})])


def test_a_converter_may_have_corrected_what_it_reads_from_the_same_install(tmp_path):
    scope = specimen_scope()
    scope.install_hash = "0123456789abcdef"
    record(tmp_path / "demo", Game(scope=scope), 10, lambda: None)
    assert Demo(DemoFile(tmp_path / "demo"), World(with_a_stronger_rifle(scope))).film.end == 10


def test_a_changed_weapon_is_other_content():
    with pytest.raises(Iw4lError, match=r"other content.*differs in its weapons, such as rifle_mp\."):
        Demo(DemoFile(specimen_path(1)), World(with_a_stronger_rifle(specimen_scope())))
