"""`charter-hook for`: the decisions that govern each file."""

from __future__ import annotations

import os

from charter_hook.errors import CharterError, Exit
from charter_hook.lookup.finder import Lookup, Match, render
from charter_hook.lookup.query import file_query
from charter_hook.repo.workspace import Workspace
from charter_hook.terminal import say, say_json, warn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace

_KEYS = ("id", "source", "line", "reason", "charter", "title", "status", "text", "in_summary")


def main(arguments: Namespace) -> Exit:
    if arguments.limit is not None and arguments.limit < 1:
        raise CharterError("--limit must be 1 or more", "Leave it out to get only the strong matches.")
    workspace = Workspace()
    lookup = Lookup(workspace, arguments.charter)
    errors, files = list(lookup.errors), dict[str, list[Match]]()
    for typed in arguments.files:
        try:
            path = _from_root(workspace, typed)
        except CharterError as error:
            errors.append(error)
        else:
            # A folder stands for a new file in it.
            asked = f"{path}/_".removeprefix("./") if os.path.isdir(typed) else path
            files[path] = lookup.find(file_query(workspace.root, asked), limit=arguments.limit)
    if arguments.json:
        listed = [{"path": path, "decisions": list(map(_as_json, matches))} for path, matches in files.items()]
        failures = [error.as_json() for error in errors]
        say_json({"files": listed, "errors": failures})
    elif lookup.has_rules and files:
        say("\n\n".join(_as_text(path, matches, arguments.limit) for path, matches in files.items()))
    for failure in errors:
        warn(failure)
    if not (lookup.has_rules or lookup.errors):
        warn("No charter found. Name one with --charter, or list it under `charters` in .charter-hook.yaml.")
    return Exit.ERROR if errors else Exit.OK


def _from_root(workspace: Workspace, typed: str) -> str:
    """A link to a file keeps its own name: it is in the repository, wherever it leads."""
    if not os.path.islink(typed):
        return workspace.relative(typed)
    folder, name = os.path.split(typed)
    return f"{workspace.relative(folder)}/{name}".removeprefix("./")


def _as_json(match: Match) -> dict[str, object]:
    led_by = {key: getattr(match, key) or None for key in ("replaces", "amends", "goes_with")}
    return {key: getattr(match, key) for key in _KEYS} | led_by


def _as_text(path: str, matches: list[Match], limit: int | None) -> str:
    if matches:
        return "\n\n".join([f"=== {path}", *map(render, matches)])
    return f"=== {path}\n\nNo decision found." + ("" if limit else " `--limit 5` offers weaker matches.")
