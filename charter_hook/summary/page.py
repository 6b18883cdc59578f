"""Lay out the summary's lines by section, tracking its exact size as lines are added and removed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from enum import IntEnum, auto
from typing import NamedTuple

from charter_hook.summary.escape import HANDS_OFF, escaped_name, is_fragile
from charter_hook.summary.frame import MORE, Frame
from charter_hook.summary.quote import Passage


class Group(IntEnum):
    DECIDED = auto()
    NAMED = auto()
    REJECTED = auto()
    PROPOSED = auto()


class Line(NamedTuple):
    """Hold one entry's line in the summary. With no text and no marks it is a bare id, listed with others."""

    id: str
    section: Group
    passage: Passage | None = None
    marks: str = ""

    @property
    def is_bare(self) -> bool:
        return self.passage is None and not self.marks

    @property
    def text(self) -> str:
        if self.is_bare:
            return escaped_name(self.id)
        first, *rest = self.passage.lines if self.passage else ("",)
        cut = self.passage is not None and not self.passage.whole
        return "\n".join(
            [" ".join(filter(None, (f"- **{escaped_name(self.id)}**", first, MORE if cut else "", self.marks))), *rest]
        )

    @property
    def cost(self) -> int:
        return len(self.text) + (len(", ") if self.is_bare else len("\n"))


class Page:
    def __init__(self, path: str, frame: Frame) -> None:
        self.lines: dict[str, Line] = {}
        self._frame = frame
        # Prettier wants a blank line after the opening comment.
        self._header = frame.header.format(path=escaped_name(path)).replace("-->\n#", "-->\n\n#")
        self._titles = dict(zip(Group, (frame.decided, frame.named, frame.rejected, frame.proposed), strict=True))
        self._counts: Counter[tuple[Group, bool]] = Counter()
        self._costs: Counter[Group] = Counter()
        self._fragile: Counter[Group] = Counter()
        self.says_more = False

    @property
    def size(self) -> int:
        size = len(self._header) + 1 + self._costs.total()
        if self.says_more:
            size += len(f"\n{self._frame.more}\n")
        for section, title in self._titles.items():
            bare = self._counts[section, True]
            if bare or self._counts[section, False]:
                size += len(f"\n## {title}\n\n")
            if self._fragile[section]:
                size += len(HANDS_OFF)
            if bare:
                size += len(f"-  {MORE}\n") - len(", ")
        return size

    def put(self, lines: Iterable[Line], limit: int) -> bool:
        """Add or replace all the lines if the summary then stays within `limit` characters. Return whether it did."""
        before = [(line.id, self._set(line.id, line)) for line in lines]
        if fits := self.size <= limit:
            return fits
        for id_, line in reversed(before):
            self._set(id_, line)
        return False

    def drop(self, ids: Iterable[str]) -> None:
        for id_ in ids:
            self._set(id_, None)

    def cost_of(self, section: Group) -> int:
        return self._costs[section]

    def _set(self, id_: str, line: Line | None) -> Line | None:
        old = self.lines.pop(id_, None)
        for sign, changed in ((-1, old), (1, line)):
            if changed:
                self._costs[changed.section] += sign * changed.cost
                self._counts[changed.section, changed.is_bare] += sign
                self._fragile[changed.section] += sign * is_fragile(changed.text)
        if line:
            self.lines[id_] = line
        return old

    def render(self, order: Iterable[str]) -> str:
        parts = [self._header]
        lines = [self.lines[id_] for id_ in order if id_ in self.lines]
        for section, title in self._titles.items():
            texts = [line.text for line in lines if line.section is section and not line.is_bare]
            if bare := [line.text for line in lines if line.section is section and line.is_bare]:
                texts.append(f"- {', '.join(bare)} {MORE}")
            guard = HANDS_OFF if self._fragile[section] else ""
            parts += [f"## {title}", guard + "\n".join(texts)] if texts else []
        return "\n\n".join([*parts, self._frame.more] if self.says_more else parts) + "\n"
