"""Decide whether a Markdown heading or list item is an entry.

An id, a date or labelled fields ("Status:") are strong signs of an entry. A plain heading or bullet is a weak one.
"""

from __future__ import annotations

import re
from functools import cache

from charter_hook.charter.entries.context import (
    CLEAR_MAJORITY,
    GLANCE,
    HABIT,
    LABEL_WORDS,
    MAJORITY,
    NAME_WORDS,
    SHORT_LINE,
    Reading,
)
from charter_hook.charter.entries.sections import TELLING, Item, Section, runs_on_from_id
from charter_hook.charter.entries.tables import Table, read_table, row_entries
from charter_hook.charter.model import EXPLANATION, Form, Kind, Status
from charter_hook.charter.parts.heads import HeadReader
from charter_hook.charter.parts.ids import is_of_decisions, key_of
from charter_hook.charter.text import inline
from charter_hook.charter.text.vocabulary import has, phrases
from charter_hook.charter.text.words import is_unspaced, words

BY_SETTING = "it has a shape that `entries` names in .charter-hook.yaml"
_GROUP_INTRO = 300  # characters; a heading with more text than this above other ids is an entry too
_TOPIC_INTRO = 400  # the same, for a plain heading above plain subheadings
_SHORTEST_SERIES = 4  # numbered or dated headings that make a series
_BLANK = re.compile(r"<[^<>]{1,60}>|\[[^][]{1,60}\](?!\()|YYYY|\.\.\.|…")
_UNSPACED_WORD = 1 / 2  # of a word, for each Chinese or Japanese character


