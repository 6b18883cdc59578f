"""A Markdown file as a tree of sections, each with what suggests that it is an entry."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, groupby, pairwise

from charter_hook.charter.entries.context import (
    GLANCE,
    HABIT,
    LABEL_WORDS,
    MAJORITY,
    NAME_WORDS,
    NAMING_CELLS,
    SHORT_LINE,
    Reading,
)
from charter_hook.charter.entries.folds import Folds
from charter_hook.charter.model import EXPLANATION, Block, Form, Kind, Status
from charter_hook.charter.parts.heads import Head, HeadReader
from charter_hook.charter.parts.ids import is_of_decisions
from charter_hook.charter.parts.labels import Label
from charter_hook.charter.text import inline
from charter_hook.charter.text.vocabulary import any_of, has, phrases
from charter_hook.charter.text.words import Words, words

BOLD_LINE = 7  # the level of a bold line that serves as a heading
_GROUP_LINE = BOLD_LINE + 1
_SHARED_LABELS = 2  # so many recurring labels are fields, in any language
_LONGEST_LABEL = 40  # characters
_LOG_NAME_WORDS = 2  # beside "decisions" and its fillers
_REASON_LABEL_WORDS = 5  # a longer "Why ..." is a title
_FIELD_ROWS = 12  # a table of an entry's own fields shows them early
_OPENING = re.compile(r"([*_`\[]*)(?:[A-Za-z]{1,10}-?)?\d[\d-]*([^\w\s]*| [—–-])(?=\s)")
_JOINED = re.compile(rf"(?i)[&+/]| {any_of('spelling.and')} ")
_VERSION = re.compile(r"[Vv]\d+(?:\.\d+)+")
_LIMITING = frozenset({Kind.EXCEPTION, Kind.SCOPE, Kind.AMENDMENT})
TELLING = frozenset({Kind.DECISION, Kind.STATUS, Kind.CONSEQUENCE, *EXPLANATION})


def formalised(blocks: Sequence[Block], heads: HeadReader, reading: Reading) -> list[Block]:
    lines = [part for block in _with_bold_titles(blocks, reading) for part in _one_entry_a_line(block, heads)]
    return list(_with_bold_headings(list(_with_group_headings(lines, heads, reading)), heads))


def _with_bold_titles(blocks: Sequence[Block], reading: Reading) -> list[Block]:
    """A bold line is a title where a "Decision" follows it, or a list in a file that has no other titles."""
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
    """Lines that each open as "D-1:" does are one paragraph to Markdown. A wrapped "D-2 says" is not such a line."""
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
    """ "**Rejected**", "Payments:" or an outer bullet heads the list of entries that follows it."""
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
    """A bold line with an id or a date heads an entry as well as a heading does."""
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


@dataclass(eq=False)
class Item:
    """A top-level list item, or a paragraph that opens with an id, with the blocks that belong to it."""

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
    def is_furniture(self) -> bool:
        """Whether the section is about the log: its index, its template, how to use it."""
        if self.head.is_template:
            return True
        table = phrases("heading.furniture")
        sequence = words(re.split(r"[(（:/&]", self.head.text[:GLANCE])[0])
        hit = table.at(sequence)
        if not hit or self.head.identified or self.head.date or self.head.text.startswith("["):
            return False
        if sequence[: hit[1]] in table.open_ended:
            return not self.kinds[Kind.STATUS] or "templ" in self.head.text.lower() or len(sequence) <= NAME_WORDS
        return not phrases("heading.filler").without(sequence[hit[1] :])

    @property
    def is_nameless(self) -> bool:
        """Whether it is only what follows a `<details>` box."""
        return bool(self.heading and not self.heading.text)

    @cached_property
    def names_log(self) -> bool:
        """Whether the heading says "decisions" and little else."""
        return has("heading.log", self.words) and len(phrases("heading.filler").without(self.words)) <= _LOG_NAME_WORDS

    def walk(self) -> Iterator[Section]:
        yield self
        for child in self.children:
            yield from child.walk()


def outline(folds: Folds, reading: Reading) -> tuple[Section, HeadReader]:
    blocks = folds.without_summaries()
    heads = HeadReader(reading.statuses, _openings(blocks))
    sections = [root := Section(None, Head(""))]
    titled_by_id = any(b.form is Form.HEADING and heads.heading(b.text).identified for b in blocks)
    for block in folds.closed(blocks if titled_by_id else formalised(blocks, heads, reading)):
        if block.form is not Form.HEADING:
            sections[-1].blocks.append(block)
            continue
        head = heads.heading(block.text)
        kind = None if head.identified else _field_kind(block, head, reading)
        status = None if head.identified else _section_status(block.text, reading)
        sections.append(Section(block, head, block.level, kind, status))
    _drop_cited_ids(sections)
    _drop_tags(sections)
    sections = _without_repeated_labels(sections)
    _nest(sections)
    for section in sections:
        _free_questions(section)
    for section in sections:
        _indent_series(section, heads)
        _survey(section, heads, reading)
        _drop_versions(section)
    recurring = Counter(label for section in sections for label in section.labels)
    for section in sections:
        # In a language that we don't know, fields show as labels that recur from entry to entry.
        shared = sum(recurring[label] >= HABIT for label in section.labels)
        section.has_fields = bool(TELLING & section.kinds.keys()) or shared >= _SHARED_LABELS
    return root, heads


def _section_status(heading: str, reading: Reading) -> Status | None:
    """ "Decisions and rejected options" heads both, so it gives its status to neither."""
    first, *others = _JOINED.split(heading[:GLANCE])
    # Not "Decisions considered and rejected".
    two_things = others and (has("heading.log", words(first)[-1:]) or len(words(others[-1])) > 1)
    heads_both = two_things and has("heading.log", words(first)) and not reading.statuses.of_section(first)
    return None if heads_both else reading.statuses.of_section(heading)


def _drop_tags(sections: Sequence[Section]) -> None:
    """An "[M2]" that opens heading after heading is their milestone, and the id of none."""
    tagged = [s for s in sections if s.head.identified and s.head.date and not is_of_decisions(s.head.id)]
    uses = Counter(section.head.id for section in tagged)
    if uses.total() >= len(uses) * HABIT:
        for section in tagged:
            section.head.id = ""


def _without_repeated_labels(sections: Sequence[Section]) -> list[Section]:
    """Headings "Decision", "Why", "Decision", "Why" are the labels of several entries that have no titles."""
    kept: list[Section] = []
    for (is_label, _), group in groupby(sections, lambda s: (bool(s.kind) and not _lists_entries(s), s.level)):
        run = list(group)
        decisions = Counter(s.words for s in run if s.kind is Kind.DECISION and _is_field(s) and not s.head.id)
        repeats = 1 < max(decisions.values(), default=0) <= sum(s.kind in EXPLANATION for s in run)
        if not (is_label and repeats) or kept[-1].head.id or any(s.head.id or s.head.date for s in run):
            kept += run
            continue
        for section in run:
            assert section.heading
            label = f"**{inline.plain(section.heading.text).rstrip(':')}:**"
            kept[-1].blocks += [Block(Form.TEXT, label, section.heading.line, section.heading.end), *section.blocks]
    return kept


def _indent_series(section: Section, heads: HeadReader) -> None:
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


def _drop_cited_ids(sections: Sequence[Section]) -> None:
    """ "New wording (D-4)" only cites D-4, if another heading opens with that id."""
    cites = {s for s in sections if s.heading and s.head.id and s.heading.text.endswith(f" ({s.head.id})")}
    owned = {section.head.id for section in sections if section not in cites}
    for section in cites:
        section.head.id = "" if section.head.id in owned else section.head.id


def _drop_versions(section: Section) -> None:
    """Among plain bullets, "V1.2: ..." says in which release, and is no id."""
    if not all(item.head.identified for item in section.items):
        for item in section.items:
            if _VERSION.fullmatch(item.head.id):
                item.head = Head(item.blocks[0].text)


def _nest(sections: Sequence[Section]) -> None:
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
            or (is_part and stack[-1] in titles and stack[-1].level == section.level and not _lists_entries(section))
        ):
            stack.pop()
        stack[-1].children.append(section)
        stack.append(section)


def _goes_on(section: Section, entry: Section) -> bool:
    """An entry whose "Context" stands at its own level has its other headings there too."""
    if not entry.head.identified or not entry.children or section.head.identified or section.head.date:
        return False
    return entry.children[-1].level <= min(entry.level, section.level) and not _lists_entries(section)


def _lists_entries(section: Section) -> bool:
    return bool(section.status) and section.kind is not Kind.ALTERNATIVES


def _flat_titles(sections: Sequence[Section]) -> set[Section]:
    """Titles with no id, where each is followed by the same field, such as "Context", at its own level."""
    first = next((s for s in sections if _is_field(s)), None)
    before = [title for title, field in pairwise(sections) if first and field.words == first.words]
    titles = {t for t in before if first and t.level == first.level and not (t.kind or t.status or t.head.identified)}
    is_habit = len({title.words for title in titles}) > max(len(before) * MAJORITY, 1)
    return titles if is_habit and before[0] in titles else set()


def _free_questions(title: Section) -> None:
    """Under a log's title, a run of "Why Postgres?" and "Why no ORM?" is a run of entries, not of reasons."""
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


def _is_field_of(section: Section, entry: Section) -> bool:
    """Some logs put "## Context" at the level of "## ADR-3", or above it."""
    return entry.head.identified and _is_field(section)


def _is_field(section: Section) -> bool:
    is_list = section.status or (section.kind is Kind.DECISION and section.head.text.lower().endswith("s"))
    return section.kind in TELLING and not is_list


def _openings(blocks: Sequence[Block]) -> Iterator[str]:
    for block in blocks:
        if block.form is Form.TABLE:
            yield from (cell for row in block.rows[1:] for cell in row.cells[:NAMING_CELLS])
        elif block.form is not Form.CODE and block.depth <= 1:
            yield block.text


def _survey(section: Section, heads: HeadReader, reading: Reading) -> None:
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
