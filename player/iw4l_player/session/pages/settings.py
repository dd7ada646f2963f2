"""The pages of settings, and the row that suits each kind of setting."""

from dataclasses import replace

from iw4l_player.console.settings import declaration
from iw4l_player.console.syntax import joined
from iw4l_player.console.values import spell
from iw4l_player.session.session import Session
from iw4l_player.ui.menus.rows import Page, Pages, Row, Slider, heading, neighbours

pages = Pages()


def setting_row(session: Session, name: str, label: str, step: float = 1) -> Row:
    declared, value = declaration(name), getattr(session.settings, name)
    meaning, span = declared.metadata["meaning"], declared.metadata["span"]
    if declared.type is bool:
        return choice_row(session, name, label, {"0": "Off", "1": "On"})
    if not span:
        return Row(label, joined("set", name), spell(value), meaning, prompt=True)
    least, most = span

    def command(number: float) -> str:
        return joined("set", name, f"{min(max(round(number / step) * step, least), most):g}")

    slider = Slider((value - least) / (most - least), lambda share: command(least + share * (most - least)))
    less, more = command(value - step), command(value + step)
    return Row(label, "", spell(value), meaning, less=less, more=more, slider=slider)


def choice_row(session: Session, name: str, label: str, titles: dict[str, str], about: str = "") -> Row:
    """`titles` are by the values as `set` takes them."""
    value = spell(getattr(session.settings, name))
    less, more = neighbours(list(titles), value, "set", name)
    about = about or declaration(name).metadata["meaning"]
    return Row(label, "", titles.get(value, value), about, less=less, more=more)


def _multiples(*numbers: int) -> dict[str, str]:
    return {str(number): f"{number}x" if number > 1 else "Off" for number in numbers}


@pages.add("settings", listed="Settings")
def settings(session: Session, *_: str) -> Page:
    """Your name, the mouse and gamepad, the screen and the picture."""
    qualities = {"0": "Lowest", "1": "Low", "2": "Medium", "3": "Full"}
    rates = {str(rate): str(rate) for rate in (30, 60, 120, 144, 165, 240, 333, 1000)}
    shadows = {"1024": "Low", "2048": "Medium", "4096": "High"}
    rows = [
        heading("Player"),
        replace(setting_row(session, "name", "Name"), command="name"),
        setting_row(session, "cg_fov", "Field of view"),
        setting_row(session, "hud", "HUD"),
        setting_row(session, "killcam", "Killcam"),
        heading("Aiming"),
        setting_row(session, "sensitivity", "Mouse speed", 0.1),
        setting_row(session, "invert_mouse", "Invert mouse"),
        setting_row(session, "pad_sensitivity", "Stick speed", 0.5),
        setting_row(session, "invert_pad", "Invert stick"),
        setting_row(session, "pad_dead_zone", "Stick dead zone", 0.01),
        heading("Sound"),
        setting_row(session, "snd_volume", "Volume", 0.05),
        setting_row(session, "snd_music", "Music", 0.05),
        setting_row(session, "snd_ambience", "Ambience", 0.05),
        heading("Screen"),
        setting_row(session, "fullscreen", "Full screen"),
        setting_row(session, "vsync", "Vertical sync"),
        choice_row(session, "max_fps", "Frame limit", rates),
        setting_row(session, "perf", "Frame times"),
        heading("Picture"),
        choice_row(session, "r_msaa", "Anti-aliasing", _multiples(1, 2, 4, 8)),
        choice_row(session, "r_anisotropy", "Texture filtering", {"0": "Automatic"} | _multiples(1, 2, 4, 8, 16)),
        choice_row(session, "r_texture_quality", "Texture quality", qualities),
        setting_row(session, "r_shadows", "Shadows"),
        choice_row(session, "r_shadow_size", "Shadow detail", shadows),
        setting_row(session, "r_dynamic_lights", "Dynamic lights"),
        setting_row(session, "r_fallback", "Plain shading"),
    ]
    return Page("Settings", rows)
