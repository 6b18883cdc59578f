"""`charter-hook mcp`: serve `search`, `show`, `for` and `titles` to an MCP client, one JSON-RPC message a line.

Each tool call runs the command of the same name, so it sees the charters as they are now. We don't use the official
SDK: it takes so long to import that a client's first request can leave without our tools.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from typing import Any, BinaryIO, NamedTuple

from charter_hook import __version__
from charter_hook.errors import CharterError, Exit
from charter_hook.repo.git import find_git
from charter_hook.terminal import counted, warn

INSTRUCTIONS = (
    "This project keeps a log of decisions that bind your work, and the summary that you were given has only some. "
    "Before you write, call `titles` or `search`, then `show` the entries that bear on your task. "
    "`for` gives the decisions that govern a file or a change."
)
_SECONDS = 120  # for one command

TEXT, TEXTS, NUMBER, FLAG = "a string", "a list of strings", "a whole number from 1 up", "true or false"
LABEL = "a string or a whole number"  # models send clause 3 as either
_SCHEMAS: dict[str, dict[str, object]] = {
    LABEL: {"type": "string"},
    TEXT: {"type": "string"},
    TEXTS: {"type": "array", "items": {"type": "string"}},
    NUMBER: {"type": "integer", "minimum": 1},
    FLAG: {"type": "boolean"},
}
LARGEST_ANSWER = 10_000  # bytes
_ROOM = LARGEST_ANSWER - 200  # the rest is for the note that ends a page
_BREAKS = (b"\n=== ", b"\n\n", b"\n", b" ")  # the best first
VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")  # newest first
STATELESS = "2026-07-28"  # this revision has no `initialize`: each request names it
_META = "io.modelcontextprotocol/"
LONGEST_MESSAGE = 1_000_000  # bytes
_PARSE_ERROR, _INVALID_REQUEST, _UNKNOWN_METHOD, _INVALID_PARAMS = -32700, -32600, -32601, -32602
_UNKNOWN_VERSION = -32022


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


def serve(root: str, requests: BinaryIO, replies: BinaryIO) -> None:
    """Answer requests until the client closes its end of the pipe."""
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
    version = meta.get(f"{_META}protocolVersion") if isinstance(meta := params.get("_meta"), dict) else None
    if version not in (None, *(supported := [STATELESS, *VERSIONS])):
        return _failure(id_, _UNKNOWN_VERSION, "Unknown version.", data={"supported": supported, "requested": version})
    server = {"name": "charter-hook", "version": __version__}
    result: dict[str, object] = {"capabilities": {"tools": {}}, "instructions": INSTRUCTIONS}
    if method == "initialize":
        wanted = params.get("protocolVersion")
        result |= {"protocolVersion": wanted if wanted in VERSIONS else VERSIONS[0], "serverInfo": server}
    elif method == "server/discover":
        result["supportedVersions"], version = supported, STATELESS
    elif method == "ping":
        result = {}
    elif method == "tools/list":
        result = {"tools": [tool.as_json(name) for name, tool in TOOLS.items()]}
    elif method != "tools/call":
        return _failure(id_, _UNKNOWN_METHOD, "This server has only tools.")
    elif not isinstance(name := params.get("name"), str) or name not in TOOLS:
        return _failure(id_, _INVALID_PARAMS, f"No such tool. Choose from {', '.join(TOOLS)}.")
    else:
        text, failed = call_tool(root, name, params.get("arguments") or {})
        result = {"content": [{"type": "text", "text": text}], "isError": failed}
    if version == STATELESS:
        result |= {"resultType": "complete", "_meta": {f"{_META}serverInfo": server}}
        result |= {} if method == "tools/call" else {"ttlMs": 0, "cacheScope": "public"}
    return {"jsonrpc": "2.0", "id": id_, "result": result}


def _failure(id_: object, code: int, message: str, **more: object) -> dict[str, object]:
    return {"jsonrpc": "2.0", "id": id_, "error": {"code": code, "message": message, **more}}


class Parameter(NamedTuple):
    kind: str
    description: str
    required: bool = False

    def schema(self) -> dict[str, object]:
        return {**_SCHEMAS[self.kind], "description": self.description}

    def takes(self, value: object) -> bool:
        if self.kind == NUMBER:
            return type(value) is int and value >= 1
        if self.kind == TEXTS and isinstance(value, list):
            return all(isinstance(each, str) for each in value)
        if self.kind == LABEL and type(value) is int:
            return True
        return isinstance(value, bool if self.kind == FLAG else str)  # one string may stand for a list of one


def checked(parameters: Mapping[str, Parameter], arguments: object) -> dict[str, Any]:
    """Validate a tool call's arguments, and drop the empty ones: some models fill in every argument with null or ""."""
    if not isinstance(arguments, dict) or arguments.keys() - parameters.keys():
        raise CharterError(f"This tool takes an object with no keys but {', '.join(parameters)}.")
    values = {key: value for key, value in arguments.items() if value is not False and value not in (None, "", [])}
    for key, parameter in parameters.items():
        if (key in values or parameter.required) and not parameter.takes(values.get(key)):
            raise CharterError(f"Give `{key}` as {parameter.kind}.")
    return values


