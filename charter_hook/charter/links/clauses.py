"""Recognise references to a part of a record: "Decision 2 of ADR-5" means a part of ADR-5, and not record 2."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, lru_cache

from charter_hook.charter.links.references import Directory, Reference
from charter_hook.charter.model import Entry
from charter_hook.charter.text.vocabulary import any_of, has, phrases
from charter_hook.charter.text.words import GLANCE, fold, words

_NUMBER = r"#?(?:\d{1,3}(?:\.\d{1,3}){0,3}[a-z]?)(?![^\W_]|-\d\d-)"
_SHORT_CLAUSE = re.compile(r"[A-Z]\d{1,2}[.:) ]")
_SIGN_OF_CLAUSE = re.compile(r"\d(?<=[\s#§]\d)")  # its first number, which is far quicker to look for
_LONGEST_LEAD = 24  # characters of a clause before that number
_AFTER_RECORD = re.compile(r"(?:['’]s|[\s*_`,:(/—–-])*")
_ACRONYM_ID = re.compile(r"[A-Z]{2,}[- ]?\d")
_OWN_POINT = re.compile(r"(?m)^(?:#+ |\*\*|(?=\d+\. \*\*))(\d+)\. ")


@cache
def _clause() -> re.Pattern[str]:
    """Build the pattern for numbered parts of a record, such as "§2", "§Decision 2" and "decisions 1, 2 and 4"."""
    word = rf"(?:{any_of('grammar.section')}|{any_of('grammar.item')})\s"
    joiner = rf"(?:,?\s(?:{any_of('grammar.and')}|{any_of('grammar.range')}|&)\s|,\s|[–/-])"
    return re.compile(rf"(?i)(?:§\s?(?:{word})?|\b(?P<word>{word})){_NUMBER}(?:{joiner}(?:{word})?(?!0){_NUMBER})*")


@cache
def _before_record() -> re.Pattern[str]:
    return re.compile(rf"(?i)[*_`]*(?:\s\([^()]{{1,80}}\))?\s{any_of('grammar.within')}\s(?:\w{{1,3}}[\s'’])??[*_`]*")


def _clauses_in(text: str) -> Iterator[re.Match[str]]:
    at = 0
    for sign in _SIGN_OF_CLAUSE.finditer(text):
        opening = _clause().search(text, max(at, sign.start() - _LONGEST_LEAD), sign.end())
        while opening and not (clause := _clause().match(text, opening.start())):
            opening = _clause().search(text, opening.start() + 1, sign.end())
        if opening and clause:
            yield clause
            at = clause.end()


def is_clause(label: str) -> bool:
    """Tell whether a heading inside a record starts a numbered part of it, such as "Decision 2", "§2" or "D2"."""
    is_update = has("field.amendment", words(label[:GLANCE])[:1])  # which may speak of the whole record
    return bool(_clause().match(label) or _SHORT_CLAUSE.match(label)) and not is_update


def without_clauses(text: str, references: list[Reference], speaker: Entry, directory: Directory) -> list[Reference]:
    """Fix the references in "Decision 2 of ADR-5": drop the one to 2, and mark the one to ADR-5 as partial."""
    starts = [reference.start for reference in references]
    numbers: set[int] = set()
    records: set[int] = set()
    # Who writes ADR-5 for a record means something else by "Decision 2".
    has_acronym = any(_ACRONYM_ID.match(each.written) and speaker not in each.entries for each in references)
    for clause in _clauses_in(text):
        first, last = bisect_left(starts, clause.start()), bisect_left(starts, clause.end())
        word = fold(clause["word"] or "").strip()
        if word and not directory.prefixes.isdisjoint((word, word[:-1])):
            continue  # this log's records are called "Decision 2"
        before = references[first - 1] if first else None
        if before and before.end > clause.start():
            if _narrows_link(clause, before):
                records.add(first - 1)
            continue
        owners = set(_owners(text, clause, references, first - 1, last))
        records |= owners
        leads_on = _before_record().match(text, clause.end())
        is_elsewhere = leads_on and _ACRONYM_ID.match(text, leads_on.end())
        if owners or has_acronym or is_elsewhere or word not in phrases("id.prefix") or _is_own(clause, speaker):
            numbers.update(range(first, last))
    return [
        reference._replace(in_part=True, loose=False) if at in records else reference
        for at, reference in enumerate(references)
        if at not in numbers
    ]


def _owners(text: str, clause: re.Match[str], references: list[Reference], before: int, after: int) -> Iterator[int]:
    """Yield the index of the reference that a clause belongs to: ADR-5 in "§2 of ADR-5" or in "ADR-5 §2"."""
    if after < len(references) and _before_record().fullmatch(text, clause.end(), references[after].start):
        yield after
    elif before >= 0 and _AFTER_RECORD.fullmatch(text, references[before].end, clause.start()):
        yield before


def _narrows_link(clause: re.Match[str], link: Reference) -> bool:
    """Tell whether a link names a part of a record, like `[ADR-5 §2](0005.md)` but not `[Decision 5](0005.md)`."""
    rest = link.written.replace(clause[0], "")
    in_title = any(fold(clause[0]) in fold(entry.title[:GLANCE]) for entry in link.entries)
    return not in_title and (not clause["word"] or any(map(str.isdigit, rest)))


def _is_own(clause: re.Match[str], speaker: Entry) -> bool:
    """Tell whether "Decision 2" means a part of the record itself.

    It does if the record has headings such as "Decision 2", or is itself called ADR-7 and has a point "**2. Retries**".
    """
    if _has_numbered_headings(speaker.text, clause["word"].lower().strip()):
        return True
    numbers = re.findall(r"\d+", clause[0])
    return bool(_ACRONYM_ID.match(speaker.written_id)) and not _own_points(speaker.text).isdisjoint(numbers)


@lru_cache(maxsize=16)  # each mention of a clause asks, and a long record has many
def _has_numbered_headings(text: str, word: str) -> bool:
    heading = re.compile(rf"(?im)^(?:#+ |(?:[-*] )?\*\*){re.escape(word)}\s\d")
    return bool(heading.search(text, text.find("\n") + 1))


@lru_cache(maxsize=16)
def _own_points(text: str) -> frozenset[str]:
    return frozenset(_OWN_POINT.findall(text, text.find("\n") + 1))
