"""Find dates in the forms that logs use, such as 2025-03-01, 1 March 2025 and 01/03/2025."""

from __future__ import annotations

import re
from functools import cache

from charter_hook.charter.text.vocabulary import any_of, listed
from charter_hook.charter.text.words import OPENING, fold

_MONTH = r"[^\W\d_]{3,10}\.?"
_ORDINAL, _GAP = any_of("spelling.ordinal"), any_of("spelling.date_gap")
_TIME = r"(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z| (?:UTC|GMT|[A-Z]{1,3}T)\b(?:[+-]\d\d?)?| ?[+-]\d\d:?\d\d)?)?"
_DATE = re.compile(
    r"(?<![^\W_])(?<!\.)(?:"
    rf"(?P<y1>(?:19|20)\d\d)(?:[-/.]|年 ?)(?P<m1>[01]?\d)(?:[-/.]|月 ?)(?P<d1>[0-3]?\d)日?{_TIME}"
    r"|(?P<a>[0-3]?\d)[-/.](?P<b>[0-3]?\d)[-/.](?P<y2>(?:19|20)\d\d)"
    rf"|(?P<d3>[0-3]?\d)(?:{_ORDINAL}|\.)?(?: {_GAP} |[- ])(?P<m3>{_MONTH})(?: {_GAP} |,? |-)(?P<y3>(?:19|20)\d\d)"
    rf"|(?P<m4>{_MONTH}) (?:(?P<d4>[0-3]?\d){_ORDINAL}?,? )?(?P<y4>(?:19|20)\d\d)(?!-\d)"
    r"|(?P<y5>(?:19|20)\d\d)-(?P<m5>0\d|1[0-2])(?![-.]\d)"
    r")(?!\d)"
)
_YEAR = re.compile(r"(?:19|20)\d\d")
_MONTHS = 12
_SHORT_MONTH = 3  # letters, as in "Jan"


@cache
def _months() -> dict[str, int]:
    months: dict[str, int] = {"sept": 9}
    for index, (name, _) in enumerate(listed("prose.months")):
        for spelling in (fold(name), fold(name)[:_SHORT_MONTH]):
            months.setdefault(spelling, index % _MONTHS + 1)
    return months


def _iso(match: re.Match[str]) -> str | None:
    """Return a matched date in ISO form, as far as it is certain: the ambiguous 01/02/2024 gives only "2024"."""
    part = {name[0]: value for name, value in match.groupdict().items() if value}
    if "a" in part:
        low, high = sorted((int(part["a"]), int(part["b"])))
        return f"{part['y']}-{low:02}-{high:02}" if high > _MONTHS or low == high else part["y"]
    month = int(part["m"]) if part["m"].isdigit() else _months().get(fold(part["m"]).rstrip("."))
    if not month:
        return None
    return f"{part['y']}-{month:02}" + (f"-{int(part['d']):02}" if "d" in part else "")


def leading_date(text: str) -> tuple[str, int] | None:
    """Return the date that starts a text, in ISO form, and the position where it ends."""
    match = _YEAR.search(text, 0, OPENING) and _DATE.match(text)
    iso = match and _iso(match)
    return (iso, match.end()) if match and iso else None


def first_date(text: str) -> str:
    if not _YEAR.search(text):
        return ""
    return next((iso for match in _DATE.finditer(text) if (iso := _iso(match))), "")


def undated(text: str) -> str:
    if not _YEAR.search(text):
        return text
    return _DATE.sub(lambda match: " " if _iso(match) else match[0], text)


def is_before(one: str, other: str) -> bool:
    """Tell whether one ISO date is certainly earlier than another. Either may lack its day or month."""
    size = min(len(one), len(other))
    return one[:size] < other[:size]
