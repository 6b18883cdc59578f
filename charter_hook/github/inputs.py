"""The Action's inputs, which action.yml puts in the environment."""

from __future__ import annotations

import os
from base64 import b64encode
from dataclasses import dataclass, field

from charter_hook.errors import CharterError, nearest
from charter_hook.models.specs import KEY_VARIABLES, spec_problem

CHECK, UPDATE = "check", "update"


@dataclass(frozen=True)
class Inputs:
    mode: str
    comment: bool
    strict: bool
    paths: list[str]
    ranker: str
    reviewer: str


@dataclass(frozen=True)
class Secrets:
    token: str = field(repr=False)
    keys: dict[str, str] = field(repr=False)  # by provider

    @property
    def basic(self) -> str:
        """The token as git sends it."""
        return b64encode(f"x-access-token:{self.token}".encode()).decode() if self.token else ""

    @property
    def texts(self) -> list[str]:
        return [text for text in (self.basic, self.token, *self.keys.values()) if text]


def take_secrets() -> Secrets:
    """Moves them out of the environment, so that a child process has only those that it is handed."""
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
    return Inputs(
        mode=_one_of("mode", CHECK, UPDATE),
        comment=_one_of("comment", "false", "true") == "true",
        strict=_one_of("strict", "false", "true") == "true",
        paths=[line.strip() for line in _text("paths").split("\n") if line.strip()],
        ranker=_text("ranker"),
        reviewer=_text("reviewer"),
    )


def _text(name: str) -> str:
    return os.environ.get(f"CHARTER_HOOK_{name.upper()}", "").strip()


def _one_of(name: str, *choices: str) -> str:
    """The first choice is the default."""
    if (value := _text(name).lower() or choices[0]) not in choices:
        remedy = f"{nearest(value, choices)}Choose {' or '.join(choices)}."
        raise CharterError(f"The input `{name}` can't be '{value}'", remedy)
    return value
