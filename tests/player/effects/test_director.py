"""Matches in a yard that has no effects but those given here, and in the sample."""

import numpy as np
import pytest
from pytest import approx

from iw4l_cache.errors import Iw4lError
from iw4l_cache.records.collision import SURFACE_TYPES, Contents
from iw4l_cache.records.effect import FOREVER, ImpactTable, Spawning, Tracer
from iw4l_cache.records.entities import GLASS_PANE, Glass, GlassKind
from iw4l_cache.records.level import Level, PlacedEffect
from iw4l_cache.records.weapon import Weapon
from iw4l_cache.space import quaternion_from_axes
from iw4l_player.effects.stand_ins import HOLE, PUFF, STREAK, stand_ins
from iw4l_player.render.scene import Show
from iw4l_player.session.free_eye import FreeEye
from iw4l_player.session.picture import Picture
from iw4l_player.sim.events import Kind
from iw4l_player.sim.inputs import Button
from iw4l_player.sim.terms import Wear
from iw4l_player.sim.views.frame import Frame
from tests.player.effects.benches import GREEN, RED, WALL_X, area, effect, element, yard
from tests.player.sessions import Driver
from tests.player.sim.yard import GUN, Game, box

OVERHEAD = FreeEye(np.array([-200.0, 0, 150]), 0, 10, 150)
LONE_BARREL = 4  # Of the sample.
MARKER = effect("marker", element(visual=GREEN.name))


class Watched(Game):
    def __init__(self, *assets, scope=None, **contents):
        super().__init__(scope=scope or yard(*assets, **contents))
        self.picture, self._shown = Picture(self.world), 0
        self.me = self.join(None if scope else (0, 0, 0), primary="m4_mp" if scope else "rifle_mp")

    def see(self, material, eye=OVERHEAD, cut=False):
        events, self._shown = self.events[self._shown :], len(self.events)
        frame = Frame(self.world, self.state, self.state, 1.0, self.me.id, events, cut=cut)
        self.picture.compose(frame, (400, 300), 65, None, eye, ())
        quads, stage = self.picture.scene.quads[: self.picture.scene.quad_count], self.picture.stage
        if material:
            handle = stage.material(material, stand_ins() if material.startswith("stand-in") else None)
            quads = quads[quads["material"] == handle]
        return quads.copy()

    def fire(self):
        self.hold(self.me, Button.ATTACK)
        self.tick()
        self.hold(self.me)


def centers(quads):
    return quads["corners"].mean(axis=1)


def test_without_any_effects_a_shot_still_shows_where_it_went():
    game = Watched()
    game.fire()
    game.run(100)
    game.fire()
    streak, hit = game.see(STREAK), tuple(game.heard(Kind.IMPACT)[0].origin)
    assert len(streak) == 4 and streak["corners"][..., 0].min() == approx(24, abs=0.1)
    assert np.abs(centers(game.see(PUFF)) - hit).max() < 15
    game.run(3000)
    assert len(game.see(None)) == len(game.see(HOLE)) > 0
    assert np.abs(game.see(HOLE)["corners"] - hit).max() < 4
    assert len(game.see(None, cut=True)) == 0


def test_the_impact_table_and_the_weapon_choose_effects_and_tracers():
    row = ["absent"] * 35
    row[SURFACE_TYPES.index("concrete")], row[31 + 2] = "marker", "headshot"
    assets = (
        *(MARKER, effect("headshot", element()), ImpactTable("default", {"bullet_large": tuple(row)})),
        Tracer("slow", GREEN.name, 1, 1000.0, 40.0, 2.0, ((1.0, 0.0, 0.0, 1.0),) * 5),
        Weapon("rifle_mp", GUN | {"impactType": "bullet_large", "tracerType": "slow", "penetrateType": "none"}),
    )
    game = Watched(*assets)
    game.fire()
    game.see(None)
    game.run(102)
    marker, *tracer = game.see(GREEN.name)
    assert marker["corners"].mean(axis=0) == approx((WALL_X, 0, game.me.eye), abs=0.3)
    assert area(np.array(tracer)) == approx(80, abs=1) and tracer[0]["corners"][0, 0] == approx(166, abs=0.5)

    victim = game.join((150, 0, 0), yaw=180)
    game.aim(game.me, (150, 0, victim.eye + 3))
    game.fire()
    assert centers(game.see(RED.name))[:, 0] == approx([150], abs=12)


def test_the_maps_own_effects_have_been_running_and_repeat():
    rising = {"spawning": Spawning.LOOPING, "interval_ms": 250, "count": (FOREVER, 0)}
    placed = (
        PlacedEffect("smoke", (100, 0, 50), delay=-100.0),
        PlacedEffect("marker", (100, 50, 50), delay=2.0, interval=3.0),
        PlacedEffect("absent", (0, 0, 0)),
    )
    game = Watched(MARKER, effect("smoke", element(**rising)), level=Level("yard", effects=placed))
    seen = []
    for time in 400, 2500, 3500, 5500, 62_500:
        game.run(time - game.state.time)
        seen.append((len(game.see(RED.name, cut=time == 5500)), len(game.see(GREEN.name))))
    assert seen == [(4, 0), (4, 1), (4, 0), (4, 1), (4, 1)]


def test_a_rocket_first_seen_in_flight_has_its_trail_and_then_scorches_the_wall():
    game = Watched()
    game.give(game.me, "rpg_mp")
    game.run(1500)
    game.fire()
    game.run(150)
    trail, rocket = centers(game.see(PUFF))[:, 0], game.state.missiles[0].origin.x
    assert trail.min() < 60 and trail.max() == approx(rocket, abs=20) and rocket > 200
    game.run(6000)
    assert area(game.see(HOLE)) > 90 * 90 and len(game.see(PUFF)) == 0


