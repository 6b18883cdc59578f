"""Report what the Action's check or update found and did, as step outputs, annotations and Markdown."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass, field

from charter_hook.charter.model import Notice
from charter_hook.errors import CharterError, Exit
from charter_hook.github.inputs import CHECK
from charter_hook.github.markdown import block, code
from charter_hook.github.runner import Runner
from charter_hook.job import NO_CHARTERS, Job
from charter_hook.repo.discovery import named_charters
from charter_hook.repo.workspace import Workspace
from charter_hook.terminal import say, some

_LONGEST_LIST = 6000  # characters
_REMEDY = "Run `charter-hook run`, and commit what it writes."
_RANK_REMEDY = "Run `charter-hook run` with a model, or give a key to `mode: update`."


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
    unranked: list[Problem] = field(default_factory=list)  # where that fails the step
    unsettled: list[Notice] = field(default_factory=list)  # the notices that fail the step
    notices: list[Notice] = field(default_factory=list)  # those that don't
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
    warnings: list[str] = field(default_factory=list)  # even where all is fresh

    def outputs(self) -> dict[str, object]:
        return {
            "fresh": self.found.fresh,
            "stale": list(dict.fromkeys(problem.path for problem in self.found.stale)),
            "pending": self.found.pending,
            "mode": self.mode,
            "commit": self.commit,
            "files": self.files,
        }


def annotate(runner: Runner, outcome: Outcome) -> None:
    found = outcome.found
    if outcome.commit:
        say(f"Pushed {outcome.commit[:12]}, with {some(outcome.files)}.")
    for note in outcome.notes:
        runner.annotate("notice" if found.fresh and outcome.mode == CHECK else "warning", note)
    for warning in outcome.warnings:
        runner.annotate("warning", warning)
    for error in found.errors:
        runner.annotate("error", str(error), error.path, error.line)
    for summary in found.current:
        say(f"{summary} is current.")
    for problem in found.stale:
        level, said = ("warning", str(problem)) if found.code == Exit.OK else ("error", f"{problem}\n{_REMEDY}")
        runner.annotate(level, said, *_place(outcome.root, problem))
        if problem.diff:
            say(problem.diff)
    for level, notices in (("error", found.unsettled), ("warning", found.notices)):
        apart = len(notices) if len(notices) <= runner.room_for(level) else max(runner.room_for(level) - 1, 0)
        for notice in notices[:apart]:
            runner.annotate(level, str(notice), notice.source, notice.line)
        if notices[apart:]:
            runner.annotate(level, "\n".join(map(str, notices[apart:])))
    if found.fresh:
        for problem in found.unranked:
            runner.annotate("error", f"{problem}\n{_RANK_REMEDY}", *_place(outcome.root, problem))
    if found.fresh and not (found.current or outcome.commit):
        runner.annotate("warning", NO_CHARTERS)


def _place(root: str, problem: Problem) -> tuple[str, int]:
    """Choose the file and line for an annotation.

    GitHub can't show one on a folder, so use its first changed record.
    """
    if not os.path.isdir(folder := os.path.join(root, problem.path)):
        return problem.path, problem.line
    workspace = Workspace(start=root)
    job = Job(workspace, named_charters(workspace, [folder])[0])
    changed = (job.charter.by_id[id_] for id_ in job.lock.unseen(job.hashes))
    return next(((entry.source, entry.line) for entry in changed), (job.target.summary, 1))


def trouble(outcome: Outcome) -> Iterator[str]:
    """List in brief what somebody must act on. The list is empty if the step passes."""
    found = outcome.found
    if found.code == Exit.OK:
        return
    problems = [*found.errors, *found.stale] or found.unranked
    yield block("\n".join(map(str, (*problems, *found.unsettled))), most=_LONGEST_LIST)
    if found.stale or (found.unranked and not found.errors):
        yield _REMEDY if found.stale else _RANK_REMEDY


def step_summary(outcome: Outcome) -> Iterator[str]:
    found = outcome.found
    if found.errors or found.stale:
        state = "failed" if found.errors else "stale"
    elif found.code != Exit.OK:
        state = "not ranked" if found.unranked else "notices to settle"
    else:
        state = "updated" if outcome.commit else "fresh"
    yield f"## charter-hook: {state}"
    if outcome.commit:
        yield f"Pushed {outcome.commit}, with {some([code(path) for path in outcome.files], 50)}."
    yield from map(block, (*outcome.warnings, *outcome.notes))
    yield from trouble(outcome)
    if found.notices:
        yield block("\n".join(map(str, found.notices)), most=_LONGEST_LIST)
    if found.current:
        yield f"Current: {some([code(path) for path in found.current], 50)}."
    elif found.fresh and not outcome.commit:
        yield NO_CHARTERS
    for problem in found.stale:
        if problem.diff:
            yield f"### {code(problem.path)}\n\n{block(problem.diff, 'diff')}"
