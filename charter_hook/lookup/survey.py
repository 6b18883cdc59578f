"""The slow path: finds the charters, reads those that changed, and notes what to watch until next time."""

from __future__ import annotations

import os
from collections import Counter
from contextlib import suppress
from hashlib import blake2b

from charter_hook.cache import BUILD
from charter_hook.errors import CharterError, NoEntries
from charter_hook.lookup.assembly import build
from charter_hook.lookup.watch import Watch
from charter_hook.repo.discovery import Target, named_charters
from charter_hook.repo.globs import is_glob

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any

    from charter_hook.repo.workspace import Workspace

    Veto = Callable[[list[Target], list[Target]], None]  # gets all the charters and the unread ones, and may raise

_MOST_FOLDERS = 200  # watched for a new charter. One that lies deeper is found once it is staged.
_BROAD = 30  # files, above which naming a folder says little about any of them


class Survey:
    def __init__(self, workspace: Workspace, typed: Sequence[str]) -> None:
        self._workspace, self._watch = workspace, Watch(workspace.root)
        self._errors: list[CharterError] = []
        self.rules: dict[str, list[dict[str, Any]]] = {}  # of the charters that were loaded along the way
        self._git_index: object = None
        if workspace.git:
            self._git_index = self._watch.file(os.path.join(workspace.git.directory, "index"))
            self._watch.file(os.path.join(workspace.git.directory, "info", "exclude"))
            self._watch.file(".gitignore")
        self._paths = workspace.tree.paths()
        self._sizes = _folder_sizes(self._paths)
        self._states = {target: self._state(target) for target in self._targets(typed)}
        self._watch_top_folders()

    def finish(self, name: str, *, afresh: bool, veto: Veto | None) -> tuple[dict[str, Any], dict[str, Any]]:
        """What was found, and the index of it."""
        cache, charters = self._workspace.cache, [(target.path, state) for target, state in self._states.items()]
        if afresh or not (built := cache.get("index", name, charters)):
            stored = {target: cache.get("digest", target.path, state) for target, state in self._states.items()}
            if veto:
                veto(list(stored), [target for target, digest in stored.items() if not digest])
            digests = [self._digest(target, digest) for target, digest in stored.items()]
            built = build(digests) | {"errors": [error for digest in digests for error in digest["errors"]]}
            cache.put("index", name, built, charters)
        vague = self._vague(built["mentions"].split("\n"))
        return {
            "charters": charters,
            "watched": self._watch.watched,
            "vague": vague,
            "errors": _plain(self._errors),
        }, built

    def _targets(self, typed: Sequence[str]) -> list[Target]:
        workspace = self._workspace
        try:
            return named_charters(workspace, typed)
        except CharterError as error:
            if typed:
                raise
            self._errors.append(error)
        found = []  # one wrong path in the settings must not silence the other charters
        for path in (own["path"] for own in workspace.settings.charters or [] if not is_glob(own["path"])):
            self._watch.file(path)
            with suppress(CharterError):
                found += named_charters(workspace, [os.path.join(workspace.root, path)])
        return found

    def _state(self, target: Target) -> str:
        """Watch the charter's files, and give a digest of all that its rules depend on."""
        tree = self._workspace.tree
        files = [target.path] if tree.has(target.path) else tree.under(target.path)
        stamps = [self._watch.file(path) for path in files]
        hidden = None if all(stamps) else self._git_index  # by a sparse checkout
        stamps += [self._watch.file(target.summary), self._watch.file(target.lock)]
        for folder in _folder_sizes(files):
            self._watch.folder(folder)
        facts = (BUILD, files, stamps, hidden, target.options.values, target.certain)
        return blake2b(ascii(facts).encode(), digest_size=16).hexdigest()

    def _watch_top_folders(self) -> None:
        folders = [""]
        for folder in folders:  # the list grows as it is read, shallowest first
            self._watch.folder(folder)
            with suppress(OSError), os.scandir(os.path.join(self._workspace.root, folder)) as listing:
                for each in listing:
                    if len(folders) < _MOST_FOLDERS and each.is_dir(follow_symlinks=False):
                        # One that git lists nothing in is ignored, or is new and still empty.
                        if (path := f"{folder}{each.name}/") in self._sizes or _is_bare(each.path):
                            folders.append(path)

    def _digest(self, target: Target, digest: dict[str, Any] | None) -> dict[str, Any]:
        cache, state = self._workspace.cache, self._states[target]
        if not digest:
            cache.put("digest", target.path, digest := self._read(target), state)
        cache.put("rules", target.path, digest["rules"], state)
        self.rules[target.path] = digest["rules"]
        return digest

    def _read(self, target: Target) -> dict[str, Any]:
        from charter_hook.job import Job
        from charter_hook.lookup.digest import Digest

        parts = ("rules", "terms", "names", "globs", "links", "common")
        try:
            digest = Digest(Job(self._workspace, target))
            return {part: getattr(digest, part) for part in parts} | {"errors": _plain(digest.errors)}
        except CharterError as error:
            errors = [error] if target.certain or not isinstance(error, NoEntries) else []
        except OSError as error:
            errors = [CharterError(error.strerror or str(error), "Check its permissions.", path=target.path)]
        return {part: [] for part in parts} | {"errors": _plain(errors)}

    def _vague(self, mentions: Iterable[str]) -> set[str]:
        """The names that several files share, such as index.ts, and the folders that hold many."""
        wanted, counts = set(mentions), Counter[str]()
        last_names = {place.rpartition("/")[2] for place in wanted}
        files = dict.fromkeys((path for path in self._paths if path.rpartition("/")[2] in last_names), 1)
        for path, size in (files | self._sizes).items():
            for tail in (path[at:] for at in range(len(path)) if not at or path[at - 1] == "/"):
                if tail in wanted:
                    counts[tail] += size
        return {place for place, count in counts.items() if count > (_BROAD if place.endswith("/") else 1)}


def _folder_sizes(paths: Iterable[str]) -> dict[str, int]:
    """How many files each folder holds at any depth. Its name ends in a slash."""
    sizes = Counter[str]()
    for folder, count in Counter(path[: path.rfind("/") + 1] for path in paths).items():
        while folder:
            sizes[folder] += count
            folder = folder[: folder.rfind("/", 0, -1) + 1]
    return sizes


def _is_bare(folder: str) -> bool:
    with suppress(OSError), os.scandir(folder) as listing:
        inner = [each.is_dir() for each, _ in zip(listing, range(4), strict=False)]
        return len(inner) < 4 and all(inner)
    return False


def _plain(errors: Iterable[CharterError]) -> list[tuple[str, str, str, int]]:
    return [(error.cause, error.remedy, error.path, error.line) for error in errors]
