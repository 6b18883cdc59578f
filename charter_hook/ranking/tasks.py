"""Fills the prompts in `prompts/`. All three steps begin with the same text, which providers can cache."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from pathlib import Path
from string import Template

from charter_hook.charter.model import Charter, Entry, Kind
from charter_hook.ranking.replies import Review, restorable
from charter_hook.summary.appearances import Appearances
from charter_hook.summary.pack import FAIR_SHARE, Summary
from charter_hook.summary.quote import whole_rule

_LONGEST_RESTORED = 3000  # a longer field would keep its decision from being quoted at all
_FEWEST_IDS = 40  # to ask for; the rest keep their earlier order


def fill(name: str, **values: object) -> str:
    return Template((Path(__file__).with_name("prompts") / f"{name}.txt").read_text("utf-8")).substitute(values)


def charter_prefix(charter: Charter, *, rules_only: bool = False) -> str:
    return fill("charter", entries="\n".join(_element(entry, rules_only) for entry in charter.entries))


def _element(entry: Entry, rules_only: bool) -> str:
    facts = {
        "id": entry.id,
        "status": entry.status,
        "date": entry.date,
        "superseded_by": ", ".join(entry.superseded_by),
        "amended_by": ", ".join(entry.amended_by),
    }
    attributes = " ".join(f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in facts.items() if value)
    text = "\n".join(whole_rule(entry).lines) if rules_only else entry.text
    return f"<entry {attributes}>\n{_inert(text)}\n</entry>"


def _inert(text: str) -> str:
    """Text can't close the element that holds it."""
    return re.sub(r"(?i)<(?=/?(?:entry|charter|draft|review)\b)", "&lt;", text)


def rank_task(draft: Summary, previous: Sequence[str], changed: Sequence[str], review: Review | None = None) -> str:
    """The task of the rank step or, given a review, of the rerank."""
    in_force = set(draft.ranked)
    shown = [draft.shown(id_) for id_ in draft.ranked if id_ in draft.lines]
    wanted = min(len(in_force), max(_FEWEST_IDS, 2 * len(shown)))
    costs = (_costs(ways, in_force) for id_, ways in draft.appearances.items() if id_ in in_force)
    earlier = fill("previous", order=_ids(previous[:wanted]), changed=_ids(changed) or "none") if previous else ""
    return fill(
        "rank",
        budget=f"{draft.budget:,}",
        shown=len(shown),
        quoted=shown.count("quoted"),
        fair=int(draft.budget * FAIR_SHARE),
        costs="\n".join(costs),
        previous=earlier,
        review=_rerank(draft, wanted, review) if review else "",
        wanted=wanted,
    )


def _costs(ways: Appearances, in_force: set[str]) -> str:
    brought = _ids([id_ for id_ in ways.newer if id_ in in_force])
    return f"{ways.entry.id}: {ways.quoted.cost}, {ways.named.cost}" + f" (brings {brought})" * bool(brought)


def _rerank(draft: Summary, wanted: int, review: Review) -> str:
    order = draft.ranked[:wanted]
    quoted, named = ([id_ for id_ in draft.ranked if draft.shown(id_) == how] for how in ("quoted", "listed"))
    return fill("rerank", order=_ids(order), quoted=_ids(quoted), named=_ids(named) or "none", points=_points(review))


def review_task(draft: Summary) -> str:
    shown = [draft.appearances[id_] for id_ in draft.ranked if id_ in draft.lines]
    quoted = [ways.entry for ways in shown if draft.shown(ways.entry.id) == "quoted"]
    too_long = [
        ways.entry.id for ways in shown if ways.entry not in quoted and ways.quoted.cost > draft.budget * FAIR_SHARE
    ]
    dropped = [
        f'{entry.id}, field "{field.label}": {" ".join(field.text.split())}'
        for entry in quoted
        for field in restorable(entry)
        if field.kind is not Kind.ALTERNATIVES and len(field.text) <= _LONGEST_RESTORED
    ]
    return fill(
        "review",
        draft=_inert(draft.text.strip()),
        too_long=_ids(too_long) or "none",
        dropped=_inert("\n".join(dropped)) or "(none)",
    )


def _ids(ids: Sequence[str]) -> str:
    return ", ".join(ids)


def _points(review: Review) -> str:
    points = [
        f"Promote {swap.promote}{f' over {swap.demote}' * bool(swap.demote)}: {swap.reason}" for swap in review.swaps
    ]
    for id_, marks in review.marks.items():
        points += [f"{id_} was reversed by {newer}, and is now marked so." for newer in marks.reversed_by]
        points += [f"{id_} was narrowed by {newer}, and is now marked so." for newer in marks.narrowed_by]
        points += [f"{id_} is now quoted with its field '{label}', which holds a condition." for label in marks.restore]
    return _inert("\n".join(f"- {point}" for point in points))
