"""`charter-hook list`: print every entry with its status and rank, and whether the summary quotes it."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from math import inf
from shutil import get_terminal_size

from charter_hook.charter.model import Entry, Status
from charter_hook.display import Span, Tone, line, table
from charter_hook.errors import CharterError, Exit
from charter_hook.job import NO_CHARTERS, Errors, Job, open_jobs
from charter_hook.lookup.charter_index import changes_to
from charter_hook.repo.discovery import named_charters
from charter_hook.repo.workspace import Workspace
from charter_hook.run.new_logs import lost_pins
from charter_hook.run.report import advice, notices_in_full
from charter_hook.settings import DEFAULT_BUDGET
from charter_hook.summary.entry_lines import Marks
from charter_hook.summary.pack import Summary, reasons
from charter_hook.terminal import counted, is_watched, one_line, say, say_json, warn

_TITLE_WIDTH = 70
_WIDE = 80  # columns; on a narrower terminal the titles need all the room
_SHOWN = {"quoted": "quoted", "listed": "named", None: "left out"}
_SHOWN_TONES = {"quoted": Tone.GOOD, "listed": Tone.PLAIN, None: Tone.FAINT}
_STATUS_TONES = {
    Status.ACCEPTED: Tone.PLAIN,
    Status.REJECTED: Tone.BAD,
    Status.PROPOSED: Tone.CAUTION,
    Status.SUPERSEDED: Tone.FAINT,
}


def add_arguments(parser: ArgumentParser) -> None:
    """Show how each entry was read, and why the summary has it or not.

    examples:
      charter-hook list
      charter-hook list --status accepted --sort rank
      charter-hook list docs/adr --json
    """
    parser.add_argument("paths", nargs="*", metavar="PATH", help="a charter, or a folder of records (default: all)")
    parser.add_argument(
        "--status",
        action="append",
        default=[],
        type=str.lower,
        choices=("accepted", "rejected", "proposed", "superseded"),
        metavar="STATUS",
        help="only those accepted, rejected, proposed or superseded; repeatable",
    )
    parser.add_argument(
        "--sort", choices=("log", "rank"), default="log", help="as in the log (default), or most critical first"
    )


def main(arguments: Namespace) -> Exit:
    workspace, errors, charters = Workspace(), Errors(), []
    for job in open_jobs(workspace, named_charters(workspace, arguments.paths), errors):
        try:
            summary = job.paste(job.placed)
        except CharterError as error:
            errors.add(error)
            # Pins that do not fit must not hide the entries.
            job.target.options.pin, job.budget = [], max(job.budget, DEFAULT_BUDGET)
            summary = job.paste(job.placed)
        for cause, remedy in lost_pins(job, summary.unknown_pins):
            warn(f"{cause} {remedy}")
        entries = _chosen(job, summary, arguments)
        charters.append((job, summary, entries))
        if not arguments.json:
            _print(job, summary, entries)
    if arguments.json:
        say_json({"charters": [_as_json(*each) for each in charters], "errors": errors.as_json()})
    if not (charters or errors.raised):
        warn(NO_CHARTERS)
    return Exit.ERROR if errors.raised else Exit.OK


def _chosen(job: Job, summary: Summary, arguments: Namespace) -> list[Entry]:
    entries = [entry for entry in job.charter.entries if not arguments.status or entry.status in arguments.status]
    if arguments.sort == "rank":
        ranks = _ranks(summary)
        entries.sort(key=lambda entry: ranks.get(entry.id, inf))
    return entries


def _ranks(summary: Summary) -> dict[str, int]:
    """Return the rank of each decision by id, from 1. Entries that are not in force have none."""
    return {id_: rank for rank, id_ in enumerate(summary.ranked, 1)}


def _as_json(job: Job, summary: Summary, chosen: list[Entry]) -> dict[str, object]:
    ranks = _ranks(summary)
    why, rows, marks = dict(reasons(summary)), job.placed.rows, job.marks(job.placed)
    entries = [
        {
            **entry.as_json(),
            "excerpts": summary.appearances[entry.id].rule.excerpts,
            "shown": summary.shown(entry.id),
            "why": why[entry.id],
            "rank": ranks.get(entry.id),
            "pending": rows[entry.id].pending,
            "review": marks.get(entry.id, Marks())._asdict(),
        }
        for entry in chosen
    ]
    notices = [notice._asdict() for notice in job.charter.notices]
    return {"path": job.target.path, "summary": job.target.summary, "entries": entries, "notices": notices}


def _print(job: Job, summary: Summary, entries: list[Entry]) -> None:
    charter = job.charter
    part = f"{len(entries):,} of " if len(entries) < len(charter.entries) else ""
    line((one_line(charter.path), Tone.STRONG), f": {part}{counted(len(charter.entries), 'entry')}")
    if entries:
        (_print_table if is_watched(sys.stdout) else _print_in_full)(job, summary, entries)
    for text in (*notices_in_full(charter.notices), *advice(charter)):
        line((text, Tone.CAUTION))


def _status(entry: Entry) -> str:
    return f"{entry.status}?" if entry.doubtful else entry.status


def _print_table(job: Job, summary: Summary, entries: list[Entry]) -> None:
    ranks, marks, rows = _ranks(summary), job.marks(job.placed), []
    for entry in entries:
        newer = [id_ for id_, _ in changes_to(entry, marks.get(entry.id, Marks()))]
        shown = summary.shown(entry.id)
        row: list[Span] = [
            (entry.id, Tone.STRONG),
            (_status(entry), Tone.CAUTION if entry.doubtful else _STATUS_TONES[entry.status]),
            str(ranks.get(entry.id, "")),
            ("pinned" if entry.id in summary.pinned else _SHOWN[shown], _SHOWN_TONES[shown]),
            (entry.title, Tone.FAINT if entry.status is Status.SUPERSEDED else Tone.PLAIN),
            f"{newer[0]} +{len(newer) - 1}" if len(newer) > 1 else "".join(newer),
        ]
        rows.append(row)
    headings = ["ID", "STATUS", "RANK", "SUMMARY", "TITLE"]
    if any(row[-1] for row in rows) and get_terminal_size().columns >= _WIDE:
        headings.append("CHANGED BY")
    table([row[: len(headings)] for row in rows], headings, flexible=headings.index("TITLE"))
    counts = Counter(entry.status for entry in entries)
    tally = ", ".join(f"{counts[status]:,} {status}" for status in Status if counts[status])
    line(f"{tally}. For an entry's place and reasons: `charter-hook why ID`")


def _print_in_full(job: Job, summary: Summary, entries: list[Entry]) -> None:
    charter, why = job.charter, dict(reasons(summary))
    for id_, marks in job.marks(job.placed).items():
        why[id_] += "".join(f"; {said}" for _, said in marks.in_words())
    width, lines = min(max(len(entry.id) for entry in entries), 28), []
    for entry in entries:
        title = entry.title if len(entry.title) <= _TITLE_WIDTH else f"{entry.title[: _TITLE_WIDTH - 3]}..."
        place = f"line {entry.line}" if entry.source == charter.path else entry.source.removeprefix(f"{charter.path}/")
        amended = f"; amended by {', '.join(entry.amended_by)}" if entry.amended_by else ""
        doubt = "; status in doubt" if entry.doubtful else ""
        lines.append(f"{entry.id:{width}}  {_status(entry):10}  {title}")
        lines.append(f"{'':{width}}  {_SHOWN[summary.shown(entry.id)]:10}  {why[entry.id]}{amended}{doubt} ({place})")
    say("\n".join(map(one_line, lines)))
