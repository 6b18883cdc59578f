"""`charter-hook doctor`: run each check of the set-up, and print the problems and remedies. Change nothing."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from charter_hook.agents.instruction_files import FilesOnDisk
from charter_hook.display import Tone, line
from charter_hook.doctor.agents import examine_agents
from charter_hook.doctor.charters import examine_charters
from charter_hook.doctor.drift import examine_drift
from charter_hook.doctor.review import examine_review
from charter_hook.doctor.topic import Topic
from charter_hook.errors import CharterError, Exit
from charter_hook.init.hook_health import hook_health
from charter_hook.init.merge_driver import merge_problems
from charter_hook.models.team import team_report
from charter_hook.repo.workspace import Workspace
from charter_hook.settings import FILE_NAME, Settings
from charter_hook.state import GIT_HOOK, omitted_by
from charter_hook.terminal import command, counted, one_line, say, say_json, to_run

_MOST_CAUSES = 6  # that are shown for one remedy


def add_arguments(parser: ArgumentParser) -> None:
    """Say whether the set-up works, and how to mend it. Calls no model; exits 1 on a problem.

    examples:
      charter-hook doctor
      charter-hook doctor --json
    """


def main(arguments: Namespace) -> Exit:
    topics = examine_all()
    # Two topics may trip over the same broken file.
    problems = {problem: topic.name for topic in topics for problem in topic.problems}
    if arguments.json:
        listed = [{"topic": name, "cause": cause, "remedy": remedy} for (cause, remedy), name in problems.items()]
        say_json({"healthy": not problems, "problems": listed, **{topic.name: topic.facts for topic in topics}})
    else:
        if not arguments.quiet:
            _show_topics(topics)
            line("\n", (f"{counted(len(problems), 'problem')}.", Tone.BAD) if problems else ("No problems.", Tone.GOOD))
        _show_remedies(list(problems))
    return Exit.STALE if problems else Exit.OK


def _show_topics(topics: list[Topic]) -> None:
    width = max(len(topic.title) for topic in topics)
    for topic in topics:
        mark = ("FAIL", Tone.BAD) if topic.problems else ("ok  ", Tone.GOOD) if topic.facts else ("-   ", Tone.FAINT)
        if topic.is_left_out:
            mark = ("off ", Tone.FAINT)
        elif topic.has_advice:
            mark = ("note", Tone.CAUTION)
        margin = "\n" + " " * len(f"{mark[0]}  {topic.title:{width}}  ")
        text = margin.join(map(one_line, topic.lines or ["See below"]))
        line(mark, "  ", (topic.title.ljust(width), Tone.STRONG), "  ", text)


def _show_remedies(problems: list[tuple[str, str]]) -> None:
    """Print the problems grouped by remedy, so that a command which mends several is shown once."""
    by_remedy: dict[str, list[str]] = {}
    for cause, remedy in problems:
        by_remedy.setdefault(remedy, []).append(one_line(cause))
    for remedy, causes in by_remedy.items():
        say()
        for cause in causes[:_MOST_CAUSES]:
            line((cause, Tone.BAD))
        if rest := causes[_MOST_CAUSES:]:
            say(f"And {len(rest):,} more.")
        line(remedy)


def examine_all() -> list[Topic]:
    """Run every check. One that fails does not keep the others from running."""
    settings = Topic("settings", "Settings")
    try:
        workspace = Workspace()
    except CharterError as error:
        workspace = Workspace(settings=Settings({}))
        settings.add_error(error)
    else:
        is_set = bool(workspace.settings.values)
        settings.facts = {"path": FILE_NAME if is_set else None}
        settings.lines.append(FILE_NAME if is_set else "The defaults")

    def examined(name: str, title: str, examine: Callable[[Topic, Workspace], None], *, needs_settings: bool) -> Topic:
        topic = Topic(name, title)
        if needs_settings and settings.problems:
            topic.lines.append("Unknown until the settings can be read")
            return topic
        try:
            examine(topic, workspace)
        except CharterError as error:
            topic.add_error(error)
        except OSError as error:
            topic.add_error(
                CharterError(error.strerror or str(error), "Check its permissions.", path=error.filename or "")
            )
        return topic

    return [
        settings,
        examined("charters", "Charters", examine_charters, needs_settings=True),
        examined("drift", "Drift", examine_drift, needs_settings=True),
        examined("git_hook", "Git hook", _examine_git_hook, needs_settings=False),
        examined("merges", "Merges", _examine_merges, needs_settings=False),
        examined("agents", "Agents", examine_agents, needs_settings=False),
        examined("models", "Models", _examine_models, needs_settings=True),
        examined("review", "Review", examine_review, needs_settings=True),
    ]


def _examine_git_hook(topic: Topic, workspace: Workspace) -> None:
    if not workspace.git:
        remedy = f"{to_run('git', 'init')}\n  {command(['charter-hook', 'init'])}"
        topic.problems.append(("This is no git repository.", remedy))
        return
    health = hook_health(FilesOnDisk(workspace), workspace.git)
    topic.facts = {"runs_from": health.runs_from}
    if not health.runs_from and (flags := omitted_by(workspace, GIT_HOOK)):
        topic.leave_out(flags, "commits don't refresh the summaries")
        return
    topic.lines.append(f"Runs from {health.runs_from}" if health.runs_from else "Will not run")
    topic.problems += health.problems


def _examine_merges(topic: Topic, workspace: Workspace) -> None:
    if not workspace.git:
        topic.lines.append("Need git")
        return
    topic.problems += [(cause, to_run(*mend.split())) for cause, mend in merge_problems(workspace.git)]
    topic.facts = {"has_driver": not topic.problems}
    topic.lines.append("No merge driver" if topic.problems else "Generated text merges by itself")


def _examine_models(topic: Topic, workspace: Workspace) -> None:
    topic.lines, problems = team_report(workspace.settings)
    topic.facts = {"in_use": list(topic.lines)}
    for problem in problems:
        topic.add_error(problem)
