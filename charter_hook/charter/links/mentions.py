"""Split text into the sentences that mention an entry, as tokens with the verb before its object in any language."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from functools import cache
from typing import NamedTuple

from charter_hook.charter.links.clauses import without_clauses
from charter_hook.charter.links.references import Directory, Reference, with_ranges_listed
from charter_hook.charter.model import Entry
from charter_hook.charter.text import inline
from charter_hook.charter.text.dates import undated
from charter_hook.charter.text.sentences import sentences
from charter_hook.charter.text.vocabulary import listed, phrases
from charter_hook.charter.text.words import Words, fold, words

MARK = "\ue000"  # stands for a reference, so that the dots and words in it confuse nothing
SIGNS = frozenset(";:,()—–")
WINDOW = 40  # words around a verb that can bear on it
REACH = 8  # words between a verb and the entry that it names
_LINE_END = re.compile(r"\n(?=\W*[A-ZÀ-Þ])")
_PASSAGE_END = re.compile(r"\n\n|(?<=\w{3}\.) (?=[*_]*[(\[])")  # a bracket after a full stop stands alone
_TYPED_DASH = re.compile(rf"(?<={MARK}) --? ")
_TOKEN = re.compile(rf"{MARK}|[^\W_]+(?:'[a-z]+)?|'s|[;:,()§—–]")
NESTING = {"(": 1, ")": -1}

# Distances, in tokens: a word, a sign or a reference.
_SPLIT_VERB_SPAN = 16  # from "durch" to its "ersetzt"
_SPLIT_OBJECT_WITHIN = 4  # from "durch" to the entry that it governs


class Sentence(NamedTuple):
    tokens: Words
    references: dict[int, Reference]  # by position in `tokens`


def citing_sentences(text: str, speaker: Entry, directory: Directory, *, by_line: bool) -> Iterator[Sentence]:
    """Yield the sentences, except questions, that mention an entry. `by_line` also splits at capitalised lines."""
    text = inline.unstruck(text).replace(MARK, " ")
    if not (references := directory.find_from(speaker, text)):
        return
    if (listed_out := with_ranges_listed(text, directory)) != text:
        text, references = listed_out, directory.find_from(speaker, listed_out)
    references = without_clauses(text, references, speaker, directory)
    pieces, at = [], 0
    for reference in references:
        pieces += [text[at : reference.start], MARK]
        at = reference.end
    lines = (_LINE_END if by_line else _PASSAGE_END).split("".join([*pieces, text[at:]]))
    seen = 0
    # The X lets a reference open a sentence, as a capital would.
    for sentence in (sentence for line in lines for sentence in sentences(line.replace(MARK, f"X{MARK}"))):
        count = sentence.count(MARK)
        if count and not sentence.endswith("?"):
            tokens = _verbs_first(_tokens(sentence.replace(f"X{MARK}", f" {MARK}")))
            positions = (at for at, token in enumerate(tokens) if token == MARK)
            yield Sentence(tokens, dict(zip(positions, references[seen : seen + count], strict=False)))
        seen += count


def _tokens(sentence: str) -> list[str]:
    found = _TOKEN.findall(_TYPED_DASH.sub(" — ", fold(undated(sentence))))
    return [part for token in found for part in ((token,) if token.isascii() else words(token) or (token,))]


@cache
def _split_verbs() -> dict[str, dict[str, Words]]:
    """Map two-part verbs such as German "durch ... ersetzt" to English ones: {first word: {last word: verb}}."""
    verbs: dict[str, dict[str, Words]] = {}
    for phrase, relation in listed("split_link"):
        first, last = words(phrase)
        verbs.setdefault(first, {})[last] = words(listed(f"link.{relation}")[0][0])
    return verbs


def _verbs_first(tokens: list[str]) -> Words:
    """Respell "durch D-2 ersetzt" as "superseded by D-2", so that one word order serves every language."""
    at = 0
    while at < len(tokens):
        if endings := _split_verbs().get(tokens[at]):
            span = tokens[at : at + _SPLIT_VERB_SPAN]
            end = first_of(span, endings)
            if end < len(span) and MARK in span[: min(end, _SPLIT_OBJECT_WITHIN)] and ";" not in span[:end]:
                tokens[at : at + end + 1] = [*endings[span[end]], *span[1:end]]
        at += 1
    return tuple(tokens)


def content(tokens: Words, *, statuses: bool = False) -> Words:
    """Return the meaningful words, without punctuation, articles, link verbs or phrases such as "this decision"."""
    rest = tuple(token for token in tokens if token not in SIGNS and token != MARK)
    for name in ("grammar.self", "grammar.entirety", "grammar.filler", "link"):
        rest = phrases(name).without(rest)
    return phrases("status").without(rest) if statuses else rest


def first_of(tokens: Words | list[str], wanted: Container[str]) -> int:
    """Return the position of the first token that is in `wanted`, or the number of tokens if none is."""
    return next((at for at, token in enumerate(tokens) if token in wanted), len(tokens))


def is_joiner(token: str) -> bool:
    return token == "," or token in phrases("grammar.and")
