"""Claude, through `claude -p`, on the plan that the user is logged in to."""

from __future__ import annotations

import json

from charter_hook.models.failures import brief, status_error, unfinished, unreachable
from charter_hook.models.process import API_KEYS, Finished, installed, run_program, without_mentions
from charter_hook.models.protocol import Json, ModelError, Reply, Request, last_json_object, token_count

_SIGN_IN = "Log in with `claude auth login`."
_FLAGS = (
    "-p",
    "--safe-mode",  # no hooks, rules or CLAUDE.md; `--bare` would drop the login too
    *("--setting-sources", ""),
    "--strict-mcp-config",
    "--disable-slash-commands",
    *("--tools", ""),
    "--no-session-persistence",
    *("--system-prompt", "Answer in the structure that is asked for."),
    *("--output-format", "json"),
)
_VARIABLES = {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1", "CLAUDE_CODE_MAX_RETRIES": "2"}


class Provider:
    context_tokens = 170_000  # what every plan has, less room for the reply

    def __init__(self, model: str) -> None:
        self._model = model or "sonnet"
        self.name = f"claude-cli:{self._model}"

    def ask(self, request: Request, *, timeout: float) -> Reply:
        program = installed("claude", "Install Claude Code, or choose another provider.")
        command = [program, *_FLAGS, "--model", self._model, "--json-schema", json.dumps(request.schema)]
        # An API key would override the login, and be billed.
        prompt = without_mentions(request.text)
        finished = run_program(command, prompt, timeout=timeout, variables=_VARIABLES, without=API_KEYS)
        result = last_json_object(finished.out) or {}
        answer = result.get("structured_output")
        # It exits 0 when the model answers in prose, and says "success" when the API refused.
        if finished.code or result.get("is_error") or not isinstance(answer, dict):
            raise _failure(result, finished)
        read = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
        usage = result.get("usage")
        return Reply(json.dumps(answer), token_count(usage, *read), token_count(usage, "output_tokens"))


def _failure(result: Json, finished: Finished) -> ModelError:
    said = brief(result.get("result") or result.get("subtype") or "")
    if not result:
        return ModelError(
            finished.complaint, "Update Claude Code, and check that `claude -p hello` works.", lasting=True
        )
    if isinstance(status := result.get("api_error_status"), int):
        return status_error(status, said, sign_in=_SIGN_IN, retry=False)
    if result.get("stop_reason") in ("refusal", "max_tokens"):
        return unfinished(result["stop_reason"])
    if not result.get("is_error") or "structured_output" in said:
        return ModelError("the reply was not JSON of the shape asked for", "Run again, or choose another model.")
    if "log" in said.lower() and "in" in said.lower().split():
        return ModelError(said, _SIGN_IN, lasting=True)
    return unreachable(said) if "connect" in said.lower() else unfinished(said)