def command_line(values: Mapping[str, Any], operands: str) -> list[str]:
    """Turn a tool call's arguments into command-line words. A value that starts with `-` is never taken for a flag."""
    flags = [f"--{key}" if value is True else f"--{key}={value}" for key, value in values.items() if key != operands]
    words = values.get(operands)
    return [*flags, "--", *([words] if isinstance(words, str) else words)] if words else flags


_CHARTER = Parameter(TEXT, "Look only in the decision log at this path.")
_PAGE = Parameter(NUMBER, "Which page of a long answer. The first by default.")


class McpTool(NamedTuple):
    description: str
    operands: str  # the parameter that holds the command's plain words; the others are its flags
    parameters: dict[str, Parameter]

    def as_json(self, name: str) -> dict[str, object]:
        return {
            "name": name,
            "description": self.description,
            "inputSchema": {
                "type": "object",
                "properties": {key: parameter.schema() for key, parameter in self.parameters.items()},
                "required": [key for key, parameter in self.parameters.items() if parameter.required],
            },
            # Without these, Codex cancels the call when nobody is there to approve it.
            "annotations": {"readOnlyHint": True, "openWorldHint": False},
        }


TOOLS = {
    "search": McpTool(
        "Find this project's decisions on a subject, best first. It matches words: if it misses, read `titles`.",
        "query",
        {
            "query": Parameter(TEXT, "The subject, or your task, in the language of the log.", required=True),
            "charter": _CHARTER,
            "limit": Parameter(NUMBER, "The most decisions to give."),
            "page": _PAGE,
        },
    ),
    "show": McpTool(
        "Read whole decisions by id, word for word, with the live ones that replace or amend them. Or read one clause.",
        "ids",
        {
            "ids": Parameter(TEXTS, "Such as D-17 or ADR-0007.", required=True),
            "clause": Parameter(LABEL, "Give only this numbered point or subsection, such as 3, with its exceptions."),
            "charter": _CHARTER,
            "page": _PAGE,
        },
    ),
    "for": McpTool(
        "Get the decisions that govern files, or a change. Give one of `files`, `staged` and `base`.",
        "files",
        {
            "files": Parameter(TEXTS, "Absolute, or from the repository's root. They need not exist yet."),
            "staged": Parameter(FLAG, "Take the files that are staged in git."),
            "base": Parameter(TEXT, "Take the files that changed since this branch left that git ref."),
            "charter": _CHARTER,
            "limit": Parameter(NUMBER, "The most decisions a file, weak matches included."),
            "page": _PAGE,
        },
    ),
    "titles": McpTool(
        "List the id and title of every decision that still binds, most critical first. Then `show` those you need.",
        "charter",
        {"charter": _CHARTER, "page": _PAGE},
    ),
}


def call_tool(root: str, name: str, arguments: object) -> tuple[str, bool]:
    """Run a tool, and return its text and whether it failed.

    Wrong arguments count as a failure that the model can read.
    """
    tool = TOOLS[name]
    try:
        values = checked(tool.parameters, arguments)
        page = values.pop("page", 1)
        text, failed = _run(root, [name, *command_line(values, tool.operands)])
        return page_of(text, page), failed
    except CharterError as error:
        return str(error), True


def _run(root: str, words: list[str]) -> tuple[str, bool]:
    # `-P` keeps Python from importing the repository's own files.
    program = [sys.executable, "-P", "-m", "charter_hook", *words]
    try:
        done = subprocess.run(
            program, cwd=root, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        raise CharterError(f"`{words[0]}` took over {_SECONDS} seconds", "Ask about less at a time.") from None
    except (OSError, ValueError) as error:  # the arguments are too long for the system, or hold a NUL
        raise CharterError(f"`{words[0]}` could not be run: {error}", "Keep the arguments short and plain.") from None
    # Warnings come first, where a reader of the first page sees them.
    parts = (stream.decode(errors="replace").replace("\r\n", "\n").strip() for stream in (done.stderr, done.stdout))
    # One broken charter gives exit code 2 while the others still answer.
    return "\n\n".join(filter(None, parts)) or "Nothing found.", done.returncode != Exit.OK and not done.stdout


def page_of(text: str, number: int) -> str:
    """Return one page of a long answer. Clients cut an answer that is too large, or put it in a file."""
    content = text.encode()
    starts = [0]
    while len(content) - starts[-1] > _ROOM:
        starts.append(_next_start(content, starts[-1]))
    if number > len(starts):
        raise CharterError(f"This answer has only {counted(len(starts), 'page')}.")
    if len(starts) == 1:
        return text
    if number == len(starts):
        return f"{content[starts[-1] :].decode()}\n\n[Page {number} of {number}: the end.]"
    more = f"An entry may go on, with its conditions: repeat this call with page={number + 1}."
    return f"{content[starts[number - 1] : starts[number]].decode()}\n\n[Page {number} of {len(starts)}. {more}]"


def _next_start(content: bytes, start: int) -> int:
    end = start + _ROOM
    for mark in _BREAKS:
        if (at := content.rfind(mark, start + _ROOM // 2, end)) >= 0:
            return at + 1
    while content[end] & 0xC0 == 0x80:  # inside a character
        end -= 1
    return end
