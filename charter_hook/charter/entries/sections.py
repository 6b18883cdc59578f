"""Define the sections and list items of a Markdown outline, and count the labels ("Status:") in each."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, pairwise

from charter_hook.charter.entries.context import (
    GLANCE,
    MAJORITY,
    NAME_WORDS,
    Reading,
)
from charter_hook.charter.model import EXPLANATION, Block, Form, Kind, Status
from charter_hook.charter.parts.heads import Head, HeadReader
from charter_hook.charter.parts.ids import is_of_decisions
from charter_hook.charter.parts.labels import Label
from charter_hook.charter.text import inline
from charter_hook.charter.text.vocabulary import has, phrases
from charter_hook.charter.text.words import Words, words

_LONGEST_LABEL = 40  # characters
_FIELD_ROWS = 12  # a table of an entry's own fields shows them early
_VERSION = re.compile(r"[Vv]\d+(?:\.\d+)+")
_MILESTONE = re.compile(r"[MVv]\d+|[A-Za-z]{1,2}\d+(?:\.\d+)+")
_LOG_NAME_WORDS = 2  # beside "decisions" and its fillers
TELLING = frozenset({Kind.DECISION, Kind.STATUS, Kind.CONSEQUENCE, *EXPLANATION})


@dataclass(eq=False)
class Item:
    """Hold a top-level list item, or a paragraph that starts with an id, with the blocks that belong to it."""

    blocks: list[Block]
    head: Head
    kinds: Counter[Kind]  # of the labels in it

    @property
    def is_listed(self) -> bool:
        return bool(self.blocks[0].marker)

    @property
    def has_fields(self) -> bool:
        return bool(TELLING & self.kinds.keys())


@dataclass(eq=False)
class Section:
    heading: Block | None
    head: Head
    level: int = 0
    kind: Kind | None = None  # if the heading is a field's label
    status: Status | None = None  # if the heading names one
    blocks: list[Block] = field(default_factory=list)  # those before its first subsection
    children: list[Section] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    kinds: Counter[Kind] = field(default_factory=Counter)  # of its own labels and its subsections' headings
    labels: set[Words] = field(default_factory=set)  # the same, known or not
    decisions: Counter[Words] = field(default_factory=Counter)  # its labels of that kind
    has_fields: bool = False

    @cached_property
    def words(self) -> Words:
        return words(self.head.text[:GLANCE])

    @cached_property
    def is_boilerplate(self) -> bool:
        """Tell whether the section is about the log itself: its index, its template or how to use it."""
        if self.head.is_template:
            return True
        table = phrases("heading.boilerplate")
        sequence = words(re.split(r"[(（:/&]", self.head.text[:GLANCE])[0])
        hit = table.at(sequence)
        if not hit or self.head.identified or self.head.date or self.head.text.startswith("["):
            return False
        if sequence[: hit[1]] in table.open_ended:
            return not self.kinds[Kind.STATUS] or "templ" in self.head.text.lower() or len(sequence) <= NAME_WORDS
        return not phrases("heading.filler").without(sequence[hit[1] :])

    @property
    def is_nameless(self) -> bool:
        """Tell whether this is the empty heading that we insert at the end of a `<details>` box."""
        return bool(self.heading and not self.heading.text)

    @cached_property
    def names_log(self) -> bool:
        """Tell whether the heading says "decisions" and little else, as in "Architecture decisions"."""
        return has("heading.log", self.words) and len(phrases("heading.filler").without(self.words)) <= _LOG_NAME_WORDS

    def walk(self) -> Iterator[Section]:
        yield self
        for child in self.children:
            yield from child.walk()


def indent_series(section: Section, heads: HeadReader) -> None:
    """Attach unindented text between list items "1." and "2.", or "- D-1" and "- D-2", to the item above it."""
    if section.head.id or section.head.date:
        return
    blocks = section.blocks
    starts = [at for at, block in enumerate(blocks) if block.depth == 1 and block.marker[:1].isdigit()]
    numbers = [int(blocks[at].marker[:-1]) for at in starts]
    if any(later != number + 1 for number, later in pairwise(numbers)):
        return
    if not starts:
        starts = [at for at, block in enumerate(blocks) if block.depth == 1 and block.marker]
        if not all(heads.statement(blocks[at].text).identified for at in starts):
            return
    spans = [range(start + 1, end) for start, end in pairwise([*starts, len(blocks)])]
    loose = [next((range(at, span.stop) for at in span if not blocks[at].outer_depth), range(0)) for span in spans]
    if sum(map(bool, loose[:-1])) >= max(len(loose[:-1]) * MAJORITY, 1):
        for at in chain(*loose):
            blocks[at] = blocks[at]._replace(depth=blocks[at].depth + 1)


def drop_versions(section: Section) -> None:
    """Stop "V1.2: ..." or "M2: ..." among plain bullets from being read as ids. They name a release or milestone."""
    plain = sum(not item.head.identified for item in section.items)
    if plain:
        for item in section.items:
            is_milestone = plain >= len(section.items) * MAJORITY and _MILESTONE.fullmatch(item.head.id)
            if _VERSION.fullmatch(item.head.id) or (is_milestone and not is_of_decisions(item.head.id)):
                item.head = Head(item.blocks[0].text)


def collect_items(section: Section, heads: HeadReader, reading: Reading) -> None:
    """Fill in a section's items, and count the labels that the section and each item hold."""
    item: Item | None = None
    for block in section.blocks:
        labels = [label for label, _ in reading.fields.pieces(block)] if block.form is Form.TEXT else [None]
        opens_item = block.depth == 1 and block.marker
        if block.form is Form.TEXT and (opens_item or not block.depth):
            head = heads.statement(block.text)
            leads = _leads_entry(block, head, labels[0], section)
            in_paragraph = item is not None and not item.is_listed
            if (leads and head.text and not block.depth) or (opens_item and not in_paragraph):
                item = Item([], head, Counter())
                section.items.append(item)
                if labels[0] and not leads:
                    # "- Status: accepted" is a field of the section, and not an item with fields.
                    _count(section, labels[0].kind, labels[0].text)
                labels = labels[1:]
            elif not block.depth and not in_paragraph:
                item = None
        elif not block.depth and item and item.is_listed:
            item = None
        if item:
            item.blocks.append(block)
        for label in filter(None, labels):
            if item and label.kind:
                item.kinds[label.kind] += 1
            elif not item:
                _count(section, label.kind, label.text)
        if block.form is Form.TABLE and not item and len(block.rows[0].cells) == 2:
            for row in block.rows[:_FIELD_ROWS]:
                kind = reading.labels.kind(inline.plain(row.cells[0]))
                if kind in TELLING and (row is not block.rows[0] or not reading.labels.kind(row.cells[1])):
                    section.kinds[kind] += 1
    for child in section.children:
        if not child.head.identified and not (child.status and child.kind is not Kind.ALTERNATIVES):
            _count(section, child.kind, child.head.text)


def _leads_entry(block: Block, head: Head, label: Label | None, section: Section) -> bool:
    """Tell whether a paragraph starts an entry, by an id or a date. Under a subheading, a plain date does not."""
    if section.head.identified and runs_on_from_id(block.text, head.id, head.text):
        return False
    if head.identified or (head.date and block.text.startswith(("**", "["))):
        return True
    dated = head.date and re.match(r"[\d/.-]{8,10}(?::| [—–-]) ", block.text)
    return section.level <= 1 and not block.depth and bool(dated or (label and label.kind is Kind.ID))


def runs_on_from_id(written: str, id_: str, rest: str) -> bool:
    """Tell whether an id is only the subject of a sentence, as in "D-4 set the direction", and starts no entry."""
    return rest[:1].islower() and written.startswith(f"{id_} {rest[:1]}")


def _count(section: Section, kind: Kind | None, label: str) -> None:
    if kind:
        section.kinds[kind] += 1
        if kind is Kind.DECISION:
            section.decisions[words(label)] += 1
    elif len(label) < _LONGEST_LABEL:
        section.labels.add(words(label))
