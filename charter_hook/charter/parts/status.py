"""Map a log's status wording, such as "Won't do" or "✅", to accepted, rejected, proposed or superseded."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from charter_hook.charter.model import Status
from charter_hook.charter.text import inline
from charter_hook.charter.text.dates import first_date, undated
from charter_hook.charter.text.inline import undecorated
from charter_hook.charter.text.vocabulary import Phrases, any_of, has, listed, phrases
from charter_hook.charter.text.words import GLANCE, PASSAGE, Words, words

_EMOJI = {
    **dict.fromkeys("✅✔☑✓🟢👍🔒", Status.ACCEPTED),
    **dict.fromkeys("❌✖✗🚫⛔👎", Status.REJECTED),
    **dict.fromkeys("🚧⏳🤔💡❓🟡📝", Status.PROPOSED),
    **dict.fromkeys("🗑🪦⚰", Status.SUPERSEDED),
}
_SHORTCODES = {":white_check_mark:": "✅", ":heavy_check_mark:": "✔", ":x:": "❌", ":construction:": "🚧"}
CLAUSE = re.compile(r"[;,.\n(—–·|/→]| - |->")
_SENTENCE_END = re.compile(r"[;\n→]|->|\.(?!\w)")
_WRAP = re.compile(r"(?<!\n)\n(?=[*_`(]*[^\W\dA-ZÀ-ÞА-Я_])|(?<= by)\n(?!\n)")
_ASIDE_BEFORE_BY = re.compile(r"\W*\w+[*_ ]*\(([^()]{1,80})\)[*_ ]*by\b")
_VERSION = re.compile(r"(?i)^[*_ ]*v\d[\d.]* ?[,;:·—–] ")
_CHECKBOX = re.compile(r"\[[ xX]\]|[☐☒]")
_STAGES = (Status.PROPOSED, Status.ACCEPTED, Status.REJECTED, Status.SUPERSEDED)
_PART = re.compile(rf"[/&(,:;—–·]| - | {any_of('spelling.and')} ")
_SHORTCODE = re.compile(r":[a-z_]+:")
_TICKED = re.compile(r"(?:\[[xX]\]|[☑☒])\s*([^[\n☐☑☒]+)")
_STATUS_WITHIN = 6  # words; a status word that comes later in its clause is about something else
_EXTENT_WITHIN = 2  # words after a status in which "in part" limits it
_LINK_WITHIN = 3  # words in which a link's verb can stand for a status
_AGENT_LINK_WITHIN = 8  # the same where the newer entry comes before the verb, as in German and Chinese
_LIMITING_CLAUSES = 2  # the status and the clause after it; later ones tell the story
_LIMIT_WORDS = 8  # a longer clause that ends in "only" is an explanation, and no limit


class StatedStatus(NamedTuple):
    status: Status
    word: str
    partly: bool = False


class Statuses:
    """Interpret status text. `own` holds the words from the user's `statuses` setting, which take priority."""

    def __init__(self, own: Mapping[str, str]) -> None:
        self._own = Phrases(own.items())
        # A log repeats a few wordings throughout.
        self.read, self.opening = lru_cache(maxsize=256)(self._read), lru_cache(maxsize=256)(self._opening)
        self._own_signs = {sign: meaning for sign, meaning in own.items() if not words(sign)}
        self._headings = _heading_phrases(tuple(own.items()))

    def _read(self, text: str) -> StatedStatus | None:
        """Return the status that a field's text gives, or None if its first words are no known status."""
        written = inline.unlinked(text[:PASSAGE])
        if inline.is_struck(written) and not inline.visible_runs(written):
            struck = self.opening(written)
            return StatedStatus(Status.SUPERSEDED, "") if struck and struck[0].status is Status.ACCEPTED else None
        text = _SHORTCODE.sub(lambda code: _SHORTCODES.get(code[0], " "), undated(bare(text)))
        text = self._chosen(text) or text
        by_sentence = [_clauses(part) for part in _SENTENCE_END.split(text)]
        if not (clauses := [clause for sentence in by_sentence for clause in sentence]):
            return self._of_sign(text)
        reading = self._in_clause(clauses[0])
        if not reading:
            # "✅ Good to go" is in force, but "❌ Not started" may be too.
            sign = self._of_sign(text.lstrip("*_ ")[:1])
            return sign if sign and sign.status is Status.ACCEPTED else None
        if reading.status is Status.SUPERSEDED:
            return self._reading(reading.status, words(reading.word), partly=_is_limited(clauses, text))
        for clause in [clause for sentence in by_sentence for clause in self._about_entry(sentence)][1:]:
            if (later := self._alone(clause)) and _follows(later, reading, written, clause):
                reading = later
        return reading

    def _of_sign(self, text: str) -> StatedStatus | None:
        signs = {**_EMOJI, **self._own_signs}
        return next((StatedStatus(Status(signs[sign]), sign) for sign in signs if sign in text), None)

    def _chosen(self, text: str) -> str:
        """Pick the current status from a list of them: the ticked box, a history table's latest, or the one in bold."""
        if _CHECKBOX.search(text.partition("\n")[0]):
            return next((item for item in reversed(_TICKED.findall(text)) if self.opening(item)), "")
        if " | " not in text and " / " not in text:
            return ""
        header, *rows = (row.split(" | ") for row in text.partition("\n\n")[0].split("\n"))
        column = next((n for n, name in enumerate(header) if phrases("field.status").exactly(words(name))), None)
        if column is not None and rows:
            cells = [row[column] for row in rows if column < len(row) and self.opening(row[column])]
            # The newest row may be the first or the last, and a proposal is always the oldest.
            return max(cells, key=self._stage, default="")
        choices = re.split(" [|/] ", text)
        bold = [choice for choice in choices if choice.startswith("**") and choice.endswith("**")]
        return bold[0] if len(bold) == 1 and all(map(self.is_alone, choices)) else ""

    def _stage(self, text: str) -> int:
        said = self.opening(text)
        return _STAGES.index(said[0].status) if said else 0

    def _about_entry(self, sentence: Sequence[Words]) -> Iterator[Words]:
        """Yield a status's clauses until one names something else, as in "Builds on ADR-1, now deprecated"."""
        for clause in sentence:
            yield clause
            names_record = any(has("id.prefix", (word,)) and number.isdigit() for word, number in pairwise(clause))
            if names_record or (_rest(clause) and not self.opening(" ".join(_rest(clause)))):
                return

    def is_alone(self, text: str) -> bool:
        """Tell whether a text says only a status, as "2025-03-01 · Rejected" and "This ADR is obsolete" do."""
        return self._alone(phrases("grammar.self").without(words(undated(text)))) is not None

    def _opening(self, text: str) -> tuple[StatedStatus, Words] | None:
        """Return the status that a text starts with, and the words after it. Return None if there is none."""
        sequence = _after_attempt(words(undated(inline.unlinked(undecorated(text[:GLANCE])))))
        extent = phrases("grammar.extent").at(sequence)
        start = extent[1] if extent else 0
        hit = self._own.at(sequence, start) or phrases("status").at(sequence, start)
        if not hit:
            return None
        return self._reading(hit[0], sequence[start : hit[1]], bool(extent)), sequence[hit[1] :]

    def of_section(self, heading: str) -> Status | None:
        """Return the status that a heading such as "Rejected options" gives the entries under it."""
        parts = [p for p in _PART.split(inline.plain(heading[:GLANCE])) if phrases("heading.filler").without(words(p))]
        status = self._of_part(parts[0]) if parts else None
        # "Deferred: not built" is a refusal, but "Deferred or rejected" may be either.
        explains = status is Status.PROPOSED and any(has("section.rejected", words(part)) for part in parts[1:])
        return Status.REJECTED if explains and not re.search("[/&]| and ", heading) else status

    def _of_part(self, part: str) -> Status | None:
        sequence = tuple(word for word in words(undated(part)) if not word.isdigit())
        found = self._headings.find(sequence)
        if not found or phrases("heading.filler").without(self._headings.without(sequence)):
            return None
        meanings = [Status(meaning) for meaning, _, _ in found]
        # "Resolved questions" are decided and "rejected proposals" rejected: "proposed" gives way.
        return next((meaning for meaning in meanings if meaning is not Status.PROPOSED), Status.PROPOSED)

    def _in_clause(self, clause: Words) -> StatedStatus | None:
        clause = _after_attempt(clause)
        for table in (self._own, phrases("status"), phrases("field_status")):
            for meaning, start, end in table.find(clause[:_STATUS_WITHIN]):
                before = clause[:start]
                if has("grammar.negation", before) or has("grammar.doubt", before) or has("grammar.pending", before):
                    # "Not yet ratified" and "to be approved" are undecided. "To be replaced" is not.
                    is_awaited = meaning != Status.REJECTED and meaning != Status.SUPERSEDED
                    is_awaited = is_awaited and (has("grammar.pending", clause) or not has("prose.binding", before))
                    return StatedStatus(Status.PROPOSED, " ".join(clause[:end])) if is_awaited else None
                if table is not self._own and _describes_things(clause[start:end], clause[end:]):
                    return None
                partly = has("grammar.extent", (*before, *clause[end : end + _EXTENT_WITHIN]))
                # "Peer range superseded" speaks of a part of the entry.
                subject = _rest(phrases("grammar.self").without(before) if is_final(clause[end:]) else before)
                partly = partly or bool(subject and not has("grammar.agent", clause))
                return self._reading(meaning, clause[start:end], partly)
        # A link alone, such as "Amended by D-2", leaves the outcome to the links.
        opening = clause[:_LINK_WITHIN]
        if has("grammar.agent", opening):
            opening = clause[:_AGENT_LINK_WITHIN]
        whole = phrases("grammar.extent").without(clause)
        is_partial = whole != clause and has("grammar.by", whole[1:2])  # "softened in part by", with any verb
        is_link = is_partial or has("link", opening) or has("link", whole[:_LINK_WITHIN])
        return StatedStatus(Status.ACCEPTED, clause[0]) if is_link else None

    def _alone(self, clause: Words) -> StatedStatus | None:
        if has("grammar.other", clause):
            return None
        sequence = phrases("grammar.and").without(_rest(clause))
        meaning = self._own.exactly(sequence) or phrases("status").exactly(sequence)
        return self._reading(meaning, sequence, partly=False) if meaning else None

    @staticmethod
    def _reading(meaning: str, said: Words, partly: bool) -> StatedStatus:
        if partly and meaning in (Status.SUPERSEDED, Status.REJECTED):
            return StatedStatus(Status.ACCEPTED, " ".join(said), partly=True)
        return StatedStatus(Status(meaning), " ".join(said))


