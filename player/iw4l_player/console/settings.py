"""What `set` changes."""

from dataclasses import Field, dataclass, field, fields
from typing import Any

from iw4l_cache.errors import Iw4lError, suggestion
from iw4l_cache.names import printable
from iw4l_player.console.values import UnknownNameError, parse, spell

MODES_OWN = -1  # As a limit: whatever the mode's own is.
MAX_BOTS = 17


def setting(default: Any, meaning: str, *span: float, saved: bool = True) -> Any:
    """Declare a setting, with the least and the most that a number may be."""
    return field(default=default, metadata={"meaning": meaning, "span": span, "saved": saved})


@dataclass(slots=True)
class Settings:
    name: str = setting("Player", "Your name in a match.")
    player_class: str = setting("assault", "The class that you spawn with.")
    sensitivity: float = setting(5.0, "How fast the mouse turns the view, as in the game.", 0.1, 30)
    invert_mouse: bool = setting(False, "Push the mouse away to look down.")
    killcam: bool = setting(True, "After a death, replay it as the killer saw it.")
    pad_sensitivity: float = setting(5.0, "How fast a gamepad's stick turns the view.", 0.5, 15)
    invert_pad: bool = setting(False, "Push the stick away to look down.")
    pad_dead_zone: float = setting(0.18, "The share of a stick's travel that does nothing.", 0, 0.5)
    hud: bool = setting(True, "The crosshair, minimap, ammunition and the rest.")
    perf: bool = setting(False, "Show how long each part of a frame takes.", saved=False)
    menu_map: str = setting("", "The map that the menu offers first.")
    cg_fov: float = setting(65.0, "Field of view in degrees, as on a 4:3 screen.", 40, 120)

    snd_volume: float = setting(0.8, "The volume of everything.", 0, 1)
    snd_music: float = setting(1.0, "The volume of music.", 0, 1)
    snd_ambience: float = setting(1.0, "The volume of the map's own sounds.", 0, 1)

    fullscreen: bool = setting(False, "Fill the screen.")
    vsync: bool = setting(True, "Wait for the screen before each frame.")
    max_fps: int = setting(333, "The most frames a second.", 10, 1000)
    r_msaa: int = setting(1, "Samples for each pixel. More make edges smoother.", 1, 16)
    r_anisotropy: int = setting(0, "Sharpness of textures seen at a slant; 0 suits the driver.", 0, 16)
    r_texture_quality: int = setting(3, "Each step down halves large textures, from the next map on.", 0, 3)
    r_shadows: bool = setting(True, "Shadows cast by the sun and by lamps.")
    r_shadow_size: int = setting(2048, "Texels across a shadow map.", 256, 4096)
    r_lod_scale: float = setting(1.0, "Multiplies the distances at which models lose detail.", 0.1, 10)
    r_dynamic_lights: bool = setting(True, "Light from muzzle flashes and explosions.")
    r_vision: bool = setting(True, "The map's colour grading and glow.", saved=False)
    r_fog: bool = setting(True, "The map's fog.", saved=False)
    r_fallback: bool = setting(False, "Draw everything with the built-in shader, if a map looks wrong.", saved=False)
    r_bindless: bool = setting(True, "Draw in fewer calls where the driver can, from the next map on.")
    r_culling: bool = setting(True, "Skip what portals and the view's edges hide.", saved=False)

    bots: int = setting(0, "How many bots join the next map.", 0, MAX_BOTS, saved=False)
    bot_skill: int = setting(2, "How quickly bots react and how well they aim: 1, 2 or 3.", 1, 3)
    mode: str = setting("dm", "The mode of the next map: dm, war, dom or sd.", saved=False)
    score_limit: int = setting(MODES_OWN, "Of the next map. 0 is none, -1 the mode's own.", -1, 10**6, saved=False)
    time_limit: float = setting(
        MODES_OWN, "Minutes, of the next map. 0 is none, -1 the mode's own.", -1, 1440, saved=False
    )

    hostname: str = setting("", "The name of your match, as others see it in a list.")
    password: str = setting("", "For the match that you host or join.", saved=False)
    master: str = setting("", "The .iw4l-server file of the master that lists rooms.")
    net_relay: bool = setting(False, "Always go through the master's relay, which hides your address.")
    net_graph: bool = setting(False, "Show ping, loss and corrections while in another's match.")

    def set(self, name: str, word: str) -> None:
        declared = declaration(name)
        assert isinstance(declared.type, type)
        value = parse(printable(word), declared.type)
        span = declared.metadata["span"]
        if span and not span[0] <= value <= span[1]:
            raise Iw4lError(f"{declared.name} goes from {span[0]:,} to {span[1]:,}, and cannot be {word}.")
        setattr(self, declared.name, value)

    def describe(self, name: str) -> str:
        declared = declaration(name)
        return f"{declared.name} = {spell(getattr(self, declared.name))}    {declared.metadata['meaning']}"

    def worth_saving(self) -> dict[str, str]:
        return {
            name: spell(getattr(self, name))
            for name, declared in SETTINGS.items()
            if declared.metadata["saved"] and getattr(self, name) != declared.default
        }


SETTINGS = {declared.name: declared for declared in fields(Settings)}


def declaration(name: str) -> Field[Any]:
    if name.lower() not in SETTINGS:
        raise UnknownNameError(f"No setting '{name}'.{suggestion(name, SETTINGS) or ' `set` lists them.'}")
    return SETTINGS[name.lower()]
