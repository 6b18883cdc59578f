"""`charter-hook list`: how each entry was read, and why the summary has it or not."""

from __future__ import annotations

from argparse import Namespace

from charter_hook.errors import CharterError, Exit
from charter_hook.generation.outcome_line import advice, notices_in_full
from charter_hook.job import NO_CHARTERS, Errors, Job, open_jobs
from charter_hook.repo.discovery import named_charters
from charter_hook.repo.workspace import Workspace
from charter_hook.settings import DEFAULT_BUDGET
from charter_hook.summary.appearances import Marks
from charter_hook.summary.pack import Summary, reasons
from charter_hook.terminal import counted, say, say_json, warn

_TITLE_WIDTH = 70


def main(arguments: Namespace) -> Exit:
    workspace, errors, charters = Workspace(), Errors(), []
    for job in open_jobs(workspace, named_charters(workspace, arguments.paths), errors):
        try:
            summary = job.paste(job.placed)
        except CharterError as error:
            errors.add(error)
            # A wrong pin is when the ids are most needed.
            job.target.options.pin, job.budget = [], max(job.budget, DEFAULT_BUDGET)
            summary = job.paste(job.placed)
        charters.append((job, summary))
        if not arguments.json:
            _print(job, summary)
    if arguments.json:
        say_json({"charters": [_as_json(*each) for each in charters], "errors": errors.as_json()})
    if not (charters or errors.raised):
        warn(NO_CHARTERS)
    return Exit.ERROR if errors.raised else Exit.OK


def _as_json(job: Job, summary: Summary) -> dict[str, object]:
    why, rows, marks = dict(reasons(summary)), job.placed.rows, job.marks(job.placed)
    entries = [
        {
            **entry.as_json(),
            "excerpts": summary.appearances[entry.id].rule.excerpts,
            "shown": summary.shown(entry.id),
            "why": why[entry.id],
            "pending": rows[entry.id].pending,
            "review": marks.get(entry.id, Marks())._asdict(),
        }
        for entry in job.charter.entries
    ]
    notices = [notice._asdict() for notice in job.charter.notices]
    return {"path": job.target.path, "summary": job.target.summary, "entries": entries, "notices": notices}


def _print(job: Job, summary: Summary) -> None:
    charter, why = job.charter, dict(reasons(summary))
    for id_, marks in job.marks(job.placed).items():
        why[id_] += "".join(f"; {said}" for _, said in marks.in_words())
    width = min(max(len(entry.id) for entry in charter.entries), 28)
    lines = [f"{charter.path}: {counted(len(charter.entries), 'entry')}"]
    for entry in charter.entries:
        title = entry.title if len(entry.title) <= _TITLE_WIDTH else f"{entry.title[: _TITLE_WIDTH - 3]}..."
        place = f"line {entry.line}" if entry.source == charter.path else entry.source.removeprefix(f"{charter.path}/")
        shown = {"quoted": "quoted", "listed": "named", None: "left out"}[summary.shown(entry.id)]
        amended = f"; amended by {', '.join(entry.amended_by)}" if entry.amended_by else ""
        doubt = "; status in doubt" if entry.doubtful else ""
        status = f"{entry.status}?" if entry.doubtful else entry.status
        lines.append(f"{entry.id:{width}}  {status:10}  {title}")
        lines.append(f"{'':{width}}  {shown:10}  {why[entry.id]}{amended}{doubt} ({place})")
    say("\n".join([*lines, *notices_in_full(charter.notices), *advice(charter)]))
