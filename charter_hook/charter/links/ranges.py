"""A run of entries that a sentence names by its ends, as in "D-1 through D-3"."""

from __future__ import annotations

import re

from charter_hook.charter.links.references import Directory
from charter_hook.charter.text.vocabulary import phrases
from charter_hook.charter.text.words import fold
from charter_hook.patterns import pattern

_LONGEST_RANGE = 30
_RANGE = pattern(
    r"\b(?P<prefix>[A-Za-z]{1,10}[- ]?)(?P<first>\d{1,5})"
    r"(?:(?:–|\.\.\.?|…)(?P=prefix)?|(?:-| (?P<word>[^\W\d_]{1,8}|\.\.|…) )(?P=prefix))"
    r"(?P<last>\d{1,5})\b(?![-.]\d)"
)


def with_ranges_listed(text: str, directory: Directory) -> str:
    """The text with "D-1, D-2, D-3" in place of a range, if both its ends are entries."""

    def listed(match: re.Match[str]) -> str:
        numbers = range(int(match["first"]), int(match["last"]) + 1)
        word = fold(match["word"] or "")
        if not 1 < len(numbers) <= _LONGEST_RANGE or (word.isalpha() and word not in phrases("grammar.range")):
            return match[0]
        names = [f"{match['prefix']}{number:0{len(match['first'])}}" for number in numbers]
        known = [name for name in names if directory.lookup(name)]
        return ", ".join(known) if names[0] in known and names[-1] in known else match[0]

    return _RANGE.sub(listed, text)
