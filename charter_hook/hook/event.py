"""Hold a hook event in one form, whichever agent sent it.

Any field of a payload may be missing or of the wrong type.
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

START, SUBAGENT_START, PROMPT, TOOL, FORGETTING = "start", "subagent start", "prompt", "tool", "forgetting"
STOP = "stop"  # the agent is about to end its turn
CLAUDE, COPILOT, CURSOR, GEMINI = "claude", "copilot", "cursor", "gemini"


class Event:
    def __init__(self, kind: str, payload: dict[str, Any], client: str = CLAUDE) -> None:
        self.kind = kind
        self.client = client  # the agent whose JSON format the reply takes
        self.agent = "" if client == CLAUDE else client  # its name, if we can tell: others use Claude's shape too
        self.moment = ""  # identifies the event, for an agent that may send it twice
        self.name = text(payload, "hook_event_name")
        self.session, self.subagent = text(payload, "session_id"), text(payload, "agent_id")
        self.source = text(payload, "source")  # why a session starts
        self.cwd = os.path.abspath(local(text(payload, "cwd")))
        self.tool = text(payload, "tool_name")
        self.arguments = table(payload, "tool_input")
        self.files: list[str] = []  # full paths of those that the tool read or wrote, or the prompt attached
        self.added: dict[str, str] = {}  # for each of them that it wrote, the new text
        self.may_write = False  # whether the tool can change those files
        self.prompt = text(payload, "prompt")
        self.has_summary = True  # whether this agent loads the project's instructions
        # For an agent that doesn't announce compaction: its log, and what it writes there when it compacts.
        self.transcript = ""
        self.signs_of_forgetting: tuple[bytes, ...] = ()

    def path(self, *keys: str) -> str:
        """Return the full path in the first of these tool arguments that is set, or else the working directory."""
        return os.path.join(self.cwd, local(text(self.arguments, *keys)))


def text(values: dict[str, Any], *keys: str) -> str:
    return next((value for key in keys if isinstance(value := values.get(key), str) and value), "")


def table(values: dict[str, Any], *keys: str) -> dict[str, Any]:
    return next((value for key in keys if isinstance(value := values.get(key), dict)), {})


def local(path: str) -> str:
    """Convert a path from an agent's payload, which is always UTF-8, to the form that this system's file calls take."""
    return with_drive(path) if sys.platform == "win32" else os.fsdecode(path.encode("utf-8", "replace"))


def with_drive(path: str) -> str:
    """Convert a Unix-style Windows path, such as /c/work, /cygdrive/c/work or /c:/work, to C:/work."""
    before, drive, *rest = (*path.removeprefix("/cygdrive").split("/", 2), "")
    letter = drive.removesuffix(":")
    return f"{letter.upper()}:/{''.join(rest)}" if not before and len(letter) == 1 and letter.isalpha() else path
