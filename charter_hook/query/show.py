"""`charter-hook show`: print whole entries by id, and the entries that replaced or amended them."""

from __future__ import annotations

import os

from charter_hook.errors import CharterError, Exit, nearest
from charter_hook.lookup.finder import Lookup
from charter_hook.lookup.index import with_changes, with_id
from charter_hook.repo.git import find_git
from charter_hook.repo.workspace import Workspace
from charter_hook.terminal import one_line, say, say_json, warn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from charter_hook.lookup.match import Match

_KEYS = ("id", "title", "status", "doubtful", "source", "line", "superseded_by", "amended_by", "charter")


def add_arguments(parser: ArgumentParser) -> None:
    """Print whole entries, and those that replaced or amended them.

    examples:
      charter-hook show D-17 D-90
      charter-hook show ADR-7 --charter docs/adr
    """
    parser.add_argument("ids", nargs="+", metavar="ID")
    parser.add_argument("--charter", action="append", default=[], metavar="PATH", help="look only in this charter")


def main(arguments: Namespace) -> Exit:
    lookup = Lookup(_workspace_of(arguments.charter), arguments.charter)
    errors, shown = [*lookup.index.mistakes, *lookup.index.unreadable], dict[tuple[str, str], "Match"]()
    for id_ in arguments.ids:
        found = lookup.listed(lambda index, id_=id_: with_changes(index, with_id(index, id_)))  # type: ignore[misc]
        shown |= {(match.charter, match.id): match for match in found}
        if not found:
            hint = nearest(id_, (match.id for match in lookup.listed(lambda index: range(index.starts[-1]))))
            errors.append(CharterError(f"no entry has the id '{id_}'", f"{hint}`charter-hook list` shows the ids."))
    for error in errors:
        warn(error)
    if arguments.json:
        entries = [_as_json(match) for match in shown.values()]
        say_json({"entries": entries, "errors": [error.as_json() for error in errors]})
    elif shown:
        say("\n\n".join(f"{_caption(match)}\n{match.card['entry']}" for match in shown.values()))
    return Exit.ERROR if errors else Exit.OK


def _workspace_of(charters: list[str]) -> Workspace:
    """Open the repository that holds the charter. A full path may lead into another worktree or a submodule."""
    folder = os.path.dirname(charters[0]) if charters and os.path.isabs(charters[0]) else ""
    return Workspace(start=folder if os.path.isdir(folder) and find_git(folder) else os.curdir)


def _as_json(match: Match) -> dict[str, object]:
    newer = [{"id": id_, "how": said} for id_, said in match.card["newer"]]
    return {key: match.card[key] for key in _KEYS} | {"newer": newer, "text": match.card["entry"]}


def _caption(match: Match) -> str:
    status = f"{match.status} (status in doubt)" if match.doubtful else match.status
    facts = [status, *(said for _, said in match.card["newer"])]
    return one_line(f"=== {match.id}: {', '.join(facts)} ({match.source}:{match.line})")
