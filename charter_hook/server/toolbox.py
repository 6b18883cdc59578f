"""The server's tools. Each call runs the command of the same name, so it sees the charters as they are now."""

from __future__ import annotations

import subprocess
import sys
from typing import NamedTuple

from charter_hook.errors import CharterError, Exit
from charter_hook.server.paging import page_of
from charter_hook.server.parameters import FLAG, NUMBER, TEXT, TEXTS, Parameter, checked, command_line

INSTRUCTIONS = (
    "This project keeps a log of decisions that bind your work, and the summary that you were given has only some. "
    "Before you write, call `titles` or `search`, then `show` the entries that bear on your task. "
    "`for` gives the decisions that govern a file or a change."
)
_SECONDS = 120  # for one command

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
        "Read whole decisions by id, word for word, with those that replaced or amended them.",
        "ids",
        {"ids": Parameter(TEXTS, "Such as D-17 or ADR-0007.", required=True), "charter": _CHARTER, "page": _PAGE},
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
    """The answer, and whether it is a failure. A mistake in the arguments is one, so that the model can mend it."""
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
