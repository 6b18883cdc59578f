"""Codex's tool events. Its SessionStart is the same as Claude Code's."""

from __future__ import annotations

from charter_hook.delivery.event import TOOL, Event, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def read(payload: dict[str, Any]) -> Event | None:
    if text(payload, "hook_event_name") not in ("PreToolUse", "PostToolUse"):
        return None
    event = Event(TOOL, payload)
    if event.tool != "apply_patch" and not (event.tool == "Bash" and "turn_id" in payload):
        return None

    from charter_hook.delivery.shell import files_patched, files_used

    files_in = files_patched if event.tool == "apply_patch" else files_used
    event.files = files_in(text(event.arguments, "command"), event.path("workdir"))
    return event