def test_smoke_hangs_where_the_state_has_a_cloud_even_after_a_seek():
    game = Watched()
    cloud = game.state.clouds[0]
    cloud.origin, cloud.until = (100, 0, 40), game.state.time + 7000
    puffs = game.see(PUFF)
    assert len(puffs) > 20 and np.abs(centers(puffs).mean(axis=0)[:2] - (100, 0)).max() < 50
    assert game.see(PUFF, cut=True)["corners"].sum() == approx(puffs["corners"].sum())
    game.run(9500)
    assert len(game.see(PUFF)) == 0


def test_a_pane_takes_marks_and_then_falls_in_shards():
    panes = np.array([((100, 0, 60), quaternion_from_axes([(0, 1, 0), (0, 0, 1), (1, 0, 0)]), 0, 0, 4, 0)], GLASS_PANE)
    outline = np.float32([(-20, -15), (20, -15), (20, 15), (-20, 15)])
    glass = Glass("yard", (GlassKind(GREEN.name, RED.name, 0.5, (0.1, 0.0), (0.0, 0.1)),), panes, outline)
    game = Watched(glass, boxes=[box((99.5, -20, 45), (100.5, 20, 75), "glass", contents=Contents.GLASS, glass=0)])

    def marks_on_pane():
        return np.count_nonzero(centers(game.see(HOLE))[:, 0] < 101)

    game.fire()
    assert marks_on_pane() > 0
    while not any(event.detail for event in game.heard(Kind.GLASS)):
        game.run(100)
        game.fire()
    assert marks_on_pane() == 0 and area(game.see(RED.name)) == approx(40 * 30)
    game.run(1200)
    fallen = game.see(RED.name)["corners"]
    assert len(fallen) > 30 and 0 < fallen[..., 2].min() <= fallen[..., 2].max() < 1 and fallen[..., 0].mean() > 110
    game.run(2500)
    assert len(game.see(RED.name)) == 0


def test_flashes_sit_on_the_muzzle_in_first_and_third_person(sample):
    game = Watched(scope=sample)
    game.run(1000)
    game.see(None, eye=None)
    game.fire()
    quads, scene = game.see(None, eye=None), game.picture.scene
    in_hands = centers(quads[quads["show"] == Show.FIRST_PERSON]) - game.picture.hands.tag("tag_flash")[0]
    assert len(in_hands) and np.linalg.norm(in_hands, axis=1).max() < 20
    brass = scene.placed[scene.placed_count - 1]["origin"]
    assert brass == approx(game.picture.hands.tag("tag_brass")[0], abs=1)

    game.run(1000)
    game.fire()
    quads = game.see(None, eye=FreeEye(np.add(tuple(game.me.origin), (0, 0, 150)), 0, 89, 120))
    muzzle = game.picture.bodies.tag(game.me.id, "tag_flash")[0]
    assert not quads["show"].any() and np.linalg.norm(centers(quads) - muzzle, axis=1).min() < 8
    assert np.linalg.norm(scene.lights["origin"][: scene.light_count] - muzzle, axis=1).min() < 25


def test_a_barrel_burns_for_as_long_as_the_state_says(sample):
    game = Watched(scope=sample)
    center = np.array(tuple(game.world.tables.explosives[0].centre))

    def flames(wear):
        game.state.scenery.destructibles[0].wear = wear
        for _ in range(2):
            game.run(2500)
            quads = game.see(None, eye=FreeEye(center + np.array([0, 0, 300]), 0, 89, 90))
        return np.count_nonzero(np.linalg.norm(centers(quads) - center, axis=1) < 40)

    assert flames(Wear.INTACT) == 0 and flames(Wear.SMOKING) > 1 and flames(Wear.BURNING) > 3
    flames(Wear.WRECKED)
    assert flames(Wear.WRECKED) == 0


def test_a_wreck_keeps_no_marks_on_the_shape_that_it_had(sample):
    game = Watched(scope=sample)
    center = np.array(tuple(game.world.tables.explosives[LONE_BARREL].centre))
    eye, playing = FreeEye(center + np.array([0, 0, 100]), 0, 89, 90), game.picture.effects.playing

    def marks_on_lid():
        playing.play(playing.library.effect(stand_ins(), "explosion"), game.state.time, center + np.array([0, 0, 20]))
        game.tick()
        return np.count_nonzero(np.linalg.norm(centers(game.see(HOLE, eye)) - center - (0, 0, 20), axis=1) < 15)

    assert marks_on_lid() > 0
    game.state.scenery.destructibles[LONE_BARREL].wear = Wear.WRECKED
    assert marks_on_lid() == 0


def test_the_fx_command_and_the_same_script_give_the_same_picture(sample_cache):
    def picture(command):
        with Driver(sample_cache) as driver:
            return driver.pixels(f"map mp_sample; camera 0 0 3000 0 0; {command}; wait 150ms").astype(int)

    first, again, without = (picture(command) for command in ["fx iw4:explosions/grenade 200 0 2980"] * 2 + ["wait 0t"])
    assert (first == again).all()
    assert (np.abs(first - without).max(axis=2) > 40).mean() > 0.02
    with pytest.raises(Iw4lError, match="explosions/grenade"):
        picture("fx explosions/granade 0 0 0")
