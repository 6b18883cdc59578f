"""Report what `run` did to each charter, as text and as JSON."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import NamedTuple

from charter_hook import terminal
from charter_hook.charter.model import Charter, Notice
from charter_hook.charter.parts.own_status import usual_proposal_word
from charter_hook.job import Job
from charter_hook.models.team import Team
from charter_hook.ranking.lock import NO_REVIEWER, OFFLINE
from charter_hook.ranking.result import Ranked
from charter_hook.repo.git import find_git
from charter_hook.run.committed_log import CommittedLog
from charter_hook.summary.frame import ids_in
from charter_hook.summary.pack import Summary
from charter_hook.terminal import command, counted, one_line, operand, some, warn

_MOST_IN_A_COMMIT = 10  # notices; more would push the rest of its output off the screen
_NO_MODEL = (
    "No model ranked this: the offline ranker did, and it picks less well. Set ANTHROPIC_API_KEY (and "
    "GEMINI_API_KEY for the review), or name one with --ranker, then run `charter-hook run`."
)


class Report(NamedTuple):
    job: Job
    ranked: Ranked
    summary: Summary

    @property
    def changes_summary(self) -> bool:
        return self.summary.text != self.job.stored_summary

    @property
    def changes_lock(self) -> bool:
        return self.ranked.lock.dump() != self.job.stored_lock

    def moves(self) -> tuple[list[str], list[str]]:
        """Return the ids that came into the summary, and those that left it."""
        if self.job.stored_summary is None:
            return [], []
        before, after = (
            dict.fromkeys(ids_in(self.job.stored_summary)),
            dict.fromkeys(ids_in(self.summary.text)),
        )
        return [id_ for id_ in after if id_ not in before], [id_ for id_ in before if id_ not in self.summary.lines]

    def _shown(self) -> Counter[str | None]:
        return Counter(self.summary.shown(entry.id) for entry in self.job.charter.entries)

    def lines(self, *, dry_run: bool = False) -> Iterator[str]:
        lock, usage, shown, path = self.ranked.lock, self.ranked.usage, self._shown(), self.job.target.summary
        path = one_line(path)
        verb = "Would write" if dry_run else "Wrote"
        if self.changes_summary:
            lead = f"{verb} {path}"
        else:
            lead = f"{path} is current ({verb.lower()} its lock)" if self.changes_lock else f"{path} is current"
        who = "ranked offline" if lock.ranker == OFFLINE else f"ranked by {lock.ranker}"
        if lock.reviewer != NO_REVIEWER:
            who += f", reviewed by {lock.reviewer}"
        if lock.pending and lock.ranker != OFFLINE:
            who += f", {len(lock.pending):,} pending"
        calls = counted(usage.calls, "model call") if usage.calls else "no model calls"
        if tokens := usage.input_tokens + usage.output_tokens:
            calls += f", {tokens:,} tokens"
        yield (
            f"{lead}: {counted(shown.total(), 'entry')} read, {shown['quoted']} quoted, {shown['listed']} named, "
            f"{shown[None]:,} left out; {len(self.summary.text):,} of {self.summary.budget:,} characters; "
            f"{who}; {calls}."
        )
        if moves := [f"{way}: {some(ids)}." for way, ids in zip(("In", "Out"), self.moves(), strict=True) if ids]:
            yield "  " + " ".join(moves)

    def as_json(self) -> dict[str, object]:
        lock, shown, target = self.ranked.lock, self._shown(), self.job.target
        came_in, went_out = self.moves()
        return {
            "path": target.path,
            "summary": target.summary,
            "lock": target.lock,
            "changed": self.changes_summary or self.changes_lock,
            "read": shown.total(),
            "quoted": shown["quoted"],
            "named": shown["listed"],
            "left_out": shown[None],
            "characters": len(self.summary.text),
            "budget": self.summary.budget,
            "ranker": lock.ranker,
            "reviewer": lock.reviewer,
            "pending": lock.pending,
            **asdict(self.ranked.usage),
            "came_in": came_in,
            "went_out": went_out,
            "failure": str(self.ranked.failure) if self.ranked.failure else None,
            "notices": [notice._asdict() for notice in self.job.charter.notices],
        }


def advise_on_ranking(reports: list[Report], team: Team, *, dry_run: bool = False) -> None:
    """Say that a model would rank better than the offline ranker. This is said once in a clone."""
    unranked = any(report.changes_lock and report.ranked.lock.pending for report in reports)
    if unranked and not (team.ranker or team.chose_offline or terminal.quiet):
        cache = reports[0].job.workspace.cache
        if not cache.has("advised", "keys"):
            warn(_NO_MODEL)
            if not dry_run:
                cache.put("advised", "keys", True)


def _to_paste(verb: str, path: str, line: int = 0) -> str:
    """Build a command for a path from the root, to paste in the user's own folder. Git runs a hook at the root."""
    if git := find_git(os.curdir):
        here = os.environ.get("GIT_PREFIX") or os.path.relpath(os.getcwd(), git.root)
        path = os.path.relpath(path, here).replace(os.sep, "/")
    return command(["charter-hook", verb, operand(f"{path}:{line}" if line else path)])


def notices_in_brief(charter: Charter) -> Iterator[str]:
    if charter.notices:
        counts = Counter(notice.kind.replace("unread text", "unread passage") for notice in charter.notices)
        found = ", ".join(counted(number, kind) for kind, number in counts.items())
        yield f"{one_line(charter.path)}: {found}. `{_to_paste('list', charter.path)}` shows where."
    yield from advice(charter)


def notices_in_full(notices: Sequence[Notice]) -> Iterator[str]:
    yield from (one_line(str(notice)) for notice in notices)
    if any("this charter's `corrections`" in notice.message for notice in notices):
        yield "If the settings have no `charters` yet, add `discover: true` with it, or other logs are dropped."
    if notices:
        why = _to_paste("why", notices[0].source, notices[0].line)
        yield f"To see how a line was read, and how to correct that: `{why}`"


def notices_added(job: Job, before: CommittedLog | None = None) -> Iterator[str]:
    """Word only the notices that this commit adds, so that each commit does not repeat the old ones."""
    added = (before or CommittedLog(job)).added_notices()
    yield from notices_in_full(added[:_MOST_IN_A_COMMIT])
    if rest := added[_MOST_IN_A_COMMIT:]:
        yield f"`{_to_paste('list', job.charter.path)}` shows {counted(len(rest), 'more notice')}."


def advice(charter: Charter) -> Iterator[str]:
    if word := usual_proposal_word(charter.entries):
        yield (
            f"{one_line(charter.path)}: most entries are '{word}', so they are listed as undecided. "
            f"If they are in force, put `statuses: {{{word}: accepted}}` in .charter-hook.yaml."
        )
