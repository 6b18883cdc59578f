"""Write a change as numbered lines for a model to read, in chunks that each fit one call."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from charter_hook.repo.changes import ChangedFile, DiffLine

LONGEST_ROW = 2_000  # characters; a longer changed line goes on in further rows, and a longer line of context is cut
_OUR_TAGS = re.compile(r"(?i)<(?=\s*/?\s*(?:change|file|titles|entry|entries)\b)")
_LINE_BREAKS = re.compile("[\0\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")

Chunk = list[ChangedFile]  # each file has only the lines that are in this chunk


def as_data(text: str) -> str:
    """Escape our own tags, so that text from the repository can't open or close one of our elements."""
    return _OUR_TAGS.sub("&lt;", text)


def weight(text: str) -> int:
    """Return the bytes of a line, which follow a model's tokens more closely than its characters do."""
    return len(text.encode("utf-8", "replace")) + 1


def attribute(value: str) -> str:
    return as_data(json.dumps(value, ensure_ascii=False)).encode("utf-8", "replace").decode()


def text_of(chunk: Chunk) -> str:
    hunks = (["\n".join(map(_row, hunk)) for hunk in file.hunks] for file in chunk)
    return "\n".join(
        f"{_opening(f)}\n" + "\n...\n".join(own) + "\n</file>" for f, own in zip(chunk, hunks, strict=True)
    )


def chunks_of(files: Sequence[ChangedFile], room: int) -> Iterator[Chunk]:
    """Group files into chunks of `room` bytes. A file is split only if it is too large for a chunk of its own."""
    chunk: Chunk = []
    left = room
    for piece, size in (each for file in files for each in _pieces(file, room)):
        if size > left and chunk:
            yield chunk
            chunk, left = [], room
        chunk.append(piece)
        left -= size
    if chunk:
        yield chunk


def _pieces(file: ChangedFile, room: int) -> Iterator[tuple[ChangedFile, int]]:
    empty = weight(_opening(file)) + weight("</file>")
    hunks: list[list[DiffLine]] = []
    size = empty
    for hunk in file.hunks:
        hunks.append([])
        size += weight("...")
        for line in (row for whole in hunk for row in _rows(whole)):
            if size + (cost := weight(_row(line))) > room and any(hunks):
                yield replace(file, hunks=list(filter(None, hunks))), size
                hunks, size = [[]], empty
            hunks[-1].append(line)
            size += cost
    if hunks:
        yield replace(file, hunks=hunks), size


def _rows(line: DiffLine) -> list[DiffLine]:
    starts = range(0, len(line.text) or 1, LONGEST_ROW) if line.sign != " " else [0]
    return [line._replace(text=line.text[start : start + LONGEST_ROW]) for start in starts]


def _opening(file: ChangedFile) -> str:
    former = f" from={attribute(file.old_path)}" if file.old_path else ""
    return f"<file path={attribute(file.path)} status={attribute(file.status)}{former}>"


def _row(line: DiffLine) -> str:
    """Start every row with our own mark, so that no text in a file can pass for anything but a line of it."""
    return f"{line.sign}{line.number}| {as_data(_LINE_BREAKS.sub(' ', line.text))}"
