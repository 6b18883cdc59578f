"""What a folder says of its records' statuses: in the table of its index page, or by a subfolder's name."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from charter_hook.charter.entries.context import Reading, text_field
from charter_hook.charter.entries.record import FRONT_PAGES
from charter_hook.charter.formats._blocks import parse_blocks
from charter_hook.charter.formats._decode import decode
from charter_hook.charter.links.references import Directory
from charter_hook.charter.model import Entry, Form, Hints, Kind
from charter_hook.charter.parts.status import status_fields
from charter_hook.charter.text import inline
from charter_hook.errors import CharterError


def note_filing(entries: Sequence[Entry], folder: str, files: Mapping[str, bytes], reading: Reading) -> None:
    """A record that states its own status keeps it: indexes go stale, and an archive may hold live rules."""
    silent = [entry for entry in entries if not status_fields(entry)]
    if not silent:
        return
    directory = Directory(entries)
    indexed: dict[Entry, str] = {}
    for cells, status in _index_rows(files, reading):
        named = (reference.entries for cell in cells for reference in directory.find(cell))
        if len(found := next(named, ())) == 1:
            indexed[found[0]] = status
    for entry in silent:
        if entry in indexed and reading.statuses.read(indexed[entry]):
            entry.status_notes.append(text_field(Kind.STATUS, "", indexed[entry], entry.line))
        elif (parent := PurePosixPath(entry.source).parent) != PurePosixPath(folder):
            entry.section_status = entry.section_status or reading.statuses.of_section(parent.name)


def _index_rows(files: Mapping[str, bytes], reading: Reading) -> Iterator[tuple[tuple[str, ...], str]]:
    """The cells that may name a record, and the status, of each row in an index."""
    for source in sorted(files):
        if PurePosixPath(source).stem.lower() not in FRONT_PAGES:
            continue
        try:
            blocks = parse_blocks(decode(files[source], source), source, Reading(Hints()))
        except CharterError:
            continue  # an index is no record, so its faults stop nothing
        for header, *rows in (block.rows for block in blocks if block.form is Form.TABLE):
            kinds = [reading.labels.kind(inline.plain(cell)) for cell in header.cells]
            if Kind.STATUS in kinds:
                column = kinds.index(Kind.STATUS)
                yield from ((row.cells[: min(column, 2)], row.cells[column]) for row in rows)
