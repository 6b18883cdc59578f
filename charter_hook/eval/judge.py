"""Build the prompts for the model that scores summaries, and validate its replies against real ids and lines."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from charter_hook.charter.links.references import Directory
from charter_hook.charter.model import Charter, Status
from charter_hook.models.prompts import Prompts
from charter_hook.models.protocol import Json, ModelError, object_schema
from charter_hook.ranking.prompts import entry_named
from charter_hook.terminal import some

PROMPTS = Prompts(__file__)
_ID_KEYS = {"swaps": ("promote", "demote"), "stale": ("id", "newer"), "restore": ("id",)}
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


def judged_lines(summary: str) -> list[str]:
    """Return the lines of a summary to show the judge, without the opening comment that says what generated it."""
    return re.sub(r"\A\s*<!--.*?-->", "", summary, flags=re.DOTALL).strip().splitlines()


def judge_task(lines: Sequence[str], critical: Sequence[str]) -> str:
    numbered = "\n".join(f"{number}| {line}".rstrip() for number, line in enumerate(lines, 1))
    return PROMPTS.fill(
        "judge", summary=re.sub(r"(?i)<(?=/?summary\b)", "&lt;", numbered), critical=", ".join(critical)
    )


class Ids:
    def __init__(self, charter: Charter) -> None:
        self.charter, self._directory = charter, Directory(charter.entries)

    def resolve(self, name: object) -> str | None:
        entry = entry_named(name, self.charter, self._directory)
        return entry.id if entry else None

    def named_in(self, text: str) -> set[str]:
        text = text.replace("\\", "")
        references = (each for each in self._directory.find(text) if not each.loose and len(each.entries) == 1)
        spelled = (id_ for id_ in self.charter.by_id if id_ in text and re.search(_pattern(id_), text))
        return {*spelled, *(each.entries[0].id for each in references)}

    def invented_in_text(self, text: str) -> list[str]:
        """Return the ids that a model's summary cites but that appear nowhere in the charter."""
        own = {name for entry in self.charter.entries for name in self._dangling(entry.text)}
        return sorted(set(self._dangling(text)) - own)

    def invented_in_reply(self, reply: Json) -> list[str]:
        """Return the ids in a model's ranking or review that are not in the charter."""
        names = list(_listed(reply, "ranking"))
        for key, fields in _ID_KEYS.items():
            names += [point.get(field) for point in _listed(reply, key) if isinstance(point, dict) for field in fields]
        given = {_plain(name) for name in names if name and not self.resolve(name)}
        return sorted(name for name in given if name and not self._directory.lookup(name))

    def _dangling(self, text: str) -> Iterator[str]:
        return (each.written for each in self._directory.find(text) if not each.entries and not each.loose)


def _pattern(id_: str) -> str:
    """Build a pattern that finds an id in a summary. An id such as `7` counts only as a label: `**7**` or `#7`."""
    name = re.escape(id_)
    if id_.isalpha() or re.fullmatch(r"[1-9][\d.]*", id_):
        return rf"\*\*{name}[.:]?\*\*|[\[(`]{name}[\])`]|#{name}\b|(?m:^[-*] +{name}:)"
    return rf"(?<![\w-]){name}(?![\w-]|\.\d)"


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
    """Parse the judge's list of critical decisions into a map from id to the harm of breaking that decision."""
    critical: dict[str, str] = {}
    for item in _listed(reply, "critical"):
        point = item if isinstance(item, dict) else {"id": item}
        if (id_ := ids.resolve(point.get("id"))) and ids.charter.by_id[id_].status is Status.ACCEPTED:
            critical.setdefault(id_, _plain(point.get("harm")))
    if not critical:
        raise ModelError("the reply names no decision in force", _REMEDY)
    return dict(list(critical.items())[:MOST_CRITICAL])


def read_verdict(
    reply: Json, ids: Ids, lines: Sequence[str], critical: Collection[str], named: Collection[str]
) -> Verdict:
    """Parse and validate the judge's verdict on a summary. Ids in `named` are never counted as absent."""
    score = reply.get("score")
    if isinstance(score, bool) or not isinstance(score, int | float) or not 0 <= score <= 10:
        raise ModelError("the reply holds no score from 0 to 10", _REMEDY)
    if not isinstance(reply.get("distortions"), list):
        raise ModelError("the reply holds no list of distortions", _REMEDY)
    shown = _coverage(reply, ids, lines)
    if unanswered := [id_ for id_ in critical if id_ not in shown]:
        raise ModelError(f"the reply does not say where the summary has {some(unanswered)}", _REMEDY)
    read = [_distortion(point, ids, lines) for point in _listed(reply, "distortions")]
    distortions: dict[tuple[int, str], Distortion] = {}
    for found in sorted(filter(None, read), key=lambda each: (each.line, each.severity)):  # HIGH before LOW
        distortions.setdefault((found.line, found.id), found)
    if read and not distortions:  # to report none would flatter the summary
        raise ModelError("no distortion in the reply points at a real line and entry", _REMEDY)
    missing = [id_ for id_ in critical if shown[id_] != "stated"]
    unnamed = [id_ for id_ in missing if shown[id_] == "absent" and id_ not in named]
    return Verdict(score, _plain(reply.get("comment")), list(distortions.values()), missing, unnamed, read.count(None))


def _coverage(reply: Json, ids: Ids, lines: Sequence[str]) -> dict[str, str]:
    shown: dict[str, str] = {}
    for point in _listed(reply, "coverage"):
        if isinstance(point, dict) and (id_ := ids.resolve(point.get("id"))):
            how = _plain(point.get("shown")).lower()
            if how == "absent" or (how in _SHOWN and _line(point, lines)):
                shown.setdefault(id_, how)
    return shown


def _distortion(point: object, ids: Ids, lines: Sequence[str]) -> Distortion | None:
    if not isinstance(point, dict):
        return None
    id_ = "" if point.get("id") == "" else ids.resolve(point.get("id"))
    line, severity = _line(point, lines), _plain(point.get("severity")).upper()
    if id_ is None or not line or severity not in _SEVERITIES:
        return None
    return Distortion(line, id_, severity, _plain(point.get("reason")))


def _line(point: Json, lines: Sequence[str]) -> int | None:
    number = point.get("line")
    return number if type(number) is int and 1 <= number <= len(lines) and lines[number - 1].strip() else None


def _listed(reply: Json, key: str) -> list[object]:
    items = reply.get(key)
    return items if isinstance(items, list) else []


def _plain(value: object, most: int = 600) -> str:
    """Collapse a value from a model's reply to one line of at most `most` characters."""
    text = " ".join(str("" if value is None else value).split()).encode("utf-8", "replace").decode()
    return text if len(text) <= most else f"{text[:most]}…"
