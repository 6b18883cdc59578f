"""Find later updates inside an entry, such as "Update 2025-04-01: Reverted.", which are quoted and may end it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from charter_hook.charter.model import Block, Entry, Field, Form, Kind, Status
from charter_hook.charter.parts.status import Statuses
from charter_hook.charter.text import inline
from charter_hook.charter.text.dates import leading_date, undated
from charter_hook.charter.text.sentences import sentences
from charter_hook.charter.text.vocabulary import has, phrases
from charter_hook.charter.text.words import GLANCE, PASSAGE, words

_START = re.compile(r"(?:<br ?/?>\s*|[.!?。]\s+)(?=[*_(\[]*[^\W_a-z])")
_LEAD = re.compile(r"[*_(\[]*([^:：—–*\n]{2,60}?)(?:[*_]*[:：]|\*\*| [—–-] |, )")


def set_updates_apart(entries: Sequence[Entry]) -> None:
    for entry in entries:
        entry.fields = [part for field in entry.fields for part in _with_update_apart(field)]


def settle_updates(entry: Entry, statuses: Statuses) -> None:
    updates = [field for field in entry.fields if field.kind is Kind.AMENDMENT and field.blocks]
    # After another update, "Reverted" may speak of that one.
    if len(updates) == 1 and (verdict := _verdict(updates[0].text, statuses)):
        line = updates[0].line
        entry.status_notes.append(Field(Kind.STATUS, "", [Block(Form.TEXT, verdict, line, line)], line))


def _with_update_apart(field: Field) -> Iterator[Field]:
    """Split an update out of a "Why" field into its own field, so that it is quoted although reasons are not."""
    for index, block in enumerate(field.blocks if field.kind is Kind.CONTEXT else []):
        if block.form is not Form.TEXT or block.depth:
            continue
        starts = [*([0] if index or field.continues else []), *(gap.end() for gap in _START.finditer(block.text))]
        at = next((at for at in starts if _opens_update(block.text[at : at + GLANCE], alone=not at)), None)
        if at is not None:
            before = [block._replace(text=block.text[:at].rstrip())] if at else []
            yield replace(field, blocks=[*field.blocks[:index], *before])
            update = block._replace(text=block.text[at:], marker="")
            yield Field(Kind.AMENDMENT, "", [update], block.line)
            if rest := field.blocks[index + 1 :]:
                yield Field(Kind.CONTEXT, "", rest, rest[0].line, continues=True)
            return
    yield field


def _opens_update(text: str, *, alone: bool) -> bool:
    """Tell whether a text starts an update, as "Amended in March 2025:" does and "Update checks are slow:" doesn't."""
    if not (lead := _LEAD.match(text)):
        return False
    said = words(undated(lead[1]))
    if not (hit := phrases("field.amendment").at(said) or (phrases("prose.later").at(said) if alone else None)):
        return False
    is_dated = bool(leading_date(lead[1])) or undated(lead[1]) != lead[1]
    return is_dated or (hit[0] == "amendment" and not phrases("grammar.filler").without(said[hit[1] :]))


def _verdict(update: str, statuses: Statuses) -> str:
    """Return the "Reverted." that starts an update, or "" if the update keeps a part of the rule or sets a new one."""
    text = inline.plain(update[:PASSAGE])
    first = next(sentences(text), "")
    rest = words(text[len(first) :])
    if (own := phrases("grammar.self").at(words(first))) and own[1] > 1:  # "This decision was revoked."
        first = " ".join(phrases("grammar.filler").without(words(undated(first))[own[1] :]))
    said = statuses.opening(first)
    if not said or said[0].status is not Status.SUPERSEDED or not statuses.is_alone(first):
        return ""
    lives_on = any(has(name, rest) for name in ("grammar.survival", "grammar.extent", "prose.binding", "prose.present"))
    return "" if lives_on else first
