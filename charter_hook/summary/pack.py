"""Choose what fits in the summary's budget: pinned entries, rejections, decisions in rank order, then titles."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from charter_hook.charter.links.references import Directory
from charter_hook.charter.model import Charter, Status
from charter_hook.errors import CharterError
from charter_hook.summary.entry_lines import Choice, EntryLines, Marks
from charter_hook.summary.frame import frame_for
from charter_hook.summary.page import Group, Line, Page

# Each is a share of the budget.
LONGEST_QUOTE = 1 / 5  # a longer decision would push out several others, so it is quoted only from spare room
REJECTIONS_SHARE = 1 / 4  # for the rejections' ids, marks and words
IDS_SHARE = 1 / 2  # for the ids of all rejections and proposals; past it, the summary says that there are more


class Summary(NamedTuple):
    text: str
    budget: int
    lines: Mapping[str, Line]
    appearances: Mapping[str, EntryLines]
    ranked: list[str]  # the decisions in force, most critical first
    pinned: list[str]
    unknown_pins: list[str]  # the ids under `pin` that name no entry

    def shown(self, id_: str) -> str | None:
        if not (line := self.lines.get(id_)):
            return None
        return "quoted" if line.section is Group.DECIDED or id_ in self.pinned else "listed"


def pack(charter: Charter, choice: Choice) -> Summary:
    packer = _Packer(charter, choice)
    packer.place_pins()
    packer.list_ids(min(packer.page.size + int(choice.budget * IDS_SHARE), choice.budget))
    room = int(choice.budget * REJECTIONS_SHARE) - packer.page.cost_of(Group.REJECTED)
    packer.explain(packer.rejections, min(packer.page.size + room, choice.budget))
    packer.place_decisions()
    if all(forms.entry.id in packer.page.lines for forms in packer.decisions):
        packer.list_ids(choice.budget)
        packer.explain(packer.rejections, choice.budget)
    packer.explain(packer.proposals, choice.budget)
    ranked = [forms.entry.id for forms in packer.decisions]
    text = packer.page.render(dict.fromkeys([*ranked, *packer.forms]))
    return Summary(text, choice.budget, packer.page.lines, packer.forms, ranked, packer.pinned, packer.unknown_pins)


class _Packer:
    def __init__(self, charter: Charter, choice: Choice) -> None:
        self.charter, self.budget = charter, choice.budget
        self.longest = int(choice.budget * LONGEST_QUOTE)
        self.page = Page(charter.path, frame_for(charter.language))
        self.forms = {e.id: EntryLines(e, charter, choice.marks.get(e.id, Marks())) for e in charter.entries}
        self.pinned, self.unknown_pins = _pinned(charter, choice.pins)
        ids = dict.fromkeys([*self.pinned, *choice.order, *self.forms])
        ranked = [self.forms[id_] for id_ in ids if id_ in self.forms]
        self.decisions = [forms for forms in ranked if forms.entry.status is Status.ACCEPTED]
        self.rejections = [
            forms for forms in ranked if forms.entry.status is Status.REJECTED or forms.entry.reversed_rejection
        ]
        self.proposals = [forms for forms in ranked if forms.entry.status is Status.PROPOSED]

    def place_pins(self) -> None:
        self.page.says_more = bool(self.rejections or self.proposals)  # until they are all listed
        if self.page.size > self.budget:
            cause = f"a budget of {self.budget:,} characters is too small: the header alone takes {self.page.size:,}"
            raise CharterError(cause, "Raise `budget` in .charter-hook.yaml.", path=self.charter.path)
        pins = [self.forms[id_].quoted for id_ in self.pinned]
        if not self.page.put(pins, self.budget):
            self.page.put(pins, limit=sys.maxsize)
            sizes = ", ".join(f"{line.id} takes {line.cost:,}" for line in pins)
            cause = f"the pinned decisions need {self.page.size:,} characters of a budget of {self.budget:,}: {sizes}"
            raise CharterError(cause, "Pin fewer, or raise `budget` in .charter-hook.yaml.", path=self.charter.path)

    def list_ids(self, limit: int) -> None:
        missing = [forms.bare for forms in (*self.rejections, *self.proposals) if forms.entry.id not in self.page.lines]
        self.page.says_more = False
        if missing and not self.page.put(missing, limit):
            self.page.says_more = True
            for line in missing:
                if not self.page.put([line], limit):
                    break

    def explain(self, listed: list[EntryLines], limit: int) -> None:
        """Replace bare ids with descriptions while they fit. Every entry gets a short one before any gets a longer."""
        for step in () if self.page.says_more else (0, 1):
            lines = (line for forms in listed for line in forms.listings[step : step + 1])
            for line in sorted(lines, key=lambda line: line.cost):
                if self.page.lines[line.id].cost < line.cost <= self.longest:
                    self.page.put([line], limit)

    def place_decisions(self) -> None:
        """Quote decisions in rank order. One that is too long gets its title, and is quoted last if room remains."""
        if not self.decisions or self._all_fit():
            return
        if not self.decisions[0].named:  # without a title, the most critical decision would not appear at all
            self._quote(self.decisions[0], 2 * self.longest)
        for forms in self.decisions:
            if not self._quote(forms, self.longest):
                self._name(forms)
        self._quote_at_least_one()
        for forms in self.decisions:
            self._quote(forms, self.budget)
        if not any(forms.entry.id in self.page.lines for forms in self.decisions):
            for forms in self.decisions:
                self.page.put([forms.bare], self.budget)
        if not self.page.lines:
            cause = f"a budget of {self.budget:,} characters is too small: no decision fits after the header"
            raise CharterError(cause, "Raise `budget` in .charter-hook.yaml.", path=self.charter.path)

    def _all_fit(self) -> bool:
        may_fit = sum(forms.rule.size for forms in self.decisions) < self.budget
        return may_fit and self.page.put([forms.quoted for forms in self.decisions], self.budget)

    def _name(self, forms: EntryLines) -> None:
        has_room = self.page.size + len(forms.entry.title) < self.budget  # known without the cost of writing its line
        if has_room and forms.entry.id not in self.page.lines and forms.named and forms.named.cost <= self.longest:
            self.page.put([forms.named], self.budget)

    def _quote(self, forms: EntryLines, longest: int) -> bool:
        """Quote a decision if it fits, adding the entries that amend it: in full if there is room, or else by title."""
        old = self.page.lines.get(forms.entry.id)
        if forms.rule.size > min(longest, self.budget - self.page.size + (old.cost if old else 0)):
            return False
        newer = [self.forms[entry.id] for entry in self.charter.among(forms.newer) if entry.status is Status.ACCEPTED]
        whole = [other.quoted for other in newer if other.rule.size <= self.longest]
        titles = [other.named for other in newer if other.named and other.entry.id not in self.page.lines]
        return any(self.page.put([forms.quoted, *lines], self.budget) for lines in ([*titles, *whole], titles, []))

    def _quote_at_least_one(self) -> None:
        """If only titles fitted, make room to quote one decision, so that the summary shows at least one rule."""
        if self.page.cost_of(Group.DECIDED):
            return
        self.page.drop(forms.entry.id for forms in self.decisions)
        sizes = (2 * self.longest, self.budget)
        if not any(self._quote(forms, size) for size in sizes for forms in self.decisions):
            self.page.put(self.decisions[0].part, self.budget)
        for forms in self.decisions:
            self._name(forms)


def _pinned(charter: Charter, pins: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return the live entries that the pins lead to, and the pins that name no entry."""
    found = dict(zip(pins, map(Directory(charter.entries).lookup, pins), strict=True)) if pins else {}
    live = (entry.id for named in found.values() if named for entry in charter.successors(named[0]))
    return list(dict.fromkeys(live)), [pin for pin, named in found.items() if not named]


