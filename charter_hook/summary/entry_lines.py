"""Format one entry for the summary at each length: its whole rule, its title alone, or only its id."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from charter_hook.charter.corrections import circles
from charter_hook.charter.model import Charter, Correction, Entry, Kind, Status
from charter_hook.charter.text.dates import is_before
from charter_hook.summary.escape import escaped_name
from charter_hook.summary.frame import MORE, frame_for
from charter_hook.summary.page import Group, Line
from charter_hook.summary.quote import Passage, opening, part_of, title_only, whole_rule

LITTLE_MORE = 60  # characters: an entry that is this close to its title's length is simply quoted
_CUT_COST = len(f" {MORE} ")  # a cut that saves no more than its own mark is not made


class Marks(NamedTuple):
    """Hold the reviewing model's findings on an entry: what reversed or narrowed it, and extra fields to quote."""

    reversed_by: tuple[str, ...] = ()
    narrowed_by: tuple[str, ...] = ()
    restore: tuple[str, ...] = ()

    def in_words(self) -> list[tuple[str, str]]:
        """Return each newer entry's id with a phrase such as "reversed by D-9 (says the reviewer)"."""
        found = (("reversed", self.reversed_by), ("narrowed", self.narrowed_by))
        return [(id_, f"{verb} by {id_} (says the reviewer)") for verb, ids in found for id_ in ids]

    def __or__(self, other: Marks) -> Marks:
        return Marks(
            tuple(sorted({*self.reversed_by, *other.reversed_by})),
            tuple(sorted({*self.narrowed_by, *other.narrowed_by} - {*self.reversed_by, *other.reversed_by})),
            tuple(sorted({*self.restore, *other.restore})),
        )


class Choice(NamedTuple):
    order: Sequence[str]  # most critical first
    budget: int
    marks: Mapping[str, Marks] = {}
    pins: Sequence[str] = ()


def may_follow(charter: Charter, entry: Entry, newer_id: str) -> bool:
    """Tell whether `newer_id` could have changed this entry: it exists, is in force and is not known to be older."""
    newer = charter.by_id.get(newer_id)
    if newer is None or newer is entry or newer.status is not Status.ACCEPTED:
        return False
    return not is_before(newer.date, entry.date) and entry.id not in (*newer.amended_by, *newer.superseded_by)


def valid_marks(charter: Charter, marks: Mapping[str, Marks]) -> dict[str, Marks]:
    """Keep only the reviewer's findings that can be true. Entries that reverse each other in a loop lose theirs."""
    standing = {
        id_: _possible(charter, charter.by_id[id_], own)
        for id_, own in marks.items()
        if any(own) and id_ in charter.by_id
    }
    for circle in circles({id_: own.reversed_by for id_, own in standing.items()}):
        for older, newer in circle:
            others = tuple(id_ for id_ in standing[older].reversed_by if id_ != newer)
            standing[older] = standing[older]._replace(reversed_by=others)
    return {id_: own for id_, own in standing.items() if any(own)}


def _possible(charter: Charter, entry: Entry, marks: Marks) -> Marks:
    """Drop the reviewer's findings on an entry that are impossible, or that the user's corrections overrule."""
    said = entry.correction or Correction(0)
    reversed_by = marks.reversed_by if said.status is None and said.superseded_by is None else ()
    narrowed_by = marks.narrowed_by if said.amended_by is None else ()
    corrected = {*(said.superseded_by or ()), *(said.amended_by or ())}

    def open_(ids: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(id_ for id_ in ids if id_ not in corrected and may_follow(charter, entry, id_))

    return marks._replace(reversed_by=open_(reversed_by), narrowed_by=open_(narrowed_by))


def live_amendments(entry: Entry, charter: Charter) -> list[str]:
    """Return the ids of the entry's amendments, with each superseded one replaced by its successors, if it has any."""
    live = []
    for id_ in entry.amended_by:
        heirs = (heir for amendment in charter.among([id_]) for heir in charter.successors(amendment))
        live += [heir.id for heir in heirs if heir is not entry] or [id_]
    return live


class EntryLines:
    """Offer the lines by which one entry can appear in a summary, for the packer to choose from."""

    def __init__(self, entry: Entry, charter: Charter, marks: Marks) -> None:
        self.entry, self._restored = entry, marks.restore
        frame = frame_for(charter.language)
        reversed_by, narrowed_by = (
            [id_ for id_ in ids if may_follow(charter, entry, id_)] for ids in (marks.reversed_by, marks.narrowed_by)
        )
        reversed_by = list(dict.fromkeys([*entry.superseded_by, *reversed_by]))
        self.amendments = live_amendments(entry, charter)
        amended_by = [id_ for id_ in dict.fromkeys([*self.amendments, *narrowed_by]) if id_ not in reversed_by]
        self.newer = [*reversed_by, *amended_by]
        links = (
            f"{verb} {', '.join(map(escaped_name, ids))}"
            for verb, ids in ((frame.reversed, reversed_by), (frame.amended, amended_by))
            if ids
        )
        self._marks = " ".join(f"[{mark}]" for mark in (*links, frame.doubtful if entry.doubtful else "") if mark)
        sections = {Status.ACCEPTED: Group.DECIDED, Status.PROPOSED: Group.PROPOSED}
        self._section = sections.get(entry.status, Group.REJECTED)

    @cached_property
    def rule(self) -> Passage:
        return whole_rule(self.entry, self._restored)

    @cached_property
    def quoted(self) -> Line:
        return self._line(self.rule)

    @cached_property
    def named(self) -> Line | None:
        """Return the line that gives only the title. None if it has none: a first sentence would look like the rule."""
        if not self.entry.titled:
            return None
        title = title_only(self.entry)
        if self.rule.size <= title.size + LITTLE_MORE:
            return self.quoted
        return self._line(title._replace(whole=True))._replace(section=Group.NAMED)

    @property
    def part(self) -> list[Line]:
        """Return a line with a long entry's title, first paragraphs and exceptions, marked as incomplete."""
        part = part_of(self.entry, self._restored) if self.entry.titled else None
        return [self._line(part._replace(whole=False))._replace(section=Group.NAMED)] if part else []

    @property
    def worded(self) -> list[Line]:
        """Return every form of this entry's line that shows its words, which is all but the bare id."""
        return [self.quoted, *([self.named] if self.named else []), *self.listings]

    @cached_property
    def bare(self) -> Line:
        return self._line(None)._replace(section=Group.NAMED if self._section is Group.DECIDED else self._section)

    @cached_property
    def listings(self) -> list[Line]:
        """Return the lines that can describe a rejected or proposed entry, shortest first."""
        if self.entry.status is Status.SUPERSEDED:
            return []
        title = title_only(self.entry)
        if self.entry.status is Status.PROPOSED:
            passages = [title]
        else:
            excepted = any(field.kind is Kind.EXCEPTION for field in self.entry.fields)
            limited = self.rule if excepted else opening(self.entry)
            # A heading is known to be only a name. A lone first sentence passes for the whole story.
            passages = [title, limited] if self.entry.titled else [limited]
        return [
            self._line(self.rule if self.rule.size <= passage.size + _CUT_COST else passage) for passage in passages
        ]

    def _line(self, passage: Passage | None) -> Line:
        return Line(self.entry.id, self._section, passage, self._marks)
