"""What a sentence claims about entries: that one replaces another, or changes a part of it.

A claim is whole only in its plain form, "[This] supersedes D-3". Any word that might limit it makes it
partial, which leaves the older rule in force with a pointer.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from charter_hook.charter import inline
from charter_hook.charter.dates import undated
from charter_hook.charter.model import Entry
from charter_hook.charter.references import Directory, Reference
from charter_hook.charter.sentences import sentences
from charter_hook.charter.vocabulary import UNSPACED, Words, fold, has, phrases, words

_MARK = "\ue000"  # stands for a reference, so that the dots and words in it confuse nothing
_TOKEN = re.compile(rf"{_MARK}|[{UNSPACED}]|[^\W_{UNSPACED}]+(?:'[a-z]+)?|'s|[;:,()§—–]")
_BREAKS = frozenset(";:(—–")
_SIGNS = frozenset(";:,()—–")
_REACH = 8  # words between a verb and the entry that it names
_WINDOW = 40


class Claim(NamedTuple):
    other: Reference
    other_is_newer: bool
    whole: bool


def claims_in(text: str, entry: Entry, directory: Directory, *, formal: bool) -> Iterator[Claim]:
    """`formal` text is a status or link field: its subject is the entry, and a bare number is an id."""
    text = inline.unstruck(text).replace(_MARK, " ")
    if not (references := list(directory.find(text))):
        return
    pieces, at = [], 0
    for reference in references:
        pieces += [text[at : reference.start], _MARK]
        at = reference.end
    masked = "".join([*pieces, text[at:]])
    lines = re.split(r"\n(?=\W*[A-ZÀ-Þ])" if formal else r"\n\n", masked)
    seen = 0
    for sentence in (sentence for line in lines for sentence in sentences(line.replace(_MARK, f"X{_MARK}"))):
        count = sentence.count(_MARK)
        if count and not sentence.endswith("?"):
            tokens = tuple(_TOKEN.findall(fold(undated(sentence.replace(f"X{_MARK}", f" {_MARK}")))))
            yield from _Sentence(tokens, references[seen : seen + count], entry, formal).claims()
        seen += count


class _Sentence:
    def __init__(self, tokens: Words, references: Sequence[Reference], entry: Entry, formal: bool) -> None:
        self.tokens, self.entry, self.formal = tokens, entry, formal
        self.references = dict(zip((n for n, t in enumerate(tokens) if t == _MARK), references, strict=False))

    def claims(self) -> Iterator[Claim]:
        verbs = phrases("link").find(self.tokens)
        for position, (relation, start, end) in enumerate(verbs):
            stop = verbs[position + 1][1] if position + 1 < len(verbs) else len(self.tokens)
            yield from self._claims_of(relation, start, end, stop)

    def _claims_of(self, relation: str, start: int, end: int, stop: int) -> Iterator[Claim]:
        opening = self._clause_start(start)
        before = self.tokens[opening:start]
        near = before[-4:] if "," not in before[-4:] else before[len(before) - before[::-1].index(",") :]
        if has("grammar.negation", near) or has("grammar.doubt", before):
            return
        passive, ends_rule = relation.endswith("_by"), relation.startswith("supersede")
        others = [self.references[n] for n in range(opening, start) if n in self.references]
        others = [reference for reference in others if self.entry not in reference.entries]
        after = self.tokens[end : min(stop, end + _WINDOW)]
        following = self.tokens[end : end + _WINDOW]
        ends_rule = ends_rule and (
            self.formal or not has("grammar.survival", following[: _first(following[1:], frozenset(";")) + 1])
        )
        if others and not passive and (has("grammar.agent", before) or has("grammar.self", after[:2])):
            # "D-9 replaces this decision", or "被 D-9 取代".
            rest = _content(after[: _first(after, _SIGNS)])
            yield Claim(others[-1], True, ends_rule and not rest and not has("grammar.extent", before))
            return
        if others and (not self.formal or _MARK in before[-3:]) and not self._continues_list(before):
            return  # it speaks of two other entries
        if self.tokens[start:end] == ("superseded",) and not has("grammar.self", before):
            passive = True  # "Superseded: see D-9"
        subject = _content(before, statuses=self.formal)
        if opening and not before and passive and not self.formal:
            # In "the cache (replaced by D-9)", the subject stands before the bracket.
            subject = _content(self.tokens[self._clause_start(opening - 1) : opening], statuses=True)
        lead = self.tokens[start : end + _first(after, frozenset(_MARK))]
        limited = has("grammar.extent", (*before, *lead))
        # "We use Postgres, which replaces D-3" is the entry speaking. "The ranges are replaced by D-3" is a part.
        about_a_part = bool(subject) and (passive or not has("grammar.self", before) or len(subject) > 6)
        whole = ends_rule and not limited and not about_a_part
        for reference, plainly in self._objects(end, stop, passive=passive):
            yield Claim(reference, passive, whole and plainly)

    def _clause_start(self, verb: int) -> int:
        depth = 0
        for at in range(verb - 1, max(verb - _WINDOW, -1), -1):
            token = self.tokens[at]
            depth += (token == ")") - (token == "(")
            if depth < 0 or (depth == 0 and token in _BREAKS and token != "("):
                return at + 1
        return max(verb - _WINDOW, 0)

    def _continues_list(self, before: Words) -> bool:
        """In "amends D-1 and supersedes D-2", the earlier reference is an object, not this verb's subject."""
        return has("link", before) and before[-1] in ("and", "y", "e", "et", "und", ",")

    def _objects(self, start: int, stop: int, *, passive: bool) -> list[tuple[Reference, bool]]:
        """The entries that a verb names, each with whether it is named plainly."""
        found: list[tuple[Reference, bool]] = []
        gap: list[str] = []
        at, plainly, limited = start, True, False
        while at < stop:
            token = self.tokens[at]
            if token == _MARK and (reference := self.references.get(at)):
                between = _content(tuple(gap))
                if has("grammar.negation", tuple(gap)) or (found and len(between) > 3):
                    break
                if reference.loose and between and not (len(reference.written) == 10 and len(between) < 3):
                    break
                plainly = (plainly or not found) and (passive or not between) and len(between) <= 4
                at, qualifier = self._after(at + 1, stop, reference)
                if self.entry not in reference.entries:
                    found.append((reference, plainly and not self._limits(qualifier, passive=passive)))
                ends_list = at >= stop or self.tokens[at] in (";", ")")
                limited = ends_list and "(" not in qualifier and self._limits(qualifier, passive=passive)
                gap = []
                continue
            if token in (";", ")") or len(gap) >= _REACH or (found and token in _BREAKS):
                break
            gap.append(token)
            at += 1
        # "D-1 and D-2 for mobile only" limits both.
        return [(reference, plain and not limited) for reference, plain in found]

    def _after(self, start: int, stop: int, reference: Reference) -> tuple[int, Words]:
        """Where the words that qualify a reference end, and those words less the entry's own title."""
        at, depth = start, 0
        while at < min(stop, start + _WINDOW):
            token = self.tokens[at]
            depth += (token == "(") - (token == ")")
            joins = token in (",", "and", "y", "e", "et", "und") and _MARK in self.tokens[at : at + 4]
            if depth < 0 or (depth == 0 and (token in (";", _MARK) or joins)):
                break
            at += 1
        title = {word for entry in reference.entries for word in words(entry.title[:300])}
        qualifier = self.tokens[start:at]
        said = _content(qualifier)
        if said and sum(word in title for word in said) * 3 >= len(said) * 2 and "'s" not in qualifier:
            return at, ()
        return at, qualifier

    def _limits(self, qualifier: Words, *, passive: bool) -> bool:
        if has("grammar.extent", qualifier) or "'s" in qualifier[:1] or "§" in qualifier:
            return True
        if not qualifier or phrases("grammar.onward").at(qualifier) or qualifier[0] in (",", ":", "—", "–"):
            return has("grammar.survival", qualifier) and not self.formal
        if passive and qualifier[0] == "(":
            return False
        return bool(_content(qualifier[: _first(qualifier, frozenset(",:—–"))]))


def _content(tokens: Words, *, statuses: bool = False) -> Words:
    """The words that say something: no signs, articles or ways of saying "this decision"."""
    rest = tuple(token for token in tokens if token not in _SIGNS and token != _MARK)
    for name in ("grammar.self", "grammar.entirety", "grammar.filler", "link", *["status"] * statuses):
        rest = phrases(name).without(rest)
    return rest


def _first(tokens: Words, signs: frozenset[str]) -> int:
    return next((n for n, token in enumerate(tokens) if token in signs), len(tokens))
