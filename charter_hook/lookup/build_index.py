"""Rebuild the search index when its cache is out of date: find the charters, and read those that changed."""

from __future__ import annotations

import marshal
import os
from collections import Counter
from contextlib import suppress
from hashlib import blake2b

from charter_hook.cache import BUILD, BULK, Cache, Shelf
from charter_hook.charter.filenames import PIN, SUMMARY, depth_above
from charter_hook.errors import CharterError
from charter_hook.files import as_text
from charter_hook.lookup.join_indexes import MENTIONS, assemble
from charter_hook.lookup.watch import Watch, staging_watch
from charter_hook.repo.discovery import binding_charters, named_charters, other_inputs, own_charters, tool_files
from charter_hook.repo.globs import is_glob
from charter_hook.repo.targets import Target, charter_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from typing import Any

    from charter_hook.repo.workspace import Workspace

MOST_UNREAD = 400_000  # bytes of charters that one hook event reads, beyond those of its own files; about a second
_MOST_FOLDERS = 200  # checked for a new charter on every lookup. One that lies deeper is found once it is staged.
_BROAD = 30  # files, above which naming a folder says little about any of them
_CANONICAL = 2  # the last version of `marshal` that spells equal values alike
_BARE = 4  # a folder that holds fewer things than this, and only folders, may be about to get a charter


class IndexBuilder:
    """Find the charters and start to watch their files. `finish` then builds the index."""

    def __init__(self, workspace: Workspace, typed: Sequence[str]) -> None:
        self._workspace, self._watch = workspace, Watch(workspace.root)
        self._errors: list[CharterError] = []
        self.cards: dict[str, bytes] = {}  # of the charters that were read along the way
        self._staging = staging_watch(workspace)
        if workspace.git:
            self._watch.file(os.path.join(workspace.git.directory, "info", "exclude"))
            self._watch.file(".gitignore")
        self._paths = workspace.tree.paths()
        self._sizes = _folder_sizes(self._paths)
        self._bytes: dict[Target, int] = {}
        self._keys = {target: self._key(target) for target in self._targets(typed)}
        self._watch_top_folders()

    def finish(self, name: str, near: Sequence[str], *, afresh: bool) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return a record of the charters found and the files to watch for changes, and the index itself.

        A hook passes the paths that it is working `near`. Charters far from those may then be left for a later event.
        """
        cache, charters = self._workspace.cache, [(target.path, key) for target, key in self._keys.items()]
        if afresh or not (built := cache.get("index", name, charters)):
            digests = self._digests(near)
            charters = [(target.path, key) for target, key in self._keys.items() if target in digests]
            built = assemble([digests[target] for target in self._keys if target in digests])
            cache.put("index", name, built, charters)
        read = {path for path, _ in charters}
        return {
            "charters": charters,
            "unread": [target.path for target in self._keys if target.path not in read],
            "orphans": self._orphans(),
            "watched": self._watch.watched,
            "staging": self._staging,
            "listing": self._workspace.work_tree.listing_checksum(),
            "vague": self._vague(str(Shelf(built[BULK])[MENTIONS], "utf-8").split("\n")),
            "errors": [error.as_json() for error in self._errors],
        }, built

    def _targets(self, typed: Sequence[str]) -> list[Target]:
        workspace = self._workspace
        try:
            for path in tool_files(workspace):
                self._watch.file(path)
            return binding_charters(workspace, typed)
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

    def _key(self, target: Target) -> str:
        """Start to watch the charter's files, and return a hash that changes whenever its part of the index would."""
        tree = self._workspace.tree
        paths = [target.path] if tree.has(target.path) else tree.under(target.path)
        if target.name:  # any local log may come to supersede one of its entries
            own = (log.path for log in own_charters(self._workspace))
            paths += [
                target.stem + PIN,
                *(file for log in own for file in ([log] if tree.has(log) else tree.under(log))),
            ]
        for path in (*paths, target.summary, target.lock):
            self._watch.file(path)
        for folder in _folder_sizes(paths):
            self._watch.folder(folder)
        try:
            files = charter_files(self._workspace, target) | other_inputs(self._workspace, target)
            generated = [as_text(tree.read(path)) for path in (target.summary, target.lock)]
        except (CharterError, OSError) as error:  # its digest will say so
            files, generated = {str(error): b""}, []
        self._bytes[target] = sum(map(len, files.values()))
        return digest_key(target, files, generated)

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

    def _digests(self, near: Sequence[str]) -> dict[Target, dict[str, Any]]:
        cache, digests, spent, is_kept = self._workspace.cache, {}, 0, False
        depths = {target: max((depth_above(target.path, path) for path in near), default=0) for target in self._keys}
        for target in sorted(depths, key=lambda target: (-depths[target], self._bytes[target])):
            key = self._keys[target]
            if not (digest := kept_digest(cache, target, key)):
                # Where nothing is kept, a later event would get no further than this one.
                if depths[target] < 0 and is_kept and spent + self._bytes[target] > MOST_UNREAD:
                    continue
                from charter_hook.lookup.charter_index import digest_of

                digest, self.cards[target.path] = digest_of(self._workspace, target)
                is_kept = keep_digest(cache, target, key, digest, self.cards[target.path])
                spent += self._bytes[target]
            digests[target] = digest
        return digests

    def _orphans(self) -> list[str]:
        """Return the summary files whose charter no longer exists."""
        owned = {target.summary for target in self._keys}
        if all(path in owned for path in self._paths if path.endswith(SUMMARY)):
            return []

        from charter_hook.job import orphans

        return [path for path in orphans(self._workspace) if path.endswith(SUMMARY)]

    def _vague(self, mentions: Iterable[str]) -> set[str]:
        """Pick the paths in entries that identify no one file: shared names such as index.ts, and large folders."""
        wanted, counts = set(mentions), Counter[str]()
        last_names = {place.rpartition("/")[2] for place in wanted}
        files = dict.fromkeys((path for path in self._paths if path.rpartition("/")[2] in last_names), 1)
        for path, size in (files | self._sizes).items():
            for tail in (path[at:] for at in range(len(path)) if not at or path[at - 1] == "/"):
                if tail in wanted:
                    counts[tail] += size
        return {place for place, count in counts.items() if count > (_BROAD if place.endswith("/") else 1)}


