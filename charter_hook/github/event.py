"""What started the workflow, and which branch that lets us commit to."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from charter_hook.errors import CharterError

_AFTER_A_PUSH = ("push", "pull_request")
_ON_DEMAND = ("workflow_dispatch", "repository_dispatch", "schedule")


@dataclass(frozen=True)
class Event:
    name: str
    server: str
    repository: str
    sha: str  # what a plain checkout holds: for a pull request, a trial merge
    head: str  # the branch's commit when the event happened
    branch: str
    number: int  # of the pull request, or 0
    base: str  # the commit that the pull request is to be merged into
    obstacle: str  # why nothing may be pushed, or empty

    @property
    def follows_a_push(self) -> bool:
        return self.name in _AFTER_A_PUSH


def read_event() -> Event:
    name, server, repository, sha, ref = (
        os.environ.get(f"GITHUB_{part}", "") for part in ("EVENT_NAME", "SERVER_URL", "REPOSITORY", "SHA", "REF")
    )
    payload = _payload()
    pull = payload.get("pull_request") or {}
    head = pull.get("head") or {}
    branch = head.get("ref", "") if pull else ref.removeprefix("refs/heads/") * ref.startswith("refs/heads/")
    if not (name and server and repository):
        obstacle = "this is not a GitHub workflow"
    elif name not in (*_AFTER_A_PUSH, *_ON_DEMAND):
        obstacle = f"it does not commit on `{name}` events"
    elif pull and (head.get("repo") or {}).get("full_name", "").lower() != repository.lower():
        obstacle = "the pull request comes from a fork"
    elif pull.get("state") == "closed":
        obstacle = "the pull request is closed"
    else:
        obstacle = "" if branch else "this run is for a tag, not a branch"
    number, base = int(pull.get("number", 0)), (pull.get("base") or {}).get("sha", "")
    return Event(name, server.rstrip("/"), repository, sha, head.get("sha", sha), branch, number, base, obstacle)


def _payload() -> dict[str, Any]:
    if not (path := os.environ.get("GITHUB_EVENT_PATH")):
        return {}
    try:
        return dict(json.loads(Path(path).read_bytes()))
    except (ValueError, TypeError):
        raise CharterError("the event is not a JSON object", "Check GITHUB_EVENT_PATH.", path=path) from None