def reasons(summary: Summary) -> Iterator[tuple[str, str]]:
    places = {id_: place for place, id_ in enumerate(summary.ranked, 1)}
    quoted = [id_ for id_, line in summary.lines.items() if line.section is Group.DECIDED]
    brought = {newer: id_ for id_ in quoted for newer in summary.appearances[id_].newer}
    for id_, forms in summary.appearances.items():
        entry, line = forms.entry, summary.lines.get(id_)
        is_long = forms.rule.size > summary.budget * LONGEST_QUOTE
        rank = f"ranked {places.get(id_)} of {len(places)}"
        rank += f", changes {brought[id_]}" if id_ in brought and line else ""
        if id_ in summary.pinned:
            yield id_, "pinned"
        elif entry.status is Status.SUPERSEDED:
            verb = "rejection reversed" if entry.reversed_rejection else "superseded"
            yield (
                id_,
                f"{verb} by {', '.join(entry.superseded_by)}" if entry.superseded_by else "no longer in force",
            )
        elif entry.status is not Status.ACCEPTED:
            text = line and line.passage
            yield (
                id_,
                f"every {entry.status} entry is listed" if text else "no room for its text" if line else "no room",
            )
        elif line is None and not is_long:
            yield id_, f"{rank}; the budget ran out before it"
        elif line and line.section is Group.DECIDED:
            yield id_, rank
        else:
            over = "over a fifth of the budget" if is_long else "more than was left"
            yield id_, f"{rank}; its {forms.quoted.cost:,} characters are {over}"
