"""Gemini CLI's tool and compression events. Its SessionStart is the same as Claude Code's."""

from __future__ import annotations

from charter_hook.delivery.event import FORGETTING, TOOL, Event, local, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# No event says that the history was compressed, rewound or stripped of old tool results. The transcript does.
_SIGNS_OF_FORGETTING = (b"<state_snapshot>", b'{"$rewindTo"', b"<tool_output_masked>", b"[Tool output collapsed")


def read(payload: dict[str, Any]) -> Event | None:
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
