"""Hold what all entry readers share: the user's settings, the notices so far, and common thresholds."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator

from charter_hook.charter.formats._nodes import Report
from charter_hook.charter.model import Block, Entry, Field, Form, Hints, Kind, Notice
from charter_hook.charter.parts.fields import FieldReader
from charter_hook.charter.parts.heads import Head
from charter_hook.charter.parts.status import Statuses
from charter_hook.charter.text import inline
from charter_hook.charter.text.vocabulary import Labels
from charter_hook.charter.text.words import fold
from charter_hook.settings import FILE_NAME

_NAME_WORDS, _NAME_LENGTH = 6, 60  # enough to tell a passage from the others
GLANCE = 300  # characters or rows that a rule looks at; it only bounds time
MAJORITY = 1 / 2  # a pattern counts if this share of the neighbouring headings or items has it
CLEAR_MAJORITY = 2 / 3  # the same, for weak signs such as bold type
HABIT = 3  # repeats that make a pattern; two may be chance
LABEL_WORDS = 3  # more words make a sentence
NAME_WORDS = 4  # the longest name of a section or a group
SHORT_LINE = 60  # characters; more than a label and its value take
NAMING_CELLS = 2  # a row names its entry in its first cells


class Reading:
    def __init__(self, hints: Hints) -> None:
        self.shapes = hints.entries
        self.statuses = Statuses(hints.statuses)
        self.labels = Labels(hints.fields)
        self.fields = FieldReader(self.labels, self.statuses)
        self.dismissed = DismissedNotices(hints.dismiss)
        self.notices: list[Notice] = []

    def report(self, source: str, line: int, kind: str, message: str, *dismiss: str) -> None:
        self.notices.append(Notice(source, line, kind, message, dismiss=dismiss))

    def unread_in(self, source: str) -> Report:
        return lambda line, message: self.report(source, line, "unread text", message)


def text_field(kind: Kind, label: str, text: str, line: int) -> Field:
    return Field(kind, label, [Block(Form.TEXT, text, line, line)], line)


def apply_head(entry: Entry, head: Head) -> Entry:
    entry.written_id = entry.written_id or head.id
    entry.date = entry.date or head.date
    entry.aliases += head.anchors
    entry.status_notes += [text_field(Kind.STATUS, "", note, entry.line) for note in head.notes]
    entry.struck = entry.struck or head.struck
    return entry


def name_of(text: str) -> str:
    """Return a passage's first words, by which the `dismiss` setting names it even after it moves to another line."""
    return " ".join(inline.plain(text[:GLANCE]).replace("`", "").split()[:_NAME_WORDS])[:_NAME_LENGTH].strip() or "…"


class DismissedNotices:
    """Hide the notices that the user listed under `dismiss`. This never changes how a charter is read."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = set(map(fold, names))

    def __contains__(self, name: str) -> bool:
        return fold(name) in self._names

    def left(self, notices: Iterable[Notice]) -> Iterator[Notice]:
        """Yield the notices that are not dismissed, adding to each message how to dismiss it, where that is allowed."""
        for notice in notices:
            if not notice.dismiss:
                yield notice
            elif names := [name for name in notice.dismiss if name not in self]:
                setting = f"dismiss: {json.dumps(names, ensure_ascii=False)}"
                advice = f"If all is as it should be, add under this charter in {FILE_NAME}: `{setting}`."
                yield notice._replace(message=f"{notice.message} {advice}")
