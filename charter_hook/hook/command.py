"""`charter-hook hook`: answers one event of a coding agent. Whatever happens, the agent's work goes on."""

from __future__ import annotations

import json
import os
import re
import sys

from charter_hook.cache import Cache, checksum
from charter_hook.errors import Exit
from charter_hook.hook.event import COPILOT, CURSOR, FORGETTING, GEMINI, PROMPT, START, TOOL, Event
from charter_hook.hook.payloads import read_payload
from charter_hook.hook.repositories import project_repository
from charter_hook.hook.session import Session
from charter_hook.hook.titles import TITLES, titles_are_due
from charter_hook.state import note_answer
from charter_hook.terminal import harmless, warn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser

_LARGEST_EVENT = 64_000_000  # bytes; an event carries the whole of what its tool read or wrote
_CHUNK = 1_000_000


def add_arguments(parser: ArgumentParser) -> None:
    """Answer a coding agent's hook event on stdin. `init` wires it; it always exits 0.

    examples:
      charter-hook hook < event.json
    """


def answer() -> int:
    try:
        _answer()
    except BrokenPipeError:  # Python would fail again, and exit with 120, when it flushes
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (Exception, KeyboardInterrupt):
        if os.environ.get("CHARTER_HOOK_DEBUG"):
            from traceback import format_exc

            warn(format_exc())
    return Exit.OK


def _answer() -> None:
    if sys.stdin.isatty():
        warn("`charter-hook hook` reads an agent's event on stdin. To see a file's rules: `charter-hook for FILE`.")
        return

    if reply := answer_to(_read_event()):
        print(serialised(reply), flush=True)


def _read_event() -> object:
    """Read until one whole JSON object has come: some clients leave the pipe open after it."""
    import json

    received = bytearray()
    while len(received) < _LARGEST_EVENT and (chunk := sys.stdin.buffer.read1(_CHUNK)):  # type: ignore[union-attr]
        received += chunk
        if chunk.rstrip().endswith(b"}"):
            try:
                return json.loads(received.decode("utf-8", "replace").lstrip("\ufeff"))
            except (ValueError, RecursionError):
                continue
    return None


# From an agent's payload to our answer. The answer only ever adds context: it approves and blocks nothing.


def answer_to(payload: object) -> dict[str, object] | None:
    event = read_payload(payload) if isinstance(payload, dict) else None
    if not event or is_echo(event) or not (context := _context(event)):
        return None
    return reply(event, context)


def _context(event: Event) -> str:
    if not ((git := project_repository(event.cwd)) and (folder := (cache := Cache(git.directory)).folder)):
        return ""
    note_answer(cache, event.agent or event.client)
    session = Session(folder, event)
    if event.kind == FORGETTING:
        # After a tool, it was a subagent that forgot; the titles were given to its parent.
        session.forget(keeping=TITLES if event.tool else "")
        return ""
    session.follow_transcript()
    if event.kind == TOOL:
        if not (event.files or titles_are_due(event, session)):
            return ""
        from charter_hook.hook.on_tool import after_tool

        return after_tool(event, git, session)
    if event.kind == PROMPT:
        from charter_hook.hook.on_prompt import with_prompt

        return with_prompt(event, git, session)

    from charter_hook.hook.on_start import at_start

    return at_start(event, git, session)


# Copilot and Cursor run the hooks in Claude's settings besides their own, so one event may reach us twice.


def is_echo(event: Event) -> bool:
    """A second answer would repeat the start, or take the place of the first."""
    if not (
        event.moment
        and event.session
        and (git := project_repository(event.cwd))
        and (folder := Cache(git.directory).folder)
    ):
        return False
    # Kept apart from what the session was told, which its start wipes.
    heard = Session(folder, Event(event.kind, {"session_id": f"events of {event.session}"}))
    return not heard.claim(
        checksum(event.kind, *event.files), checksum(event.moment, event.prompt, *event.added.values())
    )


# Our answer as each agent wants it. No one shape suits all: Copilot drops Claude's, and Codex refuses both at once.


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
