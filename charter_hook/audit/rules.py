"""Choose the rules that a change is held to, and those that the change itself lifts."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from charter_hook.audit.change import Change
from charter_hook.cache import Cache
from charter_hook.charter.filenames import LOCK, inherited_name
from charter_hook.charter.links.references import Directory
from charter_hook.charter.model import Status
from charter_hook.errors import CharterError
from charter_hook.job import read_target
from charter_hook.lookup.finder import Lookup
from charter_hook.lookup.index import with_id
from charter_hook.lookup.match import Match
from charter_hook.lookup.query import Query
from charter_hook.repo.changed_or_moved import touched_stems
from charter_hook.repo.discovery import binding_charters, named_charters
from charter_hook.repo.globs import translate_path
from charter_hook.repo.log_paths import TOOL_FILES
from charter_hook.repo.targets import Target, charter_files
from charter_hook.repo.trees import CommitTree
from charter_hook.repo.workspace import Workspace
from charter_hook.settings import FILE_NAME, Options, Settings
from charter_hook.terminal import some

Key = tuple[str, str]  # a charter's path, and an id in it
_LONGEST_QUOTE = 4_000  # characters; a finding shows a longer rule as a part


@dataclass
class Rule:
    match: Match
    lookup: Lookup  # the one that it came from
    amendments: list[Match] = field(default_factory=list)

    @property
    def key(self) -> Key:
        return self.match.charter, self.match.id

    @property
    def digest(self) -> str:
        """A hash of all that a verdict on this rule depends on. Its place in the log is no part of that."""
        texts = [*self.key, self.match.status, self.match.text, *(each.text for each in self.amendments)]
        return hashlib.sha256(ascii(texts).encode()).hexdigest()[:12]

    def as_json(self) -> dict[str, Any]:
        match, show = self.match, self.lookup.show_command(self.match.charter, [self.match.id])
        quote = match.part if match.part and len(match.text) > _LONGEST_QUOTE else match.text
        return match.as_json() | {"quote": quote, "is_part": quote != match.text, "show": show}


class Rulebook:
    """The binding entries of one or more readings of the charters. Where two have an entry, the first one's counts."""

    def __init__(self, lookups: Sequence[Lookup]) -> None:
        self.lookups = lookups
        self.entries: dict[Key, Match] = {}  # whatever their status
        self.rules: dict[Key, Rule] = {}
        for lookup in lookups:
            entries = lookup.listed(lambda index: range(index.starts[-1]))
            for number, match in enumerate(entries):
                self.entries.setdefault(key := (match.charter, match.id), match)
                if match.status in (Status.ACCEPTED, Status.REJECTED):
                    newer = (entries[other] for other in lookup.index.linked(number, "amend"))
                    self.rules.setdefault(key, Rule(match, lookup, [m for m in newer if m.status == Status.ACCEPTED]))

    def named(self, name: str) -> list[Key]:
        """Find the entries that a person or a model means by `D-1`, `d-001` or `docs/adr#0001`."""
        charter, mark, id_ = name.rpartition("#")
        if not (mark and any(key[0] == charter for key in self.entries)):
            charter, id_ = "", name
        found = (match for lookup in self.lookups for match in lookup.listed(lambda index: with_id(index, id_)))
        keys = list(dict.fromkeys((match.charter, match.id) for match in found if charter in ("", match.charter)))
        return [key for key in keys if not inherited_name(key[0])] or keys  # a bare id means our own entry first

    def best_for(self, query: Query, limit: int | None) -> list[Rule]:
        turns = zip_longest(*(lookup.find(query, limit=limit) for lookup in self.lookups))
        keys = dict.fromkeys((match.charter, match.id) for turn in turns for match in turn if match)
        return [self.rules[key] for key in keys if key in self.rules]


class Rules:
    """The rules after a change (`now`), those before it (`before`), and how it alters them."""

    def __init__(self, on_disk: Workspace, change: Change, charters: Sequence[str]) -> None:
        outside = _outside_git(on_disk, charters)
        # The lock holds the reviewer's marks, so a change could use it to tell the model that a rule was reversed.
        locks = [file.path for file in change.files if file.path.endswith(LOCK) and change.new.has(file.path)]
        old_locks = {path: change.old.read(path) or b"" for path in locks}
        new = _workspace(change, change.new, outside | old_locks, "new")
        lookups = [Lookup(new, charters)]
        self.before, self.altered = Rulebook([]), dict[Key, str]()
        if _may_alter_rules(new, change):
            with suppress(CharterError):  # before the change, there was no such charter or it could not be read
                old = _workspace(change, change.old, outside, "old")
                self.before = Rulebook([Lookup(old, charters)])
            if self.before.rules and not self.before.lookups[0].index.mistakes:
                if settings := _old_settings(old, new, change, charters):
                    lookups.insert(0, Lookup(_workspace(change, change.new, outside | old_locks, "kept", settings)))
        self.now = Rulebook(lookups)
        self.errors = list({str(error): error for lookup in lookups for error in lookup.errors}.values())
        self.records = {match.source for book in (self.before, self.now) for match in book.entries.values()}
        for key, rule in self.before.rules.items():
            if how := self._how_altered(rule.match):
                self.altered[key] = how

    def after(self, old: Match) -> Match | None:
        """Find what became of an entry. Its charter may have moved."""
        if (key := (old.charter, old.id)) not in self.now.entries:
            moved = (key for key in self.now.entries if key[1] == old.id and key not in self.before.entries)
            key = next(moved, key)
        return self.now.rules[key].match if key in self.now.rules else self.now.entries.get(key)

    def _how_altered(self, old: Match) -> str:
        if not (new := self.after(old)):
            return "removed"
        for verb in ("superseded", "amended"):
            if ids := [id_ for id_ in new.card[f"{verb}_by"] if id_ not in old.card[f"{verb}_by"]]:
                return f"{verb} by {some(ids)}"
        if new.status != old.status:
            return f"now {new.status}"
        return "reworded" if new.text.split() != old.text.split() else ""


