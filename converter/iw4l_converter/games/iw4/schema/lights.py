"""A map's primary lights, the falloff images of lights, and the grid that lights models."""

from iw4l_converter.fastfile.notation import array, asset, boolean, each, f32, i32, string, struct, u8, u16, u32, vec3

PrimaryLight = struct(
    kind=u8,  # 1 sun, 2 spot, 3 omni.
    casts_shadows=u8,
    exponent=u8,
    color=vec3,
    direction=vec3,
    origin=vec3,
    **each(f32, "radius cos_outer cos_inner cos_expanded rotation_limit translation_limit"),
    light_def=string,
)

CommonWorld = struct(name=string, _in_use=i32, light_count=u32, lights=array(PrimaryLight, "light_count"))

LightImage = struct(image=asset("image"), sampler_state=u8)
LightDef = struct(name=string, attenuation=LightImage, lightmap_lookup_start=i32)

GridEntry = struct(color_index=u16, primary_light=u8, needs_trace=u8).aligned(4)

LightGrid = struct(
    has_light_regions=boolean,
    last_sun_light=u32,
    mins=u16[3],
    maxs=u16[3],
    row_axis=u32,
    column_axis=u32,
    row_starts=array(u16, "maxs[row_axis] - mins[row_axis] + 1"),
    row_data_size=u32,
    row_data=array(u8, "row_data_size"),
    entry_count=u32,
    entries=array(GridEntry, "entry_count"),
    color_count=u32,
    colors=array(u8[56, 3], "color_count", align=4),
)

RegionAxis = struct(direction=vec3, middle=f32, half_size=f32)
RegionHull = struct(middles=f32[9], half_sizes=f32[9], axis_count=u32, axes=array(RegionAxis, "axis_count"))
LightRegion = struct(hull_count=u32, hulls=array(RegionHull, "hull_count"))

ShadowCasters = struct(
    surface_count=u16,
    static_model_count=u16,
    sorted_surfaces=array(u16, "surface_count"),
    static_models=array(u16, "static_model_count"),
)

HeroLight = struct(
    kind=u8, color=vec3, direction=vec3, origin=vec3, radius=f32, cos_outer=f32, cos_inner=f32, exponent=i32
)
