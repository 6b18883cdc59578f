"""The `<details>` boxes of a Markdown file. What one says of its entries holds to its end, and no further."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from charter_hook.charter.entries.context import Reading
from charter_hook.charter.model import Block, Form, Status
from charter_hook.charter.text import inline

_TAG = re.compile(rf"{inline.CODE}|(?P<tag></?details\b|<summary\b)", re.IGNORECASE)


class Fold(NamedTuple):
    line: int  # of its summary
    status: Status


class Folds:
    def __init__(self, blocks: Sequence[Block], text: str, reading: Reading) -> None:
        self._blocks, self._reading = blocks, reading
        self._summaries: dict[int, Fold] = {}  # those that give a status, by line
        self._ends: dict[int, int] = {}  # by the line on which the box opens
        self.around: dict[int, Fold] = {}  # for each line, the innermost box with a status
        if re.search("(?i)</details", text):
            self._find(text.split("\n"))

    def _find(self, lines: Sequence[str]) -> None:
        code = {n for block in self._blocks if block.form is Form.CODE for n in range(block.line, block.end + 1)}
        texts = {block.line: block.text for block in self._blocks if block.form is Form.TEXT}
        opened: list[tuple[int, Fold | None]] = []
        for number, line in enumerate(lines, 1):
            for tag in (m["tag"].lower() for m in _TAG.finditer(line) if m["tag"] and number not in code):
                if tag == "<details":
                    opened.append((number, opened[-1][1] if opened else None))
                elif opened and tag == "</details":
                    self._ends[opened.pop()[0]] = number
                elif opened:
                    at = number if number in texts else opened[-1][0]
                    if status := self._reading.statuses.of_section(texts.get(at, "")):
                        self._summaries[at] = Fold(at, status)
                        opened[-1] = opened[-1][0], self._summaries[at]
            if opened and (fold := opened[-1][1]):
                self.around[number] = fold
        if opened:  # a box that is never closed would end every later entry
            self.around = {number: fold for number, fold in self.around.items() if number < opened[0][0]}

    def without_summaries(self) -> list[Block]:
        """The blocks, less each summary that speaks of the headings under it rather than of the entry before it."""
        return [
            block
            for block, following in pairwise([*self._blocks, None])
            if block and not (block.line in self._summaries and following and following.form is Form.HEADING)
        ]

    def closed(self, blocks: Sequence[Block]) -> Iterator[Block]:
        """The blocks, with a nameless heading to end each section of a status that opened inside a box."""
        starts = sorted(self._ends, reverse=True)
        ends: list[int] = []
        waiting: list[Block] = []
        for block in blocks:
            while waiting and waiting[-1].line < block.line:
                closer = waiting.pop()
                if block.form is not Form.HEADING or block.level > closer.level:
                    yield closer
            while starts and starts[-1] <= block.line:
                ends.append(self._ends[starts.pop()])
            while ends and ends[-1] < block.line:
                ends.pop()
            if ends and block.form is Form.HEADING and self._reading.statuses.of_section(block.text):
                level = (
                    min(block.level, waiting.pop().level) if waiting and waiting[-1].line == ends[-1] else block.level
                )
                waiting.append(Block(Form.HEADING, "", ends[-1], ends[-1], level=level))
            yield block
