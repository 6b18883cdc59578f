"""Read a folder of decision records, such as `docs/adr`, whose files may differ in format."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from charter_hook.charter.entries.context import NAMING_CELLS, Reading, text_field
from charter_hook.charter.entries.data import read_data
from charter_hook.charter.entries.record import FRONT_PAGES, is_serial, name_entry, read_record, record_names
from charter_hook.charter.filenames import FORMATS, suffix
from charter_hook.charter.formats import format_of, is_markup
from charter_hook.charter.formats._blocks import parse_blocks
from charter_hook.charter.formats._decode import decode
from charter_hook.charter.links.references import Directory
from charter_hook.charter.memo import Memo
from charter_hook.charter.model import Entry, Form, Kind, Notice, Status
from charter_hook.charter.parts.own_status import status_fields
from charter_hook.charter.parts.titles import settle_title
from charter_hook.charter.parts.updates import set_updates_apart
from charter_hook.charter.text import inline
from charter_hook.charter.text.vocabulary import has
from charter_hook.charter.text.words import words
from charter_hook.errors import CharterError


class _RecordFile(NamedTuple):
    """Hold everything, apart from the settings, that affects how one file is read. It is the file's cache key."""

    source: str
    content: bytes
    name: str
    among_serials: bool
    in_prose: bool


def read_folder(folder: str, files: Mapping[str, bytes], reading: Reading, memo: Memo) -> list[Entry]:
    entries = list(_records(folder, files, reading, memo))
    apply_index_and_subfolders(entries, folder, files, reading)
    return entries


def _records(folder: str, files: Mapping[str, bytes], reading: Reading, memo: Memo) -> Iterator[Entry]:
    names = dict(record_names(list(files), folder, lambda source: _decides(files[source], source, reading)))
    among_serials = any(is_serial(name) for name in names.values() if name)
    in_prose = any(suffix(source) in FORMATS and is_markup(source) for source in names)
    for source, name in names.items():
        if name is None:
            message = "this file is an attachment to a record, and was not read. Put any rules in the record."
            reading.report(source, 1, "unread record", message, source)
            continue
        if suffix(source) not in FORMATS:
            message = "this format can't be read. Convert the record to Markdown or reStructuredText."
            reading.report(source, 1, "unread record", message, source)
            continue
        file = _RecordFile(source, files[source], name, among_serials, in_prose)
        entries, notices = memo.recall(file, _with_notices, file, reading)
        reading.notices += notices
        yield from entries


def _decides(content: bytes, source: str, reading: Reading) -> bool:
    if suffix(source) not in FORMATS or not is_markup(source):
        return False
    try:
        blocks = parse_blocks(format_of(source).as_markdown(decode(content, source)), source, lambda *_: None)
    except CharterError:
        return False  # if it is the record, reading it will say what is wrong
    return any(field.kind in (Kind.STATUS, Kind.DECISION) for field in reading.fields.split(blocks))


def _with_notices(file: _RecordFile, reading: Reading) -> tuple[list[Entry], list[Notice]]:
    told = len(reading.notices)
    entries, notices = _entries_in(file, reading), reading.notices[told:]
    del reading.notices[told:]
    set_updates_apart(entries)
    return entries, notices


def _entries_in(file: _RecordFile, reading: Reading) -> list[Entry]:
    source, content, name = file.source, file.content, file.name
    if is_markup(source):
        text = format_of(source).as_markdown(decode(content, source))
        entries = read_record(text, source, name, reading, among_serials=file.among_serials)
    elif file.in_prose and not is_serial(name):
        return _data_beside_prose(content, source, reading)  # with none, it is a site's settings or an attachment
    else:
        entries = read_data(decode(content, source), source, reading)
        if len(entries) == 1:
            settle_title(entries[0])
            name_entry(entries[0], name)
    if not entries:
        message = "this file was not read as a record: it has no number, status or decision, or is a template."
        reading.report(source, 1, "unread record", message, source)
    return entries


def _data_beside_prose(content: bytes, source: str, reading: Reading) -> list[Entry]:
    """Read a YAML or JSON file among Markdown records. It may be site config, so keep only clear decisions."""
    told = len(reading.notices)
    try:
        entries = read_data(decode(content, source), source, reading)
    except CharterError:
        entries = []
    del reading.notices[told:]
    return [entry for entry in entries if any(has("heading.log", words(field.label)) for field in entry.fields)]


def apply_index_and_subfolders(
    entries: Sequence[Entry], folder: str, files: Mapping[str, bytes], reading: Reading
) -> None:
    """Give records with no status the one in the README's table, or of their subfolder, such as `rejected/`.

    A record that states its own status keeps it: indexes go stale, and an archive may hold live rules.
    """
    silent = [entry for entry in entries if not status_fields(entry)]
    rows = [row for row in _index_rows(files, reading) if silent or _says_superseded(row[1], reading)]
    if not silent and not rows:
        return
    directory = Directory(entries)
    indexed: dict[Entry, tuple[str, str, int]] = {}
    for cells, status, source, line in rows:
        named = (reference.entries for cell in cells for reference in directory.find(cell))
        if len(found := next(named, ())) == 1:
            indexed[found[0]] = status, source, line
    for entry, (status, source, line) in indexed.items():
        if status_fields(entry) and _says_superseded(status, reading):
            entry.ended_in_index = source, line
    for entry in silent:
        status, source, line = indexed.get(entry, ("", "", 0))
        if status and reading.statuses.read(status):
            note = text_field(Kind.STATUS, "", status, entry.line)
            note.index_row = source, line
            entry.status_notes.append(note)
        elif (parent := PurePosixPath(entry.source).parent) != PurePosixPath(folder):
            entry.section_status = entry.section_status or reading.statuses.of_section(parent.name)


def _says_superseded(status: str, reading: Reading) -> bool:
    said = reading.statuses.read(status)
    return bool(said and said.status is Status.SUPERSEDED)


def _index_rows(files: Mapping[str, bytes], reading: Reading) -> Iterator[tuple[tuple[str, ...], str, str, int]]:
    """Yield each row of the status tables in a README or index page, as (first cells, status, file, line)."""
    for source in sorted(files):
        if PurePosixPath(source).stem.lower() not in FRONT_PAGES:
            continue
        try:
            text = decode(files[source], source)
            blocks = parse_blocks(
                format_of(source).as_markdown(text) if is_markup(source) else text, source, lambda *_: None
            )
        except CharterError:
            continue  # an index is no record, so its faults stop nothing
        for header, *rows in (block.rows for block in blocks if block.form is Form.TABLE):
            kinds = [reading.labels.kind(inline.plain(cell)) for cell in header.cells]
            if Kind.STATUS in kinds:
                column = kinds.index(Kind.STATUS)
                yield from (
                    (row.cells[: min(column, NAMING_CELLS)], row.cells[column], source, row.line) for row in rows
                )
