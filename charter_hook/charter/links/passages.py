"""Pick the text of an entry in which to look for links, leaving out code, alternatives and unticked tasks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from charter_hook.charter.links.clauses import is_clause
from charter_hook.charter.links.mentions import content
from charter_hook.charter.model import Block, Entry, Field, Form, Kind
from charter_hook.charter.parts.own_status import status_fields
from charter_hook.charter.text import inline
from charter_hook.charter.text.vocabulary import has, label_words, phrases
from charter_hook.charter.text.words import GLANCE, Words, words

_CODE_SPAN = re.compile(r"`([^`\n]+)`(?=(\s[a-z])?)")


class LinkText(NamedTuple):
    field: Field
    text: str
    formal: bool = False  # see `claims_in`
    only_points: bool = False  # it is about a table row or a part, so it can amend an entry but not end it
    heading: str = ""  # the heading above the field, if the field also has its own label


def passages(entry: Entry) -> Iterator[LinkText]:
    stated, fields = status_fields(entry), [*entry.status_notes, *entry.fields]
    # A label or a table straight under a heading is a field of its own.
    headings = ["", *("" if field.blocks else field.label for field in fields)]
    for heading, field in zip(headings, fields, strict=False):
        if field.kind is Kind.ALTERNATIVES or (field.kind is Kind.STATUS and not any(field is f for f in stated)):
            continue
        if phrases("section.rejected").exactly(words(field.label[:GLANCE])):
            continue  # under "Non-goals", "Replacing D-1" is what the entry does not do
        blocks = [block for block in field.blocks if block.form is not Form.CODE and not _is_still_to_do(block)]
        for table in (block for block in blocks if block.form is Form.TABLE):
            yield from _in_table(field, table)
        blocks = [block for block in blocks if block.form is not Form.TABLE]
        if field.kind not in (Kind.LINK, Kind.STATUS):
            if verb := _verb_of_heading(field.label):
                yield from (LinkText(field, f"{verb} {block.text}") for block in blocks if block.marker)
            elif verb := _verb_of_heading(heading):
                yield from (LinkText(field, f"{verb} {block.text}", only_points=True) for block in blocks[:1])
        if blocks:
            yield _spelled_out(field, blocks)._replace(heading=heading)


def _is_still_to_do(block: Block) -> bool:
    return block.text.startswith(("[ ]", "☐")) and not any(tick in block.text for tick in ("[x]", "[X]", "☑", "☒"))


def _spelled_out(field: Field, blocks: list[Block]) -> LinkText:
    """Join a field's label and text into a sentence, so that "Supersedes:" and "D-1" read "Supersedes D-1"."""
    text = (", " if field.kind is Kind.LINK else "\n\n").join(block.text for block in blocks)
    formal = field.kind in (Kind.STATUS, Kind.LINK)
    text = text if formal else _CODE_SPAN.sub(_unless_example, text)
    label = label_words(field.label) if field.kind in (Kind.LINK, Kind.AMENDMENT) else ()
    if not has("link", label):
        return LinkText(field, text, formal)
    name, _, aside = field.label.partition("(")
    if field.kind is Kind.LINK and aside and has("link", label_words(name)):
        is_limited = any(word.isalpha() for word in content(words(aside)))
        return LinkText(field, f"{' '.join(label_words(name))} {text}", formal, only_points=is_limited)
    return LinkText(field, f"{field.label if ' ' in field.label else ' '.join(label)} {text}", formal)


def _unless_example(span: re.Match[str]) -> str:
    """Blank out a code span that only shows the syntax of a link, as in "add a `superseded by D-2` line"."""
    return "example" if span[2] and " " in span[1] and has("link", words(span[1])) else span[0]


def _verb_of_heading(heading: str) -> str:
    """Return the link verb in a heading such as "What this reverses", which applies to the ids listed under it."""
    said = words(heading[:GLANCE])
    if len(verbs := phrases("link").find(said)) != 1 or content(phrases("grammar.what").without(said)):
        return ""
    relation, start, end = verbs[0]
    if relation.endswith("_by") and has("grammar.self", said[end:]):
        return "supersedes" if relation == "superseded_by" else "amends"
    # A bare participle, as in "Superseded" or "Amended", does not say by whom.
    is_active = not relation.endswith("_by") and not has("status", said[start:end])
    return " ".join(said[start:end]) if is_active else ""


def _in_table(field: Field, table: Block) -> Iterator[LinkText]:
    """Yield a table's text to search for links. A verb in a header, such as "Replaces", applies to its column."""
    header, *rows = table.rows
    yield LinkText(field, "\n\n".join(" ".join(row.cells) for row in table.rows))
    verbs = [_verb_of_heading(cell) for cell in header.cells]
    if not any(verbs):
        verbs = [_verb_of_heading(field.label)]
    cells = (f"{verb} {cell}" for row in rows for verb, cell in zip(verbs, row.cells, strict=False) if verb)
    yield LinkText(field, "\n\n".join(cells), only_points=True)


def is_note_on_a_part(passage: LinkText, entry: Entry) -> bool:
    """Tell whether a "Superseded by D-2" note applies only to the section, row or struck words next to it."""
    field = passage.field
    if field.kind is Kind.STATUS:
        return False
    if is_clause(field.label) or is_clause(passage.heading):
        return True
    notes = [(block, lead) for block in field.blocks if (lead := _before_successor(block)) is not None]
    if not notes or any(end - start > 1 for _, lead in notes for _, start, end in phrases("grammar.self").find(lead)):
        return False  # "This record is superseded by D-2"
    last, lead = notes[-1]
    later = (other.kind for other in entry.fields if other.line > field.line)
    if field.kind is Kind.AMENDMENT and content(lead, statuses=True) and Kind.AMENDMENT in later:
        return True  # it closes one of several updates: "The gate was added. Retired by D-2."
    others = [block for block in field.blocks if block is not last and inline.visible_runs(block.text)]
    if others and inline.is_struck(last.text):
        return True
    is_topic = field.kind is Kind.OTHER and content(words((field.label or passage.heading)[:GLANCE]), statuses=True)
    # A note that was added at the end of the record falls under its last heading, whatever that is.
    is_appended = field is entry.fields[-1] and last is field.blocks[-1]
    is_row = last.line == field.line
    return bool(is_topic and (others or is_row) and not is_appended)


def _before_successor(block: Block) -> Words | None:
    said = words(block.text)
    verbs = phrases("link").find(said)
    return next(
        (said[:at] for relation, at, _ in verbs if relation == "superseded_by" or said[at] == "superseded"), None
    )
