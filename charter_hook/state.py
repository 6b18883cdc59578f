"""Store what `doctor` needs to know of this clone: what `init` was told to leave out, and when each hook last ran."""

from __future__ import annotations

import os
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from charter_hook.cache import Cache
    from charter_hook.repo.workspace import Workspace

# Each is a key in git's config, where a choice outlasts the caches and holds in every worktree.
AGENTS, GIT_HOOK = "charter-hook.noAgents", "charter-hook.noGitHook"


def note_omission(workspace: Workspace, part: str, flags: str) -> None:
    """Record that `init` left a part out, and by which flags, such as `--no-git-hook`. Empty flags clear the record."""
    if workspace.git:
        workspace.git.set_local(part, flags)


def omitted_by(workspace: Workspace, part: str) -> str:
    return workspace.git.local(part) if workspace.git else ""


def note_answer(cache: Cache, agent: str) -> None:
    """Record that an agent's hook ran just now. It only touches a file, which costs one system call."""
    try:
        os.utime(cache.path("answered", agent) or "")
    except OSError:
        cache.put("answered", agent, None)


def last_answered(cache: Cache, agent: str) -> float | None:
    try:
        return os.path.getmtime(cache.path("answered", agent) or "")
    except OSError:
        return None


def note_review(cache: Cache, outcome: str) -> None:
    cache.put("reviewed", "", (time.time(), outcome))


def last_review(cache: Cache) -> tuple[float | None, str | None]:
    """Return when a turn was last reviewed, and with what outcome."""
    return cache.get("reviewed", "") or (None, None)
