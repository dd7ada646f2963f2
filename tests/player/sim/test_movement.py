import math

import numpy as np
import pytest

from iw4l_cache.native.maths import dot, heading, length
from iw4l_cache.native.vector import UP
from iw4l_cache.records.collision import Contents, SurfaceFlags
from iw4l_player.sim.events import Kind
from iw4l_player.sim.inputs import Button, Verb, look
from iw4l_player.sim.terms import Motion, Stance, Status
from tests.player.sim.yard import Game, box, entity, slanted_wall


def wall(height, near=100, far=400, **options):
    return box((near, -500, 0), (far, 500, height), **options)


def ramp(degrees):
    x, z = -math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    return wall(2000, far=1000, sides=[(x, 0, z, 100 * x)])


def walked(*boxes, ms=1500, buttons=0, forward=1.0, right=0.0, start=(0, 0, 0), **contents):
    game = Game(*boxes, **contents)
    player = game.join(start)
    game.hold(player, buttons, forward, right)
    game.run(ms)
    return game, player


@pytest.mark.parametrize(
    ("buttons", "forward", "right", "speed"),
    [
        (0, 1, 0, 190), (0, -1, 0, 133), (0, 0, 1, 152), (0, 1, 1, 190), (Button.SPRINT, 1, 0, 285),
        (Button.CROUCH, 1, 0, 123.5), (Button.PRONE, 1, 0, 28.5), (Button.AIM, 1, 0, 76),
    ],
)  # fmt: skip
def test_speeds(buttons, forward, right, speed):
    _, player = walked(buttons=buttons, forward=forward, right=right)
    assert length(player.velocity) == pytest.approx(speed, abs=0.01)
    assert math.atan2(-player.velocity.y, player.velocity.x) == pytest.approx(math.atan2(right or -0.0, forward))


def test_a_player_stops_within_half_a_second():
    game, player = walked()
    game.hold(player)
    game.run(400)
    assert player.velocity == (0, 0, 0)
    assert {event.surface for event in game.heard(Kind.FOOTSTEP)} == {6}  # Dirt.


def test_a_sprint_lasts_four_seconds():
    game, player = walked(ms=3900, buttons=Button.SPRINT)
    assert player.sprinting
    game.run(200)
    assert not player.sprinting


def test_a_jump_leaves_at_250_and_peaks_at_39_once_for_each_press():
    game, player = walked(ms=17, buttons=Button.JUMP, forward=0)
    assert player.velocity.z == pytest.approx(250 - 800 * 0.017, abs=0.5)
    heights = [game.tick() or player.origin.z for _ in range(100)]
    assert max(heights) - heights[-1] == pytest.approx(39, abs=0.05)
    assert len(game.heard(Kind.JUMP)) == len(game.heard(Kind.LAND)) == 1


@pytest.mark.parametrize(
    ("height", "buttons", "climbs"),
    [(18, 0, True), (19, 0, False), (10, Button.PRONE, True), (11, Button.PRONE, False)],
)
def test_steps(height, buttons, climbs):
    _, player = walked(wall(height, near=30), buttons=buttons)
    assert player.origin.z == pytest.approx(height * climbs + 0.125, abs=0.01)


def test_stairs_are_walked_up_and_down_at_full_speed_with_feet_on_the_ground():
    stairs = [wall(8 * step, near=100 + 12 * step, far=500 - 12 * step) for step in range(1, 13)]
    game, player = walked(*stairs, ms=400)
    seen = [
        game.tick() or (player.motion, player.velocity.x, player.origin.z, player.origin.z + player.eye)
        for _ in range(180)
    ]
    motions, speeds, feet, eyes = np.transpose(seen)
    assert (motions == Motion.GROUND).all() and speeds == pytest.approx(190)
    assert (feet.max(), feet[-1]) == pytest.approx((96.125, 0.125), abs=0.01)
    assert np.abs(np.diff(eyes)).max() < 6


def test_slopes_are_climbed_up_to_45_degrees():
    assert walked(ramp(45))[1].origin.z > 150
    assert walked(ramp(47))[1].origin.z < 19