@lru_cache(maxsize=16)  # the charters of a monorepo share them
def _heading_phrases(own: tuple[tuple[str, str], ...]) -> Phrases:
    return Phrases([*own, *listed("section"), *listed("status")])


def bare(text: str) -> str:
    """Reduce a status field to plain words, without links, badges, struck text, line wraps or a "Status:" label."""
    text = inline.unlinked(undecorated(inline.unstruck(text[:PASSAGE])))
    label, colon, value = text.partition(":")
    text = value if colon and phrases("field.status").exactly(words(label)) else text
    return _WRAP.sub(" ", after_version(text))


def after_version(text: str) -> str:
    """Remove a leading release number: "v1.2, rejected" becomes "rejected"."""
    return _VERSION.sub("", text)


def is_final(after: Words) -> bool:
    """Tell from the next words whether "replaced" is a status ("replaced by D-2") or not ("replaced the queue")."""
    return not after or any(phrases(f"grammar.{name}").at(after) for name in ("by", "onward", "entirety"))


def _describes_things(status: Words, after: Words) -> bool:
    """Tell whether a status word describes something other than the entry, as in "deprecated endpoints answer 410"."""
    if len(after) <= 1 or not phrases("grammar.describing").exactly(status) or is_final(after):
        return False
    if not _rest(after[:1]) or any(has(name, after[:1]) for name in ("grammar.no_plural", "grammar.self")):
        return False
    return after[0].endswith("s") or has("grammar.verb", after[1:2])


