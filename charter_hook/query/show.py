"""`charter-hook show`: print whole entries by id, or one clause of an entry."""

from __future__ import annotations

import os

from charter_hook.errors import CharterError, Exit, nearest
from charter_hook.lookup.finder import Lookup
from charter_hook.lookup.index import with_changes, with_id
from charter_hook.lookup.match import excerpt, of_the_rest
from charter_hook.repo.git import find_git
from charter_hook.repo.workspace import Workspace
from charter_hook.terminal import one_line, say, say_json, some, warn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from charter_hook.lookup.match import Match

_MOST_CLAUSES = 30  # that an error lists
_KEYS = ("id", "title", "status", "doubtful", "source", "line", "superseded_by", "amended_by", "charter")


def add_arguments(parser: ArgumentParser) -> None:
    """Print whole entries, and the live ones that replace or amend them.

    examples:
      charter-hook show D-17 D-90
      charter-hook show ADR-7 --charter docs/adr
      charter-hook show ADR-7 --clause 3
    """
    parser.add_argument("ids", nargs="+", metavar="ID")
    parser.add_argument("--charter", action="append", default=[], metavar="PATH", help="look only in this charter")
    parser.add_argument("--clause", metavar="N", help="only this numbered point or subsection, with its exceptions")


def main(arguments: Namespace) -> Exit:
    lookup = Lookup(_workspace_of(arguments.charter), arguments.charter)
    errors = [*lookup.index.mistakes, *lookup.index.unreadable]
    shown: dict[tuple[str, str], tuple[Match, str, str]] = {}  # by charter and id: the entry, a warning and its text
    for id_ in arguments.ids:
        if not (found := _entries(lookup, id_, is_alone=arguments.clause is not None)):
            hint = nearest(id_, (match.id for match in lookup.listed(lambda index: range(index.starts[-1]))))
            errors.append(CharterError(f"no entry has the id '{id_}'", f"{hint}`charter-hook list` shows the ids."))
        for match in found:
            try:
                part, text = ("", match.card["entry"]) if arguments.clause is None else _clause(match, arguments.clause)
                shown[match.charter, match.id] = match, part, text
            except CharterError as mistake:
                errors.append(mistake)
    for error in errors:
        warn(error)
    if arguments.json:
        entries = [_as_json(match) | {"text": text} for match, _, text in shown.values()]
        say_json({"entries": entries, "errors": [error.as_json() for error in errors]})
    elif shown:
        say("\n\n".join(f"{_caption(lookup, match)}{part}\n{text}" for match, part, text in shown.values()))
    return Exit.ERROR if errors else Exit.OK


def _entries(lookup: Lookup, id_: str, *, is_alone: bool) -> list[Match]:
    return lookup.listed(lambda index: with_id(index, id_) if is_alone else with_changes(index, with_id(index, id_)))


def _clause(match: Match, typed: str) -> tuple[str, str]:
    """Quote the point or subsection with this number or heading, with its exceptions. Return a warning, then it."""
    from charter_hook.charter.text.words import words
    from charter_hook.lookup.clauses import lines_of

    named, whole = match.outline.get("named", {}), f"Leave out --clause to read all of {match.id}."
    if not match.text:
        raise CharterError(
            f"{match.id} is superseded, so no clause of it binds", f"{whole[:-1]}, and what replaced it."
        )
    if not (clause := named.get(typed.strip("§#(). ").lower()) or named.get(" ".join(words(typed)))):
        numbers = [name for name in named if name[0].isdigit() or len(name) == 1]
        has = f"It has {some(numbers or list(named), _MOST_CLAUSES)}. " if named else ""
        raise CharterError(f"{match.id} has no clause '{typed}'", has + whole)
    lines = lines_of([clause, match.outline["general"]])
    return f"; only one clause, and {of_the_rest(match, lines)}", excerpt(match, lines)


def _workspace_of(charters: list[str]) -> Workspace:
    """Open the repository that holds the charter. A full path may lead into another worktree or a submodule."""
    folder = os.path.dirname(charters[0]) if charters and os.path.isabs(charters[0]) else ""
    return Workspace(start=folder if os.path.isdir(folder) and find_git(folder) else os.curdir)


def _as_json(match: Match) -> dict[str, object]:
    newer = [{"id": id_, "how": said} for id_, said in match.card["newer"]]
    return {key: match.card[key] for key in _KEYS} | {"newer": newer}


def _caption(lookup: Lookup, match: Match) -> str:
    """Format the line above an entry, which names all that changed it and, for a dead one of those, what binds now."""
    facts = [f"{match.status} (status in doubt)" if match.doubtful else match.status]
    facts += (said + _if_dead(lookup, match.charter, id_) for id_, said in match.card["newer"])
    return one_line(f"=== {match.id}: {', '.join(facts)} ({match.source}:{match.line})")


def _if_dead(lookup: Lookup, charter: str, id_: str) -> str:
    """Return a note such as " (superseded: see D-9)" for a dead entry, and nothing for a live one."""
    own = [match for match in _entries(lookup, id_, is_alone=False) if match.charter == charter]
    if not own or own[0].text:
        return ""
    return f" (superseded: see {some([match.id for match in own[1:]])})" if own[1:] else " (superseded)"
