"""What the two SDK providers share: an explicit key, and deadlines that hold."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from charter_hook.models.failures import timed_out, unreachable
from charter_hook.models.protocol import ModelError
from charter_hook.models.specs import api_key

T = TypeVar("T")
CONNECT_SECONDS = 4.0  # with the SDK's import, a dead network then costs a commit under ten seconds


def required_key(provider: str) -> tuple[str, str]:
    """Given no key, an SDK would go looking for tokens and stored profiles that nobody offered us."""
    variable, key = api_key(provider)
    if not key:
        raise ModelError(f"{variable} is not set", "Set it, or use --offline.", lasting=True)
    return variable, key


class Exchange:
    """Runs one SDK call under two deadlines that the HTTP client's own timeouts don't give.

    Those restart with every byte received, and don't cover looking up the host's name.
    """

    def __init__(self) -> None:
        self._sending, self._connected = threading.Event(), threading.Event()
        self.event_hooks = {"request": [self._watch]}

    def _watch(self, request: Any) -> None:
        self._sending.set()
        request.extensions["trace"] = self._trace

    def _trace(self, event: str, _: object) -> None:
        if "send_request" in event:
            self._connected.set()

    def run(self, call: Callable[[], T], timeout: float) -> T:
        future: Future[T] = Future()
        deadline = time.monotonic() + timeout

        def work() -> None:
            try:
                future.set_result(call())
            except BaseException as error:  # handed to the caller's thread, which raises it
                future.set_exception(error)
            self._sending.set()
            self._connected.set()

        threading.Thread(target=work, daemon=True).start()
        if self._sending.wait(timeout) and not self._connected.wait(min(CONNECT_SECONDS, timeout)):
            raise unreachable(f"none within {min(CONNECT_SECONDS, timeout):.0f} seconds")
        try:
            return future.result(max(deadline - time.monotonic(), 0))
        except TimeoutError:
            raise timed_out(timeout) from None
