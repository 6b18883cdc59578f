"""From a charter's files to a `Charter`. To add a format, write a reader and list it here and in `names`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import PurePosixPath

from charter_hook.charter.decoding import decode
from charter_hook.charter.ids import assign_ids
from charter_hook.charter.limits import MAX_ENTRIES
from charter_hook.charter.links import resolve_links
from charter_hook.charter.model import Charter, Entry, Hints
from charter_hook.charter.names import FORMATS, looks_numbered
from charter_hook.charter.readers.data import read_json, read_yaml
from charter_hook.charter.readers.filing import note_filing
from charter_hook.charter.readers.markdown import read_markdown
from charter_hook.charter.readers.reading import Reading
from charter_hook.charter.readers.record import is_serial, name_entry, read_record, record_names
from charter_hook.charter.readers.rst import as_markdown
from charter_hook.charter.status import settle_statuses
from charter_hook.charter.titles import settle_title
from charter_hook.charter.updates import settle_updates
from charter_hook.charter.vocabulary import has, language_of, words
from charter_hook.errors import CharterError, NoEntries

_ID_LINE = re.compile(r"""(?:(?:^|\n)(?:#{1,6} |[-*] |\| ?)\**|\bid"?: ?["']?)([A-Za-z]{0,10}-?\d+)""")
_READERS: dict[str, Callable[[str, str, Reading], list[Entry]]] = {
    "markdown": read_markdown,
    "rst": lambda text, source, reading: read_markdown(as_markdown(text), source, reading),
    "yaml": read_yaml,
    "json": read_json,
}


def read_charter(path: str, files: Mapping[str, bytes], hints: Hints | None = None) -> Charter:
    """`files` holds the charter's one file under `path`, or the files of the folder at `path`."""
    reading = Reading(hints or Hints())
    if path in files:
        text = decode(files[path], path)
        # Parsing would take a minute to find out what a glance at the ids shows.
        _refuse_too_many(len(set(_ID_LINE.findall(text))) if len(text) > 10 * MAX_ENTRIES else 0, path)
        entries = _READERS[_format(path) or "markdown"](text, path, reading)
    else:
        _refuse_too_many(sum(looks_numbered(source.removeprefix(f"{path}/")) for source in files), path)
        entries = list(_records(path, files, reading))
        note_filing(entries, path, files, reading)
    _refuse_too_many(len(entries), path)
    for entry in entries:
        settle_updates(entry, reading.statuses)
        settle_title(entry)
        if not entry.title:
            reading.report(entry.source, entry.line, "unread text", "this entry has no text, so it was left out.")
    if not (entries := [entry for entry in entries if entry.title]):
        remedy = (
            "Give each decision a heading, bullet or table row with an id, such as `## D-1 Use SQLite`, "
            "or say what an entry looks like under `entries` in .charter-hook.yaml."
        )
        raise NoEntries("no decisions found", remedy, path=path, line=int(path in files))
    notices = [
        *reading.notices,
        *assign_ids(entries),
        *settle_statuses(entries, reading.statuses),
        *resolve_links(entries, reading.statuses),
    ]
    notices.sort(key=lambda notice: (notice.source, notice.line))
    return Charter(path, entries, notices, language_of("\n".join(entry.text[:2000] for entry in entries[:100])))


def _refuse_too_many(entries: int, path: str) -> None:
    if entries > MAX_ENTRIES:
        cause = f"{entries:,} entries, and the limit is {MAX_ENTRIES:,}"
        raise CharterError(cause, "Split it into several charters.", path=path)


def _data_beside_prose(content: bytes, source: str, reading: Reading) -> list[Entry]:
    """Only entries that state a decision count, and a file that can't be read is presumably not for us."""
    told = len(reading.notices)
    try:
        entries = _READERS[_format(source) or "yaml"](decode(content, source), source, reading)
    except CharterError:
        entries = []
    del reading.notices[told:]
    return [entry for entry in entries if any(has("heading.log", words(field.label)) for field in entry.fields)]


def _format(source: str) -> str | None:
    return FORMATS.get(PurePosixPath(source).suffix.lower())


def _records(folder: str, files: Mapping[str, bytes], reading: Reading) -> Iterator[Entry]:
    names = dict(record_names(list(files), folder))
    among_serials = any(is_serial(name) for name in names.values() if name)
    in_prose = any(_format(source) in ("markdown", "rst") for source in names)
    for source, name in names.items():
        form = _format(source)
        if name is None:
            message = "this file only accompanies a record, and was not read. Rules belong in the record."
            reading.report(source, 1, "unread record", message)
            continue
        if form is None:
            message = "this format can't be read. Convert the record to Markdown or reStructuredText."
            reading.report(source, 1, "unread record", message)
            continue
        if form in ("markdown", "rst"):
            text = decode(files[source], source)
            text = as_markdown(text) if form == "rst" else text
            entries = read_record(text, source, name, reading, among_serials=among_serials)
        elif in_prose and not is_serial(name):
            entries = _data_beside_prose(files[source], source, reading)
            if not entries:
                continue  # a site's settings, or an attachment
        else:
            entries = _READERS[form](decode(files[source], source), source, reading)
            if len(entries) == 1:
                settle_title(entries[0])
                name_entry(entries[0], name)
        if not entries:
            message = "this file was not read as a record: it has no number, status or decision, or is a template."
            reading.report(source, 1, "unread record", message)
        yield from entries
