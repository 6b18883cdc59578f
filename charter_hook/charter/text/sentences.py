"""Split text into sentences. An unclear full stop, as in "e.g.", does not split, since a cut rule could mislead."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from charter_hook.charter.text.inline import CODE
from charter_hook.charter.text.vocabulary import has, listed
from charter_hook.charter.text.words import OPENING, fold, words

_SIGN = re.compile(
    rf"\\.|{CODE}|\([^()]{{0,400}}\)|«[^«»]{{0,400}}[^.!?«»]»|“[^“”]{{0,400}}[^.!?“”]”"
    r'|(?<!\S)"\w[^"]{0,200}[^.!?"\s]"'
    r"|(?P<stop>(?<![.!?])[.!?]+[\"'”’»*_]*(?=\s)|[。！？][」』”*]*)",
    re.DOTALL,
)
_LAST_WORD = re.compile(r"[^\W_]+(?:\.[^\W_]+)*$")
_NEXT = re.compile(r"\s*[*_\"'“‘«¿¡(\[]*(.?)")
_INITIALS = re.compile(r"(?:[^\W\d_]{1,2}\.)*[^\W\d_]")
_LAST_WORDS = 30  # characters before a stop that are searched, which only bounds the time
_DAY_DIGITS = 2  # "am 14. März" goes on, but "port 443. March" ends


@cache
def _abbreviations() -> frozenset[str]:
    return frozenset(fold(word) for word, _ in listed("prose.abbreviations"))


def sentences(text: str) -> Iterator[str]:
    start = 0
    for match in _SIGN.finditer(text):
        if match["stop"] and _ends_here(text, start, match):
            yield text[start : match.end()].strip()
            start = match.end()
    if rest := text[start:].strip():
        yield rest


def _ends_here(text: str, start: int, stop: re.Match[str]) -> bool:
    sign = stop["stop"]
    if sign[0] in "。！？":
        return True
    following = _NEXT.match(text, stop.end())
    if sign.startswith("..") or (following and following[1].islower()):
        return False
    before = text[max(start, stop.start() - _LAST_WORDS) : stop.start()]
    if sign[0] != "." or not (word := _LAST_WORD.search(before)):
        return True
    if word[0].isdigit():
        # "1. First" numbers a list, as does "steps: 1. First".
        lead = before[: word.start()].strip(" *_[")
        is_day = len(word[0]) <= _DAY_DIGITS and has("prose.months", words(text[stop.end() : stop.end() + OPENING])[:1])
        return bool(lead) and not lead.endswith((":", ";")) and not is_day
    if before[: word.start()].endswith(("-", "/")):
        return True
    return not (fold(word[0]) in _abbreviations() or _INITIALS.fullmatch(word[0]))
