"""The decisions that govern a file, across charters. It runs on every read by an agent, so it imports little."""

from __future__ import annotations

from charter_hook.lookup.evidence import Evidence
from charter_hook.lookup.index import Index, Lost
from charter_hook.lookup.match import SIMILAR, Match, render

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from charter_hook.lookup.query import Query
    from charter_hook.repo.workspace import Workspace

__all__ = ["Lookup", "Match", "render"]

MOST_REJECTIONS = 3  # that come along with the decisions on their subject


class Lookup:
    def __init__(self, workspace: Workspace, charters: Sequence[str] = (), near: Sequence[str] = ()) -> None:
        """`charters` are as the user typed them; with none, all answer. For `near`, see `Survey.finish`."""
        self._workspace, self._typed, self._near = workspace, charters, near
        self.index = Index(workspace, charters, near)
        self.errors = self.index.errors  # the other charters still answer
        self.has_rules = self.index.starts[-1] > 0

    def find(self, query: Query, *, limit: int | None = None) -> list[Match]:
        """Best first. With no limit, weak matches are left out."""
        try:
            return self._matches(query, limit)
        except Lost:
            self.index = Index(self._workspace, self._typed, self._near, afresh=True)
            return self._matches(query, limit)

    def _matches(self, query: Query, limit: int | None) -> list[Match]:
        index, found = self.index, dict[int, Match]()
        evidence, weak = Evidence(index, query), list[tuple[int, str]]()
        for entry, reason, strong in evidence.ranked():
            if not strong:
                if len(weak) >= (limit or 0):
                    break
                weak.append((entry, reason))
                continue
            for live in index.live(entry):
                replaces = index.rule(entry)["id"] if live != entry else ""
                self._add(found, live, reason, replaces)
        rejections = [(other, match) for entry, match in found.items() for other in index.linked(entry, "rejected")]
        for entry, decision in [each for each in rejections if each[0] not in found][:MOST_REJECTIONS]:
            self._add(found, entry, SIMILAR)
            found[entry].goes_with = decision.id
        for entry, reason in weak:
            found.setdefault(entry, self._match(entry, reason))
        for entry in evidence.beside.intersection(found):
            found[entry].cited_nearby = True
        return list(found.values())[:limit]

    def _add(self, found: dict[int, Match], entry: int, reason: str, replaces: str = "") -> None:
        """A rule is not whole without those that amended it, and those that amended them."""
        if entry in found:
            if not replaces and found[entry].reason == reason:
                found[entry].replaces = found[entry].amends = ""  # it has this reason in its own right
            return
        found[entry], chain = self._match(entry, reason, replaces=replaces), [entry]
        for older in chain:
            for newer in self.index.linked(older, "amend"):
                if newer not in found:
                    found[newer] = self._match(newer, reason, amends=found[older].id)
                    chain.append(newer)

    def _match(self, entry: int, reason: str, *, replaces: str = "", amends: str = "") -> Match:
        charter = self.index.charters[self.index.charter_of(entry)][0]
        return Match(charter=charter, reason=reason, replaces=replaces, amends=amends, **self.index.rule(entry))
