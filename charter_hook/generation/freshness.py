"""Whether a summary and its lock are what the charter, the lock and the settings give."""

from __future__ import annotations

from dataclasses import dataclass
from difflib import unified_diff

from charter_hook.job import Job
from charter_hook.placing import with_entries
from charter_hook.terminal import counted, some


@dataclass(frozen=True)
class Verdict:
    path: str
    summary: str
    problem: str | None
    line: int
    diff: str
    pending: list[str]


def judge(job: Job) -> Verdict:
    job.refuse_foreign_files()
    target, unseen = job.target, job.lock.unseen(job.hashes)
    # A fresh lock has every rank already. New entries are placed only to show the diff.
    lock = job.placed if unseen else with_entries(job.lock, job.hashes, lambda _: {})
    wanted, stored = job.paste(lock).text, job.stored_summary
    problem: str | None
    if stored is None or job.stored_lock is None:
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
    diff = difference(target.summary, stored, wanted) if stored else ""
    first = job.charter.by_id[unseen[0]] if unseen and job.stored_lock else None
    line = first.line if first and first.source == target.path else 1
    return Verdict(target.path, target.summary, problem, line, diff, job.lock.pending)


def difference(path: str, stored: str, wanted: str) -> str:
    return "\n".join(unified_diff(stored.splitlines(), wanted.splitlines(), path, "fresh", lineterm="", n=1))
