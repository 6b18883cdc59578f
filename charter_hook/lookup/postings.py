"""A map from names to entries, packed as bytes so that loading it builds no objects."""

from __future__ import annotations

from bisect import bisect_left
from zlib import adler32, crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence


def _hash(name: str) -> int:
    spelled = name.encode("utf-8", "replace")
    return crc32(spelled) << 32 | adler32(spelled)


def pack(rows: Mapping[str, Sequence[int]]) -> bytes:
    """Each row alternates an entry's number and a value under 256."""
    from array import array
    from itertools import accumulate, chain

    hashed = {_hash(name): row for name, row in rows.items()}
    hashes = sorted(hashed)
    starts = array("I", accumulate((len(hashed[key]) // 2 for key in hashes), initial=0))
    flat = list(chain.from_iterable(map(hashed.__getitem__, hashes)))
    entries = array("H" if max(flat, default=0) < 1 << 16 else "I", flat[::2])
    return b"".join([array("Q", [len(hashes), *hashes]), starts, bytes(flat[1::2]), entries])


class Postings:
    def __init__(self, packed: bytes | memoryview) -> None:
        view = memoryview(packed)
        names = view[:8].cast("Q")[0]
        self._hashes, view = view[8 : 8 * (names + 1)].cast("Q"), view[8 * (names + 1) :]
        self._starts, view = view[: 4 * (names + 1)].cast("I"), view[4 * (names + 1) :]
        self._values, view = view[: self._starts[-1]], view[self._starts[-1] :]
        self._entries = view.cast("H" if len(view) == 2 * len(self._values) else "I")

    def span(self, name: str) -> slice | None:
        key = _hash(name)
        at = bisect_left(self._hashes, key)
        if at == len(self._hashes) or self._hashes[at] != key:
            return None
        return slice(self._starts[at], self._starts[at + 1])

    def rows(self, span: slice) -> zip[tuple[int, int]]:
        return zip(self._entries[span], self._values[span], strict=False)

    def get(self, name: str) -> dict[int, int]:
        span = self.span(name)
        return dict(self.rows(span)) if span else {}
