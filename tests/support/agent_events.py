"""A project whose summary leaves rules out, and the events that agents send from it."""

import io
import json
import re
import shlex
import subprocess
import sys
from unittest import mock

from support.repos import entry

QUOTED = "Amounts are whole cents in every layer."
REFUNDS = "Refunds go back to the card that paid, and never become store credit, whatever the customer asks for."
STOCK = "Stock is reserved at checkout for fifteen minutes, and released if the payment has not settled by then."
SETTINGS = """\
charters:
  - path: DECISIONS.md
    budget: {budget}
    pin: [D-1]
    governs:
      D-1: ["src/pay*.py"]
      D-2: ["src/pay*.py"]
      D-3: ["src/stock*.py"]
"""
_PADDING = " This holds for every region and every channel through which an order can arrive." * 9


def set_up(repo, quoted=QUOTED, budget=800):
    """D-1 is quoted in the summary; D-2 and D-3 are too long to be."""
    rules = (quoted, REFUNDS + _PADDING, STOCK + _PADDING)
    repo.write(".charter-hook.yaml", SETTINGS.format(budget=budget))
    for name in ("src/pay.py", "src/stock.py", "src/other.py"):
        repo.write(name, "x = 1\n")
    repo.start("# Decisions\n\n" + "".join(entry(number, rule) for number, rule in enumerate(rules, 1)))
    assert [each["shown"] == "quoted" for each in repo.entries().values()] == [True, False, False]
    return repo


def event(repo, name, **fields):
    return {"session_id": "one", "transcript_path": "", "cwd": str(repo.path), "hook_event_name": name, **fields}


def context(output, name):
    """The text that an answer adds. An answer may do nothing else."""
    if not output:
        return ""
    answer = json.loads(output)
    text = answer["hookSpecificOutput"]["additionalContext"]
    assert answer == {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}}
    assert text and len(json.dumps(answer, ensure_ascii=False).encode()) < 10_000
    return text


def printed_command(told):
    """The arguments of the first `show` command in an answer."""
    return shlex.split(re.search(r"`charter-hook (show [^`]+)`", told)[1])


def send_bytes(repo, content):
    with mock.patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(content))):
        result = repo.tool("hook")
    assert (result.code, result.err) == (0, "")  # tests run with CHARTER_HOOK_DEBUG, so a swallowed bug shows here
    return result.out


def send(repo, name, **fields):
    return context(send_bytes(repo, json.dumps(event(repo, name, **fields)).encode()), name)


def start(repo, source="startup", **fields):
    return send(repo, "SessionStart", source=source, **fields)


def ask(repo, prompt, **fields):
    return send(repo, "UserPromptSubmit", prompt=prompt, **fields)


def read(repo, path="src/pay.py", **fields):
    return send(repo, "PostToolUse", tool_name="Read", tool_input={"file_path": str(repo.path / path)}, **fields)


def read_in_parallel(repo, path, times, scratch):
    """What each of several processes adds, when all answer the same read at once."""
    payload = scratch / "event.json"
    payload.write_text(json.dumps(event(repo, "PostToolUse", tool_name="Read", tool_input={"file_path": path})))
    calls = []
    for _ in range(times):
        with payload.open() as stdin:
            calls.append(subprocess.Popen([sys.executable, "-m", "charter_hook", "hook"], stdin=stdin, stdout=-1))
    return [context(call.communicate(timeout=100)[0], "PostToolUse") for call in calls]
