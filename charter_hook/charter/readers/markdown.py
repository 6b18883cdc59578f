"""Finds the entries of one Markdown file: headings, list items, paragraphs or table rows.

Strong signs (an id, fields, a date) are enough anywhere. Weak ones (a plain heading or bullet) count only
under a heading that gives a status, or in a file that has no strong ones and presents itself as a log.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import PurePosixPath

from charter_hook.charter import inline
from charter_hook.charter.ids import key_of, names_decisions
from charter_hook.charter.model import EXPLANATION, Block, Entry, Form, Kind, Status
from charter_hook.charter.readers.blocks import parse_blocks, split_front_matter
from charter_hook.charter.readers.leftovers import drop_indexes, report_fenced, report_unread
from charter_hook.charter.readers.outline import Item, Section, outline
from charter_hook.charter.readers.reading import Reading, apply_head
from charter_hook.charter.readers.tables import Table, read_table, row_entries
from charter_hook.charter.vocabulary import has, language_of, words


@dataclass(frozen=True)
class _Place:
    """What an entry inherits from the sections around it."""

    status: Status | None = None
    section: str = ""
    date: str = ""
    weak: bool = False  # whether plain headings and bullets are entries here
    aside: bool = False  # inside a section about the log


def read_markdown(text: str, source: str, reading: Reading) -> list[Entry]:
    body = split_front_matter(text)[1]
    return find_entries(parse_blocks(body, source, reading), body, source, reading)


def find_entries(blocks: Sequence[Block], text: str, source: str, reading: Reading) -> list[Entry]:
    finder = _Finder(blocks, text, source, reading)
    entries = finder.find(weak=False)
    decided = sum(entry.section_status in (None, Status.ACCEPTED) for entry in entries)
    if not reading.shapes and finder.covered < len(text) / 3 and finder.presents_as_log():
        weak = finder.find(weak=True)
        entries = weak if sum(e.section_status is None for e in weak) > 2 * decided else finder.find(weak=False)
    entries = drop_indexes(entries, finder.headed)
    if entries:
        report_unread(finder.unread, source, reading)
        report_fenced(blocks, source, reading)
    return entries


class _Finder:
    def __init__(self, blocks: Sequence[Block], text: str, source: str, reading: Reading) -> None:
        self.text, self.lines, self.source, self.reading = text, text.split("\n"), source, reading
        self.root, self.heads = outline(blocks, reading)
        self.top = self.root
        first = self.root.children[0] if self.root.children else None
        if first and len(self.root.children) == 1 and not first.head.identified and not first.status:
            self.top = first  # the file's title
        self.is_strong = cache(self._is_strong)
        self.holds_strong = cache(self._holds_strong)
        self.tables = cache(self._tables)
        items = [item for section in self.root.walk() for item in section.items]
        self.bold_leads = sum(item.head.text.startswith("**") for item in items) * 3 > len(items) * 2
        self.entries: list[Entry] = []
        self.headed: set[Entry] = set()
        self.unread: list[list[Block]] = []
        self.covered = 0
        self.weak_headings = True

    def find(self, *, weak: bool) -> list[Entry]:
        self.entries, self.headed, self.unread = [], set(), []
        self._group(self.root, _Place(weak=weak))
        if weak and self.weak_headings and 0 < len(self.headed) * 10 < len(self.entries):
            self.weak_headings = False  # in a log of bullets, a section of prose is not one more entry
            return self.find(weak=True)
        self.covered = sum(len(entry.text) for entry in self.entries)
        return sorted(self.entries, key=lambda entry: entry.line)

    def presents_as_log(self) -> bool:
        """A governance charter has sections and bullets too. A log says "decisions" in its name or title."""
        name = words(PurePosixPath(self.source).with_suffix("").as_posix())
        if has("heading.log", (*name[-4:], *self.top.words)):
            return True
        return not language_of(self.text) and len(self.text) > 200 and not self.text.isascii()

    def _is_strong(self, section: Section) -> bool:
        """Whether the heading is an entry by its own signs."""
        head = section.head
        if section is self.root or section.is_furniture:
            return False
        if self.reading.shapes:
            return f"h{section.level}" in self.reading.shapes and not section.status
        states = section.kinds[Kind.DECISION] or section.kinds[Kind.STATUS]
        if section is self.top:
            one_record = section.kinds[Kind.DECISION] == 1 and EXPLANATION & section.kinds.keys()
            return bool(one_record) and not self.holds_strong(section) and not section.names_log
        if head.identified:
            return bool(states) or not self._groups_other_ids(section)
        if (section.status or section.kind or section.names_log) and not (head.id and states):
            return False
        if self._repeats_fields(section):
            return False
        if section.has_fields:
            inner = [child for child in section.children if child.head.identified or child.has_fields]
            own = section.kinds[Kind.DECISION] and not any(c.head.identified for c in inner)
            return bool(own) or not self.holds_strong(section)
        if head.date and head.text:
            return not self.holds_strong(section)
        return False

    def _groups_other_ids(self, section: Section) -> bool:
        """A heading "M2: Checkout" above D-14 and D-15 is a milestone, and "D1" above D1.1 a topic."""
        inner = [child.head.id for child in section.children if child.head.identified]
        if len(inner) >= 2 and not section.has_fields and sum(len(b.text) for b in section.blocks) < 300:
            return True
        inner += [item.head.id for item in section.items if item.head.identified]
        inner += [e.written_id for t in self.tables(section) for e in row_entries(t, self.source, self.heads)]
        return section.head.id in inner or (not _of_decisions(section.head.id) and any(map(_of_decisions, inner)))

    def _repeats_fields(self, section: Section) -> bool:
        explained = sum(section.kinds[kind] for kind in EXPLANATION) + sum(i.has_fields for i in section.items)
        fresh = not section.head.id and section.kinds[Kind.STATUS] != 1 and not section.children
        return fresh and 2 <= max(section.decisions.values(), default=0) <= explained

    def _holds_strong(self, section: Section) -> bool:
        if any(table.is_log for table in self.tables(section)) and not section.has_fields:
            return True
        if self._strong_items(section):
            return True
        return any(
            self.is_strong(child) or (child.kind not in EXPLANATION and self.holds_strong(child))
            for child in section.children
        )

    def _tables(self, section: Section) -> list[Table]:
        found = (read_table(b, self.heads, self.reading) for b in section.blocks if b.form is Form.TABLE)
        return [table for table in found if table]

    def _strong_items(self, section: Section) -> list[Item]:
        items = [item for item in section.items if not item.head.is_template and not _is_link(item)]
        if self.reading.shapes:
            return items if "bullet" in self.reading.shapes else []
        strong = [i for i in items if i.head.text and (i.head.identified or i.head.date or i.has_fields)]
        if section.has_fields and not self._repeats_fields(section):
            return [item for item in strong if _of_decisions(item.head.id) and item.head.identified]
        if len(strong) * 2 >= len(items):
            return [item for item in items if not self._is_field(item) or item.has_fields]
        return [item for item in strong if item.head.identified]

    def _is_field(self, item: Item) -> bool:
        label = self.reading.fields.label(item.blocks[0].text)
        return bool(label and label.kind and label.kind is not Kind.DECISION)

    def _group(self, section: Section, place: _Place) -> None:
        """Look for entries in a section that is not one."""
        if section is not self.root:
            place = self._inside(section, place)
        taken = self._own_entries(section, place)
        if not place.aside:
            self.unread.append([block for block in section.blocks if block.line not in taken])
        peers = [child for child in section.children if not child.is_furniture]
        strong = [child for child in peers if self.is_strong(child)]
        # Among dated entries, one without a date is an entry too. Among ids, it is something else.
        among_entries = len(strong) * 2 > len(peers) and not any(child.head.identified for child in strong)
        for child in section.children:
            if self.is_strong(child):
                if not (place.aside and not child.head.identified):
                    self._heading_entry(child, place)
            elif (place.weak or among_entries) and not place.aside and self._is_weak(child, among_entries):
                self._heading_entry(child, place)
            else:
                self._group(child, place)

    def _inside(self, section: Section, place: _Place) -> _Place:
        status = section.status
        if section.kind is Kind.ALTERNATIVES and not status and section is not self.top:
            status = Status.REJECTED
        if section is self.top and status is Status.PROPOSED:
            status = None
        about = section.is_furniture or (section.kind in (Kind.CONTEXT, Kind.METADATA) and not status)
        aside = about and section is not self.top and not status
        opens = bool(status) or (section.names_log and section is not self.top and not self.holds_strong(self.root))
        return _Place(
            status or place.status,
            place.section if section is self.top or not section.head.text else section.head.text,
            section.head.date or place.date,
            not self.reading.shapes and (place.weak or opens),
            aside or (place.aside and not section.names_log and not status),
        )

    def _is_weak(self, section: Section, among_entries: bool) -> bool:
        """Whether a plain heading is the entry, rather than the headings or bullets under it."""
        if section is self.top or section.is_furniture or section.status or section.names_log:
            return False
        if self.holds_strong(section) or self._repeats_fields(section) or section.kind in EXPLANATION:
            return False
        if not (section.blocks or section.children or len(section.words) > 3):
            return False
        if among_entries:
            return True
        if not self.weak_headings:
            return False
        topics = [child for child in section.children if not child.kind]
        if topics and (sum(len(block.text) for block in section.blocks) < 400 or not section.head.text):
            return False
        size = sum(len(block.text) for block in section.blocks)
        listed = sum(len(block.text) for item in section.items for block in item.blocks)
        bold = sum(item.head.text.startswith("**") and not self._is_field(item) for item in section.items)
        is_topic = len(section.words) <= 3 or (bold >= 2 and bold * 2 > len(section.items))
        return not (listed * 3 > size * 2 and is_topic)

    def _own_entries(self, section: Section, place: _Place) -> set[int]:
        """Take the items and rows that are entries. Returns the lines of the blocks taken."""
        shapes, taken = self.reading.shapes, set()
        items = self._strong_items(section)
        if place.aside:
            items = [item for item in items if item.head.identified and not section.head.is_template]
        elif self._repeats_fields(section) and not shapes:
            items = list(self._split_at_decisions(section))
        elif place.weak and len(items) * 2 < len(section.items) and not (section is self.top and section.children):
            weak = [item for item in section.items if self._is_weak_item(item)]
            bold = sum(inline.bold_lead(item.blocks[0].text) is not None for item in weak)
            # Where entries open in bold, a list that doesn't is some other kind of list.
            items = weak if place.status or not self.bold_leads or bold * 2 >= len(weak) else items
        for item in items:
            self._item_entry(item, place)
            taken |= {block.line for block in item.blocks}
        for table in self.tables(section):
            if shapes:
                wanted = "row" in shapes and (table.has_ids or not place.aside)
            else:
                listing = place.status or (place.weak and (Kind.DATE in table.kinds or section.names_log))
                wanted = table.has_ids or (not place.aside and (table.is_log or bool(listing)))
            if wanted and table.block.line not in taken:
                taken.add(table.block.line)
                for entry in row_entries(table, self.source, self.heads):
                    self._add(entry, place)
        return taken

    def _is_weak_item(self, item: Item) -> bool:
        if _is_link(item) or item.head.is_template or not words(item.head.text[:200]):
            return False
        return not (self._is_field(item) and len(item.head.text) < 60)

    def _split_at_decisions(self, section: Section) -> Iterator[Item]:
        """Entries with no heading of their own: each "Decision:" label starts the next one."""
        item: Item | None = None
        for block in section.blocks:
            label = self.reading.fields.label(block.text) if block.form is Form.TEXT else None
            if label and label.kind is Kind.DECISION and block.depth <= 1:
                head = self.heads.statement(block.text[label.end :])
                item = Item([], head, section.kinds)
                yield item
            if item:
                item.blocks.append(block)

    def _item_entry(self, item: Item, place: _Place) -> None:
        first, *rest = item.blocks
        opening = replace(first, text=item.head.text, marker="")
        blocks = [opening, *rest]
        if first.marker and any(block.depth == 1 and block.marker for block in rest):
            base = 0  # its fields are the items beside it
            blocks[0] = replace(opening, depth=0)
        else:
            base = first.depth
        entry = self._entry(first.line, item.blocks[-1].end, blocks, base)
        if first.marker[:1].isdigit() and not item.head.id:
            entry.written_id, entry.counted = first.marker.rstrip("."), True
        self._add(apply_head(entry, item.head), place)

    def _heading_entry(self, section: Section, place: _Place) -> None:
        assert section.heading
        blocks, nested = list(section.blocks), []
        pending = section.children[::-1]
        while pending:
            child = pending.pop()
            if self._stands_alone(child, section):
                nested.append(child)
            elif child.heading:
                blocks += [child.heading, *child.blocks]
                pending += child.children[::-1]
        last = blocks[-1].end if blocks else section.heading.end
        entry = self._entry(section.heading.line, last, blocks, 0, skip=nested)
        entry.heading, entry.counted = section.head.text, not section.head.identified
        entry.aliases.append(_anchor(section.heading.text))
        self.headed.add(entry)
        self._add(apply_head(entry, section.head), place)
        for child in nested:
            self._heading_entry(child, place)

    def _stands_alone(self, child: Section, parent: Section) -> bool:
        """Whether a subsection is a later decision that was filed under this one by mistake."""
        if self.reading.shapes or child.head.is_template:
            return f"h{child.level}" in self.reading.shapes
        if child.head.identified:
            mine, theirs = key_of(child.head.id), key_of(parent.head.id)
            if not mine or not theirs:
                return _of_decisions(child.head.id) and child.has_fields
            part = mine.number == theirs.number or mine.number.startswith(f"{theirs.number}.")
            same_series = mine.prefix == theirs.prefix and ("-" in child.head.id) == ("-" in parent.head.id)
            return same_series and (not part or bool(child.kinds[Kind.STATUS] and mine != theirs))
        label = self.reading.fields.label(child.head.text)
        if child.kind or parent.head.identified or (label and label.kind):
            return False
        own_date = child.head.date and parent.head.date and not has("field.amendment", child.words)
        return bool(own_date or (child.kinds[Kind.DECISION] and parent.kinds[Kind.DECISION]))

    def _entry(self, line: int, end: int, blocks: list[Block], base: int, skip: Sequence[Section] = ()) -> Entry:
        numbers = range(line, end + 1)
        if skip:
            others = [b for s in skip for part in s.walk() for b in (part.heading, *part.blocks) if b]
            foreign = {number for block in others for number in range(block.line, block.end + 1)}
            text = "\n".join(self.lines[number - 1] for number in numbers if number not in foreign)
        else:
            text = "\n".join(self.lines[line - 1 : end])
        return Entry(self.source, line, text.rstrip(), self.reading.fields.split(blocks, base_depth=base))

    def _add(self, entry: Entry, place: _Place) -> None:
        entry.section_status, entry.section = place.status, place.section
        entry.date = entry.date or place.date
        self.entries.append(entry)


def _of_decisions(id_: str) -> bool:
    key = key_of(id_)
    return key is not None and (not key.prefix or names_decisions(key.prefix))


def _is_link(item: Item) -> bool:
    """A line of a table of contents."""
    return bool(re.fullmatch(r"\W*(?:\S{1,12}\W{1,4})?\[[^][]*\]\(#[^()]*\).{0,30}", item.blocks[0].text[:600]))


def _anchor(heading: str) -> str:
    """The fragment that GitHub gives a heading."""
    return re.sub(r"[^\w -]", "", inline.unlinked(heading).lower()).strip().replace(" ", "-")
