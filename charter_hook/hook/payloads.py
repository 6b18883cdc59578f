"""Translate between each agent's hook JSON and ours: parse its payload into an `Event`, and wrap our reply for it."""

from __future__ import annotations

import json
import os
import re

from charter_hook.hook.event import (
    CLAUDE,
    COPILOT,
    CURSOR,
    FORGETTING,
    GEMINI,
    PROMPT,
    START,
    STOP,
    SUBAGENT_START,
    TOOL,
    Event,
    local,
    table,
    text,
)
from charter_hook.terminal import harmless

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Agents have the same few tools and arguments, under names of their own.
_READERS = {"read", "read_file", "view"}
_EDITORS = {"edit", "multiedit", "notebookedit", "replace", "strreplace", "write", "write_file", "create"}
_SEARCHERS = {"grep", "rg"}
_SHELL_TOOLS = {"bash", "powershell", "shell", "run_shell_command"}
_PATH = ("file_path", "filePath", "path", "absolute_path", "notebook_path")
_NEW_TEXT = ("new_string", "newString", "new_str", "content", "contents", "file_text", "new_source")
_PATCH = ("command", "patchText", "patch", "input")
_FOLDER = ("workdir", "dir_path", "working_directory", "cwd")
_MENTION = r'(?<![\w\\])@(?:"([^"\n]+)"|((?:\\ |[^\s#])+))'  # `#L10-20` may follow
_MOST_MENTIONS = 200
_CLAUDE_KINDS = {
    "SessionStart": START,
    "SubagentStart": SUBAGENT_START,
    "UserPromptSubmit": PROMPT,
    "PreToolUse": TOOL,
    "PostToolUse": TOOL,
    "PostToolUseFailure": TOOL,
    "Stop": STOP,
}
_WITHOUT_INSTRUCTIONS = ("Explore", "Plan")  # built-in subagents that are not given CLAUDE.md

_GEMINI_KINDS = {
    "SessionStart": START,
    "BeforeAgent": PROMPT,
    "AfterTool": TOOL,
    "PreCompress": FORGETTING,
    "AfterAgent": STOP,
}
# No event says that the history was compressed, rewound or stripped of old tool results. The transcript does.
_SIGNS_OF_FORGETTING = (b"<state_snapshot>", b'{"$rewindTo"', b"<tool_output_masked>", b"[Tool output collapsed")

# What tells each of Copilot's events, as its own payloads have no name. It puts the answer to a subagent's start in
# that subagent's prompt, where we would take it for the request: so the prompt alone is answered.
_COPILOT_KINDS = {
    "tool_name": TOOL,
    "prompt": PROMPT,
    "source": START,
    "trigger": FORGETTING,
    "stop_reason": STOP,
    "stop_hook_active": STOP,
}
_COPILOT_KEYS = {
    "sessionId": "session_id",
    "agentId": "agent_id",
    "toolName": "tool_name",
    "toolArgs": "tool_input",
    "stopReason": "stop_reason",
}

_CURSOR_KINDS = {
    "sessionstart": START,
    "beforesubmitprompt": PROMPT,
    "userpromptsubmit": PROMPT,
    "posttooluse": TOOL,
    "posttoolusefailure": TOOL,
    "precompact": FORGETTING,
    "stop": STOP,
}


def read_payload(payload: dict[str, Any]) -> Event | None:
    """Recognise which agent sent a payload, and parse it. Return None for an event whose reply the agent would ignore.

    Claude Code's shape is tried last: the others borrowed it, and Codex and our OpenCode plugin keep to it.
    """
    name, timed = text(payload, "hook_event_name"), "timestamp" in payload
    if "cursor_version" in payload or "conversation_id" in payload:
        event = _cursor(payload)
    elif name in _GEMINI_KINDS and (name != "SessionStart" or (timed and "transcript_path" in payload)):
        event = _gemini(payload)
    elif not name or "tool_result" in payload or (timed and (name == "Stop" or "transcript_path" not in payload)):
        event = _copilot(payload)
    else:
        event = _claude(payload)
    if event and event.kind == PROMPT:
        note_attachments(event)
    return event


