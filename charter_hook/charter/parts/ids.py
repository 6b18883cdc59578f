"""Compare ids regardless of their spelling, and give every entry a unique one."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from charter_hook.charter.model import Entry, Hints, Notice
from charter_hook.charter.text.dates import is_before
from charter_hook.charter.text.vocabulary import phrases
from charter_hook.charter.text.words import GLANCE, fold, words

NUMBER = r"\d{1,14}(?:[.-]\d{1,8}(?![^\W\d_]{2})){0,4}(?:-?[a-zA-Z](?![^\W_]))?"
PREFIX = r"[^\W\d_]{1,14}(?:[-_][A-Za-z]{1,14}){0,3}"
_PARTS = re.compile(rf"(?:(?P<prefix>{PREFIX})?[-_ .‑–]?#?)(?P<number>{NUMBER})")
LONGEST_ACRONYM = 4  # letters, as in MADR; a longer prefix is a word, such as "decision"
_SLUG_LENGTH = 20  # bytes of an id made from a title: enough to recognise it, and cheap in a summary
_WIDE_SLUG = 1.5  # times as many bytes for scripts whose letters take several
_SUFFIX_LENGTH = 12  # bytes of the title that tell two entries with one id apart
_MOST_ASKED_ABOUT = 5  # entries with one id; more are no clash of branches, but a habit of the log


class Key(NamedTuple):
    """Hold an id in normal form, so that ADR-007, adr 7 and ADR7 compare equal."""

    prefix: str
    number: str


@lru_cache(maxsize=8192)
def key_of(written: str) -> Key | None:
    match = _PARTS.fullmatch(written)
    if not match:
        return None
    number = re.sub(r"(?<!\d)0+(?=\d)", "", match["number"].lower())
    return Key(fold(match["prefix"] or ""), number)


@lru_cache(maxsize=256)
def names_decisions(prefix: str) -> bool:
    """Tell whether an id's prefix is one that logs use for decisions, such as ADR, D or DEC-API."""
    return any(part in phrases("id.prefix") for part in re.split("[-_]", fold(prefix)))


def is_of_decisions(id_: str) -> bool:
    """Tell whether an id looks like a decision's, such as 7 or ADR-7, unlike the milestone M2."""
    key = key_of(id_)
    return key is not None and (not key.prefix or names_decisions(key.prefix))


def assign_ids(entries: Sequence[Entry], hints: Hints) -> Iterator[Notice]:
    """Give each entry a unique id. Among entries that want the same one, its first holder keeps it, or the oldest."""
    wanted: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        wanted[entry.written_id or id_from_title(entry.title)].append(entry)
    taken = set(wanted)
    for id_, rivals in wanted.items():
        holders = rivals
        if hints.first_holders and 1 < len(rivals) <= _MOST_ASKED_ABOUT:
            holders = hints.first_holders(id_, {rival: next(_distinct(rival, id_, 1)) for rival in rivals})
        keeper = holders[0]
        for rival in holders:
            if is_before(rival.date, keeper.date) or (rival.written_id and not keeper.written_id):
                keeper = rival
        keeper.id = id_
        for position, entry in enumerate(rivals, 1):
            if entry is keeper:
                continue
            entry.id = next(name for name in _distinct(entry, id_, position) if name not in taken)
            taken.add(entry.id)
            if entry.written_id:
                message = f"{id_} is also the id at {keeper.source}:{keeper.line}; this entry is {entry.id}."
                yield Notice(
                    entry.source, entry.line, "duplicate id", f"{message} Give it an id of its own.", (), (entry.id,)
                )


def id_from_title(title: str) -> str:
    return _slug(title, _SLUG_LENGTH)


def _distinct(entry: Entry, id_: str, position: int) -> Iterator[str]:
    if entry.written_id:
        yield f"{id_}-{_slug(entry.title, _SUFFIX_LENGTH)}"
    else:
        yield _slug(entry.title, 2 * _SLUG_LENGTH)
    if entry.date:
        yield f"{id_}-{entry.date}"
    while True:
        yield f"{id_}-{position}"
        position += 1


def _slug(title: str, length: int) -> str:
    """Make an id from a title's first meaningful words. Negations stay, or "No ORM" would become `orm`."""
    common, negation = phrases("prose.common"), phrases("grammar.negation")
    every = [word.replace("'", "") for word in words(title[:GLANCE])]
    telling = [word for word in every if word not in common or word in negation] or every
    slug = ""
    for word in telling:
        gap = "-" if slug and (len(word) > 1 or word.isascii()) else ""
        if slug and len((slug + gap + word).encode()) > length * (1 if slug.isascii() else _WIDE_SLUG):
            break
        slug += gap + word[:length]
    return slug or "entry"
