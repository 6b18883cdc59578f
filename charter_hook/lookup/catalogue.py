"""Picks entries from the index without weighing them: by id, or in the order of the ranking."""

from __future__ import annotations

from itertools import zip_longest

from charter_hook.charter.filenames import depth_above

TYPE_CHECKING = False
if TYPE_CHECKING:
    from charter_hook.lookup.index import Index

    Title = tuple[int, str, str, str]  # an entry, its id, its heading, and the checksum of its item in the summary


def binding(index: Index, near: str = "") -> list[Title]:
    """Most critical first. Charters take turns, and those above the path `near` come before the others."""
    above, others = list["list[Title]"](), list["list[Title]"]()
    for (path, _), start, titles in zip(index.charters, index.starts, index.titles(), strict=False):
        numbered = [(start + position, id_, heading, item) for position, id_, heading, item in titles]
        (above if depth_above(path, near) >= 0 else others).append(numbered)
    return [title for charters in (above, others) for turn in zip_longest(*charters) for title in turn if title]


def with_id(index: Index, id_: str) -> list[int]:
    """The entries that have this very id; or else those that a person may mean by it, as 0007 by ADR-7."""
    if exact := index.names.get(f"is {id_.casefold()}"):
        return list(exact)

    from charter_hook.charter.links.references import Directory
    from charter_hook.charter.model import Entry

    found = []
    for start, end in zip(index.starts, index.starts[1:], strict=False):
        numbers = {}
        for number in range(start, end):
            written_id, aliases = (card := index.card(number))["names"]
            numbers[Entry("", 0, "", [], written_id, aliases=aliases, id=card["id"])] = number
        found += [numbers[entry] for entry in Directory(list(numbers)).lookup(id_)]
    return found


def with_changes(index: Index, entries: list[int]) -> list[int]:
    """Each entry, and those of its charter that replaced or amended it, to the end of the chain."""
    chain, seen = list(entries), set(entries)
    for entry in chain:
        for id_, _ in index.card(entry)["newer"]:
            newer = {other for other in with_id(index, id_) if index.charter_of(other) == index.charter_of(entry)}
            chain += sorted(newer - seen)
            seen |= newer
    return chain
