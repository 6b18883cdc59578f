"""Joins the charters' digests into one index, so that a lookup costs the same for fifty charters as for one."""

from __future__ import annotations

from array import array
from collections import defaultdict
from itertools import accumulate

from charter_hook.cache import BULK
from charter_hook.lookup.postings import Postings, pack
from charter_hook.lookup.similarity import Similarity, entry_length, rarity
from charter_hook.lookup.terms import Stems
from charter_hook.repo.citations import prefixes_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

SAME_SUBJECT = 0.1  # the likeness at which a rejected option goes with the decision most like it
_MOST_REJECTIONS = 1_000  # for which that decision is looked for


def assemble(digests: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """Entries are numbered through all the charters. `Index` reads the result."""
    starts = list(accumulate((len(digest["terms"]) for digest in digests), initial=0))
    entries: list[dict[str, int]] = [terms for digest in digests for terms in digest["terms"]]
    by_term, names = defaultdict[str, list[int]](list), defaultdict[str, list[int]](list)
    for entry, terms in enumerate(entries):
        for term, weight in terms.items():
            by_term[term] += entry, weight
    by_count = {having: rarity(having // 2, len(entries)) for having in set(map(len, by_term.values()))}
    rarities = {term: by_count[len(row)] for term, row in by_term.items()}
    lengths = array("f", (entry_length(terms, rarities) for terms in entries))
    packed = pack(by_term)
    similarity, globs = Similarity(Postings(packed), lengths, Stems(())), []
    for start, digest in zip(starts, digests, strict=False):
        for name, position, how in digest["names"]:
            names[name] += start + position, how
        rejections = [("rejected", *pair) for pair in _rejections(digest, start, similarity)]
        for relation, position, other in (*digest["links"], *rejections):
            names[f"{relation} {start + position}"] += start + other, 0
        globs += [(*patterns, start + position) for *patterns, position in digest["globs"]]
    return {
        "starts": starts,
        BULK: packed,
        "lengths": lengths.tobytes(),
        "names": pack(names),
        "globs": globs,
        "common": sorted({word for digest in digests for word in digest["common"]}),
        "prefixes": prefixes_in(names),
        "errors": [error for digest in digests for error in digest["errors"]],
        "stale": [digest["stale"] for digest in digests],
        "loaded": " ".join(version for digest in digests for version in digest["loaded"]),
        "snake_names": any(name.startswith("name ") and "-" not in name for name in names),
        "mentions": "\n".join(name.removeprefix("path ") for name in names if name.startswith("path ")),
    }


def _rejections(digest: dict[str, Any], start: int, similarity: Similarity) -> Iterator[tuple[int, int]]:
    """Each decision, with each rejected option on its subject: linked to it, or more like it than like any other."""
    statuses = [rule["status"] for rule in digest["rules"]]
    for relation, *pair in digest["links"]:
        for decision, rejection in (pair, pair[::-1]) if relation == "refers" else ():
            if statuses[rejection] == "rejected" != statuses[decision]:
                yield decision, rejection
    for rejection in [at for at, status in enumerate(statuses) if status == "rejected"][:_MOST_REJECTIONS]:
        scores = similarity.to_entry(digest["terms"][rejection])
        own = [(score, entry - start) for entry, score in scores.items() if 0 <= entry - start < len(statuses)]
        score, decision = max((each for each in own if statuses[each[1]] == "accepted"), default=(0, 0))
        if score >= SAME_SUBJECT:
            yield decision, rejection
