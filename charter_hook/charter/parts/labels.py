"""Find field labels, such as "Status:" or "**Why.**", inside a paragraph."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from charter_hook.charter.model import BOOKKEEPING, EXPLANATION, Block, Kind, Status
from charter_hook.charter.parts.status import Statuses
from charter_hook.charter.text.dates import first_date
from charter_hook.charter.text.vocabulary import Labels, phrases
from charter_hook.charter.text.words import GLANCE, OPENING, words

_LABEL = re.compile(
    r"[^\w\s*`\[(\"'«“~<]{0,3} ?(?:"
    r"(?P<mark>\*\*|__|\*|_)(?P<marked>[^\s*_][^*\n]{0,110}?)(?P=mark)(?P<aside> ?\([^()\n]{1,80}\))?"
    r"(?P<stop> ?[:：](?![a-z_]+:)|\.(?= )| [—–-](?= ))?"
    r"|(?P<bare>[^\W\d_](?:(?!\. [A-Z])[^:：\n*`()]){0,45}(?:\([^()\n]{1,80}\))?) ?(?::(?=\s|$)|：)"
    r")\s*"
)
# A status with no colon, or with its value inside the marks: "Status - Rejected", "**Status: Rejected**".
_STATUS_LABEL = re.compile(r"(?P<mark>\*\*|[*_`])?(?P<name>[^\W\d_]{2,12})(?: ?[:：]|\*\*| [—–=-]) +")
# Where a label may begin: a line, a sentence, or the next item of a one-line header.
_START = re.compile(r"(?=[\s,;])(?:\n\s*| [·|•] |(?<=[.!?。])\s+(?=\S)| (?=\*\*)|(?<=\d)[,;] (?=\w+: ))")
_SIGN_OF_LABEL = re.compile(r"[-:：*_\n—–=](?<!\S-)")  # every label has one, and they are quick to find
OVERRIDES_CONTEXT = frozenset({Kind.DECISION, Kind.EXCEPTION, Kind.AMENDMENT})
# A label in an unknown language is recognised by its value, as in "Tila: Accepted".
_STATUS_NAME = 30  # characters; a label this long is a sentence, and not a word for "Status"
_STATUS_VALUE = 80  # characters; a value this long says more than "Rejected by the board"
_DATE_WITHIN = 30  # characters; a date that comes later is only mentioned
_DATE_WORDS = 6  # a date and a time, and no more
_LABEL_WORDS = 3  # more unknown words before a colon are the start of a sentence
_ONE_LINER, _ONE_LINER_WORDS = 45, 4  # a value with more characters or words may be wrapped onto the next line


class Label(NamedTuple):
    text: str
    kind: Kind | None
    end: int
    marked: bool


class LabelReader:
    def __init__(self, labels: Labels, statuses: Statuses) -> None:
        self.labels, self.statuses = labels, statuses
        self.label = lru_cache(maxsize=4096)(self._label)  # finding the entries and splitting them both ask

    def _label(self, text: str, start: int = 0) -> Label | None:
        """Parse the label at position `start`, if any. Its kind is None if its words are unknown, as in "Foo:"."""
        if not _SIGN_OF_LABEL.search(text, start, start + GLANCE):
            return None
        return self._usual_label(text, start) or self._status_label(text, start)

    def _status_label(self, text: str, start: int) -> Label | None:
        match = _STATUS_LABEL.match(text, start)
        if not match or self.labels.kind(match["name"]) is not Kind.STATUS:
            return None
        if not self.statuses.opening(text[match.end() : match.end() + OPENING]):
            return None
        return Label(match["name"], Kind.STATUS, match.end(), marked=match["mark"] == "**")

    def _usual_label(self, text: str, start: int) -> Label | None:
        if not (match := _LABEL.match(text, start)):
            return None
        name = (match["marked"] + (match["aside"] or "") if match["mark"] else match["bare"]).strip()
        stop = match["stop"] or ("" if match["mark"] else ":")
        alone = "\n" in match[0] or match.end() == len(text)
        closed = bool(stop) or name[-1] in ":：.?" or alone
        kind = self.kind(name, text[match.end() : match.end() + GLANCE].split("\n")[0])
        if kind is None and not (stop.strip() in (":", "：") or name[-1] in ":："):
            return None
        if not closed and not text[match.end() :][:1].isupper():
            return None
        return Label(name.rstrip(":： "), kind, match.end(), bool(match["mark"]))

    def kind(self, label: str, value: str) -> Kind | None:
        kind = self.labels.kind(label)
        if kind is Kind.DATE and value and not first_date(value) and not value.strip("'\" ").isdigit():
            return None  # "When: the cart is empty" is a condition
        if kind is None and len(label) < _STATUS_NAME and self.is_bare_status(value):
            said = self.statuses.opening(label)
            return None if said or (label.isascii() and len(words(label)) > 1) else Kind.STATUS
        if (
            kind is None
            and first_date(value[:_DATE_WITHIN])
            and len(words(value)) <= _DATE_WORDS
            and not label.isascii()
        ):
            return Kind.DATE
        return kind

    def is_bare_status(self, value: str) -> bool:
        """Tell whether a value is a clear status such as "Accepted", unlike the ambiguous "open" or "active"."""
        said = self.statuses.opening(value) if len(value) < _STATUS_VALUE else None
        if not said:
            return False
        reading, rest = said
        return reading.word in tuple(Status) and (not rest or rest[0] in phrases("grammar.by"))

    def pieces(self, block: Block) -> Iterator[tuple[Label | None, Block]]:
        """Split a paragraph before each label, and yield each piece with its label."""
        text, start, line = block.text, 0, block.line
        label = self.label(text)
        for gap in _START.finditer(text) if _SIGN_OF_LABEL.search(text, label.end if label else 0) else ():
            if gap.end() < (label.end if label else 0) or not (found := self.label(text, gap.end())):
                if not (label and label.kind in BOOKKEEPING and _ends_one_liner(text, label, gap)):
                    continue
                found = None
            elif not _cuts(text, gap, found, label):
                continue
            yield _piece(block, start, gap.start(), label, line)
            line += text.count("\n", start, gap.end())
            start, label = gap.end(), found
        yield _piece(block, start, len(text), label, line)


def _ends_one_liner(text: str, label: Label, gap: re.Match[str]) -> bool:
    """Tell whether a line break ends a short field, as when a new sentence follows "Date: 2024-01-02"."""
    value = text[label.end : gap.start()][:GLANCE].strip()
    short = (
        0 < len(value) < _ONE_LINER
        and len(words(value)) <= _ONE_LINER_WORDS
        and not value.endswith((",", "by", "and", ";"))
    )
    if "\n" not in gap[0] or not short or not text[gap.end() :][:1].isupper():
        return False
    return not (label.kind is Kind.STATUS and phrases("link").at(words(text[gap.end() : gap.end() + OPENING])))


def _cuts(text: str, gap: re.Match[str], found: Label, current: Label | None) -> bool:
    in_header = current is not None and current.kind in BOOKKEEPING
    new_line = "\n" in gap[0]
    if found.kind is None:
        # An unknown label ends a field that would otherwise swallow it.
        opens = found.marked or (found.text[0].isupper() and len(found.text.split()) <= _LABEL_WORDS)
        if in_header:
            return new_line or found.marked
        after_stop = found.marked or text[gap.start() - 1] in ".。"
        return new_line and current is not None and after_stop and opens
    if found.marked and found.text[0].islower() and text[gap.start() - 1].isalpha() and not in_header:
        return False  # it is only stressed, as in "the default is **no**: ..."
    if found.marked:
        return new_line or gap[0] != " " or ":" in text[gap.end() : found.end] or text[gap.start() - 1] == "."
    if new_line:
        return in_header or not found.text[0].islower()
    return not found.text[0].islower() and (
        in_header or found.kind in EXPLANATION or found.kind in OVERRIDES_CONTEXT or found.kind is Kind.STATUS
    )


def _piece(block: Block, start: int, end: int, label: Label | None, line: int) -> tuple[Label | None, Block]:
    if start == 0 and end == len(block.text):
        return label, block
    piece = block._replace(text=block.text[start:end].rstrip(), line=line, marker="" if start else block.marker)
    return label and label._replace(end=label.end - start), piece
