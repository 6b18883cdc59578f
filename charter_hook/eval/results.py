"""Hold the results of `eval`, and compute each strategy's measurements, such as size, score and tokens."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple

from charter_hook.charter.model import Charter, Status
from charter_hook.eval.answers import Answer
from charter_hook.eval.judge import Verdict
from charter_hook.eval.plan import Plan, Strategy

JUDGED = {
    "score": "Score, 0-10",
    "high": "HIGH distortions",
    "low": "LOW distortions",
    "missing": "Critical missing, of {critical}",
    "unnamed": "Critical not even named",
}
COUNTED = {
    "size": "Characters",
    "over_budget": "Over the budget by",
    "decisions": "Decisions shown, of {accepted}",
    "quoted": "Decisions quoted whole",
    "rejected": "Rejected listed, of {rejected}",
    "proposed": "Proposed listed, of {proposed}",
    "invented": "Invented ids",
    "calls": "Model calls",
    "seconds": "Seconds",
    "input_tokens": "Tokens in",
    "output_tokens": "Tokens out",
}


@dataclass(frozen=True)
class Draft:
    """Hold the summary that one strategy produced, as plain text, so that it can't be saved as the real one."""

    text: str
    named: set[str]  # the entries that it shows in any way
    quoted: int | None  # decisions quoted whole, which can't be counted in a model's own words
    invented: list[str]
    answers: list[Answer]


@dataclass
class Trial:
    """Hold one run of one strategy: its summary and the judge's verdict, or the failure that prevented either."""

    strategy: Strategy
    run: int
    budget: int
    written: Draft | None = None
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


class Spread(NamedTuple):
    mean: float
    min: float
    max: float
    runs: int

    def __str__(self) -> str:
        low, high = number(self.min), number(self.max)
        return number(self.mean) + (f" ({low}-{high})" if low != high else "")


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}".removesuffix(".0")


def labels(results: Results) -> dict[str, str]:
    totals = {status.value: len(results.ids(status)) for status in Status}
    wanted = {**JUDGED, **COUNTED} if results.critical else COUNTED
    return {key: label.format(critical=len(results.critical), **totals) for key, label in wanted.items()}


def cost(answers: Sequence[Answer]) -> dict[str, float | None]:
    """Total the calls, seconds and tokens of some model answers. Tokens are None if a provider reported none."""
    reported = all(answer.input_tokens for answer in answers)
    return {
        "calls": len(answers),
        "seconds": round(sum(answer.seconds for answer in answers), 2),
        "input_tokens": sum(answer.input_tokens for answer in answers) if reported else None,
        "output_tokens": sum(answer.output_tokens for answer in answers) if reported else None,
    }


def figures(results: Results, trial: Trial) -> dict[str, float | None]:
    found: dict[str, float | None] = dict.fromkeys([*JUDGED, *COUNTED])
    if written := trial.written:
        found |= {
            "size": len(written.text),
            "over_budget": max(len(written.text) - trial.budget, 0),
            "decisions": len(written.named & results.ids(Status.ACCEPTED)),
            "quoted": written.quoted,
            "rejected": len(written.named & results.ids(Status.REJECTED)),
            "proposed": len(written.named & results.ids(Status.PROPOSED)),
            "invented": len(written.invented),
            **cost(written.answers),
        }
    if verdict := trial.verdict:
        found |= {
            "score": verdict.score,
            "high": verdict.count("HIGH"),
            "low": verdict.count("LOW"),
            "missing": len(verdict.missing),
            "unnamed": len(verdict.unnamed),
        }
    return found


def spreads(results: Results, strategy: Strategy) -> dict[str, Spread | None]:
    """Return the mean and range of each measurement over a strategy's runs. Failed runs are left out."""
    runs = [figures(results, trial) for trial in results.of(strategy)]
    values = {key: [value for run in runs if (value := run[key]) is not None] for key in runs[0]}
    return {key: Spread(round(fmean(v), 3), min(v), max(v), len(v)) if v else None for key, v in values.items()}
