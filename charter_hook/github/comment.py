"""The one comment that the Action keeps on a pull request."""

from __future__ import annotations

import zlib
from collections.abc import Sequence

from charter_hook.github.api import Api
from charter_hook.github.markdown import document

_LARGEST = 60_000  # GitHub takes 65,536 characters
_NOTHING = "This pull request changes no summary, and no decision is known to govern its files."


def marker_for(paths: Sequence[str]) -> str:
    """Two jobs that look after different charters each keep a comment of their own."""
    return f"<!-- charter-hook {zlib.crc32(ascii(sorted(paths)).encode()):08x} -->"


def keep_comment(api: Api, number: int, paths: Sequence[str], parts: Sequence[str]) -> str:
    """Write or rewrite the comment, and give its address. With nothing to say, none is started."""
    marker = marker_for(paths)
    body = document([marker, "## charter-hook", *(parts or [_NOTHING])], _LARGEST).strip()
    login = api.login()
    for comment in api.pages(f"issues/{number}/comments"):
        author = (comment.get("user") or {}).get("login")
        # Anybody can paste the marker, and the token could edit their comment.
        if author in (login, f"{login}[bot]") and (comment.get("body") or "").startswith(marker):
            if comment["body"] != body:
                api.call("PATCH", f"issues/comments/{int(comment['id'])}", {"body": body})
            return str(comment["html_url"])
    return str(api.call("POST", f"issues/{number}/comments", {"body": body})["html_url"]) if parts else ""
