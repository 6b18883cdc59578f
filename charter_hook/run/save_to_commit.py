"""Get generated files into the commit that is being made, or stop the commit and print the command to run."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from contextlib import suppress

from charter_hook.agents.block_contents import Copies, StaleBlock
from charter_hook.agents.marked_block import block_on_disk, with_block
from charter_hook.errors import CharterError
from charter_hook.files import as_text
from charter_hook.repo.changed_or_moved import touched_stems
from charter_hook.repo.git import Git
from charter_hook.repo.git_index import as_typed, stage, staged_entry
from charter_hook.repo.workspace import Workspace
from charter_hook.run.save import Saver
from charter_hook.terminal import command, one_line, say, warn


def hook_saver(workspace: Workspace, git: Git, *, quiet: bool) -> Saver:
    # Staging under pre-commit makes it drop every unstaged edit if the summary had one.
    kind = _ManagedSaver if os.environ.get("PRE_COMMIT") else _StagingSaver
    return kind(workspace, git, quiet)


class _HookSaver(Saver):
    def __init__(self, workspace: Workspace, git: Git, quiet: bool) -> None:
        super().__init__(workspace)
        self._git, self._tell = git, warn if quiet else say
        self._changed: list[str] = []
        self._index_name = os.path.basename(os.environ.get("GIT_INDEX_FILE", ""))
        self._partial = self._index_name.startswith("next-index-")  # `git commit -- path` commits from a spare index


class _StagingSaver(_HookSaver):
    def save(self, path: str, text: str | None, charter: str | None = None) -> None:
        staged = as_text(self.workspace.tree.read(path))
        if staged == text:
            return
        on_disk = self.on_disk(path)
        ours = on_disk == self.workspace.cache.get("written", path) and not (
            charter and self._git.has_unstaged(charter)
        )
        if on_disk in (None, staged, text) or ours:
            super().save(path, text)
        else:
            warn(f"{one_line(path)}: the commit gets a fresh one, and your unstaged changes to it stay as they are.")
        self._stage(path, lambda git: stage(git, path, None if text is None else text.encode()))

    def save_copy(self, stale: StaleBlock) -> None:
        if not self._follows_work_tree(stale):
            super().save_copy(stale)
        if stale.counts:
            self._stage(stale.path, lambda git: self._stage_block(git, stale))

    def _follows_work_tree(self, stale: StaleBlock) -> bool:
        """Tell whether the block on disk matches the charters on disk, as after a run with unstaged decisions."""
        with suppress(CharterError):
            copies = Copies(Workspace(start=self._git.root), {})
            block = block_on_disk(copies.disk.read(stale.path), stale.path)
            return block is not None and block != stale.old and block.body == copies.body(stale.path, block.kind)
        return False

    def _stage_block(self, git: Git, stale: StaleBlock) -> None:
        if (entry := staged_entry(git, stale.path)) and block_on_disk(entry[1], stale.path):
            stage(git, stale.path, with_block(entry[1], stale.path, stale.new), entry[0])

    def _stage(self, path: str, update: Callable[[Git], None]) -> None:
        self._changed.append(path)
        update(self._git)
        # Git holds the next real index here until the commit is made. Left as it is, it would revert our part.
        if self._partial and os.path.exists(waiting := os.path.join(self._git.directory, "index.lock")):
            update(self._git.with_variables(GIT_INDEX_FILE=waiting))

    def finish(self) -> bool:
        if self._changed and self._is_merging():
            self._tell("The merge has its fresh summary staged. Finish it with:\n  git commit --no-edit")
            return False
        return True

    def _is_merging(self) -> bool:
        """Tell whether this is git's `pre-merge-commit`.

        There git has already taken its tree, and ignores what we stage.
        """
        action = os.environ.get("GIT_REFLOG_ACTION", "").partition(" ")[0]
        return action in ("merge", "pull") and not os.path.exists(os.path.join(self._git.directory, "MERGE_HEAD"))


class _ManagedSaver(_HookSaver):
    _copies_changed = False

    def save(self, path: str, text: str | None, charter: str | None = None) -> None:
        if as_text(self.workspace.tree.read(path)) != text:
            self._changed.append(path)
            super().save(path, text)

    def save_copy(self, stale: StaleBlock) -> None:
        self._copies_changed |= stale.counts
        super().save_copy(stale)

    def finish(self) -> bool:
        if self._copies_changed:
            paths = ", without naming paths" if self._partial else ""
            self._tell(f"Stage the result, then commit again{paths}:\n  {self._staging_run()}")
        elif self._changed:
            force = ["--force"] if any(map(self._git.is_ignored, self._changed)) else []
            line = command(["git", "add", *force, *self._as_typed(self._changed)])
            if self._partial:
                paths_together = dict.fromkeys([*self._git.staged(), *self._changed])
                line += "\n  " + command(["git", "commit", *self._as_typed(list(paths_together))])
            lead = "Commit them together" if self._partial else "Stage the result, then commit again"
            self._tell(f"{lead}:\n  {line}")
        return not (self._changed or self._copies_changed)

    def _staging_run(self) -> str:
        """Build the command that stages our block in AGENTS.md without the user's unstaged edits to that file.

        pre-commit hides those edits while we run, but a plain `git add` would take them afterwards.
        """
        staged = self._git.staged()
        touched = touched_stems(self.workspace, staged)
        in_commit = touched is None or (touched and (touched_stems(self.workspace, self._changed) or set()) <= touched)
        scope = [] if in_commit else ["--all"]
        line = command([_program_to_type(), "run", "--staged", "--offline", *scope])
        if lapsing := self._staged_only_for_this_commit(staged):
            return f"{command(['git', 'add', *self._as_typed(lapsing)])}\n  {line}"
        return line

    def _staged_only_for_this_commit(self, staged: list[str]) -> list[str]:
        """List the files that `git commit -a` or `git commit -- path` staged.

        Git unstages them when we stop the commit.
        """
        if not self._index_name.endswith(".lock"):
            return []
        now = set(self._git.names("ls-files", "--stage"))
        real = self._git.with_variables(GIT_INDEX_FILE=os.path.join(self._git.directory, "index"))
        differing = {row.partition("\t")[2] for row in now ^ set(real.names("ls-files", "--stage"))}
        return [path for path in staged if path in differing]

    @staticmethod
    def _as_typed(paths: list[str]) -> list[str]:
        """Write paths for the folder where the user ran git. The hook itself runs at the root."""
        return as_typed(paths, os.environ.get("GIT_PREFIX") or os.curdir)


def own_program() -> str | None:
    """Find the path of this charter-hook program, for a hook or a user whose PATH lacks it."""
    import shutil  # few commits need these two
    import sysconfig

    if os.path.basename(sys.argv[0]).startswith("charter-hook") and os.path.isfile(sys.argv[0]):
        return os.path.abspath(sys.argv[0])
    return shutil.which("charter-hook", path=sysconfig.get_path("scripts")) or shutil.which("charter-hook")


def _program_to_type() -> str:
    """Return the program's name or, if only pre-commit's or prek's private environment has it, its full path."""
    is_private = os.path.basename(sys.prefix).startswith(("py_env", "python-"))
    return (is_private and own_program()) or "charter-hook"
