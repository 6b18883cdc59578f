"""Write to the workflow runner: its log, annotations, outputs and step summary."""

from __future__ import annotations

import io
import json
import os
import re
import sys
from collections import Counter
from collections.abc import Mapping, Sequence

from charter_hook.terminal import harmless, warn

# The runner obeys `::name::` at the start of a line, after any space, and `##[name]` anywhere.
_LEADING_COMMAND = re.compile(r"^([^\w:\n]*:)(?=:)", re.MULTILINE)
_LONGEST_ANNOTATION, _MOST_ANNOTATIONS = 4000, 10


class Runner(io.TextIOBase):
    """Stand in for stdout and stderr, so that nothing we print acts as a workflow command or shows a secret."""

    def __init__(self, secrets: Sequence[str]) -> None:
        self._log, self._secrets, self._unfinished = sys.stdout, secrets, ""
        self._annotated = Counter[str]()

    def take_over(self) -> None:
        """Replace stdout and stderr for the rest of the process, so that unexpected errors are filtered too."""
        sys.stdout = sys.stderr = self

    def write(self, text: str) -> int:
        lines, newline, self._unfinished = (self._unfinished + text).rpartition("\n")
        self._send(_LEADING_COMMAND.sub(r"\1 ", harmless(self.redacted(lines))) + newline)
        return len(text)

    def _send(self, text: str) -> None:
        self._log.write(text.replace("##[", "## ["))
        self._log.flush()

    def redacted(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "***")
        return text

    def annotate(self, level: str, message: str, path: str = "", line: int = 0) -> None:
        self._annotated[level] += 1
        place = f",file={self._encoded(path, ':,')},line={line or 1}" if path else ""
        self._send(f"::{level} title=charter-hook{place}::{self._encoded(message)}\n")

    def room_for(self, level: str) -> int:
        """Count the annotations of this level that GitHub would still show."""
        return _MOST_ANNOTATIONS - self._annotated[level]

    def _encoded(self, text: str, also: str = "") -> str:
        text = harmless(self.redacted(text))[:_LONGEST_ANNOTATION]
        return re.sub(f"[%\n{also}]", lambda match: f"%{ord(match[0]):02X}", text)

    def set_outputs(self, outputs: Mapping[str, object]) -> None:
        """Set the step's outputs. Give text from the repository as a list: as JSON it can't start a line of its own."""
        lines = (f"{name}={v if isinstance(v, str) else json.dumps(v)}\n" for name, v in outputs.items())
        self._append("GITHUB_OUTPUT", "".join(lines))

    def add_summary(self, markdown: str) -> None:
        try:
            self._append("GITHUB_STEP_SUMMARY", markdown)
        except OSError as error:
            warn(f"The step summary was not written: {error}")

    def _append(self, variable: str, text: str) -> None:
        if path := os.environ.get(variable):
            with open(path, "ab") as file:
                file.write(self.redacted(text).encode(errors="replace"))
