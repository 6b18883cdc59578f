"""Parse the flags of `charter-hook eval`, run the comparison and print its results."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from charter_hook.arguments import add_models
from charter_hook.errors import CharterError, Exit
from charter_hook.eval.answers import Answers
from charter_hook.eval.html_report import as_html, destination
from charter_hook.eval.plan import Baseline, Plan, choose_judge, choose_strategies
from charter_hook.eval.report import as_json, as_table
from charter_hook.eval.results import Results
from charter_hook.eval.study import Study
from charter_hook.files import write_atomically
from charter_hook.models.caller import run_seconds, stopping_cleanly
from charter_hook.models.team import choose_team
from charter_hook.repo.discovery import named_charters
from charter_hook.repo.targets import Target
from charter_hook.repo.workspace import Workspace
from charter_hook.run.report import notices_in_brief
from charter_hook.terminal import counted, one_line, say, say_json, some, warn

_MOST_RUNS = 100


def add_arguments(parser: ArgumentParser) -> None:
    """Compare the ways to write a summary, on your own charter. Leaves its summary and lock alone.

    examples:
      charter-hook eval DECISIONS.md                  the figures that can be counted
      charter-hook eval DECISIONS.md --judge gemini --runs 3 --html report.html
      charter-hook eval docs/adr --strategy rank --ranker claude-cli --budget 6000
    """
    parser.add_argument("path", metavar="PATH", help="a charter, or a folder of records")
    parser.add_argument(
        "--strategy",
        action="append",
        default=[],
        choices=("rewrite", "rank", "reviewed", "offline"),
        metavar="NAME",
        help="rewrite, rank, reviewed or offline; repeatable (default: all that the models at hand allow)",
    )
    add_models(parser, timed="each model call")
    parser.add_argument("--judge", metavar="P", help="PROVIDER[:MODEL] to judge the summaries (default: none)")
    parser.add_argument("--runs", type=int, default=1, metavar="N", help="of each strategy (default: 1)")
    parser.add_argument("--budget", type=int, metavar="N", help="the characters to try; rewrite always has 3,000")
    parser.add_argument("--html", metavar="PATH", help="also write a report, with the summaries side by side")
    parser.add_argument("--fresh", action="store_true", help="ignore the answers kept from earlier runs")


def main(arguments: Namespace) -> Exit:
    if not 1 <= arguments.runs <= _MOST_RUNS:
        raise CharterError(f"--runs {arguments.runs} is out of range", f"Give a number from 1 to {_MOST_RUNS}.")
    if arguments.budget is not None and arguments.budget < 1:
        raise CharterError(f"--budget {arguments.budget} is too small", "Give it in characters, such as 6000.")
    workspace = Workspace()
    team = choose_team(
        workspace.settings, ranker=arguments.ranker, reviewer=arguments.reviewer, offline=arguments.offline
    )
    judge = choose_judge(arguments.judge, offline=arguments.offline)
    plan = Plan(choose_strategies(arguments.strategy, team), team, judge, arguments.runs)
    page = None if arguments.html is None else destination(arguments.html)
    baseline = Baseline(workspace, _target(workspace, arguments.path), budget=arguments.budget, fresh=arguments.fresh)
    for line in notices_in_brief(baseline.charter):
        warn(line)
    if not (team.ranker or team.chose_offline or arguments.strategy):
        warn("Only `offline` can run. For the other strategies, set ANTHROPIC_API_KEY or name a model with --ranker.")
    resume = "Run it again without --fresh" if arguments.fresh else "Run it again"
    resume += ": only the missing answers are asked for." if workspace.git else "."
    try:
        results = _study(workspace, baseline, plan, arguments)
    except KeyboardInterrupt:
        warn(f"Interrupted. {resume}")
        return Exit.INTERRUPTED
    if arguments.json:
        say_json(as_json(results))
    else:
        say(as_table(results))
    for line in [*sorted(results.notes), *results.failures]:
        warn(line)
    if page:
        write_atomically(page, as_html(results).encode("utf-8", "replace"))
        warn(f"Wrote {arguments.html}.")
    if results.failures:
        warn(f"The study is incomplete. {resume}")
    return Exit.ERROR if results.failures else Exit.OK


def _target(workspace: Workspace, path: str) -> Target:
    targets = named_charters(workspace, [path])
    if len(targets) != 1:
        remedy = f"Name one of {some([target.path for target in targets])}." if targets else "Name a charter."
        raise CharterError(f"`eval` takes one charter, and this has {len(targets)}", remedy, path=path)
    return targets[0]


def _study(workspace: Workspace, baseline: Baseline, plan: Plan, arguments: Namespace) -> Results:
    timeout = run_seconds(arguments.timeout)
    with stopping_cleanly():
        if plan.most_calls:
            warn(f"Sending {one_line(baseline.charter.path)} to {plan}: up to {counted(plan.most_calls, 'call')}.")
        if plan.most_calls and not workspace.git:
            warn("Outside a git repository no answer is kept, so this study can't be resumed.")
        answers = Answers(workspace.cache, kind="eval", timeout=timeout, fresh=arguments.fresh)
        results = Study(baseline, plan, answers).run()
        if answers.reused:
            kept = counted(len(answers.reused), "kept answer")
            warn(f"Made {counted(len(answers.asked), 'call')} and reused {kept}; --fresh ignores those.")
    return results
