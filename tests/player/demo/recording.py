"""Records demos without a session. Run as a module, it writes the specimen of today's demo format."""

from collections import Counter
from pathlib import Path

from iw4l_cache.records.entities import Entities
from iw4l_cache.records.weapon import Weapon
from iw4l_cache.scope import Scope
from iw4l_player.demo.blocks import DEMO_FORMAT
from iw4l_player.demo.file import SUFFIX, Demo, DemoFile, DemoWriter
from iw4l_player.demo.history import History
from iw4l_player.sim.events import Kind
from iw4l_player.sim.inputs import Button, Verb, add_order
from iw4l_player.sim.state import held_slot, name_of
from iw4l_player.sim.step import step
from iw4l_player.sim.world import World
from tests.player.sim.yard import Game, box, collision_of, entity


def record(path, game, ticks, before_tick, closed=True):
    """Returns a copy of the state after every tick."""
    history = History(game.world, game.state)
    writer = DemoWriter(path, game.world, 0, game.state)
    history.on_reel = writer.add
    states = {}
    for _ in range(ticks):
        before_tick()
        step(game.world, game.state, game.inputs)
        history.add(game.state, game.inputs)
        game.inputs.order_count = 0
        states[game.state.tick] = game.state.copy()
    if closed:
        history.close_reel(game.state)
    writer.close(game.state if closed else None)
    return states


def specimen_scope():
    """The specimens were recorded here, so this must never change."""
    rifle = Weapon(
        "rifle_mp",
        {
            "damage": 40,
            "minDamage": 40,
            "clipSize": 30,
            "startAmmo": 60,
            "maxAmmo": 60,
            "fireTime": 100,
            "minDamageRange": 2000.0,
            "weaponType": "bullet",
            "fireType": "Full Auto",
        },
    )
    floor = collision_of([box((-1000, -1000, -64), (1000, 1000, 0))])
    return Scope.of(
        [floor, Entities("range", (entity("worldspawn"), entity("mp_dm_spawn", (0, 500, 8)))), rifle], map_name="range"
    )


def specimen_path(version):
    return Path(__file__).with_name(f"format{version}{SUFFIX}")


def story(version):
    """What a specimen shows, in words that do not depend on the release that reads it."""
    world = World(specimen_scope())
    film = Demo(DemoFile(specimen_path(version)), world).film
    frames = [film.frame(tick, 0, "") for tick in range(film.start, film.end)]
    players = [player for player in frames[-1].after.players if player.status]
    return {
        "players": [
            [name_of(one), one.kills, one.deaths, world.arsenal.name(held_slot(one).weapon), one.killer]
            for one in players
        ],
        "animated": all(one.pose.legs.clip for one in players),
        "walked": players[0].origin.x,
        "events": Counter(Kind(event.kind).name for frame in frames for event in frame.events),
    }


if __name__ == "__main__":
    game = Game(scope=specimen_scope())
    shooter, target = game.join((0, 0, 0)), game.join((300, 0, 0))
    game.run(4000)
    game.aim(shooter, (300, 0, 50))
    game.hold(shooter, Button.ATTACK, forward=0.5)
    add_order(game.inputs, Verb.RENAME, target.id, "Target")
    record(specimen_path(DEMO_FORMAT), game, 90, lambda: None)
