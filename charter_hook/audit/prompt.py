"""What a model is asked about one portion of a change, and what is taken from its reply, which is untrusted."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from charter_hook.audit.chunks import Portion, as_data, attribute, weight
from charter_hook.charter.model import Status
from charter_hook.lookup.finder import Lookup
from charter_hook.lookup.for_change import change_query
from charter_hook.lookup.index import Index, binding, with_changes, with_id
from charter_hook.lookup.match import Match
from charter_hook.models.prompts import Prompts
from charter_hook.models.protocol import Json, ModelError, Request, object_schema
from charter_hook.repo.changes import DiffLine

PROMPTS = Prompts(__file__)
_TEXT = {"type": "string"}
_FINDING = object_schema(id=_TEXT, path=_TEXT, line={"type": "integer"}, removed={"type": "boolean"})
SCHEMA = object_schema(findings={"type": "array", "items": _FINDING}, read={"type": "array", "items": _TEXT})

LARGEST_SHARE = 32_000  # bytes for each of the titles, the entries and the change, where the model's context allows
MOST_ENTRIES = 12  # of the best matches, for each file
MOST_ASKED = 8  # entries that a model may ask to read
WITH_RATIONALE = 4_000  # characters; of a longer entry, the model gets the rule alone
_SPARE_TOKENS = 2_000  # for the instructions and the reply


class Finding(NamedTuple):
    decision: Match
    path: str
    line: DiffLine

    @property
    def number(self) -> int:
        """That of a removed line is from before the change."""
        return self.line.new or self.line.old or 0


class Ruling(NamedTuple):
    findings: list[Finding]
    wanted: list[Match]  # the entries that it has to read before it can tell
    dropped: int  # answers that named no binding entry, or no line of the change


def share_of(context_tokens: int) -> int:
    """A token is about three bytes, and there are three shares."""
    return max(min(LARGEST_SHARE, context_tokens - _SPARE_TOKENS), 0)


def binds(match: Match) -> bool:
    return match.status in (Status.ACCEPTED, Status.REJECTED)


class Questions:
    def __init__(self, lookup: Lookup, share: int) -> None:
        self._lookup, self._share = lookup, share
        self._is_alone = len(lookup.index.charters) == 1

    def opening(self, portion: Portion) -> tuple[Request, list[Match]]:
        """The first request, with the entries that it gives in full."""
        found = [
            self._lookup.find(change_query(self._lookup.workspace.root, file), limit=MOST_ENTRIES)
            for file in portion.files
        ]
        in_turn = {(m.charter, m.id): m for turn in zip_longest(*found) for m in turn if m and binds(m)}
        entries, given = self._entries(in_turn.values())
        prefix = PROMPTS.fill("brief") + PROMPTS.fill("titles", titles=self._titles(portion.files[0].path))
        asking = PROMPTS.fill("ask", most=MOST_ASKED)
        return Request(
            prefix, PROMPTS.fill("judge", entries=entries, change=portion.text, asking=asking), SCHEMA
        ), given

    def sequel(self, portion: Portion, wanted: Sequence[Match]) -> tuple[Request, list[Match]]:
        entries, given = self._entries(self._with_amendments(wanted))
        task = PROMPTS.fill("judge", entries=entries, change=portion.text, asking='Leave "read" empty.\n')
        return Request(PROMPTS.fill("brief"), task, SCHEMA), given

    def ruling(self, reply: Json, portion: Portion, given: Sequence[Match]) -> Ruling:
        """A finding stands only on an entry's text. One that rests on a title is taken as a wish to read it."""
        if not isinstance(answers := reply.get("findings"), list):
            raise ModelError("the reply holds no list of findings", "Run again, or choose a more capable model.")
        asked = reply.get("read")
        wanted = [self._named(name) for name in asked[:MOST_ASKED]] if isinstance(asked, list) else []
        findings, dropped, read = [], 0, {(match.charter, match.id) for match in given}
        for answer in answers:
            if not (isinstance(answer, dict) and (finding := self._finding(answer, portion, given))):
                dropped += 1
            elif (finding.decision.charter, finding.decision.id) in read:
                findings.append(finding)
            else:
                wanted.insert(0, finding.decision)
        unread = {key: match for match in wanted if match and (key := (match.charter, match.id)) not in read}
        return Ruling(findings, list(unread.values()), dropped)

    def _with_amendments(self, matches: Sequence[Match]) -> Iterable[Match]:
        """A later entry may hold the very exception that the change relies on."""

        def chains(index: Index) -> Iterator[int]:
            for match in matches:
                own = (entry for entry in with_id(index, match.id) if index.card(entry)["charter"] == match.charter)
                yield from with_changes(index, list(own))

        return {(match.charter, match.id): match for match in self._lookup.listed(chains) if binds(match)}.values()

    def _finding(self, answer: Json, portion: Portion, given: Sequence[Match]) -> Finding | None:
        number, decision = str(answer.get("line")).strip(), self._named(answer.get("id"), given)
        if not (number.lstrip("+-").isdecimal() and len(number) < 10 and decision):
            return None
        removed = answer.get("removed") is True or number.startswith("-")
        place = portion.line(str(answer.get("path")), int(number.lstrip("+-")), removed=removed)
        return Finding(decision, place[0].path, place[1]) if place else None

    def _named(self, name: object, given: Sequence[Match] = ()) -> Match | None:
        """The one binding entry that a model means. Where charters share an id, it means one that it was given."""
        if not isinstance(name, str | int) or isinstance(name, bool):
            return None
        label = str(name).replace("\\", "").strip()[:500]
        path = next((path for path, _ in self._lookup.index.charters if label.startswith(f"{path}#")), "")
        named = self._lookup.listed(lambda index: with_id(index, label.removeprefix(f"{path}#")))
        found = [match for match in named if path in ("", match.charter)]
        read = {(match.charter, match.id) for match in given}
        found = [match for match in found if (match.charter, match.id) in read] or found
        return found[0] if len(found) == 1 and binds(found[0]) else None

    def _label(self, charter: str, id_: str) -> str:
        return id_ if self._is_alone else f"{charter}#{id_}"

    def _titles(self, near: str) -> str:
        index, lines, left = self._lookup.index, [], self._share
        for entry, _, heading, _ in binding(index, near):
            line = as_data("- " + self._label(index.charters[index.charter_of(entry)][0], heading.removeprefix("- ")))
            if (left := left - weight(line)) < 0:
                break
            lines.append(line)
        return "\n".join(lines)

    def _entries(self, matches: Iterable[Match]) -> tuple[str, list[Match]]:
        elements, given, left = [], [], self._share
        for match in matches:
            facts = {"id": self._label(match.charter, match.id), "status": match.status}
            facts["since"] = "; ".join(said for _, said in match.card["newer"])
            attributes = " ".join(f"{name}={attribute(value)}" for name, value in facts.items() if value)
            whole = match.card["entry"] if len(match.card["entry"]) <= WITH_RATIONALE else ""
            for text in filter(None, (whole, match.text, match.part)):
                if weight(element := f"<entry {attributes}>\n{as_data(text.strip())}\n</entry>") <= left:
                    elements.append(element)
                    given.append(match)
                    left -= weight(element)
                    break
        return "\n".join(elements), given
