"""Copilot's CLI and cloud agent.

At start: the copy in AGENTS.md. Copilot also reads CLAUDE.md and GEMINI.md, so where those lead to AGENTS.md and no
other agent needs that file, the copy goes to `.github/copilot-instructions.md`. The CLI reads Claude's rule file as
well, so that file opts out wherever Copilot has another copy.

Hooks, in `.github/hooks/charter-hook.json`: the start, each prompt, each tool, and compaction.
"""

from charter_hook.agents.registry import CLAUDES_RULE, SHARED, VERSION_1, Agent, Home, bare_hook_entries

_OWN = Home(".github/copilot-instructions.md")


class Wiring(Agent):
    title = "Copilot"
    programs = ("copilot",)
    signs = (_OWN.path, ".github/instructions")
    expands = (_OWN.path, SHARED.path, "CLAUDE.md")
    reads = (*expands, "GEMINI.md")
    choices = (SHARED, _OWN)
    skips = dict.fromkeys([CLAUDES_RULE.path], "---\napplyTo: no-file # Copilot has its own copy\n---\n\n")
    settings = ".github/hooks/charter-hook.json"
    blank_settings = VERSION_1
    hooks = bare_hook_entries("sessionStart", "userPromptSubmitted", "postToolUse", "preCompact")
