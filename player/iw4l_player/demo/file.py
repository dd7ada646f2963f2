"""Writing a demo as the match goes on, and opening one."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path

import msgspec
import zstandard

from iw4l_cache.errors import DataError, Iw4lError
from iw4l_cache.record import require
from iw4l_cache.store import Store
from iw4l_cache.version import VERSION
from iw4l_player.demo.blocks import MAX_BLOCK_BYTES, MAX_DEMO_BYTES, PREAMBLE, Kind, is_demo, pack_block, read_blocks
from iw4l_player.demo.codec import Codec
from iw4l_player.demo.content import Content
from iw4l_player.demo.film import Film, Reel
from iw4l_player.demo.header import Header
from iw4l_player.sim.checks import accept
from iw4l_player.sim.state import State
from iw4l_player.sim.terms import MAX_PLAYERS, NOBODY
from iw4l_player.sim.world import World

SUFFIX = ".iw4ldemo"

_DAMAGE = (DataError, ValueError, KeyError, IndexError, OverflowError, msgspec.MsgspecError, zstandard.ZstdError)


class DemoWriter:
    """Each block goes to the system as it is made, so a crash loses a second at most."""

    def __init__(self, path: Path, world: World, recorder: int, opening: State) -> None:
        if path.is_file() and path.stat().st_size and not is_demo(path):
            raise Iw4lError(f"{path} exists and is not a demo, so it is not overwritten.")
        header = Header.of(world, recorder)
        self.path, self._codec = path, Codec(world, header)
        path.parent.mkdir(parents=True, exist_ok=True)
        self._file = path.open("wb")
        self._write(PREAMBLE + pack_block(Kind.HEADER, 0, 0, msgspec.json.encode(header)))
        self._add_state(opening)

    @property
    def is_full(self) -> bool:
        """Much more, and it could not be played."""
        return self._file.tell() > MAX_DEMO_BYTES - MAX_BLOCK_BYTES

    def add(self, reel: Reel) -> None:
        self._write(pack_block(Kind.REEL, reel.ticks[0], reel.ticks[-1], self._codec.pack_reel(reel)))

    def close(self, closing: State | None) -> None:
        if closing is not None:
            self._add_state(closing)
        self._file.close()

    def _add_state(self, state: State) -> None:
        self._write(pack_block(Kind.STATE, state.tick, state.tick, self._codec.pack_state(state)))

    def _write(self, block: bytes) -> None:
        """A failure closes the file, which then ends in a cut."""
        try:
            self._file.write(block)
            self._file.flush()
        except OSError:
            with suppress(OSError):
                self._file.close()
            raise


class DemoFile:
    """A demo whose blocks have been checked. Its header says which world a `Demo` of it needs."""

    def __init__(self, path: Path) -> None:
        self.name, self._advice = path.name, ""
        with self.reading():
            blocks = read_blocks(path)
            require([block.kind for block in blocks[:2]] == [Kind.HEADER, Kind.STATE], "it ends before its first tick")
            self.header = msgspec.json.decode(blocks[0].inflate(), type=Header)
            if self.header.iw4l != VERSION:
                self._advice = f" If iw4l {self.header.iw4l}, which recorded it, is newer than this one, upgrade."
            self.states = [block for block in blocks if block.kind == Kind.STATE]
            self.reels = [block for block in blocks if block.kind == Kind.REEL]
            in_order = all(one.last_tick == other.first_tick for one, other in pairwise(self.states[:1] + self.reels))
            require(in_order and NOBODY <= self.header.recorder < MAX_PLAYERS, "its blocks do not fit together")

    @property
    def cut_short(self) -> bool:
        return len(self.states) == 1

    @property
    def map_name(self) -> str:
        return f"{self.header.game}:{self.header.map}"

    def install_in(self, store: Store) -> str | None:
        """The hash of the entry to play it from, so that a newer mod or update does not hide the one that it needs."""
        content, name = self.header.content, self.map_name
        holders = {entry.manifest.install_hash: entry for entry in store.entries() if entry.find_map(name)}
        if content.install in holders:
            return content.install
        for install, entry in holders.items():
            with suppress(Iw4lError):
                if not Content.of(entry.map_scope(name)).differences(content):
                    return install
        return None

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            raise Iw4lError(f"The demo {self.name} is damaged: {str(error).rstrip('.')}.{self._advice}") from error


class Demo:
    """A demo together with the world that it was recorded in."""

    def __init__(self, file: DemoFile, world: World) -> None:
        here = Content.of(world.scope)
        if other := here.differences(file.header.content):
            raise Iw4lError(
                f"The demo {file.name} was recorded with other content: this cache's {file.header.map} differs in "
                f"its {' and '.join(other)}. Bake the version of the game or mod that it was recorded with."
            )
        self.file, self.world = file, world
        self.missing_weapons = sorted(file.header.content.weapons.keys() - here.weapons.keys())
        with file.reading():
            self.codec = Codec(world, file.header)
            self.opening, *closing = (self.codec.unpack_state(block.inflate()) for block in file.states[:2])
        self.closing = closing[0] if closing else None
        starts = [block.first_tick for block in file.reels] or [self.opening.tick]
        end = file.reels[-1].last_tick if file.reels else self.opening.tick
        self.film = Film(world, starts, end, self._reel, self._checked)

    def _reel(self, row: int) -> Reel:
        if not self.file.reels:
            return Reel([self.opening.tick], [self.opening.raw])
        block = self.file.reels[row]
        with self.file.reading():
            reel = self.codec.unpack_reel(block.inflate())
            require((reel.ticks[0], reel.ticks[-1]) == (block.first_tick, block.last_tick), "a reel is misplaced")
        return reel

    def _checked(self, state: State) -> None:
        with self.file.reading():
            accept(self.world, state)
