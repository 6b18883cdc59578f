"""What the two SDK providers share: deadlines that hold, and HTTP failures in the user's terms."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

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


def unreachable(detail: str) -> ModelError:
    return ModelError(f"no connection ({detail})", "Check the network, or use --offline.", lasting=True)


def timed_out(seconds: float) -> ModelError:
    return ModelError(f"no answer within {seconds:.0f} seconds", "Run again later, or raise --timeout.", lasting=True)


def unfinished(reason: object) -> ModelError:
    if str(reason).lower() == "max_tokens":
        return ModelError("the reply was cut short", "Run again, or choose another model.")
    return ModelError(f"the model declined or stopped early ({reason})", "Run again, or choose another model.")


def status_error(status: int, message: str, retry_after: str | None, *, key: str, variable: str) -> ModelError:
    message = " ".join(message.replace(key, "***").split())[:200].rstrip(".")
    cause = f"HTTP {status} ({message})" if message else f"HTTP {status}"
    if status in (401, 403) or "API key" in message:
        return ModelError(cause, f"Check {variable}.", lasting=True)
    if status == 402:
        return ModelError(cause, "Check the account's billing.", lasting=True)
    if status == 404:
        return ModelError(cause, "Check the model's name.", lasting=True)
    if status in (408, 409, 429) or status >= 500:
        remedy = "Wait for the rate limit, then run again." if status == 429 else "Run again later."
        return ModelError(cause, remedy, retry_after=_seconds(retry_after))
    return ModelError(cause, "Check the model's name, or choose another model.")


def _seconds(retry_after: str | None) -> float:
    if not retry_after:
        return 0.0
    try:
        seconds = (
            float(retry_after)
            if retry_after[0].isdigit()
            else parsedate_to_datetime(retry_after).timestamp() - time.time()
        )
    except ValueError:
        return 0.0
    return max(seconds, 0.0)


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
