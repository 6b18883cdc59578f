"""Which repository an event concerns, and where each of its files lies in one."""

from __future__ import annotations

import os

from charter_hook.errors import CharterError
from charter_hook.files import inside
from charter_hook.repo.git import Git, find_git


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
