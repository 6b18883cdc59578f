"""Why an entry is, or is not, in the summary."""

from __future__ import annotations

from collections.abc import Iterator

from charter_hook.charter.model import Status
from charter_hook.summary.pack import FAIR_SHARE, Summary
from charter_hook.summary.page import Section


def reasons(summary: Summary) -> Iterator[tuple[str, str]]:
    places = {id_: place for place, id_ in enumerate(summary.ranked, 1)}
    quoted = [id_ for id_, line in summary.lines.items() if line.section is Section.DECIDED]
    brought = {newer: id_ for id_ in quoted for newer in summary.appearances[id_].newer}
    for id_, ways in summary.appearances.items():
        entry, line = ways.entry, summary.lines.get(id_)
        rank = f"ranked {places.get(id_)} of {len(places)}"
        rank += f", changes {brought[id_]}" if id_ in brought and line else ""
        if id_ in summary.pinned:
            yield id_, "pinned"
        elif entry.status is Status.SUPERSEDED:
            verb = "rejection reversed" if entry.reversed_rejection else "superseded"
            yield (
                id_,
                f"{verb} by {', '.join(entry.superseded_by)}" if entry.superseded_by else "no longer in force",
            )
        elif entry.status is not Status.ACCEPTED:
            text = line and line.passage
            yield (
                id_,
                f"every {entry.status} entry is listed" if text else "no room for its text" if line else "no room",
            )
        elif line is None:
            yield id_, f"{rank}; the budget ran out before it"
        elif line.section is Section.DECIDED:
            yield id_, rank
        else:
            over = "over a fair share" if ways.quoted.cost > summary.budget * FAIR_SHARE else "more than was left"
            yield id_, f"{rank}; its {ways.quoted.cost:,} characters are {over}"
