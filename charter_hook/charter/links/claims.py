"""Find claims in a sentence that one entry replaces another, or changes a part of it.

Only the plain form, "[This] supersedes D-3", claims the whole entry. Any word that might limit it ("for invoices")
makes the claim partial, which leaves the older rule in force with a pointer to the newer.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from charter_hook.charter.links.mentions import (
    MARK,
    NESTING,
    REACH,
    SIGNS,
    WINDOW,
    Sentence,
    citing_sentences,
    content,
    first_of,
    is_joiner,
)
from charter_hook.charter.links.references import Directory, Reference, unescaped
from charter_hook.charter.links.targets import Targets
from charter_hook.charter.model import Entry
from charter_hook.charter.parts.status import names_a_part
from charter_hook.charter.text import inline
from charter_hook.charter.text.vocabulary import has, listed, phrases
from charter_hook.charter.text.words import Words, words

_SUPERSEDED_BY = re.compile(r"(?i)(?:^|\n\n)(?P<subject>[^\n.:]{0,40}?)super[sc]eded by (?P<name>[^\n;,(]{1,80})")
_CLAUSE_BREAKS = frozenset(";:—–")

# Distances, in tokens: a word, a sign or a reference.
_REMAINDER_WITHIN = 4  # from "the rest of" to the entry that lives on
_NEGATION_WITHIN = 4  # from "not" to the verb that it denies
_SUBJECT_WITHIN = 3  # from a reference to a verb that it is the subject of, even in a status
_SURVIVAL_WITHIN = 3  # from a semicolon to a "stands" that speaks of the same entry
_SELF_WITHIN = 2  # from a verb to the "this" that is its object
_DEAD_SENTENCE = 10  # the longest sentence that only says "D-1 is now obsolete"
# Counts of the words that say something: see `content`.
_FEWEST_NAME_WORDS = 2  # in the name of a successor; one is a placeholder, such as "TBD"
_OWN_SUBJECT = 6  # a subject with "we" or "this" and up to this many other words still means the whole entry


class Claim(NamedTuple):
    other: Reference
    other_is_newer: bool
    whole: bool
    spares: bool = False  # it says outright that a part of the older entry lives on
    if_rejected: bool = False  # it ends the other entry only if that is a rejection, where no rule can be lost
    formal: bool = False  # a status or a link field says it
    missing: bool = False  # its successor should be an entry of this charter, and is not

    def partial(self) -> Claim:
        return self._replace(whole=False, if_rejected=False)


def claims_in(text: str, entry: Entry, directory: Directory, *, formal: bool) -> Iterator[Claim]:
    """Yield the claims in a text. `formal` marks a status or link field, where a bare number counts as an id."""
    text = unescaped(text)
    if _telling_words().isdisjoint(words(text)) or not _may_claim(text, entry, directory):
        return
    statements = list(citing_sentences(text, entry, directory, by_line=formal))
    # "Supersedes D-1. The rest of D-1 stands."
    surviving = {
        reference.entries
        for sentence in statements
        for at, reference in sentence.references.items()
        if has("grammar.remainder", sentence.tokens[max(at - _REMAINDER_WITHIN, 0) : at])
    }
    for sentence in statements:
        for claim in _Claims(sentence, entry, formal):
            if claim.other.entries in surviving:
                yield claim.partial()._replace(spares=True)
            else:
                yield claim.partial() if claim.other.in_part and not claim.other_is_newer else claim


def unnamed_successor(text: str) -> Iterator[Claim]:
    """Yield a claim for "Superseded by the platform handbook", whose successor is not an entry of this charter."""
    for opening in _SUPERSEDED_BY.finditer(inline.unstruck(text)) if "eded by" in text.lower() else ():
        name = inline.plain(opening["name"]).strip(" *_:.])")
        said = words(name)
        is_blank = len(content(said)) < _FEWEST_NAME_WORDS or has("grammar.negation", said[:1])
        if not is_blank and not content(words(opening["subject"])) and not has("grammar.doubt", said):
            yield Claim(Reference(0, 0, name, ()), other_is_newer=True, whole=True)


def _may_claim(text: str, entry: Entry, directory: Directory) -> bool:
    """Check quickly whether any paragraph has both a verb such as "supersedes" and a reference to an entry."""
    if len(paragraphs := inline.unstruck(text).split("\n\n")) == 1:
        return True
    return any(not _telling_words().isdisjoint(words(each)) and directory.find_from(entry, each) for each in paragraphs)


@cache
def _telling_words() -> frozenset[str]:
    """Return one word from each phrase such as "superseded by", to skip quickly any text that has none of them."""
    spelled = (words(phrase) for name in ("link", "split_link", "status.superseded") for phrase, _ in listed(name))
    return frozenset(max(phrase, key=len) for phrase in spelled)


class _Verb(NamedTuple):
    relation: str  # the name of its list in the vocabulary
    start: int
    end: int
    stop: int  # where the next verb starts


class _Claims:
    """Iterate over the claims that one sentence makes, such as "This supersedes D-1 and amends D-2"."""

    def __init__(self, sentence: Sentence, entry: Entry, formal: bool) -> None:
        self.sentence, self.tokens, self.entry, self.formal = sentence, sentence.tokens, entry, formal

    def __iter__(self) -> Iterator[Claim]:
        if ended := self._declared_dead():
            yield Claim(ended, other_is_newer=False, whole=True)
            return
        verbs = phrases("link").find(self.tokens)
        for position, verb in enumerate(verbs, 1):
            stop = verbs[position][1] if position < len(verbs) else len(self.tokens)
            yield from list(self._of_verb(_Verb(*verb, stop))) or self._recalled(_Verb(*verb, stop))

    def _declared_dead(self) -> Reference | None:
        """Return the reference to D-1 in a sentence that says no more than "D-1 is now obsolete"."""
        if len(self.sentence.references) != 1 or len(self.tokens) > _DEAD_SENTENCE or SIGNS.intersection(self.tokens):
            return None
        ((at, reference),) = self.sentence.references.items()
        predicate = self.tokens[at + 1 :]
        if reference.loose or self.entry in reference.entries or content(self.tokens[:at]) or len(predicate) <= 1:
            return None
        dead = phrases("status.superseded")
        says_only_that = dead.find(predicate) and not content(dead.without(predicate))
        return reference if says_only_that and not has("link.superseded_by", predicate) else None

    def _of_verb(self, verb: _Verb) -> Iterator[Claim]:
        opening = self._clause_start(verb.start)
        before = self.tokens[opening : verb.start]
        if _is_denied(before):
            return
        is_participle = self.tokens[verb.start : verb.end] == ("superseded",)
        if is_participle and (by := phrases("grammar.by").at(self.tokens, verb.end)):
            verb = verb._replace(relation="superseded_by", end=by[1])  # "superseded par", in two languages
        after = self.tokens[verb.end : min(verb.stop, verb.end + WINDOW)]
        passive = verb.relation.endswith("_by")
        by_own_id = passive and self._is_this_entry(verb.end)
        replaces = verb.relation.startswith("supersede") and not self._spares_something(verb)
        ends_rule = replaces and not has("grammar.extent", before)
        if subject := self._other_entry(opening, verb.start):
            acts_on_this = has("grammar.self", after[:_SELF_WITHIN]) or bool(phrases("grammar.self").at(after))
            plain = ends_rule and not content(after[: first_of(after, SIGNS)])
            if not passive and (agent := self._agent(opening, verb.start)) is not None:
                yield from self._with_agent_first(opening, agent, verb.start, plain=plain)
                return
            if not passive and acts_on_this:
                yield Claim(subject, True, plain)  # "D-9 replaces this decision"
                return
            if passive and (acts_on_this or by_own_id):
                yield Claim(subject, False, plain and not content(before))  # "D-1 is replaced by this decision"
                return
            if (not self.formal or MARK in before[-_SUBJECT_WITHIN:]) and not _continues_list(before):
                return  # it speaks of two other entries
        elif by_own_id and (earlier := self._other_entry(max(opening - WINDOW, 0), opening)):
            yield Claim(earlier, False, False)  # in D-2: "D-1 holds; its public half is replaced by D-2"
            return
        lead = after[: first_of(after, {MARK})]
        if self.tokens[verb.start : verb.end] == ("superseded",) and not has("grammar.self", before):
            if not self.formal and content(lead) and lead[-1] != "by":
                return  # "Superseded drafts are deleted (see D-9)"
            # "Superseded: see D-9" names the newer entry, and "Superseded decisions: D-1" the older.
            passive = not (has("id.prefix", lead[:1]) and lead[1:] == (":",))
        if passive and self._is_aside_on_another(opening) and not has("grammar.self", before):
            return
        is_of_a_part = self._is_about_a_part(opening, before, passive=passive)
        targets = Targets(self.sentence, self.entry, passive=passive, formal=self.formal)
        for reference, plainly in targets.between(verb.end, verb.stop):
            if reference.is_date and passive and verb.end - verb.start == 1 and not has("grammar.by", lead):
                continue  # "Amended 2025-03-01" says when
            is_plain = replaces and plainly and not _limits_verb(lead)
            if is_plain and ends_rule and not is_of_a_part:
                yield Claim(reference, passive, True)
            elif passive:
                yield Claim(reference, True, False)
            else:
                closes = is_plain and _closes_statement(before)
                yield Claim(reference, False, False, spares=self._keeps_the_rest(verb), if_rejected=closes)

    def _keeps_the_rest(self, verb: _Verb) -> bool:
        following = self.tokens[verb.end : verb.end + WINDOW]
        is_single = following.count(MARK) == 1 and verb.relation == "supersedes"
        return is_single and (has("grammar.keeping", following) or self._spares_something(verb))

    def _is_this_entry(self, start: int) -> bool:
        """Tell whether the words from position `start` begin with the id of the entry that is being read."""
        at = start + first_of(self.tokens[start : start + REACH], {MARK})
        named = self.sentence.references.get(at)
        return bool(named and self.entry in named.entries and not named.loose and not content(self.tokens[start:at]))

    def _recalled(self, verb: _Verb) -> Iterator[Claim]:
        """Yield the claim in "We refused this in D-1 and are now undoing that", where the id precedes the verb."""
        if verb.relation != "supersedes" or not phrases("grammar.recalling").exactly(self.tokens[verb.end :]):
            return
        before = self.tokens[: verb.start]
        if len(self.sentence.references) == 1 and phrases("grammar.self").at(before):
            is_denied = _is_denied(before[first_of(before, {MARK}) :]) or has("grammar.doubt", before)
            if not is_denied and (older := self._other_entry(0, verb.start)):
                yield Claim(older, False, False, if_rejected=not has("grammar.extent", before))

    def _agent(self, start: int, verb: int) -> int | None:
        """Find the position of a word like "by" (Chinese 被) that puts the replacing entry before the verb."""
        for _, at, end in phrases("grammar.agent").find(self.tokens[start:verb]):
            following = phrases("grammar.filler").without(self.tokens[start + end : verb])
            if following[:1] == (MARK,) or phrases("grammar.self").at(following):
                return start + at
        return None

    def _with_agent_first(self, opening: int, agent: int, verb: int, *, plain: bool) -> Iterator[Claim]:
        """Yield the claim of a sentence in Chinese word order: "X 被 Y 取代" says that Y replaces X."""
        older, newer = self._other_entry(opening, agent), self._other_entry(agent, verb)
        says_more = bool(content(self.tokens[opening:agent], statuses=True))
        if newer and (says_more or not older):
            yield Claim(newer, True, plain and not says_more)
        elif older and not newer:
            yield Claim(older, False, plain and not says_more)

    def _is_aside_on_another(self, opening: int) -> bool:
        """Tell whether a clause is about another entry, as the bracket is about D-2 in "see D-2 (replaced by D-3)"."""
        other = self.sentence.references.get(opening - 2)  # before the sign that opens the clause
        opens = other and self.tokens[opening - 1] in ("(" if self.formal else "(:—–")
        return bool(other and opens and not other.loose and self.entry not in other.entries)

    def _clause_start(self, verb: int) -> int:
        depth = 0
        for at in range(verb - 1, max(verb - WINDOW, -1), -1):
            token = self.tokens[at]
            depth -= NESTING.get(token, 0)
            if depth < 0 or (depth == 0 and token in _CLAUSE_BREAKS):
                return at + 1
        return max(verb - WINDOW, 0)

    def _other_entry(self, start: int, end: int) -> Reference | None:
        """Return the last reference between two positions that is not to the entry being read."""
        found = (self.sentence.references.get(at) for at in reversed(range(start, end)))
        return next((other for other in found if other and self.entry not in other.entries), None)

    def _spares_something(self, verb: _Verb) -> bool:
        """Tell whether a sentence keeps a part of the old rule, as in "Supersedes D-1; the limit still stands"."""
        following = self.tokens[verb.end : verb.end + WINDOW]
        end = first_of(following[1:], {";"}) + 1
        next_is_about_it = MARK not in following[end:] and has(
            "grammar.survival", following[end : end + _SURVIVAL_WITHIN]
        )
        return not self.formal and (has("grammar.survival", following[:end]) or next_is_about_it)

    def _is_about_a_part(self, opening: int, before: Words, *, passive: bool) -> bool:
        """Tell whether the verb's subject is only a part of the entry, as in "The ranges are replaced by D-3"."""
        subject = content(before, statuses=self.formal)
        if opening and not before and passive and not self.formal:
            # In "the cache (replaced by D-9)", the subject stands before the bracket.
            subject = content(self.tokens[self._clause_start(opening - 1) : opening], statuses=True)
        is_the_entry = (
            has("grammar.self", before) and len(subject) <= _OWN_SUBJECT and not has("grammar.scope", before[:1])
        )
        return bool(subject) and (passive or not is_the_entry)


