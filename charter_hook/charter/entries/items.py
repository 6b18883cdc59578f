"""The items of a section, and the labels that it and they hold."""

from __future__ import annotations

import re
from collections import Counter
from itertools import chain, pairwise

from charter_hook.charter.entries.context import (
    MAJORITY,
    Reading,
)
from charter_hook.charter.entries.sections import TELLING, Item, Section
from charter_hook.charter.model import Block, Form, Kind
from charter_hook.charter.parts.heads import Head, HeadReader
from charter_hook.charter.parts.ids import is_of_decisions
from charter_hook.charter.parts.labels import Label
from charter_hook.charter.text import inline
from charter_hook.charter.text.words import words

_LONGEST_LABEL = 40  # characters
_FIELD_ROWS = 12  # a table of an entry's own fields shows them early
_VERSION = re.compile(r"[Vv]\d+(?:\.\d+)+")
_MILESTONE = re.compile(r"[MVv]\d+|[A-Za-z]{1,2}\d+(?:\.\d+)+")


def indent_series(section: Section, heads: HeadReader) -> None:
    """Where what follows "1." runs up to "2.", or "- D-1" to "- D-2", it belongs there though nobody indented it."""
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
    """Among plain bullets, "V1.2: ..." or "M2: ..." says in which release or milestone, and is no id."""
    plain = sum(not item.head.identified for item in section.items)
    if plain:
        for item in section.items:
            is_milestone = plain >= len(section.items) * MAJORITY and _MILESTONE.fullmatch(item.head.id)
            if _VERSION.fullmatch(item.head.id) or (is_milestone and not is_of_decisions(item.head.id)):
                item.head = Head(item.blocks[0].text)


def survey(section: Section, heads: HeadReader, reading: Reading) -> None:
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
    """Whether a paragraph opens as an entry does. Under a subheading, a plain date opens an update instead."""
    if section.head.identified and runs_on_from_id(block.text, head.id, head.text):
        return False
    if head.identified or (head.date and block.text.startswith(("**", "["))):
        return True
    dated = head.date and re.match(r"[\d/.-]{8,10}(?::| [—–-]) ", block.text)
    return section.level <= 1 and not block.depth and bool(dated or (label and label.kind is Kind.ID))


def runs_on_from_id(written: str, id_: str, rest: str) -> bool:
    """ "D-4 set the direction" cites an entry, and opens none."""
    return rest[:1].islower() and written.startswith(f"{id_} {rest[:1]}")


def _count(section: Section, kind: Kind | None, label: str) -> None:
    if kind:
        section.kinds[kind] += 1
        if kind is Kind.DECISION:
            section.decisions[words(label)] += 1
    elif len(label) < _LONGEST_LABEL:
        section.labels.add(words(label))
