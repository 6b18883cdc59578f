"""Write the requests that ask a model about one chunk of a change. What repeats comes first, for providers' caches."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from charter_hook.audit.chunks import Chunk, as_data, attribute, text_of, weight
from charter_hook.audit.rules import Key, Rule
from charter_hook.lookup.match import Match
from charter_hook.models.prompts import Prompts
from charter_hook.models.protocol import BYTES_PER_TOKEN, Request, object_schema

PROMPTS = Prompts(__file__)
_TEXT = {"type": "string"}
_FINDING = object_schema(id=_TEXT, path=_TEXT, line={"type": "integer"}, removed={"type": "boolean"})
SCHEMA = object_schema(findings={"type": "array", "items": _FINDING}, read={"type": "array", "items": _TEXT})

LARGEST_SHARE = 32_000  # bytes for each of the titles, the entries and the change, where the model's context allows
FIRST_ENTRIES = 1 / 2  # of a share, for the entries that are sent before the model asks for any
MOST_ASKED = 8  # entries that the model is invited to ask for
WITH_RATIONALE = 4_000  # characters; of a longer entry the model gets the rule alone, and of a longer rule a part first
_SPARE_TOKENS = 2_000  # for the instructions and the reply
_NO_MORE = 'Leave "read" empty.\n'


class Question(NamedTuple):
    request: Request
    given: frozenset[Key]  # the rules whose whole text it holds


def share_of(context_tokens: int) -> int:
    """Return the bytes of one share. A request has three."""
    return max(min(LARGEST_SHARE, int((context_tokens - _SPARE_TOKENS) * BYTES_PER_TOKEN / 3)), 0)


class Prompter:
    def __init__(self, rules: Sequence[Rule], share: int, *, with_charters: bool) -> None:
        """`with_charters` puts each id behind its charter's path, for a repository with several."""
        self._rules, self._share, self._with_charters = rules, share, with_charters

    def first(self, chunk: Chunk, best: Iterable[Sequence[Rule]]) -> list[Question]:
        """Ask about a small log whole. For a larger one, send every title, and the text of each file's `best` rules."""
        room = int(self._share * FIRST_ENTRIES)
        if sum(len(rule.match.text) for rule in self._rules) <= room:
            entries, given = self._fitting(self._rules, room)
            if len(given) == len(self._rules):
                return [self._question("", entries, given, chunk, _NO_MORE)]
        in_turn = {rule.key: rule for turn in zip_longest(*best) for rule in turn if rule}
        asking = PROMPTS.fill("ask", most=MOST_ASKED)
        first, *others = self._title_pages()
        return [
            self._question(first, *self._fitting(in_turn.values(), room, parts=True), chunk, asking),
            *(self._question(page, "", frozenset(), chunk, asking) for page in others),
        ]

    def further(self, chunk: Chunk, wanted: Sequence[Rule]) -> list[Question]:
        """Ask about rules that the model wants to read, in as many requests as that takes. One may fit in none."""
        questions = []
        while wanted:
            entries, given = self._fitting(wanted, 2 * self._share)  # there are no titles to make room for
            if not given:
                break
            questions.append(self._question("", entries, given, chunk, _NO_MORE))
            wanted = [rule for rule in wanted if rule.key not in given]
        return questions

    def _question(self, titles: str, entries: str, given: frozenset[Key], chunk: Chunk, asking: str) -> Question:
        prefix, listed = PROMPTS.fill("brief"), PROMPTS.fill("entries", entries=entries)
        task = PROMPTS.fill("judge", change=text_of(chunk), asking=asking)
        if titles:
            return Question(Request(prefix + PROMPTS.fill("titles", titles=titles), listed + task, SCHEMA), given)
        return Question(Request(f"{prefix}\n{listed.rstrip()}\n", task, SCHEMA), given)

    def _label(self, match: Match, text: str) -> str:
        return f"{match.charter}#{text}" if self._with_charters else text

    def _title_pages(self) -> list[str]:
        """List the titles in the order of the log, which a new ranking does not change."""
        pages, left = [list[str]()], self._share
        for rule in self._rules:
            line = as_data("- " + self._label(rule.match, rule.match.heading.removeprefix("- ")))
            if (left := left - weight(line)) < 0:
                pages.append([])
                left = self._share - weight(line)
            pages[-1].append(line)
        return ["\n".join(page) for page in pages]

    def _fitting(self, rules: Iterable[Rule], room: int, *, parts: bool = False) -> tuple[str, frozenset[Key]]:
        """Write the rules that fit in `room`. Each comes with its amendments, which may hold the very exception."""
        elements: dict[Key, str] = {}
        given = set()
        for rule in rules:
            for short_amendments in (parts, True):
                matches = [(rule.match, parts), *((each, short_amendments) for each in rule.amendments)]
                own = {(match.charter, match.id): self._element(match, may_cut) for match, may_cut in matches}
                new = {key: text for key, text in own.items() if key == rule.key or key not in elements}
                growth = sum(
                    weight(text) - (weight(elements[key]) if key in elements else 0) for key, text in new.items()
                )
                if growth <= room:
                    elements, room = elements | new, room - growth
                    given |= set() if parts and _is_long(rule.match) else {rule.key}
                    break
        return "\n".join(elements.values()), frozenset(given)

    def _element(self, match: Match, may_cut: bool) -> str:
        text = match.card["entry"] if len(match.card["entry"]) <= WITH_RATIONALE else match.text
        facts = {"id": self._label(match, match.id), "status": match.status}
        facts["since"] = "; ".join(said for _, said in match.card["newer"])
        if may_cut and _is_long(match):
            text, facts["part"] = match.part, "only its opening: ask to read it if the rest may matter"
        attributes = " ".join(f"{name}={attribute(value)}" for name, value in facts.items() if value)
        return f"<entry {attributes}>\n{as_data(text.strip())}\n</entry>"


def _is_long(match: Match) -> bool:
    return len(match.text) > WITH_RATIONALE and bool(match.part)
