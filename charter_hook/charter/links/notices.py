"""Write the warnings for unclear links. Each says what was found, how it was read and which setting corrects it."""

from __future__ import annotations

from charter_hook.charter.links.claims import Claim
from charter_hook.charter.links.references import is_range
from charter_hook.charter.model import Aspect, Entry, Notice, Status

_NAMED_IN_CYCLE = 10  # entries that a notice lists
_SETTING = "add under this charter's `corrections` in .charter-hook.yaml:"


def dangling_notice(entry: Entry, claim: Claim, place: tuple[str, int]) -> Notice:
    """Warn of a link to an entry that does not exist. A live entry that names such a successor becomes doubtful."""
    name = claim.other.written
    what = "too long a range to follow" if is_range(name) else "no entry of this charter"
    seen = f"{entry.id} links to '{name}', which is {what}"
    if not (claim.whole and claim.other_is_newer):
        key = "superseded_by" if claim.whole else "amended_by"
        older, newer = (entry.id, "ID") if claim.other_is_newer else ("ID", entry.id)
        outcome = f"so the link changes nothing. If it means one, {_SETTING} `{older}: {{{key}: [{newer}]}}`."
    elif entry.status is Status.SUPERSEDED:
        outcome = f"and counts as superseded. If it still holds, {_SETTING} `{entry.id}: {{status: accepted}}`."
    else:
        entry.doubtful = entry.status is Status.ACCEPTED
        entry.because(Aspect.LINK, f"its text says that '{name}' replaces it, but that is {what}", place[1], place[0])
        outcome = f"so it stays {entry.status}. If it is dead, {_SETTING} `{entry.id}: {{status: superseded}}`."
    dismiss: tuple[str, ...] = (name,)
    if claim.whole and claim.other_is_newer and entry.doubtful:
        outcome, dismiss = f"{outcome} If it holds, `{entry.id}: {{status: accepted}}`.", ()
    return Notice(*place, "dangling link", f"{seen}, {outcome}", (entry.id,), dismiss)


def disputed_notice(older: Entry, newer: Entry, doubt: str, place: tuple[str, int]) -> Notice:
    older.doubtful = True
    message = (
        f"{newer.id} says that it replaces {older.id}, but {doubt}, so {older.id} stays in force. "
        f"If it is dead, {_SETTING} `{older.id}: {{status: superseded, superseded_by: [{newer.id}]}}`. "
        f"If a part of it holds, `{older.id}: {{amended_by: [{newer.id}]}}`."
    )
    return Notice(*place, "disputed link", message, (older.id,))


def undecided_notice(older: Entry, newer: Entry, place: tuple[str, int]) -> Notice:
    older.doubtful = True
    message = (
        f"{older.id} says that {newer.id} replaces it, but {newer.id} is {newer.status}, so {older.id} stays in force. "
        f"If it is dead, {_SETTING} `{older.id}: {{status: superseded}}`. "
        f"If it holds, `{older.id}: {{status: accepted}}`."
    )
    return Notice(*place, "disputed link", message, (older.id,))


def unclear_notice(entry: Entry, claim: Claim, place: tuple[str, int]) -> Notice:
    """Report a link to a shared id, or one such as [ADR-1](0002.md). Each entry that it may end becomes doubtful."""
    named, target = claim.other.entries[0], claim.other.entries[-1]
    if claim.whole and not claim.other_is_newer and entry.status is Status.ACCEPTED:
        for other in claim.other.entries:
            other.doubtful = other.status is Status.ACCEPTED
    older, newer = (entry, target) if claim.other_is_newer else (target, entry)
    key = "superseded_by" if claim.whole else "amended_by"
    seen = f"names {named.id} but leads to" if claim.other.mismatched else f"names the id of both {named.id} and"
    message = (
        f"a link in {entry.id} {seen} {target.id}, so it may mean either. Correct the link or, "
        f"if it means {target.id}, {_SETTING} `{older.id}: {{{key}: [{newer.id}]}}`."
    )
    return Notice(*place, "disputed link", message, (entry.id, named.id, target.id))


def cycle_notice(cycle: set[Entry]) -> Notice:
    for entry in cycle:
        entry.doubtful = entry.status is Status.ACCEPTED
    first = min(cycle, key=lambda entry: (entry.source, entry.line))
    ids = tuple(sorted(entry.id for entry in cycle))
    message = (
        f"{', '.join(ids[:_NAMED_IN_CYCLE])} supersede each other, so all stay in force. Remove the link that is "
        f"wrong or, for each that is dead, {_SETTING} `ID: {{status: superseded}}`."
    )
    return Notice(first.source, first.line, "cycle", message, ids)
