import math

import numpy as np
import pytest
from pytest import approx

from iw4l_cache.records.effect import (
    ELEMENT,
    FOREVER,
    LOOK,
    TRAIL_EDGE,
    VELOCITY,
    AtlasFlag,
    Effect,
    ElementFlag,
    ElementKind,
    Frame,
    Spawning,
)
from iw4l_cache.store import Store
from iw4l_player.effects import tables
from iw4l_player.effects.births import MAX_DEPTH
from iw4l_player.effects.stand_ins import GLOW, stand_ins
from iw4l_player.render.scene import MAX_QUADS, Camera, Show
from tests.player.effects.benches import GREEN, RED, WALL_HALF, WALL_X, Bench, area, effect, element

LOOP = {"spawning": Spawning.LOOPING, "interval_ms": 100, "count": (FOREVER, 0)}
FALLING = {"gravity": (1, 0), "flags": ElementFlag.COLLIDES, "life_ms": (5000, 0)}
AHEAD = {"frame": Frame.SPAWN, "speeds": ((100, 0, 0),) * 2}


def one(*arguments, **columns):
    return Bench(effect("it", element(*arguments, **columns)))


@pytest.mark.parametrize(
    ("record", "struct"),
    [(ELEMENT, tables.Element), (VELOCITY, tables.Velocity), (LOOK, tables.Look), (TRAIL_EDGE, tables.TrailEdge)],
)
def test_the_kernels_rows_begin_as_the_records_do(record, struct):
    def layout(dtype):
        return [(name, dtype.fields[name][1], dtype[name].itemsize) for name in record.names]

    assert layout(struct.dtype) == layout(record)


def test_position_is_the_integral_of_the_velocity_curve_and_gravity():
    speeds = (0, 0, 0), (200, 0, 0), (0, 0, 0)
    bench = one(frame=Frame.SPAWN, speeds=speeds, life_ms=(2000, 0), gravity=(0.01, 0)).play("it", forward=(0, 1, 0))
    assert bench.centers(500)[0] == approx((0, 25, 99), abs=1e-3)
    assert bench.centers(1500)[0] == approx((0, 175, 91), abs=1e-3)
    assert len(bench.at(2000)) == 0


def test_a_world_frame_ignores_where_the_effect_points():
    bench = one(speeds=((0, 0, 40),) * 2).play("it", forward=(0, 0, -1))
    assert bench.centers(500)[0] == approx((0, 0, 120))


def test_an_offset_frame_leads_away_from_the_effect():
    burst = {"flags": ElementFlag.OFFSET_SPHERE, "offset_radius": (10, 0), "count": (200, 0)}
    offsets = one(**(AHEAD | burst | {"frame": Frame.OFFSET})).play("it").centers(500) - (0, 0, 100)
    assert np.linalg.norm(offsets, axis=1) == approx(np.full(200, 60), abs=1e-3)
    assert np.abs(offsets.mean(axis=0)).max() < 8


def test_a_cylinder_lies_along_the_effect():
    ring = {"flags": ElementFlag.OFFSET_CYLINDER, "offset_radius": (10, 0), "offset_height": (5, 20)}
    x, y, z = (one(count=(50, 0), **ring).play("it").centers(0) - (0, 0, 100)).T
    assert np.hypot(y, z) == approx(np.full(50, 10), abs=1e-3)
    assert 5 <= x.min() < 8 and 22 < x.max() <= 25


def test_size_colour_and_spin_follow_their_curves():
    colors = (200, 100, 0, 255), (0, 100, 200, 55)
    (quad,) = one(sizes=(10, 30), colors=colors, spin=math.pi).play("it").at(500)
    assert quad["colors"].tolist() == [[100, 100, 100, 155]] * 4
    assert quad["corners"][0] == approx((0, 20, 80), abs=1e-3)  # The top left, a quarter turn on.


