"""Matches in a yard where every alias that is asked for by name holds one steady level."""

import numpy as np
from pytest import approx

from iw4l_cache.records.level import Level, PlacedSound
from iw4l_cache.records.sound import Sound, SoundVariant
from iw4l_cache.records.text import StringTable
from iw4l_cache.records.weapon import Weapon
from iw4l_player.audio.mixer import Mixer
from iw4l_player.audio.mixing import RATE
from iw4l_player.audio.soundtrack import Soundtrack
from iw4l_player.render.scene import Camera
from iw4l_player.sim.inputs import Button, Verb
from iw4l_player.sim.space import eye_of
from iw4l_player.sim.terms import TICK
from iw4l_player.sim.views.frame import Frame
from iw4l_player.sim.views.hands import FirstPerson
from tests.player.audio.studio import clip, level
from tests.player.sessions import Driver
from tests.player.sim.yard import GUN, ROCKET, Game, box, yard_scope

NAMES = (
    *("step_run_plr_dirt", "step_run_dirt", "step_run_default", "step_sprint_plr_default", "land_plr_default"),
    *("shot", "shot_plr", "reload", "bullet_small_concrete", "bullet_small_flesh", "whizby", "mp_hit_alert"),
    *("breathing_hurt", "breathing_better", "rocket_explode_default", "ui_mp_timer_countdown"),
)
ASSETS = (
    clip("blip", [0.1] * 200),
    *(Sound(name, (SoundVariant("blip"),)) for name in NAMES),
    *level("whoosh", looping=True),
    Weapon("rifle_mp", GUN | {"fireSound": "shot", "fireSoundPlayer": "shot_plr", "reloadSound": "reload"}),
    Weapon("rpg_mp", ROCKET | {"projectileSound": "whoosh", "impactType": "rocket_explode"}),
)
WALL = box((1000, -500, 0), (1200, 500, 300))


class Heard(Game):
    def __init__(self, *assets, scope=None, boxes=(), **options):
        super().__init__(scope=scope or yard_scope(WALL, *boxes, assets=(*ASSETS, *assets)), **options)
        self.mixer, self.me, self.names, self.blocks = Mixer(), None, [], []
        self._soundtrack = Soundtrack(self.world, self.mixer, FirstPerson(self.world))
        play = self.mixer.play
        self.mixer.play = lambda alias, *rest, **more: (
            play(alias, *rest, **more),
            alias and self.names.append(alias.name),
        )
        self.me = self.join(None if scope else (0, 0, 0), primary="m4_mp" if scope else "rifle_mp")

    def tick(self, cut=False):
        known = len(self.events)
        super().tick()
        if self.me:
            frame = Frame(self.world, self.state, self.state, 1.0, self.me.id, self.events[known:], cut=cut)
            self._soundtrack.hear(frame, Camera(tuple(eye_of(self.me)), (0, self.me.yaw, 0)), True)
            self.mixer.bank.recordings.wait()
            self.blocks.append(self.mixer.render(round(TICK * RATE)))

    def during(self, ms, player=None, buttons=0, **moves):
        """The aliases that are played while a player holds something, and the peak in each ear."""
        self.names, self.blocks = [], []
        self.hold(player or self.me, buttons, **moves)
        self.run(ms)
        self.hold(player or self.me)
        return self.names, np.abs(np.concatenate(self.blocks)).max(axis=0)


def test_footsteps_go_by_surface_gait_and_listener_with_fallbacks():
    game = Heard(boxes=[box((-3000, 1000, 0), (3000, 3000, 4), "wood")])
    other = game.join((0, 200, 0))
    assert set(game.during(1000, forward=1)[0]) == {"step_run_plr_dirt"}
    assert game.during(1000, buttons=Button.SPRINT, forward=1)[0][-1] == "step_sprint_plr_default"
    game.during(600)
    names, (left, right) = game.during(1500, other, forward=1)
    assert set(names) == {"step_run_dirt"} and left > 1.5 * right
    game.teleport(game.me, (0, 2000, 100))
    assert game.during(1000)[0] == ["land_plr_default"]
    assert set(game.during(1000, forward=1)[0]) == {"step_run_default"}


