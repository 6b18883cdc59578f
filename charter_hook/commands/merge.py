"""`charter-hook merge`: git's merge driver. It exits 0 with the result in OURS, or leaves the rest to git."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path

from charter_hook.errors import CharterError, Exit
from charter_hook.merging.driver import FileMerge
from charter_hook.merging.sides import Sides
from charter_hook.repo.workspace import Workspace
from charter_hook.terminal import say_json


def main(arguments: Namespace) -> Exit:
    workspace, files = Workspace(), [Path(name) for name in (arguments.base, arguments.ours, arguments.theirs)]
    if not workspace.git:
        raise CharterError("`merge` is for git to call", "`charter-hook init` sets that up in a repository.")
    stored = Sides(*(file.read_bytes() for file in files))
    sides = FileMerge(workspace, workspace.git, arguments.path, stored).reconciled()
    result = sides.result
    for file, content in zip(files, sides if result is None else Sides.agreed(result), strict=True):
        file.write_bytes(content)
    if arguments.json:
        say_json({"merged": result is not None, "errors": []})
    return Exit.STALE if result is None else Exit.OK
