"""Look up the words that logs use for statuses, fields and links. `languages/` has a file for each language."""

from __future__ import annotations

import re
import tomllib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache
from itertools import compress, count
from pathlib import Path

from charter_hook.charter.model import EXPLANATION, Kind
from charter_hook.charter.text.words import Words, fold, words

_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
_ASIDE = re.compile(r"[(（][^()（）]*[)）]")
_NUMBERING = re.compile(r"^\W*\d+(?:\.\d+)*[.)]?\s+|\s+(?:#?\d+|\d{4}-\d\d-\d\d)$")
_LANGUAGE_SAMPLE = 40_000  # characters that are counted, which only bounds the time
_COMMON_SHARE = 1 / 25  # of all words; no more than this are chance, or borrowed from another language
_LONGEST_LABEL = 120  # characters; a longer "Why ..." is a sentence


def label_words(label: str) -> Words:
    """Split a label or key into words: `supersededBy` gives ("superseded", "by")."""
    return words(_CAMEL.sub(" ", label))


class Phrases:
    """Match known phrases against a sequence of words, and give the meaning of each.

    A phrase that ends in `*` also matches longer words; one that ends in `...` may have more words after it.
    """

    def __init__(self, meanings: Iterable[tuple[str, str]]) -> None:
        self._whole: dict[Words, str] = {}
        self._stems: dict[str, str] = {}
        self.open_ended: set[Words] = set()
        self._longest: dict[str, int] = {}
        for phrase, meaning in meanings:
            if not (key := words(phrase)):
                continue
            if phrase.endswith("*"):
                self._stems.setdefault(key[0], meaning)
                continue
            self._whole.setdefault(key, meaning)
            self._longest[key[0]] = max(self._longest.get(key[0], 0), len(key))
            if phrase.endswith("..."):
                self.open_ended.add(key)
        self._stem_sizes = sorted({len(stem) for stem in self._stems}, reverse=True)
        self._may_open: Callable[[str], bool] = self._longest.__contains__
        if self._stems:
            stems = tuple(self._stems)
            self._may_open = lru_cache(maxsize=1 << 16)(lambda word: word in self._longest or word.startswith(stems))

    def __contains__(self, word: str) -> bool:
        return (word,) in self._whole

    def exactly(self, sequence: Words) -> str | None:
        return self._whole.get(sequence)

    def at(self, sequence: Words, start: int = 0) -> tuple[str, int] | None:
        """Return the meaning of the longest known phrase that begins at word `start`, and where it ends."""
        if start >= len(sequence):
            return None
        first = sequence[start]
        for end in range(min(start + self._longest.get(first, 0), len(sequence)), start, -1):
            if meaning := self._whole.get(sequence[start:end]):
                return meaning, end
        for size in self._stem_sizes:
            if meaning := self._stems.get(first[:size]):
                return meaning, start + 1
        return None

    def find(self, sequence: Words) -> list[tuple[str, int, int]]:
        """Return the meaning, start and end of each known phrase in a sequence of words, without overlaps."""
        found, end = [], 0
        for start in compress(count(), map(self._may_open, sequence)):
            if start >= end and (hit := self.at(sequence, start)):
                found.append((hit[0], start, hit[1]))
                end = hit[1]
        return found

    def without(self, sequence: Words) -> Words:
        covered = {index for _, start, end in self.find(sequence) for index in range(start, end)}
        return tuple(word for index, word in enumerate(sequence) if index not in covered) if covered else sequence


@cache
def _languages() -> dict[str, dict[str, dict[str, str]]]:
    """Load every language file, English first, so that English wins where two languages share a word."""
    files = sorted(Path(__file__).with_name("languages").glob("*.toml"), key=lambda f: (f.stem != "en", f.stem))
    return {file.stem: tomllib.loads(file.read_text("utf-8")) for file in files}


def _split(listing: str) -> list[str]:
    return [phrase for part in listing.split(",") if (phrase := part.strip())]


def listed(name: str, language: str = "") -> list[tuple[str, str]]:
    """Return the (phrase, meaning) pairs of a vocabulary table ("status") or of one list ("status.accepted")."""
    table, _, only = name.partition(".")
    return [
        (phrase, meaning)
        for code, tables in _languages().items()
        if language in ("", code)
        for meaning, listing in tables.get(table, {}).items()
        if only in ("", meaning)
        for phrase in _split(listing)
    ]


def texts(table: str, language: str) -> dict[str, str]:
    """Return a table of fixed texts, such as the summary's headings, in a language, falling back on English."""
    return _languages()["en"][table] | _languages().get(language, {}).get(table, {})


def any_of(name: str) -> str:
    """Build a regular expression that matches any phrase of a vocabulary list, exactly as it is spelled there."""
    return f"(?:{'|'.join(re.escape(phrase) for phrase, _ in listed(name))})"


@cache
def phrases(name: str, language: str = "") -> Phrases:
    return Phrases(listed(name, language))


def has(name: str, sequence: Words) -> bool:
    return bool(phrases(name).find(sequence))


@cache
def _common_words(language: str) -> list[str]:
    return [fold(word) for word, _ in listed("prose.common", language)]


def language_of(text: str) -> str:
    """Guess a text's language from its common words, and return a code such as "en", or "" if none fits."""
    counts = Counter(words(text[:_LANGUAGE_SAMPLE]))
    total = sum(counts.values())
    scores = {code: sum(counts[word] for word in _common_words(code)) for code in _languages()}
    best = max(scores, key=lambda code: scores[code])
    return best if scores[best] > total * _COMMON_SHARE else ""


class Labels:
    """Classify field labels: "Rationale" is context, for one. `own` holds the user's labels, which take priority."""

    def __init__(self, own: Mapping[str, str]) -> None:
        self._own = Phrases(own.items())
        self.kind = lru_cache(maxsize=4096)(self._kind)

    def _kind(self, label: str) -> Kind | None:
        if len(label) > _LONGEST_LABEL:
            return None
        key = words(_NUMBERING.sub("", _ASIDE.sub(" ", _CAMEL.sub(" ", label)).strip(" *_:.")))
        if not key:
            return Kind.ID if label.strip(" *") in ("#", "№") else None
        fields = phrases("field")
        if meaning := self._own.exactly(key) or fields.exactly(key):
            return Kind(meaning)
        if phrases("link").exactly(phrases("grammar.extent").without(key)):
            return Kind.LINK
        if not (hit := fields.at(key)):
            return None
        kind, rest = Kind(hit[0]), key[hit[1] :]
        if key[: hit[1]] in fields.open_ended:
            adds_exceptions = has("grammar.and", rest[:1]) and has("field.exception", rest[1:2])
            return Kind.OTHER if adds_exceptions and kind in EXPLANATION else kind
        # "Context and goals" is context, but "Context and decision" holds a rule.
        others = [Kind(meaning) for meaning, _, _ in fields.find(rest)]
        if binding := [other for other in others if other in (Kind.DECISION, Kind.EXCEPTION, Kind.CONSEQUENCE)]:
            return Kind.OTHER if binding[0] is not Kind.DECISION or not has("grammar.of", rest) else kind
        joined = rest[0] in phrases("grammar.joining") or not fields.without(rest)
        if kind is Kind.METADATA and others and set(others) <= {*EXPLANATION, kind}:  # "Sources / Prior art"
            return None if phrases("grammar.joining").without(fields.without(rest)) else kind
        return kind if joined and kind in EXPLANATION else None