class Signs:
    def __init__(self, root: Section, heads: HeadReader, reading: Reading) -> None:
        self.root, self.heads, self.reading = root, heads, reading
        first = root.children[0] if len(root.children) == 1 else None
        self.top = first if first and not first.head.identified and not first.status else root  # the file's title
        self.has_id_headings = sum(part.head.identified and part.has_fields for part in root.walk()) >= HABIT
        self._series = {key.prefix for part in root.walk() if part.has_fields and (key := key_of(part.head.id))}
        self._only_cites_ids = all(_cites(item) for part in root.walk() for item in part.items if item.head.identified)
        self.strong_sign = cache(self._strong_sign)
        self.holds_strong = cache(self._holds_strong)
        self.tables = cache(self._tables)

    def _strong_sign(self, section: Section) -> str:
        """Say why a heading is clearly an entry, such as "its heading has an id". Return "" if it is not."""
        head = section.head
        if section is self.root or section.is_boilerplate or section.is_nameless:
            return ""
        if self.reading.shapes:
            return BY_SETTING if f"h{section.level}" in self.reading.shapes and not section.status else ""
        if section is self.top:
            return "the whole file is one decision with its reasons" if self._is_one_record(section) else ""
        states = section.kinds[Kind.DECISION] or section.kinds[Kind.STATUS]
        if head.identified:
            return "its heading has an id" if states or not self._groups_other_ids(section) else ""
        is_label = section.kind and not (section.kind is Kind.METADATA and states)  # "Sprint 2" may hold one decision
        names_a_group = section.status or is_label or section.names_log
        if (names_a_group and not (head.id and states)) or repeats_fields(section):
            return ""
        if self.has_id_headings and not (head.date or TELLING & section.kinds.keys()):
            return ""  # beside ids, labels that merely recur are not enough
        if not (head.id or head.date or section.kinds[Kind.STATUS]) and any(map(_lists_points, section.children)):
            return ""  # a stage of the work, with its aims and its decisions
        if section.has_fields:
            decides = section.kinds[Kind.DECISION] and not any(child.head.identified for child in section.children)
            return "its heading has labelled fields under it" if decides or not self.holds_strong(section) else ""
        return "its heading has a date" if head.date and head.text and not self.holds_strong(section) else ""

    def _is_one_record(self, top: Section) -> bool:
        """Tell whether the whole file is a single decision, with one "Decision" section and its reasons."""
        if top.names_log or any(child.names_log and child.head.text.endswith("s") for child in top.children):
            return False
        explained = EXPLANATION & top.kinds.keys()
        return top.kinds[Kind.DECISION] == 1 and bool(explained) and not self.holds_strong(top)

    def _groups_other_ids(self, section: Section) -> bool:
        """Tell whether a heading with an id only groups entries, as the milestone "M2" does above D-14 and D-15."""
        inner = [child.head.id for child in section.children if child.head.identified]
        inner = [id_ for id_ in inner if not _numbers_a_clause(id_, section.head.id)]
        if len(inner) > 1 and not section.has_fields and _size(section) < _GROUP_INTRO:
            return True
        if not is_of_decisions(section.head.id) and _has_bold_points(section):
            return True
        inner += [item.head.id for item in section.items if item.head.identified]
        inner += [row.written_id for table in self.tables(section) for row in row_entries(table, "", self.heads)]
        return section.head.id in inner or (not is_of_decisions(section.head.id) and any(map(is_of_decisions, inner)))

    def _holds_strong(self, section: Section) -> bool:
        if any(table.is_log for table in self.tables(section)) and not section.has_fields:
            return True
        if self.strong_items(section):
            return True
        return any(
            self.strong_sign(child) or (child.kind not in EXPLANATION and self.holds_strong(child))
            for child in section.children
        )

    def _tables(self, section: Section) -> list[Table]:
        found = (read_table(b, self.heads, self.reading) for b in section.blocks if b.form is Form.TABLE)
        return [table for table in found if table]

    def strong_items(self, section: Section) -> list[Item]:
        items = [item for item in section.items if not item.head.is_template]
        if self.reading.shapes:
            return items if "bullet" in self.reading.shapes else []
        strong = [i for i in items if i.head.text and (i.head.identified or i.head.date or i.has_fields)]
        if section.head.numbered and self._only_cites_ids and len(strong) == 1 < len(items) and _cites(strong[0]):
            return []
        if self.has_id_headings and not section.status:  # beside full entries, "T-4 Search" is a task
            strong = [i for i in strong if i.has_fields or not i.head.identified or self._is_in_series(i.head.id)]
        if section.has_fields and not repeats_fields(section):
            return [item for item in strong if is_of_decisions(item.head.id) and item.head.identified]
        if len(strong) >= len(items) * MAJORITY:
            return [item for item in items if not self.is_field(item) or item.has_fields]
        return [item for item in strong if item.head.identified]

    def _is_in_series(self, id_: str) -> bool:
        key = key_of(id_)
        return is_of_decisions(id_) or key is None or key.prefix in self._series

    def is_field(self, item: Item) -> bool:
        label = self.reading.fields.label(item.blocks[0].text)
        return bool(label and label.kind and label.kind is not Kind.DECISION)

    def is_weak_item(self, item: Item) -> bool:
        if item.head.is_template or not words(item.head.text[:GLANCE]):
            return False
        return not (self.is_field(item) and len(item.head.text) < SHORT_LINE)

    def may_be_entry(self, section: Section) -> bool:
        """Tell whether a plain heading could be an entry: it is not the file's title, an index, a status or a group."""
        if section is self.top or section.is_boilerplate or section.status or section.names_log or section.is_nameless:
            return False
        if self.holds_strong(section) or repeats_fields(section) or section.kind in EXPLANATION:
            return False
        return bool(section.blocks or section.children or len(section.words) > LABEL_WORDS)

    def is_topic(self, section: Section) -> bool:
        """Tell whether a plain heading such as "Payments" is a topic, whose subheadings or bullets are the entries."""
        if self.reading.labels.kind(section.head.text) is Kind.CONTEXT:
            return False  # the points under "Why Postgres?" are its reasons
        if any(not child.kind for child in section.children) and (
            _size(section) < _TOPIC_INTRO or not section.head.text
        ):
            return True
        if _is_short(section) and _has_bold_points(section):
            return True
        bold = sum(item.head.text.startswith("**") and not self.is_field(item) for item in section.items)
        mostly_bold = bold > 1 and bold > len(section.items) * MAJORITY
        return _is_list(section) and (_is_short(section) or mostly_bold)

    def is_day_of_points(self, section: Section) -> bool:
        """Tell whether a heading is only a date above a list, in which each bullet is a separate decision."""
        is_bare = section.head.date and not (section.head.text or section.head.id or section.children)
        return bool(is_bare) and not section.has_fields and len(section.items) > 1 and _is_list(section)

    def rest_of_series(self, peers: list[Section], entries: set[Section]) -> set[Section]:
        """Return the remaining numbered or dated headings, which count as entries if most of their siblings do."""
        series = [peer for peer in peers if (peer.head.numbered or peer.head.date) and peer.head.text]
        rest = [peer for peer in series if peer not in entries]
        taken = len(series) - len(rest)
        if self.reading.shapes or len(series) < _SHORTEST_SERIES or taken < len(series) * CLEAR_MAJORITY:
            return set()
        return {peer for peer in rest if not (peer.status or peer.names_log or self._holds_entries(peer))}

    def named_like_boilerplate(self, siblings: list[Section], entries: set[Section]) -> list[Section]:
        """Return headings such as "Template engine" or "3. License" that sound like boilerplate but are decisions.

        Those between two entries count. Before the first entry or after the last, they must name a subject.
        """
        places = [at for at, sibling in enumerate(siblings) if sibling in entries]
        if not places or self.reading.shapes or any(entry.head.identified or entry.head.date for entry in entries):
            return []
        return [
            section
            for at, section in enumerate(siblings)
            if places[0] < at < places[-1] or (section.is_boilerplate and _names_a_subject(section))
            if section.is_boilerplate and section.blocks and not section.head.is_template
            if section.head.numbered or not phrases("heading.boilerplate").exactly(section.words)
            if not (has("id.prefix", section.words) or has("grammar.self", section.words) or self.holds_strong(section))
        ]

    def noted_among_entries(self, peers: list[Section], entries: list[Section]) -> list[Section]:
        """Return headings that count as entries because their title gives a status, as in "Fax (decided against)".

        Beside entries with ids, only rejected or superseded ones count, so "Plan (draft)" does not.
        """
        if self.reading.shapes or not entries:
            return []
        wanted = (Status.REJECTED, Status.SUPERSEDED) if any(e.head.identified for e in entries) else tuple(Status)
        return [
            peer
            for peer in peers
            if any(said.status in wanted for note in peer.head.notes if (said := self.reading.statuses.read(note)))
            if not peer.children and self.may_be_entry(peer)
        ]

    def above_a_stray_entry(self, peers: list[Section], entries: set[Section]) -> list[Section]:
        """Return entries that look like groups only because the next entry was put under them, a level too deep."""
        if self.reading.shapes or len(entries) <= len(peers) * MAJORITY or any(e.head.identified for e in entries):
            return []
        dated = all(entry.head.date for entry in entries)
        return [
            peer
            for peer in peers
            if peer not in entries and peer.blocks and not (peer.status or peer.kind or peer.names_log)
            if sum(not child.kind for child in peer.children) == 1 and (peer.head.date or not dated)
            if not self.strong_items(peer) and not self.tables(peer) and not peer.is_nameless
            if not any(child.head.identified for child in peer.children)
        ]

    def _holds_entries(self, section: Section) -> bool:
        """Tell whether a section clearly contains several decisions, such as subheadings or bullets with ids."""
        heads = [child.head for child in section.children] + [item.head for item in section.items]
        deciding = sum(bool(child.kinds[Kind.DECISION]) for child in section.children)
        several = deciding > 1 or repeats_fields(section) or (not section.has_fields and _has_bold_points(section))
        return several or any(head.identified for head in heads) or any(t.is_log for t in self.tables(section))

    def lists_decisions(self, section: Section, *, among_groups: bool) -> bool:
        """Tell whether a plain list beside full entries holds more decisions, as under "Smaller decisions"."""
        if section is self.top or section.children or section.is_boilerplate or len(section.items) <= 1:
            return False
        if section.kind not in (None, Kind.DECISION) or self.holds_strong(section):
            return False
        name = words(re.split(r"[(（:—–]| - ", section.head.text[:GLANCE])[0])
        if has("heading.log", name):
            # Not "Decision criteria", "When to record decisions" or "Decisions pending with the owner".
            plural = has("heading.log", tuple(word for word in name if word.endswith(("s", "en"))))
            others = ("heading.boilerplate", "grammar.doubt", "status.proposed", "status.rejected")
            return (
                plural and len(name) <= NAME_WORDS and _is_list(section) and not any(has(kind, name) for kind in others)
            )
        numbered = all(item.blocks[0].marker[:1].isdigit() for item in section.items)
        return among_groups and numbered and not self.has_id_headings and _is_list(section, share=MAJORITY)

    def stands_alone(self, child: Section, parent: Section) -> bool:
        """Tell whether a subsection is a separate decision, nested by mistake, such as "### D-5" in "## D-4"."""
        if self.reading.shapes or child.head.is_template:
            return f"h{child.level}" in self.reading.shapes
        if child.head.identified:
            mine, theirs = key_of(child.head.id), key_of(parent.head.id)
            if not mine or not theirs:
                return is_of_decisions(child.head.id) and child.has_fields
            part = mine.number == theirs.number or mine.number.startswith(f"{theirs.number}.")
            same_series = mine.prefix == theirs.prefix and ("-" in child.head.id) == ("-" in parent.head.id)
            return same_series and (not part or bool(child.kinds[Kind.STATUS] and mine != theirs))
        label = self.reading.fields.label(child.head.text)
        if child.kind or parent.head.identified or (label and label.kind):
            return False
        own_date = child.head.date and parent.head.date and not has("field.amendment", child.words)
        return bool(own_date or (child.kinds[Kind.DECISION] and parent.kinds[Kind.DECISION]))


