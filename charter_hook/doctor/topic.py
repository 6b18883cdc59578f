"""Hold the result of one of `doctor`'s checks, such as "Git hook": its status lines and its problems."""

from __future__ import annotations

from dataclasses import dataclass, field

from charter_hook.errors import CharterError


@dataclass
class Topic:
    name: str  # in JSON
    title: str
    lines: list[str] = field(default_factory=list)
    problems: list[tuple[str, str]] = field(default_factory=list)  # each with its remedy
    facts: dict[str, object] | None = None  # None where it could not be examined
    has_advice: bool = False  # its lines tell of something to mend that is no problem of the set-up
    is_left_out: bool = False  # on purpose: it neither works nor is broken

    def leave_out(self, flags: str, outcome: str) -> None:
        self.is_left_out = True
        self.facts = {**(self.facts or {}), "left_out": True}
        self.lines += [f"Left out by `init {flags}`: {outcome}", "To add it: `charter-hook init`"]

    def add_error(self, error: CharterError) -> None:
        self.problems.append((str(CharterError(error.cause, path=error.path, line=error.line)), error.remedy))
