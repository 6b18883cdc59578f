"""Read waivers: a comment `charter-hook: allow ID REASON`, or a commit's trailer `Charter-Exception: ID REASON`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from pygments.lexers import get_lexer_for_filename
from pygments.token import Comment, String, is_token_subtype
from pygments.util import ClassNotFound

from charter_hook.audit.rules import Key, Rulebook

MARKER = "charter-hook: allow"
_MARKER = re.compile(r"(?i)charter-hook:[ \t]*allow\b(.*)")
_OPENER = re.compile(r"""(?:^|\s|[;,){}])(?:[#;%*']+|//+|/\*+|--+|<!--|\{[#/*-]+|\(\*|<%#|\.\.|(?i:rem))[ \t]*$""")
_CLOSER = re.compile(r"\s*(?:\*/\}?|-->|[#-]\}|\*\)|%>)\s*$")
_KINDS = ((Comment, "comment"), (String, "string"))
_LONGEST_REASON = 500  # characters that are shown


class Waiver(NamedTuple):
    id: str  # as it was written
    rules: list[Key]
    reason: str
    line: int = 0  # of its comment, or 0 for a trailer
    last: int = 0  # the last line that it covers: for a comment with no code before it, the line below the comment

    @property
    def problem(self) -> str:
        """Say why it waives nothing, or return an empty string."""
        if not self.rules:
            return f"no decision has the id '{self.id}'"
        return "" if any(map(str.isalpha, self.reason)) else "it gives no reason"


def waiver_of(text: str, book: Rulebook, line: int = 0, last: int = 0) -> Waiver:
    """Read "ID REASON". An id may hold one space, as "ADR 7" does."""
    words = text.split()
    count = 2 if len(words) > 1 and not book.named(words[0].rstrip(":,")) and book.named(" ".join(words[:2])) else 1
    id_, reason = " ".join(words[:count]).rstrip(":,"), " ".join(words[count:]).lstrip("-–—: ")
    is_blank = reason == "REASON" or book.named(reason)  # our own example, or only a second id
    return Waiver(id_, book.named(id_) if id_ else [], "" if is_blank else reason[:_LONGEST_REASON], line, last)


def waivers_in(path: str, text: str, book: Rulebook) -> Iterator[Waiver]:
    """Find the waivers in a file's comments. The same words in a string are no waiver."""
    markers = list(_MARKER.finditer(text))
    for marker, kind in zip(markers, _kinds(path, text, [marker.start() for marker in markers]), strict=True):
        before = text[text.rfind("\n", 0, marker.start()) + 1 : marker.start()]
        opener = _OPENER.search(before)
        code = before[: opener.start()] if opener else before
        # Without a lexer that knows the language, a comment sign must open it, outside any quotes.
        looks_like_comment = opener and kind != "string" and not any(code.count(quote) % 2 for quote in "\"'`")
        if kind == "comment" or looks_like_comment:
            line = text.count("\n", 0, marker.start()) + 1
            below = 0 if any(map(str.isalnum, code)) else 1 + _lines_after(marker, before.strip(" \t\ufeff"))
            yield waiver_of(_CLOSER.sub("", marker[1]), book, line, line + below)


def _lines_after(marker: re.Match[str], sign: str) -> int:
    """Count the further lines of a comment, such as a wrapped reason, another waiver or the closing `*/`."""
    signs = r"/?\*+/?" if "*" in sign else re.escape(sign) or "(?!)"
    rest = re.compile(rf"(?:\n[ \t]*{signs}(?!\S).*)*").match(marker.string, marker.end())
    return rest[0].count("\n") if rest else 0


def _kinds(path: str, text: str, places: list[int]) -> list[str]:
    """Tell for each place in the text whether it is in a "comment" or a "string", or else give an empty string."""
    kinds = dict.fromkeys(places, "")
    with suppress(ClassNotFound):
        for start, token, value in get_lexer_for_filename(path).get_tokens_unprocessed(text) if places else ():
            for place in (place for place in places if start <= place < start + len(value)):
                kinds[place] = next((name for kind, name in _KINDS if is_token_subtype(token, kind)), "")
    return list(kinds.values())
