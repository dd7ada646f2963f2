"""The sample game: which records each of its zones holds."""

from collections.abc import Callable, Iterable
from operator import call
from pathlib import Path
from typing import NamedTuple

from iw4l_cache.record import Asset
from iw4l_cache.records.level import Level
from iw4l_cache.records.material import Material
from iw4l_cache.records.shader import Shader, VertexDeclaration
from iw4l_converter.sample.actors.catalog import common_assets, map_assets
from iw4l_converter.sample.art.clutter import PRESETS
from iw4l_converter.sample.compiler.build import compile_site, light_definition
from iw4l_converter.sample.compiler.lightmaps import Quality
from iw4l_converter.sample.compiler.screens import screen_images, screen_materials
from iw4l_converter.sample.folder import SampleFolder
from iw4l_converter.sample.install import Format, install_files
from iw4l_converter.sample.scripts import map_list, map_scripts
from iw4l_converter.sample.shaders.materials import shader_assets
from iw4l_converter.sample.tools.site import Site
from iw4l_converter.sample.tools.threads import in_parallel
from iw4l_converter.sample.village.atmosphere import VILLAGE
from iw4l_converter.sample.village.plan import village

VILLAGE_QUALITY = Quality(texel_size=12, sky_rays=6, shadow_rays=3, grid_rays=20, probe_side=64)


class Content(NamedTuple):
    """What the sample consists of, whichever game it is written as. The map's scripts are made from `level`."""

    level: Level
    common: list[Asset]
    map: list[Asset]


def compile_content(level: Level, plan: Callable[[], Site], quality: Quality) -> Content:
    def map_records() -> list[Asset]:
        compiled = compile_site(plan(), quality)
        return [*compiled.assets, *screen_images(compiled.camera, level.name)]

    own, common, bodies = in_parallel(call, [map_records, common_assets, map_assets])
    return Content(level, [*PRESETS, *common], [*own, *bodies])


def sample_content() -> Content:
    return compile_content(VILLAGE, village, VILLAGE_QUALITY)


def zones(content: Content, game: str) -> dict[str, list[Asset]]:
    """In load order. As in the games, what an earlier zone holds is only named by a later one."""
    level = content.level
    own = [*content.map, *map_scripts(level), *screen_materials(level.name)]
    common = _unique([*content.common, *shader_assets(_materials(content.common), game)])
    # In Black Ops a shader is no asset but a part of its technique set, so it cannot be named from afar.
    shared = [a for a in common if game != "t5" or not isinstance(a, Shader | VertexDeclaration)]
    return {
        "code_post_gfx_mp": [*map_list(level), *light_definition()],
        "common_mp": common,
        level.name: _unique([*own, *shader_assets(_materials(own), game)], shared),
    }


def _materials(assets: Iterable[Asset]) -> list[Material]:
    return [asset for asset in assets if isinstance(asset, Material)]


def _unique(assets: Iterable[Asset], earlier: Iterable[Asset] = ()) -> list[Asset]:
    taken = {(asset.TYPE, asset.name) for asset in earlier}
    return [asset for key, asset in {(asset.TYPE, asset.name): asset for asset in assets}.items() if key not in taken]


def write_sample(library: Path, form: Format, content: Content) -> Path:
    """Writes an install into `library`, and returns its folder."""
    folder = SampleFolder(library, form.game)
    folder.write(install_files(zones(content, form.game), form))
    return folder.path
