"""Read the settings of pre-commit, prek and lefthook to see whether they run us, and suggest lines for lefthook."""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Callable
from typing import Any, NamedTuple

import yaml

from charter_hook.agents.instruction_files import FilesOnDisk
from charter_hook.init.hook_folders import HOOKS, HookFolder
from charter_hook.init.hook_script import calls_us
from charter_hook.terminal import command

# No quotes, so that it is the same text in YAML, TOML and JSON.
_JOB = "if command -v charter-hook >/dev/null; then charter-hook run --staged; else echo charter-hook is missing; fi"
_LEFTHOOK_FILES = [
    f"{start}lefthook{local}.{ending}"
    for local in ("", "-local")
    for start in ("", ".", ".config/")
    for ending in ("yml", "yaml", "toml", "json")
]
_LEFTHOOK_SIGN, _PRE_COMMIT_SIGN = re.compile(b"lefthook"), re.compile(rb"hook-impl|pre-commit run|prek")
_MAY_CLAIM_OUR_HOOKS = {*HOOKS, "extends", "remotes"}


def _parsed(disk: FilesOnDisk, path: str) -> dict[str, Any]:
    """Parse a hook manager's YAML, TOML or JSON settings. An invalid file counts as empty, since it runs nothing."""
    content = disk.read(path) or b""
    try:
        if path.endswith(".toml"):
            found = tomllib.loads(content.decode("utf-8-sig"))
        else:
            found = json.loads(content) if path.endswith(".json") else yaml.safe_load(content)
    except (ValueError, yaml.YAMLError):
        return {}
    return found if isinstance(found, dict) else {}


def _tables(value: object) -> list[dict[str, Any]]:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    return [item for item in items if isinstance(item, dict)]


def _pre_commit_runs_us(config: dict[str, Any]) -> bool:
    """Say whether a pre-commit configuration runs us at each commit.

    `charter-hook-check` doesn't count: it writes nothing.
    """
    for hook in (hook for repo in _tables(config.get("repos")) for hook in _tables(repo.get("hooks"))):
        published = hook.get("id") == "charter-hook" and "entry" not in hook
        stages = hook.get("stages") or (HOOKS if published else config.get("default_stages")) or HOOKS
        at_commit = isinstance(stages, list | tuple) and ("pre-commit" in stages or "commit" in stages)
        if at_commit and (published or calls_us(str(hook.get("entry")).encode())):
            return True
    return False


def _our_lefthook_jobs(config: dict[str, Any]) -> list[str]:
    groups, lines = _tables([config.get(HOOKS[0])]), []
    for group in groups:
        for job in (*_tables(group.get("jobs")), *_tables(group.get("commands"))):
            groups += [inner for inner in _tables([job.get("group")]) if all(inner is not seen for seen in groups)]
            lines.append(str(job.get("run")))
    return [line for line in lines if calls_us(line.encode())]


class HookManager(NamedTuple):
    config: str
    runs_us: Callable[[dict[str, Any]], object]
    install: tuple[str, ...]
    sign: re.Pattern[bytes]  # of the git hook that it writes
    skip: str  # the variable that names the steps to leave out

    def is_active(self, folder: HookFolder) -> bool:
        return bool(self.sign.search(folder.read(HOOKS[0]) or b""))


_BOTH_HOOKS = ("install", "-t", HOOKS[0], "-t", HOOKS[1])
_MANAGERS = [
    HookManager(".pre-commit-config.yaml", _pre_commit_runs_us, ("pre-commit", *_BOTH_HOOKS), _PRE_COMMIT_SIGN, "SKIP"),
    HookManager("prek.toml", _pre_commit_runs_us, ("prek", *_BOTH_HOOKS), _PRE_COMMIT_SIGN, "SKIP"),
    *(
        HookManager(path, _our_lefthook_jobs, ("lefthook", "install"), _LEFTHOOK_SIGN, "LEFTHOOK_EXCLUDE")
        for path in _LEFTHOOK_FILES
    ),
]


def calling_manager(disk: FilesOnDisk, folder: HookFolder) -> HookManager | None:
    """Return the hook manager whose settings run us at a commit.

    If there are several, prefer the one that is installed.
    """
    calling = [manager for manager in _MANAGERS if manager.runs_us(_parsed(disk, manager.config))]
    return max(calling, key=lambda manager: manager.is_active(folder), default=None)


def blocking_job_advice(disk: FilesOnDisk, manager: HookManager) -> str | None:
    if not any(job.startswith("charter-hook ") for job in _our_lefthook_jobs(_parsed(disk, manager.config))):
        return None
    return f"{manager.config} stops the commits of a teammate who lacks charter-hook. Make its `run` this:\n  {_JOB}"


def evicting_config(disk: FilesOnDisk, folder: HookFolder) -> str | None:
    """Return the path of lefthook's settings if the next `lefthook install` would displace our git hook."""
    configs = {path: _parsed(disk, path) for path in _LEFTHOOK_FILES if disk.exists(path)}
    claimed = any(_MAY_CLAIM_OUR_HOOKS & config.keys() for config in configs.values())
    if folder.husky or not (claimed or b"call_lefthook" in (folder.read(HOOKS[0]) or b"")):
        return None
    return next(iter(configs), _LEFTHOOK_FILES[0])


def lefthook_remedy(config: str) -> str:
    """Return advice on the lines to add to lefthook's settings. They use `commands`, which every version reads."""
    settings = {hook: {"commands": {"charter-hook": {"run": _JOB}}} for hook in HOOKS}
    if config.endswith(".toml"):
        lines = "\n".join(f'[{hook}.commands.charter-hook]\nrun = "{_JOB}"' for hook in HOOKS)
    elif config.endswith(".json"):
        lines = json.dumps(settings, indent=2)
    else:
        lines = yaml.safe_dump(settings, width=2 * len(_JOB)).rstrip()
    install = command(["lefthook", "install"])
    return f"Add these lines to {config}, under the keys that it has already:\n\n{lines}\n\nThen run:\n  {install}"
