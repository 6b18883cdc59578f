"""Claude, through `claude -p`, connected as `claude_account` says."""

from __future__ import annotations

import json

from charter_hook.models.claude_account import claude_account
from charter_hook.models.failures import brief, status_error, unfinished, unreachable
from charter_hook.models.process import Finished, installed, run_program, without_mentions
from charter_hook.models.protocol import Access, Json, ModelError, Reply, Request, last_json_object, token_count
from charter_hook.models.specs import KEY_VARIABLES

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
