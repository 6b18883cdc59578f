"""Load the search index of all charters from the cache, and have it rebuilt if any charter has changed."""

from __future__ import annotations

import marshal
from bisect import bisect_right
from functools import cached_property
from itertools import zip_longest

from charter_hook.cache import BUILD, BULK, Shelf, checksum, unsealed
from charter_hook.charter.filenames import depth_above
from charter_hook.errors import CharterError
from charter_hook.lookup.join_indexes import DAMPING, GLOBS, NAMES, REFERS, TERMS, TITLES, WORDS
from charter_hook.lookup.postings import Postings
from charter_hook.lookup.watch import is_unchanged, staging_watch
from charter_hook.repo.trees import WorkTree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from charter_hook.lookup.similarity import Similarity
    from charter_hook.repo.citations import Citations
    from charter_hook.repo.workspace import Workspace

    Title = tuple[int, str, str, str, str]  # an entry, its id, status and heading, and its summary item's checksum


class CacheDamaged(Exception):
    """A part of the cache was deleted, damaged or replaced after the index was loaded."""


class Index:
    """The search index of all charters. Entries are known by number, and `card` returns the details of one."""

    def __init__(
        self, workspace: Workspace, typed: Sequence[str], near: Sequence[str] = (), *, afresh: bool = False
    ) -> None:
        self._cache = cache = workspace.cache
        self._submodule_of = workspace.submodule_of
        name, key = "\0".join(workspace.relative(path) for path in typed), (BUILD, workspace.settings.values)
        survey, built = None if afresh else cache.get("survey", name, key), None
        self._shelves: dict[str, Shelf] = {}
        if survey and not survey["unread"] and is_unchanged(workspace.root, survey["watched"]):
            if is_unchanged(workspace.root, survey["staging"]):
                built = cache.get("index", name, survey["charters"])
            elif survey["listing"] is not None:
                survey["staging"] = staging_watch(workspace)
                # A tree of its own: a survey must start to watch before its files are listed.
                if WorkTree(workspace.root, workspace.git).listing_checksum() == survey["listing"]:
                    built = cache.get("index", name, survey["charters"])
                    cache.put("survey", name, survey, key)
        if not survey or not built:
            from charter_hook.lookup.build_index import IndexBuilder

            fresh = IndexBuilder(workspace, typed)
            survey, built = fresh.finish(name, near, afresh=afresh)
            self._shelves = {path: Shelf(cards) for path, cards in fresh.cards.items()}
            cache.put("survey", name, survey, key)
        self.charters: list[tuple[str, str]] = survey["charters"]  # each path, and a hash of its files
        self.state = checksum(*(state for _, state in self.charters))  # changes when any charter does
        self.vague: set[str] = survey["vague"]  # mentioned places that take in too many files
        self.unread: list[str] = survey["unread"]  # the charters that are left for a later event
        self.orphans: list[str] = survey["orphans"]  # summaries whose charter is gone
        self.mistakes = [CharterError(**error) for error in survey["errors"]]  # in the settings
        self.unreadable = [CharterError(**error) for error in built["errors"]]
        self.errors = [*self.mistakes, *self.unreadable, *(CharterError(**error) for error in built["misnamed"])]
        self.stale: list[dict[str, Any] | None] = built["stale"]  # for each charter: see `staleness`
        self.loaded: str = built["loaded"]  # the checksum of each item of the stored summaries
        self.starts: list[int] = built["starts"]
        self._built, self._parts = built, Shelf(built[BULK])
        self._cards: dict[int, dict[str, Any]] = {}
        self.names = Postings(self._parts[NAMES])

    @cached_property
    def globs(self) -> list[tuple[str, str, str, int, str]]:
        globs: list[tuple[str, str, str, int, str]] = marshal.loads(self._parts[GLOBS])
        return globs

    @cached_property
    def refers(self) -> list[list[int]]:
        """List the entries that each one refers to. This is not on the cards, which are slower to load."""
        refers: list[list[int]] = marshal.loads(self._parts[REFERS])
        return refers

    @cached_property
    def citations(self) -> Citations:
        from charter_hook.repo.citations import Citations

        return Citations(self.names.get, self._built["prefixes"], snake_names=self._built["snake_names"])

    @cached_property
    def similarity(self) -> Similarity:
        from charter_hook.lookup.similarity import Similarity
        from charter_hook.lookup.terms import Stems

        stemmers = [Stems(*each) for each in (marshal.loads(self._parts[WORDS])["stop"] or {"en": ()}).items()]
        return Similarity(Postings(self._parts[TERMS]), self._parts[DAMPING].cast("f"), stemmers)

    def subject_of(self, request: str) -> list[str]:
        """Return the words of a prompt that say what it is about.

        Routine ones, as in "thanks" or "run the tests", don't.
        """
        from charter_hook.lookup.similarity import MOST_TEXT
        from charter_hook.lookup.terms import Stems, split_words

        stems, chores = Stems("en", ()), marshal.loads(self._parts[WORDS])["chores"]
        return [word for word in split_words(request[:MOST_TEXT]) if stems[word] and stems[word] not in chores]

    def titles(self) -> list[list[Title]]:
        """List each charter's binding entries, most critical first. Each is a `Title`, numbered within its charter."""
        titles: list[list[Title]] = marshal.loads(self._parts[TITLES])
        return titles

    def depth_above(self, charter: str, path: str) -> int:
        """Measure how closely a charter governs a path. A log in a submodule governs the whole repository."""
        return 0 if self._submodule_of(charter) else depth_above(charter, path)

    def charter_of(self, entry: int) -> int:
        return bisect_right(self.starts, entry) - 1

    def card(self, entry: int) -> dict[str, Any]:
        if entry not in self._cards:
            charter = self.charter_of(entry)
            path, state = self.charters[charter]
            position = entry - self.starts[charter]
            try:
                if path not in self._shelves:
                    if (stored := self._cache.get("cards", path, state, checks_bulk=False)) is None:
                        raise CacheDamaged
                    self._shelves[path] = Shelf(stored[BULK])
                card = unsealed(self._shelves[path][position], position)
            except (ValueError, TypeError, IndexError):  # the last two: the shelf's own offsets are damaged
                raise CacheDamaged from None
            self._cards[entry] = marshal.loads(card) | {"charter": path}
        return self._cards[entry]

    def live(self, entry: int) -> list[int]:
        """Return the entry itself or, if it was superseded, the entries that replaced it."""
        return [entry] if self.card(entry)["text"] else self.linked(entry, "successors")

    def linked(self, entry: int, relation: str) -> list[int]:
        """Return the entries related to this one. `relation` is "amend", "successors" or "rejected"."""
        start = self.starts[self.charter_of(entry)]
        own = [start + position for position in dict.fromkeys(self.card(entry)["links"].get(relation, ()))]
        is_change = relation == ("amend" if self.card(entry)["text"] else "successors")
        return own + self.changed_from_outside(entry) if is_change else own

    def changed_from_outside(self, entry: int) -> list[int]:
        """Return the live entries of other logs that replace or amend this one, as D-5 may org:ADR-12."""
        links = self.card(entry)["links_out"]
        found = ((path, other) for path, id_ in links for other in with_id(self, id_))
        return [
            other for path, other in found if path in ("", self.card(other)["charter"]) and self.card(other)["text"]
        ]


