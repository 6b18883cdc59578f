"""Signs about a status that nothing settles. The entry stays in force, and a notice says how to settle it."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from charter_hook.charter.model import Aspect, Entry, Notice, Status
from charter_hook.charter.parts.openings import sign_of_death
from charter_hook.charter.parts.standing import has_unknown_status, status_fields
from charter_hook.charter.parts.status import Statuses, is_final
from charter_hook.charter.parts.status_data import tabled_status
from charter_hook.charter.text.dates import undated
from charter_hook.charter.text.vocabulary import listed
from charter_hook.charter.text.words import GLANCE, fold

_REMARK = re.compile(r"^[^.,;(—–\n\d]*[.,;(—–]+ ?(.+)")  # what follows a first clause that names no record
_LIKENESS = 0.8  # of two spellings; one slip in a word of five letters
_MOST_GUESSES = 50  # unknown words that are compared with the known ones, which only bounds time


def doubt_statuses(entries: Sequence[Entry], statuses: Statuses) -> Iterator[Notice]:
    """This follows the links: they may settle a sign."""
    by_word: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.correction and entry.correction.gives_status:
            continue
        if has_unknown_status(entry):
            rule = f"its status '{entry.status_word}' is not a known one, so it is kept in force"
            entry.settle(Status.ACCEPTED, rule, status_fields(entry)[0].line)
            entry.doubtful = True
            by_word[fold(entry.status_word)].append(entry)
        elif entry.status is Status.ACCEPTED and not entry.doubtful:
            is_explained = entry.amended_by or (entry.correction and entry.correction.amended_by)
            if not is_explained and (sign := sign_of_death(entry)):
                yield _may_be_dead(entry, f"a box at the top of {entry.id} says '{sign[0]}'", sign[1])
            elif not is_explained and (sign := _dead_in_remark(entry, statuses)):
                yield _may_be_dead(entry, f"the status of {entry.id} also says '{sign[0]}'", sign[1])
            elif entry.ended_in_index:
                seen = "the index at {}:{} calls {} superseded".format(*entry.ended_in_index, entry.id)
                yield _may_be_dead(entry, seen, status_fields(entry)[0].line, "which the record does not say")
            elif sign := tabled_status(entry, statuses):
                yield _may_be_dead(entry, f"a table in {entry.id} gives the status '{sign[0]}'", sign[1])
    for position, sharing in enumerate(by_word.values()):
        yield _unknown_word(sharing, guess=position < _MOST_GUESSES)


def _dead_in_remark(entry: Entry, statuses: Statuses) -> tuple[str, int] | None:
    """ "Accepted (superseded by the rewrite)" names no entry, so no link says how much of it is left."""
    for field in status_fields(entry)[:1]:
        for remark in _REMARK.findall(undated(field.text[:GLANCE])):
            opening, said = statuses.opening(remark), statuses.read(remark)
            if opening and said and said.status is Status.SUPERSEDED and is_final(opening[1]):
                return said.word, field.line
    return None


def _may_be_dead(entry: Entry, seen: str, line: int, doubt: str = "which may be about something else") -> Notice:
    entry.doubtful = True
    entry.because(Aspect.STATUS, f"{seen}, {doubt}", line)
    message = (
        f"{seen}, {doubt}, so it is kept in force. Add under this charter's `corrections` "
        f"in .charter-hook.yaml: `{_as_key(entry.id)}: {{status: superseded}}` if it is dead, or else `accepted`."
    )
    return Notice(entry.source, line, "doubtful status", message, about=(entry.id,))


def _unknown_word(sharing: Sequence[Entry], *, guess: bool) -> Notice:
    first, others = sharing[0], len(sharing) - 1
    word = first.status_word
    nearest, meaning = (guess and _nearest(word)) or ("", Status.ACCEPTED)
    who = f"{first.id} and {others} more are" if others else f"{first.id} is"
    advice = f"If it means '{nearest}', fix it or add" if nearest else "If that is right, add"
    message = (
        f"unknown status '{word}'; {who} kept in force. {advice} under this charter in .charter-hook.yaml: "
        f"`statuses: {{{_as_key(word)}: {meaning}}}`{'' if nearest else ' (or proposed, rejected, superseded)'}."
    )
    about = tuple(entry.id for entry in sharing)
    return Notice(first.source, status_fields(first)[0].line, "unknown status", message, about)


def _nearest(word: str) -> tuple[str, str] | None:
    """The known word that is spelled most like it, and its meaning."""
    from difflib import get_close_matches

    known = {fold(phrase): (phrase, meaning) for phrase, meaning in reversed(listed("status"))}
    return next((known[close] for close in get_close_matches(fold(word), known, n=1, cutoff=_LIKENESS)), None)


def _as_key(text: str) -> str:
    """In quotes, where YAML would not take it for this text."""
    is_plain = text[:1].isalpha() and text.replace("-", "").replace(" ", "").isalnum()
    is_literal = text.lower() in ("yes", "no", "on", "off", "true", "false", "null")
    return text if is_plain and not is_literal else json.dumps(text, ensure_ascii=False)
