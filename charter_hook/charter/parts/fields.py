"""Split an entry's text into labelled fields, such as "Decision", "Why" and "Status"."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from charter_hook.charter.model import BOOKKEEPING, EXPLANATION, SUBJECTS, Block, Field, Form, Kind
from charter_hook.charter.parts.labels import OVERRIDES_CONTEXT, Label, LabelReader
from charter_hook.charter.text import inline
from charter_hook.charter.text.vocabulary import has, phrases
from charter_hook.charter.text.words import OPENING, words

_SHORT = 200  # characters; longer metadata is a list of references, in which any word may turn up
_TIME_IN_WORDS = 2  # words; "last spring" is a date, and more with no digit is a condition


class FieldReader(LabelReader):
    def split(self, blocks: Sequence[Block], *, base_depth: int = 0) -> list[Field]:
        """Split an entry's blocks into fields. `base_depth` is 1 if the entry is itself a list item, or else 0."""
        splitter = _Splitter(self)
        for block in blocks:
            splitter.add(block._replace(depth=max(block.depth - base_depth, 0)) if base_depth else block)
        return [reclassified(field) for field in splitter.fields if field.blocks or field.label]


def reclassified(field: Field) -> Field:
    """Keep a metadata field as part of the rule if its text is a condition, as in "When: the cart is empty"."""
    if field.kind is Kind.DATE:
        is_rule = not any(map(str.isdigit, field.text)) and len(words(field.text)) > _TIME_IN_WORDS
    elif field.kind in (Kind.METADATA, Kind.FILES) and len(field.text) < _SHORT:
        is_rule = has("prose.condition", words(inline.prose(field.text)))
    else:
        return field
    return replace(field, kind=Kind.OTHER) if is_rule else field


class _Splitter:
    """Assign blocks to fields. A label lasts until the next heading, the end of its list item or the next label."""

    def __init__(self, reader: LabelReader) -> None:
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
        while self.items and block.outer_depth < self.items[-1][0]:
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
        title = inline.as_label(block.text)
        label = self.reader.label(title)
        value = title[label.end :] if label and label.kind else ""
        kind = label.kind if label and value else self.reader.labels.kind(title)
        if self.section is Kind.ALTERNATIVES and not (kind is Kind.DECISION and "option" not in title.lower()):
            kind = Kind.ALTERNATIVES
        elif kind is None or (kind in (Kind.TITLE, Kind.ID) and self.headings):
            kind = Kind.CONTEXT if self.section is Kind.CONTEXT else Kind.OTHER
        self._open(kind, label.text if label and value else title, block.line)
        self.fields[-1].nesting = 1 + sum(above in SUBJECTS for _, above in self.headings)
        self.headings.append((block.level, kind))
        self.items, self.paragraph = [], None
        if value:
            self.fields[-1].blocks.append(Block(Form.TEXT, value, block.line, block.end))

    def _text(self, label: Label | None, piece: Block, *, first: bool) -> None:
        if label and (kind := self._admitted(label, piece)):
            self._labelled(label, kind, piece)
            if label.kind:
                piece = piece._replace(text=piece.text[label.end :].lstrip(), marker="")
        elif self.fields[-1].blocks and not (label and {label.kind, self.fields[-1].kind} <= EXPLANATION):
            self._unlabelled(piece, opens_paragraph=first)
        if piece.text:
            self.fields[-1].blocks.append(piece)

    def _labelled(self, label: Label, kind: Kind, piece: Block) -> None:
        if not piece.depth:
            self.paragraph = kind
        elif not (self.items and self.items[-1][0] == piece.depth):
            self.items.append((piece.depth, self.fields[-1].kind if self.items or self.paragraph else self.section))
        self._open(kind, label.text if label.kind else "", piece.line)

    def _unlabelled(self, piece: Block, *, opens_paragraph: bool) -> None:
        """Decide whether text with no label continues the field before it, or goes back to the enclosing section."""
        current = self.fields[-1].kind
        if piece.depth and opens_paragraph:
            lists_links = current is Kind.LINK and self.fields[-1].blocks[0].marker
            if current in BOOKKEEPING and self.paragraph and piece.marker and not lists_links:
                self._resume(self.section, piece.line)
        elif self.paragraph or self.items:
            if not opens_paragraph or current in BOOKKEEPING:
                self._resume(self.section, piece.line)
            elif inline.bold_lead(piece.text) or phrases("prose.turn").at(words(piece.text[:OPENING])):
                # Either starts a new point, except in a list of alternatives.
                self._resume(current if current is Kind.ALTERNATIVES else self.section, piece.line)
            elif current in EXPLANATION and current is not self.section:
                self._open(current, "", piece.line, continues=True)

    def _resume(self, kind: Kind, line: int) -> None:
        self.paragraph = None if kind is self.section else kind
        self._open(kind, "", line, continues=True)

    def _admitted(self, label: Label, piece: Block) -> Kind | None:
        """Return the kind of field that a label starts. Some start none, like "Status:" under "Alternatives"."""
        awaits_status = self.fields[-1].kind is Kind.STATUS and not self.fields[-1].blocks
        if awaits_status and label.kind is not Kind.STATUS and self.reader.statuses.opening(label.text):
            return None
        if self.items and piece.depth > self.items[-1][0]:
            within = self.fields[-1].kind
        else:
            within = self.paragraph if piece.depth and self.paragraph else self.section
        if within is Kind.ALTERNATIVES:
            is_nested = len(self.headings) > 1  # under the heading of one option, an exception is that option's
            excepts = not piece.depth and not is_nested and has("prose.exception", words(label.text)[:1])
            return label.kind if label.kind is Kind.AMENDMENT or excepts else None
        if within is Kind.CONTEXT and label.kind not in OVERRIDES_CONTEXT:
            return None
        if label.kind in BOOKKEEPING and within in (Kind.OTHER, Kind.CONSEQUENCE, Kind.AMENDMENT) and self.headings:
            return None  # the status of a phase or a task, not of the entry
        if label.kind is None:
            hidden = self.fields[-1].kind in EXPLANATION or self.fields[-1].kind in BOOKKEEPING
            return Kind.OTHER if (hidden or not piece.depth) and within is not Kind.METADATA else None
        return label.kind

    def _header_table(self, table: Block) -> list[Field]:
        """Turn a small table of keys and values, such as "Status | Accepted", into fields.

        Return [] for other tables.
        """
        rows = table.rows
        two_columns, two_rows = len(rows[0].cells) == 2, len(rows) == 2
        if two_columns and not (two_rows and self.reader.labels.kind(rows[0].cells[1])):
            pairs = [(row.cells[0], row.cells[1], row.line) for row in rows]
        elif two_rows:
            pairs = [(name, value, rows[1].line) for name, value in zip(*(r.cells for r in rows), strict=True)]
        else:
            return []
        named = [(inline.as_label(name).rstrip(": "), value, line) for name, value, line in pairs]
        kinds = [self.reader.kind(name, value) for name, value, _ in named]
        if len(named) > 1 and two_columns and kinds[0] not in (Kind.STATUS, Kind.DATE, Kind.DECISION):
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
        above = {each for _, each in self.headings}
        self.fields[-1].in_decision = Kind.DECISION in above and not above & EXPLANATION
