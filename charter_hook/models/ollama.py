"""What a command that runs Ollama needs beyond any other. Its server cuts a long prompt without a word."""

from __future__ import annotations

import re

from charter_hook.models.protocol import ModelError

_RUN = re.compile(r"""\bollama(?:\.exe)?["']?\s+(run)\s""")
_CONTEXT_COLUMN = re.compile(r"^(\S+) .*\b(?:CPU|GPU|Unknown) +(\d+) ", re.MULTILINE)  # it follows PROCESSOR
LEAST_CONTEXT = 4096  # the server's default on most machines


def unwrapped(command: str) -> str:
    """Even into a file, `ollama run` wraps its lines with cursor codes, which break JSON."""
    return command if "--nowordwrap" in command else _RUN.sub(r"\g<0>--nowordwrap ", command)


def listing_command(command: str) -> str | None:
    """`ollama ps`, reached in the way in which the command reaches `ollama run`, if it does."""
    run = _RUN.search(command)
    return re.split(r"[|;&\n]", command[: run.start(1)])[-1] + "ps" if run else None  # no other step is run twice


def loaded_context(listing: str, words: str) -> int | None:
    """The context that the server gave the model which `words` name; failing that, the least that it gave any."""
    loaded = {name.lower(): int(size) for name, size in _CONTEXT_COLUMN.findall(listing)}
    names = {name for word in re.findall(r"[\w.:@/-]+", words.lower()) for name in (word, f"{word}:latest")}
    return min([size for name, size in loaded.items() if name in names] or loaded.values(), default=None)


def cut(tokens: int, context: int, *, is_known: bool) -> ModelError:
    gave = f"Ollama gave the model {context:,}" if is_known else f"Ollama may have given the model only {context:,}"
    enough = 1 << tokens.bit_length()
    remedy = (
        f"Start Ollama's server with OLLAMA_CONTEXT_LENGTH={enough}, and set CHARTER_HOOK_CONTEXT to the same. "
        f"Or set CHARTER_HOOK_CONTEXT={context}, to send less."
    )
    return ModelError(f"the call takes about {tokens:,} tokens and {gave}, so it would be cut", remedy)
