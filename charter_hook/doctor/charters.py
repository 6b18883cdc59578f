"""Check, for `doctor`, that the charters are found and readable, and that their summaries are current."""

from __future__ import annotations

from charter_hook.doctor.topic import Topic
from charter_hook.repo.discovery import Discovery
from charter_hook.repo.workspace import Workspace
from charter_hook.run.duplicate_logs import duplicate_logs
from charter_hook.run.freshness import Check, Freshness
from charter_hook.run.new_logs import lost_logs, newcomers
from charter_hook.terminal import counted, some, to_run

_MOST_LISTED = 3  # of each kind, so that many logs still fit a screen


def examine_charters(topic: Topic, workspace: Workspace) -> None:
    discovery = Discovery(workspace)
    repeated = duplicate_logs(workspace, discovery.targets)
    found = [target for target in discovery.targets if target.path not in repeated]
    targets = [target for target in found if not target.is_late]
    waiting = [t.path for t in found if t.is_late and any(newcomers(workspace, [t]))]
    check = Check(workspace, targets, lambda _: True, strict=False, fail_on_notices=False)
    passed_over = dict(
        sorted((discovery.passed_over | discovery.proposals() | repeated | check.errors.skipped).items())
    )
    topic.facts = {
        "found": [_as_json(verdict, check.entry_counts[verdict.path]) for verdict in check.verdicts],
        "waiting": waiting,
        "passed_over": [{"path": path, "why": why} for path, why in passed_over.items()],
    }
    topic.lines += _lines(check)
    if waiting:
        topic.lines.append(f"New, and not binding until `charter-hook run PATH`: {some(waiting, _MOST_LISTED)}")
    if passed_over:
        topic.lines.append(f"Passed over: {some(list(passed_over), _MOST_LISTED)} (--json says why)")

    for error in check.errors.raised:
        topic.add_error(error)
    if not (check.verdicts or check.errors.raised):
        remedy = "Name yours, as in `charter-hook init docs/LOG.md`, or start one with `charter-hook init --yes`."
        topic.problems.append(("No charter was found.", remedy))
    has_begun = any(workspace.tree.has(path) for target in targets for path in (target.summary, target.lock))
    renewal = to_run("charter-hook", "run" if has_begun or check.gone else "init")
    for verdict in (verdict for verdict in check.verdicts if verdict.problem):
        remedy = to_run("charter-hook", "inherit", "--update") if verdict.path in check.edited else renewal
        topic.problems.append((f"{verdict.path}: {verdict.problem}.", remedy))
    topic.problems += [(f"{path}: its charter is gone.", renewal) for path in check.gone]
    topic.problems += [(f"{copy.path}: charter-hook's block is out of date.", renewal) for copy in check.stale_copies]
    topic.problems += [*lost_logs(workspace), *check.lost_pins, *check.unshared]


def _lines(check: Check) -> list[str]:
    worst_first = sorted(check.verdicts, key=lambda verdict: (not verdict.problem, not verdict.notices))
    lines = []
    for verdict in worst_first[:_MOST_LISTED]:
        state = "summary not current" if verdict.problem else "summary current"
        lines.append(f"{verdict.path}: {counted(check.entry_counts[verdict.path], 'entry')}, {state}")
    if rest := worst_first[_MOST_LISTED:]:
        lines.append(f"and {len(rest):,} more, {sum(not verdict.problem for verdict in rest):,} of them current")
    if doubts := sum(len(verdict.notices) for verdict in check.verdicts):
        lines.append(f"{counted(doubts, 'doubt')} about the reading: `charter-hook check` shows where")
    return lines


def _as_json(verdict: Freshness, entries: int) -> dict[str, object]:
    return {
        "path": verdict.path,
        "summary": verdict.summary,
        "entries": entries,
        "fresh": not verdict.problem,
        "notices": [notice._asdict() for notice in verdict.notices],
    }