def test_a_tail_trails_behind_with_its_picture_pointing_ahead():
    rising = {"speeds": ((0, 0, 100),) * 2, "sizes": ((1, 10),) * 2, "flags": ElementFlag.NONUNIFORM_SIZE}
    (quad,) = one(ElementKind.TAIL, **rising).play("it").at(500)
    assert quad["corners"] == approx(np.array([(0, 1, 150), (0, -1, 150), (0, -1, 130), (0, 1, 130)]), abs=1e-3)
    assert quad["uvs"][0].tolist() == [0, 0]


def test_an_oriented_sprite_lies_across_the_effect():
    (quad,) = one(ElementKind.ORIENTED_SPRITE, frame=Frame.SPAWN).play("it", (0, 0, 5), (0, 0, 1)).at(0)
    assert quad["corners"][:, 2] == approx([5] * 4)
    assert np.cross(quad["corners"][3] - quad["corners"][0], quad["corners"][1] - quad["corners"][0])[2] > 0


@pytest.mark.parametrize(
    ("flags", "time", "corner"),
    [
        (0, 0, (0.25, 0)),
        (0, 450, (0.25, 0.5)),
        (0, 850, (0.25, 0)),
        (AtlasFlag.LIMITED_LOOPS, 850, (0.75, 0.5)),
        (AtlasFlag.PLAY_OVER_LIFE, 260, (0.75, 0)),
    ],
)
def test_atlas_frames(flags, time, corner):
    atlas = {"atlas_columns": 4, "atlas_rows": 2, "atlas_start": 1, "atlas_fps": 10, "atlas_loops": 1}
    (quad,) = one(atlas_flags=flags, **atlas).play("it").at(time)
    assert quad["uvs"][[0, 2]].tolist() == [list(corner), [corner[0] + 0.25, corner[1] + 0.5]]


def test_distance_limits_spawning_and_fades():
    assert len(one(spawn_distance=(0, 599)).play("it").at(0)) == 0
    assert one(fade_in_distance=(500, 400)).play("it").at(0)["colors"][0, 0, 3] == 191
    assert one(fade_out_distance=(500, 400)).play("it").at(0)["colors"][0, 0, 3] == 64


def test_the_light_grid_and_the_sun_tint_by_the_lighting_share():
    bench = Bench(effect("it", element(lighting=0.5)), ambient=127).play("it")
    light = math.sqrt((128 / 255) ** 2 + 0.5)  # A white sun reaches half of a puff.
    assert bench.at(0)["colors"][0, 0].tolist() == [round(255 * (1 + light) / 2)] * 3 + [255]


def test_effects_are_drawn_far_to_near_and_their_elements_in_their_order():
    bench = Bench(effect("it", element(sort_order=9), element(visual=GREEN.name, sort_order=2)))
    quads = bench.play("it", (0, 0, 100)).play("it", (200, 0, 100)).play("it", (-200, 0, 100)).at(0)
    assert quads["corners"][:, 0, 0].tolist() == [200, 200, 0, 0, -200, -200]
    assert quads["material"].tolist() == [bench.stage.material(one.name) for one in (GREEN, RED)] * 3


def test_a_loop_keeps_its_interval_and_count():
    bench = one(**(LOOP | AHEAD | {"count": (3, 0), "delay_ms": (50, 0)})).play("it")
    assert sorted(bench.centers(200)[:, 0]) == approx([5, 15])
    assert sorted(bench.centers(900)[:, 0]) == approx([65, 75, 85])
    assert len(bench.at(1250)) == 0 == bench.playing.pools.counts.emitters


