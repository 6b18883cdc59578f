"""Open a repository for a command: its root, its settings, its files and its cache."""

from __future__ import annotations

import os
import re

from charter_hook import __version__
from charter_hook.cache import Cache, checksum
from charter_hook.errors import CharterError
from charter_hook.files import inside, read_bytes
from charter_hook.repo.git import Git, find_git
from charter_hook.repo.trees import CommitTree, StagedTree, WorkTree
from charter_hook.settings import FILE_NAME, Settings

_LARGEST_SETTINGS = 1_000_000


class Workspace:
    def __init__(
        self,
        *,
        staged: bool = False,
        start: str = os.curdir,
        git: Git | None = None,
        commit: CommitTree | None = None,
        settings: Settings | None = None,
    ) -> None:
        """Open the repository around `start`, or that of `git`.

        Given `commit`, every file is read from there and none from disk. Given `settings`, their file is not read.
        """
        self.git: Git | None = git or find_git(start)
        if staged and not self.git:
            raise CharterError("--staged needs a git repository", "Run it inside one, or leave the flag out.")
        self.root = self.git.root if self.git else os.path.realpath(start)
        self.work_tree: WorkTree | CommitTree = commit or WorkTree(self.root, self.git)
        self.tree: WorkTree | StagedTree = StagedTree(self.git) if staged and self.git else self.work_tree
        self.staged = staged
        self.cache = Cache(self.git.directory if self.git else None)
        self._submodules: list[str] | None = None
        self.settings = settings or self._read_settings()

    @property
    def records(self) -> Cache:
        """Where we note the text that we last wrote, so as to recognise a hand edit.

        Outside git it is in the user's cache folder.
        """
        home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        return self.cache if self.git else Cache(os.path.join(home, "charter-hook", checksum(self.root)))

    def _read_settings(self) -> Settings:
        real = inside(self.root, FILE_NAME)
        content = self.git.maybe("cat-file", "--filters", f":0:{real}") if self.staged and self.git else None
        if isinstance(self.tree, CommitTree):
            if (content := self.tree.read(real)) is None:
                return Settings({})
        elif content is None:  # settings that were never added to git still hold for their owner's commits
            content = read_bytes(os.path.join(self.root, real), _LARGEST_SETTINGS + 1)
        if content is None:
            if os.path.exists(os.path.join(self.root, misnamed := FILE_NAME.replace(".yaml", ".yml"))):
                raise CharterError("settings are not read from this name", f"Rename it to {FILE_NAME}.", path=misnamed)
            return Settings({})
        if len(content) > _LARGEST_SETTINGS:
            raise CharterError("the settings are over 1 MB", "Shorten them.", path=FILE_NAME)
        if (values := self.cache.get("settings", "", (__version__, content))) is None:
            from charter_hook.repo.globs import translate
            from charter_hook.repo.settings_file import parse_settings

            values = parse_settings(content)
            globs = [*values.get("exclude", []), *(charter["path"] for charter in values.get("charters", []))]
            values["translated"] = {glob: translate(glob) for glob in globs}
            self.cache.put("settings", "", values, (__version__, content))
        return Settings(values)

    def submodule_of(self, path: str) -> str | None:
        """Return the submodule that is at this path or holds it."""
        if self._submodules is None:
            listed = os.fsdecode(self.work_tree.read(".gitmodules") or b"")
            self._submodules = re.findall(r'(?m)^\s*path\s*=\s*"?(.+?)/?"?\s*$', listed) if listed else []
        return next((folder for folder in self._submodules if f"{path}/".startswith(f"{folder}/")), None)

    def relative(self, typed: str) -> str:
        """Turn a path as the user typed it, in any directory, into a path from the root."""
        try:
            return inside(self.root, os.path.abspath(typed))
        except CharterError as error:
            error.path = typed
            raise
