"""From the blocks of one entry to its fields: which label each passage stands under."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from charter_hook.charter import inline
from charter_hook.charter.dates import first_date
from charter_hook.charter.model import BOOKKEEPING, EXPLANATION, Block, Field, Form, Kind
from charter_hook.charter.status import Statuses
from charter_hook.charter.vocabulary import Labels, phrases, words

_LABEL = re.compile(
    r"[^\w\s*`\[(\"'«“~<]{0,3} ?(?:"
    r"(?P<mark>\*\*|__|\*|_)(?P<marked>[^\s*_][^*\n]{0,110}?)(?P=mark)(?P<aside> ?\([^()\n]{1,80}\))?"
    r"(?P<stop> ?[:：]|\.(?= )| [—–-](?= ))?"
    r"|(?P<bare>[^\W\d_][^:：\n*`()]{0,45}(?:\([^()\n]{1,80}\))?) ?(?::(?=\s|$)|：)"
    r")\s*"
)
# Where a label may begin: a line, a sentence, or the next item of a one-line header.
_START = re.compile(r"\n\s*| [·|•] |(?<=[.!?。])\s+(?=\S)| (?=\*\*)")
_OVERRIDES_CONTEXT = frozenset({Kind.DECISION, Kind.EXCEPTION, Kind.AMENDMENT})


class Label(NamedTuple):
    text: str
    kind: Kind | None
    end: int
    marked: bool


class FieldReader:
    def __init__(self, labels: Labels, statuses: Statuses) -> None:
        self.labels, self.statuses = labels, statuses

    def label(self, text: str, start: int = 0) -> Label | None:
        """The label at `start`. Its kind is None if it has a label's shape but unknown words."""
        if not (match := _LABEL.match(text, start)):
            return None
        name = (match["marked"] + (match["aside"] or "") if match["mark"] else match["bare"]).strip()
        stop = match["stop"] or ("" if match["mark"] else ":")
        alone = "\n" in match[0] or match.end() == len(text)
        closed = bool(stop) or name[-1] in ":：.?" or alone
        kind = self.kind(name, text[match.end() : match.end() + 300].split("\n")[0])
        if kind is None and not (stop.strip() in (":", "：") or name[-1] in ":："):
            return None
        if not closed and not text[match.end() :][:1].isupper():
            return None
        return Label(name.rstrip(":： "), kind, match.end(), bool(match["mark"]))

    def kind(self, label: str, value: str) -> Kind | None:
        kind = self.labels.kind(label)
        if kind is Kind.DATE and value and not first_date(value) and not value.strip("'\" ").isdigit():
            return None  # "When: the cart is empty" is a condition
        if kind is None and len(label) < 30 and self.is_bare_status(value):
            said = self.statuses.opening(label)
            return None if said or (label.isascii() and len(words(label)) > 1) else Kind.STATUS
        if kind is None and first_date(value[:30]) and len(words(value)) <= 6 and not label.isascii():
            return Kind.DATE
        return kind

    def is_bare_status(self, value: str) -> bool:
        """A lone "Accepted" shows an unknown label to be a status. A lone "open" or "active" does not."""
        said = self.statuses.opening(value) if len(value) < 80 else None
        return bool(said and said[0].word in ("accepted", "proposed", "rejected", "superseded")) and (
            said is not None and (not said[1] or said[1][0] == "by")
        )

    def split(self, blocks: Sequence[Block], *, base_depth: int = 0) -> list[Field]:
        """`base_depth` is the list depth of the entry's own text: 1 for an entry that is a list item."""
        splitter = _Splitter(self)
        for block in blocks:
            splitter.add(replace(block, depth=max(block.depth - base_depth, 0)) if base_depth else block)
        return [field for field in splitter.fields if field.blocks or field.label]

    def pieces(self, block: Block) -> Iterator[tuple[Label | None, Block]]:
        """A paragraph, cut before each label."""
        text, start, line = block.text, 0, block.line
        label = self.label(text)
        for gap in _START.finditer(text):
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
    """After "Date: 2024-01-02", a new line that starts a sentence is no longer the date."""
    value = text[label.end : gap.start()][:200].strip()
    short = 0 < len(value) < 45 and len(words(value)) <= 4 and not value.endswith((",", "by", "and", ";"))
    if "\n" not in gap[0] or not short or not text[gap.end() :][:1].isupper():
        return False
    return not (label.kind is Kind.STATUS and phrases("link").at(words(text[gap.end() : gap.end() + 40])))


