"""Gets generated files into the commit that is being made, or stops it with the one command to run."""

from __future__ import annotations

import os
import tempfile

from charter_hook.errors import CharterError
from charter_hook.files import as_text
from charter_hook.git import Git
from charter_hook.saving import Saver
from charter_hook.terminal import command, say, warn
from charter_hook.workspace import Workspace


def saver_for(workspace: Workspace, *, quiet: bool = False) -> Saver:
    if not (workspace.staged and workspace.git):
        return Saver(workspace)
    return _HookSaver(workspace, workspace.git, quiet)


def change(git: Git, *arguments: str) -> str:
    """Run a git command that changes the repository."""
    from git import Git as Commands
    from git import GitCommandError

    try:
        # Only through git itself: GitPython's own index code ignores GIT_INDEX_FILE and fails on index v4.
        return str(Commands(git.root).execute(["git", *arguments]))
    except GitCommandError as error:
        said = " ".join(str(error.stderr).replace("stderr:", "", 1).split()).strip("'")
        raise CharterError(f"`git {arguments[0]}` failed: {said}") from None


class _HookSaver(Saver):
    def __init__(self, workspace: Workspace, git: Git, quiet: bool) -> None:
        super().__init__(workspace)
        self._git, self._tell = git, warn if quiet else say
        self._changed: list[str] = []
        # Staging under pre-commit makes it drop every unstaged edit if the summary had one.
        self._managed = bool(os.environ.get("PRE_COMMIT"))
        # `git commit -- path` commits from a spare index. What we staged there, the next commit would revert.
        self._partial = os.path.basename(os.environ.get("GIT_INDEX_FILE", "")).startswith("next-index-")

    def save(self, path: str, text: str | None, charter: str | None = None) -> None:
        staged = as_text(self.workspace.tree.read(path))
        if staged == text:
            return
        self._changed.append(path)
        if self._managed or self._partial:
            super().save(path, text)
            return
        on_disk = self.on_disk(path)
        ours = on_disk == self.workspace.cache.get("written", path) and not (
            charter and self._git.has_unstaged(charter)
        )
        if on_disk in (None, staged, text) or ours:
            super().save(path, text)
        else:
            warn(f"{path}: the commit gets a fresh one, and your unstaged changes to it stay as they are.")
        self._stage(path, text)

    def _stage(self, path: str, text: str | None) -> None:
        if text is None:
            change(self._git, "update-index", "--force-remove", "--", path)
            return
        with tempfile.TemporaryDirectory() as folder:
            with open(draft := os.path.join(folder, "blob"), "wb") as file:
                file.write(text.encode())
            blob = change(self._git, "hash-object", "-w", "--no-filters", "--", draft)
        change(self._git, "update-index", "--add", "--cacheinfo", f"100644,{blob},{path}")

    def finish(self) -> bool:
        if not self._changed:
            return True
        if not (self._managed or self._partial):
            if self._is_merging():
                self._tell("The merge has its fresh summary staged. Finish it with:\n  git commit --no-edit")
                return False
            return True
        force = ["--force"] * any(map(self._git.is_ignored, self._changed))
        line = command(["git", "add", *force, *self._as_typed(self._changed)])
        if self._partial:
            paths = dict.fromkeys([*self._git.staged(), *self._changed])
            line += " && " + command(["git", "commit", *self._as_typed(list(paths))])
        self._tell(f"{'Commit them together' if self._partial else 'Stage the result, then commit again'}:\n  {line}")
        return False

    def _is_merging(self) -> bool:
        """In `pre-merge-commit` git has already taken its tree, and would leave out what we staged."""
        action = os.environ.get("GIT_REFLOG_ACTION", "").partition(" ")[0]
        return action in ("merge", "pull") and not os.path.exists(os.path.join(self._git.directory, "MERGE_HEAD"))

    @staticmethod
    def _as_typed(paths: list[str]) -> list[str]:
        """Git runs a hook at the root, but the user will paste the command where they are."""
        here = os.environ.get("GIT_PREFIX") or os.curdir
        typed = [os.path.relpath(path, here).replace(os.sep, "/") for path in paths]
        return ["--"] * any(path.startswith("-") for path in typed) + typed
