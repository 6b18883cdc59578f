"""Rules that an agent loaded from a block which is behind the summaries, as after a merge or a checkout of one file."""

from __future__ import annotations

from charter_hook.cache import checksum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from charter_hook.delivery.start_files import BlockItem
    from charter_hook.lookup.index import Index


def outdated(index: Index, items: Sequence[BlockItem]) -> dict[str, list[str]]:
    """By file, the ids whose text is neither in a summary nor in force. Unknown while a charter is unread."""
    summarised, found = set(index.loaded.split()), dict[str, list[str]]()
    for path, id_, forms in () if index.unread or index.unreadable else items:
        if forms.isdisjoint(summarised):
            cards = map(index.card, _namesakes(index, id_))
            if forms.isdisjoint(checksum(card[part]) for card in cards for part in ("text", "heading")):
                found.setdefault(path, []).append(id_)
    return found


def in_their_place(index: Index, ids: Sequence[str]) -> list[int]:
    """An id does not say which log it is from, so each of that name is given."""
    return [live for id_ in ids for entry in _namesakes(index, id_) for live in index.live(entry)]


def _namesakes(index: Index, id_: str) -> list[int]:
    return list(index.names.get(f"is {id_.casefold()}") or ())
