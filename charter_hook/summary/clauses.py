"""Cut a quoted rule into clauses: its numbered points and subsections or, where those are long, their paragraphs."""

from __future__ import annotations

import re
from collections import Counter
from itertools import pairwise
from typing import Any

from charter_hook.charter.model import Block, Entry, Field, Form, Kind
from charter_hook.charter.parts.titles import stating_field
from charter_hook.charter.text.words import words
from charter_hook.summary.clause_numbers import named_in
from charter_hook.summary.fields import announces
from charter_hook.summary.quote import LONGEST_PART, OPENING_PART, Passage, is_exception, opens_with_exception

# An exception may apply to any clause of its numbered point or, if it is in none, of the rule. This many characters of
# those go with each such clause.
_MOST_LOOSE = 1_000
_MOST_TO_A_POINT = 50  # exceptions and their lead-ins; more are listed once for the whole rule, not with each clause
_DEEPEST = 8  # levels of clauses within clauses
# How strongly a block parts from the one before it, strongest first. A heading has its level, from 1 to 6.
_SECTION, _BOLD_POINT, _POINT, _PARAGRAPH, _ATTACHED = 0, 7, 8, 9, 10
# As in "3. Retries", "(b) Retries", "D3: Retries" and "Decision 3 — Retries".
_NUMBERED = re.compile(
    r"[*_(§ ]{0,4}(?:(?:[^\W\d_]{1,12}[ -]?)?(\d{1,3}(?:\.\d{1,3}){0,3}[a-z]?)(?=\s?[):—–]|\.(?!\d)|\s-|$)"
    r"|(\d{1,3}\.[\d.]{1,9})|([A-Za-z])[.)] )"
)

Span = tuple[int, int]  # of lines in the quoted rule: the first, and the one after the last


def outline_of(entry: Entry, rule: Passage) -> dict[str, Any]:
    """Describe a rule's clauses in plain values, for `lookup/clauses.py` to choose from.

    A clause is a list of spans: its own, then those of the headings, lead-ins and exceptions that it needs. `clauses`
    holds those that words can match, `asides` says which of them only follow from the decision, and `named` holds those
    that have a number or a heading. `opening` goes with a rule's first part, and `general` holds the exceptions to all
    of it. `exceptions` has the first line of every exception.
    """
    return _Outline(entry, rule).as_values() if len(rule.blocks) > 1 else {}


def has_named_clauses(rule: Passage) -> bool:
    return any(block.marker[:1].isdigit() or _is_subsection(field, block) for _, field, block in rule.blocks)


def _limits_others(field: Field, block: Block) -> bool:
    """Count as exceptions a rule's scope too, and a later note in its record that amends a point by number."""
    amends = field.kind is Kind.AMENDMENT and named_in(block.text)
    return bool(amends) or field.kind is Kind.SCOPE or is_exception(field, block)


def _is_subsection(field: Field, block: Block) -> bool:
    return block.form is Form.HEADING or field.kind is Kind.OTHER or bool(_NUMBERED.match(field.label))


