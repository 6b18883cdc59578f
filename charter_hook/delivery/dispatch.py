"""From an agent's payload to our answer. The answer only ever adds context: it approves and blocks nothing."""

from __future__ import annotations

import os

from charter_hook.cache import Cache
from charter_hook.delivery.event import FORGETTING, TOOL, Event
from charter_hook.delivery.payloads import read_payload
from charter_hook.delivery.session import Session
from charter_hook.errors import CharterError
from charter_hook.files import inside
from charter_hook.repo.git import Git, find_git
from charter_hook.terminal import harmless


def answer_to(payload: object) -> dict[str, object] | None:
    event = read_payload(payload) if isinstance(payload, dict) else None
    if not (event and (context := _context(event))):
        return None
    context = harmless(context).encode("utf-8", "replace").decode()  # strict parsers refuse a lone surrogate
    return {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": context}}


def _context(event: Event) -> str:
    if event.kind == TOOL and not event.files:
        return ""
    if not ((git := project(event.cwd)) and (folder := Cache(git.directory).folder)):
        return ""
    session = Session(folder, event)
    if event.kind == FORGETTING:
        session.forget()
        return ""
    if event.kind == TOOL:
        from charter_hook.delivery.on_tool import rules_for_files

        return rules_for_files(event, git.root, session)

    from charter_hook.delivery.on_start import corrections

    return corrections(event, git.root, session)


def project(cwd: str) -> Git | None:
    """The repository that the agent was started in, though its shell may be in a submodule or a clone within."""
    started_in = os.environ.get("CLAUDE_PROJECT_DIR", "")  # Gemini CLI sets it too
    home = find_git(started_in) if os.path.isdir(started_in) else None
    if home and _relative(home.root, cwd):
        return home
    return (find_git(cwd) if os.path.isdir(cwd) else None) or home


def locate(root: str, file: str) -> tuple[str, str] | None:
    """The work tree whose charters govern a file, and its path there. None if it is no file of this project."""
    if not (path := _relative(root, file)) or os.path.isdir(file):
        return None
    # Agents keep linked worktrees inside the project, and each has its own version of the charters.
    folder = os.path.dirname(path)
    while folder:
        if os.path.isfile(os.path.join(root, folder, ".git")):
            git = find_git(os.path.join(root, folder))
            if git and os.path.isfile(os.path.join(git.directory, "commondir")):
                return git.root, path[len(folder) + 1 :]
        folder = os.path.dirname(folder)
    return root, path


def _relative(root: str, path: str) -> str | None:
    try:
        return inside(root, path) if len(path) < 4096 else None
    except CharterError:
        return None
