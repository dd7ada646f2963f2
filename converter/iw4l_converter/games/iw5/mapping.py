"""How Modern Warfare 3's assets become records, where they differ from Modern Warfare 2's."""

from functools import partial

from iw4l_converter.games.common import entities, lights, text
from iw4l_converter.games.common.materials import material_readers
from iw4l_converter.games.game import Game
from iw4l_converter.games.iw4 import mapping as iw4
from iw4l_converter.games.iw5 import attachments
from iw4l_converter.games.iw5.entity_keys import ENTITY_KEYS
from iw4l_converter.games.iw5.materials import TABLES
from iw4l_converter.games.iw5.world import Iw5WorldReader

GAME = Game(
    readers={
        **iw4.GAME.readers,
        **material_readers(TABLES),
        "gfxworld": Iw5WorldReader.read,
        "comworld": partial(lights.read_lights, copied=lights.IW5_LIGHT_COLUMNS),
        "mapents": partial(entities.read_entities, key_names=ENTITY_KEYS),
        "weapon": attachments.read_weapon_and_variants,
        "scriptfile": text.read_compiled_script,
    }
)
