"""Call the few parts of GitHub's API that the Action needs."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

import httpx2

from charter_hook import __version__
from charter_hook.errors import CharterError
from charter_hook.files import as_text
from charter_hook.terminal import counted, warn

_SECONDS = 20
_PAGE_SIZE, _MOST_PAGES = 100, 100
_JSON, _RAW = "application/vnd.github+json", "application/vnd.github.raw+json"
_DEFAULT_LOGIN = "github-actions[bot]"
_USUAL_WAIT = 60  # seconds; what GitHub asks for where a rate limit names no time
_ALL_WAITS = 120  # seconds that one run may spend on rate limits
_TRIES = 3
_SAFE_TO_REPEAT = ("GET", "PATCH")  # a POST that seemed to fail may still have made its comment
_AFTER_FAULT = 1  # second


class ApiError(CharterError):
    def __init__(self, cause: str, status: int = 0) -> None:
        remedy = "It needs `permissions: pull-requests: write`, which a fork's pull request is not given."
        super().__init__(cause, remedy if status in (401, 403, 404) else "")
        self.status = status


class RateLimited(ApiError):
    def __init__(self, seconds: int) -> None:
        super().__init__(
            f"The token has reached GitHub's rate limit. Run the job again in {counted(seconds, 'second')}."
        )


class Api:
    def __init__(self, repository: str, token: str) -> None:
        self._root, self._token = f"{os.environ.get('GITHUB_API_URL', '').rstrip('/')}/repos/{repository}", token
        self._waited = 0

    def call(self, method: str, path: str, body: object = None) -> Any:
        return self._send(method, f"{self._root}/{path}", body).json()

    def merge_base(self, base: str, head: str) -> str:
        return str(self.call("GET", f"compare/{base}...{head}?per_page=1")["merge_base_commit"]["sha"])

    def pages(self, path: str) -> Iterator[Any]:
        for number in range(1, _MOST_PAGES + 1):
            yield from (page := self.call("GET", f"{path}?per_page={_PAGE_SIZE}&page={number}"))
            if len(page) < _PAGE_SIZE:
                return
        raise ApiError(f"{path} has over {_MOST_PAGES} pages")

    def file(self, path: str, commit: str) -> str:
        """Fetch a file's text at a commit, or an empty string if the commit lacks it."""
        url = f"{self._root}/contents/{quote(os.fsencode(path))}?ref={commit}"
        try:
            return as_text(self._send("GET", url, accept=_RAW).content) or ""
        except ApiError as error:
            if error.status == 404:
                return ""
            raise

    def login(self) -> str:
        """Return the login that the token writes as.

        REST tells this only for people, so ask GraphQL, which does for apps too.
        """
        try:
            answer = self._send("POST", os.environ["GITHUB_GRAPHQL_URL"], {"query": "{ viewer { login } }"})
            return str(answer.json()["data"]["viewer"]["login"])
        except RateLimited:  # a guess could start a second comment
            raise
        except (ApiError, KeyError, TypeError, ValueError):
            return _DEFAULT_LOGIN

    def _send(self, method: str, url: str, body: object = None, accept: str = _JSON) -> httpx2.Response:
        """Send one request. No redirect is followed, so the token goes nowhere else."""
        headers = {
            "Accept": accept,
            "Authorization": f"Bearer {self._token}".strip(),
            "User-Agent": f"charter-hook/{__version__}",
        }
        for tries_left in reversed(range(_TRIES)):
            try:
                response = httpx2.request(method, url, json=body, headers=headers, timeout=_SECONDS)
            except httpx2.RequestError as error:
                raise ApiError(f"GitHub did not answer ({type(error).__name__}).") from None
            if response.is_server_error and tries_left and method in _SAFE_TO_REPEAT:
                time.sleep(_AFTER_FAULT)
                continue
            if not (seconds := _wait_for(response)):
                break
            if not tries_left or self._waited + seconds > _ALL_WAITS:
                raise RateLimited(seconds)
            warn(f"Waiting {counted(seconds, 'second')} for GitHub's rate limit.")
            time.sleep(seconds)
            self._waited += seconds
        if not response.is_success:
            raise ApiError(f"GitHub answered {method} with HTTP {response.status_code}.", response.status_code)
        return response


def _wait_for(response: httpx2.Response) -> int:
    """Return the seconds until a rate limit ends, or 0 if the refusal is no rate limit.

    A missing permission is a 403 too.
    """
    if response.status_code not in (403, 429):
        return 0
    after, reset = (response.headers.get(name, "") for name in ("retry-after", "x-ratelimit-reset"))
    if after.isdecimal():
        return max(int(after), 1)
    if reset.isdecimal() and response.headers.get("x-ratelimit-remaining") == "0":
        return max(int(reset) - int(time.time()), 0) + 1
    return _USUAL_WAIT if response.status_code == 429 or "rate limit" in response.text.lower() else 0