def binding(index: Index, near: str = "") -> list[Title]:
    """Return the titles of all entries that still bind, most critical first, taking one from each charter in turn.

    Charters in a folder above the path `near` come before the others.
    """
    above, others = list["list[Title]"](), list["list[Title]"]()
    for (path, _), start, titles in zip(index.charters, index.starts, index.titles(), strict=False):
        numbered = [(start + at, id_, status, heading, item) for at, id_, status, heading, item in titles]
        (above if index.depth_above(path, near) >= 0 else others).append(numbered)
    return [title for charters in (above, others) for turn in zip_longest(*charters) for title in turn if title]


def with_id(index: Index, id_: str) -> list[int]:
    """Return the entries with exactly this id or, failing that, with another spelling of it, such as 0007 for ADR-7."""
    if exact := index.names.get(f"is {id_.casefold()}"):
        return list(exact)

    from charter_hook.charter.links.references import Directory
    from charter_hook.charter.model import Entry

    found = []
    for start, end in zip(index.starts, index.starts[1:], strict=False):
        numbers = {}
        for number in range(start, end):
            written_id, aliases = (card := index.card(number))["names"]
            numbers[Entry("", 0, "", [], written_id, aliases=aliases, id=card["id"])] = number
        found += [numbers[entry] for entry in Directory(list(numbers)).lookup(id_)]
    return found


def with_changes(index: Index, entries: list[int]) -> list[int]:
    """Return these entries, then the live ones that replaced or amended them, reached through dead ones if need be."""
    newer = []
    for entry in entries:
        named = (other for id_, _ in index.card(entry)["newer"] for other in with_id(index, id_))
        newer += [other for other in named if index.charter_of(other) == index.charter_of(entry)]
        newer += index.changed_from_outside(entry)
    return list(dict.fromkeys([*entries, *(live for other in newer for live in index.live(other))]))
