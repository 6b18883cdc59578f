"""All that a ranker, a reviewer and the settings decide about a summary. None of it is text to paste."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from charter_hook.charter.model import Charter, Entry, Status
from charter_hook.charter.text.dates import is_before


class Marks(NamedTuple):
    """What a reviewer found about one entry."""

    reversed_by: tuple[str, ...] = ()
    narrowed_by: tuple[str, ...] = ()
    restore: tuple[str, ...] = ()

    def __or__(self, other: Marks) -> Marks:
        return Marks(
            tuple(sorted({*self.reversed_by, *other.reversed_by})),
            tuple(sorted({*self.narrowed_by, *other.narrowed_by} - {*self.reversed_by, *other.reversed_by})),
            tuple(sorted({*self.restore, *other.restore})),
        )


class Choice(NamedTuple):
    order: Sequence[str]  # most critical first
    budget: int
    marks: Mapping[str, Marks] = {}
    pins: Sequence[str] = ()


def may_follow(charter: Charter, entry: Entry, newer_id: str) -> bool:
    """Whether a stale mark can be true: the newer entry exists, is in force and is not provably older."""
    newer = charter.by_id.get(newer_id)
    if newer is None or newer is entry or newer.status is not Status.ACCEPTED:
        return False
    return not is_before(newer.date, entry.date) and entry.id not in (*newer.amended_by, *newer.superseded_by)
