"""Write a summary with each strategy, then have the judge score them. One failed step does not stop the others."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from charter_hook.charter.model import Status
from charter_hook.errors import CharterError
from charter_hook.eval.answers import Answer, Answers, Kept, patient_caller
from charter_hook.eval.judge import (
    CRITICAL_SCHEMA,
    MOST_CRITICAL,
    PROMPTS,
    VERDICT_SCHEMA,
    Ids,
    judge_task,
    judged_lines,
    read_critical,
    read_verdict,
)
from charter_hook.eval.plan import REWRITE_BUDGET, Baseline, Plan, Strategy
from charter_hook.eval.results import Draft, Results, Trial
from charter_hook.models.caller import side_by_side
from charter_hook.models.protocol import Json, Model, ModelError, last_json_object, object_schema
from charter_hook.models.team import Team
from charter_hook.ranking.lock import Lock
from charter_hook.ranking.pipeline import Pipeline
from charter_hook.ranking.prompts import read_ranking, read_review
from charter_hook.ranking.result import Failure
from charter_hook.terminal import counted

T = TypeVar("T")
_AT_ONCE = 4
_REWRITE_SCHEMA = object_schema(summary={"type": "string"})


class _Failed(Exception):
    """Signal that a model gave no usable answer for one step of the comparison."""


class Study:
    def __init__(self, baseline: Baseline, plan: Plan, answers: Answers) -> None:
        self._baseline, self._plan, self._answers = baseline, plan, answers
        self._charter, self._ids = baseline.charter, Ids(baseline.charter)
        trials = [
            Trial(strategy, run, REWRITE_BUDGET if strategy is Strategy.REWRITE else baseline.budget)
            for run in range(1, plan.runs + 1)
            for strategy in plan.strategies
        ]
        self._results = Results(baseline.charter, plan, trials)

    def run(self) -> Results:
        results, judge = self._results, self._plan.judge
        steps: list[Callable[[], None]] = [partial(self._choose_critical, judge)] if judge else []
        steps += [partial(self._write, trial) for trial in results.trials]
        side_by_side(lambda step: step(), steps, _AT_ONCE)
        if judge and results.critical:
            side_by_side(partial(self._judge, judge), results.trials, _AT_ONCE)
        return results

    def _write(self, trial: Trial) -> None:
        try:
            if trial.strategy is Strategy.OFFLINE:
                trial.written = self._pasted(self._baseline.lock, [])
            else:
                trial.written = self._rewrite(trial) if trial.strategy is Strategy.REWRITE else self._rank(trial)
        except _Failed as failure:
            trial.failure = str(failure)
        except CharterError as error:  # the reviewer's marks can push pinned decisions over the budget
            trial.failure = f"{error.cause}. {error.remedy}"

    def _rewrite(self, trial: Trial) -> Draft:
        assert self._plan.team.ranker
        task = PROMPTS.fill("rewrite", budget=f"{trial.budget:,}")
        text, answer = self._ask(self._plan.team.ranker, "rewrite", trial, task, _REWRITE_SCHEMA, _read_rewrite)
        return Draft(text, self._ids.named_in(text), None, self._ids.invented_in_text(text), [answer])

    def _rank(self, trial: Trial) -> Draft:
        charter, team, run = self._charter, self._plan.team, trial.run
        assert team.ranker
        read = partial(read_ranking, charter=charter, fallback=sorted(self._results.ids(Status.ACCEPTED)))
        models = [Kept(team.ranker, self._answers, run, [f"{trial}: rank", f"{trial}: rerank"], read)]
        if trial.strategy is Strategy.REVIEWED and team.reviewer:
            labels = [f"{trial}: review"]
            models.append(Kept(team.reviewer, self._answers, run, labels, partial(read_review, charter=charter)))
        kept = Team(models[0], models[1] if models[1:] else None)
        ranked = Pipeline(charter, self._baseline.paste, kept, patient_caller()).run(self._baseline.lock)
        self._results.notes.update(f"{charter.path}: {note}" for note in ranked.notes)
        if ranked.failure:  # what the pipeline falls back on is another strategy's result
            raise _Failed(ranked.failure)
        return self._pasted(ranked.lock, [answer for model in models for answer in model.given])

    def _pasted(self, lock: Lock, answers: list[Answer]) -> Draft:
        summary = self._baseline.paste(lock)
        quoted = sum(summary.shown(id_) == "quoted" for id_ in summary.ranked)
        replies = (last_json_object(answer.text) or {} for answer in answers)
        invented = {name for reply in replies for name in self._ids.invented_in_reply(reply)}
        return Draft(summary.text, set(summary.lines), quoted, sorted(invented), answers)

    def _choose_critical(self, judge: Model) -> None:
        task, read = PROMPTS.fill("critical", most=MOST_CRITICAL), partial(read_critical, ids=self._ids)
        try:
            critical, answer = self._ask(judge, "choose the critical decisions", None, task, CRITICAL_SCHEMA, read)
        except _Failed as failure:
            self._results.critical_failure = str(failure)
            return
        self._results.critical = critical
        self._results.judge_answers.append(answer)

    def _judge(self, judge: Model, trial: Trial) -> None:
        if not trial.written:
            return
        lines, critical = judged_lines(trial.written.text), list(self._results.critical)
        read = partial(read_verdict, ids=self._ids, lines=lines, critical=critical, named=trial.written.named)
        try:
            trial.verdict, answer = self._ask(judge, "judge", trial, judge_task(lines, critical), VERDICT_SCHEMA, read)
        except _Failed as failure:
            trial.failure = str(failure)
            return
        self._results.judge_answers.append(answer)
        if discarded := trial.verdict.discarded:
            note = f"{trial}: left out {counted(discarded, 'finding')} that pointed at no real line or entry."
            self._results.notes.add(note)

    def _ask(
        self, model: Model, step: str, trial: Trial | None, task: str, schema: Json, read: Callable[[Json], T]
    ) -> tuple[T, Answer]:
        label, run = (f"{trial}: {step}", trial.run) if trial else (step, 0)
        try:
            request, shortened = PROMPTS.request(model, self._charter, task, schema)
            if shortened:
                self._results.notes.add(f"To {step}, {model.name} got the rules alone: the charter is too long for it.")
            return self._answers.ask(model, request, label, read, run=run)
        except ModelError as error:
            raise _Failed(Failure(step, model.name, error)) from None


def _read_rewrite(reply: Json) -> str:
    text = reply.get("summary")
    if not isinstance(text, str) or not judged_lines(text):
        raise ModelError("the reply holds no summary", "Run again, or choose a more capable model.")
    return text.strip().encode("utf-8", "replace").decode()