class _Outline:
    """Blocks are known by their position in the rule, and a clause by its first block and the one after its last."""

    def __init__(self, entry: Entry, rule: Passage) -> None:
        self._lines = [*(line for line, _, _ in rule.blocks), len(rule.lines)]
        self._fields = fields = [field for _, field, _ in rule.blocks]
        self._blocks = [block for _, _, block in rule.blocks]
        self._offsets = [0]
        for first, end in pairwise(self._lines):
            self._offsets.append(self._offsets[-1] + sum(map(len, rule.lines[first:end])))
        self._breaks = [self._break_before(at) for at in range(len(fields))]
        self._is_exception = list(map(_limits_others, fields, self._blocks))
        decided = next((field for field in fields if field.kind is Kind.DECISION), None) or stating_field(entry)
        self._start = next((at for at, field in enumerate(fields) if field is decided), 0)
        effects = (at for at, field in enumerate(fields) if field.kind is Kind.CONSEQUENCE and at > self._start)
        self._effects = next(effects, len(fields))
        self._general: list[Span] = []
        self._within: dict[tuple[str, ...], list[Span]] = {(): self._general}  # exceptions, by the numbers over them
        self._loose = Counter[tuple[str, ...]]()
        self._exceptions_to: dict[str, list[Span]] = {}  # by the number of the point that they name
        self._clauses: list[tuple[Span, list[Span], list[str]]] = []  # each with its lead-ins, and the numbers over it
        self._named: dict[str, tuple[tuple[bool, int], tuple[Span, list[Span], list[str]]]] = {}
        self._cut((0, len(fields)), [], [], 0, is_in_clause=False)

    def as_values(self) -> dict[str, Any]:
        for clause in self._clauses:
            self._note_exceptions(*clause)
        for number in [number for number, spans in self._exceptions_to.items() if len(set(spans)) > _MOST_TO_A_POINT]:
            self._general += self._exceptions_to.pop(number)
        return {
            "opening": self._in_lines(self._with_exceptions(self._opening(), [], [])),
            "general": self._in_lines(self._general),
            "exceptions": [line for line, is_one in zip(self._lines, self._is_exception, strict=False) if is_one],
            "clauses": [self._in_lines(self._with_exceptions(*clause)) for clause in self._clauses],
            "asides": [self._is_aside(span[0]) for span, _, _ in self._clauses],
            "named": {name: self._in_lines(self._with_exceptions(*own)) for name, (_, own) in self._named.items()},
        }

    def _is_aside(self, at: int) -> bool:
        """Tell whether a block is among the consequences or the notes after them, and limits no part of the rule."""
        return at >= self._effects and self._fields[at].kind not in (Kind.AMENDMENT, Kind.EXCEPTION, Kind.SCOPE)

    def _label(self, at: int) -> str:
        """Return the heading, label or bold words that a block opens with."""
        field, block = self._fields[at], self._blocks[at]
        if field.label and (not at or self._fields[at - 1] is not field):
            return field.label
        if block.form is Form.HEADING:
            return block.text
        return block.text[2:].partition("**")[0] if block.text.startswith("**") else ""

    def _break_before(self, at: int) -> int:
        field, block, before = self._fields[at], self._blocks[at], self._blocks[at - 1]
        if field.nesting and self._fields[at - 1] is not field:
            return field.nesting - 1
        if field.label and self._fields[at - 1] is not field and field.line < block.line:
            return _SECTION
        if block.form is Form.HEADING:
            return block.level
        if block.outer_depth or block.form is not Form.TEXT or before.form is Form.HEADING:
            return _ATTACHED + block.outer_depth
        if block.marker[:1].isdigit() or (before.depth and not block.marker):  # a point, or the end of a list
            return _POINT
        return _BOLD_POINT if _NUMBERED.match(self._label(at)) else _PARAGRAPH

    def _cut(self, span: Span, leads: list[Span], numbers: list[str], depth: int, *, is_in_clause: bool) -> None:
        """Note the span's names, and make it a clause if it is short enough. Then do the same for its parts."""
        first, end = span
        # A list that opens a section starts with its first point, but is not that point.
        is_list = self._blocks[first].marker[:1].isdigit() and _POINT in self._breaks[first + 1 : end]
        numbers = [*numbers, *self._name(span, leads, numbers, depth, is_list=is_list)] if depth else numbers
        is_last = end - first == 1 or depth == _DEEPEST
        if depth and not is_in_clause and (is_last or self._size(first, end) <= LONGEST_PART):
            self._clauses.append((span, leads, numbers))
            is_in_clause = True
        if is_last:
            return
        strongest = min(self._breaks[first + 1 : end])
        starts = [first, *(at for at in range(first + 1, end) if self._breaks[at] == strongest), end]
        is_plain_list = is_list and self._fields[first].kind is Kind.DECISION
        head = [(first, first + 1)] if depth and self._breaks[first] < strongest and not is_plain_list else []
        lead_in: list[Span] = []
        for part in pairwise(starts):
            block = self._blocks[part[0]]
            if part[0] > first and announces(self._blocks[part[0] - 1]):
                lead_in = [(part[0] - 1, part[0])]  # "Never do these:" goes with each item under it
            elif not block.marker:
                lead_in = []
            self._cut(part, [*leads, *head, *lead_in], numbers, depth + 1, is_in_clause=is_in_clause)

    def _name(self, span: Span, leads: list[Span], numbers: list[str], depth: int, *, is_list: bool) -> list[str]:
        """Record the number and the heading of a span. If two share one, the outer one in the decision keeps it."""
        label, marker = self._label(first := span[0]), "" if is_list else self._blocks[first].marker
        numbered = _NUMBERED.match(label)
        number = "".join(numbered.groups("")).rstrip(".").lower() if numbered else marker.rstrip(".)-*+")
        heading = " ".join(words(label[numbered.end() :] if numbered else label))
        for name in filter(None, (number, heading)):
            place = (first < self._start, depth)
            if name not in self._named or place < self._named[name][0]:
                self._named[name] = place, (span, leads, [*numbers, number])
        return [number] if number else []

    def _note_exceptions(self, span: Span, leads: list[Span], numbers: list[str]) -> None:
        """Record a clause's exceptions that reach beyond it: to the points that they name, or to the whole rule."""
        first, end = span
        for at in (at for at in range(first, end) if self._is_exception[at]):
            block, own = self._blocks[at], [(first, end), *leads]
            for number in (named := named_in(block.text)):
                self._exceptions_to.setdefault(number, []).extend(own)
            if self._fields[at].kind is Kind.EXCEPTION and not named:
                self._general += (
                    [(at, at + 1)] if at == first or not block.depth else [(first, first + 1), (at, at + 1)]
                )
            elif not (named or block.outer_depth) and opens_with_exception(block):
                self._general.append((at, self._end_of(at)))
            elif not named and self._loose[key := tuple(numbers)] + self._size(at, self._end_of(at)) <= _MOST_LOOSE:
                self._loose[key] += self._size(at, self._end_of(at))
                self._within.setdefault(key, []).extend([(at, self._end_of(at)), *leads])

    def _end_of(self, at: int) -> int:
        """Return where a paragraph or list item ends, with the items, code and tables that belong to it."""
        end, leads_in = at + 1, announces(self._blocks[at]) and not self._blocks[at].marker
        while end < len(self._blocks) and (
            self._breaks[end] >= _ATTACHED
            or (leads_in and self._blocks[end].marker and self._breaks[end] > _BOLD_POINT)
        ):
            end += 1
        return end

    def _with_exceptions(self, span: Span, leads: list[Span], numbers: list[str]) -> list[Span]:
        """List a clause, its lead-ins, the exceptions that name it or share its point, and one right after it."""
        spans = [span, *leads, *(each for number in numbers for each in self._exceptions_to.get(number, ()))]
        spans += (each for at in range(len(numbers)) for each in self._within.get(tuple(numbers[: at + 1]), ()))
        after = span[1]
        if after < len(self._blocks) and self._is_exception[after] and self._breaks[after] > _BOLD_POINT:
            if not self._blocks[after].marker[:1].isdigit():
                spans.append((after, self._end_of(after)))
        return spans

    def _opening(self) -> Span:
        """Take the decision's first paragraphs or points, each whole, up to about `OPENING_PART` characters."""
        start = end = self._start
        while end < len(self._blocks) and self._size(start, end) < OPENING_PART:
            whole = self._end_of(end)
            if self._size(start, whole) <= LONGEST_PART:
                end = whole
            elif end == start or self._size(start, end + 1) <= LONGEST_PART:  # a title alone is no opening
                end += 1
            else:
                break
        return start, end

    def _size(self, first: int, end: int) -> int:
        return self._offsets[end] - self._offsets[first]

    def _in_lines(self, spans: list[Span]) -> list[Span]:
        return [(self._lines[first], self._lines[end]) for first, end in dict.fromkeys(spans)]
