"""When each agent's hook last answered: the time of a file, which costs an event one system call."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from charter_hook.cache import Cache


def note_answer(cache: Cache, agent: str) -> None:
    try:
        os.utime(cache.path("answered", agent) or "")
    except OSError:
        cache.put("answered", agent, None)


def last_answered(cache: Cache, agent: str) -> float | None:
    try:
        return os.path.getmtime(cache.path("answered", agent) or "")
    except OSError:
        return None
