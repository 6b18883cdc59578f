"""Installs and removes the native git hook, wherever git looks for it and whatever is there already."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from charter_hook.agents.view import View
from charter_hook.errors import CharterError
from charter_hook.files import inside, read_bytes
from charter_hook.generation.program import own_program
from charter_hook.installer.edits import Edit, Move, Rewrite
from charter_hook.installer.hook_script import (
    ASIDE,
    PROGRAM_KEY,
    SAME_NAME,
    has_lines,
    is_shell,
    with_lines,
    without_lines,
)
from charter_hook.installer.managers import calls_us, is_pre_commits, manager_calling_us
from charter_hook.repo.git import Git
from charter_hook.repo.git_index import change

_HOOKS = ("pre-commit", "pre-merge-commit")
_USERS = "charter-hook.repositories"  # in a shared folder: the last to leave takes our lines out
_READS_ITS_NAME = re.compile(rb"basename|\$\{0##|argv\[0\]|PROGRAM_NAME")


class GitHook:
    def __init__(self, view: View, git: Git) -> None:
        self._view, self._git = view, git
        self.edits: list[Edit] = []
        self.warnings: list[str] = []
        self._installs = False
        self._folder, self._common = self._place("--git-path", "hooks"), self._place("--git-common-dir")
        if self._folder == os.path.join(git.root, ".husky", "_"):  # husky rewrites these, and they run the ones above
            self._folder = os.path.dirname(self._folder)
        self._husky = self._folder == os.path.join(git.root, ".husky")
        self._in_tree = self._inside(self._folder) is not None
        self._shared = not (self._in_tree or self._folder.startswith(self._common + os.sep))

    def _place(self, *question: str) -> str:
        answer = os.fsdecode(self._git.ask("rev-parse", *question)).rstrip("\r\n")
        return os.path.realpath(os.path.join(self._git.root, answer))

    def _inside(self, full: str) -> str | None:
        with suppress(CharterError):
            return inside(self._git.root, full)
        return None

    def _path(self, name: str) -> str:
        full = os.path.join(self._folder, name)
        return full.removeprefix(self._git.root + os.sep).replace(os.sep, "/")

    def _read(self, name: str) -> bytes | None:
        return read_bytes(os.path.join(self._folder, name))

    def install(self, consent: Callable[[str], bool]) -> None:
        if manager := manager_calling_us(self._view):
            self.remove()
            self.warnings.append(f"{manager.config} runs charter-hook already, so no git hook was added.")
            if not manager.sign.search(self._read(_HOOKS[0]) or b""):
                self.warnings.append(f"It is not active in this clone: run `{manager.install}`.")
        elif os.path.exists(self._folder) and not os.path.isdir(self._folder):
            self.warnings.append(f"core.hooksPath is {self._folder}, so git runs no hooks, and none was added.")
        elif self._shared and not (self._common in self._users() or consent(self._question())):
            self.warnings.append(
                f"No git hook was added: other repositories may share {self._folder}. `charter-hook init --yes` "
                "adds lines there that act only in repositories where you ran it."
            )
        else:
            self._installs = True
            for name in _HOOKS:
                self._install(name)
            self._note_users([*dict.fromkeys([*self._users(), self._common])])

    def _question(self) -> str:
        return f"Other repositories may share {self._folder}. Add hook lines there that act only in this one?"

    def _install(self, hook: str) -> None:
        name = hook + ".legacy" * is_pre_commits(self._read(hook))
        full, script, path = os.path.join(self._folder, name), self._read(name), self._path(name)
        if calls_us(script) and not has_lines(script):
            return
        if b"lefthook" in (script or b""):
            self.warnings.append(f"lefthook rewrites {path}. To stay, list `charter-hook run --staged` in its file.")
        aside = os.path.join(self._folder, hook + ASIDE)
        runs = self._husky or os.access(full, os.X_OK)
        moves = os.path.islink(full) or not (script is None or has_lines(script) or (runs and is_shell(script)))
        put = partial(with_lines, path=path, opt_in=self._shared, chain=moves or os.path.lexists(aside))
        if not moves:
            self._edit(name, put, "the git hook")
        elif os.path.lexists(aside):
            raise CharterError(f"{hook}{ASIDE} is in the way", "Keep one of the two, under this name.", path=path)
        else:
            alias = self._path(f"{SAME_NAME}/{hook}") if _READS_ITS_NAME.search(script or b"") else None
            move = Move(self._view.workspace, path, self._path(hook + ASIDE), put(None), alias, shared=self._in_tree)
            self.edits.append(move)

    def remove(self) -> None:
        others = [user for user in self._users() if user != self._common and os.path.isdir(user)]
        self._note_users(others)
        for hook in () if others else _HOOKS:
            for name in (hook, f"{hook}.legacy"):
                script, path = self._read(name), self._path(name)
                if has_lines(script) and not os.path.islink(os.path.join(self._folder, name)):
                    if os.path.lexists(os.path.join(self._folder, hook + ASIDE)) and not without_lines(script, path):
                        aside, alias = self._path(hook + ASIDE), self._path(f"{SAME_NAME}/{hook}")
                        self.edits.append(Move(self._view.workspace, path, aside, None, alias, shared=self._in_tree))
                    else:
                        self._edit(name, partial(without_lines, path=path), "the git hook")

    def _users(self) -> list[str]:
        return os.fsdecode(self._read(_USERS) or b"").splitlines()

    def _note_users(self, users: list[str]) -> None:
        if self._shared and users != self._users():
            listed = os.fsencode("".join(f"{user}\n" for user in users)) or None
            self._edit(_USERS, lambda _: listed, "the repositories that use these hooks")

    def _edit(self, name: str, rewrite: Rewrite, what: str) -> None:
        workspace = self._view.workspace
        self.edits.append(
            Edit(workspace, self._path(name), rewrite, what, shared=self._in_tree, program=name != _USERS)
        )

    def apply(self) -> None:
        for edit in self.edits:
            edit.apply()
        noted = os.fsdecode(self._git.maybe("config", "--local", PROGRAM_KEY) or b"").rstrip("\n")
        wanted = (own_program() or "charter-hook").replace(os.sep, "/") if self._installs else ""
        if wanted != noted:
            words = (PROGRAM_KEY, wanted) if wanted else ("--remove-section", PROGRAM_KEY.partition(".")[0])
            change(self._git, "config", "--local", *words)