def test_own_and_others_shots_with_their_impacts_and_near_misses():
    game = Heard()
    assert game.during(34, buttons=Button.ATTACK)[0] == ["shot_plr", "bullet_small_concrete"]
    other = game.join((-500, -50, 0))
    names, (left, right) = game.during(34, other, Button.ATTACK)
    assert names == ["shot", "bullet_small_concrete", "whizby"] and right > left
    game.during(200)
    assert game.during(100, other, Button.RELOAD)[0] == ["reload"]
    assert game.during(100, buttons=Button.RELOAD)[0] == []


def test_a_hit_is_signalled_and_a_wound_is_breathed_through():
    game = Heard()
    game.join((200, 0, 0))
    assert {"mp_hit_alert", "bullet_small_flesh"} <= set(game.during(34, buttons=Button.ATTACK)[0])
    game.order(Verb.DAMAGE, game.me, value=80)
    names = game.during(9000)[0]
    assert 4 <= names.count("breathing_hurt") <= 7 and names[-1] == "breathing_better"
    assert names.count("breathing_better") == 1


def test_a_rocket_is_heard_going_away_until_it_explodes():
    game = Heard()
    game.give(game.me, "rpg_mp")
    game.run(1500)
    game.during(150, buttons=Button.ATTACK)
    near, far = game.during(150)[1][0], (game.during(150), game.during(150))[1][1][0]
    assert near > 1.5 * far > 0
    assert game.during(400)[0] == ["rocket_explode_default"]
    assert game.during(200)[1].tolist() == [0, 0]


def test_ambience_is_everywhere_and_the_maps_loops_are_heard_near_them():
    sounds = (
        *(PlacedSound("whoosh", (2000.0 + row, -3000.0, 60.0)) for row in range(60)),
        PlacedSound("whizby", (0, 0, 0), (1.0, 2.0)),
    )
    game = Heard(*level("wind", 0.125, looping=True), Level("yard", ambience="wind", sounds=sounds))
    assert 5 <= game.during(10_000)[0].count("whizby") <= 10
    game.teleport(game.me, (-3000, 0, 0))
    game.tick(cut=True)
    assert game.during(300)[1] == approx([0.125] * 2, abs=1e-4)
    game.teleport(game.me, (2000, -3000, 0))
    assert game.during(300)[1].min() > 0.5
    assert np.count_nonzero(game.mixer.desk.voices.rows["stage"]) == 1 + 12
    game.teleport(game.me, (-3000, 0, 0))
    game.during(3000)
    assert game.during(300)[1] == approx([0.125] * 2, abs=1e-3)


def test_the_last_seconds_are_counted_and_the_music_is_the_factions():
    table = StringTable(
        "mp/factionTable.csv", 8, tuple((side, *[""] * 6, "US_") for side in ("us_army", "opforce_composite"))
    )
    music = *level("US_spawn_music", 0.25, RATE), *level("US_victory_music", 0.5, RATE)
    game = Heard(table, *music, rules={"time_limit": 14_000})
    assert game.during(2000)[1] == approx([0.25] * 2)
    assert game.during(11_500)[0] == ["ui_mp_timer_countdown"] * 10
    assert game.during(1000)[1] == approx([0.5] * 2)


def test_the_samples_reload_plays_each_note_once(sample):
    game = Heard(scope=sample)
    game.run(1500)
    assert game.during(34, buttons=Button.ATTACK)[0][0] == "weap_carbine_fire_plr"
    game.during(300)
    names = game.during(4000, buttons=Button.RELOAD)[0]
    notes = set(game.world.arsenal.weapon(game.me.hands.slots[0].weapon).notetrack_sounds.values())
    assert len(names) == len(set(names)) >= 2 and set(names) <= notes


def test_a_headless_session_opens_no_device(sample_cache, monkeypatch):
    opened = []
    monkeypatch.setattr("iw4l_player.audio.device.Device.__init__", opened.append)
    with Driver(sample_cache) as driver:
        assert driver.pixels("map mp_sample; spawn; press +attack").any()
    assert not opened
