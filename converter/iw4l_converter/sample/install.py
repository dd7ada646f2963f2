"""The sample's records as the files of an install: zones, and archives of images."""

import io
import zipfile
from collections.abc import Iterator
from functools import partial
from itertools import compress
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from iw4l_cache.record import Asset
from iw4l_cache.records.image import Image
from iw4l_converter.games.common.authoring.zone import author_zone
from iw4l_converter.install.archive import image_member
from iw4l_converter.media.iwi import write_iwi
from iw4l_converter.sample.tools.threads import in_parallel

ARCHIVE_SIZE = 110 << 20  # Before deflating.
_TIME_STAMP = 2009, 11, 10, 0, 0, 0
_IWI_VERSIONS = {"iw4": 8, "iw5": 8, "t5": 13}
_ZONE_FOLDERS = {"iw4": "zone/english", "iw5": "zone/english", "t5": "zone/Common"}


class Format(NamedTuple):
    game: str
    bits: int
    signed: bool


def install_files(zones: dict[str, list[Asset]], form: Format) -> Iterator[tuple[str, bytes]]:
    """Each file's path within the game's folder, and its content."""
    archived = {asset.name: asset for assets in zones.values() for asset in assets if _has_file(asset)}
    for name, assets in zones.items():
        headers = [
            replace(asset, levels=0, data=np.zeros(0, np.uint8)) if _has_file(asset) else asset for asset in assets
        ]
        zone = author_zone(form.game, headers, bits=form.bits, signed=form.signed, name=name)
        yield f"{_ZONE_FOLDERS[form.game]}/{name}.ff", zone
    images = [asset for asset in archived.values() if isinstance(asset, Image)]
    numbers = np.cumsum([image.data.size for image in images]) // ARCHIVE_SIZE
    groups = [list(compress(images, numbers == number)) for number in range(numbers[-1] + 1)]
    for number, archive in enumerate(in_parallel(partial(_archive, _IWI_VERSIONS[form.game]), groups)):
        yield f"main/iw_{number:02}.iwd", archive


def _has_file(asset: Asset) -> bool:
    """Images that a compiler makes, such as lightmaps, stay in their zone."""
    return isinstance(asset, Image) and asset.levels > 0 and not asset.name.startswith(("*", "$"))


def _archive(version: int, images: list[Image]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for image in images:
            member = zipfile.ZipInfo(image_member(image.name), _TIME_STAMP)
            member.create_system = 0  # Or it would depend on where this runs.
            archive.writestr(member, write_iwi(image, version), zipfile.ZIP_DEFLATED, compresslevel=1)
    return content.getvalue()
