"""Keeps a charter's text inert in a Markdown file that agents load. Only backslashes are added."""

from __future__ import annotations

import re

from charter_hook.charter.inline import CODE

# `@word` makes some agents load that file, and `<!--` hides what follows from others.
_ACTIVE = re.compile(
    rf"\\.|{CODE}|<https?://[^\s<>@]+>|(?P<active>(?<![^\W_])@(?=\S)|<(?=[A-Za-z/!?])|`|\\$)", re.DOTALL
)
_OPENS_BLOCK = re.compile(r"[#>|=]|[-+*_](?:\s|$)|[-*_~]{3}[-*_~ ]*$|~~~|\[[^][]*\]:|(?P<digits>\d{1,9})[.)](?:\s|$)")


def escaped(text: str) -> str:
    return _ACTIVE.sub(lambda match: f"\\{match[0]}" if match["active"] else match[0], text)


def escaped_name(name: str) -> str:
    """An id or a path, which is never Markdown."""
    return re.sub(r"[\\*`<>\[\]]|(?<![^\W_])[@_]|_(?![^\W_])", r"\\\g<0>", " ".join(name.split()))


def at_line_start(text: str) -> str:
    """The text, kept from opening a heading, a list or a fence."""
    if not (match := _OPENS_BLOCK.match(text)):
        return text
    at = len(match["digits"] or "")
    return f"{text[:at]}\\{text[at:]}"


def fence_for(code: str) -> str:
    return "`" * max(3, *(len(run) + 1 for run in re.findall("`+", code)), 0)
