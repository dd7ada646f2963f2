"""What host and client tell each other reliably. Decoding checks every type and range."""

from typing import Annotated, TypeVar

import msgspec

from iw4l_cache.errors import DataError

Short = Annotated[int, msgspec.Meta(ge=0, le=0xFFFF)]
Count = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]
Word = Annotated[str, msgspec.Meta(pattern=r"\A[^\x00-\x1f\x7f-\x9f]{0,100}\Z")]
Kit = tuple[Short, Short, Short, Short, Short]  # The fields of a Loadout.
Decoded = TypeVar("Decoded")


class Message(msgspec.Struct, array_like=True):
    """Those that name a match, by the host's count of them, mean nothing in any other."""


class Offer(Message, tag=1):
    """The host's match: load it, and say Ready."""

    match: Short
    map: Word  # With its game.
    mode: Word
    digests: dict[Word, Word]


class Ready(Message, tag=2):
    match: Short
    name: str
    kit: Kit


class Request(Message, tag=3):
    """An order for the sender's own player."""

    match: Short
    number: Count
    verb: Short
    name: str = ""
    kit: Kit = (0, 0, 0, 0, 0)


class Answer(Message, tag=4):
    number: Count
    tick: Count  # From which the state shows the effect.
    refusal: str = ""


class Say(Message, tag=5):
    text: str
    team_only: bool


class Said(Message, tag=6):
    speaker: str  # Empty for a notice.
    text: str
    team_only: bool = False


class Pings(Message, tag=7):
    """Each by player."""

    milliseconds: dict[Short, Short]
    lags: dict[Short, Short]  # How many ticks in the past each sees the others.


FROM_CLIENT = msgspec.msgpack.Decoder(Ready | Request | Say)
FROM_HOST = msgspec.msgpack.Decoder(Offer | Answer | Said | Pings)

encode = msgspec.msgpack.encode


def decode(decoder: "msgspec.msgpack.Decoder[Decoded]", data: bytes) -> Decoded:
    try:
        return decoder.decode(data)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise DataError("A message cannot be read.") from error
