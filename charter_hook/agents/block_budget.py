"""Cut several summaries down to fit the size limit of one block in an agent's file. Only whole entries are dropped."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from heapq import heappop, heappush

from charter_hook.summary.escape import as_list, escaped_name
from charter_hook.summary.frame import ids_in
from charter_hook.terminal import some

_ITEM = re.compile(r"^- .*(?:\n+  .*)*", re.MULTILINE)
_NAMESAKES = "These logs share ids. To read one log's entry: `charter-hook show ID --charter PATH`."
_ELSEWHERE = "More decisions bind, in {}: see `charter-hook titles`, `search WORDS` or `for FILE`."
_MOST_NAMED = 5  # of the logs that a block has nothing of


def whole(summary: str) -> str:
    """Return a summary without its first line, the comment that says not to edit "this file"."""
    return summary.partition("\n")[2].strip("\n")


def joined(parts: Sequence[str], left_out: Sequence[str]) -> str:
    """Join summaries into the text of one block, with a note that names the charters that were `left_out`."""
    ids = Counter(id_ for part in parts for id_ in set(ids_in(part)))
    notes = [_NAMESAKES] if max(ids.values(), default=0) > 1 else []
    return "\n\n".join(filter(None, (*parts, *notes, _elsewhere(left_out))))


def _elsewhere(charters: Sequence[str]) -> str:
    return _ELSEWHERE.format(some(list(map(escaped_name, charters)), _MOST_NAMED)) if charters else ""


def room_for_rules(budget: int, charters: Sequence[str]) -> int:
    """Return the characters of the budget that are left for rules, after the notes that `joined` may add."""
    return budget - len(f"{_NAMESAKES}\n\n{_elsewhere(sorted(charters, key=len, reverse=True))}")


def shared(tiers: Sequence[Mapping[str, str]], weight: Callable[[str], int], room: int) -> dict[str, str]:
    """Share `room` characters among charters, and return the part of each summary that fits.

    Earlier tiers are served first. Within a tier, the charter that has had least for its weight takes its next entry,
    so one that needs less leaves the rest to the others.
    """
    parts: dict[str, str] = {}
    for tier in tiers:
        cuts = {charter: _PartialSummary(summary) for charter, summary in tier.items()}
        turns = sorted((0.0, -max(weight(charter), 1), charter) for charter in tier)
        while turns:
            _, negated_weight, charter = heappop(turns)
            cut = cuts[charter]
            room -= cut.take_next(room)
            if cut.waiting:
                heappush(turns, (cut.size / -negated_weight, negated_weight, charter))
        parts |= {charter: cut.text() for charter, cut in cuts.items() if cut.size}
    return parts


class _PartialSummary:
    """A summary that is rebuilt one entry at a time, best first, each under its original heading."""

    def __init__(self, summary: str) -> None:
        self._head, *sections = whole(summary).split("\n\n## ")
        items = [(section.partition("\n")[0], item) for section in sections for item in _ITEM.findall(section)]
        self.waiting = items[::-1]
        self._taken: dict[str, list[str]] = {}
        self.size = 0

    def take_next(self, room: int) -> int:
        """Add the best remaining entry that fits in `room`, and return the characters that it added."""
        before = self.size
        while self.waiting and self.size == before:
            title, item = self.waiting.pop()
            taken = self._taken.setdefault(title, [])
            taken.append(item)
            if (size := len(self.text()) + len("\n\n")) - before <= room:
                self.size = size
            else:
                taken.pop()
        return self.size - before

    def text(self) -> str:
        sections = (f"## {title}\n\n{as_list(items)}" for title, items in self._taken.items() if items)
        return "\n\n".join([self._head, *sections])
