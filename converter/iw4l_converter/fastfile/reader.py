"""Walks an inflated stream, and gives the zone or says where the walk stopped."""

import struct
from collections.abc import Collection
from functools import cache

import numpy as np

from iw4l_converter.fastfile import limits, tables
from iw4l_converter.fastfile.container import Stream
from iw4l_converter.fastfile.errors import VERIFY, ZoneError
from iw4l_converter.fastfile.notation import TEMP, VIRTUAL, Schema
from iw4l_converter.fastfile.program import SIZE_WORDS, Program
from iw4l_converter.fastfile.tables import HEAVIEST, Walk
from iw4l_converter.fastfile.views import Memory, view_at
from iw4l_converter.fastfile.walker import walk
from iw4l_converter.fastfile.zone import Zone

SMALLEST_POINTER = 4
LONGEST_PATH = 12  # Names of a field path that a message shows.

_LIMITS = {
    tables.TOO_DEEP: f"data nests more than {limits.MAX_NESTING:,} levels deep in",
    tables.TOO_MANY_POINTERS: f"the zone passes the limit of {limits.MAX_POINTERS:,} pointers in",
    tables.TOO_MANY_ASSETS: f"the zone passes the limit of {limits.MAX_ASSETS:,} assets in",
    tables.TOO_MUCH_SHARING: "the zone passes the limit on how often it may use the same data in",
}
_FAULTS = {
    tables.PAST_END: "the zone is corrupt: its data runs past its end in",
    tables.BAD_COUNT: "the zone is corrupt: a count of {:,} in",
    tables.BAD_OFFSET: "the zone is corrupt: the offset {:#x} points outside the loaded data in",
    tables.BAD_ALIAS: "the zone is corrupt: the offset {:#x} names no earlier data of the right type in",
    tables.BAD_TYPE: "the zone is corrupt or of another game: no asset has the type {} in",
}

program_for = cache(Program)


def read_stream(stream: Stream, schema: Schema, scrambled: Collection[str] = ()) -> Zone:
    """Walk a stream, which overwrites its pointers. It is refused if it holds an asset of a `scrambled` type."""
    start = 4 * (SIZE_WORDS + len(schema.blocks))
    bits = _pointer_bits(stream.data[start : start + 32].tobytes(), schema)
    program = program_for(schema, bits)
    size, declared = _sizes(stream, start, program)

    walked = _prepare(program, stream.data, declared, start)
    status = walk(walked)
    state = walked.state[0]
    memory = Memory(program, walked.data, walked.spans[: state["span_count"]])
    memory.asset_rows = _asset_rows(memory, memory.spans[walked.assets[: state["asset_count"]]])
    assets = memory.assets
    if spoiled := next((asset for asset in assets if asset.type in scrambled and not asset.is_stub), None):
        advice = "The tool that built it scrambles such assets on purpose, and iw4l does not undo that."
        raise ZoneError(stream.file, "the zone holds a scrambled", advice, spoiled.type, offset=spoiled.position)
    if status:
        raise _failure(stream, walked, memory, status)
    memory.script_strings = view_at(memory, program.contents, start).script_strings
    warnings = _disagreements(stream, walked, schema, start + size)
    return Zone(schema, bits, len(stream.data), memory.script_strings, assets, warnings)


def _sizes(stream: Stream, start: int, program: Program) -> tuple[int, list[int]]:
    """What the header says of the stream and of each block, if it stays within the limits."""
    if len(stream.data) < start + program.contents.size:
        raise ZoneError(stream.file, "the file ends inside the zone's header", offset=len(stream.data))
    size, _, *blocks, script_strings = struct.unpack_from(f"<{start // 4 + 1}I", stream.data.data)
    for count, limit, what in (
        (max(blocks), limits.MAX_ZONE_BYTES, "bytes in a block"),
        (script_strings, limits.MAX_SCRIPT_STRINGS, "script strings"),
    ):
        if count > limit:
            cause = f"the header asks for {count:,} {what}, beyond the limit of {limit:,}"
            raise ZoneError(stream.file, cause, limits.ADVICE)
    return size, blocks


def _pointer_bits(head: bytes, schema: Schema) -> int:
    """Read as 64-bit, a 32-bit head has its asset count in the place of a pointer, which is null or "follows"."""
    if 64 not in schema.widths or len(head) < 32:
        return 32
    strings, entries = struct.unpack("<8xq8xq", head)
    return 64 if strings in (0, -1) and entries in (0, -1) else 32


