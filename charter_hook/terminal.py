"""Print results to stdout and everything else to stderr, never with control characters, and quote commands to paste."""

from __future__ import annotations

import os
import sys

from charter_hook.ticker import Ticker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import TextIO

_BARE = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:+")
# PowerShell takes curly quotes for straight ones, and fish reads backslashes even between single quotes.
_LIVE_IN_SINGLE = frozenset("'‘’‚‛\\")
_LIVE_IN_DOUBLE = frozenset('"“”„\\$`!%')
_CONTROLS = dict.fromkeys(
    (*range(9), *range(11, 32), *range(127, 160), *range(0x202A, 0x202F), *range(0x2066, 0x206A)), "?"
)
_BREAKS = dict.fromkeys(map(ord, "\t\n\u2028\u2029"), "?")

ticker = Ticker()
quiet = False  # --quiet: no progress, and no word of what went well


def prepare() -> None:
    """Make pipes use UTF-8 and LF on every system.

    A character that the terminal can't show is replaced, and fails nothing.
    """
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace", newline="\n")


def release() -> bool:
    """Flush the output, and tell whether all of it was written. The rest is dropped, or Python would exit with 120."""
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
    """Tell whether the stream is a terminal that can redraw a line."""
    isatty = getattr(stream, "isatty", None)
    return bool(isatty and isatty()) and os.environ.get("TERM") != "dumb"


def harmless(text: str) -> str:
    return text.translate(_CONTROLS)


def one_line(text: str) -> str:
    """Replace the line breaks in a path or a title, so that its second line can't pass for a message of ours."""
    return harmless(text).translate(_BREAKS)


def say(text: object = "") -> None:
    with ticker:
        print(harmless(str(text)), flush=True)


def note(text: object) -> None:
    """Print a remark on something that went well, unless --quiet was given."""
    if not quiet:
        say(text)


def warn(text: object) -> None:
    """Print to stderr. If that fails, the work goes on and its exit code stays the same."""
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


# Command lines to paste. The shell is unknown, so a word gets a form that all of them read, if it has one.


def command(words: Iterable[str]) -> str:
    """Quote a command so that sh, bash, zsh, fish and PowerShell all read it.

    PowerShell 5.1 has no `&&`, so print one a line.
    """
    # PowerShell exports this variable on every system.
    powershell = sys.platform == "win32" or "PSModulePath" in os.environ
    line = " ".join(_quoted(word, powershell) for word in words)
    return f"& {line}" if powershell and line.startswith(("'", '"')) else line  # or it would only print the name


def operand(path: str) -> str:
    """Write a path so that no program takes it for a flag: `-x` becomes `./-x`."""
    return f"./{path}" if path.startswith("-") else path


def _quoted(word: str, powershell: bool) -> str:
    signs = set(word)
    is_split = word.startswith("-") and signs & {".", ":"}  # PowerShell reads `-a.md` as two words
    if word and signs <= _BARE and not is_split:
        return word
    forms = [("'", _LIVE_IN_SINGLE), ('"', _LIVE_IN_DOUBLE)]
    for quote, live in reversed(forms) if sys.platform == "win32" else forms:  # cmd.exe knows only double quotes
        if word.isprintable() and not signs & live:
            return f"{quote}{word}{quote}"
    return _for_powershell(word) if powershell else _through_printf(word)


def _for_powershell(word: str) -> str:
    def escaped(sign: str) -> str:
        if not sign.isprintable() and ord(sign) <= 0xFFFF:
            return f"$([char]{ord(sign)})"
        return f"`{sign}" if sign in '"“”„$`' else sign

    return f'"{"".join(map(escaped, word))}"'


def _through_printf(word: str) -> str:
    """Quote a word with control characters through `printf`, the only form that both sh and fish read."""

    def escaped(sign: str) -> str:
        is_plain = sign.isprintable() and sign not in "'\\%!\""
        return sign if is_plain else "".join(f"\\{byte:03o}" for byte in sign.encode("utf-8", "surrogateescape"))

    text = "".join(map(escaped, word))
    text = f"\\055{text[1:]}" if text.startswith("-") else text
    return f"\"$(printf '{text}')\""


def to_run(*words: str) -> str:
    """Word a remedy that is a command."""
    return f"Run:\n  {command(words)}"
