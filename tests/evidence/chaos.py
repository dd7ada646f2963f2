"""Seven bots fire rockets around the player."""

import numpy as np

from iw4l_cache.records.entities import Entities, origin_of
from iw4l_player.sim.events import Kind
from iw4l_player.sim.terms import Cause, Status, Wear
from tests.evidence.witness import Check, Witness, start

BOTS, VOLLEYS = 7, 10


def launcher_of(arsenal):
    for name in arsenal.names:
        weapon = arsenal.definition(name)
        if (weapon.text("weaponClass"), weapon.text("inventoryType")) == ("rocketlauncher", "primary"):
            return name
    raise LookupError("This install has no rocket launcher.")


def checks(game, map_name):
    match = start(game, map_name)
    world, me = match.world, match.local
    launcher = launcher_of(world.arsenal)
    spawns = np.array([origin_of(spawn) for spawn in world.scope.only(Entities).spawns()])
    explosives = [np.array(list(each.centre)) for each in world.tables.explosives]
    game.run(f"bot add {BOTS}; bot hold on")

    def probe(match):
        frame = game.session.frame()
        corpses, pickups = match.state.corpses.rows["present"], match.state.pickups.rows["slot"]["weapon"]
        return (frame.watched if not frame.live else -1), np.count_nonzero(corpses), np.count_nonzero(pickups)

    with Witness(game, probe) as witness:
        for volley in range(VOLLEYS):
            # The player stands on something that blows up, and the bots at the spawns around.
            spot = explosives[volley % len(explosives)] + (0, 0, 40) if explosives else spawns[0]
            around = spawns[np.argsort(np.linalg.norm(spawns - spot, axis=1))]
            script = [f"tp {spot[0]} {spot[1]} {spot[2]}"] if match.player.status == Status.ALIVE else []
            for bot, place in zip(match.bots(), around, strict=False):
                x, y, z = spot - place - (0, 0, 100)  # From the eye to the player's feet.
                angles = f"{np.degrees(np.arctan2(y, x))} {np.degrees(np.arctan2(-z, np.hypot(x, y)))}"
                script += [f"bot tp {bot} {place[0]} {place[1]} {place[2]} {angles}", f"bot give {bot} {launcher}"]
            game.run("; ".join(script))
            for bot in match.bots():
                game.session.console.submit(f"bot fire {bot}")  # All at once, and some will not live to.
            game.run("wait 4s")

    killcam, corpses, pickups = np.transpose(witness.seen)
    rockets = [event for event in witness.heard(Kind.EXPLOSION) if world.arsenal.name(event.weapon) == launcher]
    splashes = [event.value for event in witness.heard(Kind.HURT) if event.detail == Cause.EXPLOSION]
    wrecks = [event for event in witness.heard(Kind.WEAR) if event.detail == Wear.WRECKED]
    deaths = [event for event in witness.heard(Kind.KILL) if event.player == me]
    returns = [event.tick for event in witness.heard(Kind.SPAWN) if event.player == me]
    killers = set(killcam[killcam >= 0].tolist())
    yield Check("explosions", len(rockets) >= BOTS, f"{len(rockets)} rockets of {launcher} exploded")
    yield Check("splash", len(set(splashes)) > 2, f"{len(splashes)} hits, with {len(set(splashes))} different damages")
    yield Check("destruction", len(wrecks) > 0, f"{len(wrecks)} of {len(explosives)} barrels and cars wrecked")
    yield Check("death", len(deaths) > 0, f"the player died at ticks {[event.tick for event in deaths]}")
    by_killers = bool(killers) and killers <= {event.other for event in deaths}
    yield Check("killcam", by_killers, f"{(killcam >= 0).sum()} ticks through the eyes of {sorted(killers)}")
    yield Check("respawn", len(returns) > 0, f"the player came back at ticks {returns}")
    yield Check("corpses", corpses.max() > 0, f"up to {corpses.max()} at once")
    yield Check("dropped weapons", pickups.max() > 0, f"up to {pickups.max()} at once")
