"""One decision that bears on a file, and how it is shown to an agent or a person."""

from __future__ import annotations

DECLARED, CITED, MENTIONED, SIMILAR = "declared", "cited", "mentioned", "similar"

_STATUS_LABELS = {"proposed": "proposal, not decided", "rejected": "rejected option"}
_REASONS = {
    DECLARED: "declared for this path",
    CITED: "cited in this file",
    MENTIONED: "this path is mentioned in it",
    SIMILAR: "similar words",
}

IN_TEXT, IN_RULE = 0, 1  # where an entry mentions a path


class Match:
    def __init__(
        self,
        *,
        charter: str,
        id: str,
        title: str,
        status: str,
        source: str,
        line: int,
        text: str,
        in_summary: bool,
        reason: str,
        replaces: str = "",
        amends: str = "",
    ) -> None:
        self.charter, self.id, self.title, self.status = charter, id, title, status
        self.source, self.line, self.reason = source, line, reason
        self.text = text  # the whole rule, as the summary would quote it
        self.in_summary = in_summary  # the stored summary already quotes it whole
        self.replaces, self.amends = replaces, amends  # the id of the older entry that led here, if one did
        self.goes_with = ""  # the id of the decision on whose subject this option was rejected
        self.cited_nearby = False


def render(match: Match) -> str:
    """The rule as a Markdown list item, under a line that says what it is and why it is offered."""
    inferred = "possibly relevant" if match.reason in (MENTIONED, SIMILAR) else ""
    labels = (_STATUS_LABELS.get(match.status), inferred, _why(match), f"{_inert(match.source)}:{match.line}")
    return f"[{'; '.join(filter(None, labels))}]\n{match.text}"


def _why(match: Match) -> str:
    if match.goes_with:
        return f"on the subject of {_inert(match.goes_with)}"
    if older := match.replaces or match.amends:
        return f"{'replaces' if match.replaces else 'amends'} {_inert(older)} ({_REASONS[match.reason]})"
    return (
        "cited by files beside this one" if match.reason == SIMILAR and match.cited_nearby else _REASONS[match.reason]
    )


def _inert(name: str) -> str:
    """Some agents load the file that follows an @."""
    return " ".join(name.split()).replace("@", "\\@").replace("<", "\\<")
