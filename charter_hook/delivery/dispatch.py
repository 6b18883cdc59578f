"""From an agent's payload to our answer. The answer only ever adds context: it approves and blocks nothing."""

from __future__ import annotations

from charter_hook.agents.pulse import note_answer
from charter_hook.cache import Cache
from charter_hook.delivery.echoes import is_echo
from charter_hook.delivery.event import FORGETTING, PROMPT, TOOL, Event
from charter_hook.delivery.payloads import read_payload
from charter_hook.delivery.places import project
from charter_hook.delivery.replies import reply
from charter_hook.delivery.session import Session
from charter_hook.delivery.title_pages import TITLES, titles_are_due


def answer_to(payload: object) -> dict[str, object] | None:
    event = read_payload(payload) if isinstance(payload, dict) else None
    if not event or is_echo(event) or not (context := _context(event)):
        return None
    return reply(event, context)


def _context(event: Event) -> str:
    if not ((git := project(event.cwd)) and (folder := (cache := Cache(git.directory)).folder)):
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
        from charter_hook.delivery.on_tool import after_tool

        return after_tool(event, git, session)
    if event.kind == PROMPT:
        from charter_hook.delivery.on_prompt import with_prompt

        return with_prompt(event, git, session)

    from charter_hook.delivery.on_start import at_start

    return at_start(event, git, session)
