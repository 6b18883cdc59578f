"""Hold one decision that a lookup found, with the reason, and format it for an agent or a person."""

from __future__ import annotations

import marshal
from functools import cached_property

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence
    from typing import Any

DECLARED, CITED, MENTIONED, SIMILAR = "declared", "cited", "mentioned", "similar"
LISTED = "listed"  # picked by id or rank, and not matched to a query
IN_TEXT, IN_RULE = 0, 1  # where an entry mentions a path
SHORT_RULE = 2_000  # characters; a longer rule also gets an excerpt, to spare the agent's context

_STATUS_LABELS = {"proposed": "proposal, not decided", "rejected": "rejected option"}
_REASONS = {
    DECLARED: "declared for this path",
    CITED: "cited in this file",
    MENTIONED: "this path is mentioned in it",
    SIMILAR: "",
    LISTED: "",
}
_JSON_KEYS = ("id", "source", "line", "reason", "charter", "title", "status", "doubtful", "text", "in_summary")


class Match:
    def __init__(self, card: dict[str, Any], reason: str, *, replaces: str = "", amends: str = "") -> None:
        self.card = card
        self.charter: str = card["charter"]
        self.id: str = card["id"]
        self.title: str = card["title"]
        self.status: str = card["status"]
        self.doubtful: bool = card["doubtful"]  # its text and heading say so too
        self.source: str = card["source"]
        self.line: int = card["line"]
        self.text: str = card["text"]  # the whole rule, as the summary would quote it
        self.part: str = card["part"]  # the opening of a long rule, for an audit
        self.is_long = bool(card["outline"]) and len(self.text) > SHORT_RULE  # so it may be given by its clauses
        self.cited_at: Sequence[tuple[str, int, int]] = ()  # each text that cites it, and where the id starts and ends
        self.asked: Sequence[dict[int, float]] = ()  # the weighted terms of the new text, the file and the request
        self.heading: str = card["heading"]  # its line in a list of titles
        self.in_summary: bool = card["in_summary"]  # the stored summary already quotes it whole
        self.reason = reason
        self.replaces, self.amends = replaces, amends  # the id of the older entry that led here, if one did
        self.is_distant = False  # that older entry did not match either, but leads back to one that did
        self.goes_with = ""  # the id of the decision on whose subject this option was rejected
        self.is_best = False  # no entry shares more with the query
        self.cited_nearby = False
        self.for_file = True  # False if the query was only words

    @cached_property
    def outline(self) -> dict[str, Any]:
        """Unpack the rule's clauses: see `outline_of`."""
        return marshal.loads(self.card["outline"]) if self.card["outline"] else {}

    def as_json(self) -> dict[str, object]:
        led_by = {key: getattr(self, key) or None for key in ("replaces", "amends", "goes_with")}
        return {key: getattr(self, key) for key in _JSON_KEYS} | led_by


def render(match: Match) -> str:
    """Format a rule as a Markdown list item, under a label such as `[cited in this file; DECISIONS.md:7]`."""
    return f"[{_labels(match)}]\n{match.text}"


def render_part(match: Match, show: str, lines: set[int], given: Collection[int] = ()) -> str:
    """Format these lines of a long rule. `show` is the command that prints the whole entry.

    The reader already has the lines in `given`, so the title then takes the place of the rule's first line.
    """
    text, is_complete = excerpt(match, lines), len(lines.union(given)) > match.text.count("\n")
    if given:
        text = "\n".join([match.heading, *text.split("\n")[1:]])
    if is_complete:
        return f"[{_labels(match)}; the parts that you lacked]\n{text}" if given else render(match)
    rest = of_the_rest(match, lines.union(given))
    return f"[{_labels(match)}; {'another' if given else 'only a'} part, and {rest}: `{show}`]\n{text}"


def of_the_rest(match: Match, lines: set[int]) -> str:
    """Warn a reader who has only these lines of a rule."""
    return "the rest binds too" if lines.issuperset(match.outline["exceptions"]) else "more exceptions are in the rest"


def excerpt(match: Match, wanted: Collection[int]) -> str:
    """Quote these lines of a rule, with "[…]" for each gap."""
    lines = enumerate(match.text.split("\n"))
    return "\n".join(line if at in wanted else "  […]" for at, line in lines if at in wanted or at - 1 in wanted)


def _labels(match: Match) -> str:
    inferred = "possibly relevant" if match.reason in (MENTIONED, SIMILAR) else ""
    labels = (_STATUS_LABELS.get(match.status), inferred, _why(match), f"{inert(match.source)}:{match.line}")
    return "; ".join(filter(None, labels))


def _why(match: Match) -> str:
    if match.goes_with:
        return f"on the subject of {inert(match.goes_with)}"
    reason = "asked for by id" if match.reason == CITED and not match.for_file else _REASONS[match.reason]
    if older := match.replaces or match.amends:
        is_said = reason and not match.is_distant
        return f"{'replaces' if match.replaces else 'amends'} {inert(older)}" + (f" ({reason})" if is_said else "")
    return "cited by files beside this one" if match.reason == SIMILAR and match.cited_nearby else reason


def inert(name: str) -> str:
    """Escape a path or an id for an agent's context. Some agents would load the file that follows a bare @."""
    return " ".join(name.split()).replace("@", "\\@").replace("<", "\\<")
