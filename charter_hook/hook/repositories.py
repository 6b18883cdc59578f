"""Find the repository that a hook event is about, and the path of each of the event's files within it."""

from __future__ import annotations

import os

from charter_hook.errors import CharterError
from charter_hook.files import inside
from charter_hook.hook.event import Event
from charter_hook.repo.git import Git, find_git

_LONGEST_PATH = 4096


def project_repository(cwd: str) -> Git | None:
    """Return the repository that the agent was started in, even if its shell has since moved into a submodule."""
    started_in = os.environ.get("CLAUDE_PROJECT_DIR", "")  # Gemini CLI sets it too
    home = find_git(started_in) if os.path.isdir(started_in) else None
    if not (home and _relative(home.root, cwd)):
        home = (find_git(cwd) if os.path.isdir(cwd) else None) or home
    return home and home.without_network()  # the agent waits for each event


def is_in_other_repository(event: Event, root: str) -> bool:
    """Say whether the agent's shell is outside this repository, or in a submodule or clone inside it.

    If so, a `charter-hook show` that we suggest must name the charter by its full path.
    """
    folder = os.path.realpath(event.cwd)
    while folder.startswith(root + os.sep):
        if os.path.lexists(os.path.join(folder, ".git")):
            return True
        folder = os.path.dirname(folder)
    return folder != root


def folder_of(event: Event, root: str) -> str:
    """Return the agent's working directory relative to the root, with a slash at the end, such as `src/api/`."""
    return f"{_relative(root, event.cwd) or '.'}/"


def locate_file(home: Git, file: str) -> tuple[Git, str] | None:
    """Return the repository that a file belongs to and its path there, or None if it is outside the project.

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
    if own and (_relative(home.root, own.root) or own.shared_directory() == home.shared_directory()):
        return (own.without_network(), path) if (path := _relative(own.root, file)) else None
    return None


def _relative(root: str, path: str) -> str | None:
    try:
        return inside(root, path) if len(path) < _LONGEST_PATH else None
    except CharterError:
        return None
