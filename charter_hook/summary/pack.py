"""Fits a ranked charter into its budget: pins, then every rejection and proposal, then the decisions."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from charter_hook.charter.links.references import Directory
from charter_hook.charter.model import Charter, Status
from charter_hook.errors import CharterError, nearest
from charter_hook.summary.appearances import Appearances, Choice, Marks
from charter_hook.summary.frame import frame_for
from charter_hook.summary.page import Group, Line, Page

FAIR_SHARE = 1 / 5  # of the budget: a longer decision is named, unless there is room to spare
LISTS_SHARE = 1 / 3  # of the budget, for rejections and proposals
TITLES_SHARE = 1 / 4  # of the budget, kept for the decisions that are only named
OPENINGS_SHARE = 1 / 3  # the same where they have no titles: a first sentence costs more, and says more
NAMED_FIRST = 0.45  # of the room for decisions: the titles that are placed before any is quoted
UNTITLED_SHARE = 1 / 2  # of the decisions: with more than this untitled, the log has no titles
MOST_FOR_TITLES = 1 / 2  # of the room for decisions, where pins and lists have left little
SURE_TITLE = 1 / 2  # of a fair share: a shorter title is never cut down to its id
LEAST_ROOM = 20  # characters beside its id, without which an entry with a longer title is not tried
LONE_QUOTE = 2  # fair shares: where all are long, one of this size is quoted before a longer one


class Summary(NamedTuple):
    text: str
    budget: int
    lines: Mapping[str, Line]
    appearances: Mapping[str, Appearances]
    ranked: list[str]  # the decisions in force, most critical first
    pinned: list[str]

    def shown(self, id_: str) -> str | None:
        if not (line := self.lines.get(id_)):
            return None
        return "quoted" if line.section is Group.DECIDED or id_ in self.pinned else "listed"


def pack(charter: Charter, choice: Choice) -> Summary:
    packer = _Packer(charter, choice)
    packer.place_pins()
    room = min(packer.page.size + int(choice.budget * LISTS_SHARE), choice.budget)
    packer.list_ids(room)
    # Where entries have no titles, few decisions can be named at all, and a proposal binds no one.
    packer.explain_lists(room, [ways for ways in packer.proposals if ways.entry.titled])
    packer.place_decisions()
    if all(ways.entry.id in packer.page.lines for ways in packer.decisions):
        packer.list_ids(choice.budget)
        packer.explain_lists(choice.budget, packer.proposals)
    ranked = [ways.entry.id for ways in packer.decisions]
    in_force = set(ranked)
    order = [*ranked, *(entry.id for entry in charter.entries if entry.id not in in_force)]
    return Summary(packer.page.render(order), choice.budget, packer.page.lines, packer.ways, ranked, packer.pinned)


class _Packer:
    def __init__(self, charter: Charter, choice: Choice) -> None:
        self.charter, self.budget = charter, choice.budget
        self.fair = int(choice.budget * FAIR_SHARE)
        self.page = Page(charter.path, frame_for(charter.language))
        self.ways = {e.id: Appearances(e, charter, choice.marks.get(e.id, Marks())) for e in charter.entries}
        self.pinned = list(dict.fromkeys(_pinned(charter, choice.pins)))
        ids = dict.fromkeys([*self.pinned, *choice.order, *self.ways])
        ranked = [self.ways[id_] for id_ in ids if id_ in self.ways]
        self.decisions = [ways for ways in ranked if ways.entry.status is Status.ACCEPTED]
        self.rejections = [w for w in ranked if w.entry.status is Status.REJECTED or w.entry.reversed_rejection]
        self.proposals = [ways for ways in ranked if ways.entry.status is Status.PROPOSED]

    def place_pins(self) -> None:
        self.page.says_more = bool(self.rejections or self.proposals)  # until they are all listed
        if self.page.size > self.budget:
            cause = f"a budget of {self.budget:,} characters is too small: the frame alone takes {self.page.size:,}"
            raise CharterError(cause, "Raise `budget` in .charter-hook.yaml.", path=self.charter.path)
        pins = [self.ways[id_].quoted for id_ in self.pinned]
        if not self.page.put(pins, self.budget):
            self.page.put(pins, limit=sys.maxsize)
            sizes = ", ".join(f"{line.id} takes {line.cost:,}" for line in pins)
            cause = f"the pinned decisions need {self.page.size:,} characters of a budget of {self.budget:,}: {sizes}"
            raise CharterError(cause, "Pin fewer, or raise `budget` in .charter-hook.yaml.", path=self.charter.path)

    def list_ids(self, limit: int) -> None:
        missing = [w.bare for w in (*self.rejections, *self.proposals) if w.entry.id not in self.page.lines]
        self.page.says_more = False
        if missing and not self.page.put(missing, limit):
            self.page.says_more = True
            for line in missing:
                if not self.page.put([line], limit):
                    break

    def explain_lists(self, limit: int, proposals: list[Appearances]) -> None:
        """Give rejections their text, then their limits, and only then proposals theirs."""
        if self.page.says_more:
            return
        for group, step in ((self.rejections, 0), (self.rejections, 1), (proposals, 0)):
            for ways in group:
                for line in ways.listings[step : step + 1]:
                    if self.page.lines[line.id].cost < line.cost <= self.fair:
                        self.page.put([line], limit)
            wanting = (ways.listings[0] for ways in self.rejections if ways.listings)
            if any(line.cost <= self.fair and not self.page.lines[line.id].passage for line in wanting):
                return

    def place_decisions(self) -> None:
        """Name the top of the ranking first, so that no short rule is quoted at a critical one's cost."""
        if not self.decisions or self._all_fit():
            return
        self._name_the_first()
        room, pins = self.budget - self.page.size, self.page.cost_of(Group.DECIDED)
        titles_limit = self.page.size + int(room * NAMED_FIRST)
        named = []
        for ways in self.decisions:
            if not self._name(ways, titles_limit):
                break
            named.append(ways)
        untitled = sum(not ways.entry.titled for ways in self.decisions) > len(self.decisions) * UNTITLED_SHARE
        for_titles = int(self.budget * (OPENINGS_SHARE if untitled else TITLES_SHARE))
        for_quotes = room - min(for_titles, int(room * MOST_FOR_TITLES))
        for ways in named:
            left = for_quotes - (self.page.cost_of(Group.DECIDED) - pins)
            self._quote(ways, min(self.fair, left), with_newer=left)
        self._quote_at_least_one()
        for ways in self.decisions:
            self._name(ways, self.budget)
        for ways in self.decisions:
            if ways.entry.id in self.page.lines:
                self._quote(ways, self.budget)
        if not self.page.lines:
            cause = f"a budget of {self.budget:,} characters is too small: no decision fits beside the frame"
            raise CharterError(cause, "Raise `budget` in .charter-hook.yaml.", path=self.charter.path)

    def _all_fit(self) -> bool:
        may_fit = sum(ways.rule.size for ways in self.decisions) < self.budget
        return may_fit and self.page.put([w.quoted for w in self.decisions], self.budget)

    def _title(self, ways: Appearances) -> Line:
        return ways.named if ways.named.cost <= self.fair else ways.bare

    def _name_the_first(self) -> None:
        """The most critical decision is never a bare id, however long its title or first sentence is."""
        first = self.decisions[0]
        if first.entry.id not in self.page.lines and not self._title(first).passage:
            whole = [first.named] if first.named.cost <= LONE_QUOTE * self.fair else []
            self._put_any([*whole, first.begun(self.fair)])

    def _put_any(self, lines: Iterable[Line]) -> bool:
        return any(self.page.put([line], self.budget) for line in lines)

    def _name(self, ways: Appearances, limit: int) -> bool:
        if ways.entry.id in self.page.lines:
            return True
        title = len(ways.entry.title)
        if limit - self.page.size < len(ways.entry.id) + (title if title < int(self.fair * SURE_TITLE) else LEAST_ROOM):
            return False  # without the cost of writing its line
        return self.page.put([self._title(ways)], limit)

    def _quote(self, ways: Appearances, longest: int, *, with_newer: int | None = None) -> bool:
        """Quote a decision. Those that changed it come along: quoted if all fit in `with_newer`, or else named."""
        if ways.quoted.cost > longest:
            return False
        newer = [self.ways[id_] for id_ in ways.newer if self.ways[id_].entry.status is Status.ACCEPTED]
        # One that only the reviewer pointed to is named: the rerank saw that mark, and could have raised it.
        stated = [other for other in newer if other.entry.id in ways.entry.amended_by]
        short = [other.quoted for other in stated if other.quoted.cost <= self.fair]
        added = sum(line.cost for line in (ways.quoted, *short) if self.page.lines.get(line.id) is not line)
        short = short if with_newer is None or added <= with_newer else []
        titles = [self._title(other) for other in newer if other.entry.id not in self.page.lines]
        return any(self.page.put([ways.quoted, *lines], self.budget) for lines in ([*titles, *short], titles))

    def _quote_at_least_one(self) -> None:
        """Where every decision is long, titles alone would show an agent no rule at all."""
        if any(line.section is Group.DECIDED for line in self.page.lines.values()) or self._quote_any():
            return
        first, *others = self.decisions
        self.page.drop(ways.entry.id for ways in others)  # their titles come back, as far as they then fit
        if not self._quote_any():
            self._put_any([*first.part, first.begun(LONE_QUOTE * self.fair)])

    def _quote_any(self) -> bool:
        limits = (LONE_QUOTE * self.fair, self.budget)
        return any(self._quote(ways, longest) for longest in limits for ways in self.decisions)


