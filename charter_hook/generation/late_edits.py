"""What changed while a run waited for a model. The newer text always wins."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from charter_hook.errors import CharterError
from charter_hook.files import as_text
from charter_hook.job import Job
from charter_hook.ranking.ranked import Ranked
from charter_hook.repo.discovery import all_charters, charter_files, touched_stems
from charter_hook.repo.trees import StagedTree
from charter_hook.repo.workspace import Workspace
from charter_hook.settings import FILE_NAME
from charter_hook.terminal import one_line, warn

_LATE = "while the model was ranking"


def reopened(old: Workspace, jobs: Iterable[Job]) -> Workspace:
    """The repository as it is now. Raises if the change reaches beyond these jobs."""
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
    """The job for the files as they are now. The ranking holds for the entries that the model saw as they stand."""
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
