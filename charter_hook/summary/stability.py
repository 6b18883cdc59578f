"""Keeps Prettier off the lists that it would rewrite. We can't write them its way: they are the charter's words."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

HANDS_OFF = "<!-- prettier-ignore -->\n"
_SETTLED = re.compile(r"\\[*_<@\[\]]|(?<!`)`[^`\s](?:[^`\n]*[^`\s])?`(?!`)|(?<=[^\W_])_(?=[^\W_])")
_BOLD = re.compile(r"(?<![^\s(])\*\*[^*\s](?:[^*\n]*[^*\s])?\*\*(?=[\s.,:;)]|$)")
_OWN_LINE = re.compile(r"\n  (?:- )?(?=[^\W\d_])")  # a paragraph goes on, or a list of one level
_UNSETTLED = re.compile(r"[*_`\\]|~~|\]\(|\[\[|[^\S ]|  | $")


@lru_cache(maxsize=4096)
def is_fragile(item: str) -> bool:
    """Whether it holds any markup but that which Prettier is known to leave as it is."""
    return bool(_UNSETTLED.search(_OWN_LINE.sub(" ", _BOLD.sub("x", _SETTLED.sub("x", item)))))


def as_list(items: Sequence[str]) -> str:
    return HANDS_OFF * any(map(is_fragile, items)) + "\n".join(items)
