"""Choose the strategies and models that `eval` will compare, and load the charter, before any model is called."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from charter_hook.charter.model import Status
from charter_hook.errors import CharterError
from charter_hook.job import read_target
from charter_hook.models.names import spec_problem
from charter_hook.models.protocol import Model
from charter_hook.models.team import Team, forbidden_by_environment, model_for
from charter_hook.ranking.lock import Lock, entry_hashes, with_entries
from charter_hook.ranking.offline import count_citations, offline_ranks
from charter_hook.repo.targets import Target
from charter_hook.repo.workspace import Workspace
from charter_hook.summary.entry_lines import Choice
from charter_hook.summary.pack import Summary, pack

REWRITE_BUDGET = 3000


class Strategy(StrEnum):
    REWRITE = "rewrite"
    RANK = "rank"
    REVIEWED = "reviewed"
    OFFLINE = "offline"


@dataclass(frozen=True)
class Plan:
    strategies: list[Strategy]
    team: Team
    judge: Model | None
    runs: int

    @property
    def roles(self) -> dict[str, str | None]:
        """Return the names of the models that will be used as ranker, reviewer and judge."""
        ranker = self.team.ranker if self.strategies != [Strategy.OFFLINE] else None
        reviewer = self.team.reviewer if Strategy.REVIEWED in self.strategies else None
        models = {"ranker": ranker, "reviewer": reviewer, "judge": self.judge}
        return {role: model.name if model else None for role, model in models.items()}

    @property
    def most_calls(self) -> int:
        """Count the most model calls needed, without retries. `reviewed` reuses the first call of `rank`."""
        calls = 1 if Strategy.REWRITE in self.strategies else 0
        if Strategy.REVIEWED in self.strategies:
            calls += 3  # rank, review, rerank
        elif Strategy.RANK in self.strategies:
            calls += 1
        judging = 1 + self.runs * len(self.strategies) if self.judge else 0
        return self.runs * calls + judging

    def __str__(self) -> str:
        return ", ".join(f"{name} as {role}" for role, name in self.roles.items() if name)


def choose_strategies(names: Sequence[str], team: Team) -> list[Strategy]:
    possible = [Strategy.REWRITE, Strategy.RANK] if team.ranker else []
    possible += [Strategy.REVIEWED, Strategy.OFFLINE] if team.reviewer else [Strategy.OFFLINE]
    for name in names:
        if name in possible:
            continue
        if team.ranker:
            raise CharterError(
                f"--strategy {name} needs a reviewer", "Name one with --reviewer, or set GEMINI_API_KEY."
            )
        remedy = "Name one with --ranker, or set ANTHROPIC_API_KEY."
        if team.chose_offline:
            remedy = "Name one with --ranker, without --offline or CHARTER_HOOK_OFFLINE."
        raise CharterError(f"--strategy {name} needs a model", remedy)
    return [strategy for strategy in possible if not names or strategy in names]


def choose_judge(spec: str | None, *, offline: bool) -> Model | None:
    if spec is None:
        return None
    if problem := spec_problem("reviewer", spec):  # a judge is named in the same way
        raise CharterError(f"--judge: {problem[0].replace('reviewer', 'judge', 1)}", problem[1])
    judge = model_for(spec)
    if judge and (offline or forbidden_by_environment()):
        cause = f"{'--offline' if offline else 'CHARTER_HOOK_OFFLINE'} forbids calling the judge"
        raise CharterError(cause, "Drop one of the two. `--strategy offline` has only the offline summary judged.")
    return judge


class Baseline:
    """Hold the charter, the budget and the offline ranking from which every strategy starts."""

    def __init__(self, workspace: Workspace, target: Target, *, budget: int | None, fresh: bool) -> None:
        self.charter = charter = read_target(workspace, target)
        self.budget, self._pins = budget or target.options.budget, target.options.pin
        if not any(entry.status is Status.ACCEPTED for entry in charter.entries):
            remedy = "`charter-hook list` shows how its entries were read."
            raise CharterError("no decision is in force, so there is nothing to compare", remedy, path=charter.path)
        hashes = entry_hashes(charter)
        # Cache the counts, or any code edit would change the prompts and an interrupted run could not resume.
        citations = None if fresh else workspace.cache.get("eval-citations", charter.path, hashes)
        if citations is None:
            citations = dict(count_citations(charter, workspace.git))
            workspace.cache.put("eval-citations", charter.path, citations, hashes)
        self.lock = with_entries(Lock(), hashes, lambda ids: offline_ranks(charter, ids, citations))
        try:
            self.paste(self.lock)
        except CharterError as error:  # found now, before a call is paid for
            if budget and "budget" in error.cause:
                error.remedy = "Raise --budget."
            raise

    def paste(self, lock: Lock) -> Summary:
        return pack(self.charter, Choice(lock.order, self.budget, lock.marks, self._pins))
