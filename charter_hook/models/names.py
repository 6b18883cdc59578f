"""`PROVIDER[:MODEL]`, where a provider is a module in `providers/`."""

from __future__ import annotations

import os
import re

from charter_hook.errors import nearest
from charter_hook.files import modules_in

PROVIDERS = {name.replace("_", "-"): name for name in modules_in("models/providers")}
NOBODY = {"ranker": "offline", "reviewer": "none"}
# The only credentials that are picked up unasked. Google's SDK gives its two this order as well.
KEY_VARIABLES = {"anthropic": ("ANTHROPIC_API_KEY",), "gemini": ("GOOGLE_API_KEY", "GEMINI_API_KEY")}
# A name goes into a URL or a command line, and a pull request can set it. Claude Code's may end as `sonnet[1m]` does.
_MODEL_NAME = r"(?!.*(//|/\.))[A-Za-z0-9][\w.:@/-]{0,199}(\[\w{1,9}\])?"
_PUBLIC_HUB = "hf.co"


def foreign_host(spec: str) -> str | None:
    """The host that a model's name would have it fetched from, unless that is the public hub."""
    provider, _, model = spec.partition(":")
    first, *rest = model.split("/")
    # To Ollama, the first of three parts is a host however it is spelled.
    is_host = "." in first or (provider == "command" and (":" in first or len(rest) > 1))
    return first if rest and is_host and first.lower() != _PUBLIC_HUB else None


def host_of(url: str) -> str:
    """The part of an address that is safe to show: a password or a key may stand in the rest."""
    return re.split(r"[/?#]", url.split("://", 1)[-1].rpartition("@")[2])[0]


def api_key(provider: str) -> tuple[str, str]:
    """The variable that holds the provider's key, and the key, which may be empty."""
    keys = [(name, os.environ.get(name, "").strip()) for name in KEY_VARIABLES[provider]]
    return next((pair for pair in keys if pair[1]), keys[-1])


def spec_problem(role: str, spec: str) -> tuple[str, str] | None:
    """The cause and remedy, if `spec` is no valid ranker or reviewer."""
    provider, colon, model = spec.partition(":")
    known = [*PROVIDERS, NOBODY[role]]
    if provider not in known:
        return f"unknown {role} '{provider}'", f"{nearest(provider, known)}Choose from {', '.join(known)}."
    if colon and (provider == NOBODY[role] or not re.fullmatch(_MODEL_NAME, model, re.ASCII)):
        return (
            f"'{model}' is not a model's name",
            "Write PROVIDER or PROVIDER:MODEL, as in anthropic:claude-sonnet-5-6.",
        )
    return None