def _claude(payload: dict[str, Any]) -> Event | None:
    if not (kind := _CLAUDE_KINDS.get(text(payload, "hook_event_name"))):
        return None
    event = Event(kind, payload)
    event.agent = _sender(payload)
    event.has_summary = not (event.subagent and text(payload, "agent_type") in _WITHOUT_INSTRUCTIONS)
    note_tool(event, succeeded=event.name == "PostToolUse")
    return event


def _sender(payload: dict[str, Any]) -> str:
    if text(payload, "client") == "opencode":
        return "opencode"
    if "turn_id" in payload or os.path.basename(text(payload, "transcript_path")).startswith("rollout-"):
        return "codex"
    return CLAUDE if os.environ.get("CLAUDE_PROJECT_DIR") else ""


def _gemini(payload: dict[str, Any]) -> Event | None:
    event = Event(_GEMINI_KINDS[text(payload, "hook_event_name")], payload, GEMINI)
    if event.kind == FORGETTING and text(payload, "trigger") != "manual":
        return None  # with "auto" it fires before every request, whether or not anything is then compressed
    if event.tool == "invoke_agent":
        # A subagent's events pass for its parent's, who has not seen what the subagent was told.
        event.kind = FORGETTING
    event.transcript, event.signs_of_forgetting = local(text(payload, "transcript_path")), _SIGNS_OF_FORGETTING
    # What the user typed comes after our own answer to the start, and before the files that they attached.
    typed = event.prompt.partition("--- Content from referenced files ---")[0]
    event.prompt = typed.rpartition("</hook_context>")[2].strip()
    note_tool(event, succeeded=not table(payload, "tool_response").get("error"))
    return event


def _copilot(given: dict[str, Any]) -> Event | None:
    """Parse a Copilot payload. Its keys are `toolName` and the like, or `tool_name` when it runs Claude's hooks."""
    payload = {_COPILOT_KEYS.get(key, key): value for key, value in given.items()}
    if not (kind := next((kind for key, kind in _COPILOT_KINDS.items() if key in payload), None)):
        return None
    if arguments := text(payload, "tool_input"):
        payload["tool_input"] = _from_text(arguments)
    event = Event(kind, payload, COPILOT)
    event.source = "startup"  # a resumed session has lost our answer to its first start
    event.has_summary = not event.subagent or text(payload, "agentType", "agent_type") == "general-purpose"
    event.moment = _millisecond(payload.get("timestamp"))
    result = table(payload, "toolResult", "tool_result")
    note_tool(event, succeeded=bool(result) and text(result, "resultType", "result_type") in ("success", ""))
    return event


def _from_text(arguments: str) -> object:
    """Parse tool arguments that Copilot sent as a string: JSON in older versions, or the bare text of a patch."""
    try:
        return json.loads(arguments)
    except (ValueError, RecursionError):
        return {"input": arguments}


def _millisecond(time: object) -> str:
    """Reduce a timestamp to its seconds and milliseconds, so that two copies of one Copilot event compare equal.

    Copilot gives the time as a number to its own hooks, and as a date to Claude's.
    """
    if isinstance(time, int):
        return f"{time % 60_000:05}"
    found = re.search(r":(\d\d)\.(\d{3})", time) if isinstance(time, str) else None
    return found[1] + found[2] if found else ""


def _cursor(payload: dict[str, Any]) -> Event | None:
    if not (kind := _CURSOR_KINDS.get(text(payload, "hook_event_name").lower())):
        return None
    root = next(iter(_strings(payload.get("workspace_roots"))), "")
    folder = re.sub(r"^/(?=[A-Za-z]:)", "", text(payload, "cwd") or root)  # Windows' roots come as `/c:/...`
    session = text(payload, "conversation_id", "session_id")
    event = Event(kind, {**payload, "cwd": folder, "session_id": session}, CURSOR)
    event.moment = START if kind == START else text(payload, "tool_use_id", "generation_id")
    if kind == STOP:
        if text(payload, "status") in ("aborted", "error"):
            return None
        event.moment += str(payload.get("loop_count"))
    note_tool(event, succeeded=event.name.lower() == "posttooluse")
    if isinstance(attached := payload.get("attachments"), list):
        files = (each for each in attached if isinstance(each, dict) and each.get("type") == "file")
        event.files += [os.path.join(event.cwd, local(text(each, "file_path", "filePath"))) for each in files]
    return event


