"""Tables that hold one entry a row."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from charter_hook.charter.entries.context import GLANCE, NAMING_CELLS, SHORT_LINE, Reading, apply_head, text_field
from charter_hook.charter.model import EXPLANATION, Block, Entry, Kind, Row
from charter_hook.charter.parts.fields import reconsidered
from charter_hook.charter.parts.heads import HeadReader
from charter_hook.charter.text import inline
from charter_hook.charter.text.dates import first_date, leading_date
from charter_hook.charter.text.words import words

_BARE_ID = re.compile(rf"[\w.#-]{{1,{SHORT_LINE}}}")
_COLUMN_SHARE = 3 / 5  # of its cells, which show what a column holds
_ID_COLUMNS = 3  # ids further right cite other entries
_LONGEST_DATE = 30  # characters; a longer cell only opens with a date


class Table(NamedTuple):
    block: Block
    labels: list[str]
    kinds: list[Kind]
    statement: int  # the column that states the decision
    has_ids: bool  # ids that are more than row numbers
    is_log: bool  # whether its columns alone show that it lists decisions


def read_table(block: Block, heads: HeadReader, reading: Reading) -> Table | None:
    header, *rows = block.rows
    rows = [row for row in rows if any(row.cells)][:GLANCE]
    if not rows:
        return None

    def mostly(column: int, test: Callable[[str], object]) -> bool:
        return sum(bool(test(row.cells[column])) for row in rows) >= len(rows) * _COLUMN_SHARE

    def is_id(cell: str) -> bool:
        head = heads.heading(cell)
        return head.identified and not head.text

    def opens_with_id(cell: str) -> bool:
        head = heads.statement(cell)
        return head.identified and any(map(str.isalpha, head.text))

    labels = [inline.as_label(cell) for cell in header.cells]
    kinds = [reading.labels.kind(label) or Kind.OTHER for label in labels]
    has_ids = False
    for column, kind in enumerate(kinds):
        if column < _ID_COLUMNS and not has_ids and kind is not Kind.LINK and mostly(column, is_id):
            kinds[column], has_ids = Kind.ID, True
        elif kind is Kind.ID or (column == 0 and mostly(0, str.isdigit)):
            short = mostly(column, lambda cell: _BARE_ID.fullmatch(_bare(cell)))
            kinds[column] = Kind.ID if short else Kind.TITLE
        elif mostly(column, lambda cell: len(cell) < _LONGEST_DATE and leading_date(inline.plain(cell))):
            kinds[column] = Kind.DATE
        elif kind in (Kind.OTHER, Kind.DECISION) and mostly(column, reading.fields.is_bare_status):
            kinds[column] = Kind.STATUS
        elif kind is Kind.DATE and not any(re.search(r"\d", row.cells[column]) for row in rows):
            kinds[column] = Kind.OTHER
    wordy = [c for c, kind in enumerate(kinds) if kind not in (Kind.ID, Kind.DATE, Kind.STATUS, Kind.LINK)]
    if not wordy:
        return None
    order = (Kind.DECISION, Kind.TITLE, Kind.OTHER)
    statement = next((kinds.index(kind) for kind in order if kind in kinds), wordy[0])
    if kinds[wordy[0]] is Kind.ALTERNATIVES:
        statement = wordy[0]  # "Alternative | Why not", under a heading that rejects them
    has_ids = has_ids or mostly(statement, opens_with_id)
    explained = bool(EXPLANATION & set(kinds))
    named = any("deci" in word or "决" in word for label in labels for word in words(label))
    is_log = has_ids or (Kind.DECISION in kinds and (explained or named or Kind.DATE in kinds))
    return Table(block, labels, kinds, statement, has_ids, is_log)


def _bare(cell: str) -> str:
    return inline.plain(cell.replace("~~", "")).strip("`[]. ")


def row_entries(table: Table, source: str, heads: HeadReader) -> Iterator[Entry]:
    for row in table.block.rows[1:]:
        is_divider = len(row.cells) > NAMING_CELLS and sum(map(bool, row.cells)) == 1
        if words(row.cells[table.statement]) and not is_divider and (entry := _entry(table, row, source, heads)):
            yield entry


def _entry(table: Table, row: Row, source: str, heads: HeadReader) -> Entry | None:
    cells = list(zip(table.labels, table.kinds, row.cells, strict=True))
    text = "\n".join(f"{label}: {cell}" if label else cell for label, _, cell in cells if cell)
    entry = Entry(source, row.line, text, [])
    head = heads.statement(row.cells[table.statement])
    if head.is_template or any(heads.heading(cell).is_template for cell in row.cells[:NAMING_CELLS]):
        return None
    for column, (label, kind, cell) in enumerate(cells):
        if column == table.statement:
            entry.fields.insert(0, text_field(Kind.BODY, "", head.text, row.line))
        elif not words(cell) and kind is not Kind.STATUS:
            continue
        elif kind is Kind.ID and not entry.written_id:
            in_cell = heads.heading(cell)
            entry.written_id = in_cell.id or _bare(cell).lstrip("#")[:SHORT_LINE]
            entry.aliases += in_cell.anchors
            entry.struck = inline.is_struck(cell)
        elif kind is Kind.DATE:
            entry.date = entry.date or first_date(cell)
        elif kind is Kind.TITLE and not entry.heading:
            entry.heading = inline.unbold(cell)
        else:
            field = text_field(Kind.OTHER if kind is Kind.DECISION else kind, label, cell, row.line)
            entry.fields.append(reconsidered(field))
    if not entry.heading and table.kinds.count(Kind.DECISION) > 1:
        entry.heading = inline.unbold(entry.fields.pop(0).text)  # "Decision | Choice": the first is a subject
    return apply_head(entry, head)
