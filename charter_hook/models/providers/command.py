"""Any model that a shell command can reach: the prompt on stdin, JSON on stdout."""

from __future__ import annotations

import json
import os
import tempfile
from pathlib import Path

from charter_hook.errors import CharterError
from charter_hook.models.process import run_program, without_mentions
from charter_hook.models.protocol import ModelError, Reply, Request

_NOT_FOUND = (126, 127, 9009)  # the exit codes of sh and cmd.exe


class Provider:
    def __init__(self, model: str) -> None:
        self._model = model
        self.name = f"command:{model}" if model else "command"
        context = os.environ.get("CHARTER_HOOK_CONTEXT", "").strip() or "200000"
        if not context.isdecimal():
            raise CharterError(
                f"CHARTER_HOOK_CONTEXT: '{context}' is not a number", "Give it in tokens, such as 32000."
            )
        self.context_tokens = int(context)

    def ask(self, request: Request, *, timeout: float) -> Reply:
        # Never from the settings: a pull request controls those.
        if not (command := os.environ.get("CHARTER_HOOK_COMMAND", "").strip()):
            remedy = "Set it to a command that reads a prompt on stdin and prints JSON."
            raise ModelError("CHARTER_HOOK_COMMAND is not set", remedy, lasting=True)
        with tempfile.TemporaryDirectory() as folder:
            (schema := Path(folder, "schema.json")).write_text(json.dumps(request.schema), "utf-8")
            variables = {"CHARTER_HOOK_MODEL": self._model, "CHARTER_HOOK_SCHEMA": str(schema)}
            finished = run_program(command, without_mentions(request.text), timeout=timeout, variables=variables)
        if finished.code in _NOT_FOUND:
            remedy = "It runs in an empty directory, so give full paths in CHARTER_HOOK_COMMAND."
            raise ModelError(finished.complaint, remedy, lasting=True)
        if finished.code:
            raise ModelError(finished.complaint, "Try CHARTER_HOOK_COMMAND by hand, from an empty directory.")
        return Reply(finished.out)
