"""Build entries from the sections, list items and table rows of a Markdown outline.

Collect the other text, to warn of it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from charter_hook.charter.entries.context import CLEAR_MAJORITY, GLANCE, HABIT, MAJORITY, Reading, apply_head
from charter_hook.charter.entries.outline import DetailsBoxes
from charter_hook.charter.entries.rules import BY_SETTING, Signs, repeats_fields
from charter_hook.charter.entries.sections import Item, Section
from charter_hook.charter.entries.tables import Table, row_entries
from charter_hook.charter.model import EXPLANATION, Aspect, Block, Entry, Form, Kind, Status
from charter_hook.charter.parts.ids import is_of_decisions
from charter_hook.charter.parts.unlabelled_status import take_banner
from charter_hook.charter.text import inline
from charter_hook.charter.text.vocabulary import has, phrases
from charter_hook.charter.text.words import words

_PEER_SHARE = 1 / 3  # if this share of sibling headings are entries, and three or more, so are the rest
_STATING = frozenset({Kind.DECISION, Kind.STATUS, Kind.LINK, Kind.DATE, *EXPLANATION})


class _Place(NamedTuple):
    """Hold what an entry inherits from the sections around it, such as the status of a "Rejected" heading."""

    status: Status | None = None
    section: str = ""
    date: str = ""
    weak: bool = False  # whether plain headings and bullets are entries here
    aside: bool = False  # inside a section about the log
    status_line: int = 0  # of the heading that gives the status

    @property
    def listing(self) -> str:
        """Explain, for `why`, what makes plain headings, items and rows count as entries in this section."""
        return "in a section that gives a status" if self.status else "in a file or section that lists decisions"


def _opens_point(block: Block, *, is_first: bool) -> bool:
    """Tell whether a paragraph starts a new entry, unlike the log's introduction or a follow-up such as "But..."."""
    said = words(block.text[:GLANCE])
    if is_first:
        return not block.depth and not has("heading.log", said)
    return not (
        block.depth or any(phrases(name).at(said) for name in ("prose.turn", "prose.exception", "prose.sequel"))
    )


def _is_stray(child: Section, parent: Section) -> bool:
    """Tell whether a subheading looks like an entry of its own, unlike a one-word part such as "Details"."""
    has_signs = child.head.id or child.head.date or child.has_fields
    return child in parent.children and not child.kind and bool(has_signs or len(child.words) > 1)