def test_what_flies_or_falls_into_view_is_seen_as_soon_as_if_it_had_been_watched():
    narrow = Camera((-600, 0, 100), (0, 0, 0), 10)
    spray = {"count": (30, 0), "origin": ((0, 0, 0), (0, 200, 300)), "gravity": (0.2, 0.6)}
    watched, ignored = (one(speeds=((0, 0, 0), (0, -400, 0)), **spray).play("it", (0, 100, 200)) for _ in "ab")
    seen = 0
    for time in range(0, 1000, 10):
        watched.at(time)
        expected = watched.at(time, narrow)["corners"]
        assert ignored.at(time, narrow)["corners"] == approx(expected)
        seen += len(expected)
    assert seen > 100


def test_the_frame_rate_changes_nothing():
    spray = {"origin": ((0, -30, 0), (0, 60, 60)), "bounce": (0.3, 0.4), "on_impact": "puff", "life_ms": (1500, 900)}
    assets = (effect("it", element(**(LOOP | AHEAD | FALLING | spray))), effect("puff", element(visual=GREEN.name)))
    leap, steps = Bench(*assets).play("it", seed=7), Bench(*assets).play("it", seed=7)
    for time in range(0, 4000, 7):
        steps.at(time)
    ends = [np.sort(bench.centers(4000), axis=0) for bench in (leap, steps)]
    assert len(ends[0]) > 40 and ends[0].tolist() == ends[1].tolist()


def test_a_model_bounces_lower_each_time_and_comes_to_rest():
    bench = one(ElementKind.MODEL, "shell", bounce=(0.5, 0), angular_velocity=((0, 9, 0), (0, 0, 0)), **FALLING).play(
        "it"
    )
    heights = [(bench.at(time), bench.placed["origin"][0, 2])[1] for time in range(0, 3000, 10)]
    assert min(heights) >= 0 and max(heights[55:]) == approx(25, abs=2.5) and heights[-1] < 0.5
    resting = bench.placed.tobytes()
    bench.at(4000)
    assert bench.placed.tobytes() == resting


def test_children_start_on_impact_on_death_and_along_the_way():
    child = effect("child", element(visual=GREEN.name, life_ms=(9000, 0)))
    touchy = FALLING | {"flags": ElementFlag.COLLIDES | ElementFlag.DIES_ON_TOUCH, "on_death": "child"}
    parents = (
        effect("falls", element(on_impact="child", **touchy)),
        effect("dies", element(on_death="child", **AHEAD)),
        effect("emits", element(emitted="child", emit_distance=(30, 0), **AHEAD)),
    )
    assert Bench(child, *parents).play("falls").centers(2000) == approx(np.zeros((1, 3)), abs=0.2)
    assert Bench(child, *parents).play("dies").centers(2000) == approx(np.array([(100, 0, 100)]))
    assert sorted(Bench(child, *parents).play("emits").centers(2000)[:, 0]) == approx([0, 30, 60, 90], abs=0.01)


def test_runners_lights_and_sounds():
    light = element(ElementKind.OMNI_LIGHT, sizes=(200, 0), colors=(255, 0, 51, 255), scale=2)
    runner = element(ElementKind.RUNNER, "bang", delay_ms=(100, 0), origin=((0, 50, 0), (0, 0, 0)))
    bench = Bench(effect("it", runner), effect("bang", light, element(ElementKind.SOUND, "pop"))).play("it")
    bench.at(99)
    assert (bench.scene.light_count, bench.playing.sounds()) == (0, [])
    bench.at(200)
    assert bench.playing.sounds() == [(bench.scope, "pop", (0, 50, 100))]
    assert np.hstack(bench.scene.lights[0].item()) == approx([0, 50, 100, 180, 2, 0, 0.4, 0, 0, 0])
    bench.at(210)
    assert bench.playing.sounds() == []


