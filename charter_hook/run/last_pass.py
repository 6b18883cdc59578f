"""Remembers a `check` that passed, with the content of all that it read, so that a repeat need not parse."""

from __future__ import annotations

import os
from hashlib import blake2b

from charter_hook.cache import BUILD
from charter_hook.errors import CharterError
from charter_hook.files import inside, read_bytes
from charter_hook.repo.discovery import Target, charter_files
from charter_hook.repo.workspace import Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence


class LastPass:
    def __init__(self, workspace: Workspace, targets: Sequence[Target], question: str) -> None:
        """`question` holds whatever else decides the answer. Make this before the check reads anything."""
        self._workspace, self._name = workspace, "\0".join(target.path for target in targets)
        try:
            contents = [(t.certain, t.options.values, self._contents(t)) for t in targets]
        except CharterError:
            contents = None  # the check itself will report it
        index = os.path.join(workspace.git.directory, "index") if workspace.git else ""
        self._index = os.stat(index).st_mtime_ns if os.path.exists(index) else 0
        self._key = contents and (BUILD, question, workspace.settings.values, contents)

    def outcome(self) -> tuple[str, list[str]] | None:
        """The answer and the warnings."""
        if not (self._key and (stored := self._workspace.cache.get("passed", self._name, self._key))):
            return None
        answer, warnings, also_read, index = stored
        holds = also_read == self._digests(also_read) and index in (None, self._index)
        return (answer, warnings) if holds else None

    def remember(self, answer: str, warnings: list[str], also_read: Iterable[str], *, until_staging: bool) -> None:
        if self._key:
            stored = (answer, warnings, self._digests(also_read), self._index if until_staging else None)
            self._workspace.cache.put("passed", self._name, stored, self._key)

    def _contents(self, target: Target) -> dict[str, bytes | None]:
        files = charter_files(self._workspace, target)
        generated = {path: self._workspace.tree.read(path) for path in (target.summary, target.lock)}
        return {path: _digest(content) for path, content in (files | generated).items()}

    def _digests(self, paths: Iterable[str]) -> dict[str, tuple[str, bytes | None]]:
        root, digests = self._workspace.root, {}
        for path in paths:
            try:
                real = inside(root, path)
            except CharterError:
                real = ""
            digests[path] = real, _digest(read_bytes(os.path.join(root, real)))
        return digests


def _digest(content: bytes | None) -> bytes | None:
    return None if content is None else blake2b(content, digest_size=16).digest()
