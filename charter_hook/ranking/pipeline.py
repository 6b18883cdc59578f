"""Rank a charter with models: rank, draft a summary, review it, rank again. If a step fails, keep the last result."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TypeVar

from charter_hook.charter.model import Charter
from charter_hook.errors import CharterError
from charter_hook.models.caller import Caller
from charter_hook.models.protocol import Json, Model, ModelError, estimate_tokens, introduced
from charter_hook.models.team import Team
from charter_hook.ranking.lock import NO_REVIEWER, Lock, with_order
from charter_hook.ranking.prompts import (
    PROMPTS,
    RANKING_SCHEMA,
    REVIEW_SCHEMA,
    Review,
    rank_task,
    read_ranking,
    read_review,
    review_task,
)
from charter_hook.ranking.result import Failure, Ranked
from charter_hook.settings import FILE_NAME
from charter_hook.summary.entry_lines import Marks, valid_marks
from charter_hook.summary.pack import Summary
from charter_hook.terminal import some

T = TypeVar("T")
Paste = Callable[[Lock], Summary]


def forecast(charter: Charter, draft: Summary, team: Team) -> Iterator[str]:
    """Describe, for a dry run, what would be sent to each model and about how many tokens it would take."""
    to_rank = "to rank, and again to rerank if the review finds anything" if team.reviewer else "to rank"
    steps = (
        (team.ranker, to_rank, rank_task(draft, [], [])),
        (team.reviewer, "and the draft summary to review", review_task(draft)),
    )
    for model, purpose, task in steps:
        if model is None:
            continue
        try:
            request, shortened = PROMPTS.request(model, charter, task, {})
        except ModelError as error:
            yield f"{model.name} could not take {charter.path}: {error.cause}."
            return
        what = f"{charter.path} without its rationale" if shortened else f"all of {charter.path}"
        tokens = round(estimate_tokens(request.text), -2)
        yield f"{introduced(model)} would get {what} {purpose}: about {tokens:,} tokens a call."
        if problem := model.access.problem:
            yield f"As things stand it would fail: {problem.cause}. {problem.remedy}"


def _recorded(model: Model) -> str:
    """Return a model's name as the lock stores it, without a suffix such as `[1m]`, which is only a context size."""
    return model.name.partition("[")[0]


def _without_doubtful_marks(lock: Lock, changed: set[str]) -> Lock:
    """Drop the reviewer's "reversed by" and "narrowed by" findings where either entry has changed since."""

    def still(id_: str, newer: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(other for other in newer if not {id_, other} & changed)

    marks = {
        id_: old._replace(reversed_by=still(id_, old.reversed_by), narrowed_by=still(id_, old.narrowed_by))
        for id_, old in lock.marks.items()
    }
    return lock._replace(rows={id_: row._replace(marks=marks[id_]) for id_, row in lock.rows.items()})


def _taken_for_dead(ids: list[str]) -> str:
    return (
        f"the reviewer takes {some(ids)} for dead, but names no newer entry, so nothing was marked. If it is right, "
        f"add under this charter's `corrections` in {FILE_NAME}: `{ids[0]}: {{status: superseded}}`. "
        "A new `charters` list needs `discover: true` beside it."
    )


class Pipeline:
    def __init__(self, charter: Charter, paste: Paste, team: Team, caller: Caller) -> None:
        self.charter, self.paste, self.team, self.caller = charter, paste, team, caller

    def run(self, lock: Lock, *, afresh: bool = False) -> Ranked:
        """Rank and review the entries of a complete lock. `afresh` ignores the earlier order and review findings."""
        ranker, reviewer = self.team.ranker, self.team.reviewer
        assert ranker
        ranked = Ranked(lock)
        if afresh:
            lock = lock._replace(rows={i: row._replace(pending=True, marks=Marks()) for i, row in lock.rows.items()})
        draft = self.paste(lock)
        previous = [id_ for id_ in draft.ranked if not lock.rows[id_].pending]
        changed = [id_ for id_ in draft.ranked if lock.rows[id_].pending]

        def rank(step: str, lock: Lock, review: Review | None) -> Lock | None:
            draft = self.paste(lock)
            fallback = [id_ for id_ in lock.order if id_ in in_force]
            task = rank_task(draft, previous, changed, review)
            order = self._ask(
                ranked, step, ranker, task, RANKING_SCHEMA, lambda r: read_ranking(r, self.charter, fallback)
            )
            return None if order is None else with_order(lock, order)

        in_force = set(draft.ranked)
        if not (first := rank("rank", lock, None)):
            return ranked
        ranked.lock = first._replace(ranker=_recorded(ranker), reviewer=NO_REVIEWER)
        if not reviewer:
            return ranked
        open_to_review = _without_doubtful_marks(first, set(lock.pending))
        task = review_task(self.paste(open_to_review))
        review = self._ask(ranked, "review", reviewer, task, REVIEW_SCHEMA, lambda r: read_review(r, self.charter))
        if review is None:
            return ranked
        ranked.notes += [_taken_for_dead(review.dead)] if review.dead else []
        found = {id_: old | review.marks.get(id_, Marks()) for id_, old in open_to_review.marks.items()}
        marks = valid_marks(self.charter, found)
        rows = {id_: row._replace(marks=marks.get(id_, Marks())) for id_, row in open_to_review.rows.items()}
        try:
            self.paste(marked := ranked.lock._replace(rows=rows, reviewer=_recorded(reviewer)))
        except CharterError:
            error = ModelError(
                "its findings push the pinned decisions over the budget", "Raise `budget`, then run with --force."
            )
            ranked.failure = Failure("review", reviewer.name, error)
            return ranked
        ranked.lock = marked
        if review:
            ranked.lock = rank("rerank", marked, review) or marked
        return ranked

    def _ask(
        self, ranked: Ranked, step: str, model: Model, task: str, schema: Json, read: Callable[[Json], T]
    ) -> T | None:
        try:
            request, shortened = PROMPTS.request(model, self.charter, task, schema)
            note = f"too long for {model.name}, so it got the rules without their rationale."
            ranked.notes += [note] if shortened and note not in ranked.notes else []
            return read(self.caller.ask(model, request, f"{self.charter.path}: {step}", ranked.usage))
        except ModelError as error:
            ranked.failure = Failure(step, model.name, error)
            return None
