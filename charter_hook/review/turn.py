"""Keep the record of one turn: the work tree at its request, and each time that the agent was sent back.

It is a folder in the git directory for each session, which that session's next request empties.
"""

from __future__ import annotations

import json
import os
import shutil

from charter_hook.cache import checksum
from charter_hook.errors import CharterError
from charter_hook.files import read_bytes, write_atomically
from charter_hook.repo.git import Git
from charter_hook.repo.snapshot import add_work_tree, copy_index, with_scratch_objects

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

OPENING = "charter-hook reviewed this turn's changes against the team's decisions."
MOST_CHANGED_FILES = 2_000  # uncommitted; each is hashed at every request
_KEPT_TURNS = 20  # each holds a copy of the index
_STASHES = 3  # the newest, which the agent may apply
_PLACE_ENTRIES = 5  # of the reflog; together they mark a place in it, even among entries of the same second


class Turn:
    def __init__(self, git: Git, session: str) -> None:
        self.git = git
        self._all = os.path.join(git.directory, "charter-hook", "turns")
        self.folder = os.path.join(self._all, checksum(session))

    def begin(self) -> None:
        """Note the state of the work tree. If that fails, note why, for the person to hear when the turn ends."""
        shutil.rmtree(self.folder, ignore_errors=True)
        os.makedirs(self.folder)
        self._prune()
        try:
            copy_index(self.git, scratch := self.scratch())
            too_large = add_work_tree(scratch, most_files=MOST_CHANGED_FILES)
            start: dict[str, object] = {"too_large": too_large, "reflog": reflog(self.git, _PLACE_ENTRIES)}
            start["stashes"] = self.git.ask("stash", "list", "--format=%H %P", f"-{_STASHES}").decode().splitlines()
        except (CharterError, OSError) as error:
            start = {"error": str(error)}
        write_atomically(os.path.join(self.folder, "start"), json.dumps(start).encode(), durable=False)

    def scratch(self) -> Git:
        """Return the repository with the turn's own objects, and the request's work tree as its index."""
        return with_scratch_objects(self.git, self.folder)

    def start(self) -> dict[str, Any]:
        """Return what `begin` noted: the `too_large` files, the newest `stashes` and entries of the `reflog`."""
        start: dict[str, Any] = json.loads(read_bytes(os.path.join(self.folder, "start")) or "{}")
        if "reflog" not in start:
            raise CharterError(start.get("error", "the work tree was not noted at its request"))
        return start

    def is_replay(self, prompt: str) -> bool:
        """Recognise our own reason, which Gemini CLI, Copilot and Cursor submit as if it were a new request."""
        return OPENING in prompt and os.path.exists(self._return(0))

    def returns(self) -> list[list[str]]:
        """Return what was stored with each return so far."""
        stored: list[list[str]] = []
        while (content := read_bytes(self._return(len(stored)))) is not None:
            stored.append(content.decode().split())
        return stored

    def claim_return(self, number: int, marks: list[str]) -> bool:
        """Record a return. If it can't be recorded, say no: the agent must then be let go."""
        try:
            with open(self._return(number), "x", encoding="ascii") as file:
                file.write("\n".join(marks))
        except OSError:
            return False
        return True

    def _return(self, number: int) -> str:
        return os.path.join(self.folder, f"return-{number}")

    def _prune(self) -> None:
        folders = [os.path.join(self._all, name) for name in os.listdir(self._all)]
        for folder in sorted(folders, key=os.path.getmtime)[:-_KEPT_TURNS]:
            shutil.rmtree(folder, ignore_errors=True)


def reflog(git: Git, most: int) -> str:
    """Return the newest moves of HEAD, a line each: the time, the commit and its parents, a tab, and git's reason."""
    options = ("--no-show-signature", "--date=unix", "--format=%gd %H %P%x09%gs", f"--max-count={most}")
    return (git.maybe("log", "--walk-reflogs", *options, "HEAD", "--") or b"").decode(errors="replace")
