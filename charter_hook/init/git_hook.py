"""Install and remove our git hook, unless a hook manager such as pre-commit runs us already."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from functools import partial

from charter_hook.agents.instruction_files import FilesOnDisk
from charter_hook.errors import CharterError
from charter_hook.init import hook_health
from charter_hook.init.edits import Edit, Move, Rewrite
from charter_hook.init.hook_folders import (
    HOOKS,
    LEGACY,
    HookFolder,
    awaited_folder,
    common_directory,
    current_folder,
    default_folder,
)
from charter_hook.init.hook_managers import blocking_job_advice, calling_manager, evicting_config
from charter_hook.init.hook_script import (
    ASIDE,
    PROGRAM_KEY,
    SAME_NAME,
    SKIP_KEY,
    RunCondition,
    all_our_lines,
    calls_us,
    has_lines,
    is_chained,
    is_shell,
    with_lines,
    without_lines,
)
from charter_hook.repo.git import Git
from charter_hook.repo.git_index import staged_entry
from charter_hook.run.save_to_commit import own_program

_USERS = "charter-hook.repositories"  # lists who uses a shared hooks folder; the last to undo removes our lines
_READS_ITS_NAME = re.compile(rb"basename|\$\{0##|argv\[0\]|PROGRAM_NAME")
_EVICTED = ".old"  # lefthook's name for a hook that was in its way
_LINK_MODE = "120000"
_WHAT = "the git hook"


class _MakeExecutable(Edit):
    """Restore the executable bit of our own hook, which one committed from Windows may lack."""

    @property
    def action(self) -> str:
        return "update"

    def apply(self) -> None:
        super().apply()
        os.chmod(os.path.join(self.workspace.root, self.path), 0o755)


class GitHook:
    def __init__(self, disk: FilesOnDisk, git: Git) -> None:
        self._disk, self._git = disk, git
        self.edits: list[Edit] = []
        self.warnings: list[str] = []
        self._settings = {PROGRAM_KEY: "", SKIP_KEY: ""}
        self._current, self._common = current_folder(git), common_directory(git)
        self._awaited = awaited_folder(disk, git, self._current)

    def install(self, consent: Callable[[str], bool]) -> None:
        folder = self._current
        manager = calling_manager(self._disk, folder)
        if manager and (advice := blocking_job_advice(self._disk, manager)):
            self.warnings.append(advice)
        # A manager that is not active yet replaces no working hook, and won't install where core.hooksPath is set.
        vacant = folder.private and not (self._awaited or has_lines(folder.read(folder.lasting_name(HOOKS[0]))))
        if manager and (manager.is_active(folder) or vacant):
            self._remove_from(folder)
            self.warnings.append(f"{manager.config} runs charter-hook already, so no git hook was added.")
            if not manager.is_active(folder):
                self._warn(hook_health.not_active("It", manager.install))
            return
        question = f"Other repositories may share {folder.full}. Add hook lines there that act only in this one?"
        if folder.disabled:
            self._warn(hook_health.hooks_disabled(folder))
        elif folder.shared and not (self._common in self._users(folder) or consent(question)):
            self.warnings.append(
                f"No git hook was added: other repositories may share {folder.full}. `charter-hook init --yes` "
                "adds lines there that act only in repositories where you ran it."
            )
        else:
            self._install_in(folder)
            if folder.activation:
                self._warn(hook_health.not_active(folder.shown(""), folder.activation))
        if self._awaited:
            self._install_in(self._awaited)
        if not manager and (config := evicting_config(self._disk, folder)):
            self._warn(hook_health.eviction(config))
        edited = {edit.path: edit.after for edit in self.edits}
        self.warnings += map(str, hook_health.unstartable(self._disk, folder, edited))

    def _warn(self, problem: hook_health.HookProblem) -> None:
        self.warnings.append(str(problem))

    def _install_in(self, folder: HookFolder) -> None:
        self._settings[PROGRAM_KEY] = (own_program() or "charter-hook").replace(os.sep, "/")
        for hook in HOOKS:
            name = folder.lasting_name(hook)
            if name != hook:
                self._remove(folder, hook, hook)  # the first release wrote into prek's own script
            self._install(folder, hook, name)
        self._note_users(folder, [*dict.fromkeys([*self._users(folder), self._common])])

    def _install(self, folder: HookFolder, hook: str, name: str) -> None:
        script, path, linked = folder.read(name), folder.shown(name), os.path.islink(folder.at(name))
        entry = staged_entry(self._git, path) if folder.in_tree else None
        if entry and entry[0] == _LINK_MODE and not linked:
            self.warnings.append(f"{path} is a link that this checkout can't follow. Run `init` in one that can.")
            return
        aside, runs = os.path.lexists(folder.at(hook + ASIDE)), folder.runs(name)
        guard = RunCondition.OPT_IN if folder.shared else RunCondition.OPT_OUT if folder.in_tree else None
        put = partial(with_lines, path=path, guard=guard, chain=aside and (script is None or is_chained(script)))
        if has_lines(script) or calls_us(script):
            renews = has_lines(script) and not linked
            if renews and not runs and without_lines(script, path) is None:
                self.edits.append(
                    _MakeExecutable(self._disk.workspace, path, put, _WHAT, shared=folder.in_tree, program=True)
                )
                return
            if renews:
                self._edit(folder, name, put)
            if not runs:
                self._warn(hook_health.not_executable(folder, name))
        elif not linked and (script is None or (runs and is_shell(script))):
            self._edit(folder, name, put)
        elif aside:
            raise CharterError(f"{hook}{ASIDE} is in the way", "Keep one of the two, under this name.", path=path)
        else:
            alias = folder.shown(f"{SAME_NAME}/{hook}") if _READS_ITS_NAME.search(script or b"") else None
            ours, theirs = put(None, chain=True), folder.shown(hook + ASIDE)
            self.edits.append(Move(self._disk.workspace, path, theirs, ours, alias, shared=folder.in_tree))

    def remove(self, *, for_the_team: bool = True) -> None:
        """Plan the removal of our git hook.

        If not `for_the_team`, committed hooks stay and only this clone skips our lines.
        """
        folders = {each.full: each for each in (default_folder(self._git), self._awaited, self._current) if each}
        for folder in folders.values():
            if for_the_team or not folder.in_tree:
                self._remove_from(folder)
            elif has_lines(script := folder.read(HOOKS[0])):
                self._skip(folder.shown(HOOKS[0]), script or b"")
        if manager := calling_manager(self._disk, self._current):
            advice = f"To skip it in your own commits, set {manager.skip}=charter-hook."
            self.warnings.append(f"{manager.config} still runs charter-hook. {advice}")

    def _skip(self, path: str, script: bytes) -> None:
        self._settings[SKIP_KEY] = "true"
        if SKIP_KEY.encode() in script:
            self.warnings.append(f"{path} is the team's and stays. This clone skips charter-hook's lines in it.")
        else:
            self.warnings.append(f"{path} has older lines, which can't be skipped. Run `charter-hook init` first.")

    def _remove_from(self, folder: HookFolder) -> None:
        others = [user for user in self._users(folder) if user != self._common and os.path.isdir(user)]
        self._note_users(folder, others)
        for hook in () if others else HOOKS:
            for name in (hook, hook + LEGACY, hook + _EVICTED):
                self._remove(folder, hook, name)

    def _remove(self, folder: HookFolder, hook: str, name: str) -> None:
        script, path = folder.read(name), folder.shown(name)
        if not has_lines(script) or os.path.islink(folder.at(name)):
            return
        if os.path.lexists(folder.at(hook + ASIDE)) and not without_lines(script, path):
            aside, alias = folder.shown(hook + ASIDE), folder.shown(f"{SAME_NAME}/{hook}")
            self.edits.append(Move(self._disk.workspace, path, aside, None, alias, shared=folder.in_tree))
        else:
            self._edit(folder, name, partial(without_lines, path=path))

    @staticmethod
    def _users(folder: HookFolder) -> list[str]:
        return os.fsdecode(folder.read(_USERS) or b"").splitlines()

    def _note_users(self, folder: HookFolder, users: list[str]) -> None:
        if folder.shared and users != self._users(folder):
            listed = os.fsencode("".join(f"{user}\n" for user in users)) or None
            what = "the repositories that use these hooks"
            self.edits.append(Edit(self._disk.workspace, folder.shown(_USERS), lambda _: listed, what, shared=False))

    def _edit(self, folder: HookFolder, name: str, rewrite: Rewrite) -> None:
        program = not (folder.husky and folder.read(name) is not None)  # its mode is the team's business
        path = folder.shown(name)
        self.edits.append(Edit(self._disk.workspace, path, rewrite, _WHAT, shared=folder.in_tree, program=program))
        self.edits[-1].ours = all_our_lines()

    def apply(self) -> None:
        for edit in self.edits:
            edit.apply()
        for key, wanted in self._settings.items():
            self._git.set_local(key, wanted)
