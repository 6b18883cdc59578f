"""Text as terms to compare: the stems of its words and split identifiers, and each pair of neighbouring stems."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_WORD = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]+|[^\W\x00-\x7f]+")
_FOREIGN = re.compile(r"[^\x00-\x7f]")
_ENDINGS = ("ation", "acion", "ion", "ing", "ate", "ed", "er", "or", "ie", "e", "y")
_FOREIGN_STEM = 6  # letters, in the alphabets whose endings we don't know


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


class Stems(dict[str, str]):
    """Each word that was met, with its stem. That of a common word is empty."""

    def __init__(self, common: Iterable[str]) -> None:
        self._common = frozenset(common)

    def __missing__(self, word: str) -> str:
        self[word] = stem = self._stem(word.lower())
        return stem

    def _stem(self, word: str) -> str:
        if word in self._common or (len(word) < 2 and not _is_unspaced(word)):
            return ""
        if not word.isascii():
            return word[:_FOREIGN_STEM]
        if len(word) > 3 and word[-1] == "s" != word[-2]:
            word = word[:-1]
        if word.endswith(_ENDINGS):
            for ending in _ENDINGS:
                if word.endswith(ending) and len(word) - len(ending) >= 3:
                    return word[: -len(ending)]
        return word

    def terms(self, text: str) -> list[str]:
        words = _WORD.findall(text if text.isascii() else _FOREIGN.sub(_plain, text))
        stems = list(filter(None, map(self.__getitem__, words)))
        return [*stems, *map(" ".join, zip(stems, stems[1:], strict=False))]  # noqa: RUF007
