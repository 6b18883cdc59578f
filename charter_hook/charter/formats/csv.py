"""Parse CSV and TSV files as spreadsheets save them, with commas, semicolons, tabs or pipes."""

from __future__ import annotations

import csv
import re
from collections import Counter
from io import StringIO

from charter_hook.charter.model import Row
from charter_hook.errors import CharterError

_SEPARATORS = "\t;,|"  # where two fit as well, the first is the less likely to be part of the text
_STATED_SEPARATOR = re.compile(r'"?sep=(.)"?[,;\t ]*(?=\n)', re.IGNORECASE)  # Excel's first line
_SAMPLE = 100_000  # characters that show the separator; less than the longest cell that `csv` takes


def rows(text: str, source: str) -> list[Row]:
    """Return the rows of a CSV file that are not empty, each with the line on which it starts."""
    stated = _STATED_SEPARATOR.match(text)
    text = text[stated.end() :] if stated else text
    separator = stated[1] if stated else max(_SEPARATORS, key=lambda sign: _fit(text[:_SAMPLE], sign))
    reader = csv.reader(
        StringIO(re.sub(r'" +(?=\n|\Z)', '"', text)), delimiter=separator, skipinitialspace=True, strict=True
    )
    found, line = [], 1
    try:
        for cells in reader:
            found.append(Row(line, tuple(cell.strip() for cell in cells)))
            line = reader.line_num + 1
    except csv.Error as error:
        remedy = 'Close the quotes in this row, and write a quote inside a cell twice: "a ""b"" c".'
        raise CharterError(f"not valid CSV: {error}", remedy, path=source, line=line) from None
    return [row for row in found if any(row.cells)]


def _fit(text: str, separator: str) -> tuple[int, int]:
    """Score a separator: return how many rows it splits into the same number of cells, and that number."""
    widths = Counter(map(len, csv.reader(StringIO(text), delimiter=separator, skipinitialspace=True)))
    return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))
