"""Ask Claude through `claude -p`, and work out which service and account that would use."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from charter_hook.models.names import KEY_VARIABLES, host_of
from charter_hook.models.process import Finished, installed, run_program, without_mentions
from charter_hook.models.protocol import (
    Access,
    Json,
    ModelError,
    Reply,
    Request,
    brief,
    last_json_object,
    status_error,
    token_count,
    unfinished,
    unreachable,
)

_DIRECT = "api.anthropic.com"
_LOGIN = "Claude Code's own login"
_METERED = {"ANTHROPIC_AUTH_TOKEN": "token", "ANTHROPIC_API_KEY": "API key"}  # in Claude Code's order of preference
_CLOUDS = {
    "CLAUDE_CODE_USE_BEDROCK": "Amazon Bedrock",
    "CLAUDE_CODE_USE_VERTEX": "Google Vertex AI",
    "CLAUDE_CODE_USE_FOUNDRY": "Microsoft Foundry",
}
_SWITCH = "CLAUDE_CODE_USE_"
_NO_ROUTE = (f"{_SWITCH}POWERSHELL_TOOL", f"{_SWITCH}NATIVE_FILE_SEARCH")
_MANAGED = {"darwin": "/Library/Application Support/ClaudeCode", "win32": "C:/Program Files/ClaudeCode"}
MANAGED_FOLDER = Path(_MANAGED.get(sys.platform, "/etc/claude-code"))
_SIGN_IN = "Log in with `claude auth login`."
_FLAGS = (
    "-p",
    "--safe-mode",  # no hooks, rules or CLAUDE.md; `--bare` would drop the login too
    *("--setting-sources", "user"),  # for their gateway, proxy and `apiKeyHelper`
    "--strict-mcp-config",
    "--disable-slash-commands",
    *("--tools", ""),
    "--no-session-persistence",
    *("--system-prompt", "Answer in the structure that is asked for."),
    *("--output-format", "json"),
)
_VARIABLES = {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1", "CLAUDE_CODE_MAX_RETRIES": "2"}
_REPLY_TOKENS = 30_000


class Provider:
    def __init__(self, model: str) -> None:
        self._model = model or "sonnet"
        self.name = f"claude-cli:{self._model}"
        self.context_tokens = (1_000_000 if self._model.endswith("[1m]") else 200_000) - _REPLY_TOKENS
        self._program, missing = installed("claude", "Install Claude Code, or choose another provider.")
        access, withheld = claude_account()
        self.access = access._replace(problem=missing or access.problem)
        self._withheld = (*withheld, *KEY_VARIABLES["gemini"])

    def ask(self, request: Request, *, timeout: float) -> Reply:
        command = [self._program, *_FLAGS, "--model", self._model, "--json-schema", json.dumps(request.schema)]
        prompt = without_mentions(request.text)
        finished = run_program(command, prompt, timeout=timeout, variables=_VARIABLES, without=self._withheld)
        result = last_json_object(finished.out) or {}
        answer = result.get("structured_output")
        # It exits 0 when the model answers in prose, and says "success" when the API refused.
        if finished.code or result.get("is_error") or not isinstance(answer, dict):
            raise _failure(result, finished, self.access)
        read = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
        usage = result.get("usage")
        return Reply(json.dumps(answer), token_count(usage, *read), token_count(usage, "output_tokens"))


def _failure(result: Json, finished: Finished, access: Access) -> ModelError:
    said = brief(result.get("result") or result.get("subtype") or "")
    if not result:
        return ModelError(
            finished.complaint, "Update Claude Code, and check that `claude -p hello` works.", lasting=True
        )
    if isinstance(status := result.get("api_error_status"), int):
        sign_in = f"Check that `claude -p hello` works {access}." if access.announced else _SIGN_IN
        return status_error(status, said, sign_in=sign_in, retry=False)  # it has done its own retries
    if result.get("stop_reason") in ("refusal", "max_tokens"):
        return unfinished(result["stop_reason"])
    if not result.get("is_error") or "structured_output" in said:
        return ModelError("the reply was not JSON of the shape asked for", "Run again, or choose another model.")
    if "log" in said.lower() and "in" in said.lower().split():
        return ModelError(said, _SIGN_IN, lasting=True)
    return unreachable(said) if "connect" in said.lower() else unfinished(said)


# Where Claude Code would send a prompt, and on whose account.
#
# It connects as the user's own `claude` does. The one exception: where nothing routes it to a gateway or a cloud, the
# metered credentials of the environment are withheld, since they would override the plan's login.


class ClaudeAccount(NamedTuple):
    access: Access
    withheld: tuple[str, ...] = ()


def claude_account() -> ClaudeAccount:
    own = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
    managed = [MANAGED_FOLDER / "managed-settings.json", *sorted(MANAGED_FOLDER.glob("managed-settings.d/*.json"))]
    settings = [_read(file) for file in (own / "settings.json", *managed)]
    configured = {name: value for each in settings for name, value in _variables(each).items()}
    variables = {**os.environ, **configured}
    if cloud := _cloud(variables):
        return ClaudeAccount(Access(cloud, "that cloud's credentials", announced=True))
    gateway = _gateway(variables)
    offered = variables if gateway else configured
    credentials = [f"the {kind} in {name}" for name, kind in _METERED.items() if offered.get(name, "").strip()]
    credentials += ["the key from `apiKeyHelper`" for each in settings if each.get("apiKeyHelper")]
    credential = next(iter(credentials), _LOGIN)
    if gateway:
        return ClaudeAccount(Access(gateway, credential, announced=True))
    return ClaudeAccount(Access(_DIRECT, credential, _bypassed(), announced=bool(credentials)), tuple(_METERED))


def _bypassed() -> ModelError | None:
    """Refuse to call if only the project's settings name a route, such as Bedrock.

    We don't follow those settings, since a pull request controls them, and we must not use the personal login in their
    place.
    """
    here = Path.cwd()
    root = next((folder for folder in (here, *here.parents) if (folder / ".git").exists()), here)
    for name in (".claude/settings.local.json", ".claude/settings.json"):
        variables = _variables(_read(root / name))
        if route := _cloud(variables) or _gateway(variables):
            cause = f"{name} routes Claude Code to {route}, and a project's settings are not followed"
            remedy = "If you trust that route, put its `env` in ~/.claude/settings.json. Or choose another provider."
            return ModelError(cause, remedy, lasting=True)
    return None


def _cloud(variables: Mapping[str, str]) -> str | None:
    """Name the cloud that a `CLAUDE_CODE_USE_` switch selects. An unknown switch counts, since it may be a new one."""
    for name, value in variables.items():
        if name.startswith(_SWITCH) and name not in _NO_ROUTE and value.lower() in ("1", "true", "yes", "on"):
            return f"{_CLOUDS.get(name, 'another service')} ({name})"
    return None


def _gateway(variables: Mapping[str, str]) -> str | None:
    url = variables.get("ANTHROPIC_BASE_URL", "").strip()
    return f"{host_of(url)} (ANTHROPIC_BASE_URL)" if url and host_of(url) != _DIRECT else None


def _variables(settings: Json) -> dict[str, str]:
    given = settings.get("env")
    return {name: str(value) for name, value in given.items()} if isinstance(given, dict) else {}


def _read(file: Path) -> Json:
    """Read one of Claude Code's settings files. Like `claude -p`, ignore one that can't be read."""
    try:
        settings = json.loads(file.read_bytes()) if file.is_file() else {}
    except (OSError, ValueError):
        return {}
    return settings if isinstance(settings, dict) else {}
