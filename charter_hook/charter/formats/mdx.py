"""Convert MDX to Markdown by removing its comments, imports and component tags."""

from __future__ import annotations

import re

from charter_hook.charter.formats import md
from charter_hook.charter.formats.md import left_out, outside_code

_BRACES = r"\{(?:[^{}]|\{[^{}]*+\})*+\}"
_MDX = (
    r"\{\s*+/\*(?:(?!\*/|\{\s*+/\*)[\s\S])*+\*/\s*+\}"
    # A statement runs to the next blank line. A sentence may open with either word too.
    r"""|^(?:import (?:["'{*]|\w+(?:,| from ["']))|export (?:const|let|var|default|function|\{)).*+(?:\n.++)*+"""
    rf"""|(?P<tag></?(?P<name>[A-Z][\w.]*+)(?P<props>(?:[^<>{{}}"]|"[^"<]*+"|{_BRACES})*+)>)"""
)
_SHOWN = re.compile(r"""\b(status|title|label|text)=\{?["']([^"'\n]+)["']""")
_TAG_LINE = re.compile(r"[ \t]*<(/?)[A-Z][\w.]*(?: [^<>]*)?(?<!/)>[ \t]*")


def as_markdown(text: str) -> str:
    closed = set(re.findall(r"</([A-Z][\w.]*)>", text))

    def respelled(match: re.Match[str]) -> str:
        if not match["tag"]:
            return left_out(match)
        if match["name"] not in closed and not match["props"].endswith("/"):
            return match[0]  # `List<Order>`
        shown = dict(_SHOWN.findall(match["props"]))
        status = shown.pop("status", "")
        labelled = "status" in match.string[max(match.start() - len("**Status:** "), 0) : match.start()].lower()
        said = [*shown.values(), *([status if labelled else f"**Status:** {status}"] if status else [])]
        return left_out(match).replace("\n", "") + " ".join(said) + "\n" * match[0].count("\n")

    return md.as_markdown(outside_code(_MDX, respelled, _unindented(text)))


def _unindented(text: str) -> str:
    """Remove the indentation inside MDX components, which Markdown would take for a code block."""
    lines, margins = text.split("\n"), [0]
    for at, line in enumerate(lines):
        indent = len(line) - len(line.lstrip(" "))
        if margins[-1] < 0 and line.strip():
            margins[-1] = indent
        lines[at] = line[min(indent, max(margins[-1], 0)) :]
        if tag := _TAG_LINE.fullmatch(line):
            if not tag[1]:
                margins.append(-1)  # its first line will tell
            elif len(margins) > 1:
                margins.pop()
    return "\n".join(lines)