def test_only_particles_in_the_effects_frame_move_with_an_anchor():
    view_model = {"frame": Frame.EFFECT, "flags": ElementFlag.DRAWN_WITH_VIEW_MODEL}
    bench = Bench(effect("it", element(frame=Frame.SPAWN), element(visual=GREEN.name, **view_model)))
    bench.play("it", anchor=bench.playing.hold("gun", (0, 0, 100), np.eye(3)), first_person=True).at(0)
    bench.playing.hold("gun", (0, 40, 100), np.eye(3))
    quads = bench.at(100)
    assert quads["corners"].mean(axis=1)[:, 1].tolist() == [0, 40]
    assert quads["show"].tolist() == [Show.PLAIN, Show.FIRST_PERSON]
    assert bench.playing.is_needed("gun")
    bench.at(1000)
    assert not bench.playing.is_needed("gun")


def test_a_trail_is_unbroken_up_to_its_anchor_and_stays_when_that_is_let_go():
    bench = one(ElementKind.TRAIL, trail_repeat_distance=100, spawn_distance=(0, 200), **LOOP)
    bench.play("it", anchor=bench.playing.hold("rocket", (0, 0, 100), np.eye(3)))
    for time in range(0, 560, 50):
        bench.playing.hold("rocket", (time / 2, 0, 100), np.eye(3))
        quads = bench.at(time)
    assert area(quads) == approx(275 * 4)
    assert np.ptp(quads["uvs"][..., 0], axis=1).sum() == approx(2.75)  # U runs along it.
    bench.playing.let_go("rocket")
    assert area(bench.at(900)) == approx(250 * 4)
    assert len(bench.at(1600)) == 0


@pytest.mark.parametrize("kind", [ElementKind.CLOUD, ElementKind.SPARK_CLOUD])
def test_a_cloud_is_specks_that_fill_its_scale(kind):
    distances = np.linalg.norm(one(kind, scale=50, sizes=(0.5, 0.5)).play("it").centers(0) - (0, 0, 100), axis=1)
    assert len(distances) == 64 and distances.min() < 30 and 45 < distances.max() < 51


def test_a_sparks_height_is_the_seconds_of_its_path_that_it_covers():
    flying = {"speeds": ((0, 100, 0),) * 2, "flags": ElementFlag.NONUNIFORM_SIZE}
    quads = one(ElementKind.SPARK_CLOUD, sizes=(0.2, 0.2), **flying).play("it").at(500)
    assert np.ptp(quads["corners"][0, :, 1]) == approx(100 * 0.2 + 2 * 0.2)


def test_a_fountain_throws_sparks_along_the_effect():
    centers = one(ElementKind.SPARK_FOUNTAIN, frame=Frame.SPAWN).play("it", forward=(0, 1, 0)).centers(400)
    assert centers[:, 1].min() > 20 and np.ptp(centers[:, 0]) > 30


def test_a_mark_is_clipped_to_the_wall():
    def mark(y):
        return one(ElementKind.DECAL, sizes=(10, 10)).play("it", (WALL_X, y, 50), (-1, 0, 0)).at(0)

    whole, cut = mark(0), mark(WALL_HALF - 4)
    assert (area(whole), area(cut)) == approx((400, 280))
    assert whole["corners"][..., 0] == approx(WALL_X - 0.1)
    assert (cut["corners"][..., 1].max(), cut["uvs"][..., 0].min()) == approx((WALL_HALF, 0.3))
    assert len(mark(WALL_HALF + 11)) == 0


def test_marks_last_and_the_oldest_give_way():
    bench = one(ElementKind.DECAL)
    for shot in range(tables.MAX_MARKS + 20):
        bench.play("it", (WALL_X, 90, 5 + shot / 2), (-1, 0, 0), began=shot).at(shot)
    heights = bench.at(600_000)["corners"][..., 2]
    assert (heights.min(), heights.max()) == approx((13, 144.5))


def test_an_effect_that_plays_itself_ends():
    bench = Bench(effect("it", element(), element(ElementKind.RUNNER, "it"))).play("it")
    assert len(bench.at(0)) == MAX_DEPTH + 1
    assert len(bench.at(1000)) == 0 == bench.playing.pools.counts.emitters


