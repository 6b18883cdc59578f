"""Check that a summary quotes its charter faithfully and fits its budget, before it is written."""

from __future__ import annotations

import re
from collections.abc import Iterator

from charter_hook.charter.model import Charter, Entry, Status
from charter_hook.errors import CharterError
from charter_hook.summary.entry_lines import live_amendments
from charter_hook.summary.frame import Frame, frame_for
from charter_hook.summary.pack import Summary
from charter_hook.summary.page import Group, Line

_LINK_TARGET = re.compile(r"\]\([^()\s]*\)")
_LETTERS = re.compile(r"[^\W_]+")


def verify(summary: Summary, charter: Charter) -> None:
    remedy = "This is a bug in charter-hook, and nothing was written. Please report it with this entry."
    if len(summary.text) > summary.budget:
        raise CharterError("the summary came out over its budget", remedy, path=charter.path)
    frame = frame_for(charter.language)
    for id_, line in summary.lines.items():
        entry = charter.by_id[id_]
        for fault in _faults(line, entry, charter, summary.text, frame):
            raise CharterError(f"the summary's line for {id_} {fault}", remedy, path=entry.source, line=entry.line)


def _letters(text: str) -> str:
    return "".join(_LETTERS.findall(_LINK_TARGET.sub("", text.replace("\\", ""))))


def _faults(line: Line, entry: Entry, charter: Charter, summary: str, frame: Frame) -> Iterator[str]:
    if line.text not in summary:
        yield "is missing"
    if entry.status is not Status.ACCEPTED and line.section in (Group.DECIDED, Group.NAMED):
        yield f"shows a {entry.status} entry as decided"
    newer = (*entry.superseded_by, *live_amendments(entry, charter))
    if any(_letters(id_) not in _letters(line.marks) for id_ in newer):
        yield "does not name the newer entry"
    if entry.doubtful and frame.doubtful not in line.marks:
        yield "states a doubtful status as certain"
    if not line.passage:
        return
    source, pasted = _letters(entry.text), _letters("\n".join(line.passage.lines))
    for excerpt in map(_letters, line.passage.excerpts):
        before, found, pasted = pasted.partition(excerpt) if excerpt else ("", "", pasted)
        if excerpt not in source:
            yield "holds words that are not the charter's"
        if found != excerpt or before.strip("0123456789"):  # digits may number a list
            yield "is not what was quoted"
    if pasted.strip("0123456789"):
        yield "is not what was quoted"
