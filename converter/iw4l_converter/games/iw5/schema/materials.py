"""Images and materials. There are more technique slots, and a vertex sampler shifts the kinds of argument."""

from iw4l_converter.fastfile.notation import Revisions, address, by_width, pointer, u8
from iw4l_converter.games.iw4.schema import materials as iw4

TECHNIQUE_SLOTS = 54

Image = iw4.Image.after("category", flags=u8).without("srgb").after("depth", level_count=u8).without("_delay_load")
Material = iw4.Material.changing(state_entries=u8[TECHNIQUE_SLOTS]).after(
    "states", _sub_materials=by_width(address, None)
)
TechniqueSet = iw4.TechniqueSet.changing(techniques=pointer(iw4.Technique, shared=True)[TECHNIQUE_SLOTS])

REVISIONS: Revisions = {
    iw4.MaterialInfo: iw4.MaterialInfo.without("_hash_index"),
    iw4.Argument: iw4.argument(literal_kinds=(1, 8)),
}
