"""An AsciiDoc table as a Markdown one, each row on the line of its first cell."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from charter_hook.charter.filenames import MAX_COLUMNS

NO_ROW = "|"  # keeps the table going over a line on which no row starts
_CELL = re.compile(
    r"(?:(?<!\S)(?:(?P<across>\d\d?)?(?:\.(?P<down>\d\d?))?[+*])?[<^>]?(?:\.[<^>])?[adehlms]?)?(?<!\\)\|"
)
_COLUMNS = re.compile(r"""cols=(?:"([^"]*)"|'([^']*)'|([^],]*))""")


class _Cell(NamedTuple):
    line: int
    parts: list[str]
    across: int = 1
    down: int = 1


def table_lines(body: Sequence[str], style: str, separator: str, respelled: Callable[[str], str]) -> list[str]:
    """As many lines as the table had. The header moves up to the opening one, which makes room for its rule."""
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
    import csv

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
    """A cell that spans rows is said again in each."""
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
