"""The table of commands, and the parsing of a command line. Each command adds its own flags."""

from __future__ import annotations

import os
from argparse import Action, ArgumentParser, Namespace, RawDescriptionHelpFormatter
from importlib import import_module

from charter_hook import __version__
from charter_hook.errors import Exit, nearest
from charter_hook.terminal import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from types import ModuleType
    from typing import Any, NoReturn

_EXAMPLES = """\
examples:
  charter-hook init                 set up this repository
  charter-hook doctor               see whether it works
  charter-hook run                  write every stale summary
  charter-hook check                fail if a summary is stale; needs no key
  charter-hook list docs/adr        see how a log was read
  charter-hook why D-17             see why an entry was read so, and correct it
  charter-hook show D-17            read one decision, and what changed it
  charter-hook search refunds       the decisions on a subject
  charter-hook for src/pay.py       the decisions that govern a file

exit codes: 0 success; 1 stale, or written and waiting to be staged; 2 error"""


def add_models(parser: ArgumentParser, timed: str = "all model calls together") -> None:
    parser.add_argument("--ranker", metavar="P", help="PROVIDER[:MODEL], or offline")
    parser.add_argument("--reviewer", metavar="P", help="PROVIDER[:MODEL], or none")
    parser.add_argument("--offline", action="store_true", help="call no model")
    parser.add_argument("--timeout", type=float, metavar="SECONDS", help=f"for {timed} (default: 600)")


# Each command's module, and its line in the help. The module has `main(arguments)` and `add_arguments(parser)`, whose
# docstring is the command's own help. Only the module of the command that runs is imported.
_COMMANDS = {
    "init": ("init.command", "Set up the summaries, the git hook and the agents"),
    "doctor": ("doctor.command", "Say whether the set-up works, and how to mend it"),
    "run": ("run.command", "Write the stale summaries"),
    "check": ("run.check", "Fail if a summary is stale, and show the difference"),
    "inherit": ("inherit.command", "Keep a pinned copy of another repository's log, which then binds this one"),
    "list": ("query.list", "Show how each entry was read, and why the summary has it or not"),
    "why": ("why.command", "Explain how an entry or a line was read, its rank, and how it reaches agents"),
    "show": ("query.show", "Print whole entries, and those that replaced or amended them"),
    "titles": ("query.titles", "Print the id and title of every entry that still binds, most critical first"),
    "search": ("query.search", "Print the decisions on a subject, best first"),
    "for": ("query.for", "Print the decisions that govern each file, best first"),
    "audit": ("audit.command", "Ask a model which decisions a change seems to break"),
    "eval": ("eval.command", "Compare the ways to write a summary, on your own charter"),
    "hook": ("hook.command", "Answer a coding agent's hook event on stdin"),
    "mcp": ("mcp", "Serve search, show, for and titles to an MCP client, over stdio"),
    "merge": ("merge", "Merge the generated text of one file, for git"),
    "completion": ("completion", "Print the script that completes commands, flags and ids in your shell"),
    "action": ("github.command", "Do the GitHub Action's work"),
}


def module_of(command: str) -> ModuleType:
    return import_module(f"charter_hook.{_COMMANDS[command][0]}")


def parse(words: list[str]) -> Namespace:
    if words and words[0] in _COMMANDS:
        return _parse_command(words[0], words[1:])
    if words[:1] == ["help"]:
        return parse([*words[1:2], "--help"])
    parser = whole_parser()
    parser.refuse_unknown_flags(parser.parse_known_args(words)[1])
    parser.print_help()
    raise SystemExit(2)


class _Parser(ArgumentParser):
    """Answers a mistake with the nearest word that would do, in place of the whole usage."""

    def error(self, message: str) -> NoReturn:
        self.exit(Exit.ERROR, f"{self.prog}: {one_line(message)}\n`{self.prog} --help` shows how to call it.\n")

    def _check_value(self, action: Action, value: Any) -> None:  # argparse has no public way before Python 3.14
        if action.choices is not None and value not in action.choices:
            choices = list(action.choices)
            self.error(f"unknown {action.dest} '{value}'. {nearest(value, choices)}Choose from {', '.join(choices)}.")

    def refuse_unknown_flags(self, left_over: list[str]) -> None:
        flags = [flag for action in self._actions for flag in action.option_strings if flag.startswith("--")]
        for word in left_over:
            if word.startswith("-") and " " not in word:
                flag = word.partition("=")[0]
                is_file = os.path.exists(word)
                hint = f"For the file, write './{word}'." if is_file else nearest(flag.lstrip("-"), flags)
                self.error(f"unknown flag '{flag}'. {hint}".rstrip())


def whole_parser(with_flags: Collection[str] = ()) -> _Parser:
    """Build a parser that lists every command, for the help and for completion. Only those named get their flags."""
    parser = _Parser(
        prog="charter-hook",
        description="Keep a short, word-for-word summary of your decision log for coding agents.",
        epilog=_EXAMPLES,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"charter-hook {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")
    for name, (_, summary) in _COMMANDS.items():
        command = commands.add_parser(name, help=summary)
        if name in with_flags:
            _add_flags(name, command)
    return parser


def _help(name: str) -> tuple[str, str]:
    """Return a command's description and its examples."""
    first, _, rest = (module_of(name).add_arguments.__doc__ or "").partition("\n\n")
    margin = len(rest) - len(rest.lstrip(" "))
    return first, "\n".join(line[margin:] for line in rest.rstrip().split("\n"))


def _add_flags(name: str, parser: ArgumentParser) -> None:
    module_of(name).add_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument("--quiet", "-q", action="store_true", help="show no progress, and no word of what went well")


def _parse_command(name: str, words: list[str]) -> Namespace:
    description, examples = _help(name)
    parser = _Parser(
        prog=f"charter-hook {name}",
        description=description,
        epilog=examples,
        # Asking for the terminal's width would import `shutil` on every run.
        formatter_class=lambda prog: RawDescriptionHelpFormatter(prog, width=100),
        allow_abbrev=False,  # or a new flag would break a script that abbreviated an old one
    )
    _add_flags(name, parser)
    if "--staged" in words:
        # Hook managers pass file names with no `--` before them.
        words = [f"./{word}" if word.startswith("-") and os.path.isfile(word) else word for word in words]
    arguments, left_over = parser.parse_known_args(words)
    if left_over:  # paths on both sides of a flag, or a mistake
        if "--" not in words:
            parser.refuse_unknown_flags(left_over)
        arguments = parser.parse_args(words) if "--" in words else parser.parse_intermixed_args(words)
    arguments.command = name
    return arguments
