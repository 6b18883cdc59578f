"""What is kept of each entry, so that no command or event has to read its charter again."""

from __future__ import annotations

from typing import Any

from charter_hook.charter.model import Entry, Kind, Status
from charter_hook.charter.text.vocabulary import has
from charter_hook.charter.text.words import words
from charter_hook.lookup.match import SHORT_RULE
from charter_hook.summary.appearances import Appearances, Marks
from charter_hook.summary.escape import escaped, escaped_name
from charter_hook.summary.frame import MORE
from charter_hook.summary.page import Line
from charter_hook.summary.part import part_of

LONGEST_TITLE = 300  # characters


def card_of(ways: Appearances, marks: Marks) -> dict[str, Any]:
    """`text` is the rule as a summary quotes it, and is empty for a dead entry."""
    entry = ways.entry
    text = "" if entry.status is Status.SUPERSEDED else ways.quoted.text
    part, lacks_exceptions = part_of(entry, marks.restore) if len(text) > SHORT_RULE else (None, False)
    return {
        **entry.as_json(),
        "status": entry.status.value,
        "names": (entry.written_id, entry.aliases),
        "text": text,
        "part": ways.quoted._replace(passage=part).text if part else "",
        "lacks_exceptions": lacks_exceptions,
        "heading": _heading(entry, ways.quoted) if text else "",
    }


def changes_to(entry: Entry, marks: Marks) -> list[tuple[str, str]]:
    """The id of each entry that changed this one, and how, in words."""
    stated = (("replaced", entry.superseded_by), ("amended", entry.amended_by))
    return [(id_, f"{verb} by {id_}") for verb, ids in stated for id_ in ids] + marks.in_words()


def _heading(entry: Entry, quoted: Line) -> str:
    """The entry's line in a list of titles. A first sentence could pass for the whole rule, so it says if it isn't."""
    title = " ".join(entry.title.split())
    shown = title if len(title) <= LONGEST_TITLE else title[:LONGEST_TITLE].rpartition(" ")[0] or title[:LONGEST_TITLE]
    notes = {Status.REJECTED: ["[rejected]"], Status.PROPOSED: ["[proposal]"]}.get(entry.status, [])
    if shown != title or not entry.titled:
        rest = words(" ".join(quoted.passage.excerpts if quoted.passage else ()))[len(words(shown)) :]
        limited = has("prose.limit", rest) or any(field.kind is Kind.EXCEPTION for field in entry.fields)
        shown += " [… with conditions]" if limited else f" {MORE}" if rest else ""
    return " ".join(filter(None, (f"- {escaped_name(entry.id)}:", *notes, escaped(shown), quoted.marks)))
