"""The names of keys and buttons, and what they do until `bind` says otherwise."""

from string import ascii_lowercase, digits

from iw4l_cache.errors import suggestion
from iw4l_player.console.values import UnknownNameError

# As GLFW spells them after KEY_, where ours differ.
GLFW_NAMES = {
    "shift": "left_shift",
    "ctrl": "left_control",
    "alt": "left_alt",
    "rshift": "right_shift",
    "rctrl": "right_control",
    "ralt": "right_alt",
    "grave": "grave_accent",
}
KEYBOARD = (
    *ascii_lowercase, *digits, *(f"f{number}" for number in range(1, 25)), *GLFW_NAMES,
    "space", "tab", "enter", "escape", "backspace", "caps_lock", "pause", "print_screen",
    "up", "down", "left", "right", "insert", "delete", "home", "end", "page_up", "page_down",
    "minus", "equal", "comma", "period", "slash", "backslash", "semicolon", "apostrophe",
    "left_bracket", "right_bracket", "world_1", "world_2", "menu", "num_lock", "scroll_lock",
    *(f"kp_{key}" for key in (*digits, "enter", "add", "subtract", "multiply", "divide", "decimal")),
)  # fmt: skip
MOUSE = tuple(f"mouse{number}" for number in range(1, 6))
WHEEL_UP, WHEEL_DOWN = "mwheelup", "mwheeldown"
# In GLFW's order, named as on an Xbox controller.
PAD_BUTTONS = (
    "pad_a", "pad_b", "pad_x", "pad_y", "pad_lb", "pad_rb", "pad_back", "pad_start", "pad_guide",
    "pad_ls", "pad_rs", "pad_up", "pad_right", "pad_down", "pad_left",
)  # fmt: skip
PAD = (*PAD_BUTTONS, "pad_lt", "pad_rt")
KEYS = (*KEYBOARD, *MOUSE, WHEEL_UP, WHEEL_DOWN, *PAD)
_LABELS = {
    "grave": "`",
    WHEEL_UP: "WHEEL UP",
    WHEEL_DOWN: "WHEEL DOWN",
    **{name: f"MOUSE {name[-1]}" for name in MOUSE},
}

DEMO_BINDINGS = {
    "p": "pause",
    "left": "seek -5s",
    "right": "seek +5s",
    "up": "speed faster",
    "down": "speed slower",
    "n": "follow",
    "m": "camera free",
}
DEFAULT_BINDINGS = {
    "w": "+forward",
    "s": "+back",
    "a": "+moveleft",
    "d": "+moveright",
    "space": "+gostand",
    "c": "togglecrouch",
    "ctrl": "toggleprone",
    "shift": "+sprint",
    "mouse1": "+attack",
    "mouse2": "+speed_throw",
    "r": "+reload",
    "e": "+melee",
    "g": "+frag",
    "q": "+smoke",
    "f": "+activate",
    "1": "+weapnext",
    "2": "+weapnext",
    WHEEL_UP: "+weapnext",
    WHEEL_DOWN: "+weapnext",
    "3": "+underbarrel",
    "4": "+streak",
    "f9": "clip",
    **DEMO_BINDINGS,
    "f11": "toggle fullscreen",
    "f12": "screenshot",
    "tab": "+scores",
    "t": "chat",
    "y": "chat team",
    "grave": "toggleconsole",
    "pad_a": "+gostand",
    "pad_b": "togglecrouch",
    "pad_x": "+reload +activate",
    "pad_y": "+weapnext",
    "pad_lb": "+smoke",
    "pad_rb": "+frag",
    "pad_lt": "+speed_throw",
    "pad_rt": "+attack",
    "pad_ls": "+sprint",
    "pad_rs": "+melee",
    "pad_down": "toggleprone",
    "pad_left": "+underbarrel",
    "pad_right": "+streak",
    "pad_back": "+scores",
    "pad_start": "togglemenu",
}


def key_named(name: str) -> str:
    if name.lower() not in KEYS:
        raise UnknownNameError(f"No key '{name}'.{suggestion(name, KEYS)}")
    return name.lower()


def key_label(key: str) -> str:
    """As printed on the key, which for a letter or a sign holds for a US keyboard alone."""
    return _LABELS.get(key) or key.removeprefix("pad_").replace("_", " ").upper()
