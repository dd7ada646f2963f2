"""How each type of Modern Warfare 2's assets becomes records."""

from functools import partial

from iw4l_converter.games.common import (
    animations,
    collision,
    effects,
    entities,
    lights,
    models,
    sounds,
    text,
    weapons,
    world,
)
from iw4l_converter.games.common.materials import material_readers
from iw4l_converter.games.game import Game
from iw4l_converter.games.iw4.materials import TABLES
from iw4l_converter.games.iw4.weapons import FORMAT as WEAPON_FORMAT

GAME = Game(
    readers={
        **material_readers(TABLES),
        "gfxworld": world.WorldReader.read,
        "clipmap": collision.CollisionReader.read,
        "comworld": lights.read_lights,
        "lightdef": lights.read_light_def,
        "mapents": entities.read_entities,
        "fxworld": entities.read_glass,
        "xmodel": models.read_model,
        "xmodelsurfs": models.read_mesh,
        "physpreset": models.read_physics_preset,
        "xanim": animations.read_animation,
        "weapon": partial(weapons.read_weapon, format=WEAPON_FORMAT),
        "fx": effects.read_effect,
        "impactfx": effects.read_impact_table,
        "tracer": effects.read_tracer,
        "sound": sounds.read_sound,
        "loadedsound": sounds.read_sound_clip,
        "soundcurve": sounds.read_sound_curve,
        "rawfile": text.read_raw_file,
        "stringtable": text.read_string_table,
        "localize": text.read_localized_text,
    }
)
