"""The three versions of a file that git is merging."""

from __future__ import annotations

from typing import NamedTuple


class Sides(NamedTuple):
    base: bytes  # empty where both sides added the file
    ours: bytes
    theirs: bytes

    @classmethod
    def agreed(cls, content: bytes) -> Sides:
        return cls(content, content, content)

    @property
    def result(self) -> bytes | None:
        """None where both sides made changes of their own."""
        if self.theirs in (self.base, self.ours):
            return self.ours
        return self.theirs if self.ours == self.base else None
