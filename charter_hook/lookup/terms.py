"""Turn text into search terms: the stems of its words and split identifiers, and each pair of neighbouring stems.

A term is a number, the hash of its stem, so an index or a session's file holds nobody's words.
"""

from __future__ import annotations

import re
from functools import cache
from itertools import chain

from Stemmer import Stemmer

from charter_hook.lookup.postings import LARGEST_KEY, key_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

# The digits stay on a word, as in S3, utf8 and k8s.
_WORD = re.compile(r"(?:[A-Z]+(?![a-z])|[A-Z]?[a-z]+)(?:\d+[a-z]?(?![a-z\d]))?|\d{2,}|[^\W\x00-\x7f]+")
_FOREIGN = re.compile(r"[^\x00-\x7f]")
_ONLY_LETTERS = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))
_FOREIGN_STEM = 6  # letters, in the alphabets whose endings we don't know
_PAIRING = 0x9E3779B1  # any large odd number keeps "a b" apart from "b a"


def _is_unspaced(letter: str) -> bool:
    return "\u3040" <= letter <= "\ud7af"  # kana, ideographs and hangul: each stands for a word


def _plain(match: re.Match[str]) -> str:
    letter = match[0]
    if _is_unspaced(letter):
        return f" {letter} "
    if not letter.isalpha():
        return "" if "\u0300" <= letter <= "\u036f" else letter
    from unicodedata import normalize

    return normalize("NFKD", letter)[0]


def split_words(text: str) -> list[str]:
    """Split text into words without accents, and identifiers into their parts: `parseURL` gives `parse` and `URL`."""
    return _WORD.findall(text if text.isascii() else _FOREIGN.sub(_plain, text))


class Stems(dict[str, int]):
    """Map a word to its search term, the hash of its stem, and remember the result.

    A stop word such as "the" maps to 0.
    """

    def __init__(self, language: str, stop_words: Iterable[str]) -> None:
        self._stemmer, self._stop_words = Stemmer(language, 0), frozenset(stop_words)
        self._in_run = cache(self._stems_in)  # most runs come again, and splitting one is the slow part

    def __missing__(self, word: str) -> int:
        lower = word.lower()
        if lower in self._stop_words or (len(lower) < 2 and not _is_unspaced(lower)):
            term = 0
        else:
            term = key_for(self._stemmer.stemWord(lower) if lower.isascii() else lower[:_FOREIGN_STEM])
        self[word] = term
        return term

    def singles(self, text: str) -> list[int]:
        runs = text.encode("utf-8", "replace").translate(_ONLY_LETTERS).split()
        return list(chain.from_iterable(map(self._in_run, runs)))

    def _stems_in(self, run: bytes) -> tuple[int, ...]:
        return tuple(filter(None, map(self.__getitem__, split_words(run.decode()))))

    def terms(self, text: str) -> list[int]:
        stems = self.singles(text)
        return stems + [(a * _PAIRING + b) & LARGEST_KEY for a, b in zip(stems, stems[1:], strict=False)]  # noqa: RUF007
