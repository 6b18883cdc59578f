"""The command line's commands, flags and help."""

from __future__ import annotations

import os
from argparse import Action, ArgumentParser, Namespace, RawDescriptionHelpFormatter

from charter_hook import __version__
from charter_hook.errors import Exit, nearest
from charter_hook.terminal import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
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


def _scope(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="a charter, or a folder of records (default: all)")
    parser.add_argument("--all", action="store_true", help="every charter in the repository")
    parser.add_argument(
        "--staged",
        action="store_true",
        help="the git hook's mode: the charters in this commit, as they are staged",
    )


def add_models(parser: ArgumentParser, timed: str = "all model calls together") -> None:
    parser.add_argument("--ranker", metavar="P", help="PROVIDER[:MODEL], or offline")
    parser.add_argument("--reviewer", metavar="P", help="PROVIDER[:MODEL], or none")
    parser.add_argument("--offline", action="store_true", help="call no model")
    parser.add_argument("--timeout", type=float, metavar="SECONDS", help=f"for {timed} (default: 600)")


def _run(parser: ArgumentParser) -> None:
    """Write the stale summaries.

    examples:
      charter-hook run                            every charter
      charter-hook run docs/DECISIONS.md --force  rank one charter again
      charter-hook run --dry-run --budget 6000    preview a larger summary
      charter-hook run --ranker anthropic:claude-sonnet-5-6 --reviewer none
    """
    _scope(parser)
    add_models(parser)
    parser.add_argument("--strict", action="store_true", help="fail, and write nothing, if a model fails")
    parser.add_argument("--force", action="store_true", help="rank again, even if no entry changed")
    parser.add_argument(
        "--dry-run", action="store_true", help="print the summary and who would get what; change nothing"
    )
    parser.add_argument("--budget", type=int, metavar="N", help="with --dry-run: the characters to try")


def _check(parser: ArgumentParser) -> None:
    """Fail if a summary is stale, and show the difference. Needs no key and no network.

    examples:
      charter-hook check
      charter-hook check --strict docs/adr
      charter-hook check --fail-on-notices
    """
    _scope(parser)
    parser.add_argument("--strict", action="store_true", help="also fail on entries that no model has ranked")
    parser.add_argument("--fail-on-notices", action="store_true", help="also fail on anything that was not understood")


def _list(parser: ArgumentParser) -> None:
    """Show how each entry was read, and why the summary has it or not.

    examples:
      charter-hook list
      charter-hook list --status accepted --sort rank
      charter-hook list docs/adr --json
    """
    parser.add_argument("paths", nargs="*", metavar="PATH", help="a charter, or a folder of records (default: all)")
    parser.add_argument(
        "--status",
        action="append",
        default=[],
        type=str.lower,
        choices=("accepted", "rejected", "proposed", "superseded"),
        metavar="STATUS",
        help="only those accepted, rejected, proposed or superseded; repeatable",
    )
    parser.add_argument(
        "--sort", choices=("log", "rank"), default="log", help="as in the log (default), or most critical first"
    )


def _show(parser: ArgumentParser) -> None:
    """Print whole entries, and those that replaced or amended them.

    examples:
      charter-hook show D-17 D-90
      charter-hook show ADR-7 --charter docs/adr
    """
    parser.add_argument("ids", nargs="+", metavar="ID")
    parser.add_argument("--charter", action="append", default=[], metavar="PATH", help="look only in this charter")


def _why(parser: ArgumentParser) -> None:
    """Explain how an entry or a line was read, its rank, and how it reaches agents.

    examples:
      charter-hook why D-17
      charter-hook why docs/DECISIONS.md:88 --json
    """
    parser.add_argument("subjects", nargs="+", metavar="ID|FILE:LINE", help="an entry, or any line of a charter")
    parser.add_argument("--charter", action="append", default=[], metavar="PATH", help="look only in this charter")


def _search(parser: ArgumentParser) -> None:
    """Print the decisions on a subject, best first.

    examples:
      charter-hook search refunds as store credit
      charter-hook search "retry policy" --charter docs/adr --limit 10 --json
    """
    parser.add_argument("words", nargs="+", metavar="WORDS")
    parser.add_argument("--charter", action="append", default=[], metavar="PATH", help="look only in this charter")
    parser.add_argument("--limit", type=int, default=5, metavar="N", help="the most decisions to print (default: 5)")


def _titles(parser: ArgumentParser) -> None:
    """Print the id and title of every entry that still binds, most critical first.

    examples:
      charter-hook titles
      charter-hook titles docs/adr --json
    """
    parser.add_argument("paths", nargs="*", metavar="PATH", help="a charter, or a folder of records (default: all)")


def _for(parser: ArgumentParser) -> None:
    """Print the decisions that govern each file, best first. The file need not exist yet.

    examples:
      charter-hook for src/billing/refunds.py
      charter-hook for src/new.py --charter docs/adr --limit 5 --json
      charter-hook for --staged
      charter-hook for --base origin/main
    """
    parser.add_argument("files", nargs="*", metavar="FILE")
    parser.add_argument("--staged", action="store_true", help="the staged files, with the lines that they add")
    parser.add_argument("--base", metavar="REF", help="the files that changed since this branch left REF")
    parser.add_argument("--charter", action="append", default=[], metavar="PATH", help="look only in this charter")
    parser.add_argument("--limit", type=int, metavar="N", help="offer up to N decisions a file, weak matches too")


