"""What an agent is working on: the terms of its request, and how much it has been told since."""

from __future__ import annotations

import time

from charter_hook.lookup.match import CITED, DECLARED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from charter_hook.delivery.session import Session

# A rule is given only while the task's characters stay under the ceiling for its kind. So guesses give way first.
REQUEST, GUESS, WRITTEN = "request", "guess", "written"
CEILINGS = {REQUEST: 4_500, GUESS: 5_000, WRITTEN: 8_000, CITED: 11_000, DECLARED: float("inf")}
RENEWAL = 600  # seconds after which a task that goes on has its budget again
MOST_TERMS = 500  # of a request, which may be a pasted log


class Task:
    def __init__(self, session: Session) -> None:
        self._session = session
        own = _numbers(session.task())
        self._since, self.spent = own[:2] if own and time.time() - own[0] < RENEWAL else (int(time.time()), 0)
        terms = (own or _numbers(session.task(of_parent=True)))[2:]  # a subagent works on its parent's request
        self.request = dict(zip(terms[::2], terms[1::2], strict=False))

    def begin(self, request: Mapping[int, int]) -> None:
        self._since, self.spent = int(time.time()), 0
        self.request = {term: request[term] for term in sorted(request, key=lambda term: -request[term])[:MOST_TERMS]}
        self._save()

    def affords(self, kind: str, characters: int) -> bool:
        return self.spent + characters <= CEILINGS[kind]

    def spend(self, characters: int) -> None:
        self.spent += characters
        self._save()

    def _save(self) -> None:
        terms = (number for pair in self.request.items() for number in pair)
        self._session.note_task(" ".join(map(str, (self._since, self.spent, *terms))))


def _numbers(record: str) -> list[int]:
    words = record.split()
    return (
        [int(word) for word in words] if len(words) >= 2 and all(w.isdecimal() and len(w) < 20 for w in words) else []
    )
