"""A settings file as it was before `init`. Its text can't tell whether an empty `{}` was there before we filled it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from charter_hook.errors import CharterError
from charter_hook.repo.git import Git, literal
from charter_hook.repo.workspace import Workspace

_MOST_VERSIONS = 50


def original(
    workspace: Workspace, kind: str, path: str, stripped: bytes | None, round_trip: Callable[[bytes], bytes | None]
) -> bytes | None:
    """`stripped` is the file less our part, and `round_trip` adds that part to a version and takes it out again.

    `init` noted the original in the cache, under `kind`. In a teammate's clone, or without the cache, git has it.
    """
    noted: bytes | None = workspace.cache.get(kind, path, stripped)
    if noted is not None:
        return noted
    if workspace.git and (earlier := _last_without_us(workspace.git, path)) is not None:
        with suppress(CharterError):  # it was not valid then
            if round_trip(earlier) == stripped:
                return earlier
    return stripped


def _last_without_us(git: Git, path: str) -> bytes | None:
    commits = git.maybe("rev-list", f"--max-count={_MOST_VERSIONS}", "HEAD", "--", literal(path)) or b""
    for revision in (":0", *commits.decode().split()):
        content = git.maybe("cat-file", "--filters", f"{revision}:{path}")
        if content is None or b"charter-hook" not in content:
            return content
    return None
