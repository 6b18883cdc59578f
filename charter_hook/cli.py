"""The entry point: runs one command, and turns its failures into messages and exit codes."""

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
    words = sys.argv[1:] if words is None else words
    if words[:1] == ["hook"] and not {"-h", "--help"} & set(words):
        # Past the argument parser, whose exit code 2 would block the agent's tool.
        from charter_hook.commands.hook import answer

        return answer()
    try:
        return _dispatch(words)
    except CharterError as error:
        terminal.warn(error)
        if "--json" in words:
            terminal.say_json({"errors": [error.as_json()]})
    except KeyboardInterrupt:
        terminal.warn("Interrupted. Every file is whole; `charter-hook run` finishes the job.")
        return Exit.INTERRUPTED
    except BrokenPipeError:  # as after `| head`; Python would complain again when it flushes at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        terminal.warn(f"{place}{error.strerror or error}\nCheck its permissions and the free space, then run again.")
    except Exception as error:
        if os.environ.get("CHARTER_HOOK_DEBUG"):
            raise
        # Python would exit with 1, which means "stale".
        terminal.warn(f"charter-hook has a bug: {error!r}\nPlease report it. CHARTER_HOOK_DEBUG=1 shows the traceback.")
    return Exit.ERROR


def _dispatch(words: list[str]) -> int:
    from importlib import import_module

    from charter_hook.arguments import parse

    arguments = parse(words)
    outcome: int = import_module(f"charter_hook.commands.{arguments.command}").main(arguments)
    return outcome
