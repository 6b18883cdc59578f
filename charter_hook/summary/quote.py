"""Quote an entry's own words as Markdown: its whole rule, its title, its opening, or a part of a long rule."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import groupby, islice
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from charter_hook.charter.memo import Memo
from charter_hook.charter.model import Block, Entry, Field, Form, Kind
from charter_hook.charter.parts.titles import statement, stating_field
from charter_hook.charter.text import inline
from charter_hook.charter.text.sentences import sentences
from charter_hook.charter.text.vocabulary import has, phrases
from charter_hook.charter.text.words import words
from charter_hook.summary.escape import around_stray_ticks, at_line_start, escaped, fence_for
from charter_hook.summary.fields import announces, beyond_bookkeeping, kept_fields, with_its_list
from charter_hook.summary.frame import MORE

OPENING_PART = 1_000  # characters; the opening goes on until it has this many
LONGEST_PART = 2_000  # with the exceptions
_INDENT = "  "
_IMAGES_ONLY = re.compile(r"(?:!\[[^][]*\]\([^()]*\)\s*)+")
_STOPS = ".!?:;,。！？：—–"
_TERSE = 45  # a rejection this short is an absolute that its next sentence often limits
_TERSE_SENTENCES = 2  # sentences to quote of such a rejection


class Passage(NamedTuple):
    """Hold quoted text as Markdown lines. The first follows the entry's id, and the others are indented under it."""

    lines: tuple[str, ...]
    excerpts: tuple[str, ...]
    whole: bool = True
    from_rationale: tuple[str, ...] = ()  # the excerpts that are there only for a condition
    blocks: tuple[tuple[int, Field, Block], ...] = ()  # each block that is quoted, after the number of its first line

    @property
    def size(self) -> int:
        return sum(len(line) + 1 for line in self.lines)


_rules: WeakKeyDictionary[Entry, Passage] = WeakKeyDictionary()  # the lock, the ranker and the packer each ask


def whole_rule(entry: Entry, restored: Collection[str] = ()) -> Passage:
    if restored:
        return written(entry, kept_fields(entry, restored))
    if entry not in _rules:
        _rules[entry] = written(entry, kept_fields(entry))
    return _rules[entry]


def recall_rules(entries: Iterable[Entry], memo: Memo) -> None:
    """Take each entry's quote from the memo, unless its text or the way that it was read has changed."""
    for entry in entries:
        outline = [(field.kind, field.label, field.nesting, len(field.blocks)) for field in entry.fields]
        inputs = entry.as_json(), entry.text, entry.heading, entry.date, entry.titled, entry.status_notes, outline
        _rules[entry] = Passage(*memo.recall(inputs, _rule_as_tuple, entry))


def _rule_as_tuple(entry: Entry) -> tuple[Any, ...]:
    return tuple(whole_rule(entry))


def written(entry: Entry, fields: Iterable[Field | None]) -> Passage:
    """Format an entry's title and the given fields as Markdown. A None among the fields is shown as "[…]"."""
    writer, from_rationale = _Writer(entry), []
    for field in fields:
        start = len(writer.excerpts)
        if field:
            writer.field(field)
        else:
            writer.gap()
        if field and field.kind is Kind.CONTEXT and not field.continues and start:
            from_rationale += writer.excerpts[start:]
    return Passage(
        tuple(writer.lines or [""]), tuple(writer.excerpts), True, tuple(from_rationale), tuple(writer.blocks)
    )


def title_only(entry: Entry) -> Passage:
    if not entry.titled and len(entry.title) < _TERSE and not beyond_bookkeeping(entry.title):
        return _as_passage(
            entry, islice(sentences(statement(entry)), _TERSE_SENTENCES)
        )  # "Supersedes D-32." names no subject
    writer = _Writer(entry)
    text = writer.lines[0] if writer.lines else writer.paste(entry.title)
    return Passage((text,), tuple(writer.excerpts), whole=False)


def opening(entry: Entry) -> Passage:
    """Quote an entry's title or first sentence, and its text up to the last sentence with a limit such as "unless"."""
    said = list(sentences(statement(entry)))
    lead = 0 if entry.heading else 1
    limits = [n + 1 for n, sentence in enumerate(said) if n >= lead and has("prose.limit", words(sentence))]
    terse = not entry.titled and len(entry.title) < _TERSE
    count = max([*limits, _TERSE_SENTENCES if terse else 0])
    return _as_passage(entry, said[:count]) if count else title_only(entry)


def _as_passage(entry: Entry, said: Iterable[str]) -> Passage:
    writer, text = _Writer(entry), " ".join(said)
    writer.field(Field(Kind.BODY, "", [Block(Form.TEXT, text, entry.line)], entry.line))
    return Passage(tuple(writer.lines or [""]), tuple(writer.excerpts), whole=False)


