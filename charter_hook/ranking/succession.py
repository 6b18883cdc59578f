"""A decision that is superseded hands its rank to the one that takes its place."""

from __future__ import annotations

from charter_hook.charter.model import Charter, Status
from charter_hook.lock import Lock


def with_ranks_inherited(lock: Lock, stored: Lock, charter: Charter) -> Lock:
    """Only in the run that first sees the change to either of the two, so that a later ranking has the last word."""
    rows = dict(lock.rows)
    changed = set(stored.unseen({id_: row.hash for id_, row in rows.items()}))
    for older in charter.entries if changed else ():
        if older.status is Status.SUPERSEDED and older.id in stored.rows:
            for heir in charter.successors(older):
                if older.id in changed or heir.id not in stored.rows:
                    rows[heir.id] = rows[heir.id]._replace(rank=min(rows[heir.id].rank, rows[older.id].rank))
    return lock._replace(rows=rows)
