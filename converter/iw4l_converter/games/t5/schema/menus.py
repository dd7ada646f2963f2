"""Menus, whose scripts are linked lists. Nothing reads them, but a walk must cross them."""

from iw4l_converter.fastfile.notation import (
    Struct,
    address,
    array,
    asset,
    each,
    i32,
    inline,
    opaque,
    pointer,
    string,
    struct,
    u8,
    u64,
    union,
    when,
)

CONSTANT_TOKEN, TEXT_OPERAND = 0, 2
IMAGE, LIST_BOX, OWNER_DRAWN, CHOICE, DVAR_CHOICE, MESSAGES = 2, 4, 6, 10, 11, 15
TEXTS = (1, 3, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 18, 20, 22)
BLANK_BUTTONS = (19, 21)
FOCUSABLE = (3, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 16, 20, 21, 22, 30)
EDIT_FIELDS = (5, 7, 8, 9, 12, 13, 14, 16, 22, 30)

Operand = struct(kind=i32, text=when(f"kind == {TEXT_OPERAND}", string))
Token = struct(kind=i32, operand=when(f"kind == {CONSTANT_TOKEN}", Operand))
Expression = struct(file=string, line=i32, token_count=i32, tokens=array(Token, "token_count", shared=True))

Prerequisite: Struct = struct(_condition=opaque(12), next=pointer(lambda: Prerequisite))

Script: Struct = struct(
    prerequisites=pointer(Prerequisite),
    condition=Expression,
    _trigger=opaque(8),
    action=string,
    _block=opaque(8),
    next=pointer(lambda: Script),
)

Handler: Struct = struct(name=string, script=pointer(Script), next=pointer(lambda: Handler))
KeyHandler: Struct = struct(key=i32, script=pointer(Script), next=pointer(lambda: KeyHandler))

Window = struct(name=string, _rectangles=opaque(48), group=string, _style=opaque(104), background=asset("material"))

ListCell = struct(_kind=i32, _size=i32, _text=array(u8, "_size"))

ListRow = struct(
    _cells=array(ListCell, "outer.column_count"),
    **each(array(u8, 32), "_event _focus_event"),
    _state=opaque(12),
)

ListBox = struct(
    _scrolling=opaque(28),
    column_count=i32,
    _columns_and_colors=opaque(608),
    **each(asset("material"), "select_icon background highlight"),
    _steady_highlight=i32,
    _rows=array(ListRow, "_row_limit"),
    _row_limit=i32,
    _row_count=i32,
)

Choice = struct(labels=string[32], values=string[32], _numbers=opaque(140))

Focus = struct(
    **each(string, "on_enter_text on_exit_text on_enter on_exit"),
    on_key=pointer(KeyHandler),
    _details=union(
        list_box=when(f"outer.kind == {LIST_BOX}", pointer(ListBox)),
        choice=when(f"outer.kind == {CHOICE}", pointer(Choice)),
        _edit_field=when(f"outer.kind in {EDIT_FIELDS}", pointer(opaque(36))),
        choice_dvar=when(f"outer.kind == {DVAR_CHOICE}", pointer(string)),
    ),
)

Text = struct(
    _style=opaque(56),
    text=string,
    text_expression=pointer(Expression),
    _details=union(
        focus=when(f"outer.kind in {FOCUSABLE}", pointer(Focus)),
        _messages=when(f"outer.kind == {MESSAGES}", pointer(i32[2])),
    ),
)

Pose = struct(name=string, _look=opaque(100), on_event=pointer(Handler))
Poses = struct(pose_count=i32, poses=array(pointer(Pose), "pose_count"), _state=opaque(228))

Item = struct(
    _window=inline(Window),
    kind=i32,
    _data_and_track=i32[2],
    **each(string, "dvar dvar_test enable_dvar"),
    _dvar_flags=i32,
    _details=union(
        text=when(f"kind in {TEXTS}", pointer(Text)),
        content=when(f"kind in {(IMAGE, OWNER_DRAWN)}", pointer(Expression)),
        focus=when(f"kind in {BLANK_BUTTONS}", pointer(Focus)),
    ),
    _parent=address,
    rectangle=array(Expression, 4),
    visible=Expression,
    _visibility_bits=u64[2],
    alpha=Expression,
    _world_window=i32,
    on_event=pointer(Handler),
    poses=pointer(Poses),
)

Menu = struct(
    _window=inline(Window),
    font=string,
    _screen=i32[2],
    item_count=i32,
    _fading=opaque(88),
    on_event=pointer(Handler),
    on_key=pointer(KeyHandler),
    visible=Expression,
    _visibility_bits=u64[2],
    **each(string, "allowed_binding sound"),
    _focus=opaque(40),
    **each(Expression, "x y"),
    items=array(pointer(Item), "item_count"),
)
