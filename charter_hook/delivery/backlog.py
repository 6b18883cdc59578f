"""More unread charters than an agent should wait for: the nearest are read now, and the rest in the background."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress

from charter_hook.errors import CharterError
from charter_hook.lookup.evidence import depth_above
from charter_hook.repo.discovery import Target, charter_files
from charter_hook.repo.workspace import Workspace

_MOST_UNREAD = 400_000  # bytes; reading them takes about a second
_MOST_NEAREST, _ALWAYS_ROOM = 150_000, 30_000
_ON_WINDOWS = ("CREATE_NO_WINDOW", "CREATE_NEW_PROCESS_GROUP", "BELOW_NORMAL_PRIORITY_CLASS")
_PATIENCE = 180  # seconds


def is_backlog(workspace: Workspace, unread: Sequence[Target]) -> bool:
    """Not where the background is of no help: the cache can't be written, or its process never finished."""
    if len(unread) < 2 or sum(len(_text(workspace, target)) for target in unread) <= _MOST_UNREAD:
        return False
    if not workspace.cache.get("backlog", ""):
        workspace.cache.put("backlog", "", time.time())
    since = workspace.cache.get("backlog", "")
    return bool(since) and 0 <= time.time() - since < _PATIENCE


def nearest(workspace: Workspace, targets: Sequence[Target], paths: Sequence[str]) -> list[Target]:
    """At least one: first those closest above the paths, then those that spell out most of one."""
    texts = {target: _text(workspace, target) for target in targets}
    places = {os.fsencode(path.rsplit("/", cuts)[0]) for path in paths for cuts in range(path.count("/") + 1)}

    def nearness(target: Target) -> tuple[int, int]:
        depth = max(depth_above(target.path, path) for path in paths)
        return depth, max((len(place) for place in places if place in texts[target]), default=0)

    first, *others = sorted(targets, key=nearness, reverse=True)
    chosen, room = [first], max(_MOST_NEAREST - len(texts[first]), _ALWAYS_ROOM)
    for target in others:
        if len(texts[target]) <= room:
            chosen.append(target)
            room -= len(texts[target])
    return chosen


def catch_up(workspace: Workspace) -> None:
    with suppress(OSError):  # the agent is told to run a command that reads them all
        subprocess.Popen(
            [sys.executable, "-P", "-m", "charter_hook.delivery.catching_up", workspace.root],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=sum(getattr(subprocess, flag, 0) for flag in _ON_WINDOWS),
        )


def _text(workspace: Workspace, target: Target) -> bytes:
    try:
        return b"".join(charter_files(workspace, target).values())
    except (CharterError, OSError):
        return b""
