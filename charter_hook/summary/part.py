"""Whole passages from a rule that is too long to give in full: its opening, and its exceptions."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from itertools import groupby, takewhile

from charter_hook.charter.model import Block, Entry, Field, Form, Kind
from charter_hook.charter.parts.titles import stating_field
from charter_hook.charter.text.vocabulary import has
from charter_hook.charter.text.words import words
from charter_hook.summary.conditions import announces, with_its_list
from charter_hook.summary.fields import kept_fields
from charter_hook.summary.quote import Passage, written

OPENING_PART = 1_000  # characters; the opening goes on until it has this many
LONGEST_PART = 2_000  # with the exceptions


def part_of(entry: Entry, restored: Collection[str] = ()) -> tuple[Passage | None, bool]:
    """The part, unless even the first passage is too long; and whether an exception had to stay out of it."""
    fields = kept_fields(entry, restored)
    blocks = [(field, block) for field in fields for block in field.blocks]
    decided = next((field for field in fields if field.kind is Kind.DECISION), None) or stating_field(entry)
    start = next((at for at, (field, _) in enumerate(blocks) if field is decided), 0)
    taken, size = set[int](), 0
    for at in range(start, len(blocks)):
        # A paragraph that ends in a colon is no passage without what it announces.
        is_complete = size >= OPENING_PART and not announces(blocks[at - 1][1])
        if is_complete or size + len(blocks[at][1].text) > LONGEST_PART:
            break
        taken.add(at)
        size += len(blocks[at][1].text)
    if not taken:
        return None, False
    lacks_exceptions = False
    for at, (field, block) in enumerate(blocks):
        if _is_exception(field, block) and (missing := _with_its_list(blocks, at) - taken):
            if size + (more := sum(len(blocks[each][1].text) for each in missing)) > LONGEST_PART:
                lacks_exceptions = True
            else:
                taken |= missing
                size += more
    return written(entry, _with_gaps(blocks, taken)), lacks_exceptions


def _is_exception(field: Field, block: Block) -> bool:
    return field.kind is Kind.EXCEPTION or (block.form is not Form.CODE and has("prose.exception", words(block.text)))


def _with_its_list(blocks: list[tuple[Field, Block]], at: int) -> set[int]:
    field = blocks[at][0]
    following = [block for _, block in takewhile(lambda pair: pair[0] is field, blocks[at:])]
    return {at + each for each in with_its_list(following, 0)}


def _with_gaps(blocks: list[tuple[Field, Block]], taken: set[int]) -> list[Field | None]:
    fields: list[Field | None] = []
    for is_taken, run in groupby(enumerate(blocks), key=lambda each: each[0] in taken):
        if not is_taken:
            fields.append(None)
            continue
        for _, own in groupby((pair for _, pair in run), key=lambda pair: id(pair[0])):
            pairs = list(own)
            fields.append(replace(pairs[0][0], blocks=[block for _, block in pairs]))
    return fields
