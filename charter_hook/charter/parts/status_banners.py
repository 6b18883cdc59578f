"""Read a status from the top of an entry, outside any field: a badge, a warning box or "This ADR is obsolete"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from charter_hook.charter.model import BOOKKEEPING, Block, Entry, Field, Form, Kind, Status
from charter_hook.charter.parts.own_status import status_fields
from charter_hook.charter.parts.status import Statuses, is_final
from charter_hook.charter.text import inline
from charter_hook.charter.text.dates import undated
from charter_hook.charter.text.inline import BOX, undecorated
from charter_hook.charter.text.vocabulary import has, phrases
from charter_hook.charter.text.words import GLANCE, PASSAGE, Words, words

_DEAD = (Status.SUPERSEDED, Status.REJECTED)
_QUOTED = re.compile(r"\n *>.*")
_SET_OFF = re.compile(rf"{BOX.pattern}|[*_]*[⚠⛔🚫🛑❗]|\[?!\[|<(?!!|del>|s>|strike>)\w")
_STATEMENT_END = re.compile(r"\n\n|[.!?][*_]*(?:\s|$)|。|(?<=\*\*)\n|\n(?=\W*\w+\**:)")
_LEAD = re.compile(r"([^:：—–(;,]*)(.?)(.*)", re.DOTALL)
_PAUSE = re.compile(r"[:：—–]")
_LABELLED = re.compile(r"\W*(\w+(?: \w+)?)[*_]*(?: ?[:：]+)(.+)", re.DOTALL)
_TOP_BLOCKS = 30  # this only bounds time: a header of many fields, and a box


class TopText(NamedTuple):
    text: str
    line: int
    boxed: bool


def settle_banners(entries: Sequence[Entry], statuses: Statuses) -> None:
    """Apply the status in a box at the top of each entry.

    Teams often add one and leave "Status: accepted" as it was.
    """
    for entry in entries:
        for passage in _passages(entry) if entry.status not in _DEAD else ():
            if not (said := _verdict(passage, statuses)) or not (reading := statuses.read(said)):
                continue
            fields = status_fields(entry)
            if not fields or (reading.status in _DEAD and not _limits(fields, statuses)):
                place = "a box or badge at its top" if passage.boxed else "its opening"
                entry.settle(reading.status, f"{place} says '{reading.word}'", passage.line)
                entry.status_word = reading.word
                note = Block(Form.TEXT, said, passage.line, passage.line)
                entry.status_notes.append(Field(Kind.STATUS, "", [note], passage.line))


def dead_status_in_box(entry: Entry) -> tuple[str, int] | None:
    """Return a word such as "deprecated" from a box at the entry's top, and its line.

    It may be about something else.
    """
    for passage in _passages(entry):
        for statement in _statements(passage.text) if passage.boxed else ():
            word = next(filter(None, map(_dead_word, _PAUSE.split(undated(statement)))), "")
            if word and not has("grammar.extent", words(statement)):
                return word, passage.line
    return None


def _dead_word(clause: str) -> str:
    said = words(clause)
    for _, start, end in phrases("status.superseded").find(said):
        before, after = said[:start], said[end:]
        is_about_entry = _end_of_own_name(before) or not _subject(before)
        is_hedged = has("grammar.negation", before) or has("grammar.doubt", before)
        # In "replaced the queue" and "archived copies", the word is no status.
        is_status = is_final(after) or has("grammar.scope", after[:1]) or has("grammar.doubt", after[:1])
        if is_about_entry and is_status and not is_hedged:
            return " ".join(said[start:end])
    return ""


def _limits(fields: Sequence[Field], statuses: Statuses) -> bool:
    return any(said.partly for field in fields if (said := statuses.read(field.text)))


def _passages(entry: Entry) -> Iterator[TopText]:
    """Yield the texts at an entry's top, joining the paragraphs of one box, since a later one may limit the first."""
    for boxed, group in groupby(_top(entry), key=lambda passage: passage.boxed):
        parts = list(group)
        yield from [parts[0]._replace(text="\n\n".join(part.text for part in parts))] if boxed else parts


