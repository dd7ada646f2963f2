"""iw4l-bake export."""

from collections.abc import Sequence
from pathlib import Path

import click

from iw4l_cache.commandline import Command, PlainFailures, cache_options, complain, say
from iw4l_cache.errors import Iw4lError
from iw4l_cache.files import write_output
from iw4l_cache.names import counted
from iw4l_cache.places import typed_path
from iw4l_cache.store import Store
from iw4l_converter.cli.summary import megabytes
from iw4l_converter.gltf.export import Export
from iw4l_converter.gltf.maps import MapOptions
from iw4l_converter.gltf.models import ModelOptions
from iw4l_converter.gltf.subjects import named_map, named_model, named_weapon

_FIGURES = ("model", "weapon")
# The options that do not go with every kind of subject.
_ONLY_FOR = {
    "anim": _FIGURES,
    "hide": _FIGURES,
    "lods": _FIGURES,
    "hands": ("weapon",),
    "collision": ("map",),
    "baked_lighting": ("map",),
    "no_sky": ("map",),
    "camera": ("map",),
}


def subject_options(command: Command) -> Command:
    """What `export` and `preview` share."""
    for option in (
        click.option("--hands", metavar="MODEL", help="Other hands to hold a weapon."),
        click.option("--hide", metavar="TAG", multiple=True, help="Leave out what this bone moves. Repeatable."),
        click.option("--lod", type=click.IntRange(0), default=0, metavar="N", help="A coarser level of detail."),
        click.argument("name"),
        click.argument("kind", type=click.Choice(["map", *_FIGURES], case_sensitive=False)),
    ):
        command = option(command)
    return command


def refuse_stray_options(context: click.Context) -> None:
    for option, kinds in _ONLY_FOR.items():
        if context.params.get(option) and context.params["kind"] not in kinds:
            raise click.UsageError(f"--{option.replace('_', '-')} goes with a {' or a '.join(kinds)}.")


def output_file(typed: str, suffixes: Sequence[str]) -> Path:
    """The ending is checked because it chooses the program that will open the file."""
    path = typed_path(typed)
    if path.is_dir():
        raise Iw4lError(f"{path} is a folder. -o takes a file, such as {path / f'out{suffixes[0]}'}.")
    if path.suffix.lower() not in suffixes:
        raise click.UsageError(f"The name after -o must end in {' or '.join(suffixes)}.")
    return path


def tell_losses(export: Export) -> None:
    by_type: dict[str, list[str]] = {}
    for type_name, name in export.missing:
        by_type.setdefault(type_name, []).append(name)
    for type_name, names in by_type.items():
        outcome = "with stand-ins" if type_name in ("image", "material") else "left out"
        complain(f"The cache lacks {counted(len(names), type_name)}, {outcome}: {', '.join(names)}")
    for remark in export.remarks:
        complain(remark)


@click.command("export", cls=PlainFailures)
@subject_options
@click.option("-o", "--output", metavar="FILE.glb", required=True, help="The file to write.")
@click.option("--anim", metavar="GLOB", multiple=True, help="Add these animations as actions. Repeatable.")
@click.option("--lods", is_flag=True, help="Every level of detail, each as an object.")
@click.option("--collision", is_flag=True, help="Add a map's collision meshes.")
@click.option("--baked-lighting", is_flag=True, help="Show a map in the game's own light and shadow.")
@click.option("--no-sky", is_flag=True, help="Leave out the globe of sky around a map.")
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
    anim: tuple[str, ...],
    lods: bool,
    collision: bool,
    baked_lighting: bool,
    no_sky: bool,
    cache: str | None,
    install: str | None,
) -> None:
    """Write a map, a model, or a weapon with its hands and animations as one GLB file for Blender.

    \b
    Examples:
      iw4l-bake export map mp_rust -o rust.glb
      iw4l-bake export model iw5:viewhands_delta --anim 'viewmodel_m4_*' -o hands.glb
      iw4l-bake export weapon m4_mp -o m4.glb
    """
    refuse_stray_options(context)
    if lod and lods:
        raise click.UsageError("Give --lod or --lods, not both.")
    path, store, options = output_file(output, [".glb"]), Store(cache), ModelOptions(anim, lod, lods, hide)
    if kind == "map":
        export = named_map(store, install, name, MapOptions(lod, not no_sky, collision, baked_lighting))
    elif kind == "model":
        export = named_model(store, install, name, options)
    else:
        export = named_weapon(store, install, name, options, hands)
    content, gltf = export.document.glb(), export.document.gltf
    write_output(path, content)
    tell_losses(export)
    tables = {"object": gltf.nodes, "material": gltf.materials, "texture": gltf.images, "action": gltf.animations}
    contents = ", ".join(counted(len(items), noun) for noun, items in tables.items() if items)
    say(f"Wrote {path}: {contents}; {megabytes(len(content))}.")
