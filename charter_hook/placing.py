"""Changes a lock as little as possible: to take in new entries, or a model's new order."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

from charter_hook.lock import Lock, Row

_EDGE_GAP = 4096


def with_entries(lock: Lock, hashes: Mapping[str, str], offline_ranks: Callable[[list[str]], dict[str, int]]) -> Lock:
    """A row for each entry and no others. Known entries keep their rank; new ones are placed offline."""
    orphans = {row.hash: row for id_, row in lock.rows.items() if id_ not in hashes}
    rows: dict[str, Row] = {}
    for id_, hash_ in hashes.items():
        if row := lock.rows.get(id_) or orphans.pop(hash_, None):  # the second: only its id changed
            rows[id_] = row if row.hash == hash_ else row._replace(hash=hash_, pending=True)
    if new := [id_ for id_ in hashes if id_ not in rows]:
        rows |= {id_: Row(hashes[id_], rank, pending=True) for id_, rank in offline_ranks(new).items()}
    return lock._replace(rows=rows)


def with_order(lock: Lock, order: Sequence[str]) -> Lock:
    """The lock after a model ranked it. Entries that kept their places keep their ranks, and their lines."""
    old = [lock.rows[id_].rank for id_ in order]
    first_time = all(row.pending for row in lock.rows.values())
    ranks = dict(zip(order, (not first_time and _moved(old)) or _dealt(old), strict=True))
    rows = {id_: row._replace(rank=ranks.get(id_, row.rank), pending=False) for id_, row in lock.rows.items()}
    return lock._replace(rows=rows)


def _dealt(old: Sequence[int]) -> list[int]:
    """The same ranks, handed out anew. They stay on the offline scale, where later entries are placed."""
    ranks: list[int] = []
    for rank in sorted(old):
        ranks.append(max(rank, ranks[-1] + 16) if ranks else rank)
    return ranks


def _moved(old: Sequence[int]) -> list[int] | None:
    """New ranks for the fewest entries, or None if a gap is too narrow for those that move into it."""
    kept, ranks = _longest_rise(old), list(old)
    for left, right in pairwise([-1, *kept, len(old)]):
        steps = right - left
        if steps == 1:
            continue
        low = old[left] if left >= 0 else old[right] - _EDGE_GAP * steps
        high = old[right] if right < len(old) else low + _EDGE_GAP * steps
        if high - low < steps:
            return None
        ranks[left + 1 : right] = [low + (high - low) * step // steps for step in range(1, steps)]
    return ranks


def _longest_rise(values: Sequence[int]) -> list[int]:
    """The positions of a longest strictly rising subsequence."""
    ends: list[int] = []
    previous = []
    for position, value in enumerate(values):
        length = bisect_left(ends, value, key=values.__getitem__)
        previous.append(ends[length - 1] if length else -1)
        ends[length : length + 1] = [position]
    rise, position = [], ends[-1] if ends else -1
    while position >= 0:
        rise.append(position)
        position = previous[position]
    return rise[::-1]
