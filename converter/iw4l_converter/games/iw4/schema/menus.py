"""Menus, their items, and the scripts and expressions of both. Nothing reads them, but a walk must cross them."""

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
    union,
    when,
)

LIST_BOX, CHOICE, DVAR_CHOICE, TICKER, SCROLLING_TEXT = 6, 12, 13, 20, 21
EDIT_FIELDS = (0, 4, 9, 10, 11, 14, 16, 17, 18, 22, 23)
OPERAND, TEXT_OPERAND, CALL_OPERAND = 1, 2, 3
PLAIN_EVENT, IF_EVENT, ELSE_EVENT, SET_EVENTS = 0, 1, 2, (3, 4, 5, 6)

expression = pointer(lambda: Expression, shared=True, unread=True)
handlers = pointer(lambda: Handlers)

Operand = struct(
    kind=i32,
    _value=union(text=when(f"kind == {TEXT_OPERAND}", string), function=when(f"kind == {CALL_OPERAND}", expression)),
)

Token = struct(kind=i32, operand=when(f"kind == {OPERAND}", Operand))

Globals = struct(
    function_count=i32,
    functions=array(expression, "function_count", shared=True),
    dvar_count=i32,
    dvars=array(pointer(struct(_dvar=address, name=string)), "dvar_count"),
    text_count=i32,
    texts=array(string, "text_count"),
)

Result = struct(_kind=i32, _value=address)

Expression: Struct = struct(
    token_count=i32,
    tokens=array(Token, "token_count"),
    globals=pointer(Globals, shared=True, unread=True),
    _last_time=i32,
    _last_result=Result,
)

Branch = struct(handlers=handlers, condition=expression).loading_first("condition")
Assignment = struct(variable=string, value=expression)

Handler = struct(
    _action=union(
        script=when(f"kind == {PLAIN_EVENT}", string),
        branch=when(f"kind == {IF_EVENT}", pointer(Branch)),
        otherwise=when(f"kind == {ELSE_EVENT}", handlers),
        assignment=when(f"kind in {SET_EVENTS}", pointer(Assignment)),
    ),
    kind=u8,
)

Handlers: Struct = struct(count=i32, handlers=array(pointer(Handler), "count"))
KeyHandler: Struct = struct(key=i32, action=handlers, next=pointer(lambda: KeyHandler))

Window = struct(name=string, _rectangles=opaque(40), group=string, _style=opaque(112), background=asset("material"))

ListBox = struct(_columns=opaque(288), on_double_click=handlers, _style=opaque(28), select_icon=asset("material"))
Choice = struct(labels=string[32], values=string[32], _numbers=opaque(136))
Ticker = struct(_state=opaque(28))

Item = struct(
    _window=inline(Window),
    _text_rectangle=opaque(20),
    kind=i32,
    _text_style=opaque(40),
    text=string,
    _flags=i32,
    _parent=address,
    **each(handlers, "on_enter_text on_exit_text on_enter on_exit action on_accept on_focus on_leave_focus"),
    **each(string, "dvar dvar_test"),
    on_key=pointer(KeyHandler),
    **each(string, "enable_dvar variable"),
    _dvar_flags=i32,
    focus_sound=asset("sound"),
    _cursor=opaque(8),
    _details=union(
        list_box=when(f"kind == {LIST_BOX}", pointer(ListBox)),
        _edit_field=when(f"kind in {EDIT_FIELDS}", pointer(opaque(32))),
        choice=when(f"kind == {CHOICE}", pointer(Choice)),
        choice_dvar=when(f"kind == {DVAR_CHOICE}", string),
        _ticker=when(f"kind == {TICKER}", pointer(Ticker)),
        _scroll=when(f"kind == {SCROLLING_TEXT}", pointer(i32)),
    ),
    _image_track=i32,
    binding_count=i32,
    bindings=array(struct(target=i32, value=expression), "binding_count"),
    **each(expression, "visible disabled text_expression material_expression"),
    _glow_and_decay=opaque(40),
)

Menu = (
    struct(
        _window=inline(Window),
        font=string,
        _full_screen=i32,
        item_count=i32,
        _fading=opaque(28),
        **each(handlers, "on_open on_close_request on_close on_escape"),
        on_key=pointer(KeyHandler),
        visible=expression,
        **each(string, "allowed_binding sound"),
        _focus=opaque(20),
        **each(expression, "x y width height open_sound close_sound"),
        items=array(pointer(Item), "item_count"),
        _transitions=opaque(112),
        globals=pointer(Globals, shared=True, unread=True),
    )
    .loading_first("globals")
    .loading("on_close", "on_close_request")
)

MenuList = struct(name=string, menu_count=i32, menus=array(asset("menu"), "menu_count"))
