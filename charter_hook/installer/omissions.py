"""What `init` was told to leave out of this clone, so that `doctor` can tell a choice from a loss."""

from __future__ import annotations

from charter_hook.repo.workspace import Workspace

AGENTS, GIT_HOOK = "agents", "git hook"


def note_omission(workspace: Workspace, part: str, flags: str) -> None:
    """With no flags, the part is no longer left out."""
    if flags != omitted_by(workspace, part):
        workspace.cache.put("omitted", part, flags)


def omitted_by(workspace: Workspace, part: str) -> str:
    return str(workspace.cache.get("omitted", part) or "")
