"""Configure this clone's git to merge summaries, locks and agents' files with `charter-hook merge`."""

from __future__ import annotations

import os
import posixpath
import re
import shlex

from charter_hook.agents.instruction_files import FilesOnDisk
from charter_hook.agents.known import all_block_files
from charter_hook.charter import filenames
from charter_hook.files import read_bytes
from charter_hook.init.edits import Edit
from charter_hook.merge import DRIVER
from charter_hook.repo.git import Git
from charter_hook.run.save_to_commit import own_program

_SECTION = f"merge.{DRIVER}"
_OUR_LINES = re.compile(rb"^[^\n]* merge=%b\r?(?:\n|\Z)" % DRIVER.encode(), re.MULTILINE)
_NO_CHOICE = (DRIVER, "lfs")  # `git lfs track` names a driver that it never defines


class MergeSetup:
    def __init__(self, disk: FilesOnDisk, git: Git, *, wanted: bool) -> None:
        self._git, self._driver = git, _driver() if wanted else ""
        lines = os.fsencode("".join(f"{pattern} merge={DRIVER}\n" for pattern in _patterns(disk, git) if wanted))

        def rewrite(content: bytes | None) -> bytes | None:
            """Put our lines first in git's attributes file, so that the user's own lines override them."""
            rest = _OUR_LINES.sub(b"", content or b"")
            return lines + rest or (content if content == rest else None)

        self.edits = [Edit(disk.workspace, _attributes(git), rewrite, "how git merges generated text", shared=False)]

    def apply(self) -> None:
        for edit in self.edits:
            edit.apply()
        self._git.set_local(f"{_SECTION}.driver", self._driver)


def merge_problems(git: Git) -> list[tuple[str, str]]:
    """Return a problem, with the command that mends it, if this clone lacks our merge driver."""
    if git.local(f"{_SECTION}.driver") and _OUR_LINES.search(
        read_bytes(os.path.join(git.root, _attributes(git))) or b""
    ):
        return []
    return [("In this clone a merge can stop on a summary, a lock or a block.", "charter-hook init")]


def _attributes(git: Git) -> str:
    answer = os.fsdecode(git.ask("rev-parse", "--git-path", "info/attributes")).rstrip("\r\n")
    return os.path.join(git.root, answer).removeprefix(git.root + os.sep).replace(os.sep, "/")


def _driver() -> str:
    """Return the shell command of our merge driver. If ours fails or is not installed, it runs git's own merge."""
    program = shlex.quote((own_program() or "charter-hook").replace(os.sep, "/")).replace("%", "%%")
    return (
        f"tool=$(command -v {program} || command -v charter-hook) && "
        '"$tool" merge -- %O %A %B %P || '
        "git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B || exit 1"
    )


def _patterns(disk: FilesOnDisk, git: Git) -> list[str]:
    """Return the file patterns that get our merge driver, except those for which the team chose another.

    They match by name in any folder, so that they cover charters and agents that are added later.
    """
    names = sorted({posixpath.basename(path) for path in all_block_files(disk)})
    endings = {f"*{ending}": ending for ending in (filenames.SUMMARY, filenames.LOCK)}
    endings |= {re.sub(r"[^\w.-]", "?", name): f"/{name}" for name in names}
    ours = [path for path in disk.workspace.work_tree.paths() if f"/{path}".endswith(tuple(endings.values()))]
    chosen = [f"/{path}" for path, driver in git.attribute("merge", ours).items() if driver not in _NO_CHOICE]
    return [pattern for pattern, ending in endings.items() if not any(path.endswith(ending) for path in chosen)]
