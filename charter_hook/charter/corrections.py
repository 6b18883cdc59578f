"""Apply the `corrections` setting, with which a user overrides an entry's status or links, or ignores the entry."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import NoReturn

from charter_hook.charter.links.references import Directory
from charter_hook.charter.model import Aspect, Correction, Entry, Notice, Status
from charter_hook.errors import CharterError, nearest
from charter_hook.settings import FILE_NAME
from charter_hook.terminal import some


class Corrector:
    """Apply a user's corrections during reading. Call `before_links`, `after_links` and `unsettled` in that order."""

    def __init__(self, path: str, entries: Sequence[Entry], corrections: Mapping[str, Correction]) -> None:
        """Check the corrections and drop ignored entries. Ids are assigned already, so no other entry is renamed."""
        self._path, self._by_id = path, {entry.id: entry for entry in entries}
        self._directory = Directory(entries if corrections else [])
        self._corrected: dict[Entry, Correction] = {}
        self._own_status: dict[Entry, Status] = {}  # before any link was followed
        for name, correction in corrections.items():
            if earlier := self._corrected.get(entry := self._named(name, correction)):
                _fail(correction, f"{entry.id} is corrected at line {earlier.line} too", "Join the two.")
            self._corrected[entry] = correction
        self.ignored = [entry for entry, correction in self._corrected.items() if correction.ignore]
        for entry, correction in self._corrected.items():
            self._corrected[entry] = entry.correction = self._with_ids(entry, correction)
        for entry in self.ignored:
            entry.because(Aspect.BOUNDS, "a correction says that it is no entry", self._line(entry), FILE_NAME)
        self.kept = [entry for entry in entries if not (entry.correction and entry.correction.ignore)]
        if not self.kept:
            _fail(self._corrected[self.ignored[0]], f"every entry of {path} is ignored", "List it under `exclude`.")

    def before_links(self) -> None:
        """Set the corrected statuses before links are followed, since a proposal, for one, replaces nothing."""
        for entry, correction in self._corrected.items():
            entry.status = correction.status or entry.status
        self._own_status = {entry: entry.status for entry in self.kept} if self._corrected else {}

    def after_links(self) -> None:
        for entry, correction in self._corrected.items():
            if not correction.ignore:
                self._correct(entry, correction)
        self._open_circles()

    def unsettled(self, notices: Iterable[Notice]) -> Iterator[Notice]:
        """Drop the notices about links that a correction has settled. Correcting either end of a link is enough."""
        corrected = {entry.id for entry in self._corrected}
        settled, doubted = set(corrected), set[str]()
        for notice in notices:
            if notice.kind.endswith("status") or corrected.isdisjoint(notice.about):
                doubted.update(notice.about)
                yield notice
            else:
                settled.update(notice.about)
        for id_ in (settled - doubted) & self._by_id.keys():
            self._by_id[id_].doubtful = False

    def _line(self, entry: Entry) -> int:
        return self._corrected[entry].line

    def _named(self, name: str, correction: Correction) -> Entry:
        found = [self._by_id[name]] if name in self._by_id else self._directory.lookup(name)
        if not found:
            hint = nearest(name, self._by_id) or f"Its ids are {some(list(self._by_id))}. "
            cause = f"the id '{name}' under `corrections` is not in {self._path}"
            _fail(correction, cause, f"{hint}Correct or remove it.")
        if len(found) > 1:
            cause = f"the id '{name}' under `corrections` fits several entries of {self._path}"
            _fail(correction, cause, f"Choose from {some([entry.id for entry in found])}.")
        return found[0]

    def _with_ids(self, entry: Entry, correction: Correction) -> Correction:
        """Return the correction with each linked name, such as `7`, spelled as that entry's id, such as `ADR-007`."""

        def ids(names: tuple[str, ...] | None) -> tuple[str, ...] | None:
            others = dict.fromkeys(self._named(name, correction) for name in names or ())
            for other in others:
                if other is entry:
                    _fail(correction, f"{entry.id} can't replace or amend itself", "Name the newer entry.")
                if other in self._corrected and self._corrected[other].ignore:
                    cause = f"{entry.id} links to {other.id}, which line {self._line(other)} ignores"
                    _fail(correction, cause, "Remove one of the two.")
            return None if names is None else tuple(other.id for other in others)

        successors, amenders = ids(correction.superseded_by), ids(correction.amended_by)
        if both := sorted(set(successors or ()) & set(amenders or ())):
            _fail(correction, f"{both[0]} can't both replace and amend {entry.id}", "Keep it in one list.")
        if successors and correction.status not in (None, Status.SUPERSEDED):
            cause = f"{entry.id} can't be {correction.status} and also superseded by {successors[0]}"
            _fail(correction, cause, "Leave out `status`, or use `amended_by` if the rest of it still holds.")
        return correction._replace(superseded_by=successors, amended_by=amenders)

    def _correct(self, entry: Entry, correction: Correction) -> None:
        status, successors, amenders = correction.status, correction.superseded_by, correction.amended_by
        line, read = correction.line, entry.superseded_by
        if successors is None and status in (None, Status.SUPERSEDED):
            entry.superseded_by = [id_ for id_ in read if id_ not in (amenders or ())]
        else:
            entry.superseded_by = list(successors or ())
        others = entry.amended_by if amenders is None else amenders
        entry.amended_by = [id_ for id_ in others if id_ not in entry.superseded_by]
        if successors is not None or entry.superseded_by != read:
            rule = f"a correction says that it is replaced by {', '.join(entry.superseded_by) or 'no entry'}"
            entry.because(Aspect.LINK, rule, line, FILE_NAME)
        if amenders is not None:
            rule = f"a correction says that it is amended by {', '.join(amenders) or 'no entry'}"
            entry.because(Aspect.LINK, rule, line, FILE_NAME)

        if status:
            entry.status_word = ""
            entry.settle(status, f"a correction says that it is {status}", line, FILE_NAME)
        elif successors:
            entry.settle(Status.SUPERSEDED, "a correction names the entry that replaced it", line, FILE_NAME)
        elif not entry.superseded_by and (read or successors is not None):
            self._revive(entry, line, misread=not set(read).isdisjoint(amenders or ()))
        was_rejected = Status.REJECTED in (self._own_status[entry], entry.section_status)
        entry.reversed_rejection = bool(entry.superseded_by) and was_rejected

    def _revive(self, entry: Entry, line: int, *, misread: bool) -> None:
        """Restore the status that the entry gives itself, now that a correction has removed its successors.

        One that calls itself superseded stays so, unless `misread` says that the successor only amends it.
        """
        status = self._own_status[entry]
        if status is Status.SUPERSEDED and misread:
            status = Status.REJECTED if entry.reversed_rejection else Status.ACCEPTED
        if status is not entry.status:
            entry.settle(status, "a correction leaves it with no successor", line, FILE_NAME)
        entry.reversed_rejection = False

    def _open_circles(self) -> None:
        """Break loops such as "A replaces B, B replaces A" by removing the link that the user did not set."""
        given = {e.id: c.superseded_by for e, c in self._corrected.items() if c.superseded_by and not c.ignore}
        for circle in circles(given):
            cause = f"{some([older for older, _ in circle])} would supersede each other"
            _fail(self._corrected[self._by_id[circle[0][0]]], cause, "Remove the link that is wrong.")
        for older, successors in given.items():
            for newer in map(self._by_id.__getitem__, successors):
                if older in newer.amended_by and not (newer.correction and newer.correction.amended_by):
                    newer.amended_by.remove(older)
        while given and (circle := next(circles({e.id: e.superseded_by for e in self.kept if e.superseded_by}), [])):
            last, first = next(link for link in circle if link[0] not in given and link[1] in given)
            self._unlink(self._by_id[last], self._by_id[first])

    def _unlink(self, entry: Entry, older: Entry) -> None:
        entry.superseded_by.remove(older.id)
        rule = f"a correction says that {older.id} is the older of the two, so it does not replace this entry"
        entry.because(Aspect.LINK, rule, self._line(older), FILE_NAME)
        if not entry.superseded_by and not (entry.correction and entry.correction.status):
            self._revive(entry, self._line(older), misread=True)


def circles(newer: Mapping[str, Iterable[str]]) -> Iterator[list[tuple[str, str]]]:
    """Yield each loop in a map of older id to newer ids, as (older, newer) pairs, until no loop is left."""
    left = {id_: sorted(set(newer[id_])) for id_ in sorted(newer)}
    while True:
        try:
            TopologicalSorter(left).prepare()
            return
        except CycleError as error:
            circle = list(pairwise(reversed(error.args[1])))
        for older, following in circle:
            left[older].remove(following)
        yield circle


def _fail(correction: Correction, cause: str, remedy: str) -> NoReturn:
    raise CharterError(cause, remedy, path=FILE_NAME, line=correction.line)
