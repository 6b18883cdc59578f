"""Where Claude Code would send a prompt, and on whose account.

It connects as the user's own `claude` does. The one exception: where nothing routes it to a gateway or a cloud, the
metered credentials of the environment are withheld, since they would override the plan's login.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from charter_hook.models.protocol import Access, Json, ModelError
from charter_hook.models.specs import host_of

_DIRECT = "api.anthropic.com"
_LOGIN = "Claude Code's own login"
_METERED = {"ANTHROPIC_AUTH_TOKEN": "token", "ANTHROPIC_API_KEY": "API key"}  # in Claude Code's order of preference
_CLOUDS = {
    "CLAUDE_CODE_USE_BEDROCK": "Amazon Bedrock",
    "CLAUDE_CODE_USE_VERTEX": "Google Vertex AI",
    "CLAUDE_CODE_USE_FOUNDRY": "Microsoft Foundry",
}
_MANAGED = {"darwin": "/Library/Application Support/ClaudeCode", "win32": "C:/Program Files/ClaudeCode"}
MANAGED_FOLDER = Path(_MANAGED.get(sys.platform, "/etc/claude-code"))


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
    """A project's settings are not followed, since a pull request controls them. Nor is their route gone round."""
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
    on = ("1", "true", "yes", "on")
    return next((f"{cloud} ({name})" for name, cloud in _CLOUDS.items() if variables.get(name, "").lower() in on), None)


def _gateway(variables: Mapping[str, str]) -> str | None:
    url = variables.get("ANTHROPIC_BASE_URL", "").strip()
    return f"{host_of(url)} (ANTHROPIC_BASE_URL)" if url and host_of(url) != _DIRECT else None


def _variables(settings: Json) -> dict[str, str]:
    given = settings.get("env")
    return {name: str(value) for name, value in given.items()} if isinstance(given, dict) else {}


def _read(file: Path) -> Json:
    """`claude -p` too passes over a file that it can't read."""
    try:
        settings = json.loads(file.read_bytes()) if file.is_file() else {}
    except (OSError, ValueError):
        return {}
    return settings if isinstance(settings, dict) else {}