def _cuts(text: str, gap: re.Match[str], found: Label, current: Label | None) -> bool:
    in_header = current is not None and current.kind in BOOKKEEPING
    new_line = "\n" in gap[0]
    if found.kind is None:
        # An unknown label ends a field that would otherwise swallow it.
        opens = found.marked or (found.text[0].isupper() and len(found.text.split()) <= 3)
        after_stop = in_header or found.marked or text[gap.start() - 1] in ".。"
        return (new_line and current is not None and after_stop and (opens or in_header)) or (
            in_header and found.marked
        )
    if found.marked:
        return new_line or gap[0] != " " or ":" in text[gap.end() : found.end] or text[gap.start() - 1] == "."
    if new_line:
        return in_header or not found.text[0].islower()
    return not found.text[0].islower() and (
        in_header or found.kind in EXPLANATION or found.kind in _OVERRIDES_CONTEXT or found.kind is Kind.STATUS
    )


def _piece(block: Block, start: int, end: int, label: Label | None, line: int) -> tuple[Label | None, Block]:
    if start == 0 and end == len(block.text):
        return label, block
    piece = replace(block, text=block.text[start:end].rstrip(), line=line, marker="" if start else block.marker)
    return label and label._replace(end=label.end - start), piece


class _Splitter:
    """A heading's label holds to the next heading, an item's to the end of the item, a paragraph's to the next."""

    def __init__(self, reader: FieldReader) -> None:
        self.reader = reader
        self.fields: list[Field] = [Field(Kind.BODY, "", [], 0)]
        self.headings: list[tuple[int, Kind]] = []
        self.items: list[tuple[int, Kind]] = []  # depth of a labelled item, and the kind to go back to
        self.paragraph: Kind | None = None  # the kind that a labelled paragraph set

    @property
    def section(self) -> Kind:
        return self.headings[-1][1] if self.headings else Kind.BODY

    def add(self, block: Block) -> None:
        if block.form is Form.HEADING:
            self._heading(block)
            return
        while self.items and block.depth - bool(block.marker) < self.items[-1][0]:
            self._open(self.items.pop()[1], "", block.line, continues=True)
        if block.form is Form.TABLE and (pairs := self._header_table(block)):
            self.fields += pairs
            self._open(self.section, "", block.end, continues=True)
        elif block.form is not Form.TEXT:
            self.fields[-1].blocks.append(block)
        else:
            for position, (label, piece) in enumerate(self.reader.pieces(block)):
                self._text(label, piece, first=position == 0)

    def _heading(self, block: Block) -> None:
        while self.headings and self.headings[-1][0] >= block.level:
            self.headings.pop()
        title = inline.plain(block.text)
        label = self.reader.label(title)
        value = title[label.end :] if label and label.kind else ""
        kind = label.kind if label and value else self.reader.labels.kind(title)
        if self.section is Kind.ALTERNATIVES and not (kind is Kind.DECISION and "option" not in title.lower()):
            kind = Kind.ALTERNATIVES
        elif kind is None or (kind in (Kind.TITLE, Kind.ID) and self.headings):
            kind = Kind.CONTEXT if self.section is Kind.CONTEXT else Kind.OTHER
        self.headings.append((block.level, kind))
        self.items, self.paragraph = [], None
        self._open(kind, label.text if label and value else title, block.line)
        if value:
            self.fields[-1].blocks.append(Block(Form.TEXT, value, block.line, block.end))

    def _text(self, label: Label | None, piece: Block, *, first: bool) -> None:
        current = self.fields[-1]
        kind = self._admitted(label, piece)
        if label and label.kind and kind:
            piece = replace(piece, text=piece.text[label.end :].lstrip(), marker="")
        if kind:
            if piece.depth and not (self.items and self.items[-1][0] == piece.depth):
                self.items.append((piece.depth, current.kind if self.items or self.paragraph else self.section))
            elif not piece.depth:
                self.paragraph = kind
            self._open(kind, label.text if label and label.kind else "", piece.line)
        elif current.blocks and (not piece.depth or not first) and (self.paragraph or self.items):
            if not first or current.kind in BOOKKEEPING or inline.bold_lead(piece.text):
                # A bold lead starts a new point, except in a list of alternatives.
                resumed = Kind.ALTERNATIVES if first and current.kind is Kind.ALTERNATIVES else self.section
                self.paragraph = None if resumed is self.section else resumed
                self._open(resumed, "", piece.line, continues=True)
            elif current.kind in EXPLANATION and current.kind is not self.section:
                self._open(current.kind, "", piece.line, continues=True)
        elif current.kind in BOOKKEEPING and current.blocks and self.paragraph and piece.marker:
            self.paragraph = None
            self._open(self.section, "", piece.line, continues=True)
        if piece.text:
            self.fields[-1].blocks.append(piece)

    def _admitted(self, label: Label | None, piece: Block) -> Kind | None:
        """The kind of field that the label opens here, or None if it is only part of the current one."""
        current = self.fields[-1]
        if label is None or (
            current.kind is Kind.STATUS
            and not current.blocks
            and label.kind is not Kind.STATUS
            and self.reader.statuses.opening(label.text)
        ):
            return None
        if self.items and piece.depth > self.items[-1][0]:
            within = self.fields[-1].kind
        else:
            within = self.paragraph if piece.depth and self.paragraph else self.section
        if within is Kind.ALTERNATIVES:
            return label.kind if label.kind is Kind.AMENDMENT else None
        if within is Kind.CONTEXT and label.kind not in _OVERRIDES_CONTEXT:
            return None
        if label.kind in BOOKKEEPING and within in (Kind.OTHER, Kind.CONSEQUENCE, Kind.AMENDMENT) and self.headings:
            return None  # the status of a phase or a task, not of the entry
        if label.kind is None:
            hidden = self.fields[-1].kind in EXPLANATION or self.fields[-1].kind in BOOKKEEPING
            return Kind.OTHER if (hidden or not piece.depth) and within is not Kind.METADATA else None
        return label.kind

    def _header_table(self, table: Block) -> list[Field]:
        """A table of keys and values, down or across, that holds the entry's status or its decision."""
        rows = table.rows
        if len(rows[0].cells) == 2 and not (len(rows) == 2 and self.reader.labels.kind(rows[0].cells[1])):
            pairs = [(row.cells[0], row.cells[1], row.line) for row in rows]
        elif len(rows) == 2:
            pairs = [(name, value, rows[1].line) for name, value in zip(*(r.cells for r in rows), strict=True)]
        else:
            return []
        named = [(inline.plain(name).rstrip(": "), value, line) for name, value, line in pairs]
        kinds = [self.reader.kind(name, value) for name, value, _ in named]
        if len(named) > 1 and len(rows[0].cells) == 2 and kinds[0] not in (Kind.STATUS, Kind.DATE, Kind.DECISION):
            named, kinds = named[1:], kinds[1:]  # "Field | Value"
        if self.section in EXPLANATION or not {Kind.STATUS, Kind.DECISION, Kind.DATE} & set(kinds):
            return []
        return [
            Field(kind or Kind.OTHER, name, [Block(Form.TEXT, value, line, line)], line)
            for (name, value, line), kind in zip(named, kinds, strict=True)
            if value
        ]

    def _open(self, kind: Kind, label: str, line: int, *, continues: bool = False) -> None:
        self.fields.append(Field(kind, label, [], line, continues=continues and kind is not self.section))
