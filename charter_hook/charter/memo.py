"""Results kept by the content of their inputs, so that an edit to one record repeats only that record's work."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Mapping
from dataclasses import fields
from hashlib import blake2b
from io import BytesIO
from operator import attrgetter
from typing import Any, TypeVar

from charter_hook.charter.model import Entry

_Result = TypeVar("_Result")
_SMALL_PARTS = attrgetter(*(each.name for each in fields(Entry) if each.name not in ("text", "fields", "reasons")))
_PLAIN_DATA = ("charter_hook.charter.model", "charter_hook.charter.links.", "charter_hook.summary.")


class Memo:
    """Without `earlier` results, not even an empty set of them, it keeps nothing and costs nothing."""

    def __init__(self, earlier: Mapping[bytes, bytes] | None = None) -> None:
        self._earlier = earlier
        self.used: dict[bytes, bytes] = {}  # what the next reading should be given

    def key(self, inputs: object) -> bytes:
        """A short stand-in for inputs that many results share."""
        if self._earlier is None:
            return b""
        pickler = pickle.Pickler(spelled := BytesIO())
        pickler.fast = True  # equal values are spelled alike, whether or not they share their parts
        pickler.dispatch_table = {Entry: _abridged}
        pickler.dump(inputs)
        return blake2b(spelled.getvalue(), digest_size=16).digest()

    def recall(self, inputs: object, step: Callable[..., _Result], *arguments: object) -> _Result:
        """`step(*arguments)`, which must depend on nothing but `inputs` and the settings, and change nothing."""
        if self._earlier is None:
            return step(*arguments)
        if kept := self._earlier.get(key := self.key((step.__qualname__, inputs))):
            result: _Result = _DataUnpickler(BytesIO(kept)).load()
        else:
            kept = pickle.dumps(result := step(*arguments))
        self.used[key] = kept
        return result


def _abridged(entry: Entry) -> tuple[Any, ...]:
    """Its `origin` stands for its blocks, which are slow to spell out and come from its own file alone."""
    outline = [(str(field.kind), field.label, len(field.blocks)) for field in entry.fields]
    return tuple, ((_SMALL_PARTS(entry), outline),)


class _DataUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        """A cache file must not be able to run code."""
        found = super().find_class(module, name) if module.startswith(_PLAIN_DATA) else None
        if not isinstance(found, type) or found.__module__ != module:
            raise pickle.UnpicklingError(f"{module}.{name} is not among the classes that a memo may hold")
        return found
