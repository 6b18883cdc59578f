"""`charter-hook for`: print the decisions that govern the named files, or the files of a change."""

from __future__ import annotations

import os

from charter_hook.errors import CharterError, Exit
from charter_hook.lookup.finder import Lookup
from charter_hook.lookup.match import Match, render
from charter_hook.lookup.query import file_query
from charter_hook.query.output import exit_code
from charter_hook.repo.workspace import Workspace
from charter_hook.terminal import one_line, say, say_json, some, warn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    """Print the decisions that govern each file, best first. The file need not exist yet.

    examples:
      charter-hook for src/billing/refunds.py
      charter-hook for src/new.py --charter docs/adr --limit 5 --json
      charter-hook for --staged
      charter-hook for --base origin/main
    """
    parser.add_argument("files", nargs="*", metavar="FILE")
    parser.add_argument("--staged", action="store_true", help="the staged files, with the lines that they add")
    parser.add_argument("--base", metavar="REF", help="the files that changed since this branch left REF")
    parser.add_argument("--charter", action="append", default=[], metavar="PATH", help="look only in this charter")
    parser.add_argument("--limit", type=int, metavar="N", help="offer up to N decisions a file, weak matches too")


def main(arguments: Namespace) -> Exit:
    if arguments.limit is not None and arguments.limit < 1:
        raise CharterError("--limit must be 1 or more", "Leave it out to get only the strong matches.")
    if [bool(arguments.files), arguments.staged, arguments.base is not None].count(True) != 1:
        raise CharterError("`for` takes either files, --staged or --base REF", "Give one of the three.")
    workspace = Workspace()
    lookup = Lookup(workspace, arguments.charter)
    errors = list(lookup.errors)
    if arguments.files:
        files = _named_files(workspace, lookup, arguments, errors)
    else:
        files = _changed_files(workspace, lookup, arguments)
    if arguments.json:
        listed = [{"path": path, "decisions": list(map(Match.as_json, matches))} for path, matches in files.items()]
        failures = [error.as_json() for error in errors]
        say_json({"files": listed, "errors": failures})
    elif lookup.has_rules and files:
        say((_file_by_file if arguments.files else _rule_by_rule)(files, arguments.limit))
    elif lookup.has_rules and not arguments.files:
        warn("The change has no file to look up." + (" Stage one with `git add`." if arguments.staged else ""))
    return exit_code(lookup, errors)


def _named_files(
    workspace: Workspace, lookup: Lookup, arguments: Namespace, errors: list[CharterError]
) -> dict[str, list[Match]]:
    files = {}
    for typed in arguments.files:
        try:
            path = _from_root(workspace, typed)
        except CharterError as error:
            errors.append(error)
        else:
            # A folder stands for a new file in it.
            asked = f"{path}/_".removeprefix("./") if os.path.isdir(typed) else path
            files[path] = lookup.find(file_query(workspace.root, asked), limit=arguments.limit)
    return files


def _changed_files(workspace: Workspace, lookup: Lookup, arguments: Namespace) -> dict[str, list[Match]]:
    from charter_hook.lookup.for_change import rules_by_file
    from charter_hook.repo.changes import read_change

    change = read_change(workspace.git, base=arguments.base)
    return rules_by_file(workspace, lookup, change, arguments.limit)


def _from_root(workspace: Workspace, typed: str) -> str:
    """Convert a typed path to one from the repository's root. A symlink keeps its own name, wherever it leads."""
    if not os.path.islink(typed):
        return workspace.relative(typed)
    folder, name = os.path.split(typed)
    return f"{workspace.relative(folder)}/{name}".removeprefix("./")


def _file_by_file(files: dict[str, list[Match]], limit: int | None) -> str:
    sections = (
        [f"=== {one_line(path)}", *(map(render, found) if found else [_nothing(limit)])]
        for path, found in files.items()
    )
    return "\n\n".join(part for section in sections for part in section)


def _rule_by_rule(files: dict[str, list[Match]], limit: int | None) -> str:
    """Format the rules of a change so that each is printed once, under the files that it most clearly applies to."""
    from charter_hook.lookup.for_change import files_by_rule

    sections: dict[str, list[str]] = {}
    for hits in files_by_rule(files):
        best = hits[0][0]
        first = sorted(path for match, path in hits if match.reason == best.reason)
        others = [path for match, path in hits if match.reason != best.reason]
        also = f"\n[also for {some(others)}]" if others else ""
        sections.setdefault(f"=== {some(first)}", []).append(render(best) + also)
    return "\n\n".join(part for heading, rules in sections.items() for part in (heading, *rules)) or _nothing(limit)


def _nothing(limit: int | None) -> str:
    return "No decision found." + ("" if limit else " `--limit 5` offers weaker matches.")
