"""The render world and its lights, and the paths and tracks, which are now assets of their own."""

from iw4l_converter.fastfile.notation import Revisions, array, boolean, runtime, string, struct, u8, u16, u32, vec3
from iw4l_converter.games.iw4.schema import lights, paths
from iw4l_converter.games.iw4.schema import world as iw4

LightDef = lights.LightDef.after("attenuation", cookie=lights.LightImage)

Paths = struct(name=string, **paths.Paths.fields)
Track = struct(name=string, **paths.Track.fields)

REVISIONS: Revisions = {
    lights.PrimaryLight: lights.PrimaryLight.after("direction", up=vec3),
    lights.HeroLight: lights.HeroLight.after("direction", up=vec3),
    lights.LightGrid: lights.LightGrid.after("has_light_regions", sky_below=boolean),
    iw4.Cell: iw4.Cell.after("probes", probe_reference_count=u8, probe_references=array(u8, "probe_reference_count")),
    iw4.DrawData: iw4.DrawData.after(
        "_probe_textures",
        probe_reference_count=u32,
        probe_reference_origins=array(vec3, "probe_reference_count"),
        probe_references=array(u8, "probe_reference_count"),
    ),
    iw4.ShadowState: iw4.ShadowState.changing(_scene_models=runtime(u16[3], "dynamic_model_count")),
}
