"""Show the progress of model calls, which take minutes."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from charter_hook import terminal as screen
from charter_hook.terminal import harmless, one_line, warn

if TYPE_CHECKING:
    import rich.progress


class Progress:
    """Show each step as a spinner on a terminal, and otherwise as a line on stderr."""

    def __init__(self, terminal: TextIO | None = None, live: rich.progress.Progress | None = None) -> None:
        self._terminal, self._live = terminal, live

    def tell(self, text: str) -> None:
        if self._live:
            self._live.console.print(harmless(text), markup=False, soft_wrap=True)
        elif self._terminal:
            print(harmless(text), file=self._terminal, flush=True)
        else:
            warn(text)

    @contextmanager
    def step(self, label: str) -> Iterator[None]:
        label = one_line(label)
        if not self._live:
            if not screen.quiet:
                self.tell(f"{label} ...")
            yield
            return
        task, start = self._live.add_task(label, total=None), time.monotonic()
        try:
            yield
        finally:
            self._live.remove_task(task)
            self.tell(f"{label}: {time.monotonic() - start:.0f} s")


@contextmanager
def showing_progress() -> Iterator[Progress]:
    if screen.quiet:
        yield Progress()
        return
    with ExitStack() as stack:
        stack.enter_context(screen.ticker)
        # In colour, pre-commit captures output through a terminal of its own, so `isatty` proves nothing.
        terminal = _own_terminal(stack) or (sys.stderr if sys.stderr.isatty() else None)
        if terminal is None:
            yield Progress()
            return
        from rich.console import Console
        from rich.progress import Progress as Live
        from rich.progress import SpinnerColumn, TextColumn, TimeElapsedColumn

        console = Console(file=terminal, highlight=False)
        if not console.is_interactive or console.is_dumb_terminal:  # a dumb terminal can't redraw a line
            yield Progress(terminal)
            return
        columns = (SpinnerColumn("line"), TextColumn("{task.description}", markup=False), TimeElapsedColumn())
        live = Live(*columns, console=console, transient=True, redirect_stdout=False, redirect_stderr=False)
        yield Progress(terminal, stack.enter_context(live))


def _own_terminal(stack: ExitStack) -> TextIO | None:
    """Open the terminal directly when pre-commit runs us, since it holds back a hook's output until the hook ends."""
    if not os.environ.get("PRE_COMMIT"):
        return None
    device = Path("CONOUT$" if sys.platform == "win32" else "/dev/tty")
    try:
        terminal = stack.enter_context(device.open("w", errors="replace"))
    except OSError:
        return None
    terminal.write("\n")
    return terminal
