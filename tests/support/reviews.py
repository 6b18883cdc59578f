"""A shop with review turned on, a scripted auditor, and the events at each end of a turn."""

import json
import shlex
import sys

from support.agent_events import event, send_bytes
from support.audits import BEFORE, PAY
from support.governed import SHOP

RULE = "Cash orders are refunded by transfer."
# It finds that each changed line with "store_credit" breaks D-1, and keeps what it was sent.
AUDITOR = """
import json, re, sys
prompt = sys.stdin.read()
open(sys.argv[1], "a", encoding="utf-8").write(prompt)
findings = []
for path, lines in re.findall(r'(?s)<file path="([^"]+)"(.*?)</file>', prompt):
    numbers = re.findall(r"(?m)^\\+ *(\\d+).*store_credit", lines)
    findings += [{"id": "D-1", "path": path, "line": int(number), "removed": False} for number in numbers]
print(json.dumps({"findings": findings, "read": []}))
"""


def auditor(folder, script=AUDITOR):
    """The variables that make a script the model. What it is sent goes to `folder / "sent"`."""
    (folder / "auditor.py").write_text(script)
    (folder / "sent").touch()
    command = shlex.join([sys.executable, (folder / "auditor.py").as_posix(), (folder / "sent").as_posix()])
    return {"CHARTER_HOOK_RANKER": "command", "CHARTER_HOOK_COMMAND": command}


def reviewed_shop(repo, agent="claude"):
    repo.write(PAY, BEFORE)
    repo.write("DECISIONS.md", SHOP)
    repo.ok("init", "--agent", agent, "--offline", "--review", "--no-git-hook")
    repo.commit_all()
    return repo


def answer(repo, payload):
    return json.loads(send_bytes(repo, json.dumps(payload).encode()) or "{}")


def request(repo, prompt="Pay people back", **fields):
    return answer(repo, event(repo, "UserPromptSubmit", prompt=prompt, **fields))


def stop(repo, **fields):
    return answer(repo, event(repo, "Stop", **fields))
