"""`charter-hook audit`: show the decisions that a change seems to break. This sends code to a model."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from math import inf
from pathlib import Path

from charter_hook.audit.audit import Audit
from charter_hook.audit.change import opened_change
from charter_hook.audit.report import conclusion, sections
from charter_hook.audit.sarif import sarif_of
from charter_hook.errors import CharterError, Exit
from charter_hook.models.caller import Caller, run_seconds, stopping_cleanly
from charter_hook.models.progress import past_pre_commit, tell
from charter_hook.models.protocol import Model
from charter_hook.models.team import choose_team
from charter_hook.repo.workspace import Workspace
from charter_hook.terminal import counted, say, say_json, warn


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
    parser.add_argument("--sarif", metavar="FILE", help="also write the findings there, as SARIF 2.1.0")
    parser.add_argument("--ranker", metavar="P", help="PROVIDER[:MODEL] (default: the model that ranks)")
    parser.add_argument("--offline", action="store_true", help="call no model; print the decisions to check by hand")
    parser.add_argument("--timeout", type=float, metavar="SECONDS", help="for each model call (default: 600)")


def main(arguments: Namespace) -> Exit:
    if arguments.staged and arguments.base is not None:
        raise CharterError("`audit` takes either --staged or --base REF", "Give one, or neither for uncommitted work.")
    workspace, seconds = Workspace(), run_seconds(arguments.timeout)
    team = choose_team(workspace.settings, ranker=arguments.ranker, reviewer="none", offline=arguments.offline)
    with opened_change(workspace.git, staged=arguments.staged, base=arguments.base) as change:
        audit = Audit(workspace, change, team.ranker, arguments.charter)
        if arguments.dry_run:
            _preview(audit, team.ranker, as_json=arguments.json)
        else:
            _run(audit, team.ranker, seconds, is_offline=team.chose_offline)
    result = audit.result
    if not arguments.dry_run:
        if arguments.sarif:
            Path(arguments.sarif).write_bytes(sarif_of(result))
        if arguments.json:
            say_json(asdict(result))
        else:
            say("\n\n".join([*sections(result), conclusion(result)]))
    for failure in result.failures:
        warn(failure)
    if audit.rules.errors:
        return Exit.ERROR
    return result.strict_code if arguments.strict and not arguments.dry_run else Exit.OK


def _run(audit: Audit, model: Model | None, seconds: float, *, is_offline: bool) -> None:
    if model:
        with stopping_cleanly(), past_pre_commit():
            if model.access.announced and audit.files:
                tell(f"Asking {model.name} {model.access}.")
            audit.run(Caller(inf, each_call=seconds))
    elif audit.files:
        remedy = (
            "Models are turned off." if is_offline else "Set ANTHROPIC_API_KEY or GEMINI_API_KEY, or give --ranker."
        )
        error = CharterError("no model was asked, so the change was not audited", remedy)
        audit.result.fail(error, [file.path for file in audit.files])
        audit.finish()


def _preview(audit: Audit, model: Model | None, *, as_json: bool) -> None:
    texts = audit.preview()
    if as_json:
        say_json(asdict(audit.result) | {"requests": texts})
        return
    whom = f"{model.name} ({model.access})" if model else "A model, if one were set,"
    plan = (
        f"Nothing was sent. {whom} would get the above: "
        f"{counted(len(texts), 'request')}, {sum(map(len, texts)):,} characters. If it asked for more of the log's "
        "entries, it would get those, with the same code again."
    )
    requests = (f"=== Request {number}\n{text}" for number, text in enumerate(texts, 1))
    say("\n\n".join([*requests, *sections(audit.result), plan if texts else "Nothing would be sent."]))
