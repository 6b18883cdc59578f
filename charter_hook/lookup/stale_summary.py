"""Compare a stored summary with a fresh one, so that the hook can tell an agent which rules went, came or changed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from charter_hook.charter.model import Status
from charter_hook.errors import CharterError
from charter_hook.job import Job
from charter_hook.summary.frame import Frame, frame_for, ids_in, items_in
from charter_hook.summary.pack import Summary
from charter_hook.terminal import one_line, some


def staleness(job: Job) -> dict[str, Any] | None:
    """Return None if the summary on disk is current, or else a dict that says how it is out of date.

    `problem` is a sentence for the agent, `void` lists the ids that no longer hold, and `supply` has the positions of
    the entries to give in their place.
    """
    try:
        job.refuse_foreign_files()
        fresh = job.paste(job.placed)
    except CharterError as error:
        return unchecked(job.target.path, job.target.summary, error)
    # A lock that differs in any other way fails `check`, but tells an agent nothing.
    unseen = job.lock.unseen(job.hashes) if job.stored_lock else []
    if job.stored_summary == fresh.text and not unseen:
        return None
    state = "is missing" if job.stored_summary is None else "is out of date"
    problem = f"{job.target.summary} {state}: {job.target.path} is what binds. `charter-hook run` rewrites it."
    return {"problem": one_line(problem), **_differences(job, fresh, unseen)}


def unchecked(charter: str, summary: str, error: CharterError) -> dict[str, Any]:
    problem = f"{one_line(summary)} could not be checked, so read {one_line(charter)} itself ({error.cause})."
    return {"problem": problem, "void": [], "supply": []}


def _differences(job: Job, fresh: Summary, unseen: list[str]) -> dict[str, Any]:
    stored = job.stored_summary or ""
    void: dict[str, str] = {}
    changed, intact = [], set()
    for id_, item, status in _items(stored, frame_for(job.charter.language)):
        if not (ways := fresh.appearances.get(id_)):
            void[id_] = "removed"
        elif ways.entry.status is Status.SUPERSEDED:
            if item != ways.bare.text:
                successors = [entry.id for entry in job.charter.successors(ways.entry)]
                heirs = successors or ways.entry.superseded_by  # the second: they may be in another log
                void[id_] = f"replaced by {some(heirs)}" if heirs else "superseded"
                changed += successors
        elif status not in (None, ways.entry.status):
            void[id_] = f"listed as {status}, now {ways.entry.status}"
            changed.append(id_)
        elif item in (line.text for line in (ways.bare, *ways.worded)):
            intact.add(id_)
        else:
            void[id_] = "its old wording"
            changed += [id_, *ways.newer]

    bare, loaded = set(re.split(r",? |\n", stored.replace("\\", ""))), set(items_in(stored))
    lines = (fresh.lines[id_] for id_ in (*fresh.ranked, *fresh.lines) if id_ in fresh.lines)
    new = [line.id for line in lines if line.id not in intact and not (line.is_bare and line.id in bare)]
    positions = {entry.id: position for position, entry in enumerate(job.charter.entries)}
    supply = []
    for id_ in dict.fromkeys(entry.id for entry in job.charter.among([*changed, *unseen, *new])):
        ways = fresh.appearances[id_]
        if ways.entry.status is not Status.SUPERSEDED and (id_ in void or ways.quoted.text not in loaded):
            supply.append(positions[id_])
    return {"void": [f"{id_} ({why})" for id_, why in void.items()], "supply": supply}


def _items(summary: str, frame: Frame) -> Iterator[tuple[str, str, Status | None]]:
    """Yield each entry of a summary as its id, its text, and the status of the section that it stands in."""
    statuses = {frame.rejected: Status.REJECTED, frame.proposed: Status.PROPOSED}
    statuses |= dict.fromkeys((frame.decided, frame.named), Status.ACCEPTED)
    for section in summary.split("\n## "):
        for item in items_in(section):
            for id_ in ids_in(item):
                yield id_, item, statuses.get(section.partition("\n")[0])
