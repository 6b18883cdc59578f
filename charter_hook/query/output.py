"""Print the results and errors of `search`, `titles` and `for`, and choose the exit code."""

from __future__ import annotations

from charter_hook.errors import Exit
from charter_hook.terminal import say, warn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from charter_hook.lookup.finder import Lookup
    from charter_hook.lookup.match import Match


def report(lookup: Lookup, matches: Sequence[Match], text: str | None) -> Exit:
    """Print `text`, or the matches as JSON if it is None. Then print any errors, and return the exit code."""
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
