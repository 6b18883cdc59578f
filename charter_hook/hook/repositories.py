"""Which repository an event concerns, and where each of its files lies in one."""

from __future__ import annotations

import os

from charter_hook.errors import CharterError
from charter_hook.files import inside, read_bytes
from charter_hook.hook.event import Event
from charter_hook.repo.git import Git, find_git

_LONGEST_PATH = 4096


def project_repository(cwd: str) -> Git | None:
    """The repository that the agent was started in, though its shell may be in a submodule or a clone within."""
    started_in = os.environ.get("CLAUDE_PROJECT_DIR", "")  # Gemini CLI sets it too
    home = find_git(started_in) if os.path.isdir(started_in) else None
    if home and _relative(home.root, cwd):
        return home
    return (find_git(cwd) if os.path.isdir(cwd) else None) or home


def is_in_other_repository(event: Event, root: str) -> bool:
    """Whether a command that the agent runs would read the charters of a submodule, or of a clone within."""
    folder = os.path.realpath(event.cwd)
    while folder.startswith(root + os.sep):
        if os.path.lexists(os.path.join(folder, ".git")):
            return True
        folder = os.path.dirname(folder)
    return folder != root


def folder_of(event: Event, root: str) -> str:
    """Where the agent stands, from the root, with a slash at the end."""
    return f"{_relative(root, event.cwd) or '.'}/"


def locate_file(home: Git, file: str) -> tuple[Git, str] | None:
    """The work tree whose charters govern a file, and its path there. None if it is no file of this project.

    A submodule has charters of its own, and a linked worktree its own version of them, wherever it lies.
    """
    if len(file) >= _LONGEST_PATH or "\0" in file or os.path.isdir(file):
        return None
    folder = os.path.dirname(os.path.realpath(file))
    while not os.path.lexists(os.path.join(folder, ".git")):
        folder, name = os.path.split(folder)
        if not name:
            folder = home.root  # its git directory may be named by the environment
            break
    try:
        own = home if folder == home.root else find_git(folder)
    except CharterError:
        return None
    if own and (_relative(home.root, own.root) or _shared_directory(own) == _shared_directory(home)):
        return (own, path) if (path := _relative(own.root, file)) else None
    return None


def _shared_directory(git: Git) -> str:
    """The part of the git directory that all of a repository's worktrees have in common."""
    pointer = read_bytes(os.path.join(git.directory, "commondir")) or b"."
    return os.path.realpath(os.path.join(git.directory, os.fsdecode(pointer).strip()))


def _relative(root: str, path: str) -> str | None:
    try:
        return inside(root, path) if len(path) < _LONGEST_PATH else None
    except CharterError:
        return None
