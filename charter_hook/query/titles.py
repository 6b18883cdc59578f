"""`charter-hook titles`: print the id and title of every entry that still binds."""

from __future__ import annotations

from itertools import groupby

from charter_hook.lookup.finder import Lookup
from charter_hook.lookup.index import binding
from charter_hook.lookup.match import inert
from charter_hook.query.output import report
from charter_hook.repo.workspace import Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from charter_hook.errors import Exit
    from charter_hook.lookup.index import Index, Title


def add_arguments(parser: ArgumentParser) -> None:
    """Print the id and title of every entry that still binds, most critical first.

    examples:
      charter-hook titles
      charter-hook titles docs/adr --json
    """
    parser.add_argument("paths", nargs="*", metavar="PATH", help="a charter, or a folder of records (default: all)")


def main(arguments: Namespace) -> Exit:
    lookup = Lookup(Workspace(), arguments.paths)
    if arguments.json:
        return report(lookup, lookup.listed(lambda index: [title[0] for title in _by_charter(index)]), None)
    index, lists = lookup.index, []
    for charter, titles in groupby(_by_charter(index), key=lambda title: index.charter_of(title[0])):
        path = index.charters[charter][0]
        opening = f"=== {inert(path)}: read an entry with `{lookup.show_command(path, ['ID'])}`"
        lists.append("\n".join([opening, *(heading for *_, heading, _ in titles)]))
    return report(lookup, [], "\n\n".join(lists) or "No entry binds: all are proposals, or were superseded.")


def _by_charter(index: Index) -> list[Title]:
    return sorted(binding(index), key=lambda title: index.charter_of(title[0]))
