"""iw4l-bake preview."""

import math
import os
import sys
from dataclasses import replace
from typing import Any

import click

from iw4l_cache.commandline import PlainFailures, cache_options, parse_size, say
from iw4l_cache.errors import Iw4lError
from iw4l_cache.files import write_output
from iw4l_cache.names import counted
from iw4l_cache.pixels import gif, png
from iw4l_cache.store import Store
from iw4l_converter.cli.export import output_file, refuse_stray_options, subject_options, tell_losses
from iw4l_converter.gltf.export import Export
from iw4l_converter.gltf.maps import MapOptions
from iw4l_converter.gltf.models import ModelOptions
from iw4l_converter.gltf.preview import FRAME_RATE, find_action, pictures
from iw4l_converter.gltf.subjects import named_map, named_model, named_weapon

_SIZES = {".png": (960, 540), ".gif": (480, 270)}
_LONGEST_SIDES = {".png": 4096, ".gif": 1280}


@click.command("preview", cls=PlainFailures)
@subject_options
@click.option("-o", "--output", metavar="FILE", required=True, help="A .png, or a .gif of an animation or a turn.")
@click.option("--anim", metavar="NAME", help="An animation, by name or glob; for a weapon also `reload`, `fire`...")
@click.option("--time", type=click.FloatRange(0), metavar="SECONDS", help="The moment of a .png. Default: halfway.")
@click.option("--size", metavar="WxH", help="Default: 960x540, and 480x270 for a .gif.")
@click.option("--camera", type=float, nargs=5, metavar="X Y Z YAW PITCH", help="Where to look from in a map.")
@cache_options
@click.pass_context
def command(
    context: click.Context,
    kind: str,
    name: str,
    lod: int,
    hide: tuple[str, ...],
    hands: str | None,
    output: str,
    anim: str | None,
    time: float | None,
    size: str | None,
    camera: tuple[float, ...] | None,
    cache: str | None,
    install: str | None,
) -> None:
    """Draw a map, a model or a weapon without opening a window.

    \b
    Examples:
      iw4l-bake preview map mp_rust -o rust.png
      iw4l-bake preview weapon m4_mp --anim reload -o reload.gif
    """
    refuse_stray_options(context)
    path, store = output_file(output, list(_SIZES)), Store(cache)
    is_film, extent = path.suffix.lower() == ".gif", _extent(size, path.suffix.lower())
    if time is not None and (is_film or not anim):
        raise click.UsageError("--time goes with --anim and a .png.")
    if not all(map(math.isfinite, [time or 0, *(camera or ())])):
        raise click.UsageError("--time and --camera take finite numbers.")

    options = ModelOptions(lod=lod, hidden_tags=hide)
    if kind == "map":
        export = named_map(store, install, name, MapOptions(lod, baked_lighting=True, camera=camera))
        action = None
    elif kind == "model":
        export = named_model(store, install, name, replace(options, animations=[anim] if anim else []))
        action = _action(export, anim) if anim else None
    else:
        export = named_weapon(store, install, name, options, hands)
        if anim and not find_action(export, anim):
            export = named_weapon(store, install, name, replace(options, animations=[anim]), hands)
        usual = (is_film and find_action(export, "reload")) or find_action(export, "*")
        action = _action(export, anim) if anim else usual
    if time is None and not is_film:
        time = action.extras["frames"] / action.extras["frame_rate"] / 2 if action else 0.0

    if sys.platform == "linux":
        os.environ.setdefault("PYOPENGL_PLATFORM", "egl")  # Read once, when OpenGL is first imported.
    frames = list(pictures(export, extent, action, time))
    write_output(path, gif(frames, FRAME_RATE) if is_film else png(frames[0]))
    tell_losses(export)
    length = f", {counted(len(frames), 'frame')}" if is_film else ""
    say(f"Wrote {path}: {extent[0]}x{extent[1]}{length}.")


def _extent(size: str | None, suffix: str) -> tuple[int, int]:
    if size is None:
        return _SIZES[suffix]
    extent = parse_size(size, _LONGEST_SIDES[suffix])
    if extent is None:
        raise click.UsageError(
            f"--size is such as 640x360, with sides of 1 to {_LONGEST_SIDES[suffix]} for a {suffix}."
        )
    return extent


def _action(export: Export, wanted: str) -> Any:
    if action := find_action(export, wanted):
        return action
    raise Iw4lError(f"No animation that fits '{wanted}' moves a bone of '{export.name}'.")
