"""Read what the workflow gives the Action through the environment: its inputs, its secrets and the triggering event."""

from __future__ import annotations

import json
import os
from base64 import b64encode
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from charter_hook.errors import CharterError, nearest
from charter_hook.models.names import KEY_VARIABLES, spec_problem

CHECK, UPDATE = "check", "update"
_AFTER_A_PUSH = ("push", "pull_request")
_ON_DEMAND = ("workflow_dispatch", "repository_dispatch", "schedule")


@dataclass(frozen=True)
class Inputs:
    mode: str
    comment: bool
    audit: bool
    strict_audit: bool
    strict: bool
    fail_on_notices: bool
    paths: list[str]
    ranker: str
    reviewer: str


@dataclass(frozen=True)
class Secrets:
    token: str = field(repr=False)
    keys: dict[str, str] = field(repr=False)  # by provider

    @property
    def basic(self) -> str:
        """Encode the token as git sends it in an HTTP Basic header."""
        return b64encode(f"x-access-token:{self.token}".encode()).decode() if self.token else ""

    @property
    def texts(self) -> list[str]:
        return [text for text in (self.basic, self.token, *self.keys.values()) if text]


@dataclass(frozen=True)
class Trigger:
    name: str
    server: str
    repository: str
    sha: str  # what a plain checkout holds: for a pull request, a trial merge
    head: str  # the branch's commit when the event happened
    branch: str
    number: int  # of the pull request, or 0
    base: str  # the commit that the pull request is to be merged into
    closed: bool  # the pull request is
    obstacle: str  # why nothing may be pushed, or empty

    @property
    def follows_a_push(self) -> bool:
        return self.name in _AFTER_A_PUSH

    @property
    def is_queued(self) -> bool:
        return self.name == "merge_group"


def take_secrets() -> Secrets:
    """Move the keys and the token out of the environment, so that a child process has only those that it is handed."""
    keys = {}
    for provider, variables in KEY_VARIABLES.items():
        if key := os.environ.pop(f"CHARTER_HOOK_{provider.upper()}_API_KEY", "").strip():
            keys[provider] = key
        for variable in variables:  # a key that the job holds for another step was not offered to us
            os.environ.pop(variable, None)
    return Secrets(os.environ.pop("CHARTER_HOOK_GITHUB_TOKEN", "").strip(), keys)


def read_inputs() -> Inputs:
    for role in ("ranker", "reviewer"):
        if _text(role) and (problem := spec_problem(role, _text(role))):
            raise CharterError(f"The input `{role}`: {problem[0]}", problem[1])
    audit = _one_of("audit", "false", "true", "strict")
    return Inputs(
        mode=_one_of("mode", CHECK, UPDATE),
        comment=_one_of("comment", "false", "true") == "true",
        audit=audit != "false",
        strict_audit=audit == "strict",
        strict=_one_of("strict", "false", "true") == "true",
        fail_on_notices=_one_of("fail-on-notices", "false", "true") == "true",
        paths=[line.strip() for line in _text("paths").split("\n") if line.strip()],
        ranker=_text("ranker"),
        reviewer=_text("reviewer"),
    )


def _text(name: str) -> str:
    return os.environ.get(f"CHARTER_HOOK_{name.upper().replace('-', '_')}", "").strip()


def _one_of(name: str, *choices: str) -> str:
    """Read an input that must be one of these choices. The first is the default."""
    if (value := _text(name).lower() or choices[0]) not in choices:
        remedy = f"{nearest(value, choices)}Choose {' or '.join(choices)}."
        raise CharterError(f"The input `{name}` can't be '{value}'", remedy)
    return value


def read_event() -> Trigger:
    name, server, repository, sha, ref = (
        os.environ.get(f"GITHUB_{part}", "") for part in ("EVENT_NAME", "SERVER_URL", "REPOSITORY", "SHA", "REF")
    )
    payload = _payload()
    pull = payload.get("pull_request") or {}
    head = pull.get("head") or {}
    pushed = ref.removeprefix("refs/heads/") if ref.startswith("refs/heads/") else ""
    branch = head.get("ref", "") if pull else pushed
    closed = pull.get("state") == "closed"
    if not (name and server and repository):
        obstacle = "this is not a GitHub workflow"
    elif name not in (*_AFTER_A_PUSH, *_ON_DEMAND):
        obstacle = f"it does not commit on `{name}` events"
    elif pull and (head.get("repo") or {}).get("full_name", "").lower() != repository.lower():
        obstacle = "the pull request comes from a fork"
    elif closed:
        obstacle = "the pull request is closed"
    else:
        obstacle = "" if branch else "this run is for a tag, not a branch"
    number, base = int(pull.get("number", 0)), (pull.get("base") or {}).get("sha", "")
    commit = head.get("sha", sha)
    return Trigger(name, server.rstrip("/"), repository, sha, commit, branch, number, base, closed, obstacle)


def _payload() -> dict[str, Any]:
    if not (path := os.environ.get("GITHUB_EVENT_PATH")):
        return {}
    try:
        return dict(json.loads(Path(path).read_bytes()))
    except (ValueError, TypeError):
        raise CharterError("the event is not a JSON object", "Check GITHUB_EVENT_PATH.", path=path) from None
