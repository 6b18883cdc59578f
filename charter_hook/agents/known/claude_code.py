"""Claude Code.

At start: a copy in `.claude/rules/charter-hook.md`, which loads in a subdirectory too, as imports do not. There is
none where Claude reads the copy in AGENTS.md: through a symlink, or because the repository has no CLAUDE.md.

Where only an import such as `@AGENTS.md` brings the summary, the rule file is written as well, and listed under
`claudeMdExcludes`. Claude reads the root's settings only when started there, which is just when the import works.

Hooks, in `.claude/settings.json`: SessionStart, SubagentStart, UserPromptSubmit, PostToolUse on the tools that read or
edit, and PostToolUseFailure on the shells, since a command may edit a file and then fail.
"""

from __future__ import annotations

from collections.abc import Mapping

from charter_hook.agents.marked_block import decoded
from charter_hook.agents.registry import CLAUDES_RULE, SHARED, SINGLE_COMMAND, Agent, Home, JsonEntry, Load, hook_entry
from charter_hook.agents.view import View

_LOCAL = Home("CLAUDE.local.md", personal=True)
_NOT_AT_THE_ROOT = JsonEntry(("claudeMdExcludes",), f"**/{CLAUDES_RULE.path}")


class Wiring(Agent):
    title = "Claude Code"
    programs = ("claude",)
    signs = ("CLAUDE.md", _LOCAL.path, ".claude")
    choices = (CLAUDES_RULE,)
    personal = (_LOCAL,)
    settings = ".claude/settings.json"
    command = SINGLE_COMMAND  # Cursor runs these hooks too
    hooks = (
        hook_entry("SessionStart", command=command),
        hook_entry("SubagentStart", command=command),
        hook_entry("UserPromptSubmit", command=command),
        hook_entry("PostToolUse", "Read|Edit|Write|MultiEdit|NotebookEdit|Grep|Bash|PowerShell", command=command),
        hook_entry("PostToolUseFailure", "Bash|PowerShell", command=command),
    )
    optional = (_NOT_AT_THE_ROOT,)

    def start_files(self, view: View) -> Mapping[str, bool]:
        return dict.fromkeys([*(self._memory(view) or [SHARED.path]), CLAUDES_RULE.path], True)

    def _memory(self, view: View) -> list[str]:
        paths = ["CLAUDE.md", ".claude/CLAUDE.md"]
        if not view.is_personal(_LOCAL.path):
            paths.append(_LOCAL.path)
        return [path for path in paths if view.exists(path) or view.real(path) == SHARED.path]

    def loads(self, view: View) -> list[Load]:
        """Claude reads a file once, however many ways lead to it."""
        return list({load.path: load for load in sorted(super().loads(view), key=lambda x: not x.imported)}.values())

    def loads_here(self, view: View) -> list[Load]:
        loads = self.loads(view)
        if view.is_personal(_LOCAL.path):
            kept = [load for load in loads if self._memory(view) or load.path != view.real(SHARED.path)]
            loads = [*kept, *(Load(path, False, True) for path in (_LOCAL.path, *view.imported(_LOCAL.path)))]
        is_excluded = _NOT_AT_THE_ROOT.item in decoded(view.read(self.settings), self.settings)
        return [load for load in loads if not (is_excluded and load.path == view.real(CLAUDES_RULE.path))]

    def extras(self, view: View, placed: Mapping[str, Home], routes: list[Load]) -> list[Home | JsonEntry]:
        extras: list[Home | JsonEntry] = []
        if routes and all(route.imported for route in routes):
            extras += [CLAUDES_RULE, _NOT_AT_THE_ROOT]
        # A private CLAUDE.local.md turns AGENTS.md off for its owner alone.
        if view.is_personal(_LOCAL.path) and not self._memory(view) and view.real(CLAUDES_RULE.path) not in placed:
            if not any(path in placed for path in view.imported(_LOCAL.path)):
                extras.append(_LOCAL)
        return extras
