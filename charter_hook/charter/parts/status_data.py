"""A "status" that is only data: one of the values that a rule lays down."""

from __future__ import annotations

import re

from charter_hook.charter.model import Block, Entry, Field, Kind, Status
from charter_hook.charter.parts.status import Statuses
from charter_hook.charter.text.vocabulary import phrases
from charter_hook.charter.text.words import words

_RULE = (Kind.BODY, Kind.DECISION, Kind.EXCEPTION)
_VALUES = (Kind.STATUS, Kind.OTHER, Kind.FILES, Kind.TITLE)  # a date, an owner or a reason shows the entry's own header
_LABEL_WORDS = 2  # "More details:" is a label, and more words are a sentence that announces values


def set_data_apart(entry: Entry) -> None:
    """Such a field becomes a part of the rule, and is quoted with it."""
    rule: Field | None = None
    for position, field in enumerate(entry.fields):
        if field.kind is Kind.STATUS and field.blocks and rule:
            if _is_announced(field, rule, entry) or _is_among_values(position, entry):
                field.kind = Kind.OTHER
        elif field.blocks and (field.kind in _RULE or (field.kind is Kind.OTHER and _lead_in(field))):
            rule = field
        elif field.kind not in _VALUES and field.blocks:
            rule = None


def tabled_status(entry: Entry, statuses: Statuses) -> tuple[str, int] | None:
    """The word and line of a dead status that was set apart with no sentence to announce it."""
    for position, field in enumerate(entry.fields):
        if field.kind is Kind.OTHER and field.blocks and phrases("field.status").exactly(words(field.label)):
            said = statuses.read(field.text)
            announced = any(_is_announced(field, rule, entry) for rule in entry.fields[:position] if rule.blocks)
            if said and said.status in (Status.SUPERSEDED, Status.REJECTED) and not announced:
                return (said.word, field.line) if _is_row(field, entry) else None
            return None
    return None


def _is_announced(field: Field, rule: Field, entry: Entry) -> bool:
    """ "A declined refund is stored with:", and then a list or a table."""
    lead = _lead_in(rule)
    if not lead or lead.line == entry.line:
        return False
    return field.blocks[0].depth > lead.depth or _is_row(field, entry)


def _lead_in(rule: Field) -> Block | None:
    """The sentence that ends the field by announcing a list, whose first items may follow it."""
    lead = min(reversed(rule.blocks), key=lambda block: block.depth)
    return lead if lead.text.endswith((":", "：")) and len(words(lead.text)) > _LABEL_WORDS else None


def _is_among_values(position: int, entry: Entry) -> bool:
    """Whether it is in a table, after the rule, whose other rows say nothing of a decision."""
    field = entry.fields[position]
    if not _is_row(field, entry):
        return False
    beside = entry.fields[position - 1 : position] + entry.fields[position + 1 : position + 2]
    rows = [other for other in beside if other.label and abs(other.line - field.line) <= 1]
    return bool(rows) and all(other.kind in _VALUES for other in rows) and field.line > entry.line


def _is_row(field: Field, entry: Entry) -> bool:
    return "|" in entry.text and bool(re.search(rf"\|[ *`]*{re.escape(field.label)}[ *`:]*\|", entry.text))
