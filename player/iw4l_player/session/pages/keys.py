"""The pages of key and gamepad bindings."""

from iw4l_player.console.keys import PAD
from iw4l_player.console.syntax import joined
from iw4l_player.session.interface import Interface, actions_in
from iw4l_player.session.session import Session
from iw4l_player.ui.menus.rows import Page, Pages, Row, heading

pages = Pages()

_GROUPS = {
    "Moving": {
        "+forward": "Forward", "+back": "Back", "+moveleft": "Left", "+moveright": "Right",
        "+sprint": "Sprint, hold breath", "+gostand": "Jump, stand, mantle", "togglecrouch": "Crouch",
        "toggleprone": "Go prone", "+crouch": "Crouch while held", "+prone": "Prone while held",
    },
    "Fighting": {
        "+attack": "Fire", "+speed_throw": "Aim", "+reload": "Reload", "+weapnext": "Switch weapon",
        "+underbarrel": "Underbarrel weapon", "+melee": "Melee", "+frag": "Lethal equipment",
        "+smoke": "Tactical equipment", "+streak": "Call in streak", "+activate": "Use",
    },
    "Screens": {
        "+scores": "Scoreboard", "chat": "Chat", "chat team": "Team chat", "toggleconsole": "Console",
        "togglemenu": "Menu", "screenshot": "Screenshot", "toggle fullscreen": "Full screen",
        "clip": "Save a clip",
    },
    "Demos": {
        "pause": "Pause", "seek -5s": "Back 5 seconds", "seek +5s": "On 5 seconds", "speed slower": "Slower",
        "speed faster": "Faster", "follow": "Next player", "camera free": "Free camera",
    },
}  # fmt: skip


@pages.add("keys", listed="Controls")
def keys(session: Session, device: str = "keyboard", *_: str) -> Page:
    """What each key and gamepad button does."""
    pad = device == "gamepad"
    rows = []
    if not pad:
        rows.append(Row("Gamepad", "menu keys gamepad", help="The left stick moves and the right one looks."))
    for group, commands in _GROUPS.items():
        rows += [heading(group), *(_binding_row(session, *item, pad) for item in commands.items())]
    rows += [heading("All"), Row("Restore the defaults", "resetbinds", help="Of keys, mouse and gamepad alike.")]
    return Page("Gamepad" if pad else "Controls", rows)


def _binding_row(session: Session, command: str, label: str, pad: bool) -> Row:
    bindings = session.profile.bindings
    bound = [key for key, does in bindings.items() if (key in PAD) == pad and command in (does, *actions_in(does))]
    others = {key: " ".join(action for action in actions_in(bindings[key]) if action != command) for key in bound}
    return Row(
        label,
        value=", ".join(map(session.companion(Interface).label_of, bound)) or "-",
        help="Select this, then press a key or button to add it. Whatever that did before, it no longer does.",
        on_key=lambda key: joined("bind", key, command),
        on_delete="; ".join(joined("bind", key, rest) for key, rest in others.items()),
    )
