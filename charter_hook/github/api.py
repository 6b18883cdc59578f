"""The little of GitHub's API that the comment needs."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

import httpx2

from charter_hook import __version__
from charter_hook.errors import CharterError
from charter_hook.files import as_text

_SECONDS = 20
_PAGE_SIZE, _MOST_PAGES = 100, 100
_JSON, _RAW = "application/vnd.github+json", "application/vnd.github.raw+json"
_DEFAULT_LOGIN = "github-actions[bot]"


class ApiError(CharterError):
    def __init__(self, cause: str, status: int = 0) -> None:
        remedy = "It needs `permissions: pull-requests: write`, which a fork's pull request is not given."
        super().__init__(cause, remedy if status in (401, 403, 404) else "")
        self.status = status


class Api:
    def __init__(self, repository: str, token: str) -> None:
        self._root, self._token = f"{os.environ.get('GITHUB_API_URL', '').rstrip('/')}/repos/{repository}", token

    def call(self, method: str, path: str, body: object = None) -> Any:
        return self._send(method, f"{self._root}/{path}", body).json()

    def pages(self, path: str) -> Iterator[Any]:
        for number in range(1, _MOST_PAGES + 1):
            yield from (page := self.call("GET", f"{path}?per_page={_PAGE_SIZE}&page={number}"))
            if len(page) < _PAGE_SIZE:
                return
        raise ApiError(f"{path} has over {_MOST_PAGES} pages")

    def file(self, path: str, commit: str) -> str:
        """Empty if the commit has no such file."""
        url = f"{self._root}/contents/{quote(os.fsencode(path))}?ref={commit}"
        try:
            return as_text(self._send("GET", url, accept=_RAW).content) or ""
        except ApiError as error:
            if error.status == 404:
                return ""
            raise

    def login(self) -> str:
        """Who the token writes as. REST answers this only for people; GraphQL does for apps too."""
        try:
            answer = self._send("POST", os.environ["GITHUB_GRAPHQL_URL"], {"query": "{ viewer { login } }"})
            return str(answer.json()["data"]["viewer"]["login"])
        except (ApiError, KeyError, TypeError, ValueError):
            return _DEFAULT_LOGIN

    def _send(self, method: str, url: str, body: object = None, accept: str = _JSON) -> httpx2.Response:
        """No redirect is followed, so the token goes nowhere else."""
        headers = {
            "Accept": accept,
            "Authorization": f"Bearer {self._token}".strip(),
            "User-Agent": f"charter-hook/{__version__}",
        }
        try:
            response = httpx2.request(method, url, json=body, headers=headers, timeout=_SECONDS)
        except httpx2.RequestError as error:
            raise ApiError(f"GitHub did not answer ({type(error).__name__}).") from None
        if not response.is_success:
            raise ApiError(f"GitHub answered {method} with HTTP {response.status_code}.", response.status_code)
        return response
