"""Find the entry that an argument of `why` means, whether it is an id or FILE:LINE."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from charter_hook.agents.block_contents import Copies
from charter_hook.charter.formats import is_markup
from charter_hook.charter.formats._decode import decode
from charter_hook.charter.links.references import Directory
from charter_hook.charter.model import Entry, Field
from charter_hook.errors import CharterError, nearest
from charter_hook.job import Job
from charter_hook.settings import FILE_NAME
from charter_hook.summary.pack import Summary, reasons
from charter_hook.terminal import counted

_PLACE = re.compile(r"(.+):([0-9]{1,9}):?")  # as a notice opens, which may be copied with its colon


class Span(NamedTuple):
    first: int
    last: int

    def holds(self, line: int) -> bool:
        return self.first <= line <= self.last


def _span_of_field(field: Field) -> Span:
    return _span([field.line, *(line for block in field.blocks for line in (block.line, block.end))])


def _span_of(entry: Entry) -> Span:
    own = (field for field in entry.fields if not field.index_row)
    return _span([entry.line, *(line for field in own for line in _span_of_field(field))])


def _span(lines: list[int]) -> Span:
    """Return the range from the lowest to the highest of these line numbers. A 0 means unknown, and is ignored."""
    return Span(min(filter(None, lines), default=0), max(lines))


def _run_on(span: Span, starts: Sequence[int]) -> Span:
    """Extend a range of lines up to the next of `starts`.

    In YAML, JSON or a sheet, we know only where a value begins.
    """
    following = bisect_right(starts, span.last)
    return Span(span.first, starts[following] - 1) if following < len(starts) else span


class CharterDetails:
    """One charter, with what `why` needs of it, computed once: its summary, lines, and the files that cite it."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.entries = [*job.charter.entries, *job.charter.ignored]
        self._lines: dict[str, list[str]] = {}

    @cached_property
    def summary(self) -> Summary:
        return self.job.paste(self.job.placed)

    @cached_property
    def copies(self) -> Copies:
        return Copies(self.job.workspace, {self.job.target.summary: self.summary.text}, [self.job.target])

    @cached_property
    def summary_reasons(self) -> dict[str, str]:
        return dict(reasons(self.summary))

    @cached_property
    def directory(self) -> Directory:
        return Directory(self.entries)

    @cached_property
    def spans(self) -> dict[Entry, Span]:
        spans, starts = {entry: _span_of(entry) for entry in self.entries}, defaultdict(list)
        places = [(entry.source, span.first) for entry, span in spans.items()]
        for source, line in sorted([*places, *((notice.source, notice.line) for notice in self.job.charter.notices)]):
            starts[source].append(line)
        data = {entry.source for entry in spans if not is_markup(entry.source)}
        for source in data:
            starts[source].append(len(self.lines(source)) + 1)
        return {e: _run_on(span, starts[e.source]) if e.source in data else span for e, span in spans.items()}

    def span_in(self, entry: Entry, field: Field) -> Span:
        if is_markup(entry.source):
            return _span_of_field(field)
        starts = sorted(_span_of_field(other).first for other in entry.fields)
        return _run_on(_span_of_field(field), [*starts, self.spans[entry].last + 1])

    def lines(self, source: str) -> list[str]:
        if source not in self._lines:
            content = self.job.workspace.tree.read(source) if source == FILE_NAME else self.job.files.get(source)
            self._lines[source] = []
            with suppress(CharterError):  # a notice tells of a record that can't be read
                self._lines[source] = decode(content or b"", source).removesuffix("\n").split("\n")
        return self._lines[source]

    def text_at(self, source: str, line: int) -> str:
        return "".join(self.lines(source)[line - 1 : line]).strip()


class Subject(NamedTuple):
    details: CharterDetails
    entry: Entry | None
    source: str = ""  # with `line`, where a line was asked about
    line: int = 0


def subjects_of(word: str, charters: Sequence[CharterDetails]) -> list[Subject]:
    """Return the entries or lines that a typed word means. An exact id wins, since an id may look like FILE:LINE."""
    exact = [Subject(each, e) for each in charters for e in each.entries if e.id.casefold() == word.casefold()]
    if not exact and (place := _PLACE.fullmatch(word)):
        return list(_at_line(place[1], int(place[2]), charters))
    if found := exact or [Subject(each, entry) for each in charters for entry in each.directory.lookup(word)]:
        return found
    hint = nearest(word, (entry.id for each in charters for entry in each.entries))
    remedy = f"{hint}`charter-hook list` shows the ids. To ask about a line, write FILE:LINE."
    raise CharterError(f"no entry has the id '{word}'", remedy)


def _at_line(typed: str, line: int, charters: Sequence[CharterDetails]) -> Iterator[Subject]:
    source = charters[0].job.workspace.relative(typed)
    if not any(_owns(each, source) for each in charters) and any(_owns(each, typed) for each in charters):
        source = typed  # a notice gives the path from the root, whichever folder the user is in
    if not (owners := [each for each in charters if _owns(each, source)]):
        hint = nearest(source, (name for each in charters for name in each.job.files))
        remedy = f"{hint}Name its charter with --charter. For a source file, use `charter-hook for`."
        raise CharterError("this file is no part of a charter", remedy, path=typed)
    for details in owners:
        if (count := len(details.lines(source))) and not 1 <= line <= count:
            raise CharterError(f"there is no line {line}", f"The file has {counted(count, 'line')}.", path=source)
        around = {entry: span for entry, span in details.spans.items() if entry.source == source and span.holds(line)}
        yield Subject(details, max(around, key=around.__getitem__, default=None), source, line)


def _owns(details: CharterDetails, source: str) -> bool:
    return source in details.job.files or any(notice.source == source for notice in details.job.charter.notices)
