"""A text as plain words, so that letter case, accents and punctuation don't matter."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

Words = tuple[str, ...]

_STRAY_APOSTROPHE = re.compile(r"'(?:(?<![^ ]')|(?![a-z]))")


class _Respelling(dict[int, str]):
    """A table for `str.translate` that works out each character when it first meets it."""

    def __init__(self, respell: Callable[[str], str]) -> None:
        self._respell = respell

    def __missing__(self, code: int) -> str:
        self[code] = self._respell(chr(code))
        return self[code]


def is_unspaced(sign: str) -> bool:
    """Whether it is of a script that puts no spaces between words, where each character counts as one."""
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
# Bytes are translated many times faster, and Windows-1252 holds most Western text. Two of its letters fold out of it.
_WESTERN, _NOT_WESTERN = "cp1252", "ßµ"
_SPACED_BYTES = b"".join(
    _spaced(sign)[:1].encode(_WESTERN, "replace") for sign in bytes(range(256)).decode(_WESTERN, "replace")
)


def fold(text: str) -> str:
    return text.lower() if text.isascii() else text.translate(_FOLDED)


def words(text: str) -> Words:
    return _remembered_words(text) if len(text) < 1000 else _words(text)


def _words(text: str) -> Words:
    if text.isascii():
        text = text.encode().translate(_SPACED_BYTES).decode()
    elif len(western := text.encode(_WESTERN, "ignore")) == len(text) and not any(map(text.count, _NOT_WESTERN)):
        text = western.translate(_SPACED_BYTES).decode(_WESTERN)
    else:
        text = text.translate(_SPACED)
    return tuple((_STRAY_APOSTROPHE.sub(" ", text) if "'" in text else text).split())


_remembered_words = lru_cache(maxsize=8192)(_words)  # each step asks about the same labels, titles and rules