def _prepare(program: Program, data: np.ndarray, declared: list[int], start: int) -> Walk:
    """Tables for the most pointers that so many bytes can hold. Only the pages that get used take memory."""
    schema = program.schema
    pointers = min(len(data) // SMALLEST_POINTER, limits.MAX_POINTERS) + 1
    shared_blocks = set(program.steps["block"][program.steps["shared"] != 0].tolist())
    blocks = np.zeros(len(schema.blocks), tables.BLOCK)
    runs = 0
    for number, name in enumerate(schema.blocks):
        if name == VIRTUAL:
            room = pointers
        elif name != TEMP and number in shared_blocks:
            room = pointers // 8 + 1  # Each shared array here has a struct of many pointers to itself.
        else:
            room = 0
        blocks[number] = declared[number], 0, runs, runs, runs + room
        runs += room

    state = np.zeros(1, tables.STATE)
    state["position"], state["depth"], state["span_count"] = start + program.contents.size, 1, 1
    state["pointer_size"], state["offset_bits"] = program.layouts.pointer_size, 32 - schema.block_bits
    state["temp"], state["virtual"] = schema.blocks.index(TEMP), schema.blocks.index(VIRTUAL)
    state["shared_limit"] = min(limits.FREE_SHARED_BYTES + limits.MAX_SHARING * len(data), HEAVIEST)
    frames = np.zeros(limits.MAX_NESTING, tables.FRAME)
    frames["position"][0], frames["rows"][0], frames["block"][0] = start, 1, schema.blocks.index(VIRTUAL)
    return Walk(
        data=data,
        steps=program.steps,
        code=program.code,
        outer=program.outer,
        stack=np.zeros(tables.STACK_SIZE, np.int64),
        frames=frames,
        blocks=blocks,
        runs=np.zeros(runs, tables.RUN),
        spans=np.zeros(pointers, tables.SPAN),
        assets=np.zeros(min(pointers, limits.MAX_ASSETS), np.int32),
        state=state,
    )


def _asset_rows(memory: Memory, headers: np.ndarray) -> list[tuple[str, str, int, int]]:
    program = memory.program
    kinds = program.steps["asset_type"][headers["step"]]
    names = np.empty(len(headers), object)
    for kind in np.flatnonzero(np.bincount(kinds)).tolist():
        names[kinds == kind] = _names(memory, program.type_names[kind], headers["position"][kinds == kind])
    types = np.array(program.type_names, object)[kinds].tolist()
    return list(zip(types, names.tolist(), range(len(headers)), headers["position"].tolist(), strict=True))


def _names(memory: Memory, type_name: str, positions: np.ndarray) -> list[str]:
    layouts = memory.program.layouts
    if fixed := layouts.asset_types[type_name].fixed_name:
        return [fixed] * len(positions)
    field = layouts.of_asset(type_name).fields["name"]
    spans = memory.follow_all(field, positions + field.offset)
    return list(map(memory.text, spans["position"].tolist(), spans["count"].tolist()))


def _disagreements(stream: Stream, walked: Walk, schema: Schema, declared_end: int) -> list[str]:
    end = int(walked.state[0]["position"])
    found = []
    if not stream.complete:
        found.append("the compressed stream lacks its end, so its checksum was not checked")
    if end != len(stream.data):
        found.append(f"{len(stream.data) - end:,} bytes follow the last asset")
    elif end != declared_end:
        found.append(f"the stream has {end:,} bytes where its header says {declared_end:,}")
    for name, block in zip(schema.blocks, walked.blocks, strict=True):
        if name != TEMP and block["cursor"] != block["declared"]:
            found.append(
                f"the {name} block takes {block['cursor']:,} bytes where the header says {block['declared']:,}"
            )
    return found


def _failure(stream: Stream, walked: Walk, memory: Memory, status: int) -> ZoneError:
    """The innermost asset that the frames are in, and the path from it to the step that failed."""
    program, state = memory.program, walked.state[0]
    frames = walked.frames[: state["depth"]]
    type_name = name = None
    path: list[str] = []
    for frame, child in zip(frames, [*frames[1:], None], strict=True):
        field, arm = program.origins[frame["step"]] or (None, None)
        if arm and arm.pointer.asset_type and (child is not None or not type_name):
            header = np.array([] if child is None else [child["position"]], np.int64)
            inner = "".join(_names(memory, arm.pointer.asset_type, header))
            if inner or not type_name:  # An asset whose name has not loaded is better known by its owner.
                type_name, name, path = arm.pointer.asset_type, inner or None, [] if inner else path
                continue
        if field and field.name != "value":
            path.append(f".{field.name.lstrip('_')}")
        if field and child is not None and (arm.is_array if arm else field.shape):
            path.append(f"[{child['row']}]")
    shown = path if len(path) <= LONGEST_PATH else [*path[: LONGEST_PATH // 2], "..", *path[-LONGEST_PATH // 2 :]]

    cause = _LIMITS.get(status) or _FAULTS[status].format(int(state["detail"]))
    if status == tables.PAST_END and not stream.complete:
        cause = "the file ends inside"
    return ZoneError(
        stream.file,
        cause if type_name else f"{cause} the list of assets",
        limits.ADVICE if status in _LIMITS else VERIFY,
        type_name,
        name,
        "".join(shown).removeprefix(".") or None,
        int(state["position"]),
    )
