"""Read a charter's files into a `Charter`: find the entries, then set their ids, statuses and links."""

from __future__ import annotations

import re
from collections.abc import Mapping

from charter_hook.charter.corrections import Corrector
from charter_hook.charter.entries.context import Reading, name_of
from charter_hook.charter.filenames import MAX_ENTRIES, SHEETS, looks_numbered, suffix
from charter_hook.charter.formats import format_of, is_markup
from charter_hook.charter.formats._decode import decode
from charter_hook.charter.links.graph import resolve_links
from charter_hook.charter.memo import Memo
from charter_hook.charter.model import Charter, Entry, Hints
from charter_hook.charter.parts.ids import assign_ids
from charter_hook.charter.parts.own_status import settle_statuses
from charter_hook.charter.parts.status_banners import settle_banners
from charter_hook.charter.parts.status_doubts import demote_example_statuses, doubt_statuses, settle_misfiled
from charter_hook.charter.parts.titles import settle_title
from charter_hook.charter.parts.updates import set_updates_apart, settle_updates
from charter_hook.charter.text.vocabulary import language_of
from charter_hook.errors import CharterError, NoEntries

# These only bound time.
_WORTH_COUNTING = 10 * MAX_ENTRIES  # characters; a shorter log is parsed about as fast as it is refused
_GROUP_HEADINGS = MAX_ENTRIES // 100  # up to so many headings may only group the items
_SAMPLE_ENTRIES, _SAMPLE_LENGTH = 100, 2000  # enough to tell the language
_UNREAD = re.compile(r"(?ms)\n {0,3}(?:(`{3,}+|~{3,}+)[^\n`]*$.*?(?:^ {0,3}\1|\Z)|<!--.*?(?:-->|\Z))")  # code, comments
_ID_LINE = re.compile(r"""(?:\n(?:#{1,6} |[-*] |\| ?)\**|id(?<!\wid)"?: ?["']?)([A-Za-z]{0,10}-?\d+)""")


def read_charter(
    path: str, files: Mapping[str, bytes], hints: Hints | None = None, memo: Memo | None = None
) -> Charter:
    """Read the charter at `path`, a file or a folder. `files` maps the path of each of its files to their bytes."""
    hints, memo = hints or Hints(), memo or Memo()
    reading = Reading(hints)
    if path in files:
        text = decode(files[path], path)
        _refuse_too_many(_entries_at_a_glance(text) if len(text) > _WORTH_COUNTING else 0, path)
        set_updates_apart(entries := read_file(text, path, reading))
    else:
        _refuse_too_many(sum(looks_numbered(source.removeprefix(f"{path}/")) for source in files), path)
        from charter_hook.charter.entries.folder import read_folder  # it needs every reader

        entries = read_folder(path, files, reading, memo)
    _refuse_too_many(len(entries), path)
    for entry in entries:
        demote_example_statuses(entry)
        settle_updates(entry, reading.statuses)
        settle_title(entry)
        if not entry.title:
            message = "this entry has no text, so it was left out. Fill it in or remove it."
            reading.report(entry.source, entry.line, "unread text", message, entry.written_id or name_of(entry.text))
    if not (entries := [entry for entry in entries if entry.title]):
        remedy = (
            "Give each decision a heading, bullet or table row with an id, such as `## D-1 Use SQLite`, "
            "or say what an entry looks like under `entries` in .charter-hook.yaml."
        )
        raise NoEntries("no decisions found", remedy, path=path, line=1 if path in files else 0)
    notices = [*reading.notices, *assign_ids(entries, hints)]
    corrector = Corrector(path, entries, hints.corrections)
    entries = corrector.kept
    settle_statuses(entries, reading.statuses)
    settle_banners(entries, reading.statuses)
    notices += settle_misfiled(entries, reading.statuses)
    corrector.before_links()
    notices += resolve_links(entries, reading.statuses, memo)
    notices += doubt_statuses(entries, reading.statuses)
    corrector.after_links()
    notices = sorted(
        reading.dismissed.left(corrector.unsettled(notices)), key=lambda notice: (notice.source, notice.line)
    )
    sample = "\n".join(entry.text[:_SAMPLE_LENGTH] for entry in entries[:_SAMPLE_ENTRIES])
    return Charter(path, entries, notices, language_of(sample), ignored=corrector.ignored)


def _entries_at_a_glance(text: str) -> int:
    """Estimate the entries by counting ids, headings or bullets, to refuse a huge log without a minute of parsing."""
    text = _UNREAD.sub("\n", f"\n{text}")  # a pattern that opens with `\n` is far quicker to find than one with `^`
    if ids := set(_ID_LINE.findall(text)):
        return len(ids)
    headings = max(len(set(re.findall(rf"\n{'#' * level} .*", text))) for level in (1, 2, 3))
    return headings if headings > _GROUP_HEADINGS else len(set(re.findall(r"\n(?:[-*|]|\d+\.) .*", text)))


def _refuse_too_many(entries: int, path: str) -> None:
    if entries > MAX_ENTRIES:
        cause = f"{entries:,} entries, and the limit is {MAX_ENTRIES:,}"
        raise CharterError(cause, "Split it into several charters.", path=path)


def read_file(text: str, source: str, reading: Reading) -> list[Entry]:
    # Each reader is slow to import, and most charters need only one.
    if is_markup(source):
        from charter_hook.charter.entries.markdown import read_markdown

        return read_markdown(format_of(source).as_markdown(text), source, reading)
    if suffix(source) in SHEETS:
        from charter_hook.charter.entries.tables import read_register

        return read_register(format_of(source).rows(text, source), source, reading)
    from charter_hook.charter.entries.data import read_data

    return read_data(text, source, reading)
