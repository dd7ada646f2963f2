"""Files and tables, the layout of player statistics, emblems, and a few settings."""

from iw4l_converter.fastfile.notation import Struct, array, asset, i16, i32, opaque, pointer, string, struct, u8, u32
from iw4l_converter.games.iw4.schema import text as iw4

RawFile = struct(name=string, size=i32, data=array(u8, "size + 1"))
StringTable = iw4.StringTable.after("cells", _sorted_cells=array(i16, "column_count * row_count"))

PackIndex = struct(name=string, _stamp=u32[2], count=u32, _layout=u32[2], _entries=array(u32[3], "count"))
Settings = struct(name=string, _values=opaque(36))

DataMember = struct(name=string, _type_and_range=opaque(44))
DataStruct = struct(name=string, _size=i32, member_count=i32, members=array(DataMember, "member_count"))
DataEnum = struct(name=string, entry_count=i32, entries=array(string, "entry_count"))

DataLayout: Struct = struct(
    version=i32,
    _size=i32,
    structs=array(DataStruct, "struct_count"),
    struct_count=i32,
    enums=array(DataEnum, "enum_count"),
    enum_count=i32,
    next=pointer(lambda: DataLayout),
)

DataLayouts = struct(name=string, first=pointer(DataLayout))

Emblems = struct(
    _color_count=i32,
    _layer_count=i32,
    _layers=array(opaque(12), "_layer_count"),
    category_count=i32,
    categories=array(struct(name=string, description=string), "category_count"),
    icon_count=i32,
    icons=array(struct(image=asset("image"), description=string, _unlocking=opaque(32)), "icon_count"),
    background_count=i32,
    backgrounds=array(
        struct(material=asset("material"), description=string, _unlocking=opaque(16)), "background_count"
    ),
    _lookup_count=i32,
    _lookup=array(i16, "_lookup_count"),
)
