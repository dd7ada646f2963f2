"""A match among the names and numbers of the retail games, as public mods and exporters give them."""

import pytest
from msgspec.structs import replace

from iw4l_cache.records.collision import DynamicEntity, PropKind
from iw4l_cache.records.weapon import Weapon
from iw4l_player.sim.bodies.cast import Cast
from iw4l_player.sim.bodies.stand_in import stand_in_clips, stand_in_model
from iw4l_player.sim.names import BURNING_EFFECTS, BURNING_SOUNDS, SMOKING_EFFECTS
from iw4l_player.sim.rules.classes import choices, default_classes
from iw4l_player.sim.views import scenery
from iw4l_player.sim.views.loose import LooseThings
from tests.player.sim.yard import GUN, Game, entity, yard_scope


def models(*names):
    return [replace(stand_in_model(0), name=name) for name in names]


@pytest.mark.parametrize(
    "outfits",
    [
        [
            ("mp_body_desert_tf141_assault_a", "head_tf141_desert_a", "viewhands_tf141"),
            ("mp_body_opforce_arab_assault_a", "head_opforce_arab_a", "viewhands_militia"),
        ],
        [
            ("mp_body_pmc_africa_assault_a", "head_pmc_africa_a", "viewhands_pmc"),
            ("mp_body_henchmen_assault_a", "head_henchmen_a", "viewhands_henchmen"),
        ],
        [
            ("c_cub_rebels_mp_body_standard", "c_cub_rebels_mp_head_4", "viewmodel_cub_rebels_standard_arms"),
            ("c_cub_tropas_mp_body_standard", "c_cub_tropas_mp_head_4", "viewmodel_cub_tropas_standard_arms"),
        ],
    ],
    ids=["iw4", "iw5", "t5"],
)
def test_both_sides_are_dressed(outfits):
    cast = Cast(yard_scope(assets=[*stand_in_clips(), *models(*outfits[0], *outfits[1])]))
    assert [(*(model.name for model in side.rig.models), side.hands) for side in cast.factions] == outfits


def test_nobody_spawns_with_a_placeholder_or_a_gunship_cannon():
    guns = [Weapon(name, GUN) for name in ("defaultweapon_mp", "ac130_25mm_mp", "iw5_acr_mp", "iw5_m4_mp")]
    arsenal = Game(assets=guns).world.arsenal
    assert default_classes(arsenal)["assault"].primary == "iw5_m4_mp"
    assert set(choices(arsenal).guns) & {gun.name for gun in guns} == {"iw5_acr_mp", "iw5_m4_mp"}


def test_clutter_gives_way_to_flags_where_a_map_has_too_much():
    cans = tuple(DynamicEntity(PropKind.CLUTTER, (x, 0, 0), (0, 0, 0, 1), "can") for x in range(9))
    flag = entity("trigger_radius", targetname="flag_primary")
    game = Game(mode="dom", entities=[flag], props=cans, assets=models("can", "prop_flag_neutral"))
    drawn = scenery.fixed(game.world, game.state, room=2) + LooseThings(game.world).place(game.state, game.state, 1)
    assert [thing.model for thing in drawn] == ["can", "can", "prop_flag_neutral"]


@pytest.mark.parametrize(
    ("kind", "model", "wreck", "radius"),
    [
        ("vehicle_pickup", "vehicle_pickup_destructible_mp", "vehicle_pickup_destroyed", 250),
        ("vehicle_moving_truck", "vehicle_moving_truck_destructible", "vehicle_moving_truck_dst", 250),
        ("toy_oxygen_tank_02", "machinery_oxygen_tank02", "machinery_oxygen_tank02_des", 256),
        ("toy_propane_tank02", "com_propane_tank02", "com_propane_tank02_DES", 600),
        ("toy_propane_tank02_small", "com_propane_tank02_small", "com_propane_tank02_small_DES", 400),
    ],
)
def test_what_explodes_leaves_its_own_wreck(kind, model, wreck, radius):
    placed = entity("script_model", model=model, destructible_type=kind)
    world = Game(entities=[placed], assets=models(model, wreck, "vehicle_pickup_destroyed")).world
    (found,) = world.layout.destructibles
    assert (found.wreck, world.tables.explosives[0].radius) == (wreck.lower(), radius)
    assert all(found.kind in table for table in (SMOKING_EFFECTS, BURNING_EFFECTS, BURNING_SOUNDS))


def test_a_map_with_more_than_a_match_holds_plays_and_says_so():
    flags = [entity("trigger_radius", (x * 300, 0, 0), targetname="flag_primary") for x in range(9)]
    barrels = [entity("script_model", model="can", targetname="explodable_barrel")] * 130
    cans = (DynamicEntity(PropKind.CLUTTER, (0, 0, 0), (0, 0, 0, 1), "can"),) * 3
    others = [entity("script_origin")] * 8050
    game = Game(mode="dom", entities=[*flags, *barrels, *others], props=cans, assets=models("can"))
    assert game.join((0, 0, 0)).health == 100
    assert game.world.warnings == [
        "The map 'yard' has 9 objectives, and a match has room for 8: the rest do not count.",
        "The map 'yard' has 130 cars, barrels and tanks, and a match has room for 128: the rest cannot explode.",
        "The map 'yard' has 3 loose props, and a match has room for 1: the rest cannot move.",
    ]
    assert len(scenery.fixed(game.world, game.state)) == len(barrels) + len(cans)
