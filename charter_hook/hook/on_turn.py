"""With review on, note the work tree when a turn begins, and review what changed when it stops."""

from __future__ import annotations

from contextlib import suppress

from charter_hook.hook.event import Event
from charter_hook.hook.payloads import reply_to_stop
from charter_hook.repo.git import Git
from charter_hook.review.turn import Turn


def begin_turn(event: Event, git: Git) -> bool:
    """Note the work tree at a request. Return False if the prompt is no request, but our own reason come back."""
    if (turn := Turn(git, event.session)).is_replay(event.prompt):
        return False
    if event.session and not event.subagent and event.agent != "opencode":  # OpenCode has no event at the stop
        with suppress(OSError):  # the rules must still reach the agent
            turn.begin()
    return True


def at_stop(event: Event, git: Git) -> dict[str, object] | None:
    from charter_hook.review.stop import review_turn

    return None if event.subagent else reply_to_stop(event, *review_turn(Turn(git, event.session)))
