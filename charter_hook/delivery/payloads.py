"""Claude Code's events."""

from __future__ import annotations

import os

from charter_hook.delivery.event import START, SUBAGENT_START, TOOL, Event, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_KINDS = {"SessionStart": START, "SubagentStart": SUBAGENT_START, "PreToolUse": TOOL, "PostToolUse": TOOL}
_FILE_TOOLS = ("Read", "Edit", "MultiEdit", "Write", "NotebookEdit")
_WITHOUT_INSTRUCTIONS = ("Explore", "Plan")  # built-in subagents that are not given CLAUDE.md


def read(payload: dict[str, Any]) -> Event | None:
    # Cursor runs the hooks in Claude's settings too, but expects another kind of answer.
    if "cursor_version" in payload or not (kind := _KINDS.get(text(payload, "hook_event_name"))):
        return None
    event = Event(kind, payload)
    event.has_summary = not (event.subagent and text(payload, "agent_type") in _WITHOUT_INSTRUCTIONS)
    if event.tool in _FILE_TOOLS:
        event.files = [event.path("file_path", "notebook_path")]
    elif event.tool == "Grep" and os.path.isfile(searched := event.path("path")):
        event.files = [searched]
    elif event.tool in ("Bash", "PowerShell"):
        from charter_hook.delivery.shell import files_used

        event.files = files_used(text(event.arguments, "command"), event.cwd)
    return event
