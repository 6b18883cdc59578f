"""Antigravity.

At start: the copy in AGENTS.md. Antigravity cuts that file, and also reads GEMINI.md. So where it is nearly full,
or the two are one file, and no other agent needs it, the copy goes to a rule that is always on,
`.agents/rules/charter-hook.md`. No hooks.
"""

from types import MappingProxyType

from charter_hook.agents.marked_block import block_on_disk
from charter_hook.agents.registry import SHARED, Agent, Home
from charter_hook.agents.view import View
from charter_hook.settings import DEFAULT_BUDGET

_RULE = Home(".agents/rules/charter-hook.md", opening="---\ntrigger: always_on\n---\n\n")


class Wiring(Agent):
    title = "Antigravity"
    programs = ("agy", "antigravity")
    signs = (".agents/rules", ".agents/hooks.json", ".agent/rules")
    reads = (SHARED.path, "GEMINI.md", _RULE.path)
    choices = (SHARED, _RULE)
    limits = MappingProxyType({SHARED.path: 24_000, _RULE.path: 12_000})

    def homes(self, view: View) -> tuple[Home, ...]:
        content = view.read(SHARED.path)
        own = len(content or b"") - (len(block.text()) if (block := block_on_disk(content, SHARED.path)) else 0)
        has_room = own + DEFAULT_BUDGET <= self.limits[SHARED.path]
        return self.choices if has_room else self.choices[::-1]
