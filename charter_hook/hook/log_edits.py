"""Tell an agent that has just edited a decision log what a commit would say of it. Nothing is said twice."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from charter_hook.errors import CharterError
from charter_hook.hook.session import Session
from charter_hook.job import Job
from charter_hook.lookup.match import inert
from charter_hook.repo.discovery import all_charters
from charter_hook.repo.git import literal
from charter_hook.repo.workspace import Workspace
from charter_hook.run.changed_entries import ENDED, REMOVED, ChangedEntries
from charter_hook.run.committed_log import CommittedLog

_MOST_NOTICES = 5
_LONGEST_LINE = 500  # characters
_ASK = "That ends a rule which bound the team. Unless the user asked for it, put it to them."


def news_of_edit(workspace: Workspace, charter: str, session: Session) -> str:
    git = workspace.git
    if not (git and git.ask("status", "--porcelain", "--untracked-files=all", "--", literal(charter))):
        return ""
    try:
        targets = (target for target in all_charters(workspace) if target.path == charter)
        lines = [line for target in targets for line in _news(Job(workspace, target, with_memo=True), session)]
    except CharterError as error:
        lines = [f"It can't be read: {error}"]
    heading = f"What a commit would now say of {inert(charter)}:"
    return "\n".join([heading, *(inert(line)[:_LONGEST_LINE] for line in lines)]) if lines else ""


def _news(job: Job, session: Session) -> Iterator[str]:
    def is_news(*key: str, version: str) -> bool:
        name = "\0".join(("edit", job.target.path, *key))
        return session.version_told(name) != version and session.claim(name, version)

    before = CommittedLog(job)
    changed = ChangedEntries(job, before)
    changes = [(verb, e) for verb, e in changed.changes if is_news(e.id, e.title, version=verb)]
    yield from changed.lines(changes)
    notices = (n for n in before.added_notices() if is_news(n.source, n.kind, *n.about, *n.dismiss, version="told"))
    yield from map(str, islice(notices, _MOST_NOTICES))
    if any(verb in (ENDED, REMOVED) for verb, _ in changes):
        yield _ASK
