"""What the formats that are respelled as Markdown share."""

from __future__ import annotations

import re
from collections.abc import Callable

from charter_hook.charter.text.inline import CODE, CUT

_FENCED = r"^[ \t>]*+(?:[-*] )?(?P<fence>`{3,}+(?!.*`)|~{3,}+)(?:.*+\n)+?(?:[ \t>]*+(?P=fence)|.*+\Z)"
_OPENS_LINE = re.compile(r"(?:\A|\n)[ \t>]*(?:[-*] |\d+\. )?\Z")
_MARGIN = 40  # characters before a match in which its line may start; it only bounds time


def outside_code(pattern: str, replace: Callable[[re.Match[str]], str], text: str) -> str:
    """As `re.sub`, but fences, code spans and escaped signs stay as they are."""
    either = re.compile(rf"(?P<code>{_FENCED}|{CODE}|\\[^\n])|{pattern}", re.MULTILINE)
    return either.sub(lambda match: match["code"] or replace(match), text)


def _cut(match: re.Match[str]) -> str:
    """At the start of a line there is nothing to keep apart, and the mark would open a block of HTML."""
    return "" if _OPENS_LINE.search(match.string[max(match.start() - _MARGIN, 0) : match.start()]) else CUT


def left_out(match: re.Match[str]) -> str:
    """What stands for the match, so that later lines keep their numbers."""
    return _cut(match) + "\n" * match[0].count("\n")


def link(match: re.Match[str], text: str, target: str) -> str:
    """A link whose target was written before its text."""
    return f"{_cut(match)}[{text}]({target})"