def _pinned(charter: Charter, pins: Iterable[str]) -> Iterator[str]:
    directory = Directory(charter.entries) if pins else None
    for pin in pins:
        if not directory or not (found := directory.lookup(pin)):
            remedy = (
                nearest(pin, charter.by_id) + "Correct `pin` in .charter-hook.yaml; `charter-hook list` shows the ids."
            )
            raise CharterError(f"the pinned id '{pin}' is not in this charter", remedy, path=charter.path)
        yield from (entry.id for entry in charter.successors(found[0]))


def reasons(summary: Summary) -> Iterator[tuple[str, str]]:
    places = {id_: place for place, id_ in enumerate(summary.ranked, 1)}
    quoted = [id_ for id_, line in summary.lines.items() if line.section is Group.DECIDED]
    brought = {newer: id_ for id_ in quoted for newer in summary.appearances[id_].newer}
    for id_, ways in summary.appearances.items():
        entry, line = ways.entry, summary.lines.get(id_)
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
        elif line is None:
            yield id_, f"{rank}; the budget ran out before it"
        elif line.section is Group.DECIDED:
            yield id_, rank
        else:
            over = "over a fair share" if ways.quoted.cost > summary.budget * FAIR_SHARE else "more than was left"
            yield id_, f"{rank}; its {ways.quoted.cost:,} characters are {over}"
