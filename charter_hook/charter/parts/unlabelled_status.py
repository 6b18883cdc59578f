"""Find statuses without a "Status:" label: in a title, at the end of a bullet, or alone under a heading."""

from __future__ import annotations

import re
from collections.abc import Sequence

from charter_hook.charter.model import Block, Form, Status
from charter_hook.charter.parts.status import Statuses, after_version
from charter_hook.charter.text import inline
from charter_hook.charter.text.dates import undated
from charter_hook.charter.text.inline import undecorated
from charter_hook.charter.text.vocabulary import any_of, has, phrases
from charter_hook.charter.text.words import GLANCE, OPENING, Words, words

_BANNER = re.compile(
    r"[^\n:：]{1,60}?(?:\.[*_]*\s+|$|(?<=[*_`])(?:\n| [—–-] )|:\** (?=[Ss]ee )|(?<=\d\*\*)(?::| (?=\())|(?<=\d):\*\* )"
)
_CLOSING = re.compile(r"\s[*_]*[(\[]([^][()]{1,40})[)\]][*_.]*$|(?:\s[—–-]|(?<=\.))\s[*_]*([^.*_—–]{1,40})[*_.]*$")
_STATUS_LABEL = re.compile(rf"(?i)^\W*{any_of('spelling.status')}\s*:")
_RELEASE_NUMBER = re.compile(r"v?\d+")
_CROSSES = "❌✗✖"
_ID_WITHIN = 3  # words after a verb in which a number makes a link: "replaces the ADR 7"
_LIMIT_WITHIN = 4  # words after a banner in which "only" or "partly" still limits it


def is_note(text: str, statuses: Statuses) -> bool:
    """Tell whether words such as "(rejected)" or "replaces D-2" give a status, unlike the title "Rejected orders"."""
    text = after_version(_STATUS_LABEL.sub("", undecorated(text)))
    first = re.split(r"[(（/;,:·—–]", text, maxsplit=1)[0]
    bare = phrases("grammar.extent").without(words(undated(inline.unlinked(first[:GLANCE]))))
    link = phrases("link").at(bare)
    if link and any(char.isdigit() for word in bare[link[1] :][:_ID_WITHIN] for char in word):
        return True
    if not (said := statuses.opening(first)):
        return False
    if said[0].status is Status.SUPERSEDED and link and link[0] == "superseded_by":
        return True
    is_put_off = said[0].status in (Status.REJECTED, Status.PROPOSED) and _names_a_release(said[1])
    return is_put_off or not phrases("grammar.filler").without(said[1])


def _names_a_release(rest: Words) -> bool:
    """Tell whether a status is followed by a release, as in "deferred to phase 2" but not "rejected for guests"."""
    if not (until := phrases("grammar.until").at(rest)) or not (when := rest[until[1] :]):
        return False
    return all(map(_RELEASE_NUMBER.fullmatch, phrases("grammar.release").without(when)))


def rejection_cross(text: str, id_: str, *, at_end: bool) -> list[str]:
    """Return ["❌"] if a cross marks the entry as rejected, as in "❌ D-4 Cash". In "D-4 ❌ No ORM" it does not."""
    edges = text[:GLANCE].partition(id_)[0] + (text.rstrip("\ufe0f ")[-1:] if at_end else "") if id_ else ""
    return ["❌"] if any(cross in edges for cross in _CROSSES) else []


def closing_note(text: str, statuses: Statuses) -> list[str]:
    """Return the status at the end of a bullet, as in "Take cash (rejected)" or "Take cash. **Rejected.**"."""
    if not (match := _CLOSING.search(text, max(len(text) - OPENING, 0))):
        return []
    note, statement = match[1] or match[2], text[: match.start()].rstrip("*")
    said = statuses.opening(note)
    names_successor = said and phrases("grammar.by").at(said[1]) and note[-1].isdigit()
    if not said or (said[1] and not names_successor):
        return []
    # In "Use v2, not v1 (deprecated)" and "We tried floats. Rejected.", it is said of something else.
    statement = statement.removesuffix(".")
    has_parts = re.search(r"[,;:]|\. | over ", statement) or has("grammar.and", words(statement))
    is_plain_sentence = match[2] and not re.match(r"\s(?:[*_]|[—–-] )", match[0])
    return [] if has_parts or is_plain_sentence or has("grammar.negation", words(statement)) else [note]


def take_banner(blocks: Sequence[Block], statuses: Statuses) -> tuple[list[str], list[Block]]:
    """Split a lone "Rejected" or "This ADR is deprecated." right under a heading from the blocks that follow it."""
    first = blocks[0] if blocks else None
    match = _BANNER.match(first.text) if first and first.form is Form.TEXT and not first.depth else None
    if not first or not match or not statuses.is_alone(match[0]):
        return [], list(blocks)
    rest = first.text[match.end() :]
    labels_a_list = not rest and len(blocks) > 1 and blocks[1].marker and has("field", words(match[0]))
    is_limited = has("grammar.extent", words(rest[:OPENING])[:_LIMIT_WITHIN])
    if labels_a_list or is_limited or has("field.decision", words(match[0])[-1:]):
        return [], list(blocks)
    status = " ".join(phrases("grammar.self").without(words(undated(match[0]))))
    return [status], [*([first._replace(text=rest)] if rest else []), *blocks[1:]]
