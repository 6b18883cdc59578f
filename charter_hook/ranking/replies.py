"""What a model may answer. Replies are untrusted: only ids and labels that the charter has get through."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from charter_hook.charter.links.references import Directory
from charter_hook.charter.model import EXPLANATION, Charter, Entry, Field, Kind, Status
from charter_hook.charter.text.words import words
from charter_hook.models.protocol import Json, ModelError, object_schema
from charter_hook.summary.choice import Marks, may_follow

_TEXT = {"type": "string"}
RANKING_SCHEMA = object_schema(ranking={"type": "array", "items": _TEXT})
REVIEW_SCHEMA = object_schema(
    swaps={"type": "array", "items": object_schema(promote=_TEXT, demote=_TEXT, reason=_TEXT)},
    stale={
        "type": "array",
        "items": object_schema(id=_TEXT, newer=_TEXT, relation={"type": "string", "enum": ["reversed", "narrowed"]}),
    },
    restore={"type": "array", "items": object_schema(id=_TEXT, field=_TEXT)},
)
_MOST_POINTS = 100
_TRY_ANOTHER = "Run again, or choose a more capable model."


class Swap(NamedTuple):
    promote: str
    demote: str
    reason: str


@dataclass(frozen=True)
class Review:
    swaps: list[Swap]
    marks: dict[str, Marks]

    def __bool__(self) -> bool:
        return bool(self.swaps or self.marks)


def read_ranking(reply: Json, charter: Charter, fallback: Sequence[str]) -> list[str]:
    """Unknown and repeated ids are dropped, and missing ones follow in the order of `fallback`."""
    directory, in_force = Directory(charter.entries), set(fallback)
    listed = reply.get("ranking")
    if not isinstance(listed, list):
        raise ModelError("the reply holds no ranking", _TRY_ANOTHER)
    ranked = [entry.id for name in listed if (entry := entry_named(name, charter, directory)) and entry.id in in_force]
    if fallback and not ranked:
        raise ModelError("the ranking names no decision of this charter", _TRY_ANOTHER)
    return list(dict.fromkeys([*ranked, *fallback]))


def read_review(reply: Json, charter: Charter) -> Review:
    if not any(isinstance(reply.get(key), list) for key in ("swaps", "stale", "restore")):
        raise ModelError("the reply holds no review", _TRY_ANOTHER)
    directory = Directory(charter.entries)
    swaps, marks = [], dict[str, Marks]()

    def points(key: str, first: str) -> Iterator[tuple[Entry, Json]]:
        listed = reply.get(key)
        for point in listed[:_MOST_POINTS] if isinstance(listed, list) else []:
            if isinstance(point, dict) and (entry := entry_named(point.get(first), charter, directory)):
                yield entry, point

    for entry, point in points("swaps", "promote"):
        demoted = entry_named(point.get("demote"), charter, directory)
        if entry.status is Status.ACCEPTED:
            reason = " ".join(str(point.get("reason", "")).split())[:400]
            swaps.append(Swap(entry.id, demoted.id if demoted else "", reason))
    for entry, point in points("stale", "id"):
        newer, relation = entry_named(point.get("newer"), charter, directory), str(point.get("relation")).lower()
        news = newer and entry.status is not Status.SUPERSEDED and newer.id not in entry.amended_by
        if newer and news and relation in ("reversed", "narrowed") and may_follow(charter, entry, newer.id):
            found = Marks(reversed_by=(newer.id,)) if relation == "reversed" else Marks(narrowed_by=(newer.id,))
            marks[entry.id] = marks.get(entry.id, Marks()) | found
    for entry, point in points("restore", "id"):
        for label in (field.label for field in restorable(entry)):
            if words(label) == words(str(point.get("field"))):
                marks[entry.id] = marks.get(entry.id, Marks()) | Marks(restore=(label,))
    return Review(swaps, marks)


def restorable(entry: Entry) -> list[Field]:
    """The fields that quoting leaves out, and that could hold a condition."""
    kinds = {*EXPLANATION, Kind.METADATA, Kind.FILES}
    return [field for field in entry.fields if field.kind in kinds and field.label and field.blocks]


def entry_named(name: object, charter: Charter, directory: Directory) -> Entry | None:
    """The one entry that a model means by an id, however it spelled it."""
    if not isinstance(name, str | int) or isinstance(name, bool):
        return None
    found = [charter.by_id[name]] if name in charter.by_id else directory.lookup(str(name).strip()[:200])
    return found[0] if len(found) == 1 else None
