"""What a study found."""

from __future__ import annotations

from dataclasses import dataclass, field

from charter_hook.charter.model import Charter, Status
from charter_hook.evaluation.design import Plan, Strategy
from charter_hook.evaluation.judge import Verdict
from charter_hook.models.answers import Answer


@dataclass(frozen=True)
class Written:
    """One strategy's summary. It is plain text, so that nothing can save it as a `Summary`."""

    text: str
    named: set[str]  # the entries that it shows in any way
    quoted: int | None  # decisions quoted whole, which can't be counted in a model's own words
    invented: list[str]
    answers: list[Answer]


@dataclass
class Trial:
    """One run of one strategy. With a failure it lacks its summary, or else its verdict."""

    strategy: Strategy
    run: int
    budget: int
    written: Written | None = None
    verdict: Verdict | None = None
    failure: str | None = None

    def __str__(self) -> str:
        return f"{self.strategy}, run {self.run}"


@dataclass
class Results:
    charter: Charter
    plan: Plan
    trials: list[Trial]
    critical: dict[str, str] = field(default_factory=dict)
    critical_failure: str | None = None
    judge_answers: list[Answer] = field(default_factory=list)
    notes: set[str] = field(default_factory=set)

    def of(self, strategy: Strategy) -> list[Trial]:
        return [trial for trial in self.trials if trial.strategy is strategy]

    def ids(self, status: Status) -> set[str]:
        return {entry.id for entry in self.charter.entries if entry.status is status}

    @property
    def failures(self) -> list[str]:
        unjudged = [f"nothing was judged: {self.critical_failure}"] if self.critical_failure else []
        return [*unjudged, *(f"{trial}: {trial.failure}" for trial in self.trials if trial.failure)]
