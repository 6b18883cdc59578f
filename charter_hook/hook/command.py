"""`charter-hook hook`: read one event of a coding agent from stdin, and print the rules that the agent lacks.

`answer_to` shows the four steps. This runs on every tool call, so slow imports wait until they are needed.
"""

from __future__ import annotations

import json
import os
import sys

from charter_hook.cache import Cache
from charter_hook.errors import Exit
from charter_hook.hook.event import FORGETTING, PROMPT, STOP, TOOL, Event
from charter_hook.hook.payloads import read_payload, reply
from charter_hook.hook.repositories import project_repository
from charter_hook.hook.session import TITLES, Session
from charter_hook.review.consent import is_on
from charter_hook.state import note_answer
from charter_hook.terminal import warn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser

    from charter_hook.hook.message import Found
    from charter_hook.repo.git import Git

_LARGEST_EVENT = 64_000_000  # bytes; an event carries the whole of what its tool read or wrote
_CHUNK = 1_000_000


def add_arguments(parser: ArgumentParser) -> None:
    """Answer a coding agent's hook event on stdin. `init` wires it; it always exits 0.

    examples:
      charter-hook hook < event.json
    """


def answer() -> int:
    """Run the command. Every error is swallowed, since a failing hook would stop the agent's work."""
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

    payload = _read_event()
    if os.environ.get("CHARTER_HOOK_NESTED"):  # the agent is a model that we started, and we are waiting for it
        return
    if response := answer_to(payload):
        # Windows PowerShell passes a program's output through the console's code page, which only ASCII survives.
        print(json.dumps(response, ensure_ascii=sys.platform == "win32", separators=(",", ":")), flush=True)


def _read_event() -> object:
    """Read until one whole JSON object has come: some clients leave the pipe open after it."""
    received = bytearray()
    while len(received) < _LARGEST_EVENT and (chunk := sys.stdin.buffer.read1(_CHUNK)):  # type: ignore[union-attr]
        received += chunk
        if chunk.rstrip().endswith(b"}"):
            try:
                return json.loads(received.decode("utf-8", "replace").lstrip("\ufeff"))
            except (ValueError, RecursionError):
                continue
    return None


def answer_to(payload: object) -> dict[str, object] | None:
    """Return the reply to one hook event, or None if there is nothing new to tell the agent."""
    # 1. Parse the payload.
    event = read_payload(payload) if isinstance(payload, dict) else None
    if not (event and (git := project_repository(event.cwd)) and (session := _open_session(event, git))):
        return None
    if event.kind in (PROMPT, STOP) and is_on(git):
        from charter_hook.hook.on_turn import at_stop, begin_turn

        if event.kind == STOP:
            return at_stop(event, git)
        if not begin_turn(event, git):
            return None
    # 2. Find the rules.
    if not (found := _find_rules(event, git, session)):
        return None
    # 3. Choose what is new to this agent, and fits.
    text = _choose_what_is_new(found, event, session)
    # 4. Write the reply.
    return reply(event, text) if text else None


def _open_session(event: Event, git: Git) -> Session | None:
    """Load what the agent has been told so far. Return None for an event that needs no reply."""
    cache = Cache(git.directory)
    if not cache.folder or (session := Session(cache.folder, event)).is_duplicate_event():
        return None
    note_answer(cache, event.agent or event.client)
    if event.kind == FORGETTING:
        # After a tool, it was a subagent that forgot; the titles were given to its parent.
        session.forget(keeping=TITLES if event.tool else "")
        return None
    session.follow_transcript()
    return session


def _find_rules(event: Event, git: Git, session: Session) -> Found | None:
    """Look up the rules for this kind of event. Most tool calls name no file, and return before any slow import."""
    if event.kind == STOP:
        return None
    if event.kind == TOOL:
        if not (event.files or session.needs_titles()):
            return None
        from charter_hook.hook.on_tool import after_tool

        return after_tool(event, git, session)
    if event.kind == PROMPT:
        from charter_hook.hook.on_prompt import with_prompt

        return with_prompt(event, git, session)
    from charter_hook.hook.on_start import at_start

    return at_start(event, git, session)


def _choose_what_is_new(found: Found, event: Event, session: Session) -> str:
    """Return the text for the agent: the rules that it lacks, then as many more titles as still fit."""
    from charter_hook.hook.message import compose, not_yet_known, paragraphs, room_after

    offers, titles = not_yet_known(found.offers, session, found.loaded), ""
    rules = compose(offers, session, found.task, found.command, room_after(found.opening, found.closing))
    if found.titles_from:
        from charter_hook.hook.titles import title_page

        room = room_after(found.opening, rules, found.closing)
        titles = title_page(found.titles_from, event, session, found.task.request, room)
    return paragraphs(found.opening, rules, found.closing, titles)
