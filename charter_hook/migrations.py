"""Recognise what earlier releases wrote into users' files: hook commands for `init` to renew, and ids in a lock."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import TypeVar

_Row = TypeVar("_Row")

# The hook commands that 0.1.0 and 0.2.0 wired for every agent.
RELEASED_HOOK_COMMAND = re.compile(
    r"if command -v charter-hook >/dev/null 2>&1; then charter-hook hook; "
    r"else cat >/dev/null 2>&1(; echo '[^']*')?; fi; exit 0"
    r"|charter-hook hook ; exit 0"
)
# The first line of the git hooks that earlier releases created.
RELEASED_SHEBANG = b"#!/bin/sh\n"


def under_own_ids(rows: Mapping[str, _Row], ids: Collection[str], slug: Callable[[str], str]) -> dict[str, _Row]:
    """Move a lock's rows to today's ids: earlier releases called "P-1 Fog" `p-1-fog`, and it is now `P-1`."""
    own = {slug(id_): id_ for id_ in ids if id_ not in rows and id_[0].isupper()} if rows else {}
    moved = {}
    for stored, row in rows.items():
        opening = re.match(r"\D*\d+(?=-)", stored) if stored not in ids else None
        moved[own.pop(opening[0], stored) if opening else stored] = row
    return moved
