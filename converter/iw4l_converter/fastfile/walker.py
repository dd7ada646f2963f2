"""The compiled walk over a zone's stream. It follows every pointer, and overwrites it with the number of a span.

The game copies the stream into blocks of memory, and shared data is named by its offset in a block. We copy nothing:
we keep each block's cursor, and runs that map its offsets back to the stream.

Every function that returns a status returns DONE, which is zero, or the reason to stop.
"""

from typing import Any

import numpy as np

from iw4l_cache.kernels import kernel
from iw4l_cache.native.linking import subroutine
from iw4l_converter.fastfile import tables as t
from iw4l_converter.fastfile.tables import HEAVIEST, Walk

int64: Any = np.int64  # Widens a column or a byte before arithmetic that could overflow it.
Record = Any  # A row of one of the tables.
STRING_WEIGHT = 4  # An array is viewed where it lies, but each use of a string copies it.


@kernel
def walk(w: Walk) -> int:
    """Run from the frame on the stack until it ends. On failure, the frames say where."""
    state = w.state[0]
    while state.depth > 0:
        frame = w.frames[state.depth - 1]
        step = w.steps[frame.step]
        if step.kind == t.END:
            frame.row += 1
            frame.position += frame.size
            frame.step = frame.first_step
            if frame.row == frame.rows:
                _leave(w.frames, w.steps, w.blocks, w.spans, state)
        elif step.when and _evaluate(w, step.when) == 0:
            frame.step += 1
        elif step.kind <= t.RESERVE and _is_null(w.data, frame.position + step.offset, state.pointer_size):
            frame.step = step.next
        else:
            depth = state.depth
            count = _evaluate(w, step.count) if step.count else 1
            if step.kind == t.SELECT and count < step.size:
                frame.step += 1 + count
                continue
            status = _take(w, frame, step, count)
            if status:
                return status
            if state.depth == depth:
                frame.step = step.next
    return t.DONE


@subroutine
def _leave(frames: np.ndarray, steps: np.ndarray, blocks: np.ndarray, spans: np.ndarray, state: Record) -> None:
    state.depth -= 1
    if state.depth == 0:
        return
    frame, parent = frames[state.depth], frames[state.depth - 1]
    step = steps[parent.step]
    parent.step = step.next
    if step.kind == t.ALIASED:
        blocks[state.temp].cursor = frame.temp_cursor
    if step.weighing == t.UNREAD:
        state.shared_bytes = frame.shared_bytes
    if frame.span:
        weight = state.position - frame.start + state.shared_bytes - frame.shared_bytes
        weight = max(weight - (state.asset_bytes - frame.asset_bytes), 0)
        spans[frame.span].weight = min(weight, HEAVIEST)
        if step.weighing == t.WEIGHTLESS:  # The variants of a gun do not each read the model nested in it.
            state.asset_bytes += weight


@subroutine
def _take(w: Walk, frame: Record, step: Record, count: int) -> int:
    state = w.state[0]
    slot = frame.position + step.offset
    if step.kind == t.SKIP:
        return t.DONE
    if step.kind == t.SELECT or step.kind == t.UNKNOWN:
        state.detail = count if step.kind == t.SELECT else step.size
        return t.BAD_TYPE
    if step.kind == t.ENTER:
        return _enter(w, step, slot, count, frame.block, 0)
    value = t.FOLLOWS if step.kind == t.TRAILING else _word(w.data, slot)
    if step.kind == t.RESERVE:
        block = w.blocks[step.block]
        block.cursor = _aligned(block.cursor, step.align) + min(max(count, 0), HEAVIEST) * step.size
        return t.DONE

    if state.span_count == len(w.spans):
        return t.TOO_MANY_POINTERS
    span = w.spans[state.span_count]
    span.slot, span.step = slot, frame.step
    if step.kind != t.TRAILING:
        for byte in range(4):
            w.data[slot + byte] = (state.span_count >> 8 * byte) & 0xFF
    state.span_count += 1
    if step.shared and value < t.FOLLOWS_WITH_SLOT:
        state.detail = value
        status = _share(w, step, span, value - 1, _evaluate(w, step.rows) if step.rows else count)
        if status and step.weighing == t.UNREAD:  # It may name the temp block, and would mislead nobody.
            span.slot = 0
            return t.DONE
        return status
    if step.kind == t.ALIASED and value == t.FOLLOWS_WITH_SLOT:
        slots = w.blocks[state.virtual]
        slots.cursor = _aligned(slots.cursor, state.pointer_size)
        if not _advance(w.runs, slots, 0, state.pointer_size, state.span_count - 1):
            return t.TOO_MANY_POINTERS
    return _load(w, step, span, count, frame.block if step.block == state.virtual else int64(step.block))


