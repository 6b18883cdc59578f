"""What the Action found, and what it did."""

from __future__ import annotations

from dataclasses import dataclass, field

from charter_hook.errors import CharterError, Exit
from charter_hook.github.inputs import CHECK


@dataclass(frozen=True)
class Problem:
    path: str
    message: str
    line: int = 1
    diff: str = ""

    def __str__(self) -> str:
        return f"{self.path}: {self.message}."


@dataclass
class Findings:
    code: Exit
    errors: list[CharterError]
    current: list[str] = field(default_factory=list)
    stale: list[Problem] = field(default_factory=list)
    unranked: list[Problem] = field(default_factory=list)
    pending: int = 0

    @property
    def fresh(self) -> bool:
        return not (self.stale or self.errors)


@dataclass
class Outcome:
    found: Findings
    root: str  # of the files that were judged
    mode: str = CHECK
    commit: str = ""
    files: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def outputs(self) -> dict[str, object]:
        return {
            "fresh": self.found.fresh,
            "stale": list(dict.fromkeys(problem.path for problem in self.found.stale)),
            "pending": self.found.pending,
            "mode": self.mode,
            "commit": self.commit,
            "files": self.files,
        }
