"""Make HTTP calls for the two SDK providers, with an explicit key and address, and with deadlines that hold."""

from __future__ import annotations

import os
import re
import socket
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from time import monotonic
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from charter_hook.models.names import api_key, host_of
from charter_hook.models.protocol import Access, ModelError, Reply, Request, described, lost, timed_out, unreachable

if TYPE_CHECKING:
    import httpx2

T = TypeVar("T")
CONNECT_SECONDS = 4.0  # with the SDK's import, a dead network then costs a commit under ten seconds
IDLE_SECONDS = 10.0  # a call that fails after this long may have been cut by a proxy for its silence
_KEEPALIVE_SECONDS = 60
_REFUSED_EFFORT = re.compile(r"HTTP 400 .*(effort|thinking)", re.IGNORECASE)


class Manner(NamedTuple):
    """Options for a call: whether to stream, and to ask for high effort.

    A refusal or a proxy's time-out changes them.
    """

    high_effort: bool = True
    streamed: bool = False


class Service(ABC):
    def __init__(self, provider: str, url_variable: str, default_url: str) -> None:
        # Given no key, an SDK would go looking for tokens and stored profiles that nobody offered us.
        variable, self._key = api_key(provider)
        self._url = os.environ.get(url_variable, "").strip() or default_url
        self._url_variable, self._sign_in = url_variable, f"Check {variable}."
        self._manner = Manner()
        unset = ModelError(f"{variable} is not set", "Set it, or use --offline.", lasting=True)
        route = host_of(self._url) + ("" if self._url == default_url else f" ({url_variable})")
        self.access = Access(route, f"the API key in {variable}") if self._key else Access(route, "nothing", unset)

    @abstractmethod
    def _call(self, client: httpx2.Client, request: Request, manner: Manner) -> Reply:
        """Send one request through the SDK, and turn the service's refusals into `ModelError`."""

    def ask(self, request: Request, *, timeout: float) -> Reply:
        manner, start = self._manner, monotonic()
        try:
            return self._attempt(request, manner, timeout)
        except ModelError as error:
            took = monotonic() - start
            if manner.high_effort and _REFUSED_EFFORT.match(error.cause):
                self._manner = self._manner._replace(high_effort=False)
                return self.ask(request, timeout=max(timeout - took, 1))
            if error.retry_after is not None and took >= IDLE_SECONDS:
                self._manner = self._manner._replace(streamed=True)
            raise

    def _attempt(self, request: Request, manner: Manner, timeout: float) -> Reply:
        import httpx2

        exchange = Exchange()

        def call() -> Reply:
            with exchange.client(timeout + 1) as client:  # our own deadline comes first
                return self._call(client, request, manner)

        try:
            return exchange.run(call, timeout)
        except ModelError:
            raise
        except Exception as error:
            if isinstance(error, httpx2.TimeoutException):
                raise timed_out(timeout) from None
            if isinstance(error, httpx2.ReadError | httpx2.WriteError | httpx2.RemoteProtocolError):
                raise lost(described(error)) from None
            if isinstance(error, httpx2.HTTPError):
                raise unreachable(described(error)) from None
            if exchange.answered:  # by a captive portal, say
                remedy = f"Check the network and {self._url_variable}."
                raise ModelError(f"the answer was not a message ({described(error)})", remedy) from None
            raise


class Exchange:
    """Run one SDK call under two deadlines, one to connect and one for the whole call.

    The HTTP client's own timeouts restart with every byte received, and don't cover looking up the host's name.
    """

    def __init__(self) -> None:
        self._sending, self._connected = threading.Event(), threading.Event()
        self.answered = False

    def client(self, timeout: float) -> httpx2.Client:
        """Build the HTTP client, which follows no redirect. Anthropic's own can't read an IPv6 range in NO_PROXY."""
        import httpx2

        try:
            return httpx2.Client(timeout=timeout, event_hooks={"request": [self._watch]})
        except (OSError, ValueError, httpx2.InvalidURL) as error:
            kind = "SSL_CERT_(FILE|DIR)|SSLKEYLOGFILE" if isinstance(error, OSError) else "(ALL|HTTPS?)_PROXY"
            if not (names := [name for name in sorted(os.environ) if re.fullmatch(kind, name.upper())]):
                raise
            cause = f"{' or '.join(names)} can't be used ({described(error)})"
            raise ModelError(cause, "Correct or unset it, or use --offline.", lasting=True) from None

    def _watch(self, request: Any) -> None:
        self._sending.set()
        request.extensions["trace"] = self._trace

    def _trace(self, event: str, details: dict[str, Any]) -> None:
        if event.endswith("connect_tcp.complete"):
            _keep_alive(details["return_value"].get_extra_info("socket"))
        elif "send_request" in event:
            self._connected.set()
        elif event.endswith("receive_response_headers.complete"):
            self.answered = True

    def run(self, call: Callable[[], T], timeout: float) -> T:
        future: Future[T] = Future()
        deadline = monotonic() + timeout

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
            return future.result(max(deadline - monotonic(), 0))
        except TimeoutError:
            raise timed_out(timeout) from None


def _keep_alive(connection: socket.socket) -> None:
    """Turn on TCP keep-alive, since routers drop a connection that is silent while the model thinks."""
    idle = "TCP_KEEPIDLE" if hasattr(socket, "TCP_KEEPIDLE") else "TCP_KEEPALIVE"  # its name on macOS
    with suppress(OSError, AttributeError):
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, idle), _KEEPALIVE_SECONDS)
