"""What an audit found, as text and as JSON. Every word about a decision is the charter's own."""

from __future__ import annotations

from collections.abc import Iterator

from charter_hook.audit.audit import Inquiry
from charter_hook.audit.prompt import Finding
from charter_hook.charter.model import Status
from charter_hook.lookup.match import LISTED, Match
from charter_hook.terminal import counted, some

_SHOWN_LINE = 200  # characters of a line of code


def audit_json(inquiry: Inquiry, model: str | None, calls: int) -> dict[str, object]:
    return {
        "findings": [
            {
                "decision": finding.decision.as_json(),
                "path": finding.path,
                "line": finding.number,
                "removed": finding.line.sign == "-",
                "code": finding.line.text,
            }
            for finding in inquiry.findings
        ],
        "amended": [
            {"decision": {**amendment.entry.as_json(), "charter": amendment.charter}, "how": amendment.how}
            for amendment in inquiry.amendments
        ],
        "left_out": [{"path": path, "why": why} for path, why in inquiry.left_out.items()],
        "unaudited": sorted(inquiry.unaudited),
        "to_check": [{"decision": match.as_json(), "paths": paths} for match, paths in inquiry.to_check()],
        "model": model,
        "calls": calls,
        "characters": sum(len(request.text) for request in inquiry.requests),
        "dropped": inquiry.dropped,
        "errors": [error.as_json() for error in (*inquiry.lookup.errors, *inquiry.failures)],
    }


def audit_sections(inquiry: Inquiry) -> Iterator[str]:
    by_decision: dict[tuple[str, str], list[Finding]] = {}
    for finding in inquiry.findings:
        by_decision.setdefault((finding.decision.charter, finding.decision.id), []).append(finding)
    for findings in by_decision.values():
        decision = findings[0].decision
        verb = "adopt the rejected option" if decision.status == Status.REJECTED else "break"
        yield "\n".join([f"=== This seems to {verb} {decision.id}", *map(_place, findings)])
        # What the change adopts may be an alternative that the entry turned down, and a rule is quoted without those.
        whole = (
            ""
            if decision.part
            else f"\nThe whole entry: `{inquiry.lookup.show_command(decision.charter, [decision.id])}`"
        )
        yield _quoted(inquiry, decision) + whole
    for match, paths in inquiry.to_check():
        yield f"=== Check by hand: {some(paths)}\n{_quoted(inquiry, match)}"
    if inquiry.amendments:
        changes = (f"- {each.entry.id} ({each.how}): {each.entry.title}" for each in inquiry.amendments)
        yield "\n".join(["The change itself alters these decisions, so it was not held to them:", *changes])
    if inquiry.left_out:
        reasons = {
            why: [path for path, own in inquiry.left_out.items() if own == why] for why in inquiry.left_out.values()
        }
        yield "\n".join(f"Left out ({why}): {some(paths)}" for why, paths in reasons.items())


def conclusion(inquiry: Inquiry, model: str | None, calls: int) -> str:
    """It says that nothing was found only of files that a model has read."""
    if not inquiry.files:
        return "The change has no file to audit."
    audited = len(inquiry.files) - len(inquiry.unaudited)
    missed = f"Not audited: {some(sorted(inquiry.unaudited))}." if inquiry.unaudited else ""
    found = counted(len(inquiry.findings), "finding")
    if inquiry.lookup.index.unreadable or inquiry.lookup.index.mistakes:
        missed = f"{missed} Not every charter could be read.".strip()
    if missed:
        return f"The audit is incomplete, with {found} so far. {missed}" if audited or inquiry.findings else missed
    dropped = f" Dropped {counted(inquiry.dropped, 'answer')} that named no binding entry or changed line."
    cost = counted(calls, "call") if calls else "kept answers"
    return f"{model} audited {counted(audited, 'file')} ({cost}): {found}.{dropped if inquiry.dropped else ''}"


def _place(finding: Finding) -> str:
    removed = " (removed)" if finding.line.sign == "-" else ""
    return f"{finding.path}:{finding.number}{removed}: {finding.line.text.strip()[:_SHOWN_LINE]}"


def _quoted(inquiry: Inquiry, match: Match) -> str:
    return inquiry.lookup.in_brief(Match(match.card, LISTED))  # how the search came upon it is no longer of interest