def repeats_fields(section: Section) -> bool:
    """Tell whether one heading holds several decisions, each with its own "Decision:" and "Why:" labels."""
    explained = sum(section.kinds[kind] for kind in EXPLANATION) + sum(item.has_fields for item in section.items)
    fresh = not section.head.id and section.kinds[Kind.STATUS] != 1 and not section.children
    return fresh and 1 < max(section.decisions.values(), default=0) <= explained


def _numbers_a_clause(id_: str, owner: str) -> bool:
    """Tell whether an id only numbers a part of a record, as "Decision 2" does under ADR-4."""
    mine, theirs = key_of(id_), key_of(owner)
    if not mine or not theirs or mine.prefix == theirs.prefix:
        return False
    return " " in id_ and mine.prefix in phrases("grammar.item") and is_of_decisions(owner)


def _names_a_subject(section: Section) -> bool:
    """Tell a decision titled "Template engine" from boilerplate such as "Template for new entries"."""
    name = words(re.split(r"[(（:/&—–]| - ", section.head.text[:GLANCE])[0])
    if len(name) <= 1 or name[0] not in phrases("heading.ambiguous") or section.children:
        return False
    of_the_log = ("prose.common", "lookup.stop", "heading.filler", "heading.boilerplate", "heading.upkeep", "id.prefix")
    is_form = any(block.form is not Form.TEXT or _BLANK.search(block.text) for block in section.blocks)
    return not is_form and not any(has(kind, name[1:]) for kind in of_the_log)


