"""Add and remove our shell lines in a git hook script. They hold no absolute path, as the hook may be committed."""

from __future__ import annotations

import re
from enum import Enum

from charter_hook.errors import CharterError
from charter_hook.migrations import RELEASED_SHEBANG

PROGRAM_KEY, SKIP_KEY = "charter-hook.program", "charter-hook.skip"
ASIDE = ".before-charter-hook"
SAME_NAME = "before-charter-hook"
_BEGIN, _END = b"# charter-hook:begin", b"# charter-hook:end\n"
_BLOCK = re.compile(rb"^# charter-hook:begin.*?^# charter-hook:end[ \t]*\r?(?:\n|\Z)", re.DOTALL | re.MULTILINE)
_GUEST = b"added to your hook; "  # so that a hook of theirs that was only a `#!` line is not taken for ours
# On Windows pre-commit can't start /bin/sh, but it looks up on PATH what `env` names.
_SHEBANG = b"#!/usr/bin/env sh\n"
_SHELL = re.compile(rb"#![^\n]*[/ ](?:ba|da|z|k|a)?sh(?:[ \t][^\n\r]*)?\r?\n")
# Up to version 8, husky's line runs the whole script again, so what stands above it runs twice.
_HUSKY_LINE = re.compile(rb"\s*\. [^\n]*/husky\.sh\"?\r?\n")
_CALLS_US = re.compile(rb'^[^#\n]*charter[-_]hook"? run\b', re.MULTILINE)
# Comments, quoted text and here-documents, whose words are not the script's commands.
_NOT_CODE = re.compile(rb"""(?<!\S)#[^\n]*|\\.|'[^']*'|"(?:\\.|[^"\\])*"|<<-? *['"]?(\w+).*?\n\t*\1\b""", re.DOTALL)
_KEYWORD = re.compile(
    rb"(?P<opens>(?<!\S)(?:if|case|do)(?=\s)|\{|\((?=[ \t]*\n))|(?P<joint>[&|]\s*|^|[\n;])[ \t]*"
    rb"(?:(?P<ends>(?:fi|esac|done)\b|\))|(?P<leaves>exit(?![^\s;])|exec +[^\s\d<>]))|(?P<brace>\})"
)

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


class RunCondition(Enum):
    """A shell test of the clone's git settings, which decides whether our lines in a shared hook run."""

    OPT_IN = f"git config --local {PROGRAM_KEY} >/dev/null"  # in a hook that other repositories share
    OPT_OUT = f"! git config --local {SKIP_KEY} >/dev/null"  # in a hook that the team commits


def is_shell(script: bytes) -> bool:
    """Say whether a hook is a shell script. One with no `#!` line is: git and husky give it to the shell."""
    return bool(_SHELL.match(script)) or not (script.startswith(b"#!") or b"\0" in script)


def shell_path(script: bytes) -> str | None:
    """Return the shell that a `#!` line names by its path, such as /bin/sh, or None if it goes through `env`."""
    found = re.match(rb"#![ \t]*(/\S*sh)\s", script)
    return found[1].decode(errors="replace") if found else None


def has_lines(script: bytes | None) -> bool:
    return _BEGIN in (script or b"")


def is_chained(script: bytes) -> bool:
    """Say whether our script ends by running the user's own hook, which we moved aside.

    A hook manager's script must never do so: its own steps would be skipped.
    """
    return ASIDE.encode() in script


def calls_us(script: bytes | None) -> bool:
    """Say whether a script runs `charter-hook run` in a line that the user wrote."""
    return bool(_CALLS_US.search(script or b""))


def part_that_runs(script: bytes) -> bytes:
    """Return a hook without its comments, up to the first `exit` or `exec` that no condition guards."""
    depth, code = 0, _NOT_CODE.sub(lambda text: (b" " if text[0][:1] in b"#\\" else b"_") * len(text[0]), script)
    for word in _KEYWORD.finditer(code) if is_shell(script) else ():
        depth += bool(word["opens"]) - bool(word["ends"] or word["brace"])
        if word["leaves"] and depth <= 0 and not word["joint"].startswith((b"&", b"|")):
            script = script[: word.end()] + script[word.end() :].partition(b"\n")[0]
            break
    return re.sub(rb"(?m)^[ \t]*#.*", b"", script)


def with_lines(script: bytes | None, path: str, *, guard: RunCondition | None, chain: bool) -> bytes:
    """Return the hook script with our lines added or renewed.

    They go first, as the user's may end in `exit` or `exec`.
    """
    theirs = without_lines(script, path)
    run = f"if {guard.value}; then\n  {_FIND}\n{_RUN}fi\n" if guard else f"{_FIND}\n" + re.sub(r"(?m)^  ", "", _RUN)
    note = b" (%s`charter-hook init --undo` removes these lines)\n" % (b"" if theirs is None else _GUEST)
    block = _BEGIN + note + (run + (_CHAIN if chain else "")).encode() + _END
    if script is None or theirs is None:
        renewed = _SHEBANG + block
    elif found := _find(script, path):
        renewed = script[: found.start()] + block + script[found.end() :]
    else:
        at = shebang.end() if (shebang := _SHELL.match(script)) else 0
        at = husky.end() if (husky := _HUSKY_LINE.match(script, at)) else at
        renewed = script[:at] + block + script[at:]
    return script if script and _with_lf(script) == _with_lf(renewed) else renewed


def all_our_lines() -> bytes:
    scripts = (with_lines(None, "", guard=guard, chain=True) for guard in RunCondition)
    return b"".join([RELEASED_SHEBANG, _GUEST, *scripts])


def without_lines(script: bytes | None, path: str) -> bytes | None:
    if script is None or not (found := _find(script, path)):
        return script
    rest = script[: found.start()] + script[found.end() :]
    return None if _with_lf(rest) in (_SHEBANG, RELEASED_SHEBANG) and _GUEST not in found[0] else rest


def _with_lf(script: bytes) -> bytes:
    """Convert CRLF to LF, for comparing scripts: on Windows git checks a committed hook out with CRLF."""
    return script.replace(b"\r\n", b"\n")


def _find(script: bytes, path: str) -> re.Match[bytes] | None:
    found = _BLOCK.search(script)
    if (script.count(_BEGIN), script.count(_END.strip())) != ((1, 1) if found else (0, 0)):
        remedy = "Delete what is left of those lines, then run `charter-hook init` again."
        raise CharterError("the `charter-hook:begin` and `charter-hook:end` lines don't pair up", remedy, path=path)
    return found
