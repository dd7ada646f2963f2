import msgspec
import numpy as np
import pytest

from iw4l_cache.records.collision import Contents, DynamicEntity, PropKind
from iw4l_cache.records.entities import GLASS_PANE, Glass, GlassKind
from iw4l_cache.records.model import COLLISION_SURFACE
from iw4l_cache.records.weapon import Weapon
from iw4l_player.sim.bodies.stand_in import stand_in_model
from iw4l_player.sim.events import Kind
from iw4l_player.sim.inputs import Button, Verb
from iw4l_player.sim.terms import MAX_LOOSE_PROPS, Status, Streak, Wear
from iw4l_player.sim.views import scenery
from iw4l_player.sim.views.loose import LooseThings
from tests.player.sim.yard import Game, box, entity


def dummy(name):
    """A model that shots can hit."""
    model = stand_in_model(0)
    corners = model.lods[0].vertices["position"][model.lods[0].triangles]
    surface = np.array([(0, len(corners), model.mins, model.maxs, 0, Contents.SOLID, 0)], COLLISION_SURFACE)
    return msgspec.structs.replace(model, name=name, collision_surfaces=surface, collision_triangles=corners)


def test_glass_cracks_lets_shots_through_and_stops_players_until_it_shatters():
    pane = np.array([((100, 0, 50), (0, 0.7071, 0, 0.7071), (0, 0), 0, 3, 0)], GLASS_PANE)
    glass = Glass("yard", (GlassKind("", "", 0.5, (1, 0), (0, 1)),), pane, np.array([(0, 0), (9, 0), (0, 9)], "f4"))
    game = Game(box((100, -99, 0), (101, 99, 99), "glass", contents=Contents.GLASS, glass=0), assets=[glass])
    player, target = game.join((0, 0, 0), pitch=3, primary="pistol_mp"), game.join((200, 0, 0))
    game.press(player, Button.ATTACK)
    game.hold(player, forward=1)
    game.run(1000)
    assert (target.health, player.origin.x < 85, list(scenery.broken_panes(game.world, game.state))) == (70, True, [0])
    game.press(player, Button.MELEE)
    game.run(500)
    assert [event.detail for event in game.heard(Kind.GLASS)] == [0, 1]
    assert player.origin.x > 120 and list(scenery.broken_panes(game.world, game.state)) == [1]


def test_a_shot_barrel_burns_blows_up_and_takes_its_neighbours_along():
    barrels = [entity("script_model", (x, 0, 0), model="barrel", targetname="explodable_barrel") for x in (600, 750)]
    game = Game(entities=barrels, assets=[dummy("barrel"), dummy("com_barrel_piece")])
    shooter, bystander = game.join((0, 0, 0), pitch=1, primary="pistol_mp"), game.join((800, 50, 0))
    key = scenery.fixed_key(game.state)
    for _ in range(4):
        game.press(shooter, Button.ATTACK)
        game.run(100)
    assert game.state.scenery.destructibles[0].wear == Wear.BURNING
    game.run(4000)
    assert (bystander.status, shooter.kills) == (Status.DEAD, 1)
    assert [thing.model for thing in scenery.fixed(game.world, game.state)] == ["com_barrel_piece"] * 2
    assert scenery.fixed_key(game.state) != key


def test_a_predator_is_drawn_for_all_but_its_pilot():
    game = Game(assets=[dummy("rocket"), Weapon("remotemissile_projectile_mp", {"projectileModel": "rocket"})])
    pilot, other = game.join(), game.join()
    game.order(Verb.GIVE_STREAK, pilot, value=Streak.PREDATOR)
    game.press(pilot, Button.STREAK)
    assert [len(LooseThings(game.world).place(game.state, game.state, 1, who.id)) for who in (pilot, other)] == [0, 1]


def test_props_fly_when_shot_and_come_to_rest_or_break():
    props = tuple(
        DynamicEntity(kind, (x, 0, 0), (0, 0, 0, 1), "crate", health=20)
        for kind, x in ((PropKind.CLUTTER, 200), (PropKind.DESTRUCTIBLE, 300))
    )
    game = Game(props=props, assets=[dummy("crate")])
    player = game.join((0, 0, 0), pitch=5)
    assert len(scenery.fixed(game.world, game.state)) == 2
    game.press(player, Button.ATTACK)
    game.run(4000)
    (lying,) = LooseThings(game.world).place(game.state, game.state, 1)
    loose = game.state.scenery.props[0]
    assert loose.centre.x > 230 and loose.velocity == (0, 0, 0) and abs(lying.axes[2, 2]) < 0.05
    assert [event.value for event in game.heard(Kind.PROP_BROKEN)] == [1]
    assert not scenery.fixed(game.world, game.state)


@pytest.mark.parametrize(("grenade", "moved"), [("frag_grenade_mp", MAX_LOOSE_PROPS), ("flash_grenade_mp", 0)])
def test_no_prop_vanishes_when_a_blast_meets_more_than_can_be_loose(grenade, moved):
    cans = tuple(DynamicEntity(PropKind.CLUTTER, (x, 0, 0), (0, 0, 0, 1), "can") for x in range(50))
    game = Game(props=cans, assets=[dummy("can")])
    player = game.join((0, 0, 0), pitch=85, lethal=grenade)
    game.press(player, Button.LETHAL)
    game.run(3500)
    assert game.heard(Kind.EXPLOSION)
    assert game.state.scenery.props.rows["present"].sum() == moved
    assert len(scenery.fixed(game.world, game.state)) == len(cans) - moved
