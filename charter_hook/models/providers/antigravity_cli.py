"""Ask Gemini through Antigravity's `agy`, 1.1.15 or later, on the plan that the user is logged in to."""

from __future__ import annotations

import json
import os
import re

from charter_hook.models.names import KEY_VARIABLES, api_key, host_of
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
)

_SIGN_IN = "Run `agy` once to log in."
_NO_TOOLS = "Use no tools: all that you need is below.\n\n"
# The user's standing permissions must not apply while the model reads a stranger's diff. Older versions lack the flag.
_TOOLS = ("command", "read_file", "write_file", "read_url", "execute_url", "mcp")
_DENY_TOOLS = ("--settings", json.dumps({"permissions": {"deny": [f"{tool}(*)" for tool in _TOOLS]}}))
_HELP_SECONDS = 10.0


class Provider:
    context_tokens = 1_000_000

    def __init__(self, model: str) -> None:
        self._model = model or "gemini-3.8-flash-high"
        self.name = f"antigravity-cli:{self._model}"
        self._program, missing = installed("agy", "Install the Antigravity CLI, or choose another provider.")
        # As for Claude Code, a gateway's key stays with it, so that the login does not go in its place.
        gateway = os.environ.get("GOOGLE_GEMINI_BASE_URL", "").strip()
        variable, key = api_key("gemini")
        self._withheld = (*KEY_VARIABLES["anthropic"], *(() if gateway else KEY_VARIABLES["gemini"]))
        route = f"{host_of(gateway)} (GOOGLE_GEMINI_BASE_URL), if agy reads that" if gateway else "Google"
        credential = f"the API key in {variable}" if gateway and key else "agy's own login"
        self.access = Access(route, credential, missing, announced=bool(gateway))

    def ask(self, request: Request, *, timeout: float) -> Reply:
        usage_text = run_program([self._program, "--help"], "", timeout=min(timeout, _HELP_SECONDS))
        command = [
            self._program,
            *(_DENY_TOOLS if _DENY_TOOLS[0] in usage_text.out + usage_text.err else ()),
            *("--model", self._model),
            *("--json-schema", json.dumps(request.schema)),
            *("--print-timeout", f"{int(timeout) + 5}s"),  # our own deadline comes first
            *("--input-format", "stream-json"),  # a charter is too long for an argument
            *("--output-format", "stream-json"),
        ]
        event = {"event": "user", "message": {"content": _NO_TOOLS + without_mentions(request.text)}}
        finished = run_program(command, json.dumps(event) + "\n", timeout=timeout, without=self._withheld)
        result = _result(finished.out)
        answer = result.get("structured_output")
        # A timeout or a denied tool can exit 0.
        if finished.code or result.get("status") != "SUCCESS" or not isinstance(answer, dict):
            raise _failure(result, finished)
        usage = result.get("usage")
        return Reply(json.dumps(answer), token_count(usage, "input_tokens"), token_count(usage, "output_tokens"))


def _result(stream: str) -> Json:
    """Find the last `result` event in `agy`'s output. Its fields may be in the event, or under its `result` key."""
    for line in reversed(stream.splitlines()):
        event = last_json_object(line) or {}
        if "result" in (event.get("event"), event.get("type")):
            return event["result"] if isinstance(event.get("result"), dict) else event
    return {}


def _failure(result: Json, finished: Finished) -> ModelError:
    if reported := re.search(r"AGY_ERROR: *(.*)", finished.err):
        details = last_json_object(reported[1]) or {}
        said = details.get("message") or details.get("error") or reported[1]
        if status := re.search(r"\b[45]\d\d\b", reported[1]):
            return status_error(int(status[0]), said, sign_in=_SIGN_IN, retry=False)
        return ModelError(brief(said), "Check the network, and that `agy -p hello` works.")
    if not result:
        return ModelError(f"no result, {finished.complaint}", "Update agy, and check that `agy -p hello` works.")
    if result.get("status") != "SUCCESS":
        return unfinished(result.get("status"))
    return ModelError("the reply was not JSON of the shape asked for", "Run again, or choose another model.")