def _strings(value: object) -> list[str]:
    return [each for each in value if isinstance(each, str)] if isinstance(value, list) else []


def note_tool(event: Event, *, succeeded: bool) -> None:
    """Record in the event which files the tool call read or wrote and, if it succeeded, the text that it added."""
    tool, arguments = event.tool.lower(), event.arguments
    added: dict[str, str] = {}
    if tool in _READERS | _EDITORS and text(arguments, *_PATH):
        event.files = [event.path(*_PATH)]
        edits = listed if isinstance(listed := arguments.get("edits"), list) else [arguments]
        added[event.files[0]] = "\n".join(text(edit, *_NEW_TEXT) for edit in edits if isinstance(edit, dict))
    elif tool in _SEARCHERS and os.path.isfile(searched := event.path(*_PATH)):
        event.files = [searched]
    elif tool in ("apply_patch", "edit"):  # to Claude's hooks, Copilot calls a patch an edit
        from charter_hook.hook.shell_commands import patched

        added = patched(text(arguments, *_PATCH), event.path(*_FOLDER))
        event.files = list(added)
    elif tool in _SHELL_TOOLS:
        from charter_hook.hook.shell_commands import files_used

        event.files = files_used(text(arguments, "command"), event.path(*_FOLDER), added)
    elif tool == "read_many_files" and isinstance(patterns := arguments.get("include"), list):
        from charter_hook.hook.shell_commands import files_named

        event.files = [path for each in patterns if isinstance(each, str) for path in files_named(each, event.cwd)]
    event.may_write = tool in _EDITORS | _SHELL_TOOLS | {"apply_patch"}
    if succeeded:
        event.added = {path: new for path, new in added.items() if new}


def note_attachments(event: Event) -> None:
    """Add to the event's files those that the prompt attaches with `@path`. The agent gets them without a tool call."""
    for quoted, bare in re.findall(_MENTION, event.prompt)[:_MOST_MENTIONS] if "@" in event.prompt else ():
        name = quoted or bare.replace("\\ ", " ")
        for candidate in (name, re.sub(r":[\d:-]+$", "", name.rstrip(".,;:!?)]'\"`"))):
            if os.path.isfile(path := os.path.join(event.cwd, local(candidate))) and path not in event.files:
                event.files.append(path)


def _safe_to_send(text: str) -> str:
    return harmless(text).encode("utf-8", "replace").decode()  # strict parsers refuse a lone surrogate


def reply(event: Event, context: str) -> dict[str, object]:
    """Wrap our text in the JSON that this agent expects. It only adds context: it approves and blocks nothing.

    No one shape suits all: Copilot drops Claude's, and Codex refuses both at once.
    """
    context = _safe_to_send(context)
    if event.client == COPILOT:
        return {"additionalContext": context}
    if event.client == CURSOR:
        return {**({"continue": True} if event.kind == PROMPT else {}), "additional_context": context}
    if event.client == GEMINI and event.kind == START:
        # Headless, it puts this text in the prompt, where any `@path` attaches that file, even inside code.
        context = re.sub(r"(?<!\\)@", r"\\@", context)
    return {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": context}}


def reply_to_stop(event: Event, reason: str, notice: str) -> dict[str, object] | None:
    """Wrap the reason to send the agent back, or else the notice for the person. Cursor has no way to show a notice."""
    reason, notice = _safe_to_send(reason), _safe_to_send(notice)
    if reason and event.client == CURSOR:
        return {"followup_message": reason}
    if reason:
        return {"decision": "deny" if event.client == GEMINI else "block", "reason": reason}
    if notice and event.client == COPILOT:
        return {"type": "progress", "message": notice}
    return {"systemMessage": notice} if notice and event.client != CURSOR else None
