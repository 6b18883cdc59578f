"""One `run` with any provider for all three steps, against a server that fails at one of them."""

import json
import os
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

sys.path.insert(0, str(Path(__file__).parent.parent))  # it also runs as a script

from support import outside
from support.model_server import NOTHING_FOUND, Answer, ModelServer
from support.repos import Repo
from support.shells import system_line

from charter_hook.models.caller import Caller

PROGRAMS = Path(__file__).with_name("model_programs.py")
GOOD = {
    "rank": {"ranking": ["D-3", "D-1", "D-2"]},
    "review": {**NOTHING_FOUND, "stale": [{"id": "D-1", "newer": "D-3", "relation": "narrowed"}]},
    "rerank": {"ranking": ["D-2", "D-3", "D-1"]},
}
FAULTS = {
    "401": Answer("invalid key", status=401),
    "429": Answer("slow down", status=429, headers={"Retry-After": "1"}),
    "500": Answer("oops", status=500),
    "refusal": Answer(stop="refused"),
    "truncated": Answer('{"ranking": ["D-2", "D-', stop="truncated"),
    "empty": Answer(""),
    "prose": Answer("The second one, I think."),
    "hang": Answer(hang=True),
    "no network": Answer(drop=True),
    "invented": {"ranking": ["D-77"], "swaps": [], "stale": [], "restore": []},
}


def run_with(provider, repo, replies=(), *flags):
    """`replies` maps a step to a name in FAULTS, or to JSON. The real Claude Code runs sealed, server and all."""
    request = [provider, str(repo.path), dict(replies), list(flags)]
    if provider != "claude-cli":
        return SimpleNamespace(**_run(*request))
    outside.program("claude")
    done = repo.call(*outside.sealed(sys.executable, __file__, json.dumps(request)))
    assert done.code == 0, done.text
    return SimpleNamespace(**done.json)


def _run(provider, path, replies, flags):
    ask, waits = Caller.ask, []

    def impatient(caller, model, request, label, usage):
        """Only the step that hangs gets a short deadline, so that a slow machine fails no other."""
        caller._call_seconds = 1 if replies.get(label.rpartition(" ")[2]) == "hang" else 100
        return ask(caller, model, request, label, usage)

    with (
        ModelServer() as server,
        tempfile.TemporaryDirectory() as programs,
        mock.patch.dict(os.environ, {**server.environment, **stand_ins(Path(programs))}),
        mock.patch.object(Caller, "ask", impatient),
        mock.patch("charter_hook.models.caller.sleep", waits.append),
    ):
        server.standing = GOOD | {step: FAULTS[r] if isinstance(r, str) else r for step, r in replies.items()}
        if provider == "claude-cli":
            del os.environ["GEMINI_API_KEY"]
        result = Repo(path).tool("run", "--ranker", provider, "--reviewer", provider, *flags)
    calls = [{"step": call.step, "headers": call.headers, "body": call.body} for call in server.calls]
    return {**vars(result), "calls": calls, "waits": waits}


def stand_ins(folder):
    agy = system_line([sys.executable, str(PROGRAMS), "agy"])
    if sys.platform == "win32":
        (folder / "agy.cmd").write_text(f"@{agy} %*")
    else:
        (folder / "agy").write_text(f'#!/bin/sh\nexec {agy} "$@"\n')
        (folder / "agy").chmod(0o755)
    return {
        "PATH": os.pathsep.join([str(folder), str(outside.TOOLS / "bin"), os.environ["PATH"]]),
        "CHARTER_HOOK_COMMAND": system_line([sys.executable, str(PROGRAMS), "command"]),
        "CLAUDE_CODE_OAUTH_TOKEN": "a-login-for-tests",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_AUTOUPDATER": "1",
        "DISABLE_TELEMETRY": "1",
    }


if __name__ == "__main__":
    print(json.dumps(_run(*json.loads(sys.argv[1]))))
