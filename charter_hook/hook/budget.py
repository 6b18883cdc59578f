"""Limit how many characters of rules an agent is given while it works on one request."""

from __future__ import annotations

import time

from charter_hook.lookup.match import CITED, DECLARED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from charter_hook.hook.session import Session

# Every rule takes room in the agent's context. So a rule is given only while the characters given for this request stay
# under the ceiling for its kind: guesses stop first, then each file's best guess, then cited rules, and declared rules
# never do. Guesses from text that the agent just wrote are counted apart, since by then the other guesses have often
# used up their share.
GUESS, BEST_GUESS, WRITTEN = "guess", "best guess", "written"
CEILINGS = {GUESS: 5_000, BEST_GUESS: 7_000, CITED: 9_000, DECLARED: float("inf"), WRITTEN: 3_000}
LONGEST_GUESS = 1_500  # characters; of the guesses for a file, only the best and amendments may be longer
RENEWAL = 600  # seconds after which the budget starts again, so that a long task still gets rules
MOST_TERMS = 500  # that are kept of a request, which may be a whole pasted log
_COUNTS = 3  # numbers that come before the terms in the record


class Task:
    """The request that an agent is working on, as hashed search terms, and the characters spent on it so far."""

    def __init__(self, session: Session) -> None:
        self._session = session
        own = _numbers(session.task())
        is_recent = own and time.time() - own[0] < RENEWAL
        self._since, self._spent, self._spent_on_written = own[:_COUNTS] if is_recent else (int(time.time()), 0, 0)
        terms = (own or _numbers(session.task(of_parent=True)))[_COUNTS:]  # a subagent works on its parent's request
        self.request = dict(zip(terms[::2], terms[1::2], strict=False))

    def begin(self, request: Mapping[int, int]) -> None:
        self._since, self._spent, self._spent_on_written = int(time.time()), 0, 0
        self.request = {term: request[term] for term in sorted(request, key=lambda term: -request[term])[:MOST_TERMS]}
        self.save()

    def left(self, kind: str) -> float:
        """Return the characters that rules of this kind may still take."""
        return CEILINGS[kind] - (self._spent_on_written if kind == WRITTEN else self._spent)

    def spend(self, kind: str, characters: int) -> None:
        self._spent += characters
        self._spent_on_written += characters if kind == WRITTEN else 0

    def save(self) -> None:
        terms = (number for pair in self.request.items() for number in pair)
        self._session.note_task(" ".join(map(str, (self._since, self._spent, self._spent_on_written, *terms))))


def _numbers(record: str) -> list[int]:
    words = record.split()
    return (
        [int(word) for word in words]
        if len(words) >= _COUNTS and all(w.isdecimal() and len(w) < 20 for w in words)
        else []
    )
