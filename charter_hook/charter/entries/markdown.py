"""Find the entries of one Markdown file: headings, list items, paragraphs or table rows.

Strong signs (an id, fields, a date) are enough anywhere. Weak ones (a plain heading or bullet) count only
under a heading that gives a status, or in a file that has no strong ones and presents itself as a log.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import PurePosixPath

from charter_hook.charter.entries.context import HABIT, MAJORITY, Reading
from charter_hook.charter.entries.outline import DetailsBoxes, outline
from charter_hook.charter.entries.rules import Signs
from charter_hook.charter.entries.unread import drop_indexes, report_fenced, report_passed_over, report_unread
from charter_hook.charter.entries.walk import EntryBuilder, Walk
from charter_hook.charter.formats._blocks import attach_footnotes, parse_blocks, split_front_matter, take_footnotes
from charter_hook.charter.model import Block, Entry, Status
from charter_hook.charter.text.vocabulary import has, language_of
from charter_hook.charter.text.words import words

_MARKED_SHARE = 1 / 3  # of the file; if entries with strong signs cover it, no weaker ones are sought
_HEADED_SHARE = 1 / 10  # of the entries; with fewer headings among them, it is a log of bullets
_COVERED_SHARE = 1 / 2  # of the file; if plain headings and bullets cover less, paragraphs are tried
_GAIN = 2  # a weaker reading must find so many times the entries of the stronger one
_PATH_WORDS = 4  # the end of a path that may call the file a log
_TELLS_LANGUAGE = 200  # characters; a shorter text may show no language that we know


def read_markdown(text: str, source: str, reading: Reading) -> list[Entry]:
    body = split_front_matter(text)[1]
    return find_entries(parse_blocks(body, source, reading.unread_in(source)), body, source, reading)


def find_entries(blocks: Sequence[Block], text: str, source: str, reading: Reading) -> list[Entry]:
    blocks, footnotes = take_footnotes(blocks)
    boxes = DetailsBoxes(blocks, text, reading)
    signs = Signs(*outline(boxes, reading), reading)
    walk = _best_walk(signs, EntryBuilder(text, source, reading, boxes), text, source)
    entries = drop_indexes(walk.entries, walk.headed) if walk else []
    if walk and entries:
        report_unread(walk.unread, source, reading)
        report_passed_over(walk.passed_over, source, reading)
        report_fenced(blocks, source, reading)
    attach_footnotes(entries, footnotes)
    return entries


def _best_walk(signs: Signs, builder: EntryBuilder, text: str, source: str) -> Walk | None:
    """Look for entries with ids, dates or fields; if few, try plain headings and bullets. None means no log."""
    strong = Walk(signs, builder)
    decided = sum(entry.section_status in (None, Status.ACCEPTED) for entry in strong.entries)
    covered = sum(len(entry.text) for entry in strong.entries)
    # An entry that only its section vouches for says nothing of what the other sections hold.
    firm = sum(e.section_status is None or (e.section_status is Status.ACCEPTED and _has_id(e)) for e in strong.entries)
    if signs.reading.shapes or (firm and covered >= len(text) * _MARKED_SHARE):
        return strong
    if not _presents_as_log(signs, text, source):
        # "Out of scope" and "Open questions" alone make no log.
        return strong if decided or any(map(_has_id, strong.entries)) else None
    weak = Walk(signs, builder, weak=True)
    if 0 < len(weak.headed) < len(weak.entries) * _HEADED_SHARE:
        # In a log of bullets, a section of prose is not one more entry.
        weak = Walk(signs, builder, weak=True, weak_headings=False)
    if sum(len(entry.text) for entry in weak.entries) < len(text) * _COVERED_SHARE:
        by_paragraph = Walk(signs, builder, weak=True, paragraphs=True)
        weak = by_paragraph if len(by_paragraph.entries) > _GAIN * len(weak.entries) else weak
    if not weak.entries and _is_named_a_log(signs, source):
        plain = Walk(signs, builder, weak=True, paragraphs=True, plain=True)
        weak = plain if len(plain.entries) >= HABIT else weak
    found = sum(entry.section_status is None for entry in weak.entries)
    return weak if found > _GAIN * firm and found > decided * MAJORITY else strong


def _has_id(entry: Entry) -> bool:
    return bool(entry.written_id) and not entry.counted


def _is_named_a_log(signs: Signs, source: str) -> bool:
    name = words(PurePosixPath(source).with_suffix("").as_posix())
    return has("heading.log", (*name[-_PATH_WORDS:], *signs.top.words))


def _presents_as_log(signs: Signs, text: str, source: str) -> bool:
    """Tell a decision log from, say, a governance charter: it is called "decisions" or lists rejected options."""
    if _is_named_a_log(signs, source):
        return True
    if any(part.status is Status.REJECTED and has("status.rejected", part.words) for part in signs.top.children):
        return True
    return len(text) > _TELLS_LANGUAGE and not text.isascii() and not language_of(text)
