"""Handle unclear statuses: keep the entry in force, mark it as doubtful, and tell the user how to correct it."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import groupby

from charter_hook.charter.model import Aspect, Block, Entry, Field, Kind, Notice, Status
from charter_hook.charter.parts.own_status import has_unknown_status, status_fields
from charter_hook.charter.parts.status import Statuses, is_final
from charter_hook.charter.parts.status_banners import dead_status_in_box
from charter_hook.charter.text.dates import undated
from charter_hook.charter.text.vocabulary import has, listed, phrases
from charter_hook.charter.text.words import GLANCE, Words, fold, words

_RULE = (Kind.BODY, Kind.DECISION, Kind.EXCEPTION)
_VALUES = (Kind.STATUS, Kind.OTHER, Kind.FILES, Kind.TITLE)  # a date, an owner or a reason shows the entry's own header
_LABEL_WORDS = 2  # "More details:" is a label, and more words are a sentence that announces values
_REMARK = re.compile(r"^[^.,;(—–\n\d]*[.,;(—–]+ ?(.+)")  # what follows a first clause that names no record
_LIKENESS = 0.8  # of two spellings; one slip in a word of five letters
_MOST_GUESSES = 50  # unknown words that are compared with the known ones, which only bounds time


def doubt_statuses(entries: Sequence[Entry], statuses: Statuses) -> Iterator[Notice]:
    """Warn of unknown status words, and of live entries that may be dead. Call it after links, which explain some."""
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
            if not is_explained and (sign := dead_status_in_box(entry)):
                yield _may_be_dead(entry, f"a box at the top of {entry.id} says '{sign[0]}'", sign[1])
            elif not is_explained and (sign := _dead_in_remark(entry, statuses)):
                yield _may_be_dead(entry, f"the status of {entry.id} also says '{sign[0]}'", sign[1])
            elif entry.ended_in_index:
                seen = "the index at {}:{} calls {} superseded".format(*entry.ended_in_index, entry.id)
                yield _may_be_dead(entry, seen, status_fields(entry)[0].line, "which the record does not say")
            elif sign := dead_status_in_table(entry, statuses):
                yield _may_be_dead(entry, f"a table in {entry.id} gives the status '{sign[0]}'", sign[1])
    for position, sharing in enumerate(by_word.values()):
        yield _unknown_word(sharing, guess=position < _MOST_GUESSES)


def _dead_in_remark(entry: Entry, statuses: Statuses) -> tuple[str, int] | None:
    """Return the word and line of a contradicting remark, as in "Accepted (superseded by the rewrite)"."""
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
    """Return the known status word closest in spelling to a typo such as "acepted", and its meaning."""
    known = {fold(phrase): (phrase, meaning) for phrase, meaning in reversed(listed("status"))}
    return next((known[close] for close in get_close_matches(fold(word), known, n=1, cutoff=_LIKENESS)), None)


def _as_key(text: str) -> str:
    """Format a text as a YAML key, in quotes if YAML would otherwise misread it, as it would `no` or `010`."""
    is_plain = text[:1].isalpha() and text.replace("-", "").replace(" ", "").isalnum()
    is_literal = text.lower() in ("yes", "no", "on", "off", "true", "false", "null")
    return text if is_plain and not is_literal else json.dumps(text, ensure_ascii=False)


def demote_example_statuses(entry: Entry) -> None:
    """Make a "Status:" part of the rule if it is only data, as in "Store a declined refund with: Status: rejected"."""
    rule: Field | None = None
    for position, field in enumerate(entry.fields):
        if field.kind is Kind.STATUS and field.blocks and rule:
            if _is_announced(field, rule, entry) or _is_among_values(position, entry):
                field.kind = Kind.OTHER
        elif field.blocks and (field.kind in _RULE or (field.kind is Kind.OTHER and _lead_in(field))):
            rule = field
        elif field.kind not in _VALUES and field.blocks:
            rule = None


def dead_status_in_table(entry: Entry, statuses: Statuses) -> tuple[str, int] | None:
    """Return the word and line of a "rejected" or "superseded" in a table that we took for data, and may not be."""
    for position, field in enumerate(entry.fields):
        if field.kind is Kind.OTHER and field.blocks and phrases("field.status").exactly(words(field.label)):
            said = statuses.read(field.text)
            announced = any(_is_announced(field, rule, entry) for rule in entry.fields[:position] if rule.blocks)
            if said and said.status in (Status.SUPERSEDED, Status.REJECTED) and not announced:
                return (said.word, field.line) if _is_row(field, entry) else None
            return None
    return None


def _is_announced(field: Field, rule: Field, entry: Entry) -> bool:
    """Tell whether a field is in a list or table that the rule introduces, as after "A refund is stored with:"."""
    lead = _lead_in(rule)
    if not lead or lead.line == entry.line:
        return False
    return field.blocks[0].depth > lead.depth or _is_row(field, entry)


def _lead_in(rule: Field) -> Block | None:
    """Return the field's paragraph that introduces a list with a colon, such as "A refund is stored with:"."""
    lead = min(reversed(rule.blocks), key=lambda block: block.depth)
    return lead if lead.text.endswith((":", "：")) and len(words(lead.text)) > _LABEL_WORDS else None


def _is_among_values(position: int, entry: Entry) -> bool:
    """Tell whether a "Status" row is in a table of data, with no neighbouring row such as "Date" or "Owner"."""
    field = entry.fields[position]
    if not _is_row(field, entry):
        return False
    beside = entry.fields[position - 1 : position] + entry.fields[position + 1 : position + 2]
    rows = [other for other in beside if other.label and abs(other.line - field.line) <= 1]
    return bool(rows) and all(other.kind in _VALUES for other in rows) and field.line > entry.line


def _is_row(field: Field, entry: Entry) -> bool:
    return "|" in entry.text and bool(re.search(rf"\|[ *`]*{re.escape(field.label)}[ *`:]*\|", entry.text))


def settle_misfiled(entries: Sequence[Entry], statuses: Statuses) -> Iterator[Notice]:
    """Keep decisions in force, with a warning, that were appended to a log and so fell under its last "Pending"."""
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
    """Tell whether an entry has no status, and has a "Decision:" that is neither a question nor "TBD"."""
    text = next((field.text[:GLANCE] for field in entry.fields if field.kind is Kind.DECISION), "")
    said, opening = words(text), statuses.opening(text)
    is_open = "?" in text or has("grammar.asking", said[:1]) or (opening and opening[0].status is Status.PROPOSED)
    return bool(said) and not is_open and not status_fields(entry)


def _is_signed(entry: Entry, statuses: Statuses) -> bool:
    """Tell whether an entry has a field such as "Decided by" or "Approved by"."""
    said = (statuses.opening(field.label) for field in entry.fields if field.kind is Kind.METADATA and field.blocks)
    return any(opening and opening[0].status is Status.ACCEPTED for opening in said)
