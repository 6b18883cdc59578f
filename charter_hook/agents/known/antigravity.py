"""Antigravity.

At start: the copy in AGENTS.md. Antigravity also reads GEMINI.md, so where the two are one file and no other agent
needs it, the copy goes to a rule that is always on, `.agents/rules/charter-hook.md`. No hooks.
"""

from charter_hook.agents.registry import SHARED, Agent, Home

_RULE = Home(".agents/rules/charter-hook.md", opening="---\ntrigger: always_on\n---\n\n")


class Wiring(Agent):
    title = "Antigravity"
    programs = ("agy", "antigravity")
    signs = (".agents/rules", ".agents/hooks.json", ".agent/rules")
    reads = (SHARED.path, "GEMINI.md", _RULE.path)
    choices = (SHARED, _RULE)
    limits = dict.fromkeys([_RULE.path], 12_000)
