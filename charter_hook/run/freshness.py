"""Compare the stored summaries, locks and agents' blocks with what the charters and settings would give now."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from difflib import unified_diff

from charter_hook.agents.block_contents import Copies
from charter_hook.agents.what_loads import broken_wiring
from charter_hook.charter.model import Notice
from charter_hook.errors import CharterError
from charter_hook.job import NO_CHARTERS, Errors, Job, open_jobs, orphans
from charter_hook.models.team import named
from charter_hook.ranking.lock import with_entries
from charter_hook.repo.pins import edit_problem
from charter_hook.repo.targets import Target, generated_stem
from charter_hook.repo.workspace import Workspace
from charter_hook.run.new_logs import lost_pins
from charter_hook.run.report import notices_added, notices_in_full
from charter_hook.terminal import counted, one_line, some, to_run


@dataclass(frozen=True)
class Freshness:
    path: str
    summary: str
    problem: str | None
    line: int
    diff: str
    pending: list[str]
    notices: list[Notice]


def _judge(job: Job, edited: str | None) -> Freshness:
    job.refuse_foreign_files()
    target, unseen = job.target, job.lock.unseen(job.hashes)
    # A fresh lock has every rank already. New entries are placed only to show the diff.
    lock = job.placed if unseen else with_entries(job.lock, job.hashes, lambda _: {})
    wanted, stored = job.paste(lock).text, job.stored_summary
    problem: str | None
    if edited:
        problem = edited
    elif stored is None or job.stored_lock is None:
        problem = f"{target.summary if stored is None else target.lock} is missing"
    elif any("\n<<<<<<<" in f"\n{text}" for text in (stored, job.stored_lock)):
        problem = "the summary or its lock has merge conflict markers"
    elif unseen:
        problem = f"{counted(len(unseen), 'entry')} changed since the summary was written: {some(unseen)}"
    elif gone := [id_ for id_ in job.lock.rows if id_ not in job.hashes]:
        problem = f"{counted(len(gone), 'entry')} went since the summary was written: {some(gone)}"
    elif stored != wanted:
        problem = f"{target.summary} is out of date: a hand edit, a merge, a setting or an upgrade changed it"
    else:
        problem = None if lock.dump() == job.stored_lock else f"{target.lock} is out of date or was edited"
    diff = _difference(target.summary, stored, wanted) if stored else ""
    first = job.charter.by_id[unseen[0]] if unseen and job.stored_lock else None
    line = first.line if first and first.source == target.path else 1
    return Freshness(target.path, target.summary, problem, line, diff, job.lock.pending, job.charter.notices)


def _difference(path: str, stored: str, wanted: str) -> str:
    return "\n".join(unified_diff(stored.splitlines(), wanted.splitlines(), one_line(path), "fresh", lineterm="", n=1))


def _unshared(workspace: Workspace, targets: Sequence[Target]) -> list[tuple[str, str]]:
    """Name, with the remedy, each summary or lock that a fresh clone would lack though it has the charter."""
    git, owners = workspace.git, {path: target.path for target in targets for path in (target.summary, target.lock)}
    lost = [path for path in git.kept_from_the_team(list(owners)) if not git.is_ignored(owners[path])] if git else []
    remedy = to_run("git", "add", "--force", *lost)
    return [(one_line(f"git ignores {path}, so a fresh clone won't have it."), remedy) for path in lost]


class Check:
    def __init__(
        self,
        workspace: Workspace,
        targets: Sequence[Target],
        covers: Callable[[str], bool],
        *,
        strict: bool,
        fail_on_notices: bool,
    ) -> None:
        self.warnings: list[str] = []  # with the errors, as they are to be printed
        self.errors, self.verdicts = Errors(self.warnings.append), list[Freshness]()
        self.entry_counts: dict[str, int] = {}
        self.edited: list[str] = []  # the inherited copies that were edited here, which `run` does not mend
        self.lost_pins: list[tuple[str, str]] = []
        fresh, self._notice_lines = {}, list[str]()
        only_added = workspace.staged and not fail_on_notices
        for job in open_jobs(workspace, targets, self.errors):
            try:
                edited = edit_problem(workspace, job.target.name) if job.target.name else None
                self.edited += [job.target.path] if edited else []
                self.verdicts.append(_judge(job, edited))
                self.entry_counts[job.target.path] = len(job.charter.entries)
                fresh[job.target.summary] = (summary := job.paste(job.placed)).text
                self.lost_pins += lost_pins(job, summary.unknown_pins)
                self._notice_lines += notices_added(job) if only_added else notices_in_full(job.charter.notices)
            except CharterError as error:
                self.errors.add(error)
        self.gone = [path for path in orphans(workspace) if covers(generated_stem(path))]
        wants_models = strict and named("ranker", None, workspace.settings) != "offline"
        self.pending = [verdict for verdict in self.verdicts if wants_models and verdict.pending]
        self._copies = Copies(workspace, fresh)
        self.stale_copies = [copy for copy in self._copies.stale(self.errors.add) if copy.counts]
        self.warnings += [*map(" ".join, self.lost_pins), *broken_wiring(self._copies.disk)]
        if not (self.verdicts or self.gone or self.errors.raised or workspace.staged):
            self.warnings.append(NO_CHARTERS)
        self._needs_run = any((self.gone, self.stale_copies, self.pending, *(v.problem for v in self.verdicts)))
        self.unshared = _unshared(workspace, targets)
        self.warnings += map(" ".join, self.unshared)
        self._doubted = [verdict for verdict in self.verdicts if fail_on_notices and verdict.notices]
        self.passes = not (self._needs_run or self._doubted or self.unshared)

    def lines(self) -> Iterator[str]:
        for verdict in self.verdicts:
            yield one_line(
                f"{verdict.path}: {verdict.problem}." if verdict.problem else f"{verdict.summary} is current."
            )
            if verdict.diff:
                yield verdict.diff
        for path in self.gone:
            yield f"{one_line(path)}: its charter is gone."
        for copy in self.stale_copies:
            yield f"{one_line(copy.path)}: charter-hook's block differs from the summaries."
            yield _difference(copy.path, copy.old.body, copy.new.body)
        for verdict in self.pending:
            unranked = counted(len(verdict.pending), "entry")
            yield f"{one_line(verdict.path)}: no model has ranked {unranked}: {some(verdict.pending)}."
        yield from self._notice_lines
        if self._doubted:
            notices = counted(sum(len(verdict.notices) for verdict in self._doubted), "notice")
            yield f"{notices} to settle (--fail-on-notices)."
        if self._needs_run and not self.edited:
            yield f"Run `charter-hook run`{' with a model' if self.pending else ''}, and commit what it writes."

    def as_json(self) -> dict[str, object]:
        return {
            "charters": [self._verdict_as_json(verdict) for verdict in self.verdicts],
            "orphans": self.gone,
            "copies": [copy.path for copy in self.stale_copies],
            "errors": self.errors.as_json(),
        }

    def _verdict_as_json(self, verdict: Freshness) -> dict[str, object]:
        failing = {"pending": self.pending, "notices": self._doubted}
        return vars(verdict) | {
            "fresh": not verdict.problem,
            "notices": [notice._asdict() for notice in verdict.notices],
            "fails_on": [cause for cause, verdicts in failing.items() if verdict in verdicts],
        }
