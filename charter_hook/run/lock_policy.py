"""Decide each charter's ranking: keep the lock, reuse an answer from the cache, rank offline, or ask the models."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple

from charter_hook.files import as_text
from charter_hook.job import Job
from charter_hook.models.caller import RUN_SECONDS, Caller, run_seconds
from charter_hook.models.team import Team, choose_team
from charter_hook.ranking.lock import OFFLINE, Lock, is_generated_lock, parse_lock, with_entries
from charter_hook.ranking.result import Ranked
from charter_hook.repo.workspace import Workspace
from charter_hook.terminal import one_line

SIDE_BY_SIDE = 4


class Policy(NamedTuple):
    team: Team
    force: bool = False
    strict: bool = False
    seconds: float = RUN_SECONDS


def policy_for(workspace: Workspace, flags: Namespace, *, force: bool = False, strict: bool = False) -> Policy:
    team = choose_team(workspace.settings, ranker=flags.ranker, reviewer=flags.reviewer, offline=flags.offline)
    return Policy(team, force, strict, run_seconds(flags.timeout))


def without_models(job: Job, policy: Policy) -> tuple[Lock, bool]:
    """Return the lock that needs no model, and whether a model should be asked all the same."""
    has_model = policy.team.ranker is not None
    if policy.force and (has_model or job.lock.ranker != OFFLINE):
        return job.placed, has_model
    if policy.force:
        return job.ranked_afresh(), False
    if not job.workspace.staged:
        return job.placed, has_model and bool(job.placed.pending)
    # The hook leaves pending entries to a run by hand, and pays only once for a commit that is retried.
    if not job.lock.unseen(job.hashes):
        return job.placed, False
    if decided := _decided_before(job):
        return decided, has_model and policy.strict and bool(decided.pending)
    return job.placed, has_model and bool(job.placed.pending)


def _decided_before(job: Job) -> Lock | None:
    workspace, target = job.workspace, job.target
    for text in (as_text(workspace.work_tree.read(target.lock)), workspace.cache.get("decided", target.path)):
        if isinstance(text, str) and is_generated_lock(text):
            lock = parse_lock(text, target.lock, job.hashes)[0]
            if not lock.unseen(job.hashes):
                return with_entries(lock, job.hashes, job.offline_ranks)
    return None


def remember(job: Job, lock: Lock) -> None:
    """Keep a copy of the lock in the cache. When a commit is retried, pre-commit hides the unstaged one."""
    job.workspace.cache.put("decided", job.target.path, lock.dump())


def decide(jobs: Sequence[Job], policy: Policy) -> dict[Job, Ranked]:
    plans = {job: without_models(job, policy) for job in jobs}
    decided = {job: Ranked(lock) for job, (lock, _) in plans.items()}
    if asking := [job for job, (_, asks) in plans.items() if asks]:
        decided |= _ask_models(asking, policy)
    return decided


def _ask_models(jobs: Sequence[Job], policy: Policy) -> dict[Job, Ranked]:
    from charter_hook.models.caller import side_by_side, stopping_cleanly
    from charter_hook.models.progress import past_pre_commit, tell
    from charter_hook.ranking.pipeline import Pipeline

    team = policy.team
    with stopping_cleanly(), past_pre_commit(), _one_run_at_a_time(jobs[0].workspace, policy.seconds):
        caller = Caller(policy.seconds)

        def rank(job: Job) -> Ranked:
            other_run = None if policy.force else _decided_before(job)
            if other_run and not other_run.pending:
                return Ranked(other_run)
            tell(f"Sending {one_line(job.charter.path)} to {team}.")
            ranked = Pipeline(job.charter, job.paste, team, caller).run(job.placed, afresh=policy.force)
            if not (ranked.failure and policy.strict):
                remember(job, ranked.lock)
            return ranked

        return dict(zip(jobs, side_by_side(rank, jobs, SIDE_BY_SIDE), strict=True))


@contextmanager
def _one_run_at_a_time(workspace: Workspace, seconds: float) -> Iterator[None]:
    """Make a second run wait for the first, so that it can reuse its answers. Files are safe without this."""
    from filelock import FileLock

    with ExitStack() as stack:
        if folder := workspace.cache.folder:
            with suppress(OSError):  # no place for the lock, or it timed out
                os.makedirs(folder, exist_ok=True)
                stack.enter_context(FileLock(os.path.join(folder, "models.lock"), timeout=seconds))
        yield
