"""Repair a log's heading structure: treat bold lines as headings, and nest sections whose levels mislead."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from charter_hook.charter.entries.context import (
    HABIT,
    LABEL_WORDS,
    MAJORITY,
    NAME_WORDS,
    SHORT_LINE,
    Reading,
)
from charter_hook.charter.entries.sections import TELLING, Section
from charter_hook.charter.model import Block, Form, Kind
from charter_hook.charter.parts.heads import HeadReader
from charter_hook.charter.text import inline
from charter_hook.charter.text.words import words

_LIMITING = frozenset({Kind.EXCEPTION, Kind.SCOPE, Kind.AMENDMENT})
BOLD_LINE = 7  # the level of a bold line that serves as a heading
_GROUP_LINE = BOLD_LINE + 1
_OPENING = re.compile(r"([*_`\[]*)(?:[A-Za-z]{1,10}-?)?\d[\d-]*([^\w\s]*| [—–-])(?=\s)")


def with_implied_headings(blocks: Sequence[Block], heads: HeadReader, reading: Reading) -> list[Block]:
    lines = [part for block in _with_bold_titles(blocks, reading) for part in _one_entry_a_line(block, heads)]
    return list(_with_bold_headings(list(_with_group_headings(lines, heads, reading)), heads))


def _with_bold_titles(blocks: Sequence[Block], reading: Reading) -> list[Block]:
    """Turn bold lines into headings where "Decision:" follows them, or where a list does in a file without headings."""
    is_flat = sum(block.form is Form.HEADING for block in blocks) <= 1
    titles = set()
    for block, following in pairwise(blocks):
        lead = inline.bold_lead(block.text) if block.form is Form.TEXT and not block.depth else None
        if lead and not lead[1] and lead[0][-1] != ":" and not reading.labels.kind(lead[0]):
            label = reading.fields.label(following.text)
            is_statement = is_flat and following.marker and len(words(lead[0])) > LABEL_WORDS
            if is_statement or (label and label.kind is Kind.DECISION):
                titles.add(block.line)
    titles = titles if len(titles) >= HABIT else set()
    return [block._replace(form=Form.HEADING, level=BOLD_LINE) if block.line in titles else block for block in blocks]


def _one_entry_a_line(block: Block, heads: HeadReader) -> list[Block]:
    """Split a paragraph whose lines start "D-1:", "D-2:" into one block for each entry."""
    first = _OPENING.match(block.text) if block.form is Form.TEXT and not block.depth else None
    if not first or not any(first.groups()):
        return [block]
    lines = block.text.split("\n")

    def opens_entry(line: str) -> bool:
        match = _OPENING.match(line)
        head = heads.statement(line) if match and match.groups() == first.groups() else None
        return bool(head and (head.identified or head.date) and head.text)

    starts = [0, *(n for n, line in enumerate(lines) if n and opens_entry(line)), len(lines)]
    return [
        block._replace(text="\n".join(lines[start:end]), line=block.line + start, end=block.line + end - 1)
        for start, end in pairwise(starts)
    ]


def _with_group_headings(blocks: Sequence[Block], heads: HeadReader, reading: Reading) -> Iterator[Block]:
    """Turn a line such as "**Rejected**" or "Payments:" into a heading, if a list of entries follows it."""
    lifting = False
    for block, following in pairwise([*blocks, None]):
        assert block
        lifting = lifting and block.outer_depth > 0
        if lifting:
            yield block._replace(depth=block.depth - 1)
        elif following and _names_group(block, following, heads, reading):
            lifting = bool(block.depth)
            yield Block(Form.HEADING, block.text, block.line, block.end, level=_GROUP_LINE)
        else:
            yield block


def _names_group(block: Block, following: Block, heads: HeadReader, reading: Reading) -> bool:
    opens_list = following.marker and following.form is Form.TEXT and following.depth == block.depth + 1
    if not opens_list or block.depth > 1 or block.form is not Form.TEXT or len(block.text) > SHORT_LINE:
        return False
    if not (block.marker or block.text.endswith((":", "**"))):
        return False
    own, listed = heads.statement(block.text), heads.statement(following.text)
    if own.id or own.date or not (listed.identified and "-" in listed.id and listed.text):
        return False
    if reading.statuses.of_section(block.text):
        return True
    return len(words(block.text)) <= NAME_WORDS and not reading.labels.kind(inline.plain(block.text))


def _with_bold_headings(blocks: Sequence[Block], heads: HeadReader) -> Iterator[Block]:
    """Turn a bold line with an id or a date, such as "**D-1: Use UTC**", into a heading."""
    for block in blocks:
        first, _, rest = block.text.partition("\n")
        lead = inline.bold_lead(first) if block.form is Form.TEXT and not block.depth else None
        head = heads.heading(first) if lead and not words(lead[1].split("(")[0]) else None
        if head and (head.id or head.date) and head.text:
            yield Block(Form.HEADING, first, block.line, block.line, level=BOLD_LINE)
            if rest:
                yield block._replace(text=rest, line=block.line + 1)
        else:
            yield block


def nest(sections: Sequence[Section]) -> None:
    """Build the tree of sections. Heading levels decide, except that "## Context" after "## ADR-3" goes inside it."""
    stack = [sections[0]]
    last_id = max((at for at, section in enumerate(sections) if section.head.identified), default=0)
    parts = {section.words for section in sections[:last_id] if not section.head.identified}
    titles = _flat_titles(sections)
    uses = Counter(section.words for section in sections) if titles else {}
    for at, section in enumerate(sections[1:], 1):
        is_part = section not in titles and (section.kind or uses.get(section.words, 0) > 1)
        # A heading with a deeper id right under it starts a group, and what follows the last id is an appendix.
        between_ids = at < last_id and not (sections[at + 1].head.identified and sections[at + 1].level > section.level)
        # But the last entry has the parts that the others have, and its own limits.
        may_go_on = between_ids or (at > last_id and (section.kind in _LIMITING or section.words in parts))
        while stack[-1].level >= section.level and not (
            _is_field_of(section, stack[-1])
            or (may_go_on and _goes_on(section, stack[-1]))
            or (is_part and stack[-1] in titles and stack[-1].level == section.level and not lists_entries(section))
        ):
            stack.pop()
        stack[-1].children.append(section)
        stack.append(section)


def _goes_on(section: Section, entry: Section) -> bool:
    """Tell whether a heading such as "## Rollout" continues an entry whose "## Context" was at its own level too."""
    if not entry.head.identified or not entry.children or section.head.identified or section.head.date:
        return False
    return entry.children[-1].level <= min(entry.level, section.level) and not lists_entries(section)


def lists_entries(section: Section) -> bool:
    return bool(section.status) and section.kind is not Kind.ALTERNATIVES


def _flat_titles(sections: Sequence[Section]) -> set[Section]:
    """Find the entry titles in a log where titles have no id and fields such as "Context" share their level."""
    first = next((s for s in sections if is_field(s)), None)
    before = [title for title, field in pairwise(sections) if first and field.words == first.words]
    titles = {t for t in before if first and t.level == first.level and not (t.kind or t.status or t.head.identified)}
    is_habit = len({title.words for title in titles}) > max(len(before) * MAJORITY, 1)
    return titles if is_habit and before[0] in titles else set()


def _is_field_of(section: Section, entry: Section) -> bool:
    """Tell whether a section is a field of the entry before it, as "## Context" is after "## ADR-3"."""
    return entry.head.identified and is_field(section)


def is_field(section: Section) -> bool:
    is_list = section.status or (section.kind is Kind.DECISION and section.head.text.lower().endswith("s"))
    return section.kind in TELLING and not is_list
