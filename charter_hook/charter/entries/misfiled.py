"""Decisions that were appended to the end of a log, and so fell under its last heading, "Pending"."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from charter_hook.charter.model import Entry, Kind, Notice, Status
from charter_hook.charter.parts.standing import status_fields
from charter_hook.charter.parts.status import Statuses


def settle_misfiled(entries: Sequence[Entry], statuses: Statuses) -> Iterator[Notice]:
    for (_, section, status), run in groupby(entries, lambda e: (e.source, e.section, e.section_status)):
        filed = list(run) if status is Status.PROPOSED else []
        pending = [entry for entry in filed if entry.status is Status.PROPOSED]
        since = next((entry.line for entry in pending if status_fields(entry)), None)
        taken = [e for e in pending if since and e.line > since and not status_fields(e) and _is_signed(e, statuses)]
        for entry in taken:
            entry.settle(
                Status.ACCEPTED, "it says who decided it, and unlike its neighbours does not say it is pending"
            )
            entry.doubtful = True
        if taken := [entry for entry in taken if not (entry.correction and entry.correction.gives_status)]:
            first, others = taken[0], f" and {len(taken) - 1} more" if taken[1:] else ""
            message = (
                f"{first.id}{others} under '{section}' may have been added there by mistake: a decision and who took "
                "it are given, so it is kept in force. Move it, or add under this charter's `corrections` in "
                f".charter-hook.yaml: `{first.id}: {{status: proposed}}` if it is still open, or else `accepted`."
            )
            yield Notice(first.source, first.line, "doubtful status", message, tuple(entry.id for entry in taken))


def _is_signed(entry: Entry, statuses: Statuses) -> bool:
    """Whether it states a decision, and has a field such as "Decided by" or "Approved by"."""
    said = (statuses.opening(field.label) for field in entry.fields if field.kind is Kind.METADATA and field.blocks)
    signed = any(opening and opening[0].status is Status.ACCEPTED for opening in said)
    return signed and any(field.kind is Kind.DECISION for field in entry.fields)
