"""Set each entry's status from its own status field, its heading or the section that it is in."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from charter_hook.charter.model import Entry, Field, Kind, Status
from charter_hook.charter.parts.status import CLAUSE, StatedStatus, Statuses, bare
from charter_hook.charter.text import inline
from charter_hook.charter.text.dates import undated
from charter_hook.charter.text.vocabulary import phrases
from charter_hook.charter.text.words import GLANCE, OPENING, words

_SHOWN_STATUS = 40  # characters of a status that a message repeats
_NAMING_WORDS = 3  # of an unknown status: enough to name it, and few enough for entries to share
_FEWEST_FOR_HABIT, _HABIT_SHARE = 3, 1 / 2  # entries, and the share of them proposed, in a log that never updates

_UNKNOWN_WORD = "its status is not a known one"


def status_fields(entry: Entry) -> list[Field]:
    """Return the places that state an entry's status: its own field first, then its heading, then an index."""
    own, notes = (
        [field for field in fields if field.kind is Kind.STATUS and field.text.strip(" -–—")]
        for fields in (entry.fields, entry.status_notes)
    )
    # A second status line at the same depth may have been appended to end the entry.
    later = [field for field in own[1:] if field.blocks[0].depth == own[0].blocks[0].depth and _ends_entry(field)]
    return own[:1] + later + notes


def _ends_entry(field: Field) -> bool:
    return bool(phrases("status.superseded").at(words(field.text[:OPENING])))


def settle_statuses(entries: Sequence[Entry], statuses: Statuses) -> None:
    """Set each entry's status from what it says itself. Links such as "Supersedes D-1" are applied later."""
    for entry in entries:
        fields = status_fields(entry)
        known = [(field, reading) for field in fields if (reading := statuses.read(field.text))]
        if known:
            # Logs often mark the heading or the index and leave the field as it was.
            ended = [(field, reading) for field, reading in known if reading.status is Status.SUPERSEDED]
            field, reading = known[0] if known[0][1].partly or not ended else ended[0]
            entry.status_word = reading.word
            source, line = field.index_row or (entry.source, field.line)
            entry.settle(reading.status, _as_reason(entry, field, reading), line, source)
        elif fields and not entry.struck and entry.section_status in (None, Status.ACCEPTED):
            said = CLAUSE.split(inline.unbold(bare(fields[0].text)).strip("*_`( "))[0]
            said = " ".join(undated(said).strip("*_` ").split()[:_NAMING_WORDS]) or inline.plain(fields[0].text)
            entry.status_word = said[:_SHOWN_STATUS]
            entry.settle(Status.ACCEPTED, _UNKNOWN_WORD, fields[0].line)
        elif entry.section_status:
            entry.settle(entry.section_status, f"it stands among the {entry.section_status} entries")
        else:
            entry.settle(Status.ACCEPTED, "it states no status, so it counts as accepted")
        if entry.status is Status.ACCEPTED and not any(reading.partly for _, reading in known):
            if entry.struck:
                entry.settle(Status.SUPERSEDED, "it is struck out")
            elif entry.section_status is Status.SUPERSEDED:
                entry.settle(
                    Status.SUPERSEDED, "it stands among the superseded entries, which outweighs its own status"
                )


def has_unknown_status(entry: Entry) -> bool:
    """Tell whether an entry's status is a word that we don't know. It stays in force, but replaces no other."""
    is_corrected = entry.correction and entry.correction.status
    return not is_corrected and any(reason.rule == _UNKNOWN_WORD for reason in entry.reasons)


def _as_reason(entry: Entry, field: Field, reading: StatedStatus) -> str:
    if not reading.word:
        return "its status is struck out"
    text = inline.plain(field.text[:GLANCE])
    place = "its status" if any(field is own for own in entry.fields) else "a note on it"
    if field.index_row:
        place = "it states no status, and the folder's index page"
    said = f"{place} says '{text if len(text) <= _SHOWN_STATUS else reading.word}'"
    return f"{said}, which ends only a part of it" if reading.partly else said


def may_bind(entries: Sequence[Entry]) -> list[Entry]:
    """Return the decisions and rejections and, if the team never updates "proposed", the entries with that word."""
    word = usual_proposal_word(entries)
    return [
        entry
        for entry in entries
        if entry.status in (Status.ACCEPTED, Status.REJECTED)
        or (entry.status, entry.status_word) == (Status.PROPOSED, word)
    ]


def usual_proposal_word(entries: Sequence[Entry]) -> str | None:
    """Return the word, such as "draft", that marks most entries as proposed, if the team never updates statuses."""
    said = Counter(entry.status_word for entry in entries if entry.status is Status.PROPOSED)
    del said[""]
    is_habit = len(entries) >= _FEWEST_FOR_HABIT and said.total() > len(entries) * _HABIT_SHARE
    return said.most_common(1)[0][0] if is_habit else None
