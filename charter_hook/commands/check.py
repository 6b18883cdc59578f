"""`charter-hook check`: says whether the summaries are fresh. It changes nothing, and needs no key."""

from __future__ import annotations

from charter_hook.commands.scope import Scope
from charter_hook.errors import Exit
from charter_hook.terminal import counted, say, say_json, some, warn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace


def main(arguments: Namespace) -> Exit:
    scope = Scope(arguments)
    if scope.is_empty:
        if arguments.json:
            say_json({"charters": [], "orphans": [], "copies": [], "errors": []})
        return Exit.OK

    from charter_hook.discovery import generated_stem
    from charter_hook.errors import CharterError
    from charter_hook.freshness import difference, judge
    from charter_hook.job import NO_CHARTERS, Errors, open_jobs, orphans
    from charter_hook.models.choosing import named
    from charter_hook.wiring.choosing import lost_routes
    from charter_hook.wiring.copies import Copies
    from charter_hook.wiring.view import View

    workspace, errors, verdicts = scope.workspace, Errors(), []
    for job in open_jobs(workspace, scope.targets, errors):
        try:
            verdicts.append(judge(job))
        except CharterError as error:
            errors.add(error)
    gone = [path for path in orphans(workspace) if scope.covers(generated_stem(path))]
    wants_models = arguments.strict and named("ranker", None, workspace.settings) != "offline"
    pending = [verdict for verdict in verdicts if wants_models and verdict.pending]
    copies = [copy for copy in Copies(workspace, {}).stale(errors.add) if copy.counts]
    stale = bool(gone or copies) or any(verdict.problem for verdict in verdicts)
    if arguments.json:
        charters = [{**vars(verdict), "fresh": not verdict.problem} for verdict in verdicts]
        say_json(
            {"charters": charters, "orphans": gone, "copies": [c.path for c in copies], "errors": errors.as_json()}
        )
    else:
        for verdict in verdicts:
            say(f"{verdict.path}: {verdict.problem}." if verdict.problem else f"{verdict.summary} is current.")
            if verdict.diff:
                say(verdict.diff)
        for path in gone:
            say(f"{path}: its charter is gone.")
        for copy in copies:
            say(f"{copy.path}: charter-hook's block differs from the summaries.")
            say(difference(copy.path, copy.old.body, copy.new.body))
        for verdict in pending:
            unranked = counted(len(verdict.pending), "entry")
            say(f"{verdict.path}: no model has ranked {unranked}: {some(verdict.pending)}.")
        if stale or pending:
            say(f"Run `charter-hook run`{' with a model' * bool(pending)}, and commit what it writes.")
    for line in lost_routes(View(workspace)):
        warn(line)
    if not (verdicts or gone or errors.raised or arguments.staged):
        warn(NO_CHARTERS)
    return Exit.ERROR if errors.raised else Exit.STALE if stale or pending else Exit.OK
