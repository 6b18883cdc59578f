"""What a sentence claims about entries: that one replaces another, or changes a part of it.

A claim is whole only in its plain form, "[This] supersedes D-3". Any word that might limit it makes it
partial, which leaves the older rule in force with a pointer.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from charter_hook.charter.links.citing import (
    MARK,
    SIGNS,
    WINDOW,
    Sentence,
    citing_sentences,
    content,
    first_of,
    is_joiner,
)
from charter_hook.charter.links.objects import Objects
from charter_hook.charter.links.references import Directory, Reference
from charter_hook.charter.model import Entry
from charter_hook.charter.text.vocabulary import has, listed, phrases
from charter_hook.charter.text.words import Words, words

_CLAUSE_BREAKS = frozenset(";:—–")


class Claim(NamedTuple):
    other: Reference
    other_is_newer: bool
    whole: bool


def claims_in(text: str, entry: Entry, directory: Directory, *, formal: bool) -> Iterator[Claim]:
    """`formal` text is a status or link field: its subject is the entry, and a bare number is an id."""
    if _telling_words().isdisjoint(words(text)):
        return
    statements = list(citing_sentences(text, entry, directory, by_line=formal))
    # "Supersedes D-1. The rest of D-1 stands."
    surviving = {
        reference.entries
        for sentence in statements
        for at, reference in sentence.references.items()
        if has("grammar.remainder", sentence.tokens[max(at - 4, 0) : at])
    }
    for sentence in statements:
        for claim in _Claims(sentence, entry, formal):
            yield claim._replace(whole=False) if claim.other.entries in surviving else claim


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
            yield from self._of_verb(_Verb(*verb, stop))

    def _declared_dead(self) -> Reference | None:
        """The subject of a sentence that says no more than "D-1 is now obsolete"."""
        if len(self.sentence.references) != 1 or len(self.tokens) > 10 or SIGNS.intersection(self.tokens):
            return None
        ((at, reference),) = self.sentence.references.items()
        predicate = self.tokens[at + 1 :]
        if reference.loose or self.entry in reference.entries or content(self.tokens[:at]) or len(predicate) < 2:
            return None
        dead = phrases("status.superseded")
        says_only_that = dead.find(predicate) and not content(dead.without(predicate))
        return reference if says_only_that and not has("link.superseded_by", predicate) else None

    def _of_verb(self, verb: _Verb) -> Iterator[Claim]:
        opening = self._clause_start(verb.start)
        before = self.tokens[opening : verb.start]
        if _is_denied(before):
            return
        after = self.tokens[verb.end : min(verb.stop, verb.end + WINDOW)]
        passive = verb.relation.endswith("_by")
        ends_rule = verb.relation.startswith("supersede") and not self._spares_something(verb)
        ends_rule = ends_rule and not has("grammar.extent", before)
        if subject := self._other_entry(opening, verb.start):
            acts_on_this = has("grammar.self", after[:2]) or bool(phrases("grammar.self").at(after))
            plain = ends_rule and not content(after[: first_of(after, SIGNS)])
            if not passive and (agent := self._agent(opening, verb.start)) is not None:
                yield from self._with_agent_first(opening, agent, verb.start, plain=plain)
                return
            if not passive and acts_on_this:
                yield Claim(subject, True, plain)  # "D-9 replaces this decision"
                return
            if passive and acts_on_this:
                yield Claim(subject, False, plain and not content(before))  # "D-1 is replaced by this decision"
                return
            if (not self.formal or MARK in before[-3:]) and not _continues_list(before):
                return  # it speaks of two other entries
        lead = after[: first_of(after, {MARK})]
        if self.tokens[verb.start : verb.end] == ("superseded",) and not has("grammar.self", before):
            if not self.formal and content(lead) and lead[-1] != "by":
                return  # "Superseded drafts are deleted (see D-9)"
            passive = True  # "Superseded: see D-9"
        if passive and self._is_aside_on_another(opening) and not has("grammar.self", before):
            return
        limited = has("grammar.extent", lead) or self._is_about_a_part(opening, before, passive=passive)
        objects = Objects(self.sentence, self.entry, passive=passive, formal=self.formal)
        for reference, plainly in objects.between(verb.end, verb.stop):
            yield Claim(reference, passive, ends_rule and plainly and not limited)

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
        other = self.sentence.references.get(opening - 2)
        opens = other and self.tokens[opening - 1] in ("(" if self.formal else "(:—–")
        return bool(other and opens and not other.loose and self.entry not in other.entries)

    def _clause_start(self, verb: int) -> int:
        depth = 0
        for at in range(verb - 1, max(verb - WINDOW, -1), -1):
            token = self.tokens[at]
            depth += (token == ")") - (token == "(")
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
        next_is_about_it = MARK not in following[end:] and has("grammar.survival", following[end : end + 3])
        return not self.formal and (has("grammar.survival", following[:end]) or next_is_about_it)

    def _is_about_a_part(self, opening: int, before: Words, *, passive: bool) -> bool:
        """ "We use Postgres, which replaces D-3" is the entry speaking. "The ranges are replaced by D-3" is a part."""
        subject = content(before, statuses=self.formal)
        if opening and not before and passive and not self.formal:
            # In "the cache (replaced by D-9)", the subject stands before the bracket.
            subject = content(self.tokens[self._clause_start(opening - 1) : opening], statuses=True)
        is_the_entry = has("grammar.self", before) and len(subject) <= 6 and not has("grammar.scope", before[:1])
        return bool(subject) and (passive or not is_the_entry)


def _is_denied(before: Words) -> bool:
    near = before[-4:] if "," not in before[-4:] else before[len(before) - before[::-1].index(",") :]
    return has("grammar.negation", near) or has("grammar.doubt", before)


def _continues_list(before: Words) -> bool:
    """In "amends D-1 and supersedes D-2", the earlier reference is an object, not this verb's subject."""
    return has("link", before) and is_joiner(before[-1])
