"""Our answer as each agent wants it. No one shape suits all: Copilot drops Claude's, and Codex refuses both at once."""

from __future__ import annotations

import json
import re
import sys

from charter_hook.delivery.event import COPILOT, CURSOR, GEMINI, PROMPT, START, Event
from charter_hook.terminal import harmless


def reply(event: Event, context: str) -> dict[str, object]:
    context = harmless(context).encode("utf-8", "replace").decode()  # strict parsers refuse a lone surrogate
    if event.client == COPILOT:
        return {"additionalContext": context}
    if event.client == CURSOR:
        return {**({"continue": True} if event.kind == PROMPT else {}), "additional_context": context}
    if event.client == GEMINI and event.kind == START:
        # Headless, it puts this text in the prompt, where any `@path` attaches that file, even inside code.
        context = re.sub(r"(?<!\\)@", r"\\@", context)
    return {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": context}}


def serialised(answer: dict[str, object]) -> str:
    # Windows PowerShell passes a program's output through the console's code page, which only ASCII survives.
    return json.dumps(answer, ensure_ascii=sys.platform == "win32", separators=(",", ":"))
