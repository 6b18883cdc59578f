"""Split text into plain words, so that letter case, accents and punctuation don't affect a comparison."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

Words = tuple[str, ...]

# These only bound the time that a huge line takes. They are far more than any rule needs to see.
OPENING = 60  # characters that hold the first few words
GLANCE = 300  # characters in which a title, an id or a label is looked for
PASSAGE = 2000  # characters in which a field's value is looked for
_REMEMBERED = 1000  # characters; a longer text is seldom asked about twice

_BEYOND_ASCII = re.compile(r"[^\x00-\x7f][^\x00-\x7f]*")
_STRAY_APOSTROPHE = re.compile(r"'(?:(?<![^ ]')|(?![a-z]))")


class _Respelling(dict[int, str]):
    """Serve as a table for `str.translate`, computing each character's replacement when it is first needed."""

    def __init__(self, respell: Callable[[str], str]) -> None:
        self._respell = respell

    def __missing__(self, code: int) -> str:
        self[code] = self._respell(chr(code))
        return self[code]


def is_unspaced(sign: str) -> bool:
    """Tell whether a character is Chinese or Japanese. Those use no spaces, so each character counts as a word."""
    return "\u3040" <= sign <= "\u30ff" or "\u3400" <= sign <= "\u9fff"


def _folded(sign: str) -> str:
    if "\uff01" <= sign <= "\uff5e" and sign.isalnum():  # full width
        sign = unicodedata.normalize("NFKC", sign)
    parts = (part for part in unicodedata.normalize("NFD", sign.casefold()) if not "\u0300" <= part <= "\u036f")
    return unicodedata.normalize("NFC", "".join(parts)).replace("’", "'")


def _spaced(sign: str) -> str:
    kept = (part if part.isalnum() or part == "'" else " " for part in _folded(sign))
    return "".join(f" {part} " if is_unspaced(part) else part for part in kept)


_FOLDED, _SPACED = _Respelling(_folded), _Respelling(_spaced)
_SPACED_ASCII = bytes(ord(_spaced(chr(code))) for code in range(128)) + bytes(range(128, 256))


def fold(text: str) -> str:
    return text.lower() if text.isascii() else text.translate(_FOLDED)


def words(text: str) -> Words:
    return _remembered_words(text) if len(text) < _REMEMBERED else _words(text)


def _words(text: str) -> Words:
    if not text.isascii():  # one dash would put all of a long text on the slow path of `translate`
        text = _BEYOND_ASCII.sub(lambda run: run[0].translate(_SPACED), text)
    text = text.encode().translate(_SPACED_ASCII).decode()
    return tuple((_STRAY_APOSTROPHE.sub(" ", text) if "'" in text else text).split())


_remembered_words = lru_cache(maxsize=8192)(_words)  # each step asks about the same labels, titles and rules
