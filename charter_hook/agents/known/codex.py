"""Codex.

At start: a copy in AGENTS.md, since Codex follows no imports. An AGENTS.override.md replaces that file, so it gets
a copy too.

Hooks, in `.codex/hooks.json`: SessionStart, UserPromptSubmit and PostToolUse. Codex runs them only after a person has
reviewed them.
"""

from __future__ import annotations

from collections.abc import Mapping
from itertools import accumulate

from charter_hook.agents.registry import SHARED, Agent, Home, JsonEntry, Load, hook_entry
from charter_hook.agents.view import View

_OVERRIDE = Home("AGENTS.override.md", personal=True)


class Wiring(Agent):
    title = "Codex"
    programs = ("codex",)
    signs = (SHARED.path, _OVERRIDE.path, ".codex")
    reads = (SHARED.path,)
    choices = (SHARED,)
    personal = (_OVERRIDE,)
    settings = ".codex/hooks.json"
    hooks = (hook_entry("SessionStart"), hook_entry("UserPromptSubmit"), hook_entry("PostToolUse"))
    limits = dict.fromkeys((SHARED.path, _OVERRIDE.path), 32 * 1024)
    sums_guides = True
    first_use = "Codex skips new or changed hooks until you have reviewed them: start it here once, and accept them."

    def loads_here(self, view: View) -> list[Load]:
        return [Load(real, False, False)] if (real := view.real(_guide_in(view, ""))) else []

    def guides(self, view: View, folder: str) -> list[str]:
        folders = accumulate(f"{name}/" for name in folder.split("/") if name not in ("", "."))
        return [path for each in folders if view.exists(path := _guide_in(view, each))]

    def extras(self, view: View, placed: Mapping[str, Home], routes: list[Load]) -> list[Home | JsonEntry]:
        return [_OVERRIDE] if view.own_text(_OVERRIDE.path).strip() else []


def _guide_in(view: View, folder: str) -> str:
    return folder + (_OVERRIDE if (view.read(folder + _OVERRIDE.path) or b"").strip() else SHARED).path
