"""Everything that we print. Results go to stdout and the rest to stderr, never with control characters."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

_CONTROLS = dict.fromkeys(
    (*range(9), *range(11, 32), *range(127, 160), *range(0x202A, 0x202F), *range(0x2066, 0x206A)), "?"
)


def prepare() -> None:
    """Pipes get UTF-8 in any locale. A terminal that can't show a character costs that character, not the run."""
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


def harmless(text: str) -> str:
    return text.translate(_CONTROLS)


def say(text: object = "") -> None:
    print(harmless(str(text)), flush=True)


def warn(text: object) -> None:
    print(harmless(str(text)), file=sys.stderr, flush=True)


def as_json(value: object) -> str:
    import json

    return json.dumps(value, indent=2)


def say_json(value: object) -> None:
    print(as_json(value), flush=True)


def counted(number: int, noun: str) -> str:
    plural = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}es" if noun.endswith("s") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"


def some(names: Sequence[str], most: int = 8) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def command(words: Iterable[str]) -> str:
    """A command line for the user to paste into their shell."""
    if sys.platform == "win32":
        from subprocess import list2cmdline

        return list2cmdline(list(words))
    from shlex import join

    return join(words)
