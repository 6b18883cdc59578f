"""Plan and apply `init`'s changes to files, and build the `git add` command that stages them.

All changes are worked out before any is written, so that an error leaves none half done.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from charter_hook.errors import CharterError
from charter_hook.files import patiently, read_bytes, write_atomically
from charter_hook.repo.git import Git, literal
from charter_hook.repo.git_index import as_typed, staged_entry, store
from charter_hook.repo.workspace import Workspace
from charter_hook.run.save import back_up
from charter_hook.terminal import command, one_line, warn

_MOST_VERSIONS = 50
_WORD = re.compile(rb"\w+")
Rewrite = Callable[[bytes | None], bytes | None]  # None is no file


class Edit:
    def __init__(
        self,
        workspace: Workspace,
        path: str,
        rewrite: Rewrite,
        what: str,
        *,
        shared: bool = True,
        program: bool = False,
    ) -> None:
        """Plan a change to one file.

        `rewrite` is also applied to its staged version, so a commit gets our change alone.
        """
        self.workspace, self.path, self.rewrite, self.what = workspace, path, rewrite, what
        self.shared, self.program = shared, program
        self.ours = b""  # all that we may have put in this file; if set, anything else that we remove is backed up
        self._full = os.path.join(workspace.root, path)
        if os.path.isdir(self._full):
            raise CharterError("a folder is in the way", "Move it, then run `charter-hook init`.", path=path)
        self.before = read_bytes(self._full)
        self.after = rewrite(self.before)

    @property
    def action(self) -> str | None:
        if self.before == self.after:
            return None
        return "create" if self.before is None else "remove" if self.after is None else "update"

    def apply(self) -> None:
        if not self.action:
            return
        self.after = self.rewrite(current := read_bytes(self._full))  # the models may have taken minutes
        if self.ours and current and set(_WORD.findall(current)) - set(_WORD.findall(self.ours + (self.after or b""))):
            copy = back_up(self.workspace, self.path, current)
            warn(one_line(f"{self.path} had additions of yours in charter-hook's part. A copy is at {copy}."))
        if self.after is None:
            patiently(os.unlink, self._full)
            self._remove_empty_folders()
            return
        git = self.workspace.git
        write_atomically(self._full, self.after, git.directory if git else None)
        if self.program and self.before is None:
            os.chmod(self._full, 0o755)

    def _remove_empty_folders(self) -> None:
        folder = os.path.dirname(self.path)
        with suppress(OSError):
            while folder and not (self.program or os.path.isabs(folder)):
                os.rmdir(os.path.join(self.workspace.root, folder))
                folder = os.path.dirname(folder)


class Move(Edit):
    """Move the user's git hook aside and put ours in its place, if we can't add lines to it.

    With no script, move it back.
    """

    def __init__(
        self, workspace: Workspace, path: str, aside: str, script: bytes | None, alias: str | None, *, shared: bool
    ) -> None:
        """Plan the move. `alias` is a link that keeps the hook's old name, for scripts that act on their own name."""
        what = f"the git hook, which then runs yours from {aside}" if script else "your own git hook is back"
        super().__init__(workspace, path, lambda _: script, what, shared=shared, program=True)
        self.aside, self.alias = aside, alias

    @property
    def action(self) -> str:
        return "update"

    def apply(self) -> None:
        aside, alias = (os.path.join(self.workspace.root, path or "") for path in (self.aside, self.alias))
        if self.after is None:
            patiently(os.replace, aside, self._full)
            if os.path.islink(alias):
                os.unlink(alias)
                with suppress(OSError):
                    os.rmdir(os.path.dirname(alias))
            return
        patiently(os.replace, self._full, aside)
        try:
            write_atomically(self._full, self.after)
            os.chmod(self._full, 0o755)
        except BaseException:
            patiently(os.replace, aside, self._full)
            raise
        if self.alias:
            with suppress(OSError):  # Windows may refuse links; the hook then runs under its new name
                os.makedirs(os.path.dirname(alias), exist_ok=True)
                os.symlink(os.path.join(os.pardir, os.path.basename(aside)), alias)


def unstaged_files(git: Git) -> set[str]:
    """Return the files with unstaged changes.

    Call it before `init` writes anything, or our own changes are among them.
    """
    return set(git.names("ls-files", "--modified"))


def ignore_warnings(git: Git, edits: Sequence[Edit]) -> list[str]:
    lost = (edit.path for edit in edits if edit.shared and edit.action and edit.after and git.is_ignored(edit.path))
    return [f"git ignores {one_line(path)}, so teammates won't get it." for path in lost]


