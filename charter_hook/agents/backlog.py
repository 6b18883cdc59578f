"""More unread charters than an agent should wait for: the nearest are read now, and the rest in the background."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress

from charter_hook.discovery import Target, charter_files
from charter_hook.errors import CharterError
from charter_hook.governs.evidence import home_of
from charter_hook.workspace import Workspace

_MOST_UNREAD = 400_000  # bytes; reading them takes about a second
_MOST_NEAREST = 150_000


def is_backlog(workspace: Workspace, unread: Sequence[Target]) -> bool:
    return len(unread) > 1 and sum(len(_text(workspace, target)) for target in unread) > _MOST_UNREAD


def nearest(workspace: Workspace, targets: Sequence[Target], paths: Sequence[str]) -> list[Target]:
    """At least one: first those closest above the paths, then those that spell out most of one."""
    texts = {target: _text(workspace, target) for target in targets}
    places = {os.fsencode(path.rsplit("/", cuts)[0]) for path in paths for cuts in range(path.count("/") + 1)}

    def nearness(target: Target) -> tuple[int, int]:
        home = home_of(target.path)
        depth = len(home) if any(path.startswith(home) for path in paths) else -1
        return depth, max((len(place) for place in places if place in texts[target]), default=0)

    first, *others = sorted(targets, key=nearness, reverse=True)
    room = _MOST_NEAREST - len(texts[first])
    return [first, *(target for target in others if (room := room - len(texts[target])) >= 0)]


def catch_up(workspace: Workspace) -> None:
    with suppress(OSError):  # the agent is told to run a command that reads them all
        subprocess.Popen(
            [sys.executable, "-P", "-m", "charter_hook.agents.catching_up", workspace.root],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )


def _text(workspace: Workspace, target: Target) -> bytes:
    try:
        return b"".join(charter_files(workspace, target).values())
    except (CharterError, OSError):
        return b""
