"""Format the results of `eval` as a text table or as JSON."""

from __future__ import annotations

from dataclasses import asdict

from charter_hook.charter.model import Status
from charter_hook.eval.judge import judged_lines
from charter_hook.eval.plan import Strategy
from charter_hook.eval.results import Results, Trial, cost, figures, labels, spreads
from charter_hook.models.protocol import Json
from charter_hook.terminal import counted


def caption(results: Results) -> str:
    plan = results.plan
    facts = f"{counted(len(results.ids(Status.ACCEPTED)), 'decision')} in force, {counted(plan.runs, 'run')}"
    spread = " Figures are the mean (and range)." if plan.runs > 1 else ""
    unjudged = "" if plan.judge else " With no judge, only what can be counted is shown."
    return f"{facts}, with {str(plan) or 'no model'}.{spread}{unjudged}"


def rows(results: Results) -> list[list[str]]:
    """Return the results as table cells, with a column for each strategy and a row for each measurement."""
    plan = results.plan
    columns = [(results.of(strategy), spreads(results, strategy)) for strategy in plan.strategies]
    table = [["", *plan.strategies]]
    if results.failures:
        table.append(["Runs written", *(_share(sum(bool(t.written) for t in ts), plan.runs) for ts, _ in columns)])
    if results.failures and plan.judge:
        table.append(["Runs judged", *(f"{sum(bool(t.verdict) for t in ts)} of {plan.runs}" for ts, _ in columns)])
    for key, label in labels(results).items():
        if key == "size":
            table.append(["Budget", *(f"{trials[0].budget:,}" for trials, _ in columns)])
        table.append([label, *(str(spread[key] or "-") for _, spread in columns)])
    return table


def _share(done: int, runs: int) -> str:
    return f"{done} of {runs}" if done else "failed"


def as_table(results: Results) -> str:
    table = rows(results)
    first, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
    lines = ("  ".join([label.ljust(first), *map(str.rjust, cells, widths)]) for label, *cells in table)
    return "\n".join([f"{results.charter.path}: {caption(results)}", "", *lines])


def as_json(results: Results) -> Json:
    by_id, plan = results.charter.by_id, results.plan
    critical = [{"id": id_, "title": by_id[id_].title, "harm": harm} for id_, harm in results.critical.items()]
    return {
        "charter": results.charter.path,
        "entries": {status.value: len(results.ids(status)) for status in Status},
        "models": plan.roles,
        "runs": plan.runs,
        "critical": critical or None,
        "strategies": [_strategy(results, strategy) for strategy in plan.strategies],
        # Trials with the same summary share one answer, which was paid for once.
        "judging": cost(list({id(a): a for a in results.judge_answers}.values())) if plan.judge else None,
        "failures": results.failures,
        "notes": sorted(results.notes),
    }


def _strategy(results: Results, strategy: Strategy) -> Json:
    trials = results.of(strategy)
    return {
        "name": strategy.value,
        "budget": trials[0].budget,
        "figures": {key: spread._asdict() if spread else None for key, spread in spreads(results, strategy).items()},
        "runs": [_trial(results, trial) for trial in trials],
    }


def _trial(results: Results, trial: Trial) -> Json:
    written, verdict = trial.written, asdict(trial.verdict) if trial.verdict else None
    if written and verdict:
        lines = judged_lines(written.text)
        for distortion in verdict["distortions"]:
            distortion["text"] = lines[distortion["line"] - 1]
    return {
        "run": trial.run,
        "failure": trial.failure,
        "summary": written.text if written else None,
        "invented_ids": written.invented if written else None,
        "figures": figures(results, trial),
        "verdict": verdict,
    }
