"""From an agent's payload to our answer. The answer only ever adds context: it approves and blocks nothing."""

from __future__ import annotations

from charter_hook.cache import Cache
from charter_hook.delivery.echoes import is_echo
from charter_hook.delivery.event import FORGETTING, PROMPT, TOOL, Event
from charter_hook.delivery.payloads import read_payload
from charter_hook.delivery.places import project
from charter_hook.delivery.replies import reply
from charter_hook.delivery.session import Session


def answer_to(payload: object) -> dict[str, object] | None:
    event = read_payload(payload) if isinstance(payload, dict) else None
    if not event or is_echo(event) or not (context := _context(event)):
        return None
    return reply(event, context)


def _context(event: Event) -> str:
    if event.kind == PROMPT or (event.kind == TOOL and not event.files):
        return ""
    if not ((git := project(event.cwd)) and (folder := Cache(git.directory).folder)):
        return ""
    session = Session(folder, event)
    if event.kind == FORGETTING:
        session.forget()
        return ""
    if event.kind == TOOL:
        from charter_hook.delivery.on_tool import rules_for_files

        return rules_for_files(event, git.root, session)

    from charter_hook.delivery.on_start import corrections

    return corrections(event, git.root, session)
