"""Our lines in a git hook. They hold no path of this machine, as the hook may be committed."""

from __future__ import annotations

import re

from charter_hook.errors import CharterError

PROGRAM_KEY = "charter-hook.program"
ASIDE = ".before-charter-hook"
SAME_NAME = "before-charter-hook"
_BEGIN, _END = b"# charter-hook:begin", b"# charter-hook:end\n"
_BLOCK = re.compile(rb"^# charter-hook:begin.*?^# charter-hook:end[ \t]*\r?(?:\n|\Z)", re.DOTALL | re.MULTILINE)
_SHEBANG = b"#!/bin/sh\n"
_SHELL = re.compile(rb"#![^\n]*[/ ](?:ba|da|z|k|a)?sh(?:[ \t][^\n\r]*)?\n")

# A desktop client's PATH may lack the tool, so `init` notes its place in the clone's own git settings.
_FIND = f"charter_hook=$(command -v charter-hook || git config --local {PROGRAM_KEY} || true)"
_RUN = """\
  if [ -x "$charter_hook" ] && "$charter_hook" run --staged; then
    :
  elif [ $? -gt 128 ] || "$charter_hook" --version >/dev/null 2>&1; then
    exit 1
  else
    echo "charter-hook is not installed, so the summaries were not refreshed." >&2
  fi
"""
_CHAIN = f"""\
charter_hook_next="$(dirname "$0")/{SAME_NAME}/$(basename "$0" .legacy)"
[ -x "$charter_hook_next" ] || charter_hook_next="${{0%.legacy}}{ASIDE}"
if [ -x "$charter_hook_next" ]; then exec "$charter_hook_next" "$@"; fi
"""


def is_shell(script: bytes) -> bool:
    """Git and husky give a script with no `#!` line to the shell."""
    return bool(_SHELL.match(script)) or not (script.startswith(b"#!") or b"\0" in script)


def has_lines(script: bytes | None) -> bool:
    return _BEGIN in (script or b"")


def with_lines(script: bytes | None, path: str, *, opt_in: bool, chain: bool) -> bytes:
    """Ours come first, as theirs may end in `exit` or `exec`. `opt_in` is for a hook that other repositories share."""
    run = re.sub(r"(?m)^  ", "", _RUN)
    guarded = f"if git config --local {PROGRAM_KEY} >/dev/null; then\n  {_FIND}\n{_RUN}fi\n"
    lines = (guarded if opt_in else f"{_FIND}\n{run}") + (_CHAIN if chain else "")
    block = _BEGIN + b" (`charter-hook init --undo` removes these lines)\n" + lines.encode() + _END
    if script is None:
        return _SHEBANG + block
    if found := _find(script, path):
        return script[: found.start()] + block + script[found.end() :]
    at = shebang.end() if (shebang := _SHELL.match(script)) else 0
    return script[:at] + block + script[at:]


def without_lines(script: bytes | None, path: str) -> bytes | None:
    if script is None or not (found := _find(script, path)):
        return script
    rest = script[: found.start()] + script[found.end() :]
    return None if rest == _SHEBANG else rest


def _find(script: bytes, path: str) -> re.Match[bytes] | None:
    found = _BLOCK.search(script)
    if (script.count(_BEGIN), script.count(_END.strip())) != ((1, 1) if found else (0, 0)):
        remedy = "Delete what is left of those lines, then run `charter-hook init` again."
        raise CharterError("the `charter-hook:begin` and `charter-hook:end` lines don't pair up", remedy, path=path)
    return found