def test_a_wall_met_at_an_angle_is_slid_along():
    _, player = walked(wall(200, near=30), right=-1.0)
    assert player.origin.x == pytest.approx(14.875) and player.origin.y > 150


@pytest.mark.parametrize("degrees", [0, 20, 45])
@pytest.mark.parametrize(("door", "passes"), [(31, True), (29, False)])
def test_a_door_is_as_wide_at_any_slant(degrees, door, passes):
    game, ahead = Game(*slanted_wall(degrees, door)), heading(degrees, 0)
    player = game.join(ahead * -100, yaw=degrees)
    game.hold(player, forward=1)
    game.run(1000)
    assert (dot(player.origin, ahead) > 0) == passes


def test_a_cliff_of_triangles_is_met_at_the_same_distance_as_a_wall():
    _, player = walked(terrain=[(300, -100, -9), (-100, 300, -9), (100, 100, 900)], ms=1300)
    assert (200 - player.origin.x - player.origin.y) / math.sqrt(2) == pytest.approx(15.125, abs=0.01)


def test_ground_that_is_all_but_flat_never_holds_a_player_fast():
    """Walking up it, the feet sink into the skin that traces keep, where rounding decides what is parallel."""
    game = Game(terrain=[(-3000, -3000, 9), (0, 3000, 11.3), (3000, -3000, 10.1)])
    player = game.join()
    for yaw in range(0, 180, 10):
        game.teleport(player, (0, 0, 10.5), yaw)
        player.origin -= UP * 0.1
        game.hold(player, forward=1)
        game.run(500)
        assert length(player.origin) > 60, yaw


def test_an_overhang_is_slid_along_on_rising_ground():
    rise = box((-500, -500, 0), (500, 500, 400), sides=[(-0.1, 0, 0.995, 50)])
    eaves = box((-500, -100, 0), (500, 500, 400), sides=[(0, -0.8, -0.6, -90)])
    assert walked(rise, eaves, right=-1, start=(0, 0, 53))[1].origin.x > 120


def test_a_ladder_is_grasped_from_ground_that_rises_to_it():
    rise = box((0, -500, 0), (100, 500, 99), sides=[(-0.28, 0, 0.96, 0)])
    for boxes in (rise, wall(200, flags=SurfaceFlags.LADDER)), (wall(200, flags=SurfaceFlags.LADDER), rise):
        assert walked(*boxes, start=(-50, 0, 0))[1].motion == Motion.LADDER


def test_a_low_tunnel_admits_a_crouching_player_and_keeps_them_down():
    roof = box((100, -500, 55), (600, 500, 80))
    assert walked(roof)[1].origin.x < 85
    game, player = walked(roof, buttons=Button.CROUCH)
    game.hold(player)
    game.run(500)
    assert player.origin.x > 150 and (player.stance, player.eye) == (Stance.CROUCH, 40)


def test_a_player_does_not_stand_up_into_the_sharp_edge_of_a_brush():
    """Grown by a box, the edge at (20, 35) reaches to -193 if the box is tall, to -137 if it is low and rises."""
    blade = box((-400, -500, 0), (400, 500, 200), sides=[(-0.174, 0, 0.985, 31), (-0.174, 0, -0.985, -37.95)])
    game, player = walked(blade, ms=400, buttons=Button.CROUCH, start=(-220, 0, 0))
    game.hold(player)
    game.run(300)
    assert -190 < player.origin.x < -140 and player.stance == Stance.CROUCH


def test_a_ladder_leads_to_the_roof_and_back_down():
    game, player = walked(wall(200, flags=SurfaceFlags.LADDER), ms=1500)
    assert player.motion == Motion.LADDER and 50 < player.origin.z < 150
    game.hold(player)
    height = game.run(100) or player.origin.z
    game.run(500)
    assert player.origin.z == height
    game.hold(player, forward=-1)
    game.run(2000)
    assert player.motion == Motion.GROUND and player.origin.x < 70
    game.hold(player, forward=1)
    game.run(4000)
    assert player.motion == Motion.GROUND and player.origin.z == pytest.approx(200.125, abs=0.01)
    game.hold(player, forward=-1)
    game.run(6000)
    assert player.origin.z < 1 and player.health == 100 and not game.heard(Kind.HURT)


