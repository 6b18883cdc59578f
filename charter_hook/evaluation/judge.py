"""What the judge may answer. Its replies are untrusted: only ids and lines that exist get through."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from charter_hook.charter.model import Status
from charter_hook.evaluation.ids import Ids, listed, plain
from charter_hook.models.protocol import Json, ModelError, object_schema
from charter_hook.terminal import some

MOST_CRITICAL = 20
_SEVERITIES, _SHOWN = ["HIGH", "LOW"], ["stated", "named", "absent"]
_STRING, _INTEGER = {"type": "string"}, {"type": "integer"}
CRITICAL_SCHEMA = object_schema(critical={"type": "array", "items": object_schema(id=_STRING, harm=_STRING)})
VERDICT_SCHEMA = object_schema(
    distortions={
        "type": "array",
        "items": object_schema(line=_INTEGER, id=_STRING, severity={**_STRING, "enum": _SEVERITIES}, reason=_STRING),
    },
    coverage={"type": "array", "items": object_schema(id=_STRING, shown={**_STRING, "enum": _SHOWN}, line=_INTEGER)},
    comment=_STRING,
    score={"type": "number"},
)
_REMEDY = "Run again, or choose a more capable judge."


@dataclass(frozen=True)
class Distortion:
    line: int
    id: str  # empty for a rule that no entry holds
    severity: str
    reason: str


@dataclass(frozen=True)
class Verdict:
    score: float
    comment: str
    distortions: list[Distortion]
    missing: list[str]  # the critical decisions whose rule the summary does not state
    unnamed: list[str]  # those of them that it does not even name
    discarded: int  # distortions that pointed at no real line or entry

    def count(self, severity: str) -> int:
        return sum(distortion.severity == severity for distortion in self.distortions)


def read_critical(reply: Json, ids: Ids) -> dict[str, str]:
    """The harm of breaking each critical decision, by its id."""
    critical: dict[str, str] = {}
    for item in listed(reply, "critical"):
        point = item if isinstance(item, dict) else {"id": item}
        if (id_ := ids.resolve(point.get("id"))) and ids.charter.by_id[id_].status is Status.ACCEPTED:
            critical.setdefault(id_, plain(point.get("harm")))
    if not critical:
        raise ModelError("the reply names no decision in force", _REMEDY)
    return dict(list(critical.items())[:MOST_CRITICAL])


def read_verdict(
    reply: Json, ids: Ids, lines: Sequence[str], critical: Collection[str], named: Collection[str]
) -> Verdict:
    """`named` holds the ids that the summary is known to name, whatever the judge says."""
    score = reply.get("score")
    if isinstance(score, bool) or not isinstance(score, int | float) or not 0 <= score <= 10:
        raise ModelError("the reply holds no score from 0 to 10", _REMEDY)
    if not isinstance(reply.get("distortions"), list):
        raise ModelError("the reply holds no list of distortions", _REMEDY)
    shown = _coverage(reply, ids, lines)
    if unanswered := [id_ for id_ in critical if id_ not in shown]:
        raise ModelError(f"the reply does not say where the summary has {some(unanswered)}", _REMEDY)
    read = [_distortion(point, ids, lines) for point in listed(reply, "distortions")]
    distortions: dict[tuple[int, str], Distortion] = {}
    for found in sorted(filter(None, read), key=lambda each: (each.line, each.severity)):  # HIGH before LOW
        distortions.setdefault((found.line, found.id), found)
    if read and not distortions:  # to report none would flatter the summary
        raise ModelError("no distortion in the reply points at a real line and entry", _REMEDY)
    missing = [id_ for id_ in critical if shown[id_] != "stated"]
    unnamed = [id_ for id_ in missing if shown[id_] == "absent" and id_ not in named]
    return Verdict(score, plain(reply.get("comment")), list(distortions.values()), missing, unnamed, read.count(None))


def _coverage(reply: Json, ids: Ids, lines: Sequence[str]) -> dict[str, str]:
    shown: dict[str, str] = {}
    for point in listed(reply, "coverage"):
        if isinstance(point, dict) and (id_ := ids.resolve(point.get("id"))):
            how = plain(point.get("shown")).lower()
            if how == "absent" or (how in _SHOWN and _line(point, lines)):
                shown.setdefault(id_, how)
    return shown


def _distortion(point: object, ids: Ids, lines: Sequence[str]) -> Distortion | None:
    if not isinstance(point, dict):
        return None
    id_ = "" if point.get("id") == "" else ids.resolve(point.get("id"))
    line, severity = _line(point, lines), plain(point.get("severity")).upper()
    if id_ is None or not line or severity not in _SEVERITIES:
        return None
    return Distortion(line, id_, severity, plain(point.get("reason")))


def _line(point: Json, lines: Sequence[str]) -> int | None:
    number = point.get("line")
    return number if type(number) is int and 1 <= number <= len(lines) and lines[number - 1].strip() else None
