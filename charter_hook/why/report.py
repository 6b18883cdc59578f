"""Format the output of `why` as text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby
from textwrap import wrap

from charter_hook.ranking.lock import OFFLINE
from charter_hook.settings import FILE_NAME
from charter_hook.terminal import one_line, some
from charter_hook.why.facts import Facts
from charter_hook.why.subjects import Span

_WIDTH, _MARGIN = 100, 12
_LONGEST_EVIDENCE = 72  # characters of a charter's line
_CAPTIONS = {"bounds": "Entry", "status": "Status", "link": "Link"}
_QUOTED = {"whole": "which a quote holds", "part": "which a quote holds in part", "none": "which no quote holds"}
_WHERE_TO_PASTE = {
    "discover:": f"add to {FILE_NAME}",
    "charters:": f"add to {FILE_NAME}",
    "- path:": f"add at the top of `charters` in {FILE_NAME}",
    "corrections:": f"add under this charter's `path` in {FILE_NAME}",
}


def as_text(facts: Facts) -> str:
    return "\n".join(_entry(facts) if facts["id"] else _stray_line(facts))


def _row(caption: str, *texts: str) -> Iterator[str]:
    lines = (
        line for text in texts for line in wrap(text, _WIDTH - _MARGIN, break_long_words=False, break_on_hyphens=False)
    )
    for number, line in enumerate(lines):
        yield f"{'' if number else caption:{_MARGIN}}{line}"


def _brief(text: str) -> str:
    return text if len(text) <= _LONGEST_EVIDENCE else f"{text[: _LONGEST_EVIDENCE - 3]}..."


def _lines(first: int, last: int) -> str:
    return f"{first}-{last}" if last > first else str(first)


def _evidence(place: Facts, home: str) -> str:
    where = place["line"] if place["source"] == home else f"{place['source']}:{place['line']}"
    return f"{'':{_MARGIN}}  {one_line(str(where))} | {_brief(place['text'])}".rstrip()


def _reading(facts: Facts, home: str) -> Iterator[str]:
    """Format the reasons why an entry was read as it was. A line of the charter that supports several is shown once."""
    for _, sharing in groupby(facts["reasons"], key=lambda reason: (reason["source"], reason["line"])):
        for reason in (reasons := list(sharing)):
            yield from _row(_CAPTIONS[reason["aspect"]], reason["rule"])
        yield _evidence(reasons[0], home)
    for notice in facts["notices"]:
        where = f"line {notice['line']}" if notice["source"] == home else f"{notice['source']}:{notice['line']}"
        yield from _row("Notice", f"{where}: {notice['message']}")


def _entry(facts: Facts) -> Iterator[str]:
    status = "ignored" if facts["ignored"] else f"{facts['status']}{' (status in doubt)' if facts['doubtful'] else ''}"
    yield one_line(f"=== {facts['id']}: {status} ({facts['source']}:{_lines(facts['line'], facts['end'])})")
    yield from _row("Title", _brief(facts["title"]))
    if asked := facts["asked_line"]:
        holding = [f for f in facts.get("fields", ()) if Span(f["line"], f["end"]).holds(asked["line"])]
        parts = "; ".join(f"{_field(field)}, {_QUOTED[field['quoted']]}" for field in holding)
        yield from _row("This line", f"is in {parts}" if parts else "is in this entry")
        yield _evidence(asked, facts["source"])
    yield from _reading(facts, facts["source"])
    if not facts["ignored"]:
        yield from _delivery(facts)
    if correction := facts["correction"]:
        yield from _row("Corrected", f"at {FILE_NAME}:{correction['line']}, which has the last word")
    else:
        yield from _remedy(facts["to_correct"], "To confirm it" if facts["doubtful"] else "For example")


def _field(field: Facts) -> str:
    kind = "" if field["kind"] in ("body", "other", field["label"].casefold()) else f", as {field['kind']}"
    return f"{_brief(field['label']) or 'text'} ({_lines(field['line'], field['end'])}{kind})"


def _fields(fields: Iterable[Facts], *extents: str) -> list[str]:
    return [f"{'part of ' * (f['quoted'] == 'part')}{_field(f)}" for f in fields if f["quoted"] in extents]


def _delivery(facts: Facts) -> Iterator[str]:
    for key, verb in (("reversed_by", "reversed by"), ("narrowed_by", "narrowed by"), ("restore", "limited in")):
        if found := facts["review"][key]:
            yield from _row("Reviewer", f"says that it is {verb} {some(found)}")
    if facts["status"] == "superseded":
        heirs = some(facts["successors"])
        instead = f"; a file that cites it or that it governs gets {heirs}" if heirs else ""
        yield from _row("Agents", f"never get its rule{instead}", *(route["how"] for route in facts["routes"]))
        return
    ranker = "the offline ranker" if facts["ranked_by"] == OFFLINE else facts["ranked_by"]
    yield from _row(
        "Rank", f"by {ranker}: {facts['why']}" if facts["rank"] and facts["why"] != "pinned" else facts["why"]
    )
    yield from _row("In a quote", some(_fields(facts["fields"], "whole", "part")) or "only its title")
    yield from _row("Left out", some(_fields(facts["fields"], "none", "part")) or "nothing")
    routes = facts["routes"]
    yield from _row("Agents", *(f"{route['route']}: {route['how']}" for route in routes))
    if not any(route["sure"] for route in routes):
        is_named = any(route["route"] in ("summary", "titles") for route in routes)
        lack = "Nothing but its title is sure to reach them." if is_named else "Nothing of it is sure to reach them."
        means = " To change that, `pin` it, give it paths under `governs`, or cite it in code."
        yield from _row("", lack + means * (facts["status"] == "accepted"))


def _remedy(settings: str, purpose: str) -> Iterator[str]:
    places = (place for start, place in _WHERE_TO_PASTE.items() if settings.lstrip().startswith(start))
    where = next(places, f"add under this charter's `corrections` in {FILE_NAME}")
    yield from _row(
        "Misread?",
        "A correction sets `status` (accepted, rejected, proposed or superseded),",
        "`superseded_by: [ID]`, `amended_by: [ID]` or `ignore: true`.",
        f"{purpose}, {where}, and run `charter-hook run`:",
    )
    yield f"\n{settings}"


def _stray_line(facts: Facts) -> Iterator[str]:
    asked = facts["asked_line"]
    yield one_line(f"=== {asked['source']}:{asked['line']}: in no entry")
    sides = " and ".join(f"{side} {facts[side]}" for side in ("after", "before") if facts[side])
    yield from _row("This line", f"stands {sides}" if sides else "is in a file that holds no entry")
    yield _evidence(asked, asked["source"])
    yield from _reading(facts, asked["source"])
    if asked["text"]:
        yield from _row("Agents", "never get it: only entries are quoted, listed or looked up")
        yield from _row(
            "Misread?",
            "If it is a decision, give it an id as the others have, or say what an entry looks like in "
            f"{FILE_NAME}, as in `entries: [h2, bullet]`. If it limits one, move it into that entry.",
        )