def _clauses(text: str) -> list[Words]:
    return [found for clause in CLAUSE.split(text) if (found := words(clause))]


def _after_attempt(sequence: Words) -> Words:
    """Drop the "tried and" from a status such as "tried and reverted", leaving the word that counts."""
    attempt = phrases("grammar.attempt").at(sequence)
    return sequence[attempt[1] :] if attempt and phrases("status").at(sequence, attempt[1]) else sequence


def _rest(sequence: Words) -> Words:
    return phrases("grammar.filler").without(phrases("grammar.entirety").without(sequence))


def _is_limited(clauses: Sequence[Words], text: str) -> bool:
    """Tell whether a superseded status is only partial, as in "Superseded by D-2 for invoices" or "(rounding only)"."""
    if _names_a_respect(clauses[0]) or (
        (aside := _ASIDE_BEFORE_BY.match(text)) and names_a_part(words(aside[1].replace("§", "section ")))
    ):
        return True
    for position, clause in enumerate(clauses[:_LIMITING_CLAUSES]):
        after_ids = tuple(word for before, word in pairwise(clause) if before.isdigit() and not position)
        limits = has("grammar.extent", (clause[0], clause[-1])) or has("grammar.reach", after_ids)
        if phrases("grammar.respect").at(clause) or (not position and _has_respect_after_id(clause)):
            return True
        if limits and len(clause) <= _LIMIT_WORDS and not has("grammar.excuse", clause):
            return True
    return False


def _has_respect_after_id(clause: Words) -> bool:
    return any(phrases("grammar.respect").at(clause, at) for at, word in enumerate(clause, 1) if word[-1].isdigit())


def _names_a_respect(clause: Words) -> bool:
    """Tell "Superseded in its layout by D-2", which is partial, from "Superseded in v2 by D-2", which says when."""
    if "by" not in clause or not has("grammar.scope", clause[1:2]):
        return False
    return names_a_part(clause[1 : clause.index("by")])


def names_a_part(between: Words) -> bool:
    """Tell whether the words between "superseded" and "by" name a part of the entry, rather than a time or reason."""
    if has("grammar.section", between) or has("grammar.item", between[:1]):
        return True
    respect = phrases("grammar.scope").without(_rest(between))
    is_time = has("prose.months", respect) or any(char.isdigit() for word in respect for char in word)
    return bool(respect) and not is_time and not has("grammar.excuse", respect)


def _follows(later: StatedStatus, earlier: StatedStatus, text: str, clause: Words) -> bool:
    """Tell whether a second status replaces the first, as in "Proposed → Accepted" but not "Proposed / Accepted"."""
    if later.status in (Status.PROPOSED, earlier.status):
        return False
    if "→" in text or "->" in text:
        return True
    if "|" in text or "/" in undated(text):
        return False
    settles_proposal = earlier.status is Status.PROPOSED and bool(first_date(text))
    is_next_step = later.status is Status.REJECTED or earlier.status is Status.PROPOSED
    is_next_step = is_next_step and has("grammar.afterwards", clause)
    return later.status is Status.SUPERSEDED or settles_proposal or is_next_step
