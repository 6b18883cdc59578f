"""One decision that bears on a file, and how it is shown to an agent or a person."""

from __future__ import annotations

DECLARED, CITED, MENTIONED, SIMILAR = "declared", "cited", "mentioned", "similar"

_STATUS_LABELS = {"proposed": "proposal, not decided", "rejected": "rejected option"}
_REASONS = {
    DECLARED: "declared for this path",
    CITED: "cited in this file",
    MENTIONED: "mentioned: it names this path",
    SIMILAR: "possibly relevant: similar",
}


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


def render(match: Match) -> str:
    """The rule as a Markdown list item, under a line that says what it is and why it is offered."""
    labels = [_STATUS_LABELS.get(match.status), _REASONS[match.reason], f"{match.source}:{match.line}"]
    return f"[{'; '.join(filter(None, labels))}]\n{match.text}"
