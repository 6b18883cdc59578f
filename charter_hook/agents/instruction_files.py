"""Read files such as CLAUDE.md as an agent would: follow their symlinks, and their `@path` imports."""

from __future__ import annotations

import os
import posixpath
import re
from collections import Counter
from contextlib import suppress

from charter_hook.agents.marked_block import BOM, decoded, without_block
from charter_hook.errors import CharterError
from charter_hook.files import inside, read_bytes
from charter_hook.repo.git import literal
from charter_hook.repo.workspace import Workspace

_IMPORT = re.compile(
    r"^[ \t]*(?P<fence>```|~~~).*?(?:^[ \t]*(?P=fence)|\Z)|`[^`\n]*`|<!--.*?(?:-->|\Z)|(?<!\S)@(?P<path>[^\s#]+)",
    re.DOTALL | re.MULTILINE,
)
_DEEPEST_IMPORT = 5
_LINK_MODE, _LONGEST_LINK, _MOST_LINKS = "120000", 4096, 40


class FilesOnDisk:
    """Read files of the work tree by their path from the root, never following a link out of it."""

    def __init__(self, workspace: Workspace, *, follows_stubs: bool = True) -> None:
        """With `follows_stubs`, also follow a symlink that git checked out as a plain file, as on Windows."""
        self.workspace, self.root, self._follows_stubs = workspace, workspace.root, follows_stubs
        self._real: dict[str, str | None] = {}
        self._imports: dict[str, list[str]] = {}
        self._personal: dict[str, bool] = {}

    @property
    def asked_about(self) -> set[str]:
        """Return every path that was looked at so far, so that a cache can watch them for changes."""
        return {*self._real, *filter(None, self._real.values())}

    def real(self, path: str) -> str | None:
        """Return the path with its symlinks resolved, or None if it leads outside the work tree."""
        if path not in self._real:
            self._real[path] = None
            with suppress(CharterError):
                self._real[path] = self._past_stubs(inside(self.root, path))
        return self._real[path]

    def _past_stubs(self, path: str) -> str | None:
        for _ in range(_MOST_LINKS):
            parts = path.split("/")
            stubs = ((at, self._stub_target("/".join(parts[: at + 1]))) for at in range(len(parts)))
            if not (self._follows_stubs and (stub := next((each for each in stubs if each[1]), None))):
                return path
            at, target = stub
            path = inside(self.root, posixpath.join(*parts[:at], target, *parts[at + 1 :]))
        return None

    def _stub_target(self, path: str) -> str:
        git, target = self.workspace.git, (read_bytes(os.path.join(self.root, path), _LONGEST_LINK) or b"").strip()
        if git and target and b"\n" not in target:
            rows = git.names("ls-files", "--stage", "--", literal(path))
            if rows and rows[0].startswith(_LINK_MODE) and git.committed(":0", path) == target:
                return os.fsdecode(target)
        return ""

    def read(self, path: str) -> bytes | None:
        real = self.real(path)
        return read_bytes(os.path.join(self.root, real)) if real else None

    def exists(self, path: str) -> bool:
        return os.path.exists(os.path.join(self.root, self.real(path) or path))

    def is_personal(self, path: str) -> bool:
        """Say whether the file exists here but is not in git, so that teammates lack it."""
        if path not in self._personal:
            git = self.workspace.git
            self._personal[path] = bool(git and self.exists(path) and git.committed(":0", path) is None)
        return self._personal[path]

    def own_text(self, path: str) -> str:
        """Return the text of a file without our block: only what the user wrote."""
        return decoded(without_block(self.read(path), path), path).lstrip(BOM)

    def imported(self, path: str) -> list[str]:
        """Return the files that the user's `@path` lines import, at any depth.

        One that is imported twice is listed twice.
        """
        arrivals: Counter[str] = Counter()
        chains: list[tuple[str, ...]] = [(path,)]
        for chain in chains:
            for found in self._named_in(chain[-1]) if len(chain) <= _DEEPEST_IMPORT else ():
                # Files that import each other have more routes than could ever be followed.
                if found not in chain and arrivals[found] < 2:
                    arrivals[found] += 1
                    chains.append((*chain, found))
        return [chain[-1] for chain in chains[1:]]

    def _named_in(self, path: str) -> list[str]:
        if path not in self._imports:
            named = (match["path"] for match in _IMPORT.finditer(self.own_text(path)) if match["path"])
            paths = (self.real(posixpath.join(posixpath.dirname(path), name)) for name in named)
            self._imports[path] = [found for found in dict.fromkeys(paths) if found]
        return self._imports[path]
