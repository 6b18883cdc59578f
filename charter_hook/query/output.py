"""How `search` and `titles` print the decisions that they found."""

from __future__ import annotations

from charter_hook.errors import Exit
from charter_hook.terminal import say, warn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from charter_hook.lookup.finder import Lookup
    from charter_hook.lookup.match import Match


def report(lookup: Lookup, matches: Sequence[Match], text: str | None) -> Exit:
    """With no text, the matches go out as JSON."""
    if text is None:
        import json

        failures = [error.as_json() for error in lookup.errors]
        # Indenting thousands of decisions would take longer than all the rest.
        print(json.dumps({"decisions": [match.as_json() for match in matches], "errors": failures}), flush=True)
    elif lookup.has_rules:
        say(text)
    return exit_code(lookup, lookup.errors)


def exit_code(lookup: Lookup, errors: Sequence[Exception]) -> Exit:
    for error in errors:
        warn(error)
    if not (lookup.has_rules or lookup.errors):
        warn("No charter found. Name one with --charter.")
    return Exit.ERROR if errors else Exit.OK
