"""Each agent's hook payload as one `Event`."""

from __future__ import annotations

import os

from charter_hook.delivery.event import FORGETTING, PROMPT, START, SUBAGENT_START, TOOL, Event, local, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_KINDS = {
    "SessionStart": START,
    "SubagentStart": SUBAGENT_START,
    "UserPromptSubmit": PROMPT,
    "PreToolUse": TOOL,
    "PostToolUse": TOOL,
}
_FILE_TOOLS = ("Read", "Edit", "MultiEdit", "Write", "NotebookEdit")
_WITHOUT_INSTRUCTIONS = ("Explore", "Plan")  # built-in subagents that are not given CLAUDE.md
# No event says that the history was compressed, rewound or stripped of old tool results. The transcript does.
_SIGNS_OF_FORGETTING = (b"<state_snapshot>", b'{"$rewindTo"', b"<tool_output_masked>", b"[Tool output collapsed")


def read_payload(payload: dict[str, Any]) -> Event | None:
    """The first that knows a payload reads it. Claude Code's is last, as the others borrowed its shape."""
    return _gemini(payload) or _codex(payload) or _claude(payload)


def _claude(payload: dict[str, Any]) -> Event | None:
    # Cursor runs the hooks in Claude's settings too, but expects another kind of answer.
    if "cursor_version" in payload or not (kind := _KINDS.get(text(payload, "hook_event_name"))):
        return None
    event = Event(kind, payload)
    event.has_summary = not (event.subagent and text(payload, "agent_type") in _WITHOUT_INSTRUCTIONS)
    if event.tool in _FILE_TOOLS:
        event.files = [event.path("file_path", "notebook_path")]
        if added := text(event.arguments, "new_string", "content", "new_source"):
            event.added = {event.files[0]: added}
    elif event.tool == "Grep" and os.path.isfile(searched := event.path("path")):
        event.files = [searched]
    elif event.tool in ("Bash", "PowerShell"):
        from charter_hook.delivery.shell import files_used

        event.files = files_used(text(event.arguments, "command"), event.cwd)
    return event


def _codex(payload: dict[str, Any]) -> Event | None:
    if text(payload, "hook_event_name") not in ("PreToolUse", "PostToolUse"):
        return None
    event = Event(TOOL, payload)
    if event.tool != "apply_patch" and not (event.tool == "Bash" and "turn_id" in payload):
        return None

    from charter_hook.delivery.shell import files_patched, files_used

    files_in = files_patched if event.tool == "apply_patch" else files_used
    event.files = files_in(text(event.arguments, "command"), event.path("workdir"))
    return event


def _gemini(payload: dict[str, Any]) -> Event | None:
    name = text(payload, "hook_event_name")
    if name == "PreCompress":
        # With "auto" it fires before every request, whether or not anything is then compressed.
        return Event(FORGETTING, payload) if text(payload, "trigger") == "manual" else None
    if name != "AfterTool":
        return None
    event = Event(TOOL, payload)
    event.transcript, event.signs_of_forgetting = local(text(payload, "transcript_path")), _SIGNS_OF_FORGETTING
    if event.tool == "invoke_agent":
        # A subagent's events pass for its parent's, who has not seen what the subagent was told.
        event.kind = FORGETTING
    elif event.tool in ("read_file", "replace", "write_file"):
        event.files = [event.path("file_path", "absolute_path")]
    elif event.tool == "read_many_files" and isinstance(patterns := event.arguments.get("include"), list):
        from charter_hook.delivery.shell import files_named

        event.files = [path for each in patterns if isinstance(each, str) for path in files_named(each, event.cwd)]
    elif event.tool == "run_shell_command":
        from charter_hook.delivery.shell import files_used

        event.files = files_used(text(event.arguments, "command"), event.path("dir_path"))
    return event