@subroutine
def _load(w: Walk, step: Record, span: Record, count: int, block_number: int) -> int:
    """Take the data that comes next in the stream."""
    state = w.state[0]
    position, number = state.position, state.span_count - 1
    if step.kind == t.STRING:
        count = _string_length(w.data, position, len(w.data))
        size = count + 1
    else:
        size = count * step.size
    state.detail = count
    if count < 0 or count > HEAVIEST:
        return t.BAD_COUNT
    if size > len(w.data) - position:
        return t.PAST_END
    span.position, span.count, span.weight = position, count, size
    if step.asset_type >= 0:
        if state.asset_count == len(w.assets):
            return t.TOO_MANY_ASSETS
        span.count = state.asset_count
        w.assets[state.asset_count] = number
        state.asset_count += 1

    block = w.blocks[block_number]
    cursor = block.cursor
    nested = step.kind != t.STRING and count > 0 and w.steps[step.element].kind != t.END
    home = state.virtual if step.asset_type >= 0 else block_number
    if nested and _enter(w, step, position, count, home, number):
        return t.TOO_DEEP
    if step.kind != t.TRAILING:
        block.cursor = _aligned(cursor, step.align)
    if not _advance(w.runs, block, position, size, number if nested else 0):
        return t.TOO_MANY_POINTERS
    state.position += size
    if step.kind == t.ALIASED and not nested:
        block.cursor = cursor
    return t.DONE


@subroutine
def _enter(w: Walk, step: Record, position: int, rows: int, block: int, span: int) -> int:
    state = w.state[0]
    if state.depth == len(w.frames):
        return t.TOO_DEEP
    frame = w.frames[state.depth]
    frame.first_step = frame.step = step.element
    frame.position, frame.size, frame.row, frame.rows = position, step.size, 0, rows
    frame.block, frame.span, frame.start = block, span, position
    frame.temp_cursor, frame.shared_bytes = w.blocks[state.temp].cursor, state.shared_bytes
    frame.asset_bytes = state.asset_bytes
    state.depth += 1
    return t.DONE


@subroutine
def _advance(runs: np.ndarray, block: Record, position: int, size: int, span: int) -> bool:
    """Move a block's cursor over stream bytes, noting them if offsets can name that block. False if out of room."""
    start = block.cursor
    block.cursor += size
    if size == 0 or block.run_limit == block.first_run or block.cursor > HEAVIEST:
        return True
    if span == 0 and block.end_run > block.first_run:
        last = runs[block.end_run - 1]
        if last.span == 0 and last.end == start and last.position + last.end - last.start == position:
            last.end = block.cursor
            return True
    if block.end_run == block.run_limit:
        return False
    run = runs[block.end_run]
    run.start, run.end, run.position, run.span = start, block.cursor, position, span
    block.end_run += 1
    return True


