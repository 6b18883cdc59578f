"""`charter-hook hook`: answers one event of a coding agent. Whatever happens, the agent's work goes on."""

from __future__ import annotations

import os
import sys

from charter_hook.errors import Exit
from charter_hook.terminal import warn

_LARGEST_EVENT = 64_000_000  # bytes; an event carries the whole of what its tool read or wrote
_CHUNK = 1_000_000


def answer() -> int:
    try:
        _answer()
    except BrokenPipeError:  # Python would fail again, and exit with 120, when it flushes
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (Exception, KeyboardInterrupt):
        if os.environ.get("CHARTER_HOOK_DEBUG"):
            from traceback import format_exc

            warn(format_exc())
    return Exit.OK


def _answer() -> None:
    if sys.stdin.isatty():
        warn("`charter-hook hook` reads an agent's event on stdin. To see a file's rules: `charter-hook for FILE`.")
        return

    from charter_hook.delivery.dispatch import answer_to
    from charter_hook.delivery.replies import serialised

    if reply := answer_to(_read_event()):
        print(serialised(reply), flush=True)


def _read_event() -> object:
    """Read until one whole JSON object has come: some clients leave the pipe open after it."""
    import json

    received = bytearray()
    while len(received) < _LARGEST_EVENT and (chunk := sys.stdin.buffer.read1(_CHUNK)):  # type: ignore[union-attr]
        received += chunk
        if chunk.rstrip().endswith(b"}"):
            try:
                return json.loads(received.decode("utf-8", "replace").lstrip("\ufeff"))
            except (ValueError, RecursionError):
                continue
    return None