def test_a_fork_bomb_fills_the_pools_and_no_more():
    wild = {"count": (FOREVER, FOREVER), "on_death": "it", "emitted": "it", "life_ms": (30, 0), **AHEAD}
    swarm = LOOP | {"interval_ms": 0, "life_ms": (FOREVER, FOREVER)}
    bench = Bench(
        effect("it", element(ElementKind.RUNNER, "it", **wild), element(**wild), element(ElementKind.CLOUD, **swarm))
    )
    bench.play("it")
    assert max(len(bench.at(time)) for time in (0, 17, 500, 10**9)) == MAX_QUADS
    pools = bench.playing.pools
    assert sorted(pools.particle_rows.rows) == list(range(tables.MAX_PARTICLES))
    assert sorted(pools.emitter_rows.rows) == list(range(tables.MAX_EMITTERS))


def test_any_bytes_that_pass_the_records_check_can_be_played():
    chance = np.random.default_rng(3)
    kept = ("first_", "_count", "on_", "emitted", "atlas_columns", "atlas_rows")
    effects = [effect(str(n), *(element(kind, on_death=str(n // 2)) for kind in ElementKind)) for n in range(30)]
    for made in effects:
        for rows in made.elements, made.velocities, made.looks:
            for column in rows.dtype.names:
                if (
                    column not in ("kind", "spawning")
                    and not any(word in column for word in kept)
                    and chance.random() < 0.4
                ):
                    rows[column] = np.frombuffer(chance.bytes(rows[column].nbytes), rows[column].dtype).reshape(
                        rows[column].shape
                    )
        made.elements["spawning"] = chance.integers(0, 2, len(made.elements))
    bench = Bench(*effects)
    for made in effects:
        bench.play(made.name, (WALL_X, 0, 50), (-1, 0, 0))
    drawn = np.concatenate([bench.at(time) for time in (0, 40, 700, 90_000)])
    assert len(drawn) > 50 and set(drawn["material"]) <= set(range(len(bench.stage.materials.names)))


def test_a_long_chain_of_children_loads():
    chain = [effect(f"link{n}", element(on_death=f"link{n + 1}", life_ms=(10, 0))) for n in range(1100)]
    assert len(Bench(*chain).play("link0").at(35)) == 1


def test_real_effects(mod_cache):
    """MW3's own muzzle flashes, brass and grenade trail. Most of their pictures are not in the mod."""
    mod = Store(mod_cache("iw5/addons_weapons")).entry().game_scope("iw5")
    bench, beside = Bench(), Camera((0, -60, 40), (0, 90, 0), 140)

    def play(name):
        bench.playing.clear()
        return bench.play(name, (0, 0, 40), scope=mod, anchor=bench.playing.hold("tag", (0, 0, 40), np.eye(3)))

    assert len(mod.names(Effect)) == 30
    for name in mod.names(Effect):
        quads = play(name).at(3, beside)
        assert len(quads) + len(bench.placed) > 0 and np.isfinite(quads["corners"]).all(), name
        assert bench.scene.light_count == name.startswith("muzzleflashes/"), name

    glow = bench.stage.material(GLOW, stand_ins())
    assert bench.playing.library.visual(mod, ElementKind.BILLBOARD, "gfx_muzflash_m16") == (glow, True)

    tail = play("muzzleflashes/ak47_flash_wv_a").at(0, beside)[-1]["corners"]
    assert (tail[:, 0].min(), tail[:, 0].max()) == approx((2, 27))  # The flame reaches out of the muzzle.

    play("shellejects/rifle_view")
    heard = [
        sound for time in range(0, 1500, 17) if bench.at(time, beside) is not None for sound in bench.playing.sounds()
    ]
    assert [name for _, name, _ in heard] == ["shell_eject_rifle"]
    assert bench.placed["model"].tolist() == [bench.stage.model("fx_rifle_shell", mod)]
    assert bench.placed["origin"][0, 2] < 0.5
