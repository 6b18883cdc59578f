"""Store which entries have each word or name, as one sorted array of numbers that loads without building objects."""

from __future__ import annotations

from bisect import bisect_left
from zlib import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

# A posting is 64 bits: a key, an entry's number, and a value.
_KEY_AT, ENTRY_AT = 28, 8
LARGEST_KEY, LARGEST_ENTRY, LARGEST_VALUE = (1 << 36) - 1, (1 << 20) - 1, 255
_STRIDE = 128  # one posting in so many is copied to a list, which is several times quicker to search


def key_for(name: str) -> int:
    spelled = name.encode("utf-8", "replace")
    return crc32(spelled) << 4 | len(spelled) % 16


def postings_of(entry: int, values: Mapping[int, int]) -> list[int]:
    at = entry << ENTRY_AT
    return [key << _KEY_AT | at | (n if n < LARGEST_VALUE else LARGEST_VALUE) for key, n in values.items()]


def packed(postings: Iterable[int]) -> bytes:
    from array import array

    return array("Q", sorted(postings)).tobytes()


def values_in(table: bytes) -> dict[int, int]:
    """Unpack the table of a single entry into a dict, such as from each search term to its count."""
    return {posting >> _KEY_AT: posting & LARGEST_VALUE for posting in memoryview(table).cast("Q")}


def joined(tables: Sequence[bytes], starts: Sequence[int]) -> bytes:
    """Merge packed tables into one, adding each table's offset in `starts` to its entry numbers."""
    if len(tables) == 1:
        return tables[0]
    shifts = zip(tables, (start << ENTRY_AT for start in starts), strict=False)
    return packed([posting + shift for table, shift in shifts for posting in memoryview(table).cast("Q")])


class Postings:
    def __init__(self, table: bytes | memoryview) -> None:
        self._all = memoryview(table).cast("Q")
        self._marks = self._all[::_STRIDE].tolist()

    def under(self, keys: Iterable[int]) -> dict[int, Sequence[int]]:
        """Return the rows stored under each of these keys. Keys with no rows are left out."""
        table, marks, size, found = self._all, self._marks, len(self._all), dict[int, "Sequence[int]"]()
        for key in keys:
            mark = bisect_left(marks, lowest := key << _KEY_AT)
            near = table[(before := mark and (mark - 1) * _STRIDE) : before + _STRIDE]
            start = before + bisect_left(near, lowest)
            if start < size and table[start] >> _KEY_AT == key:
                beyond = (key + 1) << _KEY_AT
                near = table[start : bisect_left(marks, beyond, mark) * _STRIDE]
                found[key] = near[: bisect_left(near, beyond)]
        return found

    def get(self, name: str) -> dict[int, int]:
        """Return the numbers of the entries stored under a name, such as "path src/a.py", each with its value."""
        rows = self.under([key := key_for(name)]).get(key, ())
        return {row >> ENTRY_AT & LARGEST_ENTRY: row & LARGEST_VALUE for row in rows}
