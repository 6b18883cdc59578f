"""Do `mode: update`: regenerate the summaries on the tip of the branch, and push one commit."""

from __future__ import annotations

import shutil
from dataclasses import replace

from charter_hook.errors import Exit
from charter_hook.files import as_text
from charter_hook.github.check_report import Findings, Outcome
from charter_hook.github.checkout import head_of
from charter_hook.github.clone import Clone, Refused
from charter_hook.github.inputs import UPDATE, Secrets, Trigger
from charter_hook.github.subcommands import RunResult, Tool
from charter_hook.job import Errors, open_jobs
from charter_hook.ranking.lock import parse_lock
from charter_hook.repo.discovery import all_charters
from charter_hook.repo.workspace import Workspace
from charter_hook.run.save import Saver
from charter_hook.terminal import say

ATTEMPTS = 5
_STALE_ONCE_MERGED = (
    "The branch is fresh, but its merge with the base branch is not. Merge the base branch into it, or let a run "
    "on the base branch update the summary afterwards."
)
_STALE_IN_THE_QUEUE = "A merge queue takes no commit. The run on the base branch updates the summary after the merge."


def update(checkout: Workspace, tool: Tool, event: Trigger, secrets: Secrets, scratch: str) -> Outcome:
    found = tool.check(checkout.root)
    if event.is_queued and found.stale and not (found.errors or found.unsettled):
        return Outcome(replace(found, code=Exit.OK), checkout.root, notes=[_STALE_IN_THE_QUEUE])
    try:
        if event.obstacle:
            raise Refused(event.obstacle)
        if not tool.has_work(found) and _is_untouched(checkout, event):
            return Outcome(found, checkout.root, UPDATE)
        if not shutil.which("git"):
            raise Refused("the runner has no git")
        clone = Clone(scratch, event, secrets)
        outcome = _update_branch(clone, tool, event)
    except Refused as refusal:
        note = f"`update` only checked, because {refusal.cause}. {refusal.remedy}".strip()
        return Outcome(found, checkout.root, notes=[note])
    if event.number and found.stale and outcome.found.fresh and not outcome.commit and clone.tip == event.head:
        outcome.notes.append(_STALE_ONCE_MERGED)
    return outcome


def _is_untouched(checkout: Workspace, event: Trigger) -> bool:
    """Tell whether the checkout is still the event's commit, with no changes by an earlier step."""
    if not (git := checkout.git):
        return False
    return head_of(checkout) in (event.sha, event.head) and not git.names("status", "--porcelain")


def _update_branch(clone: Clone, tool: Tool, event: Trigger) -> Outcome:
    paid: dict[str, str] = {}  # by its path, each lock that a model was asked for
    for attempt in range(ATTEMPTS):
        if attempt:
            say(f"{event.branch} has moved. Starting again from its new tip.")
        clone.check_out_tip()
        if not tool.has_work(found := tool.check(clone.root)):
            return Outcome(found, clone.root, UPDATE)
        if event.follows_a_push and clone.is_ours(event.head):
            raise Refused("its own commit started this run, and another could start a loop")
        if not clone.push(clone.tip, "--dry-run"):  # a token that can't push fails before a model is paid
            continue
        workspace = Workspace(start=clone.root)
        _carry_over(paid, workspace)
        written = tool.run(workspace)
        locks = (charter["lock"] for charter in written.charters if charter["calls"])
        paid |= {path: as_text(workspace.tree.read(path)) or "" for path in locks}
        commit, files = clone.commit(written.files)
        if not commit or clone.push(commit):
            notes = [f"{each['path']}: {each['failure']}" for each in written.charters if each["failure"]]
            return Outcome(_with_errors(tool.check(clone.root), written), clone.root, UPDATE, commit, files, notes)
    raise Refused(f"the branch moved {ATTEMPTS} times while it worked", "Run the workflow again.")


def _carry_over(paid: dict[str, str], workspace: Workspace) -> None:
    """Copy the models' ranking from an earlier attempt into the new tip's locks, for unchanged entries."""
    targets = [target for target in all_charters(workspace) if target.lock in paid] if paid else []
    for job in open_jobs(workspace, targets, Errors()):
        ours = parse_lock(paid[job.target.lock], job.target.lock, job.hashes)[0]
        rows = {id_: row for id_, row in ours.rows.items() if not row.pending and row.hash == job.hashes.get(id_)}
        if rows and job.placed.pending:
            Saver(workspace).save(job.target.lock, ours._replace(rows={**job.lock.rows, **rows}).dump())


def _with_errors(found: Findings, written: RunResult) -> Findings:
    errors = list({str(error): error for error in (*written.errors, *found.errors)}.values())
    return replace(found, errors=errors, code=Exit.ERROR if errors else found.code)
