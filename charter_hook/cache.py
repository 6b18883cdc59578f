"""Results kept in the git directory. Any of them may be deleted or damaged: it is then computed again."""

from __future__ import annotations

import marshal
import mmap
import os
import zlib

from charter_hook import __version__
from charter_hook.files import write_atomically

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


# Tells one installation from the next, even of the same version: what it computed may differ.
BUILD = (__version__, os.stat(__file__).st_mtime_ns)


class Cache:
    """One slot for each kind and name, so that the cache doesn't grow. A slot answers only to its key."""

    def __init__(self, git_directory: str | None) -> None:
        self.folder = os.path.join(git_directory, "charter-hook") if git_directory else None

    def path(self, kind: str, name: str) -> str | None:
        slot = zlib.crc32(name.encode("utf-8", "replace"))
        return os.path.join(self.folder, f"{kind}-{slot:08x}") if self.folder else None

    def get(self, kind: str, name: str, key: object = None) -> Any:
        try:
            with (
                open(self.path(kind, name) or "", "rb") as file,
                mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as mapped,
                memoryview(mapped)[4:] as content,
            ):
                # `marshal` is the fastest loader, but must never see damaged bytes.
                if zlib.crc32(content).to_bytes(4) != mapped[:4]:
                    return None
                stored_name, stored_key, value = marshal.loads(content)
        except (OSError, ValueError, EOFError, TypeError):
            return None
        return value if (stored_name, stored_key) == (name, key) else None

    def put(self, kind: str, name: str, value: Any, key: Any = None) -> None:
        if path := self.path(kind, name):
            content = marshal.dumps((name, key, value))
            try:
                write_atomically(path, zlib.crc32(content).to_bytes(4) + content, durable=False)
            except OSError:
                return  # a read-only or full disk only makes us slower
