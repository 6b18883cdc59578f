"""`charter-hook check`: say whether the summaries are fresh. It changes nothing, and needs no key."""

from __future__ import annotations

from charter_hook.errors import Exit
from charter_hook.run.scope import Scope, add_scope
from charter_hook.terminal import as_json, say, warn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    """Fail if a summary is stale, and show the difference. Needs no key and no network.

    examples:
      charter-hook check
      charter-hook check --strict docs/adr
      charter-hook check --fail-on-notices
    """
    add_scope(parser)
    parser.add_argument("--strict", action="store_true", help="also fail on entries that no model has ranked")
    parser.add_argument("--fail-on-notices", action="store_true", help="also fail on anything that was not understood")


def main(arguments: Namespace) -> Exit:
    scope = Scope(arguments)
    if scope.is_empty:
        if arguments.json:
            say(as_json({"charters": [], "orphans": [], "copies": [], "errors": []}))
        return Exit.OK

    from charter_hook.run.freshness import Check

    demands = {"strict": arguments.strict, "fail_on_notices": arguments.fail_on_notices}
    check = Check(scope.workspace, scope.targets, scope.covers, **demands)
    answer = as_json(check.as_json()) if arguments.json else "\n".join(check.lines())
    if arguments.json or (answer and check.passes and not arguments.quiet):
        say(answer)
    elif not check.passes:
        _say_with_diffs(answer)
    for line in check.warnings:
        warn(line)
    return Exit.ERROR if check.errors.raised else Exit.OK if check.passes else Exit.STALE


def _say_with_diffs(answer: str) -> None:
    from charter_hook.display import Tone, line

    tones = {"+": Tone.GOOD, "-": Tone.BAD, "@": Tone.FAINT}
    line(*((text, tones.get(text[0], Tone.PLAIN)) for text in answer.splitlines(keepends=True)))
