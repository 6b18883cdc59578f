"""Keep computed results in the git directory. A result that is deleted or damaged is simply computed again."""

from __future__ import annotations

import marshal
import mmap
import os
import sys
import zlib

from charter_hook import __version__
from charter_hook.files import write_atomically

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any


def _size_of_code(folder: str) -> int:
    with os.scandir(folder) as listing:
        files = [file for file in listing if file.name != "__pycache__"]
    return sum(_size_of_code(file.path) if file.is_dir() else file.stat().st_size for file in files)


# Part of the key of every computed result, since other code may compute another. Two installations of the same code,
# such as pre-commit's and the user's, share their results. Reading the code for a hash would slow every hook event.
_CACHED_CODE = ("charter", "lookup", "ranking", "summary")
BUILD = (__version__, sum(_size_of_code(os.path.join(os.path.dirname(__file__), name)) for name in _CACHED_CODE))
BULK = "bulk"  # in a dict, bytes under this key come back as a view of the file: copying megabytes takes too long
_MAPS_FILES = sys.platform != "win32"  # there nobody could replace a mapped file, not even its reader


class Cache:
    """A folder with one file for each kind and name, so it doesn't grow.

    A value is returned only for the key it was put under.
    """

    def __init__(self, git_directory: str | None) -> None:
        self.folder = os.path.join(git_directory, "charter-hook") if git_directory else None

    def path(self, kind: str, name: str) -> str | None:
        slot = zlib.crc32(name.encode("utf-8", "replace"))
        return os.path.join(self.folder, f"{kind}-{slot:08x}") if self.folder else None

    def has(self, kind: str, name: str) -> bool:
        """Tell whether a value was ever stored under this kind and name, whatever its key."""
        return os.path.exists(self.path(kind, name) or "")

    def get(self, kind: str, name: str, key: object = None, *, checks_bulk: bool = True) -> Any:
        """Return the stored value, or None.

        Without `checks_bulk`, the caller checks the parts that it reads, with `unsealed`.
        """
        try:
            with open(self.path(kind, name) or "", "rb") as file:
                content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if _MAPS_FILES else file.read()
            stored = memoryview(content)
            # `marshal` is the fastest loader, but must never see damaged bytes.
            head = unsealed(stored[8 : (end := 8 + int.from_bytes(stored[:8]))])
            stored_name, stored_key, value, bulk_sum = marshal.loads(head)
        except (OSError, ValueError, EOFError, TypeError):
            return None
        if (stored_name, stored_key) != (name, key):
            return None
        if bulk_sum is None:
            return value
        return None if checks_bulk and zlib.crc32(stored[end:]) != bulk_sum else value | {BULK: stored[end:]}

    def put(self, kind: str, name: str, value: Any, key: Any = None) -> bool:
        """Store a value, and tell whether that worked. A read-only or full disk only makes us slower."""
        if not (path := self.path(kind, name)):
            return False
        bulk = value.get(BULK, b"") if isinstance(value, dict) else b""
        value, bulk_sum = (value | {BULK: None}, zlib.crc32(bulk)) if bulk else (value, None)
        head = sealed(marshal.dumps((name, key, value, bulk_sum)))
        try:
            write_atomically(path, b"".join([len(head).to_bytes(8), head, bulk]), durable=False)
        except OSError:
            return False
        return True


class Shelf:
    """A list of byte strings stored as one block, from which a single item can be read without loading the others."""

    def __init__(self, bulk: bytes | memoryview) -> None:
        view = memoryview(bulk)
        self._ends, self._view = view[: view[:8].cast("Q")[0]].cast("Q"), view

    def __getitem__(self, number: int) -> memoryview:
        return self._view[self._ends[number] : self._ends[number + 1]]

    @staticmethod
    def holding(runs: Sequence[bytes]) -> bytes:
        from array import array
        from itertools import accumulate

        return b"".join([array("Q", accumulate(map(len, runs), initial=8 * (len(runs) + 1))), *runs])


def sealed(content: bytes, number: int = 0) -> bytes:
    """Put a checksum in front of the content. It also covers `number`, the item's position on a `Shelf`."""
    return zlib.crc32(content, number).to_bytes(4) + content


def unsealed(run: memoryview, number: int = 0) -> memoryview:
    if zlib.crc32(run[4:], number).to_bytes(4) != run[:4]:
        raise ValueError("damaged")
    return run[4:]


def checksum(*parts: str) -> str:
    """Return a short checksum that is safe as a file name.

    Importing `hashlib` would cost more than a whole hook event.
    """
    content = "\0".join(parts).encode("utf-8", "backslashreplace")
    return f"{zlib.crc32(content):08x}{zlib.crc32(content[::-1]):08x}"
