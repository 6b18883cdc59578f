"""AsciiDoc's inline markup as Markdown's: attributes, links, bold and struck text."""

from __future__ import annotations

import re

from charter_hook.charter.filenames import MAX_ALIASED_CHARACTERS
from charter_hook.charter.formats._respelling import link, outside_code

_REFERENCE = re.compile(r"(?<!\\)\{([\w-]+)\}")
_PHRASE = (
    r"(?:\b(?:xref|link):|\b(?=https?://))(?P<target>[^][\s()]{1,500}+)\[(?P<text>[^][]*+)\]"
    r"|<<(?P<id>[^<>,\s][^<>,]*+)(?:, *(?P<caption>[^<>]++))?>>"
    r"|\[\.?line-through\](?P<mark>##?|\*)(?P<struck>.{1,2000}?)(?P=mark)"
    r"|\[\.?[a-z][\w .-]{0,40}\]##?(?P<styled>[^#]++)##?"
    r"|\[\[(?P<anchor>[\w:.-]++)\]\]"
    r"|(?<![\w*/])\*(?P<bold>[^\s*./][^*]*+)(?<![\s/])\*(?![\w*])"
    r"| \+$"
)


class Phrasing:
    def __init__(self) -> None:
        self._values = {"nbsp": " ", "sp": " ", "empty": "", "plus": "+"}
        self._room = MAX_ALIASED_CHARACTERS

    def define(self, name: str, value: str) -> str:
        self._values[name.lower()] = value = _REFERENCE.sub(self._value, value)
        return value

    def _value(self, reference: re.Match[str]) -> str:
        """Past the limit a reference stays as written: attributes that cite each other can double with each line."""
        value = self._values.get(reference[1].lower(), reference[0])
        self._room -= len(value)
        return value if self._room > 0 else reference[0]

    def respelled(self, line: str) -> str:
        return outside_code(_PHRASE, _phrase, _REFERENCE.sub(self._value, line))


def _phrase(match: re.Match[str]) -> str:
    if target := match["target"] or match["id"]:
        text = (match["text"] or match["caption"] or "").rstrip("^")
        address = (target if re.search("[./#]", target) else f"#{target}").replace(" ", "-")
        return link(match, text, address) if text else f"[{target}]({address})"
    if match["anchor"]:
        return f'<a id="{match["anchor"]}"></a>'
    mark = "~~" if match["struck"] else "**" if match["bold"] else ""
    return mark + outside_code(_PHRASE, _phrase, match["struck"] or match["bold"] or match["styled"] or "") + mark
