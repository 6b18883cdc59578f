"""Translate globs into regular expressions, which can be cached. The library that does it is slow to import."""

from __future__ import annotations

import re
from functools import cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator


def is_glob(text: str) -> bool:
    return any(sign in text for sign in "*?{")


@cache
def translate(glob: str) -> str:
    """Translate a glob from the root. The pattern matches the paths that it names, and all that is under them."""
    from wcmatch import glob as wcmatch

    flags = wcmatch.GLOBSTAR | wcmatch.DOTGLOB | wcmatch.BRACE | wcmatch.FORCEUNIX
    glob = glob.removeprefix("./").strip("/")
    if glob.count("*") > 8 or glob.count("{") > 3:  # each star multiplies the time that a mismatch takes
        return translate_path(glob)
    # A pattern with no slash holds at any depth, as in .gitignore. `[id]` is a common name for a folder.
    anywhere = "**/" if "/" not in glob and is_glob(glob) else ""
    names = {anywhere + glob, anywhere + glob.replace("[", r"\[").replace("]", r"\]")}
    try:
        return "|".join(wcmatch.translate([*sorted(names), *(f"{name}/**" for name in sorted(names))], flags=flags)[0])
    except Exception:  # wcmatch's error for too many brace expansions is not public
        return re.escape(glob) + r"\Z"


def translate_path(path: str) -> str:
    """Build a pattern that matches a plain path and all that is under it."""
    return re.escape(path.strip("/")) + r"(?:/.*)?\Z"


@cache
def needle(glob: str) -> str:
    """Return a piece of text that every path matching the glob contains.

    Testing for it first saves compiling most patterns.
    """
    plain = re.split(r"[{\[].*[}\]]|[*?\\]", glob.removeprefix("./"))
    return max((part.strip("/") for part in plain), key=len)


def matching(needle: str, translated: str, paths: Iterable[str]) -> Iterator[str]:
    return (path for path in paths if needle in path and matches(translated, path))


def matches(translated: str, path: str) -> bool:
    return re.match(translated, path) is not None
