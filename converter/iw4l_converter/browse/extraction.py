"""Writes assets into a folder, under names that cannot leave it or collide."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from iw4l_cache.errors import DataError, MissingAssetError
from iw4l_cache.files import write_whole
from iw4l_cache.inventory import NO_MAP, Held, home_map
from iw4l_cache.names import FileNames, file_name
from iw4l_cache.record import Asset
from iw4l_cache.records.sound import Sound, SoundClip
from iw4l_converter.browse.files import files_of


@dataclass
class Extraction:
    folder: Path
    as_dds: bool = False
    raw: bool = False
    overwrite: bool = False
    written: list[Path] = field(default_factory=list)
    kept: list[Path] = field(default_factory=list)  # Files that were there already, with other content.
    problems: list[str] = field(default_factory=list)
    _names: FileNames = field(default_factory=FileNames)
    _clips: set[tuple[str, str]] = field(default_factory=set)

    def run(self, assets: list[Held]) -> None:
        for held, within in _placed(assets):
            try:
                asset = held.whole()
                self._write(asset, within)
                if isinstance(asset, Sound):
                    self._write_clips(held, asset, within)
            except (DataError, MissingAssetError) as error:
                self.problems.append(f"{held.type} '{held.name}': {str(error).rstrip('.')}.")

    def _write_clips(self, held: Held, sound: Sound, within: str) -> None:
        scope = held.scope()
        for name in (variant.clip for variant in sound.variants):
            if name and (within, name.lower()) not in self._clips:
                self._clips.add((within, name.lower()))
                if clip := scope.find(SoundClip, name):
                    self._write(clip, within)
                else:
                    self.problems.append(f"sound '{sound.name}': its recording '{name}' is not in this cache.")

    def _write(self, asset: Asset, within: str) -> None:
        for file in files_of(asset, as_dds=self.as_dds, raw=self.raw):
            stem = file.stem if file.folders else file_name(file.stem)
            path = self.folder / self._names.claim(within + stem, file.suffix, folders=True)
            if path.exists() and not self.overwrite and path.read_bytes() != file.content:
                self.kept.append(path)
            else:
                write_whole(path, file.content, durable=False)
                self.written.append(path)


def _placed(assets: list[Held]) -> Iterator[tuple[Held, str]]:
    """Each distinct asset with its subfolder: its game if there are several, its zone if maps differ on it."""
    versions: dict[tuple[str, str], dict[str, Held]] = {}
    for held in assets:
        versions.setdefault((held.pack.game, held.name.lower()), {}).setdefault(held.listing.digest, held)
    several_games = len({game for game, _ in versions}) > 1
    for (game, _), distinct in sorted(versions.items()):
        for held in distinct.values():
            of_one_map = len(distinct) > 1 and home_map(held.entry, held.row) != NO_MAP
            yield held, f"{game}/" * several_games + f"{file_name(held.pack.source)}/" * of_one_map
