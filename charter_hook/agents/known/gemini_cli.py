"""Gemini CLI.

At start: an `@./path` import of each summary in GEMINI.md, or in the first file that `context.fileName` names. A
copy there would reach Copilot and Antigravity a second time. There is none where Gemini reads the copy in AGENTS.md:
by an import, a symlink or that setting.

Hooks, in `.gemini/settings.json`: SessionStart, BeforeAgent, and AfterTool on the tools that read, edit or delegate.
PreCompress would cost a process on every request; the transcript shows compression instead.
"""

from __future__ import annotations

from collections.abc import Mapping

from charter_hook.agents.marked_block import IMPORTS, decoded
from charter_hook.agents.registry import Agent, Home, hook_entry
from charter_hook.agents.view import View
from charter_hook.errors import CharterError

_USUAL = "GEMINI.md"


class Wiring(Agent):
    title = "Gemini CLI"
    programs = ("gemini",)
    signs = (_USUAL, ".gemini")
    settings = ".gemini/settings.json"
    allows_comments = True
    hooks = (
        hook_entry("SessionStart"),
        hook_entry("BeforeAgent"),
        hook_entry("AfterTool", "read_file|read_many_files|replace|write_file|run_shell_command|invoke_agent"),
    )

    def start_files(self, view: View) -> Mapping[str, bool]:
        if not (content := view.read(self.settings)):
            return {_USUAL: True}

        from charter_hook.agents.json_edit import JsonText

        try:
            text = decoded(content, self.settings)
            named = JsonText(text, self.settings, comments=True).value["context"]["fileName"]
        except (CharterError, KeyError, TypeError):
            named = []
        names = [name for name in (named if isinstance(named, list) else [named]) if name and isinstance(name, str)]
        return dict.fromkeys(names or [_USUAL], True)

    def homes(self, view: View) -> tuple[Home, ...]:
        # GEMINI.md stays on the list, so that a block from before the setting is still found.
        return tuple(Home(path, IMPORTS) for path in dict.fromkeys([*self.start_files(view), _USUAL]))
