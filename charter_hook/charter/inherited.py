"""Turn another repository's log into an inherited one: select its entries, name them, and apply local overrides."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence

from charter_hook.charter.links.references import Directory
from charter_hook.charter.model import Aspect, Charter, Entry, Notice, Status
from charter_hook.charter.text import inline
from charter_hook.charter.text.words import words
from charter_hook.errors import NoEntries


def is_selected(entry: Entry, folder: str, condition: str) -> bool:
    """Tell whether an entry meets a condition such as `tags=server`, or `folder=operator` for a subfolder."""
    key, _, value = (part.strip().casefold() for part in condition.partition("="))
    if key == "folder" and f"/{value.strip('/')}/" in f"{posixpath.dirname(entry.source)[len(folder) :]}/".casefold():
        return True
    fields = (field for field in entry.fields if _singular(field.label) == _singular(key) and not field.continues)
    texts = [block.text for field in fields for block in field.blocks]
    # A label that the reader doesn't know may stand inside another field, or in a table.
    prose = re.sub(r"(?ms)^ *```.*?^ *```", "", entry.text)
    texts = texts or re.findall(rf"(?im)^[-*_| ]*{re.escape(key)}s?[*_ ]*[:|](?:\*\*)?(.*)", prose)[:1]
    texts = [inline.unlinked(text).casefold() for text in texts]
    items = (item.strip(" `'\"[]|") for text in texts for item in (text, *re.split(r"[,;\n]", text)))
    return any(value in (item, item.strip("*."), item.replace("\\", "")) for item in items)


def _singular(label: str) -> str:
    return "".join(words(label)).removesuffix("s")


def selected(charter: Charter, only: Sequence[str]) -> list[Entry]:
    """Return the entries that meet any of the conditions, with all that amend or replace them."""
    chain = [e for e in charter.entries if not only or any(is_selected(e, charter.path, each) for each in only)]
    if not chain:
        remedy = "Give a label and a value as a record writes them, such as `--only tags=server`, or `folder=NAME`."
        raise NoEntries(f"no record has {' or '.join(only)}", remedy, path=charter.path)
    taken = set(chain)
    for entry in chain:
        newer = set(charter.among((*entry.superseded_by, *entry.amended_by)))
        chain += newer - taken
        taken |= newer
    return [entry for entry in charter.entries if entry in taken]


def inherited(charter: Charter, name: str, only: Sequence[str]) -> Charter:
    """Keep the selected entries, and put the log's name before each id: record 0012 becomes `org:ADR-0012`."""
    entries = selected(charter, only)
    ids = {}
    for entry in (*entries, *charter.ignored):
        is_record_number = entry.written_id[:1].isdigit() and entry.source != charter.path
        ids[entry.id] = f"{name}:{'ADR-' * is_record_number}{entry.id}"
    for entry in (*entries, *charter.ignored):
        entry.id = ids[entry.id]
        for links in (entry.superseded_by, entry.amended_by, entry.refers_to):
            links[:] = [ids[id_] for id_ in links if id_ in ids]
    notices = [
        notice._replace(about=tuple(ids[id_] for id_ in notice.about if id_ in ids))
        for notice in charter.notices
        if not only or (notice.kind != "dangling link" and not ids.keys().isdisjoint(notice.about))
    ]
    return Charter(charter.path, entries, notices, charter.language, charter.ignored)


def apply_overrides(charter: Charter, name: str, local: Charter, *, may_end: bool) -> None:
    """Mark the inherited entries that a local log supersedes or amends. Unless it `may_end` them, it only amends."""
    directory = Directory(charter.entries)
    for entry in local.entries:
        heirs = [heir for heir in local.successors(entry) if heir.status is Status.ACCEPTED]
        for written, is_whole, line in (each for each in entry.overrides if each[0].startswith(f"{name}:")):
            if len(found := directory.lookup(written)) != 1:
                what = f"{'several entries' if found else 'no entry'} of {charter.path}"
                message = f"{entry.id} links to '{written}', which is {what}, so the link changes nothing."
                charter.notices.append(Notice(entry.source, line, "dangling link", f"{message} Correct or remove it."))
                continue
            older = found[0]
            ends = is_whole and may_end and not (older.correction and older.correction.status)
            for heir in (heir for heir in heirs if heir.id not in (*older.superseded_by, *older.amended_by)):
                charter.overridden_from.setdefault(older.id, []).append((local.path, heir.id))
                rule = f"{entry.id} says that it {'replaces' if ends else 'changes a part of'} this entry"
                older.because(Aspect.LINK, rule, line, entry.source)
                (older.superseded_by if ends else older.amended_by).append(heir.id)
                if ends:
                    older.reversed_rejection |= older.status is Status.REJECTED
                    older.doubtful = False
                    older.settle(Status.SUPERSEDED, rule, line, entry.source)
