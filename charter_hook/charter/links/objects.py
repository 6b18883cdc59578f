"""The entries that a verb such as "supersedes" names, and whether any words limit it to a part of them."""

from __future__ import annotations

from typing import NamedTuple

from charter_hook.charter.links.citing import MARK, REACH, WINDOW, Sentence, content, first_of, is_joiner
from charter_hook.charter.links.references import Reference
from charter_hook.charter.model import Entry
from charter_hook.charter.text.vocabulary import has, phrases
from charter_hook.charter.text.words import Words, words

_ENDS_LIST = frozenset(";)")
_OPENS_ASIDE = frozenset(":(—–")
_PAUSES = frozenset(",:—–")


class Objects(NamedTuple):
    sentence: Sentence
    entry: Entry  # the one that is speaking
    passive: bool
    formal: bool

    def between(self, start: int, stop: int) -> list[tuple[Reference, bool]]:
        """Each entry named in the span, with whether it is named plainly."""
        tokens = self.sentence.tokens
        found: list[tuple[Reference, bool, bool]] = []
        gap: Words = ()
        at, plainly, limits_all = start, True, False
        while at < stop:
            if not (reference := self.sentence.references.get(at)):
                if tokens[at] in _ENDS_LIST or len(gap) >= REACH or (found and tokens[at] in _OPENS_ASIDE):
                    break
                gap, at = (*gap, tokens[at]), at + 1
                continue
            if not _reaches(gap, reference, is_first=not found):
                break
            at, qualifier = self._qualifier(at + 1, stop, reference)
            if len(qualifier) == 1 and has("grammar.negation", qualifier):
                return []  # "ersetzt D-1 nicht"
            plainly = (plainly or not found) and len(content(gap)) <= (4 if self.passive else 0)
            limited = self._limits(qualifier)
            if self.entry not in reference.entries:
                found.append((reference, plainly and not limited, has("grammar.entirety", qualifier)))
            # "D-1 and D-2 for mobile only" limits both, unless it says "D-1 entirely".
            limits_all = limited and "(" not in qualifier
            gap = ()
        return [(reference, plain and (entire or not limits_all)) for reference, plain, entire in found]

    def _qualifier(self, start: int, stop: int, reference: Reference) -> tuple[int, Words]:
        """Where the words that follow a reference end, and those words, unless they only repeat its title."""
        tokens, at, depth = self.sentence.tokens, start, 0
        while at < min(stop, start + WINDOW):
            token = tokens[at]
            depth += (token == "(") - (token == ")")
            leads_to_next = is_joiner(token) and MARK in tokens[at : at + 4]
            if depth < 0 or (depth == 0 and (token in (";", MARK) or leads_to_next)):
                break
            at += 1
        qualifier = tokens[start:at]
        said = content(qualifier)
        title = {word for entry in reference.entries[:5] for word in words(entry.title[:300])}
        repeats_title = said and sum(word in title for word in said) * 3 >= len(said) * 2
        return at, () if repeats_title and "'s" not in qualifier else qualifier

    def _limits(self, qualifier: Words) -> bool:
        if has("grammar.extent", qualifier) or "'s" in qualifier[:1] or "§" in qualifier:
            return True
        if not qualifier or phrases("grammar.onward").at(qualifier) or qualifier[0] in _PAUSES:
            return has("grammar.survival", qualifier) and not self.formal
        if self.passive and qualifier[0] == "(":
            return False
        return bool(content(qualifier[: first_of(qualifier, _PAUSES)]))


def _reaches(gap: Words, reference: Reference, *, is_first: bool) -> bool:
    """Whether the verb still governs a reference that comes after these words."""
    between = content(gap)
    if has("grammar.negation", gap) or (not is_first and (len(between) > 3 or has("grammar.apart", gap))):
        return False
    is_date = len(reference.written) == len("2025-03-01")
    return not (reference.loose and between) or (is_date and len(between) < 3)