def _since_comma(tokens: Words) -> Words:
    return tuple(takewhile(lambda token: token != ",", reversed(tokens)))[::-1]


def _is_denied(before: Words) -> bool:
    near = _since_comma(before[-_NEGATION_WITHIN:])
    is_unreal = has("grammar.doubt", before) or _is_only_needed(before) or _is_instruction(before)
    return has("grammar.negation", near) or is_unreal


def _is_instruction(before: Words) -> bool:
    """Recognise advice such as "To change it, supersede D-1", which replaces nothing."""
    return bool(phrases("grammar.instruction").at(before)) and not phrases("grammar.self").at(_since_comma(before))


def _limits_verb(lead: Words) -> bool:
    """Tell whether the words between a verb and an id limit the verb, as in "superseded in part by D-2"."""
    aside = lead[1 : first_of(lead, {")"})] if lead[:1] == ("(",) else ()
    return has("grammar.extent", lead) or "§" in aside or names_a_part(aside)


def _closes_statement(before: Words) -> bool:
    """Tell whether the verb follows a full statement, as in "Images move to a CDN, which reverses X-1"."""
    return "," in before and not content(_since_comma(before)) and not has("grammar.scope", before[:1])


def _is_only_needed(before: Words) -> bool:
    """Recognise "That needs a record replacing D-1", which replaces nothing, unlike "It needs TLS and replaces D-1"."""
    since_joiner = tuple(takewhile(lambda token: not is_joiner(token), reversed(before)))[::-1]
    return has("grammar.needed", since_joiner)


def _continues_list(before: Words) -> bool:
    """Tell whether the verb continues a list, so that in "amends D-1 and supersedes D-2", D-1 is not its subject."""
    return has("link", before) and is_joiner(before[-1])
