"""Read which clauses a text names by number, as "points 2 and 5-7" and "ADR-7 §3" do.

The hook imports this, so a pattern is compiled only when it is used.
"""

from __future__ import annotations

import re

_NUMBER = r"\d{1,3}(?:\.\d+)*[a-z]?\b"
_LIST = rf"({_NUMBER}(?:(?:,? (?:and|or|to) |, ?|[/–-])§? ?{_NUMBER})*)"
_WORD = r"(?:§+|\b(?:point|clause|section|decision|rule|item|punto)s?) ?"
# Between an id and its clause may stand the end of its emphasis or link, and punctuation.
_AFTER_ID = rf"[*`_]*(?:\]\([^)\s]*\)|['’]s)?[ ,:(]{{0,3}}(?:{_WORD}|#|d){_LIST}"
_BEFORE_ID = rf"{_WORD}{_LIST} (?:of|in) $"
_LONGEST_RANGE = 50  # clauses
_BEFORE, _AFTER = 60, 600  # characters beside an id that are read; a link's target may come after it


def named_in(text: str) -> list[str]:
    """Return the clauses that a text names anywhere. "Point 3b" and "point 3.2" name point 3 too."""
    numbers = _spelled_out(re.findall(_WORD + _LIST, text.lower()))
    return list(dict.fromkeys(each for number in numbers for each in (number, re.split(r"\D", number)[0])))


def named_beside(text: str, start: int, end: int) -> list[str]:
    """Return the clauses that go with the id at this place, as in "ADR-7's point 2" or "point 2 of ADR-7"."""
    before = text[max(start - _BEFORE, 0) : start].lower().rstrip("[*`_")
    lists = re.findall(_BEFORE_ID, before) if before.endswith((" of ", " in ")) else []
    after = re.match(_AFTER_ID, text[end : end + _AFTER].lower())
    return _spelled_out([*lists, after[1]] if after else lists)


def _spelled_out(lists: list[str]) -> list[str]:
    numbers = []
    for listed in lists:
        for first, last in re.findall(r"(\w[\w.]*)(?:(?:[–-]| to )§? ?(\w[\w.]*))?", listed):
            between = range(int(first) + 1, int(last)) if first.isdecimal() and last.isdecimal() else ()
            numbers += [first, *map(str, between[:_LONGEST_RANGE]), last]
    return [number for number in numbers if number[:1].isdigit()]
