"""The plain words inside badges, boxes and HTML. They are for telling a status, and are never quoted."""

from __future__ import annotations

import html
import re

# What opens a box in MkDocs, Docusaurus, GitHub or Obsidian, and Hugo or Jekyll. Its title may follow.
BOX = re.compile(r"(?:!!!|\?\?\?\+?) ?[\w-]+|:{3,} ?\{?[\w-]*\}?|\[![\w-]+\][+-]?|\{\{?[<%][^{}]{1,80}[>%]\}\}?")
_IMAGE = re.compile(r"!\[(?P<alt>[^][]*)\]\((?P<address>[^()]*)\)|<img\b(?P<attributes>[^<>]*)>")
_ALT = re.compile(r"""\balt=["']([^"']*)""")
_BADGE = re.compile(r"/badge/([^/?\s\"']+)-\w+")  # label, message and colour, as shields.io spells them
_ESCAPED_SIGN = re.compile(r"%[0-7][\dA-Fa-f]|[-_]+")
_ROW = re.compile(r"(?is)<tr\b.*?(?=<tr\b|</table>|$)")
_CELL = re.compile(r"(?is)<t([hd])\b[^<>]*>(.*?)(?=</?t[hd]\b|$)")
_BREAK = re.compile(r"(?i)</(?:p|div|li|summary|h\d)>|<br ?/?>")
_TAG = re.compile(r"</?[A-Za-z]\w*(?:\s[^<>]*)?/?>")
_SIGN = re.compile(r"[<!&]|::|\?\?|\{[{%]")  # every decoration has one


def undecorated(text: str) -> str:
    """A badge becomes its words, a box's title a line of its own, and a table "label: value" lines."""
    if not _SIGN.search(text):
        return text
    text = _IMAGE.sub(_words_of_image, text)
    if rows := _ROW.findall(text):
        text = "\n\n".join([text[: text.index(rows[0])], *_pairs(rows), text.rpartition(rows[-1])[2]])
    lines = (
        line[box.end() :].strip(' "[]') + "\n" if (box := BOX.match(line)) else line
        for line in map(str.strip, _TAG.sub("", _BREAK.sub("\n\n", text)).split("\n"))
    )
    return html.unescape("\n".join(lines)).replace("::", ":").strip()


def _words_of_image(image: re.Match[str]) -> str:
    if badge := _BADGE.search(image[0]):
        return _ESCAPED_SIGN.sub(" ", badge[1].replace("-", ": ", 1)) + "\n\n"
    alt = _ALT.search(image["attributes"] or "")
    return f"{alt[1] if alt else image['alt'] or ''}\n\n"


def _pairs(rows: list[str]) -> list[str]:
    """The labels run down the first column, or else along a row of headers above one row of values."""
    cells = [_CELL.findall(row) for row in rows]
    values = [[value.strip() for _, value in row] for row in cells]
    runs_across = len(rows) == 2 and all(kind in "hH" for kind, _ in cells[0])
    return [": ".join(pair) for pair in (zip(*values, strict=False) if runs_across else values)]
