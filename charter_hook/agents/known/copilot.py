"""Copilot's CLI and cloud agent.

At start: the copy in AGENTS.md. Copilot also reads CLAUDE.md and GEMINI.md, so where those lead to AGENTS.md and no
other agent needs that file, the copy goes to `.github/copilot-instructions.md`. No hooks.
"""

from charter_hook.agents.registry import SHARED, Agent, Home

_OWN = Home(".github/copilot-instructions.md")


class Wiring(Agent):
    title = "Copilot"
    programs = ("copilot",)
    signs = (_OWN.path, ".github/instructions")
    expands = (_OWN.path, SHARED.path, "CLAUDE.md")
    reads = (*expands, "GEMINI.md")
    choices = (SHARED, _OWN)
