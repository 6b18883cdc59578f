"""The providers that run a program on the user's machine."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support.model_runs import run_with
from support.repos import CHARTER, SUMMARY, entry, log
from support.shells import system_line

from charter_hook.summary.frame import ids_in

posix_only = pytest.mark.skipif(sys.platform != "linux", reason="looks at processes through /proc")


@pytest.fixture
def script(tmp_path, monkeypatch):
    def use(code):
        (tmp_path / "model.py").write_text(f"import json, os, subprocess, sys, time\nhere = {str(tmp_path)!r}\n{code}")
        monkeypatch.setenv("CHARTER_HOOK_COMMAND", system_line([sys.executable, str(tmp_path / "model.py")]))
        monkeypatch.setenv("CHARTER_HOOK_RANKER", "command:my-model")

    return use


def test_a_command_runs_in_an_empty_directory_with_no_git_variables(repo, script, tmp_path):
    script(
        "seen = dict(files=os.listdir(), env=dict(os.environ), prompt=sys.stdin.read())\n"
        "seen['schema'] = json.load(open(os.environ['CHARTER_HOOK_SCHEMA']))\n"
        "json.dump(seen, open(here + '/seen', 'w'))\n"
        """print('<think>Is {"ranking": ["D-1"]} right?</think>\\n```json\\n{"ranking": ["D-3"]}\\n```')"""
    )
    repo.write(CHARTER, log() + entry(4, "Never read @secret.env here."))
    repo.ok("run", "--strict")
    seen = json.loads((tmp_path / "seen").read_text())
    assert seen["files"] == []
    assert not [name for name in seen["env"] if name.startswith("GIT_")]
    assert (seen["env"]["CHARTER_HOOK_MODEL"], seen["schema"]["required"]) == ("my-model", ["ranking"])
    assert "read \\@secret.env" in seen["prompt"]
    assert ids_in(repo.read(SUMMARY))[0] == "D-3"


@pytest.mark.parametrize(
    ("provider", "message"),
    [("command", "CHARTER_HOOK_COMMAND is not set"), ("claude-cli", "not on PATH"), ("antigravity-cli", "not on PATH")],
)
def test_a_missing_program_is_named_and_blocks_nothing(repo, monkeypatch, provider, message):
    monkeypatch.setattr("shutil.which", lambda _: None)
    repo.write(CHARTER, log())
    assert message in repo.ok("run", "--ranker", provider).err


SPAWNS = (
    "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(100)'])\n"
    "open(here + '/draft', 'w').write(str(child.pid))\nos.rename(here + '/draft', here + '/pid')\n"
)


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


def has_ended(pid_file):
    try:
        return Path(f"/proc/{pid_file.read_text()}/stat").read_text().split()[2] == "Z"
    except FileNotFoundError:
        return pid_file.exists()


@posix_only
@pytest.mark.parametrize(("ending", "seconds"), [("""print('{"ranking": ["D-1"]}')""", "60"), ("time.sleep(100)", "3")])
def test_no_child_is_left_behind(repo, script, tmp_path, ending, seconds):
    script(SPAWNS + ending)
    repo.write(CHARTER, log())
    repo.ok("run", "--timeout", seconds)
    assert eventually(lambda: has_ended(tmp_path / "pid"))


@posix_only
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_no_child_outlives_an_interrupted_run(repo, script, tmp_path, stop):
    script(SPAWNS + "time.sleep(100)")
    repo.write(CHARTER, log())
    repo.write("other/DECISIONS.md", log())
    with subprocess.Popen([sys.executable, "-m", "charter_hook", "run"], cwd=repo.path) as run:
        assert eventually((tmp_path / "pid").exists)
        os.kill(run.pid, stop)
        assert run.wait(30) == 130
    assert eventually(lambda: has_ended(tmp_path / "pid"))


def test_the_real_claude_code_sees_only_the_prompt_and_gives_a_gateway_its_own_key(repo, tmp_path):
    (tmp_path / "secret.env").write_text("SECRET-CONTENT")
    ran = tmp_path / "hook-ran"
    hooks = json.dumps({"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": f"touch {ran}"}]}]}})
    home = Path(os.environ["HOME"])
    for folder in (repo.path, home):
        (folder / ".claude").mkdir()
        (folder / ".claude/settings.json").write_text(hooks)
        (folder / ".claude/CLAUDE.md").write_text("STANDING-INSTRUCTIONS")
    repo.write(CHARTER, log() + entry(4, f"Never read @{tmp_path}/secret.env here."))
    result = run_with("claude-cli", repo, {}, "--strict")
    assert result.code == 0, result.err
    assert [call["step"] for call in result.calls] == ["rank", "review", "rerank"]
    assert ids_in(repo.read(SUMMARY))[:3] == ["D-2", "D-3", "D-1"]
    assert "3,300 tokens" in result.out
    sent = json.dumps(result.calls)
    assert "anthropic-test-key" in sent
    for unwanted in ("a-login-for-tests", "SECRET-CONTENT", "STANDING-INSTRUCTIONS"):
        assert unwanted not in sent
    assert [tool["name"] for tool in result.calls[0]["body"]["tools"]] == ["StructuredOutput"]
    assert not ran.exists()
