"""The result of an audit, as plain data. Text, JSON, SARIF, the Action's comment and review all render this."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from charter_hook.errors import CharterError, Exit

Item = dict[str, Any]


@dataclass
class Result:
    # Each has `decision`, `path`, `line`, `removed`, `code`, and `near`: its line, or the closest, after the change.
    findings: list[Item] = field(default_factory=list)
    waived: list[Item] = field(default_factory=list)  # findings with a `reason`, and `by`: "comment" or "trailer"
    lifted: list[Item] = field(default_factory=list)  # lines that break only a rule's old text, with `how` it changed
    bad_waivers: list[Item] = field(default_factory=list)  # `place` and `why`
    amended: list[Item] = field(default_factory=list)  # `decision` and `how`
    left_out: list[Item] = field(default_factory=list)  # `path` and `why`
    audited: list[str] = field(default_factory=list)
    unaudited: list[str] = field(default_factory=list)
    to_check: list[Item] = field(default_factory=list)  # `decision`, and the unaudited `paths` that it governs
    model: str | None = None
    calls: int = 0
    characters: int = 0
    masked: int = 0
    dropped: int = 0
    errors: list[Item] = field(default_factory=list)  # why the audit is not whole

    @property
    def failures(self) -> list[CharterError]:
        return [CharterError(**error) for error in self.errors]

    @property
    def strict_code(self) -> Exit:
        return Exit.STALE if self.findings else Exit.ERROR if self.errors else Exit.OK

    def fail(self, error: CharterError, paths: list[str]) -> None:
        """Note that the audit is not whole, and which files it therefore says nothing about."""
        self.unaudited = sorted({*self.unaudited, *paths})
        if error.as_json() not in self.errors:
            self.errors.append(error.as_json())


def by_decision(findings: list[Item]) -> list[list[Item]]:
    groups: dict[tuple[str, str], list[Item]] = {}
    for finding in findings:
        groups.setdefault((finding["decision"]["charter"], finding["decision"]["id"]), []).append(finding)
    return list(groups.values())