@pytest.mark.parametrize(("buttons", "yaw"), [(Button.JUMP | Button.CROUCH, 0), (0, 180)])
def test_a_ladder_is_left_by_jumping_or_walking_away(buttons, yaw):
    game, player = walked(wall(200, flags=SurfaceFlags.LADDER), ms=1200)
    game.hold(player, buttons, forward=yaw / 180)
    look(game.inputs.players[player.id], player, yaw, 0)
    game.run(1000)
    assert player.motion == Motion.GROUND and player.origin.x < 60


@pytest.mark.parametrize(("height", "climbs"), [(30, True), (57, True), (100, False)])
def test_mantling(height, climbs):
    game, player = walked(wall(height, near=20), buttons=Button.JUMP)
    assert player.origin.z == pytest.approx(height * climbs + 0.125, abs=0.01)
    assert len(game.heard(Kind.MANTLE)) == climbs and player.stance == Stance.STAND


def test_a_window_is_climbed_through():
    _, player = walked(wall(40, 20, 28), box((20, -500, 96), (28, 500, 200)), buttons=Button.JUMP)
    assert player.origin.x > 60


def test_a_map_that_marks_ledges_allows_no_others():
    mark = box((19, 200, 0), (60, 300, 58), contents=Contents.MANTLE)
    assert walked(wall(57, near=20), mark, buttons=Button.JUMP)[1].origin.z < 1
    assert walked(wall(57, near=20), mark, buttons=Button.JUMP, start=(0, 250, 0))[1].origin.z > 57


@pytest.mark.parametrize(("height", "health"), [(125, 100), (214, 50), (310, 0)])
def test_fall_damage(height, health):
    _, player = walked(start=(0, 0, height), forward=0)
    assert player.health == pytest.approx(health, abs=3)


def test_a_crevice_can_be_jumped_out_of():
    faces = [box((-100, -500, 0), (100, 500, 400), sides=[(x * 0.9, 0, 0.436, 0)]) for x in (1, -1)]
    game, player = walked(*faces, start=(0, 0, 80), forward=0)
    rest = player.origin.z
    game.hold(player, Button.JUMP)
    game.run(300)
    assert player.origin.z > rest + 35


def test_players_block_each_other():
    game = Game()
    walker, _ = game.join((0, 0, 0)), game.join((100, 0, 0))
    game.hold(walker, forward=1)
    game.run(1500)
    assert walker.origin.x == pytest.approx(70 - 0.125)


def test_a_player_put_into_a_wall_is_freed_and_noclip_passes_through():
    game, player = walked(wall(200), start=(90, 0, 0), forward=0, ms=300)
    assert player.origin.x <= 85 and player.motion == Motion.GROUND
    game.order(Verb.NOCLIP, player, value=1)
    game.hold(player, forward=1)
    game.run(1000)
    assert player.origin.x > 500


def test_hurt_volumes_mines_and_the_abyss():
    slow = entity("trigger_hurt", (0, 0, 0), radius=50, height=50, dmg=10, spawnflags=16)
    assert walked(entities=[slow], forward=0, ms=3009)[1].health == 70
    glowing = entity("trigger_radius", (0, 0, 0), targetname="radiation")
    assert walked(entities=[glowing], forward=0, ms=2006)[1].health == 70
    pit = box((-50, -50, 0), (50, 50, 50), submodel=1, contents=Contents.TRIGGER)
    assert walked(pit, entities=[entity("trigger_hurt", (200, 0, 0), model="*1")])[1].status == Status.DEAD
    game, player = walked(entities=[entity("trigger_radius", (0, 0, 0), targetname="minefield")], ms=600)
    assert player.status == Status.ALIVE
    game.run(300)
    assert player.status == Status.DEAD
    assert walked(start=(4100, 0, 0), ms=2000)[1].status == Status.DEAD
