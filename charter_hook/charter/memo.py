"""Remember the slow steps for each record of a folder, so that an edit to one record repeats only that record's."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Mapping
from hashlib import blake2b
from io import BytesIO
from typing import Any, TypeVar

from charter_hook.charter import model

_Result = TypeVar("_Result")


class Memo:
    """Hold results by a hash of their inputs. `Memo()` stores nothing, and `Memo({})` starts empty."""

    def __init__(self, earlier: Mapping[bytes, bytes] | None = None) -> None:
        self._earlier = earlier
        self.used: dict[bytes, bytes] = {}  # pass this as `earlier` next time

    def recall(self, inputs: tuple[object, ...], step: Callable[..., _Result], *arguments: object) -> _Result:
        """Return the stored result for `inputs`, or call `step`, which may depend only on them and the settings."""
        if self._earlier is None:
            return step(*arguments)
        key = blake2b(repr((step.__name__, inputs)).encode(), digest_size=16).digest()
        if kept := self._earlier.get(key):
            result: _Result = _DataUnpickler(BytesIO(kept)).load()
        else:
            kept = pickle.dumps(result := step(*arguments))
        self.used[key] = kept
        return result


class _DataUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        """Load only the data classes of `charter.model`, so that a cache file can't run code."""
        found = getattr(model, name, None)
        if not isinstance(found, type) or not found.__module__ == module == model.__name__:
            raise pickle.UnpicklingError(f"{module}.{name} is not among the classes that a memo may hold")
        return found
