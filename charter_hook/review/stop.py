"""Review a turn when the agent stops: send it back with a reason, or let it go and tell the person what is open."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from typing import NamedTuple

from charter_hook import terminal
from charter_hook.agents.agent import STOP_HOOK_SECONDS
from charter_hook.audit.audit import Audit
from charter_hook.audit.report import asides, place, quoted, verb
from charter_hook.audit.result import Item, Result, by_decision
from charter_hook.cache import Cache, checksum
from charter_hook.errors import CharterError
from charter_hook.models.caller import Caller, run_seconds, stopping_cleanly
from charter_hook.models.protocol import described
from charter_hook.repo.changes import ChangedFile
from charter_hook.repo.workspace import Workspace
from charter_hook.review.consent import agreed_team
from charter_hook.review.turn import OPENING, Turn
from charter_hook.review.written import written_in
from charter_hook.state import note_review
from charter_hook.terminal import counted, one_line, some

REVIEW_SECONDS = 60.0
MOST_RETURNS = 2  # times that the agent is sent back for one request
_SPARE_SECONDS = 10  # between our longest deadline and the agent's own time-out
_LONGEST_REASON = 8_000  # characters; Copilot cuts a hook's text at 10 KB
_MOST_PLACES = 5  # that are named for one decision
_MOST_REMARKS = 8
_WHAT_TO_DO = (
    "For each decision, do one of two things. Mend the code so that it keeps to the decision. Or leave it, and tell "
    "the user which decision it goes against and why that should not hold here: do so if their request can't be met "
    "within the decision, or the finding is mistaken. Do not add a waiver or edit the decision log unless the user "
    "asks you to."
)


class Outcome(NamedTuple):
    reason: str = ""  # for the agent, which is sent back
    notice: str = ""  # for the person


def review_turn(turn: Turn) -> Outcome:
    """Review the turn within the deadline. Whatever goes wrong, the agent may stop."""
    try:
        seconds = min(run_seconds(None, REVIEW_SECONDS), STOP_HOOK_SECONDS - _SPARE_SECONDS)
        if not (audit := _audit_within(turn, seconds)):
            return Outcome()
        outcome, summary = _decide(turn, audit), _summary(audit.result)
    except Exception as error:
        summary = f"not reviewed: {error.cause if isinstance(error, CharterError) else described(error)}"
        outcome = Outcome(notice=one_line(f"charter-hook: this turn was {summary}"))
    note_review(Cache(turn.git.directory), summary)
    return outcome


def _audit_within(turn: Turn, seconds: float) -> Audit | None:
    """Audit in a thread that we can walk away from. Git, the disk and masking have no time-out of their own."""
    caller, done = Caller(seconds), list[Audit | Exception | None]()

    def work() -> None:
        try:
            done.append(_audit(turn, caller))
        except Exception as error:
            done.append(error)

    terminal.quiet = True
    with stopping_cleanly():
        (thread := threading.Thread(target=work, daemon=True)).start()
        thread.join(seconds)
    if not done:
        raise CharterError(f"it took more than {seconds:g} seconds")
    if isinstance(audit := done[0], Exception):
        raise audit
    return audit


def _audit(turn: Turn, caller: Caller) -> Audit | None:
    """Audit what the agent wrote. Return None if it wrote nothing, or this branch has no charter."""
    with written_in(turn) as change:
        if not (change.files or change.too_large):
            return None
        workspace = Workspace(git=turn.git)
        team = agreed_team(turn.git, workspace.settings)
        audit = Audit(workspace, change, team.ranker)
        if not (audit.rules.now.entries or audit.rules.errors or audit.result.amended):
            return None
        if audit.files and not team.ranker:
            raise CharterError("models are turned off" if team.chose_offline else "no model is set")
        audit.run(caller)
        return audit


def _decide(turn: Turn, audit: Audit) -> Outcome:
    """Send the agent back with the findings that are new, if it may still be sent back.

    A finding is not new if the agent was sent back for that decision in that file, and the line was there by then. So a
    model that points at the next line of the same breach causes no second return.
    """
    earlier, files = turn.returns(), {file.path: file for file in audit.files}
    known = {mark for marks in earlier for mark in marks}
    new = [each for each in audit.result.findings if _mark(each, _line_of(each, files[each["path"]])) not in known]
    one_for_each_file = {_mark(each, ""): each for each in new}.values()
    marks = {_mark(each, line.text) for each in one_for_each_file for line in files[each["path"]].changed}
    if new and len(earlier) < MOST_RETURNS and turn.claim_return(len(earlier), sorted(marks)):
        return Outcome(reason="\n\n".join([OPENING, *_breaches(new), _WHAT_TO_DO]))
    return Outcome(notice=_notice(audit.result))


def _line_of(finding: Item, file: ChangedFile) -> str:
    """Return the text of a finding's line as it was written. The finding itself has it masked."""
    place = finding["removed"], finding["line"]
    return next(line.text for line in file.changed if (line.sign == "-", line.number) == place)


def _mark(finding: Item, text: str) -> str:
    return checksum(finding["decision"]["charter"], finding["decision"]["id"], finding["path"], *text.split())


def _breaches(findings: list[Item]) -> Iterator[str]:
    """Word each decision with its lines. One that no longer fits is named with the command that shows it, never cut."""
    room = _LONGEST_REASON
    for group in by_decision(findings):
        decision = group[0]["decision"]
        head = one_line(f"This seems to {verb(decision)} {decision['id']}:")
        places = [
            *map(place, group[:_MOST_PLACES]),
            *([f"and {len(more)} more"] if (more := group[_MOST_PLACES:]) else []),
        ]
        if len(text := "\n".join([head, *places, quoted(decision)])) > room:
            text = one_line(f"{head} {_at(group[0])}. Read it with `{decision['show']}`")
        room -= len(text)
        yield text


def _at(finding: Item) -> str:
    return f"{finding['path']}:{finding['line']}"


def _notice(result: Result) -> str:
    """Tell the person what is still open, and of any waiver or altered decision, which the agent may have made."""
    remarks = []
    if result.errors:
        remarks.append(f"this turn was {_summary(result)}")
    for group in by_decision(result.findings):
        decision = group[0]["decision"]
        remarks.append(f"{some(list(map(_at, group)))} seems to {verb(decision)} {decision['id']}: {decision['title']}")
    ways_round = Result(
        waived=result.waived, lifted=result.lifted, bad_waivers=result.bad_waivers, amended=result.amended
    )
    remarks += asides(ways_round, one_line)
    if more := remarks[_MOST_REMARKS:]:
        remarks[_MOST_REMARKS:] = [f"and {len(more)} more. To see them: `charter-hook audit`"]
    return "\n".join(one_line(f"charter-hook: {remark}") for remark in remarks)


def _summary(result: Result) -> str:
    if result.errors:
        return f"not reviewed{' in full' if result.audited or result.findings else ''}: {result.failures[0].cause}"
    sent = f"{result.characters:,} characters sent"
    return f"{counted(len(result.audited), 'file')}, {sent}, {counted(len(result.findings), 'finding')}"
