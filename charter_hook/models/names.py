"""Parse and check model names of the form `PROVIDER[:MODEL]`. A provider is a module in `providers/`."""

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
    """Return the host in a model's name, as in `models.example/team/large`, unless it is the public hub."""
    provider, _, model = spec.partition(":")
    if provider == "command" and re.search(r"(?i)[:-]cloud$", model):  # Ollama runs these tags on its own service
        return "ollama.com"
    first, *rest = model.split("/")
    # To Ollama, the first of three parts is a host however it is spelled.
    is_host = "." in first or (provider == "command" and (":" in first or len(rest) > 1))
    return first if rest and is_host and first.lower() != _PUBLIC_HUB else None


def host_of(url: str) -> str:
    """Return only the host of a URL, which is safe to show. The rest may hold a password or a key."""
    return re.split(r"[/?#]", url.split("://", 1)[-1].rpartition("@")[2])[0]


def api_key(provider: str) -> tuple[str, str]:
    """Return the name of the variable that holds the provider's key, and the key, which may be empty."""
    keys = [(name, os.environ.get(name, "").strip()) for name in KEY_VARIABLES[provider]]
    return next((pair for pair in keys if pair[1]), keys[-1])


def spec_problem(role: str, spec: str) -> tuple[str, str] | None:
    """Return the cause and remedy if `spec` is no valid ranker or reviewer, and else None."""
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
