"""Read a repository's files from the work tree, from git's index or from a commit, through the same methods."""

from __future__ import annotations

import os
import stat
from bisect import bisect_left
from zlib import crc32

from charter_hook.charter.filenames import MAX_BYTES, is_record, looks_numbered
from charter_hook.errors import CharterError
from charter_hook.files import inside, read_bytes
from charter_hook.repo.git import Git, literal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

PLAIN_MODES = ("100644", "100755")
_SUBMODULE_MODE = "160000"


def too_large(path: str, size: int) -> CharterError:
    cause = f"{size / 1e6:.1f} MB, and the limit is {MAX_BYTES // 10**6} MB"
    return CharterError(cause, "Split it into several charters, or list it under `exclude`.", path=path)


def _starting_with(ordered: Sequence[str], prefix: str) -> list[str]:
    start = end = bisect_left(ordered, prefix)
    while end < len(ordered) and ordered[end].startswith(prefix):
        end += 1
    return list(ordered[start:end])


class StagedTree:
    """The files as git will commit them. After `git add -p`, they differ from those on disk."""

    def __init__(self, git: Git) -> None:
        self.git = git
        self._objects: dict[str, str] | None = None
        self._ordered: list[str] = []
        self._submodules: tuple[str, ...] = ()  # each ends in a slash. The index has none of their files.

    def _on_disk(self, path: str) -> WorkTree | None:
        """Return the work tree if the path lies in a submodule."""
        return WorkTree(self.git.root, self.git) if self.objects and f"{path}/".startswith(self._submodules) else None

    @property
    def objects(self) -> dict[str, str]:
        """The id of each plain file's blob, by its path."""
        if self._objects is None:
            self._objects = self._list()
        return self._objects

    def _list(self) -> dict[str, str]:
        rows = [row.split("\t", 1) for row in self.git.names("ls-files", "--stage")]
        self._submodules = tuple(f"{path}/" for facts, path in rows if facts.startswith(_SUBMODULE_MODE))
        return {path: facts.split()[1] for facts, path in rows if facts.startswith(PLAIN_MODES)}

    def paths(self) -> list[str]:
        return list(self.objects)

    def has(self, path: str) -> bool:
        return path in self.objects or bool((disk := self._on_disk(path)) and disk.has(path))

    def under(self, folder: str) -> list[str]:
        return disk.under(folder) if (disk := self._on_disk(folder)) else self.starting(f"{folder}/")

    def starting(self, prefix: str) -> list[str]:
        self._ordered = self._ordered or sorted(self.objects)
        return _starting_with(self._ordered, prefix)

    def read(self, path: str) -> bytes | None:
        return self.read_all(path, [path])[path] if self.has(path) else None

    def read_all(self, name: str, paths: Sequence[str]) -> dict[str, bytes]:
        if paths and (disk := self._on_disk(paths[0])):
            return disk.read_all(name, paths)
        objects = {path: self.objects[path] for path in paths}
        if (size := sum(self.git.sizes(list(objects.values())))) > MAX_BYTES:
            raise too_large(name, size)
        texts = self.git.texts(objects)
        if (size := sum(map(len, texts.values()))) > MAX_BYTES:  # a small blob may be an LFS pointer
            raise too_large(name, size)
        return texts

    def read_hidden(self, name: str, paths: Sequence[str]) -> dict[str, bytes]:
        """Read files that a sparse checkout hides. A partial clone fetches them all at once only for a diff."""
        empty = self.git.empty_tree()
        if self.git.maybe("diff", "--cached", "--shortstat", "--no-ext-diff", empty, "--", literal(name)) is None:
            remedy = f"Run `git sparse-checkout add {os.path.commonpath([os.path.dirname(path) for path in paths])}`."
            raise CharterError(
                "this partial clone has not fetched it, as it is outside the checkout", remedy, path=name
            )
        return self.read_all(name, paths)


