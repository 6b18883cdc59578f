"""Remember what each file of a folder was read as, so that an edit to one record parses only that record again."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Mapping
from hashlib import blake2b
from io import BytesIO
from typing import Any

from charter_hook.charter import model

Parsed = tuple[list[model.Entry], list[model.Notice]]


class Memo:
    """Hold parsed files by a hash of their content. `Memo()` stores nothing, and `Memo({})` starts empty."""

    def __init__(self, earlier: Mapping[bytes, bytes] | None = None) -> None:
        self._earlier = earlier
        self.used: dict[bytes, bytes] = {}  # pass this as `earlier` next time

    def recall(self, file: tuple[object, ...], parse: Callable[[], Parsed]) -> Parsed:
        """Return the stored result for `file`, or else call `parse`, which may depend only on it and the settings."""
        if self._earlier is None:
            return parse()
        key = blake2b(repr(file).encode(), digest_size=16).digest()
        if kept := self._earlier.get(key):
            result: Parsed = _DataUnpickler(BytesIO(kept)).load()
        else:
            kept = pickle.dumps(result := parse())
        self.used[key] = kept
        return result


class _DataUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        """Load only the data classes of `charter.model`, so that a cache file can't run code."""
        found = getattr(model, name, None)
        if not isinstance(found, type) or not found.__module__ == module == model.__name__:
            raise pickle.UnpicklingError(f"{module}.{name} is not among the classes that a memo may hold")
        return found
