"""Call models under one deadline, with retries, several at a time, and stop cleanly on Ctrl-C."""

from __future__ import annotations

import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from time import monotonic, sleep
from typing import TypeVar

from charter_hook.errors import CharterError
from charter_hook.models.progress import step
from charter_hook.models.protocol import Json, Model, ModelError, Request, Usage, answer_in

RUN_SECONDS = 600.0
CALL_SECONDS = 240.0
_ATTEMPTS = 3
_LONGEST_WAIT = 30.0  # a longer Retry-After is not worth holding up a commit for
T = TypeVar("T")
R = TypeVar("R")


def run_seconds(flag: float | None, default: float = RUN_SECONDS) -> float:
    given = flag or os.environ.get("CHARTER_HOOK_TIMEOUT", "").strip() or default
    try:
        if 0 < (seconds := float(given)) < 10**6:
            return seconds
    except ValueError:
        pass
    raise CharterError(f"'{given}' is not a timeout", "Give --timeout or CHARTER_HOOK_TIMEOUT in seconds, such as 300.")


class Caller:
    def __init__(self, seconds: float = RUN_SECONDS, *, each_call: float = 0, shows_steps: bool = True) -> None:
        """All calls must end within `seconds`. One call may take `each_call`, or by default a share of `seconds`."""
        self._shows_steps, self._deadline = shows_steps, monotonic() + seconds
        self._call_seconds = each_call or max(CALL_SECONDS, seconds * CALL_SECONDS / RUN_SECONDS)
        self._down: dict[str, ModelError] = {}

    def ask(self, model: Model, request: Request, label: str, usage: Usage) -> Json:
        if model.name in self._down:
            raise self._down[model.name]
        with step(f"{label} with {model.name}") if self._shows_steps else nullcontext():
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
                return answer_in(reply.text, request)

    def _wait_or_raise(self, model: Model, error: ModelError, attempt: int) -> None:
        if error.lasting:
            self._down[model.name] = error
        if error.retry_after is None or attempt == _ATTEMPTS:
            raise error
        wait = max(error.retry_after, 0.5 * attempt)
        if wait > min(_LONGEST_WAIT, self._deadline - monotonic()):
            raise error
        sleep(wait)


@contextmanager
def stopping_cleanly() -> Iterator[None]:
    """Treat a kill or a closed terminal as Ctrl-C, so that the programs we started are ended too."""
    names = ("SIGTERM", "SIGHUP") if threading.current_thread() is threading.main_thread() else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    before = {number: signal.signal(number, signal.default_int_handler) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def side_by_side(work: Callable[[T], R], items: Sequence[T], most: int) -> list[R]:
    if len(items) <= 1:
        return [work(item) for item in items]
    from multiprocessing.pool import ThreadPool  # its threads are daemons, so Ctrl-C waits for no model

    with ThreadPool(min(most, len(items))) as pool:
        results = pool.map_async(work, items, chunksize=1)
        while not results.ready():
            results.wait(0.2)  # on Windows, Ctrl-C can't interrupt a wait that has no timeout
        return results.get()