class CommitTree(StagedTree):
    """The files of a commit, or of a tree object. A revision that does not exist, like an unborn HEAD, has none."""

    def __init__(self, git: Git, revision: str, overlay: Mapping[str, bytes] | None = None) -> None:
        """`overlay` holds files that are added to the commit's own, or replace them."""
        super().__init__(git)
        self.revision, self._overlay = revision, overlay or {}

    def _list(self) -> dict[str, str]:
        listing = os.fsdecode(self.git.maybe("ls-tree", "-r", "-z", "--end-of-options", self.revision) or b"")
        rows = (row.split("\t", 1) for row in listing.split("\0")[:-1])
        own = {path: facts.split()[2] for facts, path in rows if facts.startswith(PLAIN_MODES)}
        return own | dict.fromkeys(self._overlay, "")

    def read_all(self, name: str, paths: Sequence[str]) -> dict[str, bytes]:
        stored = super().read_all(name, [path for path in paths if path not in self._overlay])
        return {path: stored[path] if path in stored else self._overlay[path] for path in paths}

    def links_in(self, folder: str) -> list[str]:
        """List no symbolic links: they only give notices, which nobody asks of a commit."""
        return []

    def listing_checksum(self) -> None:
        """Give no checksum, so that a cached list of files is never taken for this commit's."""


class WorkTree:
    """The files on disk that git tracks or would add.

    Those that a sparse checkout leaves out are read from the index.
    """

    def __init__(self, root: str, git: Git | None) -> None:
        self.root, self.git = root, git
        self._index = StagedTree(git) if git else None
        self._listing: dict[str, bool] | None = None  # each path, and whether a sparse checkout hides it
        self._hidden: dict[str, bool] = {}
        self._ordered: list[str] = []

    def _list(self, folder: str = "") -> dict[str, bool]:
        if not self.git:
            return dict.fromkeys(self._walk(folder), False)
        scope = ("--", literal(folder)) if folder else ()
        rows = self.git.names("ls-files", "-t", "--cached", "--others", "--exclude-standard", *scope)
        return {row[2:]: row[0] == "S" for row in rows}

    def _walk(self, folder: str) -> list[str]:
        found = []
        for parent, folders, names in os.walk(os.path.join(self.root, folder)):
            folders[:] = [name for name in folders if not name.startswith(".") and name != "node_modules"]
            found += [os.path.relpath(os.path.join(parent, name), self.root).replace(os.sep, "/") for name in names]
        return sorted(found)

    def paths(self) -> list[str]:
        """List the files that git knows. Some may have been deleted since, which `has` tells."""
        if self._listing is None:
            self._listing = self._list()
            self._hidden |= self._listing
        return list(self._listing)

    def listing_checksum(self) -> int | None:
        """Return a checksum of the list of files, or None in a sparse checkout, where the index supplies content."""
        paths = self.paths()
        return None if any(self._hidden.values()) else crc32(os.fsencode("\0".join(sorted(paths))))

    def has(self, path: str) -> bool:
        try:
            return stat.S_ISREG(os.lstat(os.path.join(self.root, path)).st_mode)
        except (OSError, ValueError):
            return self._hidden.get(path, False)

    def _is_hidden(self, path: str) -> bool:
        return self._hidden.get(path, False) and not os.path.lexists(os.path.join(self.root, path))

    def under(self, folder: str) -> list[str]:
        if self._listing is not None:
            listed = self.starting(f"{folder}/")
        else:
            self._hidden |= (found := self._list(folder))
            listed = sorted(path for path in found if path != folder)
        # A folder that git ignores, or a submodule, is still a charter if the user names it.
        return [path for path in listed or self._walk(folder) if is_record(path) and self.has(path)]

    def starting(self, prefix: str) -> list[str]:
        self._ordered = self._ordered or sorted(self.paths())
        return _starting_with(self._ordered, prefix)

    def links_in(self, folder: str) -> list[str]:
        """List the symbolic links in a folder that are named like numbered records."""
        full = os.path.join(self.root, folder)
        found = (name for name in os.listdir(full) if looks_numbered(name)) if os.path.isdir(full) else ()
        return sorted(f"{folder}/{name}" for name in found if is_record(name) and os.path.islink(f"{full}/{name}"))

    def read(self, path: str) -> bytes | None:
        return self.read_all(path, [path])[path] if self.has(path) else None

    def read_all(self, name: str, paths: Sequence[str]) -> dict[str, bytes]:
        hidden = [path for path in paths if self._is_hidden(path)]
        contents = self._index.read_hidden(name, hidden) if self._index and hidden else {}
        for folder in {path.rpartition("/")[0] for path in paths} - {""}:
            inside(self.root, folder)
        present = {path: os.path.join(self.root, path) for path in paths if path not in contents}
        if (size := sum(map(os.path.getsize, present.values()))) > MAX_BYTES:
            raise too_large(name, size)
        return contents | {path: read_bytes(full) or b"" for path, full in present.items()}
