"""`charter-hook action`: do the GitHub Action's work."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from tempfile import TemporaryDirectory

from charter_hook.audit.result import Result
from charter_hook.errors import CharterError, Exit
from charter_hook.github import audit_report, check_report
from charter_hook.github.api import Api
from charter_hook.github.audit import audit_pull_request, not_audited
from charter_hook.github.check_report import Findings, Outcome
from charter_hook.github.checkout import holds_pull_request, open_checkout, refuse_or_excuse
from charter_hook.github.comment import briefing, keep_comment
from charter_hook.github.inputs import UPDATE, Secrets, Trigger, read_event, read_inputs, take_secrets
from charter_hook.github.markdown import document
from charter_hook.github.runner import Runner
from charter_hook.github.subcommands import Tool
from charter_hook.github.update import update
from charter_hook.terminal import say

_LARGEST_STEP_SUMMARY = 1_000_000


def add_arguments(parser: ArgumentParser) -> None:
    """Do the GitHub Action's work. `action.yml` calls this, with its inputs in the environment.

    examples:
      CHARTER_HOOK_MODE=check charter-hook action
    """


def main(arguments: Namespace) -> Exit:
    if arguments.json:
        raise CharterError("`action` answers through the step's outputs", "For JSON, run `charter-hook check --json`.")
    secrets = take_secrets()
    runner = Runner(secrets.texts)
    runner.take_over()
    parts, url, audit, strict_audit, head = list[str](), "", None, False, ""
    with TemporaryDirectory(dir=os.environ.get("RUNNER_TEMP"), ignore_cleanup_errors=True) as scratch:
        try:
            inputs, event = read_inputs(), read_event()
            if inputs.audit and event.number:
                audit = not_audited("The step failed before the audit.")
                strict_audit, head = inputs.strict_audit, event.head
            elif inputs.audit:
                say("charter-hook did not audit: this run is not for a pull request.")
            checkout = open_checkout(scratch)
            tool = Tool(inputs, secrets.keys, [checkout.relative(path) for path in inputs.paths])
            if inputs.mode == UPDATE:
                outcome = update(checkout, tool, event, secrets, scratch)
            else:
                outcome = Outcome(tool.check(checkout.root), checkout.root)
            if audit:
                audit = audit_pull_request(checkout, tool, event, secrets, scratch)
            if event.number and outcome.root == checkout.root and not holds_pull_request(checkout, event):
                outcome.warnings.append(refuse_or_excuse(checkout, event))
            elif inputs.comment and event.number:
                parts, url = _comment(runner, event, secrets, outcome, tool, audit)
        except CharterError as error:
            outcome = Outcome(Findings(Exit.ERROR, [error]), os.curdir)
        if audit:  # first, since GitHub shows only ten annotations of each level
            audit_report.annotate(runner, audit, head, strict=strict_audit)
        check_report.annotate(runner, outcome)
    runner.set_outputs({**outcome.outputs(), "comment-url": url})
    if audit:
        runner.set_outputs(audit_report.outputs(audit))
        parts = [*audit_report.markdown(audit, head), *parts]
    runner.add_summary(document([*check_report.step_summary(outcome), *parts], _LARGEST_STEP_SUMMARY))
    return max(outcome.found.code, audit.strict_code if audit and strict_audit else Exit.OK)


def _comment(
    runner: Runner, event: Trigger, secrets: Secrets, outcome: Outcome, tool: Tool, audit: Result | None
) -> tuple[list[str], str]:
    """Write the pull request's comment.

    Return its parts for the step summary, which a fork can write too, and its URL.
    """
    api, parts = Api(event.repository, secrets.token), []
    try:
        parts, trouble = briefing(api, event, secrets, outcome, tool.paths), list(check_report.trouble(outcome))
        audited = audit_report.markdown(audit, event.head) if audit else ()
        said = [runner.redacted(part) for part in (*trouble, *audited, *parts)]
        is_news = bool(trouble or parts or (audit and audit_report.is_news(audit)))
        return parts, keep_comment(api, event.number, tool.paths, said, is_news=is_news)
    except Exception as error:  # whatever went wrong, a comment is not worth failing the job for
        why = error if isinstance(error, CharterError) else f"Unexpected {type(error).__name__}: {error}"
        runner.annotate("warning", f"The comment was not written. {why}")
        return parts, ""
