"""`charter-hook run`: write the stale summaries."""

from __future__ import annotations

from charter_hook.arguments import add_models
from charter_hook.errors import CharterError, Exit
from charter_hook.run.lost_rules import deleted_charters, emptied_globs
from charter_hook.run.scope import Scope, add_scope
from charter_hook.terminal import one_line, say, say_json, warn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from charter_hook.run.committed_log import CommittedLog
    from charter_hook.run.report import Report


def add_arguments(parser: ArgumentParser) -> None:
    """Write the stale summaries.

    examples:
      charter-hook run                            every charter
      charter-hook run docs/DECISIONS.md --force  rank one charter again
      charter-hook run --dry-run --budget 6000    preview a larger summary
      charter-hook run --ranker anthropic:claude-sonnet-5-6 --reviewer none
    """
    add_scope(parser)
    add_models(parser)
    parser.add_argument("--strict", action="store_true", help="fail, and write nothing, if a model fails")
    parser.add_argument("--force", action="store_true", help="rank again, even if no entry changed")
    parser.add_argument(
        "--dry-run", action="store_true", help="print the summary and who would get what; change nothing"
    )
    parser.add_argument("--budget", type=int, metavar="N", help="with --dry-run: the characters to try")


def main(arguments: Namespace) -> Exit:
    if arguments.budget is not None and not arguments.dry_run:
        remedy = "Add --dry-run to try it, or set `budget` in .charter-hook.yaml so that `check` knows it too."
        raise CharterError("--budget only previews", remedy)
    scope = Scope(arguments)
    for line in emptied_globs(scope.workspace, scope.staged):
        warn(line)
    if scope.is_empty:  # most commits end here, before anything slow is imported
        if arguments.json:
            say_json({"charters": [], "removed": [], "copies": [], "errors": []})
        return Exit.OK
    return _refresh(scope, arguments)


def _refresh(scope: Scope, arguments: Namespace) -> Exit:
    from charter_hook import display
    from charter_hook.job import NO_CHARTERS
    from charter_hook.run.committed_log import CommittedLog
    from charter_hook.run.lock_policy import policy_for
    from charter_hook.run.refresh import Refresh
    from charter_hook.run.report import advice, advise_on_ranking, notices_added, notices_in_brief
    from charter_hook.run.save import Saver

    policy = policy_for(scope.workspace, arguments, force=arguments.force, strict=arguments.strict)
    saver = Saver(scope.workspace)
    if scope.workspace.staged and (git := scope.workspace.git):
        from charter_hook.run.save_to_commit import hook_saver

        saver = hook_saver(scope.workspace, git, quiet=arguments.json)
    refresh = Refresh(scope.workspace, scope.targets, saver, scope.covers, budget=arguments.budget)
    reports = refresh.preview(policy) if arguments.dry_run else refresh.write(policy)
    names = {(entry.id, entry.title) for report in reports for entry in report.job.charter.entries}
    told = set(names)
    for report in reports:
        before, charter = CommittedLog(report.job), report.job.charter
        if not arguments.json:
            _tell(report, before, names, arguments)
        told.update((entry.id, entry.title) for entry in (before.entries if arguments.staged else ()))
        for line in (
            (*notices_added(report.job, before), *advice(charter)) if arguments.staged else notices_in_brief(charter)
        ):
            display.line((line, display.Tone.CAUTION), stderr=True)
    if arguments.staged and not refresh.errors.raised:
        for line in deleted_charters(scope.workspace, told, scope.covers):
            display.line((line, display.Tone.CAUTION), stderr=True)
    if arguments.json:
        charters = [r.as_json() | ({"text": r.summary.text} if arguments.dry_run else {}) for r in reports]
        files = {"removed": refresh.removed, "copies": refresh.copied}
        say_json({"charters": charters, **files, "errors": refresh.errors.as_json()})
    elif not arguments.quiet:
        for path in map(one_line, refresh.removed):
            say(f"{'Would remove' if arguments.dry_run else 'Removed'} {path}: its charter is gone.")
        if copies := ", ".join(map(one_line, refresh.copied)):
            say(f"{'Would update' if arguments.dry_run else 'Updated'} charter-hook's block in {copies}.")
    advise_on_ranking(reports, policy.team, dry_run=arguments.dry_run)
    if not (reports or refresh.removed or refresh.errors.raised or arguments.staged):
        warn(NO_CHARTERS)
    may_commit = saver.finish()
    refresh.warm()
    return Exit.ERROR if refresh.errors.raised else Exit.OK if may_commit else Exit.STALE


def _tell(report: Report, before: CommittedLog, names: set[tuple[str, str]], arguments: Namespace) -> None:
    from charter_hook.display import Tone, line

    if arguments.dry_run:
        say(report.summary.text)
    if arguments.quiet:
        return
    lead, colon, rest = "\n".join(report.lines(dry_run=arguments.dry_run)).partition(": ")
    line((lead, Tone.GOOD if report.changes_summary else Tone.STRONG), colon, rest)
    if arguments.staged:
        from charter_hook.run.changed_entries import ChangedEntries

        changed = ChangedEntries(report.job, before, names)
        for text in changed.lines(changed.changes, report.summary):
            say(text)
