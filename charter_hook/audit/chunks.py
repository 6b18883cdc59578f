"""A change as numbered lines for a model to read, in portions that each fit one call."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from charter_hook.repo.changes import ChangedFile, DiffLine

LONGEST_LINE = 2_000  # characters; the rest of a longer one is data
CUT = f"the end of a line of over {LONGEST_LINE:,} characters"
_OUR_TAGS = re.compile(r"(?i)<(?=\s*/?\s*(?:change|file|titles|entry|entries)\b)")
_LINE_BREAKS = re.compile("[\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")


def as_data(text: str) -> str:
    """Text can't open or close one of our elements."""
    return _OUR_TAGS.sub("&lt;", text)


def weight(text: str) -> int:
    """Its bytes, which follow a model's tokens more closely than its characters do."""
    return len(text.encode("utf-8", "replace")) + 1


def is_cut(file: ChangedFile) -> bool:
    return any(len(line.text) > LONGEST_LINE for line in (*file.added, *file.removed))


def attribute(value: str) -> str:
    return as_data(json.dumps(value, ensure_ascii=False)).encode("utf-8", "replace").decode()


@dataclass
class Portion:
    files: list[ChangedFile] = field(default_factory=list)  # each with only the lines that are in this portion

    @property
    def text(self) -> str:
        elements = (
            "\n".join([_opening(file), "\n...\n".join(map(_hunk, file.hunks)), "</file>"]) for file in self.files
        )
        return "\n".join(elements)

    def line(self, path: str, number: int, *, removed: bool) -> tuple[ChangedFile, DiffLine] | None:
        """The changed line that a model means. It may mistake the side, if the other has no such line."""
        for file in (file for file in self.files if file.path in (path, path.replace("\\@", "@"))):
            sides = (
                [line for line in file.added if line.new == number],
                [line for line in file.removed if line.old == number],
            )
            for lines in sides[::-1] if removed else sides:
                if lines:
                    return file, lines[0]
        return None


def portions_of(files: Sequence[ChangedFile], room: int) -> Iterator[Portion]:
    """A file is split only where it is too large for a portion of its own. `room` is in bytes."""
    portion, left = Portion(), room
    for piece, size in (each for file in files for each in _pieces(file, room)):
        if size > left and portion.files:
            yield portion
            portion, left = Portion(), room
        portion.files.append(piece)
        left -= size
    if portion.files:
        yield portion


def _pieces(file: ChangedFile, room: int) -> Iterator[tuple[ChangedFile, int]]:
    empty = weight(_opening(file)) + weight("</file>")
    hunks: list[list[DiffLine]] = []
    size = empty
    for hunk in file.hunks:
        hunks.append([])
        size += weight("...")
        for line in hunk:
            if size + (cost := weight(_row(line))) > room and any(hunks):
                yield replace(file, hunks=list(filter(None, hunks))), size
                hunks, size = [[]], empty
            hunks[-1].append(line)
            size += cost
    if hunks:
        yield replace(file, hunks=hunks), size


def _opening(file: ChangedFile) -> str:
    former = f" from={attribute(file.old_path)}" if file.old_path else ""
    return f"<file path={attribute(file.path)} status={attribute(file.status)}{former}>"


def _hunk(lines: Sequence[DiffLine]) -> str:
    return "\n".join(map(_row, lines))


def _row(line: DiffLine) -> str:
    """Every row starts with our own mark, so no text in a file can pass for anything but a line of it."""
    text = line.text if len(line.text) <= LONGEST_LINE else f"{line.text[:LONGEST_LINE]} […]"
    number = line.old if line.sign == "-" else line.new
    return f"{line.sign}{number}| {as_data(_LINE_BREAKS.sub(' ', text))}"
