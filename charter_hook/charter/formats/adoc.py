"""AsciiDoc, respelled line for line as Markdown. Python's AsciiDoc parsers are converters, or still in alpha."""

from __future__ import annotations

import re

from charter_hook.charter.formats._adoc_phrases import Phrasing
from charter_hook.charter.formats._adoc_tables import table_lines
from charter_hook.charter.model import BOOKKEEPING, Kind
from charter_hook.charter.text.vocabulary import Labels

_VERBATIM = re.compile(r"-{4,}|\.{4,}|\+{4,}|/{4,}|[|,]={3,}|```")
_CONTAINER = re.compile(r"={4,}|\*{4,}|_{4,}|--")
_HEADING = re.compile(r"(={1,6}) +(\S.*)")
_ATTRIBUTE = re.compile(r":!?(\w[\w-]*)!?:(?: +(.*))?")
_SITE_PREFIX = re.compile(r"^(?:page-|adr[-_]|rev(?=date))")
_ANCHOR = re.compile(r"\[(?:\[|#|id=\"?)([\w:-]+)[^][]*\]\]?")
_STYLE = re.compile(r"\[[^][]*\]")
_SILENT = re.compile(r"//.*|(?:ifn?def|ifeval|endif|image|toc)::\S*\[.*\]|<<<|'''")
_BYLINE = re.compile(r"[^<>:]+<\S+@\S+>.*|v\d[\d.]*(?:, .*)?")
_ADMONITION = re.compile(r"\[?(NOTE|TIP|IMPORTANT|WARNING|CAUTION)(?:: +|(?:,.*)?\]$)")
_ITEM = re.compile(r"( *)(\*{1,5}|-|\.{1,5}|\d+\.) +(.*)")
_TERM = re.compile(r"([^\s`:](?:[^`:]|:(?!:)){0,200}):{2,4}(?: +(.*))?")
_BLOCK_TITLE = re.compile(r"\.([^\s.].*)")
_INDENT = "    "  # of a nested list; it suits "- " and "10. " alike
_UNDERLINE_SLACK = 1  # characters by which the old style of heading may differ from its underline


def as_markdown(text: str) -> str:
    return "\n".join(_Respeller(text).respelled())


class _Respeller:
    def __init__(self, text: str) -> None:
        self.lines = [line.rstrip() for line in text.split("\n")]
        self.last = {line: at for at, line in enumerate(self.lines)}
        self.out: list[str] = []
        self.phrasing, self.labels = Phrasing(), Labels({})
        self.style = self.anchor = ""  # of the block that comes next
        self.lists: list[tuple[str, int]] = []  # the marker of each open list, and its items so far
        self.margin = ""  # of a block that `+` attaches to an item
        self.in_header = False

    def respelled(self) -> list[str]:
        while (at := len(self.out)) < len(self.lines):
            line = self.lines[at]
            fence = "```" if line.startswith("```") else line
            if self._underlines(at):
                self.out.append(line)
            elif _VERBATIM.fullmatch(fence) and self.last.get(fence, 0) > at:
                self.out += self._block(at, self.lines.index(fence, at + 1))
                self.style = ""
            else:
                self.out.append(self._line(line))
        return self.out

    def _underlines(self, at: int) -> bool:
        line, above = self.lines[at], self.lines[at - 1] if at else ""
        fits = above[:1].isalnum() and abs(len(line) - len(above)) <= _UNDERLINE_SLACK
        return fits and set(line) in ({"-"}, {"="}) and not (at > 1 and self.lines[at - 2][:1].isalnum())

    def _block(self, start: int, end: int) -> list[str]:
        sign, body = self.lines[start][0], self.lines[start + 1 : end]
        if sign == "/" or self.style == "[comment]":
            return [""] * (end - start + 1)
        if sign in "|,":
            return table_lines(body, self.style, sign, self.phrasing.respelled)
        fence = max(["```", *(f"{run}`" for line in body for run in re.findall("`{3,}", line))], key=len)
        return [self.margin + line for line in (fence, *body, fence)]

    def _line(self, line: str) -> str:
        if not line:
            self.margin, self.in_header = "", False
            self.style = "" if self.style == "[comment]" else self.style
        elif attribute := _ATTRIBUTE.fullmatch(line):
            return self._attribute(attribute[1], attribute[2] or "")
        elif anchor := _ANCHOR.fullmatch(line):
            self.anchor = anchor[1]
        elif _STYLE.fullmatch(line) and not _ADMONITION.match(line):
            self.style = line
        elif line == "+":
            self.margin = _INDENT * len(self.lists)
        elif not (
            _SILENT.fullmatch(line) or _CONTAINER.fullmatch(line) or (self.in_header and _BYLINE.fullmatch(line))
        ):
            if self.style != "[comment]":
                text, self.style, self.anchor = self._text(line), "", ""
                return text
        return ""

    def _attribute(self, name: str, value: str) -> str:
        """One that names a field, as `:status:` does, is that field. The others only steer the converter."""
        value = self.phrasing.define(name, value)
        label = re.sub("[-_]", " ", _SITE_PREFIX.sub("", name))
        is_field = self.labels.kind(label) in (BOOKKEEPING - {Kind.TITLE, Kind.ID}) | {Kind.SCOPE}
        bullet = "- " if self.in_header else ""  # as a paragraph, the field would take in a list that follows it
        return f"{bullet}**{label}:** {self.phrasing.respelled(value)}" if is_field and value else ""

    def _text(self, line: str) -> str:
        respelled = self.phrasing.respelled
        if heading := _HEADING.fullmatch(line):
            self.lists, self.in_header = [], len(heading[1]) == 1
            anchor = f' <a id="{self.anchor}"></a>' if self.anchor else ""
            return f"{'#' * len(heading[1])} {respelled(heading[2].removesuffix(f' {heading[1]}'))}{anchor}"
        if item := _ITEM.fullmatch(line):
            return self._item(item[1], item[2]) + respelled(item[3])
        if not self.margin and not (self.out and self.out[-1]):
            self.lists = []
        if box := _ADMONITION.match(line):
            return f"{self.margin}> [!{box[1]}] {respelled(line[box.end() :])}"
        if title := _BLOCK_TITLE.fullmatch(line):
            return f"{self.margin}**{respelled(title[1].strip('*'))}**"
        if term := _TERM.fullmatch(line):
            return f"{self.margin}**{respelled(term[1].strip('* '))}:** {respelled(term[2] or '')}"
        return self.margin + respelled(line)

    def _item(self, indent: str, marker: str) -> str:
        """A list nests by a change of marker, or as in Markdown by its indent."""
        kind = indent + ("." if marker[0].isdigit() else marker)
        depth = next((n for n, (open_, _) in enumerate(self.lists) if open_ == kind), len(self.lists))
        count = self.lists[depth][1] + 1 if depth < len(self.lists) else 1
        self.lists[depth:], self.margin = [(kind, count)], ""
        return _INDENT * depth + (f"{marker} " if marker[0].isdigit() else f"{count}. " if "." in marker else "- ")
