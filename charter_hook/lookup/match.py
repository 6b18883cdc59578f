"""Hold one decision that a lookup found, with the reason, and format it for an agent or a person."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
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
        self.part: str = card["part"]  # of a long rule, if any passage of it is short enough
        self.lacks_exceptions: bool = card["lacks_exceptions"]  # the excerpt leaves some out
        self.heading: str = card["heading"]  # its line in a list of titles
        self.in_summary: bool = card["in_summary"]  # the stored summary already quotes it whole
        self.reason = reason
        self.replaces, self.amends = replaces, amends  # the id of the older entry that led here, if one did
        self.goes_with = ""  # the id of the decision on whose subject this option was rejected
        self.cited_nearby = False
        self.for_file = True  # False if the query was only words

    def as_json(self) -> dict[str, object]:
        led_by = {key: getattr(self, key) or None for key in ("replaces", "amends", "goes_with")}
        return {key: getattr(self, key) for key in _JSON_KEYS} | led_by


def render(match: Match) -> str:
    """Format a rule as a Markdown list item, under a label such as `[cited in this file; DECISIONS.md:7]`."""
    return f"[{_labels(match)}]\n{match.text}"


def render_part(match: Match, show: str) -> str:
    """Format the excerpt of a long rule. Its label names `show`, the command that prints the whole entry."""
    rest = "more exceptions are in the rest" if match.lacks_exceptions else "the rest binds too"
    return f"[{_labels(match)}; only a part, and {rest}: `{show}`]\n{match.part}"


def _labels(match: Match) -> str:
    inferred = "possibly relevant" if match.reason in (MENTIONED, SIMILAR) else ""
    labels = (_STATUS_LABELS.get(match.status), inferred, _why(match), f"{inert(match.source)}:{match.line}")
    return "; ".join(filter(None, labels))


def _why(match: Match) -> str:
    if match.goes_with:
        return f"on the subject of {inert(match.goes_with)}"
    reason = "asked for by id" if match.reason == CITED and not match.for_file else _REASONS[match.reason]
    if older := match.replaces or match.amends:
        return f"{'replaces' if match.replaces else 'amends'} {inert(older)}" + (f" ({reason})" if reason else "")
    return "cited by files beside this one" if match.reason == SIMILAR and match.cited_nearby else reason


def inert(name: str) -> str:
    """Escape a path or an id for an agent's context. Some agents would load the file that follows a bare @."""
    return " ".join(name.split()).replace("@", "\\@").replace("<", "\\<")
