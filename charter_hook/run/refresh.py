"""Do the main job: read the charters, rank them, paste and verify each summary, and save it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from charter_hook.agents.block_contents import Copies
from charter_hook.agents.what_loads import broken_wiring, size_warnings
from charter_hook.errors import CharterError
from charter_hook.files import as_text
from charter_hook.job import Errors, Job, open_jobs, orphans
from charter_hook.ranking.result import Ranked
from charter_hook.repo.changed_or_moved import touched_stems
from charter_hook.repo.discovery import all_charters
from charter_hook.repo.pins import edit_problem
from charter_hook.repo.targets import Target, charter_files, generated_stem
from charter_hook.repo.trees import StagedTree
from charter_hook.repo.workspace import Workspace
from charter_hook.run.lock_policy import Policy, decide, remember, without_models
from charter_hook.run.new_logs import lost_pins
from charter_hook.run.report import Report
from charter_hook.run.save import Saver
from charter_hook.settings import FILE_NAME
from charter_hook.summary.verify import verify
from charter_hook.terminal import one_line, some, warn

_LATE = "while the model was ranking"
SLOW_TO_READ = 250_000  # bytes of charters, which would hold an event up for over half a second


class Refresh:
    def __init__(
        self,
        workspace: Workspace,
        targets: Sequence[Target],
        saver: Saver,
        covers: Callable[[str], bool] = lambda _: True,
        *,
        budget: int | None = None,
        keeps_copies: bool = True,
    ) -> None:
        """Read the charters.

        `covers` takes the stem of a deleted charter, and tells whether this run should remove its summary.
        """
        self.workspace, self.saver, self.errors, self.jobs = workspace, saver, Errors(), list[Job]()
        self._keeps_copies = keeps_copies
        self.copied: list[str] = []  # the agents' files whose copy of the summaries changed
        self._saved: list[Job] = []
        orphaned = orphans(workspace)
        self.removed = [path for path in orphaned if covers(generated_stem(path))]
        for job in open_jobs(workspace, targets, self.errors, with_memo=True):
            try:
                job.budget = job.budget if budget is None else budget
                job.refuse_foreign_files()
                saver.check(job.target.summary)
                saver.check(job.target.lock)
                job.inherit_lock(orphaned)
                summary = job.paste(job.placed)  # a budget that can't work fails before a model is paid
                for cause, remedy in lost_pins(job, summary.unknown_pins):
                    warn(f"{cause} {remedy}")
                if job.target.name and (edited := edit_problem(workspace, job.target.name)):
                    warn(one_line(f"{job.target.path}: {edited}."))
                self.jobs.append(job)
            except CharterError as error:
                self.errors.add(error)
        if self.errors.raised:
            self.removed = []  # the charter that failed may be the renamed owner of these

    def preview(self, policy: Policy) -> list[Report]:
        from charter_hook.ranking.pipeline import forecast

        reports = []
        for job in self.jobs:
            lock, asks = without_models(job, policy)
            reports.append(report := Report(job, Ranked(lock), job.paste(lock)))
            for line in forecast(job.charter, report.summary, policy.team) if asks else ():
                warn(one_line(line))
        if self._keeps_copies:
            self.copied = [stale.path for stale in self.copies(reports).stale(self.errors.add) if stale.counts]
        return reports

    def write(self, policy: Policy) -> list[Report]:
        reports = []
        waits = any(without_models(job, policy)[1] for job in self.jobs) if policy.team.ranker else False
        decided = decide(self.jobs, policy)
        if waits:
            self.workspace = self.saver.workspace = reopened(self.workspace, self.jobs)
            self.removed = [path for path in orphans(self.workspace) if path in self.removed]
        for job, ranked in decided.items():
            try:
                current = caught_up(self.workspace, job, ranked) if waits else (job, ranked)
                reports.append(self._save(*current, policy))
            except CharterError as error:
                self.errors.add(error)
                self.removed = []
        for path in self.removed:
            self.saver.save(path, None)
        if self._keeps_copies:
            self._save_copies(self.copies(reports))
        self._warn_of_plain_quotes([report for report in reports if report.summary.text != report.job.stored_summary])
        return reports

    def warm(self, *, expects_agents: bool = False) -> None:
        """Build the lookup's index now, so that an agent's next event need not. Call it once every file is written.

        That makes a run about a third slower, so it is left out where charters are small and nobody looks them up.
        """
        size = sum(len(content) for job in self._saved for content in job.files.values())
        is_wanted = expects_agents or size >= SLOW_TO_READ or self.workspace.cache.has("survey", "")
        if self._saved and self.workspace.git and is_wanted:
            from charter_hook.lookup.warming import warm

            warm(self.workspace, self._saved)

    def _warn_of_plain_quotes(self, reports: Sequence[Report]) -> None:
        """Warn where a git filter such as git-crypt may keep a charter secret, since its summary quotes it.

        LFS is no such filter.
        """
        owners = {path: report.job.target for report in reports for path in report.job.files}
        filters = self.workspace.git.attribute("filter", list(owners)) if owners and self.workspace.git else {}
        covered = {owners[path].path: name for path, name in filters.items() if name not in ("lfs", "unset")}
        for charter, name in covered.items():
            warn(
                f"{one_line(charter)} is under git's filter '{name}'. If that keeps it secret, check that the filter "
                "also covers its summary, its lock and the agents' files, or list it under `exclude`."
            )

    def _save_copies(self, copies: Copies) -> None:
        for stale in copies.stale(self.errors.add):
            self.saver.save_copy(stale)
            if stale.counts:
                self.copied.append(stale.path)
            for line in size_warnings(copies.disk, stale.path, stale.new, len(copies.disk.read(stale.path) or b"")):
                warn(line)
        for line in broken_wiring(copies.disk):
            warn(line)

    def copies(self, reports: Sequence[Report]) -> Copies:
        workspace = self.workspace
        fresh = {report.job.target.summary: report.summary.text for report in reports}
        # A charter that was just named for the first time is one from now on, unless git or the settings leave it out.
        unlisted = (
            report.job.target
            for report in reports
            if report.job.stored_summary is None and workspace.settings.discovers
            if not (workspace.git and workspace.git.is_ignored(report.job.target.path))
        )
        return Copies(workspace, fresh, unlisted)

    def _save(self, job: Job, ranked: Ranked, policy: Policy) -> Report:
        target = job.target
        for note in ranked.notes:
            warn(f"{one_line(target.path)}: {note}")
        if ranked.failure and policy.strict:
            raise CharterError(f"{ranked.failure} Nothing was written (--strict).", path=target.path)
        if ranked.failure:
            warn(f"{one_line(target.path)}: {ranked.failure} {ranked.failure.outcome}")
        if job.broken_lines:
            lines = some([str(number) for number in job.broken_lines])
            warn(f"{one_line(target.lock)}:{job.broken_lines[0]}: dropped what could not be read (lines {lines}).")
        report = Report(job, ranked, job.paste(ranked.lock))
        verify(report.summary, job.charter)
        if (lock := ranked.lock.dump()) != job.stored_lock:
            remember(job, ranked.lock)
        # The lock goes first: it holds what was paid for, and the summary follows from it.
        for path, text, stored in (
            (target.lock, lock, job.stored_lock),
            (target.summary, report.summary.text, job.stored_summary),
        ):
            if text != stored:
                self.saver.save(path, text, target.path)
        self._saved.append(job.once_saved(report.summary.text, lock))
        return report


def reopened(old: Workspace, jobs: Iterable[Job]) -> Workspace:
    """Open the repository again after waiting for a model.

    Raise if its settings, or another charter, changed meanwhile.
    """
    new = Workspace(staged=old.staged, start=old.root)
    remedy = f"Nothing was written. {'Commit' if old.staged else 'Run `charter-hook run`'} again."
    if new.settings.values != old.settings.values:
        raise CharterError(f"the settings changed {_LATE}", remedy, path=FILE_NAME)
    if isinstance(old.tree, StagedTree) and isinstance(new.tree, StagedTree):
        restaged = {path for path, _ in old.tree.objects.items() ^ new.tree.objects.items()} - {FILE_NAME}
        stems = (touched_stems(new, restaged) or set()) - {job.target.stem for job in jobs}
        for target in all_charters(new) if stems else ():
            if target.stem in stems:
                raise CharterError(f"this charter was staged {_LATE}", remedy, path=target.path)
    return new


def caught_up(workspace: Workspace, job: Job, ranked: Ranked) -> tuple[Job, Ranked]:
    """Read the charter again after waiting for a model.

    If it changed, keep the ranking for the entries that did not.
    """
    target = job.target
    if not (files := charter_files(workspace, target)):
        raise CharterError(f"this charter was moved or removed {_LATE}", "Run `charter-hook run`.", path=target.path)
    if files == job.files:
        job.workspace = workspace
        job.stored_summary, job.stored_lock = (as_text(workspace.tree.read(p)) for p in (target.summary, target.lock))
        return job, ranked
    newer = Job(workspace, target, with_memo=True)
    if newer.stored_lock == job.stored_lock:  # else a commit or a checkout has brought the lock of the newer text
        newer.lock = ranked.lock
    warn(f"{one_line(target.path)} changed {_LATE}. Its summary has the newer text.")
    return newer, replace(ranked, lock=newer.placed)
