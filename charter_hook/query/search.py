"""`charter-hook search`: print the decisions that best match some words."""

from __future__ import annotations

from charter_hook.errors import CharterError, Exit
from charter_hook.lookup.finder import Lookup
from charter_hook.lookup.query import Query
from charter_hook.query.output import report
from charter_hook.repo.workspace import Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

_NOTHING = "No decision has these words. Try others, or read `charter-hook titles`."


def add_arguments(parser: ArgumentParser) -> None:
    """Print the decisions on a subject, best first.

    examples:
      charter-hook search refunds as store credit
      charter-hook search "retry policy" --charter docs/adr --limit 10 --json
    """
    parser.add_argument("words", nargs="+", metavar="WORDS")
    parser.add_argument("--charter", action="append", default=[], metavar="PATH", help="look only in this charter")
    parser.add_argument("--limit", type=int, default=5, metavar="N", help="the most decisions to print (default: 5)")


def main(arguments: Namespace) -> Exit:
    if arguments.limit < 1:
        raise CharterError("--limit must be 1 or more", "Leave it out to get five.")
    lookup = Lookup(Workspace(), arguments.charter)
    matches = lookup.find(Query(words=" ".join(arguments.words)), limit=arguments.limit)
    return report(lookup, matches, None if arguments.json else "\n\n".join(map(lookup.in_brief, matches)) or _NOTHING)
