"""The nodes of an outline: a section and its items, each with what suggests that it is an entry."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from charter_hook.charter.entries.context import (
    GLANCE,
    NAME_WORDS,
)
from charter_hook.charter.model import EXPLANATION, Block, Kind, Status
from charter_hook.charter.parts.heads import Head
from charter_hook.charter.text.vocabulary import has, phrases
from charter_hook.charter.text.words import Words, words

_LOG_NAME_WORDS = 2  # beside "decisions" and its fillers
TELLING = frozenset({Kind.DECISION, Kind.STATUS, Kind.CONSEQUENCE, *EXPLANATION})


@dataclass(eq=False)
class Item:
    """A top-level list item, or a paragraph that opens with an id, with the blocks that belong to it."""

    blocks: list[Block]
    head: Head
    kinds: Counter[Kind]  # of the labels in it

    @property
    def is_listed(self) -> bool:
        return bool(self.blocks[0].marker)

    @property
    def has_fields(self) -> bool:
        return bool(TELLING & self.kinds.keys())


@dataclass(eq=False)
class Section:
    heading: Block | None
    head: Head
    level: int = 0
    kind: Kind | None = None  # if the heading is a field's label
    status: Status | None = None  # if the heading names one
    blocks: list[Block] = field(default_factory=list)  # those before its first subsection
    children: list[Section] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    kinds: Counter[Kind] = field(default_factory=Counter)  # of its own labels and its subsections' headings
    labels: set[Words] = field(default_factory=set)  # the same, known or not
    decisions: Counter[Words] = field(default_factory=Counter)  # its labels of that kind
    has_fields: bool = False

    @cached_property
    def words(self) -> Words:
        return words(self.head.text[:GLANCE])

    @cached_property
    def is_furniture(self) -> bool:
        """Whether the section is about the log: its index, its template, how to use it."""
        if self.head.is_template:
            return True
        table = phrases("heading.furniture")
        sequence = words(re.split(r"[(（:/&]", self.head.text[:GLANCE])[0])
        hit = table.at(sequence)
        if not hit or self.head.identified or self.head.date or self.head.text.startswith("["):
            return False
        if sequence[: hit[1]] in table.open_ended:
            return not self.kinds[Kind.STATUS] or "templ" in self.head.text.lower() or len(sequence) <= NAME_WORDS
        return not phrases("heading.filler").without(sequence[hit[1] :])

    @property
    def is_nameless(self) -> bool:
        """Whether it is only what follows a `<details>` box."""
        return bool(self.heading and not self.heading.text)

    @cached_property
    def names_log(self) -> bool:
        """Whether the heading says "decisions" and little else."""
        return has("heading.log", self.words) and len(phrases("heading.filler").without(self.words)) <= _LOG_NAME_WORDS

    def walk(self) -> Iterator[Section]:
        yield self
        for child in self.children:
            yield from child.walk()
