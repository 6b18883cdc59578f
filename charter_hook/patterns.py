"""Regular expressions that are compiled on first use: a run needs about half of them, and compiling is slow."""

from __future__ import annotations

import re


class _Pattern:
    def __init__(self, source: str, flags: int) -> None:
        self._source, self._flags = source, flags

    def __getattr__(self, name: str) -> object:
        setattr(self, name, found := getattr(re.compile(self._source, self._flags), name))
        return found


def pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    return _Pattern(source, flags)  # type: ignore[return-value]  # `re.Pattern` can't be subclassed
