"""A real pseudo-terminal, and what a person would see on it."""

import os
import select
import subprocess
import sys
import time

import pyte
import pytest

_WITH_TERMINAL = "import os, sys; os.login_tty(0); os.execvp(sys.argv[1], sys.argv[1:])"
_SECONDS = 60


class Screen:
    def __init__(self, repo, *command, columns=80, **variables):
        termios = pytest.importorskip("termios", reason="this system has no pseudo-terminals")
        self._ours, theirs = os.openpty()
        termios.tcsetwinsize(theirs, (400, columns))
        self.raw, self._screen = b"", pyte.Screen(columns, 400)
        self._stream = pyte.ByteStream(self._screen)
        environment = {**os.environ, "TERM": "xterm", **variables}
        words = [sys.executable, "-c", _WITH_TERMINAL, *map(str, command)]
        self._process = subprocess.Popen(words, cwd=repo.path, stdin=theirs, env=environment)
        os.close(theirs)

    @property
    def lines(self):
        return "\n".join(line.rstrip() for line in self._screen.display).rstrip().split("\n")

    def colour_of(self, text):
        row = next(number for number, line in enumerate(self.lines) if text in line)
        return self._screen.buffer[row][self.lines[row].index(text)].fg

    def type(self, keys):
        os.write(self._ours, keys.encode())

    def _read(self, deadline):
        assert select.select([self._ours], [], [], max(deadline - time.monotonic(), 0))[0], self.lines
        try:
            chunk = os.read(self._ours, 65536)
        except OSError:  # how Linux says that the other end is closed
            return False
        self.raw += chunk
        self._stream.feed(chunk)
        return bool(chunk)

    def wait_for(self, text):
        deadline = time.monotonic() + _SECONDS
        while text not in "\n".join(self.lines):
            assert self._read(deadline), self.lines

    def finished(self):
        deadline = time.monotonic() + _SECONDS
        while self._read(deadline):
            pass
        self.code = self._process.wait()
        os.close(self._ours)
        return self
