"""Escape a charter's text so that, in the summary, it can't import a file (`@path`), hide text or break the layout."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from charter_hook.charter.text.inline import CODE
from charter_hook.terminal import harmless

HANDS_OFF = "<!-- prettier-ignore -->\n"
_SETTLED = re.compile(r"\\[*_<@\[\]]|(?<!`)`[^`\s](?:[^`\n]*[^`\s])?`(?!`)|(?<=[^\W_])_(?=[^\W_])")
_BOLD = re.compile(r"(?<![^\s(])\*\*[^*\s](?:[^*\n]*[^*\s])?\*\*(?=[\s.,:;)]|$)")
_OWN_LINE = re.compile(r"\n  (?:- )?(?=[^\W\d_])")  # a paragraph goes on, or a list of one level
_UNSETTLED = re.compile(r"[*_`\\]|~~|\]\(|\[\[|[^\S ]|  | $")
# `@word` makes some agents load that file, and `<!--` hides what follows from others.
_ACTIVE = re.compile(
    rf"\\[^`]|{CODE}|<https?://[^\s<>@`]+>|(?P<tick>\\?`)|(?P<active>(?<![^\W_])@(?=\S)|<(?=[A-Za-z/!?])|\\$)",
    re.DOTALL,
)
# Most text has no markup that matters but simple code spans.
_PLAIN = re.compile(r"[^\\`<@]*+(?:`[^`]{1,2000}+`(?!`)[^\\`<@]*+)*+")
# Gemini CLI pairs backticks across the whole file and ignores backslashes. A stray one would turn every later
# code span inside out, and expose any `@word` in it.
STRAY_TICK = "&#96;"
_OPENS_BLOCK = re.compile(r"[#>|=]|[-+*_](?:\s|$)|[-*_~]{3}[-*_~ ]*$|~~~|\[[^][]*\]:|(?P<digits>\d{1,9})[.)](?:\s|$)")


def escaped(text: str) -> str:
    if _PLAIN.fullmatch(text):
        return text
    return _ACTIVE.sub(_inert, text)


def _inert(match: re.Match[str]) -> str:
    if match["tick"]:
        return STRAY_TICK
    return f"\\{match[0]}" if match["active"] else match[0]


def around_stray_ticks(text: str) -> list[str]:
    """Split a text at its unmatched backticks, which `escaped` replaces, so that each piece is quoted verbatim."""
    ticks = [match for match in _ACTIVE.finditer(text) if match["tick"]] if not _PLAIN.fullmatch(text) else []
    edges = zip([0, *(tick.end() for tick in ticks)], [*(tick.start() for tick in ticks), len(text)], strict=True)
    return [run for start, end in edges if (run := text[start:end].strip())]


@lru_cache(maxsize=1024)
def escaped_name(name: str) -> str:
    """Escape an id or a path so that Markdown shows it literally."""
    return re.sub(r"[\\*`<>\[\]]|(?<![^\W_])[@_]|_(?![^\W_])", r"\\\g<0>", harmless(" ".join(name.split())))


def at_line_start(text: str) -> str:
    """Escape a leading `#`, `-` or the like, so that the text does not start a heading, a list or a fence."""
    if not (match := _OPENS_BLOCK.match(text)):
        return text
    at = len(match["digits"] or "")
    return f"{text[:at]}\\{text[at:]}"


def fence_for(code: str) -> str:
    return max(["```", *(f"{run}`" for run in re.findall("`+", code))], key=len)


@lru_cache(maxsize=4096)
def is_fragile(item: str) -> bool:
    """Tell whether Prettier might reformat a list item. Its list then needs a `prettier-ignore` comment."""
    return bool(_UNSETTLED.search(_OWN_LINE.sub(" ", _BOLD.sub("x", _SETTLED.sub("x", item)))))


def as_list(items: Sequence[str]) -> str:
    return HANDS_OFF * any(map(is_fragile, items)) + "\n".join(items)
