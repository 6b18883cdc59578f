"""Handle Markdown that is not an entry: drop index tables, and warn of text that belongs to no entry."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence

from charter_hook.charter.entries.context import GLANCE, HABIT, MAJORITY, NAME_WORDS, SHORT_LINE, Reading, name_of
from charter_hook.charter.entries.sections import Section
from charter_hook.charter.model import BOOKKEEPING, Block, Entry, Form, Kind
from charter_hook.charter.parts.ids import key_of
from charter_hook.charter.text.vocabulary import has, phrases
from charter_hook.charter.text.words import words

LARGE_STRETCH = 1000  # bytes of unread text that could hold a few decisions
_LARGE_PREAMBLE = 2500  # a log may introduce itself at some length
_PREAMBLES = 2  # stretches of text that introduce the log: one above its title and one below
_RESTARTED = 1.2  # entries for each list number; above this, the numbering restarts in each section
_STOCK_TITLE = 10  # characters; a title as short as "Logging" repeats by chance


def drop_indexes(entries: Sequence[Entry], headed: Collection[Entry]) -> list[Entry]:
    """Drop rows and bullets that only repeat a heading's id or title, and pass their status on to that entry."""
    full = {name: entry for entry in entries if entry in headed for name in _names(entry)}
    targets = {e: full[name] for e in entries if e not in headed for name in _names(e)[::-1] if name in full}
    second_series = _second_series(targets)
    kept = []
    for entry in entries:
        if entry in second_series or not (target := targets.get(entry)):
            kept.append(entry)
            continue
        target.status_notes += entry.status_notes + [f for f in entry.fields if f.kind in (Kind.STATUS, Kind.LINK)]
        target.date = target.date or entry.date
    counted = Counter(entry.written_id for entry in kept if entry.counted and entry.written_id)
    if counted.total() > len(counted) * _RESTARTED:  # the numbering starts again, so it names nothing
        for entry in kept:
            entry.written_id = "" if entry.counted else entry.written_id
    return kept


def _second_series(targets: Mapping[Entry, Entry]) -> set[Entry]:
    """Find rows that share a number with a heading but are about something else, so are entries and no index."""
    sections = defaultdict(list)
    for row, target in targets.items():
        if target.heading and row.written_id not in ("", target.written_id):
            sections[row.section].append(row)
    return {
        row
        for rows in sections.values()
        if sum(_is_unrelated(row, targets[row]) for row in rows) > len(rows) * MAJORITY
        for row in rows
    }


def _is_unrelated(row: Entry, target: Entry) -> bool:
    said = words(" ".join([row.heading, *(f.text[:GLANCE] for f in row.fields if f.kind not in BOOKKEEPING)]))
    title = phrases("prose.common").without(words(target.heading[:GLANCE]))
    return len(said) > NAME_WORDS and set(said).isdisjoint(title)


def _names(entry: Entry) -> list[object]:
    title = entry.heading or (entry.fields[0].text if entry.fields else "")
    names: list[object] = [words(title[:GLANCE])] if len(title) > _STOCK_TITLE and not entry.written_id else []
    if entry.written_id and not (entry.counted and not entry.heading):
        key = key_of(entry.written_id)
        names += [key or entry.written_id]
        if key and entry.heading and key.prefix:
            names.append(key._replace(prefix=""))
    return names


def report_fenced(blocks: Sequence[Block], source: str, reading: Reading) -> None:
    """Warn of a code block that holds several entry headings, which suggests that its closing fence is missing."""
    for block in blocks:
        headings = re.findall(r"(?m)^#{2,4} +[A-Z]+-?\d+\b", block.text) if block.form is Form.CODE else []
        if len(headings) >= HABIT:
            message = (
                f"the code block from here to line {block.end} holds {len(headings)} headings with ids, "
                "which were not read. If they are entries, close the fence before them."
            )
            reading.report(source, block.line, "unread text", message, name_of(block.text))


def report_unread(stretches: Sequence[Sequence[Block]], source: str, reading: Reading) -> None:
    for position, blocks in enumerate(stretches):
        size = sum(len(block.text) for block in blocks)
        weight = sum(len(block.text.encode()) for block in blocks)  # Chinese says as much in a third of the characters
        if weight >= (_LARGE_PREAMBLE if position < _PREAMBLES else LARGE_STRETCH):
            message = (
                f"{size:,} characters from here to line {blocks[-1].end} belong to no entry. If they hold "
                "decisions, give them ids or set `entries` in .charter-hook.yaml."
            )
            reading.report(source, blocks[0].line, "unread text", message, name_of(blocks[0].text))
        elif position >= _PREAMBLES and (stray := next(filter(_sets_a_condition, blocks), None)):
            message = "this looks like a condition, but belongs to no entry. Write it in the entries that it limits."
            reading.report(source, stray.line, "unread text", message, name_of(stray.text))


def report_passed_over(sections: Sequence[Section], source: str, reading: Reading) -> None:
    """Give one warning for all the short sections between entries that were not read as entries."""
    told = {notice.line for notice in reading.notices if notice.source == source}
    filled = [
        s
        for s in sections
        if (s.blocks or s.children) and s.heading and name_of(s.heading.text) not in reading.dismissed
    ]
    silent = [s for s in filled if not any(block.line in told for part in s.walk() for block in part.blocks)]
    if headings := [section.heading for section in silent if section.heading]:
        others = f" and {len(headings) - 1} more, the last at line {headings[-1].line}," if headings[1:] else ""
        message = (
            f"the section '{silent[0].head.text[:SHORT_LINE]}'{others} belong{'' if others else 's'} to no entry. If "
            "there are decisions in there, give them ids or set `entries` in .charter-hook.yaml."
        )
        reading.report(
            source,
            headings[0].line,
            "unread text",
            message,
            *dict.fromkeys(name_of(heading.text) for heading in headings),
        )


def _sets_a_condition(block: Block) -> bool:
    said = words(block.text) if block.form is Form.TEXT else ()
    return has("prose.exemption", said) or bool(phrases("prose.exception").at(said))
