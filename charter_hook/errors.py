"""Expected failures and exit codes."""

from __future__ import annotations

from enum import IntEnum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


class Exit(IntEnum):
    OK = 0
    STALE = 1
    ERROR = 2
    INTERRUPTED = 130


class CharterError(Exception):
    """A failure that the user can mend: where it is, what is wrong, and what to do."""

    def __init__(self, cause: str, remedy: str = "", *, path: str = "", line: int = 0) -> None:
        super().__init__(cause)
        self.cause, self.remedy, self.path, self.line = cause, remedy, path, line

    def __str__(self) -> str:
        path = _unbroken(self.path)
        place = f"{path}:{self.line}" if self.line else path
        cause = _unbroken(self.cause)
        problem = f"{place}: {cause}" if place else cause
        return f"{problem}\n{self.remedy}" if self.remedy else problem

    def as_json(self) -> dict[str, object]:
        return {"path": self.path, "line": self.line, "cause": self.cause, "remedy": self.remedy}


class NoEntries(CharterError):
    """The file is readable but is no decision log."""


def nearest(word: str, choices: Iterable[str]) -> str:
    """Suggest the closest choice, as "Did you mean 'run'? ", or return an empty string."""
    from difflib import get_close_matches

    spelled = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(word.casefold(), spelled, n=1)
    return f"Did you mean '{_unbroken(spelled[close[0]])}'? " if close else ""


def _unbroken(name: str) -> str:
    """Replace line breaks in a name, so that its second line can't pass for a message of ours."""
    return "?".join(name.splitlines())