def digest_key(target: Target, files: Mapping[str, bytes], generated: Sequence[str | None]) -> str:
    """Hash everything that one charter's index is built from.

    `generated` holds the text of its summary and its lock.
    """
    sizes = {path: len(content) for path, content in files.items()}
    is_chosen = target.is_chosen or all(generated)  # as it will be once discovery sees the two
    facts = marshal.dumps((BUILD, sizes, ascii(target.options.values), is_chosen, [*generated]), _CANONICAL)
    return blake2b(b"".join([facts, *files.values()]), digest_size=16).hexdigest()


def kept_digest(cache: Cache, target: Target, key: str) -> Any:
    return cache.get("cards", target.path, key) and cache.get("digest", target.path, key)


def keep_digest(cache: Cache, target: Target, key: str, digest: dict[str, Any], cards: bytes) -> bool:
    cache.put("cards", target.path, {BULK: cards}, key)
    return cache.put("digest", target.path, digest, key)


def _folder_sizes(paths: Iterable[str]) -> dict[str, int]:
    """Count the files under each folder, at any depth. Folder names end in a slash."""
    sizes = Counter[str]()
    for folder, count in Counter(path[: path.rfind("/") + 1] for path in paths).items():
        while folder:
            sizes[folder] += count
            folder = folder[: folder.rfind("/", 0, -1) + 1]
    return sizes


def _is_bare(folder: str) -> bool:
    with suppress(OSError), os.scandir(folder) as listing:
        inner = [each.is_dir() for each, _ in zip(listing, range(_BARE), strict=False)]
        return len(inner) < _BARE and all(inner)
    return False
