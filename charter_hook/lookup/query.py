"""Describe what to look up: a file, the words of a request, text that was just added, or several of these."""

from __future__ import annotations

from charter_hook.repo.source import Source, neighbours, read_source, resolved

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence


class Query:
    def __init__(
        self,
        path: str = "",
        source: Source | None = None,
        beside: Sequence[Source] = (),
        *,
        added: str = "",
        words: str = "",
        request: Mapping[int, int] | None = None,
    ) -> None:
        self.path = path  # from the root; empty where no file is in question
        self.source = source or Source(path, "")  # its own path differs where `path` is a link
        self.beside = beside
        self.added = Source(path, added)
        self.words = words  # of a request or a search
        self.request = request or {}  # the terms of an earlier request, with their counts


def file_query(root: str, path: str, *, added: str = "", request: Mapping[int, int] | None = None) -> Query:
    """Build the query for a file from its text and that of other files in its folder. The file need not exist."""
    if (real := resolved(root, path)) is None:
        return Query(path, added=added, request=request)
    return Query(path, read_source(root, real), neighbours(root, real), added=added, request=request)
