"""Run one command, and turn its failures into messages and exit codes."""

from __future__ import annotations

import atexit
import gc
import os
import sys

from charter_hook import terminal
from charter_hook.errors import CharterError, Exit


def main(words: list[str] | None = None) -> int:
    # Nearly all that we allocate lives to the end, so sweeps for cycles find little, and the last one is wasted.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    terminal.prepare()
    if sys.platform == "win32":  # or a git.exe in the work tree would be run in place of git
        os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
    if "_ARGCOMPLETE" in os.environ:  # set by the script that `completion` prints
        from charter_hook.completion import complete

        complete()
    words = sys.argv[1:] if words is None else words
    if words[:1] == ["hook"] and not {"-h", "--help"} & set(words):
        # Past the argument parser, whose exit code 2 would block the agent's tool.
        from charter_hook.hook.command import answer

        outcome = answer()
        terminal.release()
        return outcome
    outcome = _guarded(words)
    return outcome if terminal.release() else Exit.ERROR


def _guarded(words: list[str]) -> int:
    try:
        return _dispatch(words)
    except SystemExit as stop:  # after the help, a mistake in the flags, or a signal
        return int(stop.code or 0)
    except KeyboardInterrupt:
        terminal.warn("Interrupted. Every file is whole; `charter-hook run` finishes the job.")
        return Exit.INTERRUPTED
    except BrokenPipeError:  # as after `| head`
        pass
    except OSError as error:
        place = f"{terminal.one_line(str(error.filename))}: " if error.filename else ""
        terminal.warn(f"{place}{error.strerror or error}\nCheck its permissions and the free space, then run again.")
    except Exception as error:
        if os.environ.get("CHARTER_HOOK_DEBUG"):
            raise
        # Python would exit with 1, which means "stale".
        terminal.warn(f"charter-hook has a bug: {error!r}\nPlease report it. CHARTER_HOOK_DEBUG=1 shows the traceback.")
    return Exit.ERROR


def _dispatch(words: list[str]) -> int:
    from charter_hook.arguments import module_of, parse

    arguments = parse(words)
    terminal.quiet = arguments.quiet
    if terminal.is_watched(sys.stderr) and not arguments.quiet and arguments.command not in ("mcp", "action"):
        terminal.ticker.start(f"charter-hook {arguments.command}", sys.stderr)
    try:
        outcome: int = module_of(arguments.command).main(arguments)
    except CharterError as error:
        from charter_hook.display import Tone, line

        problem, newline, remedy = str(error).partition("\n")
        line((problem, Tone.BAD), newline, remedy, stderr=True)
        if arguments.json:
            terminal.say_json({"errors": [error.as_json()]})
        return Exit.ERROR
    return outcome