class Walk:
    """Collect the entries of an outline. By default each needs an id, date or fields; `weak` admits plain ones."""

    def __init__(
        self,
        signs: Signs,
        builder: EntryBuilder,
        *,
        weak: bool = False,
        weak_headings: bool = True,
        paragraphs: bool = False,
        plain: bool = False,
    ) -> None:
        self.signs, self.builder, self.reading = signs, builder, signs.reading
        self.weak_headings, self.paragraphs, self.plain = weak_headings, paragraphs, plain
        items = [item for section in signs.root.walk() for item in section.items]
        self.bold_leads = sum(item.head.text.startswith("**") for item in items) > len(items) * CLEAR_MAJORITY
        self.entries: list[Entry] = []
        self.headed: set[Entry] = set()
        self.unread: list[list[Block]] = []
        self.passed_over: list[Section] = []  # they come after an entry, and hold none
        self._group(signs.root, _Place(weak=weak))
        self.entries.sort(key=lambda entry: entry.line)

    def _group(self, section: Section, place: _Place) -> None:
        """Look for entries among the items, tables and subsections of a section that is not itself an entry."""
        if section is not self.signs.root:
            place = self._inside(section, place)
        taken = self._own_entries(section, place)
        if not place.aside:
            self.unread.append([block for block in section.blocks if block.line not in taken])
        peers = [child for child in section.children if not child.is_boilerplate]
        strong = [child for child in peers if self.signs.strong_sign(child)]
        # Among dated entries, one without a date is an entry too. Among ids, it is something else.
        many = len(strong) > len(peers) * (_PEER_SHARE if len(strong) >= HABIT else MAJORITY)
        among_entries = many and not any(child.head.identified for child in strong)
        among_groups = not strong and sum(map(self.signs.holds_strong, peers)) >= len(peers) * MAJORITY
        rules = {child: self._heading_rule(child, place, among_entries=among_entries) for child in section.children}
        for child in self.signs.rest_of_series(peers, {child for child in rules if rules[child]}):
            rules[child] = "its heading is numbered or dated, like the entries beside it"
        for child in self.signs.named_like_boilerplate(section.children, {child for child in rules if rules[child]}):
            rules[child] = "its heading stands between entries, and is shaped as theirs are"
        for child in () if place.aside else self.signs.noted_among_entries(peers, strong):
            rules[child] = rules[child] or "its heading gives a status, and stands among entries"
        above_strays = set(self.signs.above_a_stray_entry(peers, {child for child in rules if rules[child]}))
        for child, rule in rules.items():
            if child in above_strays and not place.aside:
                self._add_section(child, place, "it has text of its own, like the entries beside it", _is_stray)
                continue
            if rule:
                self._add_section(child, place, rule)
                continue
            is_list = among_entries and self.signs.is_day_of_points(child)
            lists = not place.aside and (is_list or self.signs.lists_decisions(child, among_groups=among_groups))
            found, passed = len(self.entries), len(self.passed_over)
            self._group(child, place._replace(weak=True) if lists else place)
            is_plain = not (place.aside or child.kind or self.reading.shapes) and self.signs.may_be_entry(child)
            if is_plain and len(self.entries) == found > 0:
                self.passed_over[passed:] = [child]

    def _inside(self, section: Section, place: _Place) -> _Place:
        is_top, status = section is self.signs.top, section.status
        if section.kind is Kind.ALTERNATIVES and not (status or is_top or place.aside):
            status = Status.REJECTED
        is_period = section.kind is Kind.METADATA and any(map(str.isdigit, section.words))  # "Sprint 2"
        about_the_log = section.is_boilerplate or (section.kind in (Kind.CONTEXT, Kind.METADATA) and not is_period)
        aside = (about_the_log and not is_top) or (place.aside and not section.names_log)
        only_list = section.names_log and not is_top and not self.signs.holds_strong(self.signs.root)
        given = status or (None if is_top else self._noted_status(section))
        return _Place(
            status=given or place.status,
            status_line=section.heading.line if given and section.heading else place.status_line,
            section=place.section if is_top or not section.head.text else section.head.text,
            date=section.head.date or place.date,
            weak=not self.reading.shapes and (place.weak or bool(status) or only_list),
            aside=aside and not status,
        )

    def _noted_status(self, section: Section) -> Status | None:
        """Return the status that a topic such as "Fax (decided against)" gives to the bullets under it."""
        said = (self.reading.statuses.read(note) for note in section.head.notes)
        noted = next((each.status for each in said if each and each.status is not Status.ACCEPTED), None)
        return noted or (Status.SUPERSEDED if section.head.struck else None)

    def _heading_rule(self, section: Section, place: _Place, *, among_entries: bool) -> str:
        """Say why a heading is an entry, in words for the user. Return "" if it is not one."""
        if sign := self.signs.strong_sign(section):
            return sign if section.head.identified or not place.aside else ""
        allowed = among_entries or (place.weak and self.weak_headings)
        if place.aside or not allowed or not self.signs.may_be_entry(section):
            return ""
        if among_entries and not self.signs.is_day_of_points(section):
            return "its heading stands among others that have dates or labelled fields"
        return "" if self.signs.is_topic(section) else f"it is a heading {place.listing}"

    def _item_rule(self, item: Item, place: _Place) -> str:
        if self.reading.shapes:
            return BY_SETTING
        if item.head.identified or item.head.date:
            return "it opens with an id" if item.head.identified else "it opens with a date"
        if item.has_fields:
            return "it has labelled fields"
        return f"it is a list item {place.listing if place.weak else 'among others that have ids, dates or fields'}"

    def _own_entries(self, section: Section, place: _Place) -> set[int]:
        """Add the section's list items and table rows that are entries, and return the lines on which they start."""
        taken: set[int] = set()
        by_paragraph = not place.aside and (self.paragraphs or (repeats_fields(section) and not self.reading.shapes))
        for item in (
            list(self._paragraph_items(section))
            if by_paragraph
            else self._with_their_fields(self._items(section, place), section)
        ):
            self._add(
                self.builder.of_item(item), place, self._opener(item) if by_paragraph else self._item_rule(item, place)
            )
            taken.update(block.line for block in item.blocks)
        for table in self.signs.tables(section):
            if table.block.line not in taken and (rule := self._row_rule(table, section, place)):
                taken.add(table.block.line)
                for entry in row_entries(table, self.builder.source, self.signs.heads):
                    self._add(entry, place, rule)
        return taken

    def _with_their_fields(self, entries: list[Item], section: Section) -> list[Item]:
        """Join bullets such as "- Exception:" to the "- Decision:" bullet before them, to make one entry."""
        chosen, joined = set(entries), list[Item]()
        takes_fields = False
        for item in section.items:
            if takes_fields and item.is_listed and self.signs.is_field(item):
                joined[-1].blocks += item.blocks
            elif takes_fields := item in chosen:
                joined.append(replace(item, blocks=list(item.blocks)))
                label = self.reading.fields.label(item.blocks[0].text)
                takes_fields = bool(item.is_listed and label and label.kind is Kind.DECISION)
        return joined

    def _items(self, section: Section, place: _Place) -> list[Item]:
        strong = self.signs.strong_items(section)
        if place.aside:
            named = [item for item in strong if item.head.identified and not section.head.is_template]
            # Among the reasons for a decision, ids of another kind are those of requirements.
            return [item for item in named if section.kind is not Kind.CONTEXT or is_of_decisions(item.head.id)]
        has_topics = any(not child.status and not child.is_boilerplate for child in section.children)
        is_preamble = section is self.signs.top and has_topics
        if not place.weak or is_preamble or len(strong) >= len(section.items) * MAJORITY:
            return strong
        weak = [item for item in section.items if self.signs.is_weak_item(item)]
        bold = sum(inline.bold_lead(item.blocks[0].text) is not None for item in weak)
        # Where entries open in bold, a list that doesn't is some other kind of list.
        return weak if place.status or not self.bold_leads or bold >= len(weak) * MAJORITY else strong

    def _paragraph_items(self, section: Section) -> Iterator[Item]:
        """Split a section's paragraphs into entries: each "Decision:" label or bold opening starts a new one."""
        item: Item | None = None
        leading = self._leading_kind(section)
        for block in section.blocks:
            if block.form is Form.TEXT and block.depth <= 1:
                label = self.reading.fields.label(block.text)
                kind = label.kind if label else None
                opens = _opens_point(block, is_first=not item) if self.plain else inline.bold_lead(block.text)
                if kind is leading or (self.paragraphs and not kind and opens):
                    head = self.signs.heads.statement(block.text[label.end if label and kind is Kind.DECISION else 0 :])
                    item = Item([], head, section.kinds)
                    yield item
            if item:
                item.blocks.append(block)

    def _leading_kind(self, section: Section) -> Kind:
        """Return the label that starts each entry here: "Decision:", or one such as "Date:" that always precedes it."""
        labels = (self.reading.fields.label(b.text) for b in section.blocks if b.form is Form.TEXT and b.depth <= 1)
        kinds = [label.kind for label in labels if label and label.kind]
        return kinds[0] if kinds and 1 < kinds.count(kinds[0]) == section.kinds[Kind.DECISION] else Kind.DECISION

    def _opener(self, item: Item) -> str:
        label = self.reading.fields.label(item.blocks[0].text)
        if label and label.kind:
            return "it opens with a label such as `Decision:`"
        return "it is a paragraph in a log without headings or lists" if self.plain else "it opens in bold"

    def _row_rule(self, table: Table, section: Section, place: _Place) -> str:
        """Say why a table's rows are entries, in words for the user. Return "" if they are not."""
        if self.reading.shapes:
            return BY_SETTING if "row" in self.reading.shapes and (table.has_ids or not place.aside) else ""
        if self.signs.has_id_headings and not (place.status or _STATING & set(table.kinds)):
            return ""  # ids and subjects alone, beside full entries, are a plan or a reading list
        if table.has_ids:
            return "it is a row in a table with ids"
        if place.aside:
            return ""
        if table.is_log:
            return "it is a row in a table with a column of decisions"
        listing = place.status or (place.weak and (Kind.DATE in table.kinds or section.names_log))
        return f"it is a table row {place.listing}" if listing else ""

    def _add_section(
        self, section: Section, place: _Place, rule: str, stands_alone: Callable[[Section, Section], bool] | None = None
    ) -> None:
        for entry in self.builder.of_section(section, stands_alone or self.signs.stands_alone):
            self.headed.add(entry)
            self._add(entry, place, rule)
            rule = BY_SETTING if self.reading.shapes else "it is a subheading with an id, date or decision of its own"

    def _add(self, entry: Entry, place: _Place, rule: str) -> None:
        entry.because(Aspect.BOUNDS, rule)
        entry.section_status, entry.section = place.status, place.section
        if (box := self.builder.boxes.around.get(entry.line)) and box.line > place.status_line:
            entry.section_status = box.status
        entry.date = entry.date or place.date
        self.entries.append(entry)


