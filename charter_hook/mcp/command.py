"""`charter-hook mcp`: serves `search`, `show`, `for` and `titles` to an MCP client."""

from __future__ import annotations

import json
import os
import sys
from argparse import ArgumentParser, Namespace
from typing import Any, BinaryIO

from charter_hook import __version__
from charter_hook.errors import CharterError, Exit
from charter_hook.mcp.tools import INSTRUCTIONS, TOOLS, call_tool
from charter_hook.repo.git import find_git
from charter_hook.terminal import warn

VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")  # newest first
LONGEST_MESSAGE = 1_000_000  # bytes
_PARSE_ERROR, _INVALID_REQUEST, _UNKNOWN_METHOD, _INVALID_PARAMS = -32700, -32600, -32601, -32602


def add_arguments(parser: ArgumentParser) -> None:
    """Serve search, show, for and titles to an MCP client, over stdio. `init --mcp` wires it.

    examples:
      charter-hook mcp
      charter-hook mcp ~/code/shop
    """
    parser.add_argument("folder", nargs="?", default=os.curdir, metavar="FOLDER", help="the repository (default: here)")


def main(arguments: Namespace) -> Exit:
    if not os.path.isdir(folder := arguments.folder):
        raise CharterError("no such folder", "Name the repository whose charters to serve.", path=folder)
    if sys.stdin.isatty():
        warn("Waiting for an MCP client on stdin. `charter-hook init --mcp` has your agents start this server.")
    git = find_git(folder)
    serve(git.root if git else os.path.realpath(folder), sys.stdin.buffer, sys.stdout.buffer)
    return Exit.OK


# MCP over stdio: one JSON-RPC message a line.
#
# The official SDK takes so long to import that a client's first request can leave without our tools.


def serve(root: str, requests: BinaryIO, replies: BinaryIO) -> None:
    """Until the client closes its end."""
    while line := requests.readline(LONGEST_MESSAGE):
        if len(line) == LONGEST_MESSAGE and not line.endswith(b"\n"):
            while line and not line.endswith(b"\n"):
                line = requests.readline(LONGEST_MESSAGE)
            reply: object = _failure(None, _INVALID_REQUEST, f"A message may have {LONGEST_MESSAGE:,} bytes at most.")
        else:
            reply = _reply_to_line(root, line) if line.strip() else None
        if reply:
            replies.write(json.dumps(reply).encode() + b"\n")
            replies.flush()


def _reply_to_line(root: str, line: bytes) -> object:
    try:
        message = json.loads(line)
    except (ValueError, RecursionError):
        return _failure(None, _PARSE_ERROR, "Send one JSON message a line, in UTF-8.")
    if isinstance(message, list) and message:  # a batch, which 2025-03-26 allows
        return [reply for each in message if (reply := _reply(root, each))]
    return _reply(root, message)


def _reply(root: str, message: Any) -> dict[str, object] | None:
    if not isinstance(message, dict):
        return _failure(None, _INVALID_REQUEST, "A request is a JSON object.")
    if ("method" in message and "id" not in message) or "result" in message or "error" in message:
        return None  # a notification, or a reply
    id_, method, params = message.get("id"), message.get("method"), message.get("params") or {}
    if type(id_) not in (str, int):
        return _failure(None, _INVALID_REQUEST, "A request needs an `id`: a string or a whole number.")
    if not (isinstance(method, str) and isinstance(params, dict)):
        return _failure(id_, _INVALID_REQUEST, "`method` must be a string, and `params` an object.")
    result: object
    if method == "initialize":
        wanted = params.get("protocolVersion")
        result = {
            "protocolVersion": wanted if wanted in VERSIONS else VERSIONS[0],
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "charter-hook", "version": __version__},
            "instructions": INSTRUCTIONS,
        }
    elif method == "ping":
        result = {}
    elif method == "tools/list":
        result = {"tools": [tool.as_json(name) for name, tool in TOOLS.items()]}
    elif method != "tools/call":  # on this answer to `server/discover`, newer clients send `initialize`
        return _failure(id_, _UNKNOWN_METHOD, "This server has only tools.")
    elif not isinstance(name := params.get("name"), str) or name not in TOOLS:
        return _failure(id_, _INVALID_PARAMS, f"No such tool. Choose from {', '.join(TOOLS)}.")
    else:
        text, failed = call_tool(root, name, params.get("arguments") or {})
        result = {"content": [{"type": "text", "text": text}], "isError": failed}
    return {"jsonrpc": "2.0", "id": id_, "result": result}


def _failure(id_: object, code: int, message: str) -> dict[str, object]:
    return {"jsonrpc": "2.0", "id": id_, "error": {"code": code, "message": message}}
