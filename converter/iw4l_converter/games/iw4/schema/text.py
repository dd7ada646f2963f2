"""Files, tables, translations and fonts, and the layouts of leaderboards and player statistics."""

from iw4l_converter.fastfile.notation import (
    array,
    asset,
    either,
    i8,
    i32,
    opaque,
    string,
    struct,
    u8,
    u16,
    u32,
    vec2,
    when,
)

RawFile = struct(
    name=string,
    compressed_size=i32,
    size=i32,
    data=either(when("compressed_size > 0", array(u8, "compressed_size")), array(u8, "size + 1")),
)

TableCell = struct(text=string, hash=i32)
StringTable = struct(name=string, column_count=i32, row_count=i32, cells=array(TableCell, "column_count * row_count"))

Translation = struct(text=string, name=string)

Glyph = struct(letter=u16, x=i8, y=i8, advance=u8, width=u8, height=u8, uv_min=vec2, uv_max=vec2)

Font = struct(
    name=string,
    height=i32,
    glyph_count=i32,
    material=asset("material"),
    glow_material=asset("material"),
    glyphs=array(Glyph, "glyph_count", shared=True),
)

LeaderboardColumn = struct(name=string, _ids=opaque(12), statistic=string, _format=opaque(12))

Leaderboard = struct(
    name=string,
    _id=i32,
    column_count=i32,
    _rank_columns=i32[2],
    columns=array(LeaderboardColumn, "column_count"),
)

DataEnum = struct(entry_count=i32, _reserved=i32, entries=array(struct(name=string, value=u16), "entry_count"))
DataMember = struct(name=string, _type_and_offset=opaque(12))
DataStruct = struct(member_count=i32, members=array(DataMember, "member_count"), _size_and_offset=opaque(8))

DataLayout = struct(
    version=i32,
    _checksum=u32,
    enum_count=i32,
    enums=array(DataEnum, "enum_count"),
    struct_count=i32,
    structs=array(DataStruct, "struct_count"),
    _indexed_array_count=i32,
    _indexed_arrays=array(opaque(16), "_indexed_array_count"),
    _enum_array_count=i32,
    _enum_arrays=array(opaque(16), "_enum_array_count"),
    _root=opaque(12),
)

DataLayouts = struct(name=string, layout_count=u32, layouts=array(DataLayout, "layout_count"))
