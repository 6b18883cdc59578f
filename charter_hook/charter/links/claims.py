"""What a sentence claims about entries: that one replaces another, or changes a part of it.

A claim is whole only in its plain form, "[This] supersedes D-3". Any word that might limit it makes it
partial, which leaves the older rule in force with a pointer.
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
_OWN_SUBJECT = 6  # may go with "we" or "this", and leave the whole entry as the subject


class Claim(NamedTuple):
    other: Reference
    other_is_newer: bool
    whole: bool
    spares: bool = False  # it says outright that a part of the older entry lives on
    if_rejected: bool = False  # it is whole against a rejection, which has no rule to lose
    formal: bool = False  # a status or a link field says it
    missing: bool = False  # its successor should be an entry of this charter, and is not

    def partial(self) -> Claim:
        return self._replace(whole=False, if_rejected=False)


def claims_in(text: str, entry: Entry, directory: Directory, *, formal: bool) -> Iterator[Claim]:
    """`formal` text is a status or link field: its subject is the entry, and a bare number is an id."""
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
    """A paragraph that opens "Superseded by the platform handbook" names a successor that we cannot look up."""
    for opening in _SUPERSEDED_BY.finditer(inline.unstruck(text)) if "eded by" in text.lower() else ():
        name = inline.plain(opening["name"]).strip(" *_:.])")
        said = words(name)
        is_blank = len(content(said)) < _FEWEST_NAME_WORDS or has("grammar.negation", said[:1])
        if not is_blank and not content(words(opening["subject"])) and not has("grammar.doubt", said):
            yield Claim(Reference(0, 0, name, ()), other_is_newer=True, whole=True)


def _may_claim(text: str, entry: Entry, directory: Directory) -> bool:
    """A claim's verb and its reference share a paragraph, and most long texts have none with both."""
    if len(paragraphs := inline.unstruck(text).split("\n\n")) == 1:
        return True
    return any(not _telling_words().isdisjoint(words(each)) and directory.find_from(entry, each) for each in paragraphs)


@cache
def _telling_words() -> frozenset[str]:
    """Every claim holds one of these, and they are quicker to find than references."""
    spelled = (words(phrase) for name in ("link", "split_link", "status.superseded") for phrase, _ in listed(name))
    return frozenset(max(phrase, key=len) for phrase in spelled)


class _Verb(NamedTuple):
    relation: str  # the name of its list in the vocabulary
    start: int
    end: int
    stop: int  # where the next verb starts


class _Claims:
    """The claims of one sentence."""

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
        """The subject of a sentence that says no more than "D-1 is now obsolete"."""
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
        """Whether the words from here on open with this entry's own id."""
        at = start + first_of(self.tokens[start : start + REACH], {MARK})
        named = self.sentence.references.get(at)
        return bool(named and self.entry in named.entries and not named.loose and not content(self.tokens[start:at]))

    def _recalled(self, verb: _Verb) -> Iterator[Claim]:
        """ "We refused this in D-1 and are now undoing that" names the entry first, and then acts on it."""
        if verb.relation != "supersedes" or not phrases("grammar.recalling").exactly(self.tokens[verb.end :]):
            return
        before = self.tokens[: verb.start]
        if len(self.sentence.references) == 1 and phrases("grammar.self").at(before):
            is_denied = _is_denied(before[first_of(before, {MARK}) :]) or has("grammar.doubt", before)
            if not is_denied and (older := self._other_entry(0, verb.start)):
                yield Claim(older, False, False, if_rejected=not has("grammar.extent", before))

    def _agent(self, start: int, verb: int) -> int | None:
        """Where a word stands that marks the entry right after it as the one that acts."""
        for _, at, end in phrases("grammar.agent").find(self.tokens[start:verb]):
            following = phrases("grammar.filler").without(self.tokens[start + end : verb])
            if following[:1] == (MARK,) or phrases("grammar.self").at(following):
                return start + at
        return None

    def _with_agent_first(self, opening: int, agent: int, verb: int, *, plain: bool) -> Iterator[Claim]:
        """ "[X] 被 Y 取代" says that Y replaces X. Either may be this entry, and X may be only a part of one."""
        older, newer = self._other_entry(opening, agent), self._other_entry(agent, verb)
        says_more = bool(content(self.tokens[opening:agent], statuses=True))
        if newer and (says_more or not older):
            yield Claim(newer, True, plain and not says_more)
        elif older and not newer:
            yield Claim(older, False, plain and not says_more)

    def _is_aside_on_another(self, opening: int) -> bool:
        """In "see D-2 (replaced by D-3)", the bracket speaks of D-2."""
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
        """The last reference in the span that is not to this entry."""
        found = (self.sentence.references.get(at) for at in reversed(range(start, end)))
        return next((other for other in found if other and self.entry not in other.entries), None)

    def _spares_something(self, verb: _Verb) -> bool:
        """Whether the sentence goes on to say that something still stands."""
        following = self.tokens[verb.end : verb.end + WINDOW]
        end = first_of(following[1:], {";"}) + 1
        next_is_about_it = MARK not in following[end:] and has(
            "grammar.survival", following[end : end + _SURVIVAL_WITHIN]
        )
        return not self.formal and (has("grammar.survival", following[:end]) or next_is_about_it)

    def _is_about_a_part(self, opening: int, before: Words, *, passive: bool) -> bool:
        """ "We use Postgres, which replaces D-3" is the entry speaking. "The ranges are replaced by D-3" is a part."""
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
    """ "To change it, supersede D-1" replaces nothing. "To change that, this record supersedes D-1" does."""
    return bool(phrases("grammar.instruction").at(before)) and not phrases("grammar.self").at(_since_comma(before))


def _limits_verb(lead: Words) -> bool:
    """Whether the words between a verb and its entry limit it, as "in part" and "(section 2) by" do."""
    aside = lead[1 : first_of(lead, {")"})] if lead[:1] == ("(",) else ()
    return has("grammar.extent", lead) or "§" in aside or names_a_part(aside)


def _closes_statement(before: Words) -> bool:
    """As in "Images move to a CDN, which reverses X-1", but not "For images, this reverses X-1"."""
    return "," in before and not content(_since_comma(before)) and not has("grammar.scope", before[:1])


def _is_only_needed(before: Words) -> bool:
    """ "That needs a record replacing D-1" replaces nothing. "It needs TLS and replaces D-1" does."""
    since_joiner = tuple(takewhile(lambda token: not is_joiner(token), reversed(before)))[::-1]
    return has("grammar.needed", since_joiner)


def _continues_list(before: Words) -> bool:
    """In "amends D-1 and supersedes D-2", the earlier reference is an object, not this verb's subject."""
    return has("link", before) and is_joiner(before[-1])
