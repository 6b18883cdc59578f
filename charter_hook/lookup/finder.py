"""Find the decisions that match a query, in all charters.

This runs whenever an agent reads a file, so it imports little.
"""

from __future__ import annotations

import os

from charter_hook.lookup.index import CacheDamaged, Index
from charter_hook.lookup.match import LISTED, SIMILAR, Match, render, render_part
from charter_hook.terminal import command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from charter_hook.lookup.query import Query
    from charter_hook.repo.workspace import Workspace


MOST_REJECTIONS = 3  # rejected options shown beside the decisions on their subject; more would crowd those out
BRIEF_CLAUSES = 3  # that `search` prints of its best match, and one of each other


class Lookup:
    def __init__(
        self,
        workspace: Workspace,
        charters: Sequence[str] = (),
        near: Sequence[str] = (),
        *,
        is_elsewhere: bool = False,
    ) -> None:
        """Load the index of the `charters` that the user typed, or of all. For `near`, see `IndexBuilder.finish`.

        Set `is_elsewhere` if the reader's shell is in another repository or worktree.
        """
        self.workspace, self._typed, self._near, self._is_elsewhere = workspace, charters, near, is_elsewhere
        self.index = Index(workspace, charters, near)
        self.errors = self.index.errors  # the other charters still answer
        self.has_rules = self.index.starts[-1] > 0

    def find(self, query: Query, *, limit: int | None = None) -> list[Match]:
        """Return the decisions that match, best first.

        With a limit, weak matches fill up the list; with none they are left out.
        """
        return self._rebuilding_if_damaged(lambda: self._matches(query, limit))

    def listed(self, entries: Callable[[Index], Iterable[int]]) -> list[Match]:
        """Return, as matches, the entries whose numbers the given function picks from the index."""
        return self._rebuilding_if_damaged(
            lambda: [Match(self.index.card(entry), LISTED) for entry in entries(self.index)]
        )

    def show_command(self, charter: str, ids: Sequence[str]) -> str:
        """Return the `charter-hook show` command for these entries.

        It names the charter if the ids alone could mislead.
        """
        is_plain = not (self._is_elsewhere or self._typed or self.index.unread or len(self.index.charters) > 1)
        place = [] if is_plain else ["--charter", f"{self.workspace.root.replace(os.sep, '/')}/{charter}"]
        if any(id_.startswith("-") for id_ in ids):
            return command(["charter-hook", "show", *place, "--", *ids])
        return command(["charter-hook", "show", *ids, *place])

    def in_brief(self, match: Match) -> str:
        """Format a rule whole or, if it is long, as an excerpt with the command that prints the rest."""
        if not match.is_long:
            return render(match)
        from charter_hook.lookup.clauses import alike, cited, lines_of

        clauses = cited(match) or alike(match, for_file=False)[: BRIEF_CLAUSES if match.is_best else 1]
        lines = lines_of([match.outline["opening"], match.outline["general"], *clauses])
        return render_part(match, self.show_command(match.charter, [match.id]), lines)

    def _rebuilding_if_damaged(self, answer: Callable[[], list[Match]]) -> list[Match]:
        try:
            return answer()
        except CacheDamaged:
            self.index = Index(self.workspace, self._typed, self._near, afresh=True)
            return answer()

    def _matches(self, query: Query, limit: int | None) -> list[Match]:
        from charter_hook.lookup.scoring import Scoring  # `show` and `titles` weigh nothing

        index, found = self.index, dict[int, Match]()
        scoring, weak = Scoring(index, query), list[tuple[int, str]]()
        for entry, reason, strong in scoring.ranked():
            if not strong:
                if len(weak) >= (limit or 0):
                    break
                weak.append((entry, reason))
                continue
            for live in index.live(entry):
                replaces = index.card(entry)["id"] if live != entry else ""
                self._add(found, live, reason, replaces)
        rejections = [(other, match) for entry, match in found.items() for other in index.linked(entry, "rejected")]
        for entry, decision in [each for each in rejections if each[0] not in found][:MOST_REJECTIONS]:
            self._add(found, entry, SIMILAR)
            found[entry].goes_with = decision.id
        for entry, reason in weak:
            found.setdefault(entry, self._match(entry, reason))
        best = max(found, key=lambda entry: scoring.scores.get(entry, 0), default=None)
        for entry, match in found.items():
            match.cited_nearby, match.for_file = entry in scoring.beside, bool(query.path)
            match.is_best, match.asked, match.cited_at = entry == best, scoring.asked, scoring.cited_at.get(entry, ())
        return list(found.values())[:limit]

    def _add(self, found: dict[int, Match], entry: int, reason: str, replaces: str = "") -> None:
        """Add an entry to the results with all its amendments, and theirs: a rule would mislead without them."""
        if entry in found:
            if not replaces and found[entry].reason == reason:
                found[entry].replaces = found[entry].amends = ""  # it has this reason in its own right
                for newer in self.index.linked(entry, "amend"):
                    found[newer].is_distant &= found[newer].amends != found[entry].id
            return
        found[entry], chain = self._match(entry, reason, replaces=replaces), [entry]
        for older in chain:
            for newer in self.index.linked(older, "amend"):
                if newer not in found:
                    found[newer] = self._match(newer, reason, amends=found[older].id)
                    found[newer].is_distant = bool(replaces) or older != entry
                    chain.append(newer)

    def _match(self, entry: int, reason: str, *, replaces: str = "", amends: str = "") -> Match:
        return Match(self.index.card(entry), reason, replaces=replaces, amends=amends)
