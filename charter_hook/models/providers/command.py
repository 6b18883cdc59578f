"""Ask any model that a shell command can reach: the prompt goes to its stdin, and JSON comes from its stdout."""

from __future__ import annotations

import json
import os
import re
import sys
import tempfile
from pathlib import Path

from charter_hook.models.process import run_program, without_mentions
from charter_hook.models.protocol import Access, ModelError, Reply, Request, estimate_tokens

_RUN = re.compile(r"""\bollama(?:\.exe)?["']?\s+(run)\s""")
_CONTEXT_COLUMN = re.compile(r"^(\S+) .*\b(?:CPU|GPU|Unknown) +(\d+) ", re.MULTILINE)  # it follows PROCESSOR
LEAST_CONTEXT = 4096  # the server's default on most machines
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
        command = unwrapped(os.environ.get("CHARTER_HOOK_COMMAND", "").strip())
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
        """Raise if Ollama cut the prompt, which it does in silence.

        It tells a model's context size only after loading it.
        """
        if not (listing := listing_command(self._command)):
            return
        loaded = loaded_context(
            run_program(listing, "", timeout=_LISTING_SECONDS).out, f"{self._model} {self._command}"
        )
        if tokens > (context := loaded or self._stated_context or LEAST_CONTEXT):
            raise cut(tokens, context, is_known=bool(loaded))


def _for_cmd(command: str) -> str:
    """Respell `$CHARTER_HOOK_MODEL` and `$CHARTER_HOOK_SCHEMA` for cmd.exe, so one command works on every system."""
    return re.sub(r"\$(\{)?(CHARTER_HOOK_(?:MODEL|SCHEMA))\b(?(1)\})", r"%\2%", command)


# What a command that runs Ollama needs beyond any other. Its server cuts a long prompt without a word.


def unwrapped(command: str) -> str:
    """Add `--nowordwrap` to `ollama run`. Even into a file it wraps lines with cursor codes, which break JSON."""
    return command if "--nowordwrap" in command else _RUN.sub(r"\g<0>--nowordwrap ", command)


def listing_command(command: str) -> str | None:
    """If the command calls `ollama run`, return the same command with `ollama ps`, for the same server."""
    run = _RUN.search(command)
    return re.split(r"[|;&\n]", command[: run.start(1)])[-1] + "ps" if run else None  # no other step is run twice


def loaded_context(listing: str, words: str) -> int | None:
    """Read the context size of the named model from the output of `ollama ps`, which lists only local models."""
    loaded = {name.lower(): int(size) for name, size in _CONTEXT_COLUMN.findall(listing)}
    names = {name for word in re.findall(r"[\w.:@/-]+", words.lower()) for name in (word, f"{word}:latest")}
    return min((size for name, size in loaded.items() if name in names), default=None)


def cut(tokens: int, context: int, *, is_known: bool) -> ModelError:
    gave = f"Ollama gave the model {context:,}" if is_known else f"Ollama may have given the model only {context:,}"
    enough = 1 << tokens.bit_length()
    remedy = (
        f"Start Ollama's server with OLLAMA_CONTEXT_LENGTH={enough}, and set CHARTER_HOOK_CONTEXT to the same. "
        f"Or set CHARTER_HOOK_CONTEXT={context}, to send less."
    )
    return ModelError(f"the call takes about {tokens:,} tokens and {gave}, so it would be cut", remedy)
