"""Parse a Markdown file into a tree of sections, noting each one's id, labelled fields and `<details>` box."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from charter_hook.charter.entries.context import (
    GLANCE,
    HABIT,
    NAMING_CELLS,
    Reading,
)
from charter_hook.charter.entries.headings import is_field, lists_entries, nest, with_implied_headings
from charter_hook.charter.entries.sections import TELLING, Section, collect_items, drop_versions, indent_series
from charter_hook.charter.model import EXPLANATION, Block, Form, Kind, Status
from charter_hook.charter.parts.heads import Head, HeadReader
from charter_hook.charter.text import inline
from charter_hook.charter.text.vocabulary import any_of, has
from charter_hook.charter.text.words import words

_TAG = re.compile(rf"{inline.CODE}|(?P<tag></?details\b|<summary\b)", re.IGNORECASE)
_SHARED_LABELS = 2  # so many recurring labels are fields, in any language
_REASON_LABEL_WORDS = 5  # a longer "Why ..." is a title
_JOINED = re.compile(rf"(?i)[&+/]| {any_of('spelling.and')} ")


def outline(boxes: DetailsBoxes, reading: Reading) -> tuple[Section, HeadReader]:
    blocks = boxes.without_summaries()
    heads = HeadReader(reading.statuses, _openings(blocks))
    sections = [root := Section(None, Head(""))]
    titled_by_id = any(b.form is Form.HEADING and heads.heading(b.text).identified for b in blocks)
    for block in boxes.closed(blocks if titled_by_id else with_implied_headings(blocks, heads, reading)):
        if block.form is not Form.HEADING:
            sections[-1].blocks.append(block)
            continue
        head = heads.heading(block.text)
        kind = None if head.identified else _field_kind(block, head, reading)
        status = None if head.identified else _section_status(block.text, reading)
        sections.append(Section(block, head, block.level, kind, status))
    _drop_cited_ids(sections)
    sections = _without_repeated_labels(sections)
    nest(sections)
    for section in sections:
        _questions_as_titles(section)
    for section in sections:
        indent_series(section, heads)
        collect_items(section, heads, reading)
        drop_versions(section)
    recurring = Counter(label for section in sections for label in section.labels)
    for section in sections:
        # In a language that we don't know, fields show as labels that recur from entry to entry.
        shared = sum(recurring[label] >= HABIT for label in section.labels)
        section.has_fields = bool(TELLING & section.kinds.keys()) or shared >= _SHARED_LABELS
    return root, heads


def _section_status(heading: str, reading: Reading) -> Status | None:
    """Return the status that a heading gives its entries. A mixed "Decisions and rejected options" gives none."""
    first, *others = _JOINED.split(heading[:GLANCE])
    # Not "Decisions considered and rejected".
    two_things = others and (has("heading.log", words(first)[-1:]) or len(words(others[-1])) > 1)
    heads_both = two_things and has("heading.log", words(first)) and not reading.statuses.of_section(first)
    return None if heads_both else reading.statuses.of_section(heading)


def _without_repeated_labels(sections: Sequence[Section]) -> list[Section]:
    """Turn a run of headings "Decision", "Why", "Decision", "Why" into inline labels of untitled entries."""
    kept: list[Section] = []
    for (is_label, _), group in groupby(sections, lambda s: (bool(s.kind) and not lists_entries(s), s.level)):
        run = list(group)
        decisions = Counter(s.words for s in run if s.kind is Kind.DECISION and is_field(s) and not s.head.id)
        repeats = 1 < max(decisions.values(), default=0) <= sum(s.kind in EXPLANATION for s in run)
        if not (is_label and repeats) or kept[-1].head.id or any(s.head.id or s.head.date for s in run):
            kept += run
            continue
        for section in run:
            assert section.heading
            label = f"**{inline.plain(section.heading.text).rstrip(':')}:**"
            kept[-1].blocks += [Block(Form.TEXT, label, section.heading.line, section.heading.end), *section.blocks]
    return kept


def _drop_cited_ids(sections: Sequence[Section]) -> None:
    """Remove the id from a heading such as "New wording (D-4)" if another heading is the real D-4."""
    cites = {s for s in sections if s.heading and s.head.id and s.heading.text.endswith(f" ({s.head.id})")}
    owned = {section.head.id for section in sections if section not in cites}
    for section in cites:
        section.head.id = "" if section.head.id in owned else section.head.id


def _questions_as_titles(title: Section) -> None:
    """Treat a run of headings such as "Why Postgres?" and "Why no ORM?" as entries, instead of as reasons."""
    if title.level > 1 or title.head.identified or any(child.kind is Kind.DECISION for child in title.children):
        return
    reasons = [child for child in title.children if child.kind is Kind.CONTEXT and len(child.words) > 1]
    openers = Counter(child.words[0] for child in reasons)
    for child in reasons:
        child.kind = None if openers[child.words[0]] >= HABIT else child.kind


def _field_kind(block: Block, head: Head, reading: Reading) -> Kind | None:
    label = reading.fields.label(inline.plain(block.text))
    if label and label.kind in (Kind.STATUS, Kind.DATE):
        return label.kind
    kind = reading.labels.kind(head.text)
    return None if kind in EXPLANATION and len(words(head.text)) > _REASON_LABEL_WORDS else kind


def _openings(blocks: Sequence[Block]) -> Iterator[str]:
    for block in blocks:
        if block.form is Form.TABLE:
            yield from (cell for row in block.rows[1:] for cell in row.cells[:NAMING_CELLS])
        elif block.form is not Form.CODE and block.depth <= 1:
            yield block.text


class Box(NamedTuple):
    line: int  # of its summary
    status: Status


class DetailsBoxes:
    """Find `<details>` boxes whose summary is a status, such as "Rejected". It applies only until `</details>`."""

    def __init__(self, blocks: Sequence[Block], text: str, reading: Reading) -> None:
        self._blocks, self._reading = blocks, reading
        self._summaries: dict[int, Box] = {}  # those that give a status, by line
        self._ends: dict[int, int] = {}  # by the line on which the box opens
        self.around: dict[int, Box] = {}  # for each line, the innermost box with a status
        if re.search("(?i)</details", text):
            self._find(text.split("\n"))

    def _find(self, lines: Sequence[str]) -> None:
        code = {n for block in self._blocks if block.form is Form.CODE for n in range(block.line, block.end + 1)}
        texts = {block.line: block.text for block in self._blocks if block.form is Form.TEXT}
        opened: list[tuple[int, Box | None]] = []
        for number, line in enumerate(lines, 1):
            for tag in (m["tag"].lower() for m in _TAG.finditer(line) if m["tag"] and number not in code):
                if tag == "<details":
                    opened.append((number, opened[-1][1] if opened else None))
                elif opened and tag == "</details":
                    self._ends[opened.pop()[0]] = number
                elif opened:
                    at = number if number in texts else opened[-1][0]
                    if status := self._reading.statuses.of_section(texts.get(at, "")):
                        self._summaries[at] = Box(at, status)
                        opened[-1] = opened[-1][0], self._summaries[at]
            if opened and (box := opened[-1][1]):
                self.around[number] = box
        if opened:  # a box that is never closed would end every later entry
            self.around = {number: box for number, box in self.around.items() if number < opened[0][0]}

    def without_summaries(self) -> list[Block]:
        """Return the blocks without the `<summary>` lines that head a group of entries, so that none is quoted."""
        return [
            block
            for block, following in pairwise([*self._blocks, None])
            if block and not (block.line in self._summaries and following and following.form is Form.HEADING)
        ]

    def closed(self, blocks: Sequence[Block]) -> Iterator[Block]:
        """Yield the blocks, adding an empty heading at `</details>` to end any "Rejected" section opened in the box."""
        starts = sorted(self._ends, reverse=True)
        ends: list[int] = []
        waiting: list[Block] = []
        for block in blocks:
            while waiting and waiting[-1].line < block.line:
                closer = waiting.pop()
                if block.form is not Form.HEADING or block.level > closer.level:
                    yield closer
            while starts and starts[-1] <= block.line:
                ends.append(self._ends[starts.pop()])
            while ends and ends[-1] < block.line:
                ends.pop()
            if ends and block.form is Form.HEADING and self._reading.statuses.of_section(block.text):
                level = (
                    min(block.level, waiting.pop().level) if waiting and waiting[-1].line == ends[-1] else block.level
                )
                waiting.append(Block(Form.HEADING, "", ends[-1], ends[-1], level=level))
            yield block
