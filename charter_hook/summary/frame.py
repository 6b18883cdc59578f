"""The only words of a summary that are not the charter's, and how to find our way in a written one."""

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
    """Whether we wrote the file. A conflict marker or a stray line may have pushed the header down."""
    return bool(_HEADER.search("\n".join(text.split("\n", _HEADER_LINES)[:_HEADER_LINES])))


def items_in(summary: str) -> list[str]:
    """The text of each entry that has an item of its own, with the lines indented under it."""
    return re.findall(r"^- \*\*.*(?:\n+  .*)*", summary, re.MULTILINE)


def ids_in(summary: str) -> list[str]:
    """The ids that have a line of their own in a summary."""
    return [id_.replace("\\", "") for id_ in re.findall(r"^- \*\*((?:\\.|[^*\\\n])+)\*\*", summary, re.MULTILINE)]
