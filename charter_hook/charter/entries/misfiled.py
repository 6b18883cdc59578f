"""Decisions that were appended to the end of a log, and so fell under its last heading, "Pending"."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from charter_hook.charter.model import Entry, Kind, Notice, Status
from charter_hook.charter.parts.standing import status_fields
from charter_hook.charter.parts.status import Statuses
from charter_hook.charter.text.vocabulary import has
from charter_hook.charter.text.words import GLANCE, Words, words


def settle_misfiled(entries: Sequence[Entry], statuses: Statuses) -> Iterator[Notice]:
    if not any(entry.section_status is Status.PROPOSED for entry in entries):
        return
    decided = {label for entry in entries if entry.status is Status.ACCEPTED for label in _labels(entry)}
    for (_, section, status), run in groupby(entries, lambda e: (e.source, e.section, e.section_status)):
        filed = list(run) if status is Status.PROPOSED else []
        pending = [entry for entry in filed if entry.status is Status.PROPOSED]
        since = next((entry.line for entry in pending if status_fields(entry)), None)
        is_unsettled = bool(pending) and has("heading.unsettled", words(section))
        taken = [
            entry
            for entry in pending
            if (is_unsettled or (since and entry.line > since)) and _states_a_choice(entry, statuses)
            if _is_signed(entry, statuses) or (len(_labels(entry)) > 1 and _labels(entry) <= decided)
        ]
        for entry in taken:
            entry.settle(Status.ACCEPTED, "it is written as a decision that was taken, and does not say it is pending")
            entry.doubtful = True
        if taken := [entry for entry in taken if not (entry.correction and entry.correction.gives_status)]:
            first, others = taken[0], f" and {len(taken) - 1} more" if taken[1:] else ""
            message = (
                f"{first.id}{others} under '{section}' may have been added there by mistake: it is written like a "
                "decided entry, so it is kept in force. Move it, or add under this charter's `corrections` in "
                f".charter-hook.yaml: `{first.id}: {{status: proposed}}` if it is still open, or else `accepted`."
            )
            yield Notice(first.source, first.line, "doubtful status", message, tuple(entry.id for entry in taken))


def _labels(entry: Entry) -> frozenset[Words]:
    return frozenset(words(field.label) for field in entry.fields if field.label)


def _states_a_choice(entry: Entry, statuses: Statuses) -> bool:
    """Whether it has no status, and a "Decision:" that is neither a question nor "TBD"."""
    text = next((field.text[:GLANCE] for field in entry.fields if field.kind is Kind.DECISION), "")
    said, opening = words(text), statuses.opening(text)
    is_open = "?" in text or has("grammar.asking", said[:1]) or (opening and opening[0].status is Status.PROPOSED)
    return bool(said) and not is_open and not status_fields(entry)


def _is_signed(entry: Entry, statuses: Statuses) -> bool:
    """Whether it has a field such as "Decided by" or "Approved by"."""
    said = (statuses.opening(field.label) for field in entry.fields if field.kind is Kind.METADATA and field.blocks)
    return any(opening and opening[0].status is Status.ACCEPTED for opening in said)
