"""Read and change single files in git's index, whatever the work tree holds."""

from __future__ import annotations

import os
import tempfile
import time
from collections.abc import Sequence

from charter_hook.repo.git import Git, failure, literal

_PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8)


def change(git: Git, *arguments: str) -> str:
    """Run a git command that changes the repository."""
    from git import Git as Commands
    from git import GitCommandError

    pauses = iter(_PAUSES)
    while True:
        try:
            # Only through git itself: GitPython's own index code ignores GIT_INDEX_FILE and fails on index v4.
            return str(Commands(git.root).execute(["git", *arguments], env=git.variables))
        except GitCommandError as error:
            said = " ".join(str(error.stderr).replace("stderr:", "", 1).split()).strip("'")
            if "index.lock" not in said or not (pause := next(pauses, None)):
                raise failure(arguments, said) from None
            time.sleep(pause)  # an editor, or a second run, holds the index for a moment


def staged_entry(git: Git, path: str) -> tuple[str, bytes] | None:
    """Return the mode and content of a staged file."""
    rows = git.names("ls-files", "--stage", "--", literal(path))
    content = git.committed(":0", path) if rows else None
    return None if content is None else (rows[0].split()[0], content)


def store(git: Git, content: bytes, path: str | None = None) -> str:
    """Write a blob and return its id.

    Given a path, apply that file's clean filter, so that an encrypted file stays so.
    """
    filters = f"--path={path}" if path and git.filtered([path]) else "--no-filters"
    with tempfile.TemporaryDirectory() as folder:
        with open(draft := os.path.join(folder, "blob"), "wb") as file:
            file.write(content)
        return change(git, "hash-object", "-w", filters, "--", draft)


def stage(git: Git, path: str, content: bytes | None, mode: str = "100644") -> None:
    if content is None:
        change(git, "update-index", "--force-remove", "--", path)
        return
    hidden = git.names("ls-files", "-t", "--", literal(path)) == [f"S {path}"]
    change(git, "update-index", "--add", "--cacheinfo", f"{mode},{store(git, content, path)},{path}")
    if hidden and not os.path.lexists(os.path.join(git.root, path)):  # or a sparse checkout would show it as deleted
        change(git, "update-index", "--skip-worktree", "--", path)


def as_typed(paths: Sequence[str], here: str) -> list[str]:
    """Turn paths from the root into arguments for a command that the user will paste in the folder `here`."""
    typed = [os.path.relpath(path, here).replace(os.sep, "/") for path in paths]
    return ["--", *typed] if any(path.startswith("-") for path in typed) else typed
