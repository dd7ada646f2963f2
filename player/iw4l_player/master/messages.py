"""What a master and its users tell each other: MessagePack after a length, on a QUIC stream."""

import unicodedata
import zlib
from collections.abc import Iterator
from enum import IntEnum
from operator import attrgetter
from typing import Annotated, Any, Generic, TypeVar

import msgspec
from msgspec import Meta

from iw4l_cache.errors import DataError
from iw4l_player.master.terms import MAX_ROOMS
from iw4l_player.net.advert import MAX_TITLE, Advert
from iw4l_player.net.text import plain

MAX_REQUEST_BYTES = 1024
MAX_REPLY_BYTES = MAX_ROOMS * 512
TOKEN_BYTES = 16
CIRCUIT_BYTES = 4  # A relayed packet starts with its circuit.
_LENGTH_BYTES = 4
_MAX_MODE = 16
_MAX_COUNT = 0xFFFF

Token = Annotated[bytes, Meta(min_length=TOKEN_BYTES, max_length=TOKEN_BYTES)]
Count = Annotated[int, Meta(ge=0, le=_MAX_COUNT)]
Name = Annotated[str, Meta(max_length=MAX_TITLE)]
Circuit = Annotated[int, Meta(ge=0, lt=1 << 32)]
Endpoint = tuple[Annotated[str, Meta(max_length=45)], Annotated[int, Meta(ge=1, le=65535)]]
Kind = TypeVar("Kind")


class Message(msgspec.Struct, array_like=True, tag=True, frozen=True):
    """Fields added at the end, with a default, do not disturb older peers."""


class Browse(Message, frozen=True):
    """Answered with a Listing."""


class Offer(Message, frozen=True):
    """Opens the sender's room under the advert's name, or brings it up to date. Answered with Listed."""

    advert: Advert
    claim: Token  # A host that has lost its connection takes its room back with this.
    exact: bool  # If the name is taken, refuse rather than number it.


class Prove(Message, frozen=True):
    """Shows that the sender's game socket receives at the address that a challenge went to."""

    challenge: Token


class Join(Message, frozen=True):
    """Answered with an Introduction, and the host gets one too."""

    room: str


class Welcome(Message, frozen=True):
    ticket: Token  # Ties the probes of a game socket to this connection.


class Listing(Message, frozen=True):
    packed: bytes


class Listed(Message, frozen=True):
    name: str


class Introduction(Message, frozen=True):
    room: str
    circuit: Circuit  # Of the relay, which is ready should punching fail.
    token: Token  # Of the punches.
    address: Endpoint | None  # The other's, if both have proved one.
    relays: bool


class Closed(Message, frozen=True):
    """The room that the receiver holds or visits is gone."""


Request = Browse | Offer | Prove | Join
Reply = Welcome | Listing | Listed | Introduction | Closed


class Goodbye(IntEnum):
    """The codes with which a connection is closed. Its reason is for the user."""

    DONE = 0
    REFUSED = 1


class Reader(Generic[Kind]):
    """Cuts a stream into messages."""

    def __init__(self, decoder: "msgspec.msgpack.Decoder[Kind]", most_bytes: int) -> None:
        self._decoder, self._most_bytes = decoder, most_bytes
        self._buffer = bytearray()

    def feed(self, data: bytes) -> Iterator[Kind]:
        self._buffer += data
        while len(self._buffer) >= _LENGTH_BYTES:
            length = int.from_bytes(self._buffer[:_LENGTH_BYTES])
            if length > self._most_bytes:
                raise DataError(f"A message is larger than the limit of {self._most_bytes:,} bytes.")
            if len(self._buffer) < (end := _LENGTH_BYTES + length):
                return
            body = bytes(self._buffer[_LENGTH_BYTES:end])
            del self._buffer[:end]
            yield _decode(self._decoder, body)


_REQUESTS: "msgspec.msgpack.Decoder[Request]" = msgspec.msgpack.Decoder(Request)
_REPLIES: "msgspec.msgpack.Decoder[Reply]" = msgspec.msgpack.Decoder(Reply)
# A listing has a column for each field of Advert, which packs smaller and is read faster than rows.
_COLUMNS: "msgspec.msgpack.Decoder[tuple[list[Any], ...]]" = msgspec.msgpack.Decoder(
    tuple[list[Name], list[Name], list[Name], list[Count], list[Count], list[Count], list[bool], list[Count]]
)


def request_reader() -> Reader[Request]:
    return Reader(_REQUESTS, MAX_REQUEST_BYTES)


def reply_reader() -> Reader[Reply]:
    return Reader(_REPLIES, MAX_REPLY_BYTES)


def encode(message: Message) -> bytes:
    body = msgspec.msgpack.encode(message)
    return len(body).to_bytes(_LENGTH_BYTES) + body


def pack(rooms: list[Advert]) -> Listing:
    columns = [list(map(attrgetter(field), rooms)) for field in Advert.__struct_fields__]
    return Listing(zlib.compress(msgspec.msgpack.encode(columns), 1))


def unpack(listing: Listing) -> list[Advert]:
    try:
        columns = _decode(_COLUMNS, zlib.decompressobj().decompress(listing.packed, MAX_REPLY_BYTES))
    except zlib.error as error:
        raise DataError("A listing is damaged.") from error
    names, maps, modes, *_ = columns
    if len(names) > MAX_ROOMS:
        raise DataError(f"A listing has more than {MAX_ROOMS:,} rooms.")
    rooms = list(map(Advert, *columns))
    # Cleaning every room would cost the game a frame.
    return rooms if "".join(names + maps + modes).isprintable() else list(map(cleaned, rooms))


def cleaned(advert: Advert) -> Advert:
    """With words that are fit to show, and numbers that are fit to send."""
    counts = advert.players, advert.bots, advert.capacity, advert.protocol
    if min(counts) < 0 or max(counts) > _MAX_COUNT:
        raise DataError("A room has an impossible number of players.")
    return msgspec.structs.replace(
        advert, name=plain(advert.name, MAX_TITLE), map=plain(advert.map, MAX_TITLE), mode=plain(advert.mode, _MAX_MODE)
    )


def room_key(name: str) -> str:
    """The same for names that people would take for the same."""
    return unicodedata.normalize("NFKC", plain(name, MAX_TITLE)).casefold().replace("\u2019", "'")


def _decode(decoder: "msgspec.msgpack.Decoder[Kind]", body: bytes) -> Kind:
    try:
        return decoder.decode(body)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise DataError("A message is malformed.") from error
