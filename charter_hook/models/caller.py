"""Asks a model on behalf of a whole run: its deadline, its retries and its progress."""

from __future__ import annotations

import os
from time import monotonic, sleep
from typing import TYPE_CHECKING

from charter_hook.errors import CharterError
from charter_hook.models.protocol import Json, Model, ModelError, Request, Usage, last_json_object

if TYPE_CHECKING:
    from charter_hook.models.progress import Progress

RUN_SECONDS = 600.0
CALL_SECONDS = 240.0
_ATTEMPTS = 3
_LONGEST_WAIT = 30.0  # a longer Retry-After is not worth holding up a commit for


def run_seconds(flag: float | None) -> float:
    given = flag or os.environ.get("CHARTER_HOOK_TIMEOUT", "").strip() or RUN_SECONDS
    try:
        if 0 < (seconds := float(given)) < 10**6:
            return seconds
    except ValueError:
        pass
    raise CharterError(f"'{given}' is not a timeout", "Give --timeout or CHARTER_HOOK_TIMEOUT in seconds, such as 300.")


class Caller:
    def __init__(self, progress: Progress, seconds: float = RUN_SECONDS) -> None:
        self._progress, self._deadline = progress, monotonic() + seconds
        self._call_seconds = max(CALL_SECONDS, seconds * CALL_SECONDS / RUN_SECONDS)
        self._down: dict[str, ModelError] = {}

    def ask(self, model: Model, request: Request, label: str, usage: Usage) -> Json:
        if model.name in self._down:
            raise self._down[model.name]
        with self._progress.step(f"{label} with {model.name}"):
            attempt = 0
            while True:
                attempt += 1
                if (left := self._deadline - monotonic()) <= 0:
                    raise ModelError("the run reached its deadline", "Run again, or raise --timeout.")
                try:
                    usage.calls += 1
                    reply = model.ask(request, timeout=min(left, self._call_seconds))
                except ModelError as error:
                    self._wait_or_raise(model, error, attempt)
                    continue
                usage.input_tokens += reply.input_tokens
                usage.output_tokens += reply.output_tokens
                return _parsed(reply.text)

    def _wait_or_raise(self, model: Model, error: ModelError, attempt: int) -> None:
        if error.lasting:
            self._down[model.name] = error
        if error.retry_after is None or attempt == _ATTEMPTS:
            raise error
        wait = max(error.retry_after, 0.5 * attempt)
        if wait > min(_LONGEST_WAIT, self._deadline - monotonic()):
            raise error
        sleep(wait)


def _parsed(text: str) -> Json:
    remedy = "Run again, or choose a more capable model."
    if not text.strip():
        raise ModelError("the reply was empty", remedy)
    if (found := last_json_object(text)) is None:
        raise ModelError("the reply was not JSON, or was cut short", remedy)
    return found
