"""Convert AsciiDoc to Markdown, keeping line numbers. Python's own AsciiDoc parsers only render, or are in alpha."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from charter_hook.charter.filenames import MAX_ALIASED_CHARACTERS, MAX_COLUMNS
from charter_hook.charter.formats.md import link, outside_code
from charter_hook.charter.model import BOOKKEEPING, Kind
from charter_hook.charter.text.vocabulary import Labels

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
NO_ROW = "|"  # keeps the table going over a line on which no row starts
_CELL = re.compile(
    r"(?:(?<!\S)(?:(?P<across>\d\d?)?(?:\.(?P<down>\d\d?))?[+*])?[<^>]?(?:\.[<^>])?[adehlms]?)?(?<!\\)\|"
)
_COLUMNS = re.compile(r"""cols=(?:"([^"]*)"|'([^']*)'|([^],]*))""")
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
    return "\n".join(_Converter(text).respelled())


class _Converter:
    def __init__(self, text: str) -> None:
        self.lines = [line.rstrip() for line in text.split("\n")]
        self.last = {line: at for at, line in enumerate(self.lines)}
        self.out: list[str] = []
        self.markup, self.labels = InlineMarkup(), Labels({})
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
            return table_lines(body, self.style, sign, self.markup.respelled)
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
        """Convert an attribute such as `:status: accepted` to a labelled field. Drop those such as `:toc:`."""
        value = self.markup.define(name, value)
        label = re.sub("[-_]", " ", _SITE_PREFIX.sub("", name))
        is_field = self.labels.kind(label) in (BOOKKEEPING - {Kind.TITLE, Kind.ID}) | {Kind.SCOPE}
        bullet = "- " if self.in_header else ""  # as a paragraph, the field would take in a list that follows it
        return f"{bullet}**{label}:** {self.markup.respelled(value)}" if is_field and value else ""

    def _text(self, line: str) -> str:
        respelled = self.markup.respelled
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
        """Return the Markdown indent and marker for a list item.

        In AsciiDoc, a new marker such as `**` nests a list.
        """
        kind = indent + ("." if marker[0].isdigit() else marker)
        depth = next((n for n, (open_, _) in enumerate(self.lists) if open_ == kind), len(self.lists))
        count = self.lists[depth][1] + 1 if depth < len(self.lists) else 1
        self.lists[depth:], self.margin = [(kind, count)], ""
        return _INDENT * depth + (f"{marker} " if marker[0].isdigit() else f"{count}. " if "." in marker else "- ")


class InlineMarkup:
    """Convert AsciiDoc's inline markup to Markdown: `{attributes}`, links, bold and struck text."""

    def __init__(self) -> None:
        self._values = {"nbsp": " ", "sp": " ", "empty": "", "plus": "+"}
        self._room = MAX_ALIASED_CHARACTERS

    def define(self, name: str, value: str) -> str:
        self._values[name.lower()] = value = _REFERENCE.sub(self._value, value)
        return value

    def _value(self, reference: re.Match[str]) -> str:
        """Expand an `{attribute}`, up to a total limit, as attributes that cite each other can explode in size."""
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


class _Cell(NamedTuple):
    line: int
    parts: list[str]
    across: int = 1
    down: int = 1


def table_lines(body: Sequence[str], style: str, separator: str, respelled: Callable[[str], str]) -> list[str]:
    """Convert an AsciiDoc table to a Markdown one with the same number of lines, so that line numbers hold."""
    out = [NO_ROW] * (len(body) + 1)
    cells = list(_comma_cells(body) if separator == "," or "format=csv" in style else _cells(body))
    if not cells:
        return ["", *body, ""]
    width = min(_stated_width(style) or sum(c.across for c in cells if c.line == cells[0].line), MAX_COLUMNS)
    at = -1
    for line, row in _rows(cells, width):
        text = "| " + " | ".join(respelled(cell) for cell in row) + " |"
        if at < 0:
            out[:2], at = [text, "|-" * width + "|"], 1
        elif (at := max(at + 1, line + 1)) < len(out):
            out[at] = text
        else:
            out[-1] += f" {text}"  # more rows than lines
    return [*out, ""]


def _stated_width(style: str) -> int:
    stated = "".join(match.groups("")) if (match := _COLUMNS.search(style)) else ""
    if re.fullmatch(r"\d{1,3}", stated):
        return int(stated)
    repeats = (re.match(r" *(\d{1,3})\*", column) for column in re.split("[,;]", stated) if stated)
    return sum(int(repeat[1]) if repeat else 1 for repeat in repeats)


def _comma_cells(body: Sequence[str]) -> Iterator[_Cell]:
    for at, line in enumerate(body):
        cells = next(csv.reader([line], skipinitialspace=True)) if len(line) < csv.field_size_limit() else [line]
        yield from (_Cell(at, [cell.replace("|", "\\|")]) for cell in cells)


def _cells(body: Sequence[str]) -> Iterator[_Cell]:
    parts: list[str] = []
    for at, line in enumerate(body):
        if line.startswith("//"):
            continue
        start = 0
        for match in _CELL.finditer(line):
            parts.append(line[start : match.start()])
            parts, start = [], match.end()
            yield _Cell(at, parts, int(match["across"] or 1) or 1, int(match["down"] or 1))
        parts.append(line[start:])


def _rows(cells: Sequence[_Cell], width: int) -> Iterator[tuple[int, list[str]]]:
    """Group a table's cells into rows. A cell that spans several rows is repeated in each."""
    spans: dict[int, list[str]] = {}
    at = 0
    while at < len(cells):
        line, row = cells[at].line, list[str]()
        while len(row) < width:
            if spans.get(len(row)):
                row.append(spans[len(row)].pop())
            elif at < len(cells):
                cell, at = cells[at], at + 1
                text = " ".join(part.strip().removesuffix(" +") for part in cell.parts if part.strip())
                spans[len(row)] = [text] * (cell.down - 1)
                row += [text, *[""] * (cell.across - 1)]
            else:
                row.append("")
        yield line, row[:width]
