"""Answers a shell's Tab with commands, flags, paths, and the ids of this repository's entries."""

from __future__ import annotations

import glob
import os
from argparse import Action

from argcomplete import CompletionFinder

from charter_hook.arguments import whole_parser
from charter_hook.errors import CharterError
from charter_hook.terminal import one_line


def complete() -> None:
    """Ends the process."""
    CompletionFinder()(whole_parser(), always_complete_options=False, default_completer=_values)  # type: ignore[arg-type]


def _values(*, prefix: str, action: Action, **_: object) -> dict[str, str]:
    if action.dest in ("ids", "subjects"):
        return _titles_by_id()
    if action.metavar in ("PATH", "FILE", "FOLDER"):
        # The library's own completer of files needs bash.
        paths = (path.replace(os.sep, "/") for path in glob.glob(f"{glob.escape(prefix)}*"))
        return {f"{path}/" if os.path.isdir(path) else path: "" for path in paths}
    return {}


def _titles_by_id() -> dict[str, str]:
    from charter_hook.lookup.finder import Lookup
    from charter_hook.repo.workspace import Workspace

    try:
        matches = Lookup(Workspace(), []).listed(lambda index: range(index.starts[-1]))
    except CharterError:  # the command itself will say what is wrong
        return {}
    return {one_line(match.id): one_line(match.card["title"]) for match in matches}
