"""`charter-hook audit`: the decisions that a change seems to break. It alone sends code to a model."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from charter_hook.audit.audit import Inquiry, workspace_for
from charter_hook.audit.report import audit_json, audit_sections, conclusion
from charter_hook.cache import Cache
from charter_hook.errors import CharterError, Exit
from charter_hook.models.answers import Answers
from charter_hook.models.caller import run_seconds, stopping_cleanly
from charter_hook.models.progress import showing_progress
from charter_hook.models.protocol import Model
from charter_hook.models.team import choose_team
from charter_hook.repo.changes import read_change, start_of
from charter_hook.terminal import counted, say, say_json, warn

_ANY_CONTEXT = 200_000  # tokens, for a dry run with no model


def add_arguments(parser: ArgumentParser) -> None:
    """Ask a model which decisions a change seems to break. This sends the changed code to it.

    examples:
      charter-hook audit --dry-run              what would be sent, and to whom
      charter-hook audit                        the uncommitted work
      charter-hook audit --base main --strict   a branch; fail on a finding
    """
    parser.add_argument("--staged", action="store_true", help="what is staged")
    parser.add_argument("--base", metavar="REF", help="what differs from the merge base with REF")
    parser.add_argument("--charter", action="append", default=[], metavar="PATH", help="only against this charter")
    parser.add_argument("--strict", action="store_true", help="exit 1 on a finding, and 2 if the audit is not whole")
    parser.add_argument("--dry-run", action="store_true", help="print what would be sent; send nothing")
    parser.add_argument("--ranker", metavar="P", help="PROVIDER[:MODEL] (default: the model that ranks)")
    parser.add_argument("--offline", action="store_true", help="call no model; print the decisions to check by hand")
    parser.add_argument("--timeout", type=float, metavar="SECONDS", help="for each model call (default: 600)")


def main(arguments: Namespace) -> Exit:
    if arguments.staged and arguments.base is not None:
        raise CharterError("`audit` takes either --staged or --base REF", "Give one, or neither for uncommitted work.")
    workspace = workspace_for(staged=arguments.staged)
    change = read_change(git := workspace.git, staged=arguments.staged, base=arguments.base)
    assert git
    seconds = run_seconds(arguments.timeout)
    team = choose_team(workspace.settings, ranker=arguments.ranker, reviewer="none", offline=arguments.offline)
    model, calls = team.ranker, 0
    inquiry = Inquiry(workspace, git, change, start_of(git, arguments.base), arguments.charter)
    if arguments.dry_run:
        inquiry.preview(model.context_tokens if model else _ANY_CONTEXT)
        return _preview(inquiry, model, as_json=arguments.json)
    if inquiry.files and model:
        with stopping_cleanly(), showing_progress() as progress:
            answers = Answers(Cache(git.directory), progress, kind="audit", timeout=seconds, fresh=False)
            inquiry.ask(model, answers)
        calls = len(answers.asked)
    elif inquiry.files:
        remedy = (
            "Models are turned off."
            if team.chose_offline
            else "Set ANTHROPIC_API_KEY or GEMINI_API_KEY, or give --ranker."
        )
        inquiry.lack("no model was asked, so the change was not audited", remedy, [file.path for file in inquiry.files])
    name = model.name if model else None
    if arguments.json:
        say_json(audit_json(inquiry, name, calls))
    elif inquiry.lookup.has_rules:
        say("\n\n".join([*audit_sections(inquiry), conclusion(inquiry, name, calls)]))
    if (outcome := _warned(inquiry)) or not arguments.strict:
        return outcome
    return Exit.STALE if inquiry.findings else Exit.ERROR if inquiry.failures else Exit.OK


def _preview(inquiry: Inquiry, model: Model | None, *, as_json: bool) -> Exit:
    texts = [request.text for request in inquiry.requests]
    if as_json:
        say_json(audit_json(inquiry, model.name if model else None, 0) | {"requests": texts})
    else:
        whom = f"{model.name} ({model.access})" if model else "A model, if one were set,"
        plan = (
            f"Nothing was sent. {whom} would get the above: "
            f"{counted(len(texts), 'request')}, {sum(map(len, texts)):,} characters. If it asked for more of the log's "
            "entries, it would get those, with the same code again."
        )
        requests = (f"=== Request {number}\n{text}" for number, text in enumerate(texts, 1))
        say("\n\n".join([*requests, *audit_sections(inquiry), plan if texts else "Nothing would be sent."]))
    return _warned(inquiry)


def _warned(inquiry: Inquiry) -> Exit:
    for problem in (*inquiry.failures, *inquiry.lookup.errors):
        warn(problem)
    return Exit.ERROR if inquiry.lookup.errors else Exit.OK
