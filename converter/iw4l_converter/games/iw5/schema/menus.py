"""Menus, whose scripts have moved behind a pointer."""

from iw4l_converter.fastfile.notation import Revisions, array, each, i32, inline, opaque, pointer, string, struct, u8
from iw4l_converter.games.iw4.schema import menus as iw4
from iw4l_converter.games.iw4.schema.menus import expression, handlers

Behaviour = struct(
    _fading=opaque(24),
    **each(handlers, "on_open on_close_request on_close on_escape on_focus_by_close"),
    on_key=pointer(iw4.KeyHandler),
    visible=expression,
    **each(string, "allowed_binding sound"),
    _focus_color=opaque(16),
    **each(expression, "x y width height open_sound close_sound loop_sound"),
    _cursor_and_transitions=opaque(100),
    globals=pointer(iw4.Globals, shared=True, unread=True),
    _priority=u8,
).loading_first("globals")

Menu = struct(
    behaviour=pointer(Behaviour),
    _window=inline(iw4.Window),
    item_count=i32,
    items=array(pointer(iw4.Item), "item_count"),
)

REVISIONS: Revisions = {
    iw4.Expression: iw4.Expression.changing(_last_time=opaque(36), _last_result=iw4.Result[4]),
    iw4.ListBox: iw4.ListBox.changing(_columns=opaque(416)).after("select_icon", row_height=expression),
    iw4.Ticker: struct(_state=opaque(12)),
    iw4.Item: iw4.Item.without("_image_track")
    .after("on_focus", while_focused=handlers)
    .after("_glow_and_decay", text_y=expression),
}