class EntryBuilder:
    """Build an `Entry`, with its text and fields, from a Markdown section or list item."""

    def __init__(self, text: str, source: str, reading: Reading, boxes: DetailsBoxes) -> None:
        self.boxes = boxes
        self.lines, self.source, self.reading = text.split("\n"), source, reading

    def of_item(self, item: Item) -> Entry:
        first, *rest = item.blocks
        opening = first._replace(text=item.head.text, marker="")
        blocks = [opening, *rest]
        if first.marker and any(block.depth == 1 and block.marker for block in rest):
            base = 0  # its fields are the items beside it
            blocks[0] = opening._replace(depth=0)
        else:
            base = first.depth
        entry = self._entry(first.line, item.blocks[-1].end, blocks, base)
        if first.marker[:1].isdigit() and not item.head.id:
            entry.written_id, entry.counted = first.marker.rstrip("."), True
        return apply_head(entry, item.head)

    def of_section(self, section: Section, stands_alone: Callable[[Section, Section], bool]) -> list[Entry]:
        """Return the section's entry, followed by any separate entries that were nested under it by mistake."""
        assert section.heading
        blocks, nested = list(section.blocks), []
        pending = section.children[::-1]
        while pending:
            child = pending.pop()
            if stands_alone(child, section):
                nested.append(child)
            elif child.heading:
                blocks += [child.heading, *child.blocks]
                pending += child.children[::-1]
        last = blocks[-1].end if blocks else section.heading.end
        banner, blocks = take_banner(blocks, self.reading.statuses)
        entry = self._entry(section.heading.line, last, blocks, 0, skip=nested)
        entry.heading, entry.counted = section.head.text, not section.head.identified
        entry.aliases.append(_anchor(section.heading.text))
        apply_head(entry, replace(section.head, notes=section.head.notes + banner))
        return [entry, *(inner for child in nested for inner in self.of_section(child, stands_alone))]

    def _entry(self, line: int, end: int, blocks: list[Block], base: int, skip: Sequence[Section] = ()) -> Entry:
        numbers = range(line, end + 1)
        if skip:
            others = [b for s in skip for part in s.walk() for b in (part.heading, *part.blocks) if b]
            foreign = {number for block in others for number in range(block.line, block.end + 1)}
            text = "\n".join(self.lines[number - 1] for number in numbers if number not in foreign)
        else:
            text = "\n".join(self.lines[line - 1 : end])
        return Entry(self.source, line, text.rstrip(), self.reading.fields.split(blocks, base_depth=base))


def _anchor(heading: str) -> str:
    """Return the link fragment that GitHub gives a heading: "D-1 Use UTC" becomes `d-1-use-utc`."""
    return re.sub(r"[^\w -]", "", inline.unlinked(heading).lower()).strip().replace(" ", "-")
