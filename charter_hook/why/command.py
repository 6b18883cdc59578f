"""`charter-hook why`: explain how an entry or a line of a charter was read, and how it reaches agents."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from charter_hook.display import Tone, line
from charter_hook.errors import CharterError, Exit
from charter_hook.job import Errors, open_jobs
from charter_hook.repo.discovery import named_charters
from charter_hook.repo.workspace import Workspace
from charter_hook.terminal import say_json
from charter_hook.why.facts import facts_about
from charter_hook.why.report import as_text
from charter_hook.why.subjects import CharterDetails, subjects_of


def add_arguments(parser: ArgumentParser) -> None:
    """Explain how an entry or a line was read, its rank, and how it reaches agents.

    examples:
      charter-hook why D-17
      charter-hook why docs/DECISIONS.md:88 --json
    """
    parser.add_argument("subjects", nargs="+", metavar="ID|FILE:LINE", help="an entry, or any line of a charter")
    parser.add_argument("--charter", action="append", default=[], metavar="PATH", help="look only in this charter")


def main(arguments: Namespace) -> Exit:
    workspace, errors, answers = Workspace(), Errors(), []
    charters = [
        CharterDetails(job) for job in open_jobs(workspace, named_charters(workspace, arguments.charter), errors)
    ]
    if not (charters or errors.raised):
        raise CharterError("No charter found.", "Name one with --charter, or list it in .charter-hook.yaml.")
    for word in dict.fromkeys(arguments.subjects) if charters else ():
        try:
            answers += [facts_about(subject) for subject in subjects_of(word, charters)]
        except CharterError as error:
            errors.add(error)
    if arguments.json:
        say_json({"decisions": answers, "errors": errors.as_json()})
    elif answers:
        texts = "\n\n".join(map(as_text, answers)).splitlines(keepends=True)
        line(*((text, Tone.STRONG if text.startswith("===") else Tone.PLAIN) for text in texts))
    return Exit.ERROR if errors.raised else Exit.OK
