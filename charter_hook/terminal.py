"""Everything that we print. Results go to stdout and the rest to stderr, never with control characters."""

from __future__ import annotations

import os
import sys

from charter_hook.quoting import command as command
from charter_hook.ticker import Ticker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import TextIO

_CONTROLS = dict.fromkeys(
    (*range(9), *range(11, 32), *range(127, 160), *range(0x202A, 0x202F), *range(0x2066, 0x206A)), "?"
)
_BREAKS = dict.fromkeys(map(ord, "\t\n\u2028\u2029"), "?")

ticker = Ticker()
quiet = False  # --quiet: no progress, and no word of what went well


def prepare() -> None:
    """Pipes get UTF-8 and LF anywhere. A terminal that can't show a character costs that character, not the run."""
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace", newline="\n")


def release() -> bool:
    """Whether all the results were written. What was not is dropped, or Python would try again and exit with 120."""
    ticker.stop()
    failed = []
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
            failed.append(stream)
    return sys.stdout not in failed


def is_watched(stream: TextIO | None) -> bool:
    """Whether it goes to a terminal that can do more than add lines."""
    isatty = getattr(stream, "isatty", None)
    return bool(isatty and isatty()) and os.environ.get("TERM") != "dumb"


def harmless(text: str) -> str:
    return text.translate(_CONTROLS)


def one_line(text: str) -> str:
    """For a path or a title, whose second line could pass for a message of ours."""
    return harmless(text).translate(_BREAKS)


def say(text: object = "") -> None:
    with ticker:
        print(harmless(str(text)), flush=True)


def note(text: object) -> None:
    """Of what went well."""
    if not quiet:
        say(text)


def warn(text: object) -> None:
    """A warning that can't be written must not stop the work, nor change its exit code."""
    if sys.stderr is None:  # it was closed, and `print` would put this among the results
        return
    try:
        with ticker:
            print(harmless(str(text)), file=sys.stderr, flush=True)
    except OSError:
        pass


def ask(question: str) -> str:
    with ticker:
        warn(question)
        return sys.stdin.readline().strip()


def as_json(value: object) -> str:
    import json

    return json.dumps(value, indent=2)


def say_json(value: object) -> None:
    with ticker:
        print(as_json(value), flush=True)


def counted(number: int, noun: str) -> str:
    plural = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}es" if noun.endswith("s") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"


def some(names: Sequence[str], most: int = 8) -> str:
    return one_line(", ".join(names[:most])) + (f" and {len(names) - most:,} more" if len(names) > most else "")
