"""One charter boiled down to what a lookup needs, as plain values that can be cached."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from charter_hook.cache import checksum
from charter_hook.charter.links.references import Directory
from charter_hook.charter.model import Charter, Entry, Status
from charter_hook.charter.text.vocabulary import listed
from charter_hook.errors import CharterError, NoEntries, nearest
from charter_hook.job import Job
from charter_hook.lookup.match import IN_RULE, IN_TEXT
from charter_hook.lookup.scopes import declared_places, mentioned_places
from charter_hook.lookup.similarity import entry_terms
from charter_hook.lookup.staleness import staleness, unchecked
from charter_hook.lookup.terms import Stems
from charter_hook.repo.citations import names_of
from charter_hook.repo.discovery import Target
from charter_hook.repo.globs import is_glob, needle, translate, translate_path
from charter_hook.repo.workspace import Workspace
from charter_hook.settings import FILE_NAME
from charter_hook.summary.appearances import Appearances, Marks
from charter_hook.summary.frame import items_in

_PARTS = ("rules", "terms", "names", "globs", "links", "common", "loaded", "errors")


def digest_of(workspace: Workspace, target: Target) -> dict[str, Any]:
    empty = dict.fromkeys(_PARTS, ()) | {"stale": None}
    try:
        digest = Digest(job := Job(workspace, target))
        return {part: getattr(digest, part) for part in _PARTS} | {"stale": staleness(job)}
    except CharterError as error:
        if isinstance(error, NoEntries) and not target.certain:
            return empty
        failure = error
    except OSError as error:
        failure = CharterError(error.strerror or str(error), "Check its permissions.", path=target.path)
    return empty | {"errors": [failure.as_json()], "stale": unchecked(target.path, target.summary, failure)}


class Digest:
    """Entries are known by their position in the charter."""

    def __init__(self, job: Job) -> None:
        self._charter = charter = job.charter
        self._positions = {entry.id: position for position, entry in enumerate(charter.entries)}
        self.errors: list[dict[str, object]] = []
        self.common = sorted(
            {word for code in ("en", charter.language or "en") for word, _ in listed("prose.common", code)}
        )
        self.rules: list[dict[str, Any]] = []
        self.terms: list[dict[str, int]] = []
        self.names: list[tuple[str, int, int]] = []  # a name, an entry that goes by it, and how
        self.globs: list[tuple[str, str, str, int]] = []  # needle, pattern, exceptions and entry
        self.links: list[tuple[str, int, int]] = []  # see `Index.linked`
        stems = Stems(self.common)
        quoted = set(items_in(job.stored_summary or ""))
        self.loaded = sorted(map(checksum, quoted))
        for position, entry in enumerate(charter.entries):
            ways = Appearances(entry, charter, job.lock.marks.get(entry.id, Marks()))
            text = "" if entry.status is Status.SUPERSEDED else ways.quoted.text
            self.rules.append(
                {
                    "id": entry.id,
                    "title": entry.title,
                    "status": entry.status.value,
                    "source": entry.source,
                    "line": entry.line,
                    "text": text,
                    "in_summary": text in quoted,
                }
            )
            self.terms.append(entry_terms(stems, entry.title, text, entry.text) if text else {})
            self.names += [(name, position, how) for name, how in names_of(entry)]
            self._declare_own(entry, position)
            if text:
                self._mention(position, mentioned_places(entry.text), mentioned_places(text))
                for relation, ids in (("refers", entry.refers_to), ("amend", ways.newer)):
                    self.links += [(relation, position, other) for other in self._live(ids) if other != position]
            else:  # the link to itself marks it as dead, even with no successor
                self.links += [("dead", position, other) for other in (position, *self._live([entry.id]))]
        self._declare_settings(job.target.options.governs)

    def _live(self, ids: Iterable[str]) -> list[int]:
        entries = (live for id_ in ids for live in self._charter.successors(self._charter.by_id[id_]))
        return list(dict.fromkeys(self._positions[entry.id] for entry in entries))

    def _declare_own(self, entry: Entry, position: int) -> None:
        taken, left = declared_places(entry)
        if taken and entry.status is Status.SUPERSEDED:
            if any(declared_places(newer)[0] for newer in self._charter.successors(entry)):
                return  # its successor has a scope of its own
        exceptions = "|".join(_from_charter(place, self._charter) for place in left)
        self.globs += [(needle(p), _from_charter(p, self._charter), exceptions, position) for p in taken]

    def _declare_settings(self, governs: dict[str, list[str]]) -> None:
        directory = Directory(self._charter.entries) if governs else None
        for id_, globs in governs.items():
            if not directory or not (found := directory.lookup(id_)):
                cause = f"the id '{id_}' under `governs` is not in {self._charter.path}"
                remedy = nearest(id_, self._charter.by_id) + "Correct or remove it; `charter-hook list` shows the ids."
                self.errors.append(CharterError(cause, remedy, path=FILE_NAME).as_json())
                continue
            globs = [glob.replace("\\", "/") for glob in globs]
            exceptions = "|".join(translate(glob[1:]) for glob in globs if glob.startswith("!"))
            for glob in (glob for glob in globs if not glob.startswith("!")):
                self.globs.append((needle(glob), translate(glob), exceptions, self._positions[found[0].id]))

    def _mention(self, position: int, anywhere: set[str], in_rule: set[str]) -> None:
        for place in sorted(anywhere | in_rule):
            self.names.append((f"path {place}", position, IN_RULE if place in in_rule else IN_TEXT))


def _from_charter(place: str, charter: Charter) -> str:
    """An entry may write a path from the root, or from a folder above its charter. A bare name holds anywhere."""
    if "/" not in place:
        return translate(place) if is_glob(place) else f"(?:.*/)?{translate_path(place)}"
    above = "|".join(re.escape(charter.path[: at + 1]) for at, sign in enumerate(charter.path) if sign == "/")
    pattern = translate(place) if is_glob(place) else translate_path(place)
    return f"(?:{above}|)(?:{pattern})"
