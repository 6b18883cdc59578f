"""Join the indexes of single charters into one, so that a lookup costs the same for fifty charters as for one."""

from __future__ import annotations

import marshal

from charter_hook.cache import BULK, Shelf
from charter_hook.lookup.postings import joined, key_for, packed, postings_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

TERMS, DAMPING, NAMES, TITLES, WORDS, MENTIONS, GLOBS, REFERS = range(8)  # the large parts, by their place on a shelf


def assemble(digests: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """Merge the charters' indexes into the form that `Index` loads.

    Entries are numbered on from one charter to the next.
    """
    from array import array
    from itertools import accumulate

    from charter_hook.repo.citations import prefixes_in

    def every(part: str) -> list[Any]:
        return [value for digest in digests for value in digest[part]]

    starts = list(accumulate((len(digest["damping"]) for digest in digests), initial=0))
    named, globs, refers = [], [], []
    for start, digest in zip(starts, digests, strict=False):
        for name, position, how in digest["names"]:
            named += postings_of(start + position, {key_for(name): how})
        globs += [(*patterns, start + position, reason) for *patterns, position, reason in digest["globs"]]
        refers += [[start + position for position in own] for own in digest["refers"]]
    names = dict.fromkeys(name for name, _, _ in every("names"))
    words = [digest["words"] for digest in digests if digest["words"]]
    stop_words = {language: listed for each in words for language, listed in each["stop"].items()}
    parts = {
        TERMS: joined([digest["terms"] for digest in digests], starts),
        DAMPING: array("f", every("damping")).tobytes(),
        NAMES: packed(named),
        TITLES: marshal.dumps([digest["titles"] for digest in digests]),
        WORDS: marshal.dumps({"stop": stop_words, "chores": words[0]["chores"] if words else ()}),
        MENTIONS: "\n".join(name[5:] for name in names if name.startswith("path ")).encode("utf-8", "replace"),
        GLOBS: marshal.dumps(globs),
        REFERS: marshal.dumps(refers),
    }
    return {
        BULK: Shelf.holding([parts[place] for place in sorted(parts)]),
        "starts": starts,
        "prefixes": prefixes_in(names),
        "snake_names": any(name.startswith("name ") and "-" not in name for name in names),
        "errors": every("errors"),
        "misnamed": every("misnamed"),
        "stale": [digest["stale"] for digest in digests],
        "loaded": " ".join(every("loaded")),
    }
