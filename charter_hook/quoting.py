"""Command lines to paste. The shell is unknown, so a word gets a form that all of them read, if it has one."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_BARE = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:+")
# PowerShell takes curly quotes for straight ones, and fish reads backslashes even between single quotes.
_LIVE_IN_SINGLE = frozenset("'‘’‚‛\\")
_LIVE_IN_DOUBLE = frozenset('"“”„\\$`!%')


def command(words: Iterable[str]) -> str:
    """One line for sh, bash, zsh, fish and PowerShell. Give each command a line: PowerShell 5.1 has no `&&`."""
    # PowerShell exports this variable on every system.
    powershell = sys.platform == "win32" or "PSModulePath" in os.environ
    line = " ".join(_quoted(word, powershell) for word in words)
    return f"& {line}" if powershell and line.startswith(("'", '"')) else line  # or it would only print the name


def operand(path: str) -> str:
    """A path that no program takes for a flag."""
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
    """The one way to spell any character that sh and fish share."""

    def escaped(sign: str) -> str:
        is_plain = sign.isprintable() and sign not in "'\\%!\""
        return sign if is_plain else "".join(f"\\{byte:03o}" for byte in sign.encode("utf-8", "surrogateescape"))

    text = "".join(map(escaped, word))
    text = f"\\055{text[1:]}" if text.startswith("-") else text
    return f"\"$(printf '{text}')\""
