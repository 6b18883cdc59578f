"""`charter-hook completion`: print the shell's completion script, and answer each Tab."""

from __future__ import annotations

import glob
import os
from argparse import Action, ArgumentParser, Namespace

from argcomplete import CompletionFinder
from argcomplete.shell_integration import shellcode

from charter_hook.arguments import whole_parser
from charter_hook.errors import CharterError, Exit
from charter_hook.terminal import one_line, say, say_json


def add_arguments(parser: ArgumentParser) -> None:
    """Print the script that completes commands, flags and ids in your shell.

    examples:
      eval "$(charter-hook completion bash)"  # in ~/.bashrc
      eval "$(charter-hook completion zsh)"   # in ~/.zshrc, after compinit
      charter-hook completion fish | source   # in config.fish
      charter-hook completion powershell | Out-String | Invoke-Expression  # in $PROFILE
    """
    parser.add_argument("shell", choices=("bash", "zsh", "fish", "powershell"))


def main(arguments: Namespace) -> Exit:
    script = shellcode(["charter-hook"], shell=arguments.shell)
    if arguments.json:
        say_json({"script": script, "errors": []})
    else:
        say(script)
    return Exit.OK


def complete() -> None:
    """Print the completions for the shell's command line, and end the process."""
    parser = whole_parser(os.environ.get("COMP_LINE", "").split())
    CompletionFinder()(parser, always_complete_options=False, default_completer=_values)  # type: ignore[arg-type]


def _values(*, prefix: str, action: Action, **_: object) -> dict[str, str]:
    if action.dest in ("ids", "subjects"):
        return _titles_by_id()
    if action.metavar in ("PATH", "FILE", "FOLDER"):
        # The library's own completer of files needs bash.
        paths = (path.replace(os.sep, "/") for path in glob.glob(f"{glob.escape(prefix)}*"))
        return {f"{path}/" if os.path.isdir(path) else path: "" for path in paths}
    return {}


def _titles_by_id() -> dict[str, str]:
    from charter_hook.lookup.finder import Lookup
    from charter_hook.repo.workspace import Workspace

    try:
        matches = Lookup(Workspace(), []).listed(lambda index: range(index.starts[-1]))
    except CharterError:  # the command itself will say what is wrong
        return {}
    return {one_line(match.id): one_line(match.card["title"]) for match in matches}
