"""Tell whether a cached result is out of date from the times and sizes of its files, without reading them."""

from __future__ import annotations

import os
import time
from zlib import crc32

from charter_hook.charter.filenames import is_document, is_generated

TYPE_CHECKING = False
if TYPE_CHECKING:
    from charter_hook.repo.workspace import Workspace

    Stamp = tuple[int, ...]
    Watched = tuple[dict[str, Stamp], dict[str, tuple[Stamp, int]]]

_SECOND = 10**9


def _stamp(full_path: str) -> Stamp:
    try:
        facts = os.lstat(full_path)
    except OSError:
        return ()
    return facts.st_mtime_ns, facts.st_ctime_ns, facts.st_size, facts.st_ino


def _contents(folder: str) -> int:
    """Return a checksum of the names of a folder's subfolders, and of its files that could be charters."""
    try:
        with os.scandir(folder) as listing:
            names = [each.name for each in listing if each.is_dir() or _may_matter(each.name)]
    except OSError:
        return -1
    return crc32(os.fsencode("/".join(sorted(names))))


def _may_matter(name: str) -> bool:
    return is_document(name) or is_generated(name) or name in (".gitignore", ".adr-dir")


def is_unchanged(root: str, watched: Watched) -> bool:
    files, folders = watched
    root += os.sep
    # Saving any file touches its folder, so a touched folder gets a second look.
    return all(_stamp(path) == stamp for path, stamp in files.items()) and all(
        _stamp(root + path) == stamp or _contents(root + path) == contents
        for path, (stamp, contents) in folders.items()
    )


def staging_watch(workspace: Workspace) -> Watched:
    """Record the state of git's index file.

    It is kept apart, as most changes to it leave the list of files the same.
    """
    watch = Watch(workspace.root)
    if workspace.git:
        watch.file(os.path.join(workspace.git.directory, "index"))
    return watch.watched


class Watch:
    """Record the time and size of files and folders, for `is_unchanged` to compare later.

    Create it before reading them.
    """

    def __init__(self, root: str) -> None:
        self._root, self._started = root, time.time_ns()
        self.watched: Watched = ({}, {})

    def file(self, path: str) -> None:
        stamp = _stamp(full_path := os.path.join(self._root, path))
        self.watched[0][full_path] = (self._started,) if self._is_recent(stamp) else stamp

    def folder(self, path: str) -> None:
        full_path = os.path.join(self._root, path)
        contents, stamp = _contents(full_path), _stamp(full_path)
        self.watched[1][path] = ((self._started,), -2) if self._is_recent(stamp) else (stamp, contents)

    def _is_recent(self, stamp: Stamp) -> bool:
        """Say whether a file changed so recently that a second change could leave the same time.

        Such a time is not trusted.
        """
        for changed in stamp[:2]:
            tick = _SECOND // 50 if changed % (_SECOND // 100) else 2 * _SECOND
            if self._started - tick <= changed <= time.time_ns() + tick:
                return True
        return False
