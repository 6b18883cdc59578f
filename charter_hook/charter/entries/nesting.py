"""Which section stands inside which, where the levels of the headings do not tell."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from charter_hook.charter.entries.context import (
    MAJORITY,
)
from charter_hook.charter.entries.sections import TELLING, Section
from charter_hook.charter.model import Kind

_LIMITING = frozenset({Kind.EXCEPTION, Kind.SCOPE, Kind.AMENDMENT})


def nest(sections: Sequence[Section]) -> None:
    stack = [sections[0]]
    last_id = max((at for at, section in enumerate(sections) if section.head.identified), default=0)
    parts = {section.words for section in sections[:last_id] if not section.head.identified}
    titles = _flat_titles(sections)
    uses = Counter(section.words for section in sections) if titles else {}
    for at, section in enumerate(sections[1:], 1):
        is_part = section not in titles and (section.kind or uses.get(section.words, 0) > 1)
        # A heading with a deeper id right under it starts a group, and what follows the last id is an appendix.
        between_ids = at < last_id and not (sections[at + 1].head.identified and sections[at + 1].level > section.level)
        # But the last entry has the parts that the others have, and its own limits.
        may_go_on = between_ids or (at > last_id and (section.kind in _LIMITING or section.words in parts))
        while stack[-1].level >= section.level and not (
            _is_field_of(section, stack[-1])
            or (may_go_on and _goes_on(section, stack[-1]))
            or (is_part and stack[-1] in titles and stack[-1].level == section.level and not lists_entries(section))
        ):
            stack.pop()
        stack[-1].children.append(section)
        stack.append(section)


def _goes_on(section: Section, entry: Section) -> bool:
    """An entry whose "Context" stands at its own level has its other headings there too."""
    if not entry.head.identified or not entry.children or section.head.identified or section.head.date:
        return False
    return entry.children[-1].level <= min(entry.level, section.level) and not lists_entries(section)


def lists_entries(section: Section) -> bool:
    return bool(section.status) and section.kind is not Kind.ALTERNATIVES


def _flat_titles(sections: Sequence[Section]) -> set[Section]:
    """Titles with no id, where each is followed by the same field, such as "Context", at its own level."""
    first = next((s for s in sections if is_field(s)), None)
    before = [title for title, field in pairwise(sections) if first and field.words == first.words]
    titles = {t for t in before if first and t.level == first.level and not (t.kind or t.status or t.head.identified)}
    is_habit = len({title.words for title in titles}) > max(len(before) * MAJORITY, 1)
    return titles if is_habit and before[0] in titles else set()


def _is_field_of(section: Section, entry: Section) -> bool:
    """Some logs put "## Context" at the level of "## ADR-3", or above it."""
    return entry.head.identified and is_field(section)


def is_field(section: Section) -> bool:
    is_list = section.status or (section.kind is Kind.DECISION and section.head.text.lower().endswith("s"))
    return section.kind in TELLING and not is_list