def _workspace(
    change: Change, tree: CommitTree, overlay: dict[str, bytes], side: str, settings: Settings | None = None
) -> Workspace:
    workspace = Workspace(git=change.git, commit=CommitTree(change.git, tree.revision, overlay), settings=settings)
    # Each side has a cache of its own, or it would evict the index that the agents' hook uses.
    workspace.cache = Cache(os.path.join(change.git.directory, "charter-hook", f"audit-{side}"))
    # The lookup's cache is keyed by the settings, and watches only the files on disk.
    workspace.settings = Settings(workspace.settings.values | {"trees": (tree.revision, change.old.revision)})
    return workspace


def _outside_git(workspace: Workspace, charters: Sequence[str]) -> dict[str, bytes]:
    """Read the charters and settings that no commit can hold: those that git ignores, or that lie in a submodule."""
    files: dict[str, bytes] = {}
    with suppress(CharterError):
        targets = named_charters(workspace, charters)
        paths = [FILE_NAME, *(path for target in targets for path in (target.path, target.summary, target.lock))]
        ignored = workspace.git.ignored(paths) if workspace.git else set()
        for target in targets:
            if target.path in ignored or _is_in_submodule(workspace.root, target.path):
                files |= charter_files(workspace, target)
        files |= {path: content for path in ignored if (content := workspace.tree.read(path))}
    tracked = workspace.git.names("ls-files", "--cached") if workspace.git and files else []
    return {path: files[path] for path in files.keys() - tracked}


def _is_in_submodule(root: str, path: str) -> bool:
    folders = (path[:at] for at, sign in enumerate(f"{path}/") if sign == "/")
    return any(os.path.exists(os.path.join(root, folder, ".git")) for folder in folders)


def _may_alter_rules(new: Workspace, change: Change) -> bool:
    paths = [path for file in change.files for path in (file.path, file.old_path) if path]
    return touched_stems(new, paths) != set() or any(path.rpartition("/")[2] in TOOL_FILES for path in paths)


def _old_settings(old: Workspace, new: Workspace, change: Change, charters: Sequence[str]) -> Settings | None:
    """Return settings that read the new text as the old settings would, if the change makes any difference there.

    So settings that arrive with a change can add rules for it, but can't take any away.
    """
    moved = {target: _new_path(target.path, change) for target in binding_charters(old, charters)}
    items = [(path, _for_entries_that_remain(target, path, new)) for target, path in moved.items() if path]
    with suppress(CharterError):
        now = {target.path: target.options.values for target in binding_charters(new, charters)}
        if old.settings.exclude == new.settings.exclude and all(now.get(path) == own for path, own in items):
            return None
    listed = [{**own, "path": path, "line": 0} for path, own in items]
    translated = old.settings.translated | {path: translate_path(path) for path, _ in items}
    return Settings({"charters": listed, "exclude": old.settings.exclude, "translated": translated}) if listed else None


def _new_path(old: str, change: Change) -> str | None:
    """Find a charter in the new tree, where the change may have moved it."""
    if change.new.has(old) or change.new.under(old):
        return old
    for file in change.files:
        if file.old_path and f"{file.old_path}/".startswith(f"{old}/"):
            return file.path.removesuffix(file.old_path.removeprefix(old))
    return None


def _for_entries_that_remain(target: Target, path: str, new: Workspace) -> dict[str, Any]:
    """Return a charter's old settings, less those for entries that the change removes, which would be errors."""
    values = dict(target.options.values)
    if keys := values.keys() & {"corrections", "governs"}:
        plain = Options({key: value for key, value in values.items() if key not in keys})
        with suppress(CharterError):  # the lookup reports a charter that can't be read
            directory = Directory(read_target(new, Target(path, plain)).entries)
            values |= {key: {id_: said for id_, said in values[key].items() if directory.lookup(id_)} for key in keys}
    return values
