"""Collect the facts about one entry or line, in the form that `why --json` prints."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from charter_hook.charter.model import Aspect, Entry, Kind, Reason, Status
from charter_hook.job import Job
from charter_hook.ranking.lock import OFFLINE
from charter_hook.settings import FILE_NAME
from charter_hook.summary.entry_lines import Marks
from charter_hook.summary.fields import kept_fields
from charter_hook.why.routes import routes_of
from charter_hook.why.subjects import CharterDetails, Span, Subject

_PLAIN = re.compile(r"\w[\w./-]*")
Facts = dict[str, Any]


def facts_about(subject: Subject) -> Facts:
    details, entry, source, line = subject
    facts: Facts = {"charter": details.job.target.path, "asked_line": None}
    if line:
        facts["asked_line"] = {"source": source, "line": line, "text": details.text_at(source, line)}
    return facts | (_of_entry(entry, details) if entry else _of_stray_line(source, line, details))


def _of_entry(entry: Entry, details: CharterDetails) -> Facts:
    charter, span = details.job.charter, details.spans[entry]
    notices = [n for n in charter.notices if entry.id in n.about or (n.source == entry.source and span.holds(n.line))]
    reasons = [
        *sorted(entry.reasons, key=lambda reason: list(Aspect).index(reason.aspect)),
        *_changes_by(entry, details),
    ]
    facts = {
        **entry.as_json(),
        "end": span.last,
        "ignored": entry in charter.ignored,
        "reasons": [_with_text(reason, details) for reason in dict.fromkeys(reasons)],
        "notices": [notice._asdict() for notice in notices],
        "correction": entry.correction and {"source": FILE_NAME, **entry.correction._asdict()},
        "to_correct": None if entry.correction else correction_for(entry, details.job),
    }
    return facts if facts["ignored"] else facts | _delivery(entry, details)


def _changes_by(entry: Entry, details: CharterDetails) -> Iterator[Reason]:
    """Yield a reason for each older entry that this one replaces or amends, with the line that says so."""
    for older in details.job.charter.entries:
        for verb, ids in (("replaces", older.superseded_by), ("amends", older.amended_by)):
            if entry.id in ids:
                links = (reason for reason in older.reasons if reason.aspect is Aspect.LINK)
                named = (reason for reason in links if entry.id in reason.rule.replace(",", " ").split())
                evidence = next(named, Reason(Aspect.LINK, "", older.source, older.line))
                yield evidence._replace(rule=f"it {verb} {older.id}")


def _with_text(reason: Reason, details: CharterDetails) -> Facts:
    return {**reason._asdict(), "text": details.text_at(reason.source, reason.line)}


def _delivery(entry: Entry, details: CharterDetails) -> Facts:
    job, summary = details.job, details.summary
    row, ways = job.placed.rows[entry.id], summary.appearances[entry.id]
    return {
        "rank": summary.ranked.index(entry.id) + 1 if entry.id in summary.ranked else None,
        "ranked_by": OFFLINE if row.pending else job.placed.ranker,
        "pending": row.pending,
        "review": job.marks(job.placed).get(entry.id, Marks())._asdict(),
        "shown": summary.shown(entry.id),
        "why": details.summary_reasons[entry.id],
        "excerpts": ways.rule.excerpts,
        "fields": list(_fields(entry, details, row.marks.restore)),
        "routes": [route._asdict() for route in routes_of(entry, details)],
        "successors": [other.id for other in job.charter.successors(entry) if other is not entry],
    }


def _fields(entry: Entry, details: CharterDetails, restored: tuple[str, ...]) -> Iterator[Facts]:
    """Describe each field of an entry, and whether the summary would quote all of it, part of it or none."""
    is_dead = entry.status is Status.SUPERSEDED
    kept = set() if is_dead else {block for field in kept_fields(entry, restored) for block in field.blocks}
    for field in entry.fields:
        if field.kind in (Kind.ID, Kind.TITLE):  # they open every quote
            continue
        if field.blocks and not field.index_row:
            count, span = sum(block in kept for block in field.blocks), details.span_in(entry, field)
            quoted = "whole" if count == len(field.blocks) else "part" if count else "none"
            yield {"label": field.label, "kind": field.kind, "line": span.first, "end": span.last, "quoted": quoted}


def _of_stray_line(source: str, line: int, details: CharterDetails) -> Facts:
    spans = [(span, entry.id) for entry, span in details.spans.items() if entry.source == source]
    before = max((each for each in spans if each[0].last < line), default=None)
    after = min((each for each in spans if each[0].first > line), default=None)
    gap = Span(before[0].last + 1 if before else 0, after[0].first - 1 if after else len(details.lines(source)) + 1)
    notices = [n for n in details.job.charter.notices if n.source == source and gap.holds(n.line)]
    return {
        "id": None,
        "after": before and before[1],
        "before": after and after[1],
        "reasons": [
            _with_text(reason._replace(rule=f"{entry.id}: {reason.rule}"), details)
            for entry in details.entries
            for reason in entry.reasons
            if (reason.source, reason.line) == (source, line)
        ],
        "notices": [notice._asdict() for notice in notices],
    }


def correction_for(entry: Entry, job: Job) -> str:
    """Return the YAML that a user can paste into the settings to correct this entry's status.

    It confirms a doubtful status. Otherwise it turns accepted into superseded, and any other status into accepted.
    """
    opposite = Status.SUPERSEDED if entry.status is Status.ACCEPTED else Status.ACCEPTED
    status = entry.status if entry.doubtful else opposite
    path, settings = job.target.path, job.workspace.settings
    lines = [
        "charters:",
        f"  - path: {_scalar(path)}",
        "    corrections:",
        f"      {_scalar(entry.id)}: {{status: {status}}}",
    ]
    if settings.charters is None:  # a list alone would take the place of discovery
        lines = lines if "discover" in settings.values else ["discover: true", *lines]
    elif any(charter["path"] == path for charter in settings.charters):
        lines = lines[3:] if job.target.options.corrections else lines[2:]
    else:
        lines = lines[1:]
    return "\n".join(lines)


def _scalar(text: str) -> str:
    return text if _PLAIN.fullmatch(text) else json.dumps(text, ensure_ascii=False)
