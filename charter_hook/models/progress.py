"""Show the progress of model calls, which take minutes: in the spinner on a terminal, and otherwise as lines."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from charter_hook import terminal
from charter_hook.terminal import harmless, is_watched, one_line, ticker, warn


def tell(text: str) -> None:
    """Print a line where the spinner is, or else to stderr."""
    if ticker.terminal in (None, sys.stderr):
        warn(text)
        return
    with ticker:
        print(harmless(text), file=ticker.terminal, flush=True)


@contextmanager
def step(label: str) -> Iterator[None]:
    label, start = one_line(label), time.monotonic()
    if not ticker.terminal:
        if not terminal.quiet:
            warn(f"{label} ...")
        yield
        return
    ticker.steps.append(label)
    try:
        yield
    finally:
        ticker.steps.remove(label)
        tell(f"{label}: {time.monotonic() - start:.0f} s")


@contextmanager
def past_pre_commit() -> Iterator[None]:
    """Show progress on the user's own terminal when pre-commit runs us: it holds back a hook's output until the end."""
    with ExitStack() as stack:
        with suppress(OSError):  # there is no terminal
            if os.environ.get("PRE_COMMIT") and not terminal.quiet:
                device = "CONOUT$" if sys.platform == "win32" else "/dev/tty"
                if is_watched(own := stack.enter_context(open(device, "w", errors="replace"))):
                    own.write("\n")
                    ticker.start("charter-hook", own)
                    stack.callback(ticker.stop)
        yield
