"""Copilot CLI attaches the file that follows an @ outside code, even after a backslash. An entity is safe."""

from __future__ import annotations

import re

from charter_hook.charter.text.inline import CODE

AT_SIGN = "&#64;"
_ESCAPED = re.compile(rf"(?P<at>\\@)|\\.|{CODE}", re.DOTALL)
_BARE = re.compile(rf"{CODE}|(?P<at>(?<![^\W_])@(?=\S))")


def without_mentions(body: str) -> str:
    lines, is_fenced = _ESCAPED.sub(_as_entity, body).split("\n"), False
    for number, line in enumerate(lines):
        # It takes every fence for a start or an end, even one that is shown inside a longer one.
        if line.lstrip().startswith(("```", "~~~")):
            is_fenced = not is_fenced
        elif not (is_fenced or line.startswith("@./")):  # the latter is an import of ours
            lines[number] = _BARE.sub(_as_entity, line)
    return "\n".join(lines)


def _as_entity(found: re.Match[str]) -> str:
    return AT_SIGN if found["at"] else found[0]
