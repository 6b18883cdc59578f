"""Find the entries that follow a verb such as "supersedes", and whether words such as "for invoices" limit each."""

from __future__ import annotations

import re
from typing import NamedTuple

from charter_hook.charter.links.mentions import (
    MARK,
    NESTING,
    REACH,
    SIGNS,
    WINDOW,
    Sentence,
    content,
    first_of,
    is_joiner,
)
from charter_hook.charter.links.references import MOST_RIVALS, Reference
from charter_hook.charter.model import Entry
from charter_hook.charter.text.vocabulary import has, phrases
from charter_hook.charter.text.words import GLANCE, Words, words

_CLAUSE_ID = re.compile(r"d\d{1,2}")
_ENDS_LIST = frozenset(";)")
_OPENS_ASIDE = frozenset(":(—–")
_DASHES = frozenset(":—–")
_PAUSES = frozenset(",:—–")

# Distances, in tokens: a word, a sign or a reference.
_NEXT_WITHIN = 4  # from "and" to a reference that goes on with the list
_SECTION_WITHIN = 5  # from a reference to a word that names a section of it
# Counts of the words that say something: see `content`.
_SUCCESSOR_WORDS = 4  # may describe a successor: "replaced by the new billing queue of D-9"
_PART_WORDS = 4  # may name a part of an entry: "the limit on failed attempts"
_DATE_GAP = 2  # may stand between a verb and an entry that is named by its date
_TITLE_SHARE = 2 / 3  # of the words after a reference: with this many from its title, they only repeat it


class Targets(NamedTuple):
    sentence: Sentence
    entry: Entry  # the one that is speaking
    passive: bool
    formal: bool

    def between(self, start: int, stop: int) -> list[tuple[Reference, bool]]:
        """Return each entry named between two positions, with False if words such as "for invoices" limit its link."""
        tokens = self.sentence.tokens
        found: list[tuple[Reference, bool, bool]] = []
        gap: Words = ()
        at, plainly, limits_all = start, True, False
        while at < stop:
            if not (reference := self.sentence.references.get(at)):
                closes_aside = tokens[at] == ")" and gap[:1] == ("(",)  # "Supersedes (in part) D-1"
                if (
                    (tokens[at] in _ENDS_LIST and not closes_aside)
                    or len(gap) >= REACH
                    or (found and tokens[at] in _OPENS_ASIDE)
                ):
                    break
                gap, at = (*gap, tokens[at]), at + 1
                continue
            if not _reaches(gap, reference, is_first=not found):
                break
            at, qualifier = self._qualifier(at + 1, stop, reference)
            if len(qualifier) == 1 and has("grammar.negation", qualifier):
                return []  # "ersetzt D-1 nicht"
            plainly = (plainly or not found) and len(content(gap)) <= (_SUCCESSOR_WORDS if self.passive else 0)
            limited = self._limits(qualifier)
            if not self.passive and _may_name_a_part(qualifier):
                reference = reference._replace(glossed=True)
            if self.entry not in reference.entries:
                found.append((reference, plainly and not limited, has("grammar.entirety", qualifier)))
            # "D-1 and D-2 for mobile only" limits both, unless it says "D-1 entirely".
            limits_all = limited and "(" not in qualifier
            # The number in "D-1 — merged into phases 3 and 4" belongs to the remark.
            following = self.sentence.references.get(at)
            gap = content(qualifier[-1:]) if following and following.loose else ()
        return [(reference, plain and (entire or not limits_all)) for reference, plain, entire in found]

    def _qualifier(self, start: int, stop: int, reference: Reference) -> tuple[int, Words]:
        """Return the end and the words of the phrase after a reference, or no words if they only repeat its title."""
        tokens, at, depth = self.sentence.tokens, start, 0
        while at < min(stop, start + WINDOW):
            token = tokens[at]
            depth += NESTING.get(token, 0)
            leads_to_next = is_joiner(token) and MARK in tokens[at : at + _NEXT_WITHIN]
            if depth < 0 or (depth == 0 and (token in (";", MARK) or leads_to_next)):
                break
            at += 1
        qualifier = tokens[start:at]
        said = content(qualifier)
        title = {word for entry in reference.entries[:MOST_RIVALS] for word in words(entry.title[:GLANCE])}
        repeats_title = said and sum(word in title for word in said) / len(said) >= _TITLE_SHARE
        return at, () if repeats_title and "'s" not in qualifier else qualifier

    def _limits(self, qualifier: Words) -> bool:
        if has("grammar.extent", qualifier) or "'s" in qualifier[:1] or "§" in qualifier:
            return True
        if has("grammar.respect", qualifier[:_SECTION_WITHIN]):
            return True
        if not self.passive and _narrows_after_pause(qualifier):
            return True
        if not qualifier or phrases("grammar.onward").at(qualifier) or qualifier[0] in _PAUSES:
            return has("grammar.survival", qualifier) and not self.formal
        if self.passive and qualifier[0] == "(":
            return False
        return bool(content(qualifier[: first_of(qualifier, _PAUSES)]))


def _narrows_after_pause(qualifier: Words) -> bool:
    """Tell whether words after a comma or colon still limit a link, as in "Supersedes D-1, where they conflict"."""
    if has("grammar.section", qualifier[:_SECTION_WITHIN]) or _CLAUSE_ID.fullmatch("".join(qualifier[1:2])):
        return True
    rest = phrases("grammar.entirety").without(qualifier[1:])
    says_where = qualifier[:1] == (",",) and phrases("grammar.scope").at(rest) and content(rest[1:])
    return bool(phrases("grammar.narrowing").at(rest) or (says_where and not has("grammar.excuse", rest)))


def _may_name_a_part(qualifier: Words) -> bool:
    """Tell whether the words after an id may name one part of it, as in "Supersedes D-3 — the retry rule"."""
    if not qualifier or qualifier[0] not in _DASHES or not phrases("grammar.article").at(qualifier, 1):
        return False
    phrase = qualifier[1 : 1 + first_of(qualifier[1:], SIGNS)]
    is_statement = has("grammar.verb", phrase) or len(content(phrase)) > _PART_WORDS
    return bool(content(phrase)) and not is_statement and not has("grammar.entirety", qualifier)


def _reaches(gap: Words, reference: Reference, *, is_first: bool) -> bool:
    """Tell whether a verb still applies to a reference after the words in `gap`. It does not after "but not"."""
    between = content(gap)
    if has("grammar.negation", gap) or (not is_first and has("grammar.apart", gap)):
        return False
    if reference.is_date:
        return len(between) <= _DATE_GAP and not has("grammar.scope", gap[-1:])  # "on 2025-03-01" says when
    return not (reference.loose and between)
