"""Build the prompts for the ranking and reviewing models, and validate their replies, which are untrusted."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from charter_hook.charter.links.references import Directory
from charter_hook.charter.model import EXPLANATION, Charter, Entry, Field, Kind, Status
from charter_hook.charter.text.words import words
from charter_hook.models.prompts import Prompts, inert
from charter_hook.models.protocol import Json, ModelError, object_schema
from charter_hook.summary.entry_lines import EntryLines, Marks, valid_marks
from charter_hook.summary.pack import LONGEST_QUOTE, Summary

PROMPTS = Prompts(__file__)
_TEXT = {"type": "string"}
RANKING_SCHEMA = object_schema(ranking={"type": "array", "items": _TEXT})
REVIEW_SCHEMA = object_schema(
    swaps={"type": "array", "items": object_schema(promote=_TEXT, demote=_TEXT, reason=_TEXT)},
    stale={
        "type": "array",
        "items": object_schema(
            id=_TEXT, newer=_TEXT, relation={"type": "string", "enum": ["reversed", "narrowed", "dead"]}
        ),
    },
    restore={"type": "array", "items": object_schema(id=_TEXT, field=_TEXT)},
)
_MOST_POINTS = 100  # of each kind; marks may go beyond that by one for each entry
_TRY_ANOTHER = "Run again, or choose a more capable model."
_LONGEST_RESTORED = 3000  # a longer field would keep its decision from being quoted at all
_FEWEST_IDS = 40  # to ask for; the rest keep their earlier order


class Swap(NamedTuple):
    promote: str
    demote: str
    reason: str


@dataclass(frozen=True)
class Review:
    swaps: list[Swap]
    marks: dict[str, Marks]
    dead: list[str]  # entries that the reviewer thinks are dead, though it names no successor

    def __bool__(self) -> bool:
        return bool(self.swaps or self.marks)


def rank_task(draft: Summary, previous: Sequence[str], changed: Sequence[str], review: Review | None = None) -> str:
    """Write the prompt that asks a model to rank the entries or, given a review, to rank them again."""
    in_force = set(draft.ranked)
    shown = [draft.shown(id_) for id_ in draft.ranked if id_ in draft.lines]
    room = draft.budget - len(draft.text) + sum(draft.lines[id_].cost for id_ in draft.ranked if id_ in draft.lines)
    wanted = min(len(in_force), max(_FEWEST_IDS, 2 * len(shown)))
    costs = (_costs(forms, in_force) for id_, forms in draft.appearances.items() if id_ in in_force)
    earlier = (
        PROMPTS.fill("previous", order=_ids(previous[:wanted]), changed=_ids(changed) or "none") if previous else ""
    )
    return PROMPTS.fill(
        "rank",
        room=f"{room:,}",
        quoted=shown.count("quoted"),
        longest=int(draft.budget * LONGEST_QUOTE),
        costs="\n".join(costs),
        previous=earlier,
        review=_rerank(draft, wanted, review) if review else "",
        wanted=wanted,
    )


def _costs(forms: EntryLines, in_force: set[str]) -> str:
    brought = _ids([id_ for id_ in forms.newer if id_ in in_force])
    named = f", {forms.named.cost}" if forms.named else ""
    return f"{forms.entry.id}: {forms.quoted.cost}{named}" + (f" (brings {brought})" if brought else "")


def _rerank(draft: Summary, wanted: int, review: Review) -> str:
    order = draft.ranked[:wanted]
    quoted, named = ([id_ for id_ in draft.ranked if draft.shown(id_) == how] for how in ("quoted", "listed"))
    return PROMPTS.fill(
        "rerank", order=_ids(order), quoted=_ids(quoted), named=_ids(named) or "none", points=_points(review)
    )


def review_task(draft: Summary) -> str:
    decisions = [draft.appearances[id_] for id_ in draft.ranked]
    quoted = [forms.entry for forms in decisions if draft.shown(forms.entry.id) == "quoted"]
    costs = (f"{w.entry.id}: {w.quoted.cost}" for w in decisions if w.rule.size <= draft.budget * LONGEST_QUOTE)
    dropped = [
        f'{entry.id}, field "{field.label}": {" ".join(field.text.split())}'
        for entry in quoted
        for field in _restorable(entry)
        if field.kind is not Kind.ALTERNATIVES and len(field.text) <= _LONGEST_RESTORED
    ]
    marked = [
        f"{id_} by {newer}"
        for id_, forms in draft.appearances.items()
        for newer in forms.newer
        if newer not in (*forms.entry.superseded_by, *forms.amendments)
    ]
    return PROMPTS.fill(
        "review",
        marked=inert(_ids(marked)) or "none",
        draft=inert(draft.text.strip()),
        costs=inert(", ".join(costs)) or "none",
        dropped=inert("\n".join(dropped)) or "(none)",
    )


def _ids(ids: Sequence[str]) -> str:
    return ", ".join(ids)


def _points(review: Review) -> str:
    points = [
        f"Promote {swap.promote}{f' over {swap.demote}' if swap.demote else ''}: {swap.reason}" for swap in review.swaps
    ]
    for id_, marks in review.marks.items():
        points += [f"{id_} was reversed by {newer}, and is now marked so." for newer in marks.reversed_by]
        points += [f"{id_} was narrowed by {newer}, and is now marked so." for newer in marks.narrowed_by]
        points += [f"{id_} is now quoted with its field '{label}', which holds a condition." for label in marks.restore]
    return inert("\n".join(f"- {point}" for point in points))


def read_ranking(reply: Json, charter: Charter, fallback: Sequence[str]) -> list[str]:
    """Parse a model's ranking. Drop unknown and repeated ids, and append missing ones in the order of `fallback`."""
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
    swaps, marks, dead = [], dict[str, Marks](), []

    def points(key: str, first: str) -> Iterator[tuple[Entry, Json]]:
        listed = reply.get(key)
        for point in listed[: _MOST_POINTS + len(charter.entries)] if isinstance(listed, list) else []:
            if isinstance(point, dict) and (entry := entry_named(point.get(first), charter, directory)):
                yield entry, point

    for entry, point in points("swaps", "promote"):
        demoted = entry_named(point.get("demote"), charter, directory)
        if entry.status is Status.ACCEPTED:
            reason = " ".join(str(point.get("reason", "")).split())[:400]
            swaps.append(Swap(entry.id, demoted.id if demoted else "", reason))
    for entry, point in points("stale", "id"):
        newer, relation = entry_named(point.get("newer"), charter, directory), str(point.get("relation")).lower()
        news = (
            newer and newer is not entry and entry.status is not Status.SUPERSEDED and newer.id not in entry.amended_by
        )
        if newer and news and relation in ("reversed", "narrowed", "dead"):
            found = Marks(narrowed_by=(newer.id,)) if relation == "narrowed" else Marks(reversed_by=(newer.id,))
            marks[entry.id] = marks.get(entry.id, Marks()) | found
        elif relation == "dead" and newer in (None, entry) and entry.status is Status.ACCEPTED and not entry.correction:
            dead.append(entry.id)
    for entry, point in points("restore", "id"):
        for label in (field.label for field in _restorable(entry)):
            if words(label) == words(str(point.get("field"))):
                marks[entry.id] = marks.get(entry.id, Marks()) | Marks(restore=(label,))
    return Review(swaps[:_MOST_POINTS], valid_marks(charter, marks), list(dict.fromkeys(dead)))


def _restorable(entry: Entry) -> list[Field]:
    """Return the fields that a summary omits, such as "Why", which the reviewer may ask to have quoted."""
    kinds = {*EXPLANATION, Kind.METADATA, Kind.FILES}
    return [field for field in entry.fields if field.kind in kinds and field.label and field.blocks]


def entry_named(name: object, charter: Charter, directory: Directory) -> Entry | None:
    """Return the entry that a model means by an id, however it spelled it, or None unless exactly one fits."""
    if not isinstance(name, str | int) or isinstance(name, bool):
        return None
    found = [charter.by_id[name]] if name in charter.by_id else directory.lookup(str(name).strip()[:200])
    return found[0] if len(found) == 1 else None
