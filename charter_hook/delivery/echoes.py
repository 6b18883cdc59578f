"""Copilot and Cursor run the hooks in Claude's settings besides their own, so one event may reach us twice."""

from __future__ import annotations

from charter_hook.cache import Cache, checksum
from charter_hook.delivery.event import Event
from charter_hook.delivery.places import project
from charter_hook.delivery.session import Session


def is_echo(event: Event) -> bool:
    """A second answer would repeat the start, or take the place of the first."""
    if not (event.moment and event.session and (git := project(event.cwd)) and (folder := Cache(git.directory).folder)):
        return False
    # Kept apart from what the session was told, which its start wipes.
    heard = Session(folder, Event(event.kind, {"session_id": f"events of {event.session}"}))
    return not heard.claim(
        checksum(event.kind, *event.files), checksum(event.moment, event.prompt, *event.added.values())
    )