def staging_command(git: Git, whole: Sequence[str], edits: Sequence[Edit], unstaged: set[str]) -> str | None:
    """Return the shell commands that stage `init`'s changes, but none of the user's unstaged edits to the same files.

    `whole` are files that belong in the commit as they are.
    """
    plain, partly = [path for path in whole if _differs(git, path)], list[str]()
    for edit in edits:
        entry = staged_entry(git, edit.path) if edit.shared else None
        if not edit.shared or (not entry and edit.after is None and not isinstance(edit, Move)):
            continue
        if isinstance(edit, Move):
            if entry and edit.path not in unstaged:
                plain += [path for path in (edit.path, edit.aside, edit.alias) if path and _differs(git, path)]
            elif not git.is_ignored(edit.path):
                warn(f"{one_line(edit.path)} had unstaged text of yours, so stage its folder yourself.")
        elif not entry and git.is_ignored(edit.path):
            continue
        elif entry and edit.path not in unstaged:
            if edit.action:
                plain.append(edit.path)
        elif (wanted := _our_part(edit, entry)) == (entry[1] if entry else None):
            continue
        elif wanted == edit.after:
            plain.append(edit.path)
        elif wanted is None:
            warn(f"{one_line(edit.path)} has unstaged edits of yours, so stage it yourself.")
        else:
            warn(
                f"{one_line(edit.path)} has unstaged text of yours. The command below stages only charter-hook's part."
            )
            mode = entry[0] if entry else "100755" if edit.program else "100644"
            partly += ["--cacheinfo", f"{mode},{store(git, wanted, edit.path)},{edit.path}"]
    lines = []
    if plain:
        force = ["--force"] if any(map(git.is_ignored, plain)) else []
        typed = as_typed(list(dict.fromkeys(plain)), os.path.relpath(os.getcwd(), git.root))
        lines.append(command(["git", "add", *force, *typed]))
    if programs := _needing_chmod(git, edits, plain):
        lines.append(command(["git", "add", "--chmod=+x", *as_typed(programs, os.path.relpath(os.getcwd(), git.root))]))
    if partly:
        lines.append(command(["git", "update-index", "--add", *partly]))
    return "\n  ".join(lines) or None


def _needing_chmod(git: Git, edits: Sequence[Edit], added: Sequence[str]) -> list[str]:
    """Return the hooks that need `git add --chmod=+x`. On Windows, git would commit them as not executable."""
    programs = [edit for edit in edits if edit.program and edit.after is not None and edit.path in added]
    if not programs or (git.maybe("config", "--bool", "core.fileMode") or b"").strip() != b"false":
        return []
    moved = [edit for edit in programs if isinstance(edit, Move)]
    asides = [edit.aside for edit in moved if (entry := staged_entry(git, edit.path)) and entry[0] == "100755"]
    return [*(edit.path for edit in programs), *asides]


def _our_part(edit: Edit, entry: tuple[str, bytes] | None) -> bytes | None:
    """Return the staged version of a file with our change applied, or None if that version is too broken to edit."""
    try:
        return edit.rewrite(entry[1] if entry else None)
    except CharterError:
        return None  # the staged version is broken, and the user's edits mend it


def _differs(git: Git, path: str) -> bool:
    return bool(git.names("ls-files", "--modified", "--others", "--", literal(path)))


def original(
    workspace: Workspace, kind: str, path: str, stripped: bytes | None, round_trip: Callable[[bytes], bytes | None]
) -> bytes | None:
    """Return a settings file as it was before `init`, so that `--undo` restores even an empty `{}` that we filled.

    `stripped` is the file without our part, and `round_trip` adds that part to a version and takes it out again. `init`
    noted the original in the cache, under `kind`. In a teammate's clone, or without the cache, git has it.
    """
    noted: bytes | None = workspace.cache.get(kind, path, stripped)
    if noted is not None:
        return noted
    if workspace.git and (earlier := _last_without_us(workspace.git, path)) is not None:
        with suppress(CharterError):  # it was not valid then
            if round_trip(earlier) == stripped:
                return earlier
    return stripped


def _last_without_us(git: Git, path: str) -> bytes | None:
    commits = git.maybe("rev-list", f"--max-count={_MOST_VERSIONS}", "HEAD", "--", literal(path)) or b""
    for revision in (":0", *commits.decode().split()):
        content = git.maybe("cat-file", "--filters", f"{revision}:{path}")
        if content is None or b"charter-hook" not in content:
            return content
    return None
