"""Show a spinner when a command has been silent for a while.

It draws its own line: beside a busy main thread, importing `rich` would take seconds.
"""

from __future__ import annotations

import _thread  # `threading` would slow every commit that is made at a terminal
import sys
import time

PATIENCE = 1.5  # seconds of silence before anything is shown
_FRAME = 0.1  # seconds
_SPINNER = "-\\|/"


class Ticker:
    """A spinner on stderr.

    Code that prints or prompts does so inside `with ticker`, which hides the spinner meanwhile.
    """

    def __init__(self) -> None:
        self._lock = _thread.allocate_lock()
        self._label, self._drawn, self._holders, self._silent_since = "", 0, 0, 0.0

    def start(self, label: str) -> None:
        self._label, self._silent_since = label, time.monotonic()
        _thread.start_new_thread(self._tick, (self._silent_since,))

    def stop(self) -> None:
        with self:
            self._label = ""

    def __enter__(self) -> None:
        with self._lock:
            self._holders += 1
            if self._drawn:
                self._write(f"\r{' ' * self._drawn}\r")
                self._drawn = 0

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._holders -= 1
            self._silent_since = time.monotonic()

    def _tick(self, start: float) -> None:
        while self._label:
            time.sleep(_FRAME)
            with self._lock:
                now = time.monotonic()
                if self._label and not self._holders and now - self._silent_since >= PATIENCE:
                    text = f"{_SPINNER[int(now / _FRAME) % len(_SPINNER)]} {self._label}: {now - start:.0f} s"
                    self._write(f"\r{text}")
                    self._drawn = len(text)

    def _write(self, text: str) -> None:
        try:
            print(text, end="", file=sys.stderr, flush=True)
        except OSError:  # the terminal is gone
            self._label = ""
