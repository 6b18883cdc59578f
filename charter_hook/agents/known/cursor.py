"""Cursor.

At start: the copy in AGENTS.md or, where that would reach another agent twice, a rule that always applies in
`.cursor/rules/charter-hook.mdc`.

Hooks, in `.cursor/hooks.json`: the start, each prompt, each tool whether or not it fails, and compaction.
"""

from charter_hook.agents.registry import SHARED, SINGLE_COMMAND, VERSION_1, Agent, Home, bare_hook_entries

_RULE = Home(".cursor/rules/charter-hook.mdc", opening="---\nalwaysApply: true\n---\n\n")


class Wiring(Agent):
    title = "Cursor"
    programs = ("cursor", "cursor-agent")
    signs = (".cursor", ".cursorrules")
    reads = (SHARED.path, _RULE.path)
    choices = (SHARED, _RULE)
    settings = ".cursor/hooks.json"
    blank_settings = VERSION_1
    command = SINGLE_COMMAND
    hooks = bare_hook_entries(
        "sessionStart", "beforeSubmitPrompt", "postToolUse", "postToolUseFailure", "preCompact", command=command
    )
