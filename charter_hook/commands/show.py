"""`charter-hook show`: whole entries, and the entries that replaced or amended them."""

from __future__ import annotations

from argparse import Namespace

from charter_hook.charter.links.references import Directory
from charter_hook.charter.model import Entry
from charter_hook.errors import CharterError, Exit, nearest
from charter_hook.job import Errors, Job, open_jobs
from charter_hook.repo.discovery import named_charters
from charter_hook.repo.workspace import Workspace
from charter_hook.summary.appearances import Marks, may_follow
from charter_hook.terminal import say, say_json


def main(arguments: Namespace) -> Exit:
    workspace, errors = Workspace(), Errors()
    jobs = list(open_jobs(workspace, named_charters(workspace, arguments.charter), errors))
    directories = {job: Directory(job.charter.entries) for job in jobs}
    shown: dict[Entry, Job] = {}
    for id_ in arguments.ids:
        found = [(entry, job) for job in jobs for entry in directories[job].lookup(id_)]
        if not found:
            hint = nearest(id_, (entry.id for job in jobs for entry in job.charter.entries))
            errors.add(CharterError(f"no entry has the id '{id_}'", f"{hint}`charter-hook list` shows the ids."))
        for entry, job in found:  # the list grows as it is read, by what changed each entry
            if entry not in shown:
                shown[entry] = job
                found += [(job.charter.by_id[newer], job) for newer, _ in _newer(entry, job)]
    if arguments.json:
        entries = [{**entry.as_json(), "charter": job.charter.path, "text": entry.text} for entry, job in shown.items()]
        say_json({"entries": entries, "errors": errors.as_json()})
    elif shown:
        say("\n\n".join(f"{_caption(entry, job)}\n{entry.text}" for entry, job in shown.items()))
    return Exit.ERROR if errors.raised else Exit.OK


def _newer(entry: Entry, job: Job) -> list[tuple[str, str]]:
    marks = job.lock.marks.get(entry.id, Marks())
    stated = (("replaced", entry.superseded_by), ("amended", entry.amended_by))
    found = (("reversed", marks.reversed_by), ("narrowed", marks.narrowed_by))
    return [(id_, f"{verb} by {id_}") for verb, ids in stated for id_ in ids] + [
        (id_, f"{verb} by {id_} (says the reviewer)")
        for verb, ids in found
        for id_ in ids
        if may_follow(job.charter, entry, id_)
    ]


def _caption(entry: Entry, job: Job) -> str:
    facts = [entry.status, *(said for _, said in _newer(entry, job))]
    return f"=== {entry.id}: {', '.join(facts)} ({entry.source}:{entry.line})"