@subroutine
def _share(w: Walk, step: Record, span: Record, address: int, count: int) -> int:
    """Lead a pointer to data that is loaded already. An array is cut to the rows that lie there."""
    state = w.state[0]
    span.position = span.count = span.weight = 0
    if address < 0 or address >> state.offset_bits >= len(w.blocks):
        return t.BAD_OFFSET
    block = w.blocks[address >> state.offset_bits]
    offset = address & ((1 << state.offset_bits) - 1)
    found = _find_run(w.runs, block, offset)
    if found < 0:
        # An empty array may start where another ends.
        return t.DONE if count <= 0 and offset <= max(block.cursor, block.declared) else t.BAD_OFFSET
    run = w.runs[found]
    position = int64(run.position) + offset - run.start
    room = int64(run.end) - offset
    if step.kind == t.ALIASED:
        if not _copy_alias(w, step, span, run, position, room):
            return t.BAD_ALIAS
    elif run.position == 0:
        return t.DONE if count <= 0 else t.BAD_OFFSET
    elif step.kind == t.STRING:
        span.position, span.count = position, _string_length(w.data, position, position + room)
        span.weight = min(STRING_WEIGHT * span.count, HEAVIEST)
        state.text_bytes += span.weight  # Its end was sought here, even if nothing will read it.
    else:
        span.position, span.count = position, min(max(count, 0), room // step.size)
        span.weight = span.count * step.size
        if run.span and w.steps[step.element].kind != t.END:
            span.weight = int64(span.weight) * w.spans[run.span].weight // (run.end - run.start)
    if step.weighing == t.WEIGHED:
        state.shared_bytes += span.weight
    return t.TOO_MUCH_SHARING if max(state.shared_bytes, state.text_bytes) > state.shared_limit else t.DONE


@subroutine
def _copy_alias(w: Walk, step: Record, span: Record, run: Record, position: int, room: int) -> bool:
    """Data of the temp block is named by a pointer to it: a reserved slot, or a field that the walk has passed."""
    number = int64(run.span)
    if run.position:
        number = _word(w.data, position) if room >= 4 else 0
        if number == 0 or number >= w.state[0].span_count - 1 or w.spans[number].slot != position:
            return False
    source = w.spans[number]
    origin = w.steps[source.step]
    span.position, span.count, span.weight = source.position, source.count, source.weight
    return origin.kind == t.ALIASED and origin.element == step.element and origin.asset_type == step.asset_type


@subroutine
def _find_run(runs: np.ndarray, block: Record, offset: int) -> int:
    low, high = block.first_run, block.end_run
    while low < high:
        middle = (low + high) // 2
        if runs[middle].end <= offset:
            low = middle + 1
        else:
            high = middle
    return low if low < block.end_run and runs[low].start <= offset else -1


@subroutine
def _evaluate(w: Walk, address: int) -> int:
    """The value of an expression for the struct on top of the frames."""
    stack, top, at = w.stack, -1, int64(address)
    depth = w.state[0].depth
    frame = w.frames[depth - 1]
    while w.code[at].operation != t.RETURN:
        code = w.code[at]
        at += 1
        if code.operation == t.SUBSCRIPT:
            row, width = stack[top], code.width
            inside = 0 <= row < code.length
            stack[top] = _read(w.data, frame.position + code.operand + row * abs(width), width) if inside else 0
        elif code.operation == t.LOOKUP:
            top -= 1
            stack[top] = _word_of_array(w, stack[top], stack[top + 1])
        elif code.operation >= t.ADD:
            top -= 1
            stack[top] = _combine(code.operation, stack[top], stack[top + 1])
        else:
            top += 1
            if code.operation == t.OWN:
                stack[top] = _read(w.data, frame.position + code.operand, code.width)
            elif code.operation == t.OUTER:
                stack[top] = _outer_field(w, code.operand, depth - 2)
            else:
                stack[top] = frame.row if code.operation == t.ROW else code.operand
    return stack[0]


@subroutine
def _outer_field(w: Walk, name: int, nearest: int) -> int:
    while nearest >= 0:
        frame = w.frames[nearest]
        code = w.outer[name, frame.first_step]
        if code.width:
            return _read(w.data, frame.position + code.operand, code.width)
        nearest -= 1
    return 0


@subroutine
def _word_of_array(w: Walk, span: int, row: int) -> int:
    if span >= w.state[0].span_count or not 0 <= row < w.spans[span].count:
        return 0
    position = w.spans[span].position + 4 * row
    return _read(w.data, position, -4) if position + 4 <= len(w.data) else 0


@subroutine
def _combine(operation: int, left: int, right: int) -> int:
    if operation == t.ADD:
        return left + right
    if operation == t.SUBTRACT:
        return left - right
    if operation == t.MULTIPLY:
        return left * right
    if operation == t.DIVIDE:
        return left // right
    if operation == t.OR:
        return left if left else right
    return 1 if (left == right if operation == t.EQUAL else left < right) else 0


@subroutine
def _is_null(data: np.ndarray, slot: int, pointer_size: int) -> bool:
    return _word(data, slot) | _word(data, slot + pointer_size - 4) == 0


@subroutine
def _word(data: np.ndarray, at: int) -> int:
    return int64(data[at]) | int64(data[at + 1]) << 8 | int64(data[at + 2]) << 16 | int64(data[at + 3]) << 24


@subroutine
def _read(data: np.ndarray, position: int, width: int) -> int:
    """An integer within a struct whose bounds `_load` has checked. A negative width is signed."""
    size, value = abs(width), 0
    for byte in range(size):
        value |= int64(data[position + byte]) << 8 * byte
    return value - (1 << 8 * size) if width < 0 and value >> (8 * size - 1) else value


@subroutine
def _string_length(data: np.ndarray, start: int, end: int) -> int:
    position = start
    while position < end and data[position]:
        position += 1
    return position - start


@subroutine
def _aligned(offset: int, align: int) -> int:
    return (offset + align - 1) & -align
