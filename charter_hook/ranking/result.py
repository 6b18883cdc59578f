"""Hold the outcome of ranking a charter with models: the new lock, the tokens used, and any step that failed."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from charter_hook.models.protocol import ModelError, Usage
from charter_hook.ranking.lock import Lock

_OUTCOMES = {
    "rank": "The locked order stays, and new entries were placed offline.",
    "review": "The first ranking stands, unreviewed.",
    "rerank": "The first ranking stands, with the reviewer's marks.",
}


class Failure(NamedTuple):
    step: str
    model: str
    error: ModelError

    def __str__(self) -> str:
        return f"{self.model} could not {self.step}: {self.error.cause}. {self.error.remedy}"

    @property
    def outcome(self) -> str:
        return _OUTCOMES[self.step]


@dataclass
class Ranked:
    lock: Lock
    usage: Usage = field(default_factory=Usage)
    failure: Failure | None = None
    notes: list[str] = field(default_factory=list)
