"""`charter-hook action`: the GitHub Action's work."""

from __future__ import annotations

import os
from argparse import Namespace
from tempfile import TemporaryDirectory

from charter_hook.errors import CharterError, Exit
from charter_hook.github import report
from charter_hook.github.api import Api
from charter_hook.github.checkout import holds_pull_request, open_checkout, refuse_or_excuse
from charter_hook.github.comment import briefing, keep_comment
from charter_hook.github.inputs import UPDATE, Secrets, Trigger, read_event, read_inputs, take_secrets
from charter_hook.github.markdown import document
from charter_hook.github.report import Findings, Outcome
from charter_hook.github.runner import Runner
from charter_hook.github.tool import Tool
from charter_hook.github.update import update

_LARGEST_STEP_SUMMARY = 1_000_000


def main(arguments: Namespace) -> Exit:
    if arguments.json:
        raise CharterError("`action` answers through the step's outputs", "For JSON, run `charter-hook check --json`.")
    secrets = take_secrets()
    runner = Runner(secrets.texts)
    runner.take_over()
    parts, url = list[str](), ""
    with TemporaryDirectory(dir=os.environ.get("RUNNER_TEMP"), ignore_cleanup_errors=True) as scratch:
        try:
            inputs, event, checkout = read_inputs(), read_event(), open_checkout(scratch)
            tool = Tool(inputs, secrets.keys, [checkout.relative(path) for path in inputs.paths])
            if inputs.mode == UPDATE:
                outcome = update(checkout, tool, event, secrets, scratch)
            else:
                outcome = Outcome(tool.check(checkout.root), checkout.root)
            if event.number and outcome.root == checkout.root and not holds_pull_request(checkout, event):
                outcome.warnings.append(refuse_or_excuse(checkout, event))
            elif inputs.comment and event.number:
                parts, url = _comment(runner, event, secrets, outcome, tool)
        except CharterError as error:
            outcome = Outcome(Findings(Exit.ERROR, [error]), os.curdir)
        report.annotate(runner, outcome)
    runner.add_summary(document([*report.step_summary(outcome), *parts], _LARGEST_STEP_SUMMARY))
    runner.set_outputs({**outcome.outputs(), "comment-url": url})
    return outcome.found.code


def _comment(runner: Runner, event: Trigger, secrets: Secrets, outcome: Outcome, tool: Tool) -> tuple[list[str], str]:
    """What it says goes in the step summary too, which a fork's pull request can write."""
    api, parts = Api(event.repository, secrets.token), []
    try:
        parts = briefing(api, event, secrets, outcome, tool.paths)
        said = [runner.redacted(part) for part in (*report.trouble(outcome), *parts)]
        return parts, keep_comment(api, event.number, tool.paths, said)
    except Exception as error:  # whatever went wrong, a comment is not worth failing the job for
        why = error if isinstance(error, CharterError) else f"Unexpected {type(error).__name__}: {error}"
        runner.annotate("warning", f"The comment was not written. {why}")
        return parts, ""
