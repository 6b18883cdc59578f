"""Run a model's command line program in an empty directory, under our deadline, and leave no child process behind.

These programs are agents. In the repository they would load its instructions, run its hooks, which call us, and could
edit its files.
"""

from __future__ import annotations

import atexit
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from charter_hook.models.protocol import ModelError, brief, timed_out

_LARGEST_OUTPUT = 5_000_000
_running: set[subprocess.Popen[bytes]] = set()


@dataclass(frozen=True)
class Finished:
    code: int
    out: str
    err: str

    @property
    def complaint(self) -> str:
        lines = (self.err.strip() or self.out.strip()).splitlines()
        return f"exit code {self.code}" + (f" ({brief(lines[-1])})" if lines else "")


def installed(program: str, remedy: str) -> tuple[str, ModelError | None]:
    """Find a program on PATH. Return its path, and an error with the remedy if it is missing."""
    if (path := shutil.which(program)) and os.path.isabs(path):
        return path, None
    return "", ModelError(f"`{program}` is not on PATH", remedy, lasting=True)


def without_mentions(prompt: str) -> str:
    """Escape each `@word` in a prompt. Agents attach the file that it names, even with their tools off."""
    return re.sub(r"(?<![\w\\])@(?=\S)", r"\\@", prompt)


def run_program(
    command: Sequence[str] | str,
    stdin: str,
    *,
    timeout: float,
    variables: Mapping[str, str] | None = None,
    without: Sequence[str] = (),
) -> Finished:
    """Run a command with the prompt on its stdin, and collect its output.

    A command given as a string is run by the shell.
    """
    hidden = ("GIT_", "PRE_COMMIT", "CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR", "OLDPWD", *without)
    environment = {name: value for name, value in os.environ.items() if not name.startswith(hidden)}
    with tempfile.TemporaryDirectory(prefix="charter-hook-", ignore_cleanup_errors=True) as scratch:
        empty, given, out, err = (Path(scratch, name) for name in ("work", "stdin", "stdout", "stderr"))
        empty.mkdir()
        given.write_bytes(stdin.encode("utf-8", "replace"))
        environment |= {**(variables or {}), "PWD": str(empty), "CHARTER_HOOK_OFFLINE": "1", "CHARTER_HOOK_NESTED": "1"}
        # Files, not pipes: a grandchild that kept a pipe open would keep us waiting.
        with given.open("rb") as source, out.open("wb") as sink, err.open("wb") as errors:
            try:
                process = subprocess.Popen(
                    command,
                    shell=isinstance(command, str),
                    cwd=empty,
                    env=environment,
                    stdin=source,
                    stdout=sink,
                    stderr=errors,
                    start_new_session=True,
                )
            except OSError as error:
                raise ModelError(
                    f"it did not start ({error.strerror})", "Check its installation.", lasting=True
                ) from None
        _running.add(process)
        try:
            process.wait(timeout)
        except subprocess.TimeoutExpired:
            raise timed_out(timeout) from None
        finally:
            _end(process)
        return Finished(process.returncode, _tail(out), _tail(err))


def _tail(file: Path) -> str:
    with file.open("rb") as stream:
        stream.seek(max(file.stat().st_size - _LARGEST_OUTPUT, 0))
        return stream.read().decode("utf-8", "replace")


def _end(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
        else:
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    _running.discard(process)


@atexit.register
def _end_all() -> None:
    """Kill the programs that still run when we exit.

    They are in sessions of their own, so Ctrl-C does not reach them.
    """
    for process in list(_running):
        _end(process)
