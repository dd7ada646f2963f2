"""The stages of a bake. Raise a stage's revision whenever the same input would give other bytes."""

ZONES = "zones"  # A pack for each zone.
ARCHIVES = "archives"  # Packs of the images and sounds that the zones ask for.
MAPS = "maps"  # A pack for each map, of what is derived from its zones.
GLTF = "gltf"  # Files for Blender, made from the packs.

REVISIONS = {ZONES: 2, ARCHIVES: 2, MAPS: 2, GLTF: 2}
