"""The charters as a lookup sees them, loaded from the cache for as long as no file behind them changes."""

from __future__ import annotations

from bisect import bisect_right
from zlib import crc32

from charter_hook.cache import BUILD, BULK
from charter_hook.errors import CharterError
from charter_hook.lookup.postings import Postings
from charter_hook.lookup.similarity import MOST_TEXT, Similarity
from charter_hook.lookup.terms import Stems
from charter_hook.lookup.watch import is_unchanged
from charter_hook.repo.citations import Citations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from charter_hook.repo.source import Source
    from charter_hook.repo.workspace import Workspace

_LONG, _SLOTS = 5_000, 64


class Lost(Exception):
    """A part of the cache was deleted, damaged or replaced after the index was loaded."""


class Index:
    def __init__(
        self, workspace: Workspace, typed: Sequence[str], near: Sequence[str] = (), *, afresh: bool = False
    ) -> None:
        self._cache = cache = workspace.cache
        name, key = "\0".join(workspace.relative(path) for path in typed), (BUILD, workspace.settings.values)
        survey, built = None if afresh else cache.get("survey", name, key), None
        self._rules: dict[str, list[dict[str, Any]]] = {}
        if survey and not survey["unread"] and is_unchanged(workspace.root, survey["watched"]):
            built = cache.get("index", name, survey["charters"])
        if not survey or not built:
            from charter_hook.lookup.survey import Survey

            fresh = Survey(workspace, typed)
            survey, built = fresh.finish(name, near, afresh=afresh)
            self._rules = fresh.rules
            cache.put("survey", name, survey, key)
        self.charters: list[tuple[str, str]] = survey["charters"]  # each path, and a hash of its files
        self.vague: set[str] = survey["vague"]  # mentioned places that take in too many files
        self.unread: list[str] = survey["unread"]  # the charters that are left for a later event
        self.orphans: list[str] = survey["orphans"]  # summaries whose charter is gone
        self.mistakes = [CharterError(**error) for error in survey["errors"]]  # in the settings
        self.errors = [*self.mistakes, *(CharterError(**error) for error in built["errors"])]
        self.stale: list[dict[str, Any] | None] = built["stale"]  # for each charter: see `staleness`
        self.loaded: str = built["loaded"]  # the checksum of each item of the stored summaries
        self.starts: list[int] = built["starts"]
        self.names = Postings(built["names"])
        self.globs: list[tuple[str, str, str, int]] = built["globs"]
        self.citations = Citations(self.names.get, built["prefixes"], snake_names=built["snake_names"])
        lengths = memoryview(built["lengths"]).cast("f")
        self._similarity = Similarity(Postings(built[BULK]), lengths, Stems(built["common"]))

    def charter_of(self, entry: int) -> int:
        return bisect_right(self.starts, entry) - 1

    def rule(self, entry: int) -> dict[str, Any]:
        charter = self.charter_of(entry)
        path, state = self.charters[charter]
        if path not in self._rules:
            if (rules := self._cache.get("rules", path, state)) is None:
                raise Lost
            self._rules[path] = rules
        return self._rules[path][entry - self.starts[charter]]

    def live(self, entry: int) -> list[int]:
        """The entry itself or, if it is dead, those that took its place."""
        successors = self.names.get(f"dead {entry}")
        return [other for other in successors if other != entry] if successors else [entry]

    def linked(self, entry: int, relation: str) -> list[int]:
        """The entries that it `refers` to, those that `amend` it, or the options `rejected` on its subject."""
        return list(self.names.get(f"{relation} {entry}"))

    def likeness(self, source: Source) -> dict[int, float]:
        """An agent reads a long file in several slices, so the scores of a few such files are kept."""
        if len(source.text) < _LONG:
            return self._similarity.to_file(source)
        slot = str(crc32(source.path.encode("utf-8", "replace")) % _SLOTS)
        key = (self.charters, source.path, source.text[:MOST_TEXT])
        scores: dict[int, float] | None = self._cache.get("likeness", slot, key)
        if scores is None:
            self._cache.put("likeness", slot, scores := self._similarity.to_file(source), key)
        return scores
