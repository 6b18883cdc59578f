"""Read the start of a source file for a lookup, and tell its comments from its code."""

from __future__ import annotations

import os
import re
from bisect import bisect_right
from itertools import accumulate, islice

from charter_hook.charter.filenames import is_record, suffix
from charter_hook.errors import CharterError
from charter_hook.files import inside, read_bytes

MOST_BYTES = 256_000
_NEIGHBOURS, _NEIGHBOUR_BYTES = 10, 8_000
_MOST_LISTED = 1_000
_LONGEST_LINE = 200  # characters before a citation that are looked at
_PROSE = (".md", ".markdown", ".mdx", ".rst", ".txt", ".adoc", ".org")
# The comments of most languages. A wrong guess only changes a weight.
_COMMENT = re.compile(
    r'("""(?s:.*?)(?:"""|\Z)|/\*(?<![\w*.]/\*)(?s:.*?)(?:\*/|\Z)|<!--(?s:.*?)(?:-->|\Z)'
    r"|//.*|#.*|--\s.*|;(?<!\S;).*|%(?<![^\n]%).*)"
)


class Source:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self._ends: list[int] | None = None

    def pieces(self, most: int) -> list[str]:
        """Split the first `most` characters into code and comments, in turn, starting with code."""
        text = self.text[:most]
        return ["", text] if suffix(self.path) in _PROSE else _COMMENT.split(text)

    def is_comment(self, at: int) -> bool:
        if self._ends is None:
            self._ends = list(accumulate(map(len, self.pieces(MOST_BYTES))))
        return bisect_right(self._ends, at) % 2 == 1

    def line_before(self, at: int) -> str:
        return self.text[max(at - _LONGEST_LINE, 0) : at].rpartition("\n")[2]


def resolved(root: str, path: str) -> str | None:
    """Resolve a path's symlinks. Return None if it leads outside the work tree."""
    try:
        return inside(root, path)
    except CharterError:
        return None


def read_source(root: str, path: str, most: int = MOST_BYTES) -> Source:
    """Read a file whose path is already resolved. One that is missing, binary or unreadable has no text."""
    try:
        content = read_bytes(os.path.join(root, path), most) or b""
    except OSError:
        content = b""
    return Source(path, "" if b"\0" in content else content.decode(errors="replace"))


def neighbours(root: str, path: str) -> list[Source]:
    """Read the files beside this one whose names sort nearest to it.

    Documents are left out: they cite decisions too freely.
    """
    folder, slash, name = path.rpartition("/")
    try:
        with os.scandir(os.path.join(root, folder)) as listing:
            names = sorted(each.name for each in islice(listing, _MOST_LISTED) if each.is_file(follow_symlinks=False))
    except OSError:
        return []
    names = [n for n in names if n != name and not is_record(n) and not n.startswith(".") and ".summary." not in n]
    first = max(min(bisect_right(names, name) - _NEIGHBOURS // 2, len(names) - _NEIGHBOURS), 0)
    return [read_source(root, folder + slash + other, _NEIGHBOUR_BYTES) for other in names[first : first + _NEIGHBOURS]]
