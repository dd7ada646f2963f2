"""The finishes. Pale ones are made to be dyed."""

from functools import partial

from iw4l_converter.sample.art import goods, masonry
from iw4l_converter.sample.tools.finish import Finish, Look

SAND = Finish("sand", masonry.sand, 512, 220, "sand")
GROUND = Finish("dirt_under_sand", masonry.dirt, 512, 150, "dirt", Look.LAYERED, over=SAND)
ROCK = Finish("rock", masonry.rock, 512, 128, "rock")
PAVING = Finish("paving", masonry.paving, 512, 150, "rock")
PLASTER = Finish("plaster", masonry.plaster, 512, 150, "plaster")
MUD_BRICK = Finish("mud_brick", masonry.mud_brick, 512, 112, "brick")
ASHLAR = Finish("ashlar", masonry.ashlar, 512, 128, "rock")
CONCRETE = Finish("concrete", masonry.concrete, 256, 96, "concrete")
FLOOR_TILES = Finish("floor_tiles", masonry.floor_tiles, 256, 88, "ceramic")
MOSAIC = Finish("mosaic", masonry.mosaic, 256, 48, "ceramic")
GLAZED_SCALES = Finish("glazed_scales", masonry.glazed_scales, 256, 96, "ceramic")
WATER = Finish("water", masonry.water, 256, 120, "water", Look.WATER)

WHITEWASH = PLASTER.dyed("#ebe6dc")
LIMEWASH = PLASTER.dyed("#dcdcd6")  # Indoors, where lamps and tiles warm it.
OCHRE = PLASTER.dyed("#e2c08c")
ROSE = PLASTER.dyed("#d6a184")
EARTH = PLASTER.dyed("#cfad84")
SKY_BLUE = PLASTER.dyed("#7fa9c4")

FALLEN_PLASTER = Finish("fallen_plaster", masonry.fallen_plaster, look=Look.DECAL)
RISING_DAMP = Finish("rising_damp", masonry.rising_damp, span=110, look=Look.DECAL)
STREAKS = Finish("streaks", masonry.streaks, span=130, look=Look.DECAL)
STAIN = Finish("stain", masonry.stain, 128, look=Look.DECAL)
TYRE_TRACKS = Finish("tyre_tracks", masonry.tyre_tracks, span=96, look=Look.DECAL)
SITE_MARKS = {
    letter: Finish(f"site_{letter}", partial(goods.site_mark, letter=letter), 128, look=Look.DECAL)
    for letter in goods.SITE_LETTERS
}

PLANKS = Finish("planks", goods.planks, 256, 56, "wood")
TIMBER = Finish("timber", goods.timber, 128, 32, "wood", grained=True)
PAINTED_PLANKS = Finish("painted_planks", goods.painted_planks, 256, 56, "wood")
BLUE_BOARDS = PAINTED_PLANKS.dyed("#4a8fb0")
GREEN_BOARDS = PAINTED_PLANKS.dyed("#5b9478")
PAINTED_METAL = Finish("painted_metal", goods.painted_metal, 256, 72, "paintedmetal")
RUSTY_METAL = Finish("rusty_metal", goods.rusty_metal, 128, 40, "metal")
CORRUGATED = Finish("corrugated", goods.corrugated, 256, 96, "metal")
STEEL = Finish("steel", goods.steel, 64, 16, "metal")
IRON = STEEL.dyed("#3a3734")
RUBBER = Finish("rubber", goods.rubber, 128, 16, "rubber")
BURLAP = Finish("burlap", goods.burlap, 128, 32, "cloth")
RED_CANVAS = Finish("red_canvas", partial(goods.awning, dye="#a8402c"), 256, 80, "cloth")
BLUE_CANVAS = Finish("blue_canvas", partial(goods.awning, dye="#35678c"), 256, 80, "cloth")
CARPET = Finish("carpet", goods.carpet, 256, 64, "carpet")
CLAY = Finish("clay", goods.clay, 128, 32, "ceramic")
CHAIN_LINK = Finish("chain_link", goods.chain_link, 128, 20, "metal", Look.CUTOUT)
PANE = Finish("pane", goods.pane, 128, 64, "glass", Look.GLASS)
CRACKED_PANE = Finish("cracked_pane", goods.cracked_pane, 128, 64, "glass", Look.GLASS)
DARK_GLASS = Finish("dark_glass", goods.dark_glass, 64, 64, "glass")
GLOW = Finish("glow", goods.glow, 16, 8, "glass", Look.EMISSIVE)

PALM_BARK = Finish("palm_bark", goods.palm_bark, 256, 36, "bark")
PALM_FROND = Finish("palm_frond", goods.palm_frond, 256, surface="foliage", look=Look.CUTOUT)
GRASS = Finish("grass", goods.grass, 256, surface="foliage", look=Look.CUTOUT)
LEAVES = Finish("leaves", goods.leaves, 256, surface="foliage", look=Look.CUTOUT)
BLOSSOM = Finish("blossom", partial(goods.leaves, blossom="#c23c78"), 256, surface="foliage", look=Look.CUTOUT)
