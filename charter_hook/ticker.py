"""Show a spinner while a command is silent, with the steps that it is waiting for.

It draws its own line: beside a busy main thread, importing `rich` would take seconds.
"""

from __future__ import annotations

import _thread  # `threading` would slow every commit that is made at a terminal
import os
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TextIO

PATIENCE = 1.5  # seconds of silence before a command that names no step gets a spinner
_FRAME = 0.1  # seconds
_SPINNER = "-\\|/"
_USUAL_COLUMNS = 80


class Ticker:
    """A spinner on a terminal. Code that prints or prompts does so inside `with ticker`, which hides it meanwhile."""

    def __init__(self) -> None:
        self._lock = _thread.allocate_lock()
        self.terminal: TextIO | None = None  # None while the spinner is off
        self.steps: list[str] = []  # those under way, which are shown in place of the command's name
        self._label, self._drawn, self._holders, self._silent_since = "", 0, 0, 0.0

    def start(self, label: str, terminal: TextIO) -> None:
        """Start the spinner, or move it to another terminal."""
        with self, self._lock:
            if not self.terminal:
                _thread.start_new_thread(self._tick, (time.monotonic(),))
            self._label, self.terminal = label, terminal

    def stop(self) -> None:
        with self, self._lock:
            self.terminal = None

    def __enter__(self) -> None:
        with self._lock:
            self._holders += 1
            if self._drawn:
                self._draw("")

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._holders -= 1
            self._silent_since = time.monotonic()

    def _tick(self, start: float) -> None:
        while True:
            time.sleep(_FRAME)
            with self._lock:
                if not self.terminal:
                    return
                now = time.monotonic()
                if not self._holders and (self.steps or now - self._silent_since >= PATIENCE):
                    frame = _SPINNER[int(now / _FRAME) % len(_SPINNER)]
                    self._draw(f"{frame} {now - start:.0f} s: {'; '.join(self.steps) or self._label}")

    def _draw(self, text: str) -> None:
        """Replace the spinner's line. It is cut to the terminal's width, since a wrapped line can't be erased."""
        assert self.terminal
        try:
            columns = os.get_terminal_size(self.terminal.fileno()).columns or _USUAL_COLUMNS
        except (OSError, ValueError):  # Windows measures only the standard streams
            columns = _USUAL_COLUMNS
        cells = 1 if text.isascii() else 2  # the most that one character takes
        text = text[: (columns - 1) // cells]
        try:
            print(f"\r{' ' * self._drawn}\r{text}", end="", file=self.terminal, flush=True)
            self._drawn = len(text) * cells
        except OSError:  # the terminal is gone
            self.terminal, self._drawn = None, 0
