"""What an agent that loaded a stale summary needs to be told: which rules went, and which came or changed."""

from __future__ import annotations

import re
from collections.abc import Iterator

from charter_hook.charter.model import Status
from charter_hook.delivery.findings import Staleness
from charter_hook.errors import CharterError, NoEntries
from charter_hook.files import as_text
from charter_hook.job import Job, orphans
from charter_hook.repo.discovery import Target
from charter_hook.repo.workspace import Workspace
from charter_hook.summary.frame import Frame, frame_for, ids_in, items_in
from charter_hook.summary.pack import Summary
from charter_hook.terminal import some

_LABELS = {Status.REJECTED: "[rejected option]\n", Status.PROPOSED: "[proposal, not decided]\n"}


def examine(workspace: Workspace, target: Target) -> Staleness:
    found = Staleness(target.path)
    try:
        found.loaded = items_in(as_text(workspace.tree.read(target.summary)) or "")
        job = Job(workspace, target)
        job.refuse_foreign_files()
        fresh = job.paste(job.placed)
    except CharterError as error:
        if target.certain or not isinstance(error, NoEntries):
            found.problem = f"{target.summary} could not be checked, so read {target.path} itself ({error.cause})."
        return found
    # A lock that differs in any other way fails `check`, but tells an agent nothing.
    unseen = job.lock.unseen(job.hashes) if job.stored_lock else []
    if job.stored_summary != fresh.text or unseen:
        state = "is missing" if job.stored_summary is None else "is out of date"
        found.problem = f"{target.summary} {state}: {target.path} is what binds. `charter-hook run` rewrites it."
        _compare(job, fresh, unseen, found)
    return found


def orphaned(workspace: Workspace) -> list[Staleness]:
    summaries = (path for path in orphans(workspace) if path.endswith(".md"))
    return [Staleness(path, f"{path} is out of date: its charter is gone, so do not rely on it.") for path in summaries]


def _compare(job: Job, fresh: Summary, unseen: list[str], found: Staleness) -> None:
    stored = job.stored_summary or ""
    void: dict[str, str] = {}
    changed, intact = [], set()
    for id_, item, status in _items(stored, frame_for(job.charter.language)):
        if not (ways := fresh.appearances.get(id_)):
            void[id_] = "removed"
        elif ways.entry.status is Status.SUPERSEDED:
            if item != ways.bare.text:
                successors = [entry.id for entry in job.charter.successors(ways.entry)]
                void[id_] = f"replaced by {some(successors)}" if successors else "superseded"
                changed += successors
        elif status not in (None, ways.entry.status):
            void[id_] = f"listed as {status}, now {ways.entry.status}"
            changed.append(id_)
        elif item in (line.text for line in (ways.quoted, ways.named, ways.bare, *ways.listings)):
            intact.add(id_)
        else:
            void[id_] = "its old wording"
            changed += [id_, *ways.newer]
    found.void = [f"{id_} ({why})" for id_, why in void.items()]

    bare = set(re.split(r",? |\n", stored.replace("\\", "")))
    lines = (fresh.lines[id_] for id_ in (*fresh.ranked, *fresh.lines) if id_ in fresh.lines)
    new = [line.id for line in lines if line.id not in intact and not (line.is_bare and line.id in bare)]
    for id_ in dict.fromkeys([*changed, *unseen, *new]):
        entry, quote = fresh.appearances[id_].entry, fresh.appearances[id_].quoted.text
        if entry.status is not Status.SUPERSEDED and (id_ in void or quote not in found.loaded):
            found.rules.append((id_, entry.title, _LABELS.get(entry.status, ""), quote))


def _items(summary: str, frame: Frame) -> Iterator[tuple[str, str, Status | None]]:
    """Each id that has lines of its own, those lines, and the status that their heading gives it."""
    statuses = {frame.rejected: Status.REJECTED, frame.proposed: Status.PROPOSED}
    statuses |= dict.fromkeys((frame.decided, frame.named), Status.ACCEPTED)
    for section in summary.split("\n## "):
        for item in items_in(section):
            for id_ in ids_in(item):
                yield id_, item, statuses.get(section.partition("\n")[0])