def _audit(parser: ArgumentParser) -> None:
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


def _init(parser: ArgumentParser) -> None:
    """Set up the summaries, the git hook and the agents. Safe to run again.

    examples:
      charter-hook init --dry-run
      charter-hook init --agent claude --agent codex
      charter-hook init --undo
    """
    parser.add_argument("paths", nargs="*", metavar="PATH", help="a charter that its name doesn't give away")
    parser.add_argument(
        "--agent",
        action="append",
        default=[],
        metavar="NAME",
        help="claude, codex, gemini, cursor, copilot, opencode, antigravity, all or none (default: those found)",
    )
    parser.add_argument("--mcp", action="store_true", help="also wire the MCP server; with --undo, remove only it")
    hook = parser.add_mutually_exclusive_group()
    hook.add_argument("--git-hook", action="store_true", help="with --undo, remove only this clone's git hook")
    hook.add_argument("--no-git-hook", action="store_true", help="leave git's hooks alone")
    parser.add_argument("--yes", "-y", action="store_true", help="accept the starter charter or setting on offer")
    parser.add_argument("--dry-run", action="store_true", help="say what would change; change nothing")
    parser.add_argument("--undo", action="store_true", help="remove the git hook and the agents' wiring")
    add_models(parser)


def _doctor(parser: ArgumentParser) -> None:
    """Say whether the set-up works, and how to mend it. Calls no model; exits 1 on a problem.

    examples:
      charter-hook doctor
      charter-hook doctor --json
    """


def _eval(parser: ArgumentParser) -> None:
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


def _hook(parser: ArgumentParser) -> None:
    """Answer a coding agent's hook event on stdin. `init` wires it; it always exits 0.

    examples:
      charter-hook hook < event.json
    """


def _mcp(parser: ArgumentParser) -> None:
    """Serve search, show, for and titles to an MCP client, over stdio. `init --mcp` wires it.

    examples:
      charter-hook mcp
      charter-hook mcp ~/code/shop
    """
    parser.add_argument("folder", nargs="?", default=os.curdir, metavar="FOLDER", help="the repository (default: here)")


def _merge(parser: ArgumentParser) -> None:
    """Merge the generated text of one file, for git. `init` wires it; exit 1 leaves the rest to git.

    examples:
      charter-hook merge base.tmp ours.tmp theirs.tmp AGENTS.md
    """
    for side in ("base", "ours", "theirs"):
        parser.add_argument(side, metavar=side.upper(), help="a temporary copy of that version; it is overwritten")
    parser.add_argument("path", metavar="PATH", help="the file's path from the root")


def _completion(parser: ArgumentParser) -> None:
    """Print the script that completes commands, flags and ids in your shell.

    examples:
      eval "$(charter-hook completion bash)"  # in ~/.bashrc
      eval "$(charter-hook completion zsh)"   # in ~/.zshrc, after compinit
      charter-hook completion fish | source   # in config.fish
      charter-hook completion powershell | Out-String | Invoke-Expression  # in $PROFILE
    """
    parser.add_argument("shell", choices=("bash", "zsh", "fish", "powershell"))


def _action(parser: ArgumentParser) -> None:
    """Do the GitHub Action's work. `action.yml` calls this, with its inputs in the environment.

    examples:
      CHARTER_HOOK_MODE=check charter-hook action
    """


# Each command has a module of its name in `commands`. Its function's docstring here is its help.
_COMMANDS: dict[str, Callable[[ArgumentParser], None]] = {
    "init": _init,
    "doctor": _doctor,
    "run": _run,
    "check": _check,
    "list": _list,
    "why": _why,
    "show": _show,
    "titles": _titles,
    "search": _search,
    "for": _for,
    "audit": _audit,
    "eval": _eval,
    "hook": _hook,
    "mcp": _mcp,
    "merge": _merge,
    "completion": _completion,
    "action": _action,
}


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


def whole_parser() -> _Parser:
    """For the help and for completion. A command that is run builds only its own."""
    parser = _Parser(
        prog="charter-hook",
        description="Keep a short, word-for-word summary of your decision log for coding agents.",
        epilog=_EXAMPLES,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"charter-hook {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")
    for name, describe in _COMMANDS.items():
        _add_flags(name, commands.add_parser(name, help=_help(describe)[0].split(". ")[0].rstrip(".")))
    return parser


def _help(describe: Callable[[ArgumentParser], None]) -> tuple[str, str]:
    first, _, rest = (describe.__doc__ or "").partition("\n\n")
    margin = len(rest) - len(rest.lstrip(" "))
    return first, "\n".join(line[margin:] for line in rest.rstrip().split("\n"))


def _add_flags(name: str, parser: ArgumentParser) -> None:
    _COMMANDS[name](parser)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument("--quiet", "-q", action="store_true", help="show no progress, and no word of what went well")


def _parse_command(name: str, words: list[str]) -> Namespace:
    description, examples = _help(_COMMANDS[name])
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
