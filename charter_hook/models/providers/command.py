"""Any model that a shell command can reach: the prompt on stdin, JSON on stdout."""

from __future__ import annotations

import json
import os
import re
import sys
import tempfile
from pathlib import Path

from charter_hook.models import ollama
from charter_hook.models.process import run_program, without_mentions
from charter_hook.models.protocol import Access, ModelError, Reply, Request, estimate_tokens

_NOT_FOUND = (126, 127, 9009)  # the exit codes of sh and cmd.exe
_USUAL_CONTEXT = 200_000
_LISTING_SECONDS = 10.0


class Provider:
    def __init__(self, model: str) -> None:
        self._model = model
        self.name = f"command:{model}" if model else "command"
        context = os.environ.get("CHARTER_HOOK_CONTEXT", "").strip()
        if context and not context.isdecimal():
            cause = f"CHARTER_HOOK_CONTEXT: '{context}' is not a number"
            raise ModelError(cause, "Give it in tokens, such as 32000.", lasting=True)
        self._stated_context = int(context or 0)
        self.context_tokens = self._stated_context or _USUAL_CONTEXT
        # Never from the settings: a pull request controls those.
        command = ollama.unwrapped(os.environ.get("CHARTER_HOOK_COMMAND", "").strip())
        self._command = _for_cmd(command) if sys.platform == "win32" else command
        remedy = "Set it to a command that reads a prompt on stdin and prints JSON."
        problem = None if command else ModelError("CHARTER_HOOK_COMMAND is not set", remedy, lasting=True)
        self.access = Access("the command in CHARTER_HOOK_COMMAND", "whatever that command uses", problem)

    def ask(self, request: Request, *, timeout: float) -> Reply:
        with tempfile.TemporaryDirectory() as folder:
            (schema := Path(folder, "schema.json")).write_text(json.dumps(request.schema), "utf-8")
            variables = {"CHARTER_HOOK_MODEL": self._model, "CHARTER_HOOK_SCHEMA": str(schema)}
            finished = run_program(self._command, without_mentions(request.text), timeout=timeout, variables=variables)
        if finished.code in _NOT_FOUND:
            remedy = "It runs in an empty directory, so give full paths in CHARTER_HOOK_COMMAND."
            raise ModelError(finished.complaint, remedy, lasting=True)
        if finished.code:
            raise ModelError(finished.complaint, "Try CHARTER_HOOK_COMMAND by hand, from an empty directory.")
        self._refuse_if_cut(estimate_tokens(request.text))
        return Reply(finished.out)

    def _refuse_if_cut(self, tokens: int) -> None:
        """Only once Ollama has loaded a model does it say what context it gave it."""
        if not (listing := ollama.listing_command(self._command)):
            return
        loaded = ollama.loaded_context(
            run_program(listing, "", timeout=_LISTING_SECONDS).out, f"{self._model} {self._command}"
        )
        if tokens > (context := loaded or self._stated_context or ollama.LEAST_CONTEXT):
            raise ollama.cut(tokens, context, is_known=bool(loaded))


def _for_cmd(command: str) -> str:
    """Our own two variables may be written as in sh on every system."""
    return re.sub(r"\$(\{)?(CHARTER_HOOK_(?:MODEL|SCHEMA))\b(?(1)\})", r"%\2%", command)
