"""Record the work tree or the index as a git tree, without touching the index, any ref or git's own objects."""

from __future__ import annotations

import os
import shutil
from contextlib import suppress
from threading import Thread

from charter_hook.errors import CharterError
from charter_hook.repo.git import Git

LARGEST_TEXT = 5_000_000  # bytes; a larger file is never compared line by line
# With a split index, git would write a shared index file beside the real one.
_SETTINGS = ("-c", "core.splitIndex=false", "-c", "core.looseCompression=1", "-c", "core.safecrlf=false")


def with_scratch_objects(git: Git, folder: str) -> Git:
    """Return the same repository, but with its index and any new objects in `folder`."""
    objects = os.path.join(folder, "objects")
    if not os.path.exists(alternates := os.path.join(objects, "info", "alternates")):
        os.makedirs(os.path.dirname(alternates), exist_ok=True)
        real = os.fsdecode(git.ask("rev-parse", "--git-path", "objects")).removesuffix("\n")
        with open(alternates, "wb") as file:
            file.write(os.fsencode(os.path.join(git.root, real)))
    return git.with_variables(GIT_OBJECT_DIRECTORY=objects, GIT_INDEX_FILE=os.path.join(folder, "index"))


def copy_index(git: Git, scratch: Git) -> None:
    """Start the scratch index as a copy of the real one. Its time is kept, since git compares files' times with it."""
    real = os.path.join(git.root, os.environ.get("GIT_INDEX_FILE") or os.path.join(git.directory, "index"))
    if os.path.exists(real):
        shutil.copy2(real, scratch.variables["GIT_INDEX_FILE"])


def add_work_tree(scratch: Git, *, untracked: bool = True, most_files: int | None = None) -> list[str]:
    """Put the changes on disk in the scratch index. Return the paths left out for being over `LARGEST_TEXT`."""
    found = _changed_and_untracked(scratch) if untracked else scratch.names("ls-files", "--modified")
    paths = dict.fromkeys(path for path in found if not path.endswith("/"))
    if most_files and len(paths) > most_files:
        raise CharterError(f"more than {most_files:,} files are changed or untracked")
    large = [path for path in paths if _size(os.path.join(scratch.root, path)) > LARGEST_TEXT]
    # A deleted file comes first, since a folder or a link may have taken its place.
    listed = paths.keys() - large
    gone = {path for path in listed if _is_gone(scratch.root, path)}
    for flags, group in ((("--force-remove",), gone), (("--add", "--replace"), listed - gone)):
        if group:
            scratch.ask(*_SETTINGS, "update-index", *flags, "-z", "--stdin", stdin=os.fsencode("\0".join([*group, ""])))
    return large


def _changed_and_untracked(git: Git) -> list[str]:
    """List both kinds side by side. Review waits for this at each request, and one git would take a third longer."""
    others = ("ls-files", "--others", "--exclude-standard")
    listed: list[list[str]] = []

    def list_others() -> None:
        with suppress(CharterError):  # the second try, below, raises it in the caller's thread
            listed.append(git.names(*others))

    (thread := Thread(target=list_others)).start()
    changed = git.names("ls-files", "--modified")
    thread.join()
    return [*changed, *(listed[0] if listed else git.names(*others))]


def write_tree(scratch: Git) -> str:
    return scratch.ask(*_SETTINGS, "write-tree", "--missing-ok").decode().strip()


def _size(full_path: str) -> int:
    return os.lstat(full_path).st_size if os.path.lexists(full_path) else 0


def _is_gone(root: str, path: str) -> bool:
    """Tell whether a tracked file was deleted, or replaced by a folder, or now lies behind a symbolic link."""
    folder = os.path.dirname(full := os.path.normpath(os.path.join(root, path)))
    is_folder = os.path.isdir(full) and not os.path.islink(full) and not os.path.exists(os.path.join(full, ".git"))
    return not os.path.lexists(full) or is_folder or os.path.realpath(folder) != folder
