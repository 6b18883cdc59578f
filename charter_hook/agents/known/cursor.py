"""Cursor.

At start: the copy in AGENTS.md or, where that would reach another agent twice, a rule that always applies in
`.cursor/rules/charter-hook.mdc`. No hooks.
"""

from charter_hook.agents.registry import SHARED, Agent, Home

_RULE = Home(".cursor/rules/charter-hook.mdc", opening="---\nalwaysApply: true\n---\n")


class Wiring(Agent):
    title = "Cursor"
    programs = ("cursor", "cursor-agent")
    signs = (".cursor", ".cursorrules")
    reads = (SHARED.path, _RULE.path)
    choices = (SHARED, _RULE)
