"""Check whether our git hook will run on the next commit, and whether anything will stop it later."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from typing import NamedTuple

from charter_hook.agents.instruction_files import FilesOnDisk
from charter_hook.init.hook_folders import HOOKS, HookFolder, awaited_folder, current_folder
from charter_hook.init.hook_managers import calling_manager, evicting_config, lefthook_remedy
from charter_hook.init.hook_script import PROGRAM_KEY, SKIP_KEY, calls_us, has_lines, part_that_runs, shell_path
from charter_hook.repo.git import Git
from charter_hook.terminal import to_run


class HookProblem(NamedTuple):
    cause: str
    remedy: str

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}"


class HookHealth(NamedTuple):
    runs_from: str | None  # the file that runs us on the next commit, if one does
    problems: list[HookProblem]  # with `runs_from`, what will stop it later


def hook_health(disk: FilesOnDisk, git: Git) -> HookHealth:
    folder = current_folder(git)
    if folder.disabled:
        return HookHealth(None, [hooks_disabled(folder)])
    if folder.activation:
        return HookHealth(None, [not_active(folder.shown(""), folder.activation)])
    manager = calling_manager(disk, folder)
    if manager and manager.is_active(folder):
        stops = [] if folder.runs(HOOKS[0]) else [not_executable(folder, HOOKS[0])]
        if not manager.sign.search(part_that_runs(folder.read(HOOKS[0]) or b"")):
            stops.append(_never_reached(folder.shown(HOOKS[0])))
        if manager.install[0] == "lefthook" and not shutil.which("charter-hook"):  # the others bring their own copy
            stops.append(_NOT_ON_PATH)
        return HookHealth(None if stops else manager.config, stops)
    names = dict.fromkeys((folder.lasting_name(HOOKS[0]), HOOKS[0]))
    if not (name := next((name for name in names if _runs_us(folder.read(name))), None)):
        if manager and folder.private:
            return HookHealth(None, [not_active(manager.config, manager.install)])
        return HookHealth(None, [HookProblem("No git hook runs charter-hook.", _init(folder))])
    if stops := list(_stops(git, folder, name)):
        return HookHealth(None, stops)
    threats = []
    if name != folder.lasting_name(HOOKS[0]):
        threats.append(HookProblem(f"Its manager's next install overwrites {folder.shown(name)}.", _init(folder)))
    if not manager and (config := evicting_config(disk, folder)):
        threats.append(eviction(config))
    if (awaited := awaited_folder(disk, git, folder)) and not _runs_us(awaited.read(HOOKS[0])):
        threats.append(HookProblem(f"The hook stops running once git uses {awaited.shown('')}.", _init(folder)))
    return HookHealth(folder.shown(name), threats + list(unstartable(disk, folder, {})))


def unstartable(disk: FilesOnDisk, folder: HookFolder, edited: dict[str, bytes | None]) -> Iterator[HookProblem]:
    """Report a user's hook that pre-commit can't start because its `#!` line names a missing shell, as on Windows."""
    for hook in HOOKS if folder.private and disk.read(".pre-commit-config.yaml") else ():
        path = folder.shown(name := folder.lasting_name(hook))
        script = edited.get(path, folder.read(name))
        if (shell := shell_path(script or b"")) and not os.path.isfile(shell):
            cause = f"pre-commit can't start {path}, as this system has no {shell}."
            yield HookProblem(cause, f"Make its first line `#!/usr/bin/env {os.path.basename(shell)}`.")


def _runs_us(script: bytes | None) -> bool:
    return has_lines(script) or calls_us(script)


def _stops(git: Git, folder: HookFolder, name: str) -> Iterator[HookProblem]:
    script, program = folder.read(name) or b"", git.local(PROGRAM_KEY)
    yield from (not_executable(folder, each) for each in dict.fromkeys((HOOKS[0], name)) if not folder.runs(each))
    if not calls_us(part_that_runs(script)):
        yield _never_reached(folder.shown(name))
    if os.name != "nt" and has_lines(script) and b"\r\n" in script:
        remedy = "Save it with LF, and keep it so with `eol=lf` in .gitattributes."
        yield HookProblem(f"{folder.shown(name)} has CRLF line endings, which the shell can't read.", remedy)
    if SKIP_KEY.encode() in script and git.local(SKIP_KEY):
        yield HookProblem("The git hook is switched off in this clone.", _init(folder))
    elif folder.shared and has_lines(script) and not program:
        yield HookProblem(f"{folder.shown(name)} acts only in repositories where `init` ran.", _init(folder))
    elif has_lines(script) and not (shutil.which("charter-hook") or shutil.which(program)):
        yield HookProblem("The git hook can't find charter-hook.", _init(folder))


def _init(folder: HookFolder) -> str:
    return to_run("charter-hook", "init", *(["--yes"] if folder.shared else []))


_NOT_ON_PATH = HookProblem("lefthook can't find charter-hook.", "Put its folder on PATH.")


def _never_reached(script: str) -> HookProblem:
    cause = f"{script} never runs charter-hook: its lines are commented out, or come after an `exit` or `exec`."
    return HookProblem(cause, "Mend that script, or delete those lines and run `charter-hook init`.")


def hooks_disabled(folder: HookFolder) -> HookProblem:
    cause = f"core.hooksPath is {folder.full}, so git runs no hooks."
    return HookProblem(cause, "Remove that git setting, then run `charter-hook init`.")


def not_active(what: str, activation: tuple[str, ...]) -> HookProblem:
    return HookProblem(f"{what} is not active in this clone.", to_run(*activation))


def not_executable(folder: HookFolder, name: str) -> HookProblem:
    return HookProblem(
        f"{folder.shown(name)} is not executable, so it is skipped.", to_run("chmod", "+x", folder.at(name))
    )


def eviction(config: str) -> HookProblem:
    return HookProblem("The git hook lasts only until lefthook next installs its own.", lefthook_remedy(config))
