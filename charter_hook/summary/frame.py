"""Provide the summary's header and section titles, and recognise a generated summary and the items in it."""

from __future__ import annotations

import re
from typing import NamedTuple

MORE = "[…]"
_HEADER_LINES = 6  # a header that comes later is only quoted, as in a manual
_HEADER = re.compile(r"^<!-- .*`charter-hook run`.* -->$", re.MULTILINE)


class Frame(NamedTuple):
    header: str
    decided: str
    named: str
    rejected: str
    proposed: str
    more: str
    amended: str
    reversed: str
    doubtful: str


def frame_for(language: str) -> Frame:
    from charter_hook.charter.text.vocabulary import texts  # slow to import, and an idle commit needs no frame

    return Frame(**texts("frame", language))


def is_generated_summary(text: str) -> bool:
    """Tell whether charter-hook wrote a file, by finding its header comment in the first few lines."""
    return bool(_HEADER.search("\n".join(text.split("\n", _HEADER_LINES)[:_HEADER_LINES])))


def items_in(summary: str) -> list[str]:
    """Return the text of each entry's bullet in a summary, with the lines indented under it."""
    return re.findall(r"^- \*\*.*(?:\n+  .*)*", summary, re.MULTILINE)


def ids_in(summary: str) -> list[str]:
    """Return the ids of the entries that have their own bullet in a summary."""
    return [id_.replace("\\", "") for id_ in re.findall(r"^- \*\*((?:\\.|[^*\\\n])+)\*\*", summary, re.MULTILINE)]