def _top(entry: Entry) -> Iterator[TopText]:
    """Yield the boxes and remarks among an entry's first fields, up to and including its first plain paragraph."""
    quoted = "".join(_QUOTED.findall(entry.text, 0, 2 * PASSAGE))
    before = ""
    blocks = ((field, block) for field in entry.fields for block in field.blocks)
    for _, (field, block) in zip(range(_TOP_BLOCKS), blocks, strict=False):
        text, is_first = block.text[:PASSAGE], block is field.blocks[0]
        is_header = field.kind in BOOKKEEPING
        if block.line == entry.line or (field.label and block.line > field.line and not is_header):
            if is_header:
                continue
            return  # a bullet's own words, or a section of the record
        is_inside = before.startswith(("!!!", "???")) if block.form is Form.CODE else _is_open_fence(before)
        is_quoted = bool(quoted) and text.partition("\n")[0] in quoted
        boxed = is_inside or (block.form is Form.TEXT and (is_quoted or bool(_SET_OFF.match(text))))
        before = text
        if is_header and is_first and not (boxed and field.kind is Kind.LINK):
            continue
        if boxed or (block.form is Form.TEXT and not block.depth):
            yield TopText(f"{field.label}: {text}" if is_first and field.label else text, block.line, boxed)
        if not boxed and not is_header:
            return


def _is_open_fence(text: str) -> bool:
    return text.startswith(":::") and not text.endswith(":::")


def _statements(text: str) -> list[str]:
    parts = _STATEMENT_END.split(inline.unlinked(undecorated(inline.unstruck(text))))
    return [part[:GLANCE] for part in parts if words(part)]


def _subject(said: Words) -> Words:
    """Drop words such as "Note" and "the", to see whether a phrase names a subject, as "the old one" does."""
    rest = phrases("grammar.alert").without(said)
    return rest if has("grammar.other", rest) else phrases("grammar.filler").without(rest)


def _verdict(passage: TopText, statuses: Statuses) -> str:
    """Return the words in which a passage clearly gives the status of the whole entry, or "" if it doesn't."""
    said = words(passage.text)
    if not passage.boxed and "::" not in passage.text and not (has("grammar.self", said) and has("status", said)):
        return ""
    statements = _statements(passage.text)
    for statement in statements:
        pair = _LABELLED.match(statement)
        if pair and phrases("field.status").exactly(words(pair[1])):
            if (value := statuses.opening(pair[2])) and is_final(value[1]):
                return pair[2].strip()
    if has("grammar.survival", said) or has("grammar.extent", phrases("grammar.harmless").without(said)):
        return ""
    if any(map(_says_it_holds, statements[1:])):
        return ""
    opens = passage.boxed
    for statement in statements:
        while (lead := _LEAD.match(statement)) and lead[2] and not _subject(words(undated(lead[1]))):
            statement = lead[3]  # "Update (2025-03-01): ..."
        if verdict := _said_of_entry(statement, opens_box=opens):
            return verdict
        opens = opens and not _subject(words(undated(statement)))
    return ""


def _said_of_entry(statement: str, *, opens_box: bool) -> str:
    """Return the status words of "This ADR was overruled", or of a bare "Superseded by ..." that starts a box."""
    lead = _LEAD.match(statement)
    assert lead
    said = phrases("grammar.alert").without(words(undated(lead[1])))
    own = _end_of_own_name(said)
    if not (hit := next((hit for hit in phrases("status").find(said) if hit[1] >= own), None)):
        return ""
    meaning, start, end = hit
    before, after = said[:start], phrases("grammar.entirety").without(said[end:])
    is_dated = undated(lead[1]) != lead[1]
    if own:
        between = phrases("grammar.entirety").without(phrases("grammar.self").without(before))
        is_about_entry = meaning in _DEAD and not _subject(between)
    else:
        # "Rejected: floats" is a label for what follows, and "Replaced, once a year, ..." a sentence.
        runs_on = lead[2] in (":", "：", ",") and not after and not is_dated
        is_about_entry = opens_box and not before and not runs_on and (meaning in _DEAD or not after)
    link = phrases("link").at(said, start)
    is_status = is_final(after) or (link and link[0] == "superseded_by") or (is_dated and not _subject(after))
    rest = phrases("grammar.harmless").without(words(statement))
    is_limited = has("prose.scoping", after) or has("grammar.section", rest)
    return " ".join(said[start:]) if is_about_entry and is_status and not is_limited else ""


def _end_of_own_name(said: Words) -> int:
    """Return the position after a phrase such as "this ADR", or 0. A lone "this" or "it" does not count."""
    return next((stop for _, first, stop in phrases("grammar.self").find(said) if stop - first > 1), 0)


def _says_it_holds(statement: str) -> bool:
    """Tell whether a sentence keeps a part of the entry in force, as "The schema below is current" does."""
    said = words(statement)
    return any(
        meaning == Status.ACCEPTED and start > 0 and end == len(said)
        for meaning, start, end in phrases("status").find(said)
    )
