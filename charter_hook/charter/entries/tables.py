"""Read decisions from Markdown tables and from CSV or TSV files, one entry for each row."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from charter_hook.charter.entries.context import (
    GLANCE,
    MAJORITY,
    NAME_WORDS,
    NAMING_CELLS,
    SHORT_LINE,
    Reading,
    apply_head,
    name_of,
    text_field,
)
from charter_hook.charter.filenames import MAX_COLUMNS, MAX_ENTRIES
from charter_hook.charter.model import EXPLANATION, Aspect, Block, Entry, Form, Kind, Row, Status
from charter_hook.charter.parts.fields import reclassified
from charter_hook.charter.parts.heads import HeadReader
from charter_hook.charter.text import inline
from charter_hook.charter.text.dates import first_date, leading_date
from charter_hook.charter.text.words import words
from charter_hook.errors import CharterError

_TITLE_ROWS = 20  # the most rows that may stand above the header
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

    def opens_with_id(cell: str) -> bool:
        head = heads.statement(cell)
        return head.identified and any(map(str.isalpha, head.text))

    labels = [inline.as_label(cell) for cell in header.cells]
    kinds = [reading.labels.kind(label) or Kind.OTHER for label in labels]
    has_ids = False
    for column, kind in enumerate(kinds):
        if (
            column < _ID_COLUMNS
            and not has_ids
            and kind is not Kind.LINK
            and mostly(column, lambda cell: _is_id(cell, heads))
        ):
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
            entry.fields.append(reclassified(field))
    if not entry.heading and table.kinds.count(Kind.DECISION) > 1:
        entry.heading = inline.unbold(entry.fields.pop(0).text)  # "Decision | Choice": the first is a subject
    return apply_head(entry, head)


def read_register(rows: Sequence[Row], source: str, reading: Reading) -> list[Entry]:
    """Read the entries of a CSV or TSV file, skipping any title rows above its header."""
    if not rows:
        return []
    used = sorted({column for row in rows for column, cell in enumerate(row.cells) if cell})
    if len(rows) > MAX_ENTRIES + _TITLE_ROWS or len(used) > MAX_COLUMNS:
        cause = f"{len(rows):,} rows of {len(used):,} columns, and the limit is {MAX_ENTRIES:,} of {MAX_COLUMNS}"
        raise CharterError(cause, "Split it into several charters.", path=source)
    written = {row.line: len(row.cells) for row in rows}
    rows = [Row(line, tuple(cells[n] if n < len(cells) else "" for n in used)) for line, cells in rows]
    heads = HeadReader(reading.statuses)
    header, body = _split(rows, heads, reading)
    full = [row for row in body if _filled(row) > 1] or body
    table = read_table(Block(Form.TABLE, "", header.line, rows=(header, *full)), heads, reading)
    if not table or not (reading.shapes or _states_decisions(table)):
        return []
    table = _with_verdicts(table, reading)
    for row in body:
        if any(cell and n >= written.get(header.line, n + 1) for n, cell in zip(used, row.cells, strict=True)):
            message = "this row has more cells than the header, so they may be read under the wrong names."
            reading.report(
                source, row.line, "unread text", f"{message} Put quotes around text that holds the separator."
            )
    return list(_entries(table, body, source, heads, reading))


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _split(rows: Sequence[Row], heads: HeadReader, reading: Reading) -> tuple[Row, list[Row]]:
    """Split a sheet into its header and the rows below. The header is the full row with the most known labels."""
    from statistics import median_low  # at the top, it would slow every run by 3 ms

    usual = median_low(map(_filled, rows[-GLANCE:]))
    top = rows[:_TITLE_ROWS]
    opening = (next(filter(None, row.cells)) for row in top)
    first = next((n for n, cell in enumerate(opening) if cell.isdigit() or _is_id(cell, heads)), len(top))
    if not first:
        return Row(0, ("",) * len(rows[0].cells)), list(rows)

    def likeness(at: int) -> tuple[int, int]:
        known = sum(bool(reading.labels.kind(cell)) for cell in rows[at].cells if cell)
        return min(_filled(rows[at]), usual), known if known > _filled(rows[at]) * MAJORITY else 0

    header = rows[at := max(range(first), key=likeness)]
    return header, [row for row in rows[at + 1 :] if row.cells != header.cells]


def _is_id(cell: str, heads: HeadReader) -> bool:
    head = heads.heading(cell)
    return head.identified and not head.text


def _states_decisions(table: Table) -> bool:
    """Tell a decision register, whose rows are distinct phrases, from a data set with a "decision" column of codes."""
    rows = table.block.rows[1:]
    columns = {table.statement, *(n for n, kind in enumerate(table.kinds) if kind is Kind.TITLE)}
    said = {tuple(row.cells[n] for n in columns) for row in rows}
    phrased = any(" " in cell or not cell.isascii() for cells in said for cell in cells)
    phrased = phrased or {Kind.TITLE, Kind.DECISION, Kind.STATUS} <= set(table.kinds)  # "Database, Postgres, accepted"
    named = table.is_log or bool({Kind.DECISION, Kind.TITLE, Kind.STATUS, Kind.ID, Kind.DATE} & set(table.kinds))
    return named and phrased and len(said) > len(rows) * MAJORITY


def _with_verdicts(table: Table, reading: Reading) -> Table:
    """Treat a "Decision" column as the status column if it holds only words such as "Approved" or "Rejected"."""
    kinds = list(table.kinds)
    for column in (n for n, kind in enumerate(kinds) if kind is Kind.DECISION and Kind.STATUS not in kinds):
        said = [reading.statuses.opening(cell) for row in table.block.rows[1:GLANCE] if (cell := row.cells[column])]
        others = [
            n for kind in (Kind.DECISION, Kind.TITLE) for n, own in enumerate(kinds) if own is kind and n != column
        ]
        if others and said and all(opening and not opening[1] for opening in said):
            kinds[column] = Kind.STATUS
            return table._replace(kinds=kinds, statement=others[0])
    return table


def _entries(table: Table, body: Sequence[Row], source: str, heads: HeadReader, reading: Reading) -> Iterator[Entry]:
    status: Status | None = None
    section = ""
    for row in body:
        if group := _group(row, table, heads, reading):
            section, status = group, reading.statuses.of_section(group)
            continue
        if table.statement and not any(map(str.isalpha, "".join(row.cells[1:]))) and _is_name(row.cells[0]):
            continue  # a total, or a number that waits for its decision
        one = table._replace(block=table.block._replace(rows=(table.block.rows[0], row)))
        if not words(row.cells[table.statement]) and Kind.TITLE in table.kinds:
            one = one._replace(statement=table.kinds.index(Kind.TITLE))  # a question that has no answer yet
        entries = list(row_entries(one, source, heads))
        if not entries:
            message = "this row states no decision, and was not read. Give each decision one row, with its id."
            reading.report(source, row.line, "unread text", message, name_of(" ".join(row.cells)))
        for entry in entries:
            entry.section, entry.section_status = section, status
            entry.because(Aspect.BOUNDS, "it is a row of a register")
            yield entry


def _is_name(cell: str) -> bool:
    return len(words(cell)) <= NAME_WORDS


def _group(row: Row, table: Table, heads: HeadReader, reading: Reading) -> str:
    """Return the text of a row that is only a section heading, such as "Rejected". Return "" for any other row."""
    name = row.cells[0]
    if _filled(row) > 1 or not _is_name(name) or name.isdigit() or _is_id(name, heads):
        return ""
    return name if table.statement or reading.statuses.of_section(name) else ""
