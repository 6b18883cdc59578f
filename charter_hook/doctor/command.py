"""`charter-hook doctor`: says whether the set-up works. It calls no model, and changes nothing."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from charter_hook.display import Tone, line
from charter_hook.doctor.checks import examine_all
from charter_hook.doctor.topic import Topic
from charter_hook.errors import Exit
from charter_hook.terminal import counted, one_line, say, say_json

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
        margin = "\n" + " " * len(f"{mark[0]}  {topic.title:{width}}  ")
        text = margin.join(map(one_line, topic.lines or ["See below"]))
        line(mark, "  ", (topic.title.ljust(width), Tone.STRONG), "  ", text)


def _show_remedies(problems: list[tuple[str, str]]) -> None:
    """Each remedy comes once, under all that it mends."""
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
