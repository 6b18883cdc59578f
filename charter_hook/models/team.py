"""Choose the models that rank and review: by a flag, else the environment, else the settings, else the API keys."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import NamedTuple

from charter_hook.errors import CharterError
from charter_hook.models.names import KEY_VARIABLES, NOBODY, PROVIDERS, api_key, foreign_host, spec_problem
from charter_hook.models.protocol import Access, Model, ModelError, Reply, Request, described, introduced
from charter_hook.settings import FILE_NAME, Settings

_ANY_CONTEXT = 10**9  # so that a provider that could not be built fails for that, and not for the charter's size


class Team(NamedTuple):
    ranker: Model | None = None
    reviewer: Model | None = None
    chose_offline: bool = False  # as opposed to having no key

    def __str__(self) -> str:
        ranks = f"{introduced(self.ranker)} to rank" if self.ranker else "nobody"
        return f"{ranks} and {introduced(self.reviewer)} to review" if self.reviewer else ranks


def forbidden_by_environment() -> bool:
    return os.environ.get("CHARTER_HOOK_OFFLINE", "").strip().lower() not in ("", "0", "false", "no")


def named(role: str, flag: str | None, settings: Settings) -> str | None:
    return _users_own(role, flag) or (settings.ranker if role == "ranker" else settings.reviewer)


def _users_own(role: str, flag: str | None) -> str | None:
    variable = f"CHARTER_HOOK_{role.upper()}"
    for origin, spec in ((f"--{role}", flag), (variable, os.environ.get(variable, "").strip())):
        if spec and (problem := spec_problem(role, spec)):
            raise CharterError(f"{origin}: {problem[0]}", problem[1])
        if spec:
            return spec
    return None


def model_for(spec: str) -> Model | None:
    return None if spec in NOBODY.values() else Guarded(spec)


def _member(role: str, spec: str, flag: str | None) -> Model | None:
    """Build a role's model.

    Refuse one that the settings alone would fetch from another host: a pull request controls them.
    """
    if (host := foreign_host(spec)) and not _users_own(role, flag):
        cause = f"{FILE_NAME} names the host {host}, which a repository's settings may not do"
        return Guarded(
            spec, ModelError(cause, f"If you trust it, set CHARTER_HOOK_{role.upper()}={spec}", lasting=True)
        )
    return model_for(spec)


def choose_team(
    settings: Settings, *, ranker: str | None = None, reviewer: str | None = None, offline: bool = False
) -> Team:
    ranker_flag, reviewer_flag = ranker, reviewer
    ranker, reviewer = named("ranker", ranker, settings), named("reviewer", reviewer, settings)
    if offline or forbidden_by_environment() or ranker == NOBODY["ranker"]:
        return Team(chose_offline=True)
    keyed = [provider for provider in KEY_VARIABLES if api_key(provider)[1]]
    if not (ranker := ranker or next(iter(keyed), None)):
        return Team()
    if reviewer is None and "gemini" in keyed and not ranker.startswith("gemini"):
        reviewer = "gemini"
    return Team(
        _member("ranker", ranker, ranker_flag), _member("reviewer", reviewer, reviewer_flag) if reviewer else None
    )


def team_report(settings: Settings) -> tuple[list[str], list[CharterError]]:
    """Describe the models that a commit would use, and the problems that would stop them. Nothing is run or sent."""
    try:
        team = choose_team(settings)
    except CharterError as error:
        return [], [error]
    if team.ranker is None:
        why = "models are turned off" if team.chose_offline else "no ranker is named and no API key is set"
        return [f"Entries are ranked offline: {why}."], []
    lines, problems = [], []
    for verb, model in (("rank", team.ranker), ("review", team.reviewer)):
        if model and (problem := model.access.problem):
            problems.append(CharterError(f"{model.name} can't {verb}: {problem.cause}", problem.remedy))
        elif model:
            lines.append(f"{model.name} would {verb}, {model.access}.")
    return lines, problems


@contextmanager
def _contained() -> Iterator[None]:
    try:
        yield
    except (ModelError, KeyboardInterrupt):
        raise
    except ImportError as error:
        remedy = "Reinstall charter-hook or unset the variable named, if any, or use --offline."
        raise ModelError(described(error), remedy, lasting=True) from error
    except BaseException as error:  # a library may even call `sys.exit`
        raise ModelError(described(error), "Run again, choose another provider, or use --offline.") from error


class Guarded:
    """Wrap a provider, so that anything that goes wrong in it, from its import on, is a `ModelError` of `ask`."""

    def __init__(self, spec: str, refusal: ModelError | None = None) -> None:
        provider, _, model = spec.partition(":")
        self._inner: Model | ModelError
        try:
            if refusal:
                raise refusal
            with _contained():
                inner: Model = import_module(f"charter_hook.models.providers.{PROVIDERS[provider]}").Provider(model)
                self.name, self.context_tokens, self.access = inner.name, inner.context_tokens, inner.access
            self._inner = inner
        except ModelError as error:
            self.name, self.context_tokens, self.access = spec, _ANY_CONTEXT, Access("nowhere", "nothing", error)
            self._inner = error

    def ask(self, request: Request, *, timeout: float) -> Reply:
        if isinstance(self._inner, ModelError):
            raise self._inner
        if self.access.problem:
            raise self.access.problem
        with _contained():
            reply = self._inner.ask(request, timeout=timeout)
            # The SDKs don't check the types of what a server sends.
            return Reply(str(reply.text), int(reply.input_tokens or 0), int(reply.output_tokens or 0))