def _has_bold_points(section: Section) -> bool:
    """Tell whether most of a section's paragraphs or bullets start with a bold sentence."""
    openings = [block for block in section.blocks if block.form is Form.TEXT and not block.outer_depth]
    leads = [lead[0] for block in openings if (lead := inline.bold_lead(block.text))]
    sentences = [lead for lead in leads if len(words(lead)) > LABEL_WORDS and not lead.endswith(":")]
    return len(sentences) > 1 and len(sentences) >= len(openings) * CLEAR_MAJORITY


def _lists_points(section: Section) -> bool:
    """Tell whether a section is headed "Decisions" and lists several bullets that start in bold."""
    is_plural = has("heading.log", section.words[:1]) and section.words[0].endswith("s")
    return is_plural and _is_list(section) and _has_bold_points(section)


def _is_list(section: Section, share: float = CLEAR_MAJORITY) -> bool:
    return sum(len(block.text) for item in section.items for block in item.blocks) > _size(section) * share


def _is_short(section: Section) -> bool:
    return sum(_UNSPACED_WORD if is_unspaced(word[0]) else 1 for word in section.words) <= LABEL_WORDS


def _size(section: Section) -> int:
    return sum(len(block.text) for block in section.blocks)


def _cites(item: Item) -> bool:
    written, rest = item.blocks[0].text.lstrip("*"), item.head.text.lstrip("*")
    return not item.has_fields and runs_on_from_id(written, item.head.id, rest)
