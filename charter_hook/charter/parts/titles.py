"""Fill in an entry's title, id and date from its fields, where its heading does not give them."""

from __future__ import annotations

import re
from dataclasses import replace

from charter_hook.charter.model import BOOKKEEPING, EXPLANATION, Entry, Field, Form, Kind
from charter_hook.charter.text import inline
from charter_hook.charter.text.dates import first_date
from charter_hook.charter.text.sentences import sentences
from charter_hook.charter.text.vocabulary import phrases
from charter_hook.charter.text.words import PASSAGE, words

_ENDS_LEAD = re.compile(r"[ \t]*(?:$|\n\s*[^a-z\s]|[.:：(—–·]|- )")
_LONGEST_ID = 80  # characters; a longer "Key" or "Number" is prose
_TITLE_LINE = 250  # characters; a sentence this long is a paragraph, and no title


def settle_title(entry: Entry) -> None:
    for field in entry.fields:
        value = inline.plain(field.text[:PASSAGE])
        if field.kind is Kind.ID and not entry.written_id and 0 < len(value) <= _LONGEST_ID and "\n" not in field.text:
            entry.written_id = value.strip("`#")
        elif field.kind is Kind.DATE and not entry.date:
            entry.date = first_date(value)
        elif field.kind is Kind.TITLE and not entry.heading and len(field.blocks) == 1:
            entry.heading = inline.unbold(field.text)
        elif field.kind is Kind.TITLE and entry.heading not in value:
            field.kind = Kind.OTHER  # a "Question" beside the title is part of the decision
    if not entry.heading:
        _lift_opening_line(entry)
    if entry.heading:
        entry.title = inline.plain(entry.heading) or inline.plain(entry.heading.replace("~~", ""))
        return
    opening = statement(entry)
    lead = inline.bold_lead(opening)
    if lead and entry.status_notes and phrases("link.superseded_by").at(words(lead[0])) and words(lead[1]):
        opening, lead = lead[1].strip(" *"), None  # "~~Old~~ **Superseded by D-9.** The second half stands."
    if lead and (lead[0][-1] in ".!?。:：" or _ENDS_LEAD.match(lead[1])):
        entry.title = inline.plain(lead[0]).rstrip(":： ")
    else:
        entry.title, entry.titled = inline.plain(next(sentences(opening), "")), False


def _lift_opening_line(entry: Entry) -> None:
    """Use an entry's first line as its title, if that is one short sentence and a "Decision" field follows."""
    first = entry.fields[0] if entry.fields else None
    if first and first.kind is Kind.BODY and len(first.blocks) == 1 and first.blocks[0].form is Form.TEXT:
        is_line = len(first.text) < _TITLE_LINE and len(list(sentences(first.text))) == 1
        if is_line and any(field.kind is Kind.DECISION for field in entry.fields):
            entry.heading = inline.joined(inline.unbold(first.text))
            entry.fields[0] = replace(first, kind=Kind.TITLE)


def stating_field(entry: Entry) -> Field | None:
    """Return the field that says what was decided: "Decision" or the unlabelled text, or else the next best."""
    texts = [f for f in entry.fields if f.blocks and f.blocks[0].form is Form.TEXT and inline.visible_runs(f.text)]
    binding = [field for field in texts if field.kind not in BOOKKEEPING and field.kind not in EXPLANATION]
    stating = [field for field in binding if field.kind in (Kind.DECISION, Kind.BODY)]
    return next(iter(stating or binding or ([] if entry.heading else texts)), None)


def statement(entry: Entry) -> str:
    """Return the first paragraph of what an entry decided, on one line and without struck text."""
    field = stating_field(entry)
    runs = [run for block in field.blocks for run in inline.visible_runs(block.text)] if field else []
    return inline.joined(runs[0]).lstrip("—–-:;, ") if runs else ""
