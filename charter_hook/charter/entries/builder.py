"""Makes an entry of a section or an item that was found to be one."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from charter_hook.charter.entries.context import Reading, apply_head
from charter_hook.charter.entries.details_boxes import Folds
from charter_hook.charter.entries.sections import Item, Section
from charter_hook.charter.model import Block, Entry
from charter_hook.charter.parts.unlabelled_status import take_banner
from charter_hook.charter.text import inline


class EntryBuilder:
    def __init__(self, text: str, source: str, reading: Reading, folds: Folds) -> None:
        self.folds = folds
        self.lines, self.source, self.reading = text.split("\n"), source, reading

    def of_item(self, item: Item) -> Entry:
        first, *rest = item.blocks
        opening = first._replace(text=item.head.text, marker="")
        blocks = [opening, *rest]
        if first.marker and any(block.depth == 1 and block.marker for block in rest):
            base = 0  # its fields are the items beside it
            blocks[0] = opening._replace(depth=0)
        else:
            base = first.depth
        entry = self._entry(first.line, item.blocks[-1].end, blocks, base)
        if first.marker[:1].isdigit() and not item.head.id:
            entry.written_id, entry.counted = first.marker.rstrip("."), True
        return apply_head(entry, item.head)

    def of_section(self, section: Section, stands_alone: Callable[[Section, Section], bool]) -> list[Entry]:
        """The section's entry, then those of any subsections that stand alone."""
        assert section.heading
        blocks, nested = list(section.blocks), []
        pending = section.children[::-1]
        while pending:
            child = pending.pop()
            if stands_alone(child, section):
                nested.append(child)
            elif child.heading:
                blocks += [child.heading, *child.blocks]
                pending += child.children[::-1]
        last = blocks[-1].end if blocks else section.heading.end
        banner, blocks = take_banner(blocks, self.reading.statuses)
        entry = self._entry(section.heading.line, last, blocks, 0, skip=nested)
        entry.heading, entry.counted = section.head.text, not section.head.identified
        entry.aliases.append(_anchor(section.heading.text))
        apply_head(entry, replace(section.head, notes=section.head.notes + banner))
        return [entry, *(inner for child in nested for inner in self.of_section(child, stands_alone))]

    def _entry(self, line: int, end: int, blocks: list[Block], base: int, skip: Sequence[Section] = ()) -> Entry:
        numbers = range(line, end + 1)
        if skip:
            others = [b for s in skip for part in s.walk() for b in (part.heading, *part.blocks) if b]
            foreign = {number for block in others for number in range(block.line, block.end + 1)}
            text = "\n".join(self.lines[number - 1] for number in numbers if number not in foreign)
        else:
            text = "\n".join(self.lines[line - 1 : end])
        return Entry(self.source, line, text.rstrip(), self.reading.fields.split(blocks, base_depth=base))


def _anchor(heading: str) -> str:
    """The fragment that GitHub gives a heading."""
    return re.sub(r"[^\w -]", "", inline.unlinked(heading).lower()).strip().replace(" ", "-")
