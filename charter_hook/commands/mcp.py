"""`charter-hook mcp`: serves `search`, `show`, `for` and `titles` to an MCP client."""

from __future__ import annotations

import os
import sys
from argparse import Namespace

from charter_hook.errors import CharterError, Exit
from charter_hook.repo.git import find_git
from charter_hook.server.exchange import serve
from charter_hook.terminal import warn


def main(arguments: Namespace) -> Exit:
    if not os.path.isdir(folder := arguments.folder):
        raise CharterError("no such folder", "Name the repository whose charters to serve.", path=folder)
    if sys.stdin.isatty():
        warn("Waiting for an MCP client on stdin. `charter-hook init --mcp` has your agents start this server.")
    git = find_git(folder)
    serve(git.root if git else os.path.realpath(folder), sys.stdin.buffer, sys.stdout.buffer)
    return Exit.OK