class _Writer:
    def __init__(self, entry: Entry) -> None:
        self.lines: list[str] = []
        self.excerpts: list[str] = []
        self.blocks: list[tuple[int, Field, Block]] = []
        self._after: Form | None = None  # the form of the last block; None while only the title is written
        self._margins: list[int] = []  # the width of each open list item's marker
        self._in_list = False
        if title := self.paste(entry.heading):
            self.lines.append(title)

    def paste(self, text: str) -> str:
        """Escape a piece of the charter for the summary, and record it so that `verify` can check it is verbatim."""
        runs = [
            inline.joined(inline.balanced(inline.unlinked(run)).replace("\\\n", "\n"))
            for run in inline.visible_runs(text)
        ]
        runs = [run for run in runs if run]
        self.excerpts += [part for run in runs for part in around_stray_ticks(run)]
        return " ".join(map(escaped, runs))

    def field(self, field: Field) -> None:
        blocks = [block for block in field.blocks if _has_content(block)]
        if not blocks:
            return
        # "Decision:" says nothing under a heading that says "Decided". "Decision (original):" does.
        plain = field.kind is Kind.DECISION and not self._after and "(" not in field.label
        plain = plain and not has("choice.label", words(field.label))
        label = "" if plain else self.paste(field.label)
        if label and label[-1] not in _STOPS:
            label += ":"
        first, line = blocks[0], len(self.lines) if self._after else 0
        base = min(block.outer_depth for block in blocks)
        if label and (first.form is not Form.TEXT or first.marker):
            self._text(label, 0, "")
            label = ""
        for block in blocks:
            depth = block.depth - base
            self.blocks.append((line, field, block))
            if block.form is Form.CODE:
                self.excerpts.append(block.text)
                fence = fence_for(block.text)
                self._block([fence, *block.text.split("\n"), fence], Form.CODE, depth)
            elif block.form is Form.TABLE:
                rows = ["|".join(("", *map(self.paste, row.cells), "")) for row in block.rows]
                self._block(["", rows[0], "|-" * len(block.rows[0].cells) + "|", *rows[1:]], Form.TABLE, depth)
            else:
                key = f"{self.paste(block.key)}:" if block.key else ""
                text = block.text if self.lines else _as_opening(block.text)
                self._text(" ".join(filter(None, (label, key, self.paste(text)))), depth, block.marker)
            label, line = "", len(self.lines)

    def gap(self) -> None:
        self._text(MORE, 0, "")

    def _text(self, text: str, depth: int, marker: str) -> None:
        if not self._after and not marker:
            title = self.lines.pop() if self.lines else ""
            gap = "" if not title else " " if title[-1] in _STOPS or text[0] in _STOPS else " — "
            self.lines.append(title + gap + text)
        elif marker:
            self._margins = self._margins[: max(depth - 1, 0)]
            # A list that starts past 1 can't interrupt a paragraph.
            fresh = marker not in ("-", "1.") and self._after is Form.TEXT and not self._in_list
            item = f"{marker} {at_line_start(text)}"
            self._add(["", item] if fresh or self._after is Form.TABLE else [item])
            self._margins.append(len(marker) + 1)
        else:
            closes = len(self._margins) > depth or self._after is Form.TABLE
            self._margins = self._margins[:depth]
            self._add(["", at_line_start(text)] if closes else [at_line_start(text)])
        self._after, self._in_list = Form.TEXT, bool(self._margins)

    def _block(self, lines: list[str], form: Form, depth: int) -> None:
        self._margins = self._margins[:depth]
        self._add(lines)
        self._after = form

    def _add(self, lines: list[str]) -> None:
        self.lines = self.lines or [""]
        margin = _INDENT + " " * sum(self._margins)
        self.lines += [(margin + line).rstrip() for line in lines]


def _has_content(block: Block) -> bool:
    if block.form is not Form.TEXT:
        return bool(block.text.strip())
    text = inline.unlinked(inline.unstruck(block.text))
    return bool(block.key) or (any(map(str.isalnum, text)) and not _IMAGES_ONLY.fullmatch(text))


def _as_opening(text: str) -> str:
    """Remove bold, struck text and dashes from the start of a rule, so that it reads clearly after the bold id."""
    if inline.is_struck(text):
        text = inline.CUT.join(inline.visible_runs(text)).lstrip("—–:;, \n")
    lead = inline.bold_lead(text) if text.startswith("**") else None
    return lead[0] + lead[1] if lead else text


def part_of(entry: Entry, restored: Collection[str] = ()) -> Passage | None:
    """Quote the opening and the exceptions of a rule that is too long to give in full.

    Return None if even the first paragraph is too long. An exception that does not fit is left out.
    """
    fields = kept_fields(entry, restored)
    blocks = [(field, block) for field in fields for block in field.blocks]
    decided = next((field for field in fields if field.kind is Kind.DECISION), None) or stating_field(entry)
    start = next((at for at, (field, _) in enumerate(blocks) if field is decided), 0)
    taken, size = set[int](), 0
    for at in range(start, len(blocks)):
        # A paragraph that ends in a colon is no passage without what it announces.
        is_complete = size >= OPENING_PART and not announces(blocks[at - 1][1])
        if is_complete or size + len(blocks[at][1].text) > LONGEST_PART:
            break
        taken.add(at)
        size += len(blocks[at][1].text)
    if not taken:
        return None
    positions = (at for field in fields for at in range(len(field.blocks)))  # of each block within its field
    for at, ((field, block), own) in enumerate(zip(blocks, positions, strict=True)):
        if is_exception(field, block):
            missing = {at + each - own for each in with_its_list(field.blocks, own)} - taken
            if size + (more := sum(len(blocks[each][1].text) for each in missing)) <= LONGEST_PART:
                taken |= missing
                size += more
    return written(entry, _with_gaps(blocks, taken))


def is_exception(field: Field, block: Block) -> bool:
    return field.kind is Kind.EXCEPTION or (block.form is not Form.CODE and has("prose.exception", words(block.text)))


def opens_with_exception(block: Block) -> bool:
    """Tell whether a paragraph is an exception from its first words on, as in "The only exception is ..."."""
    return bool(phrases("prose.exception").at(words(block.text)))


def _with_gaps(blocks: list[tuple[Field, Block]], taken: set[int]) -> list[Field | None]:
    fields: list[Field | None] = []
    for is_taken, run in groupby(enumerate(blocks), key=lambda each: each[0] in taken):
        if not is_taken:
            fields.append(None)
            continue
        for _, own in groupby((pair for _, pair in run), key=lambda pair: id(pair[0])):
            pairs = list(own)
            fields.append(replace(pairs[0][0], blocks=[block for _, block in pairs]))
    return fields
