import json
import os
import subprocess
import sys
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.agent_events import REFUNDS, context, event, read, send_bytes, set_up
from support.repos import CHARTER

HOOK = (sys.executable, "-m", "charter_hook", "hook")


@pytest.fixture
def shop(repo):
    return set_up(repo)


def reading(repo, path="src/pay.py"):
    payload = event(repo, "PostToolUse", tool_name="Read", tool_input={"file_path": path})
    return json.dumps(payload, ensure_ascii=False)


@pytest.mark.parametrize(
    "content", [b"", b"\xff\xfe", b"null", b"[]", b"{}", b'{"a"', b"[" * 100_000, b"9" * 5000], ids=lambda c: len(c)
)
def test_what_is_no_event_gets_no_answer(repo, content):
    assert send_bytes(repo, content) == ""


def test_no_payload_makes_it_fail(shop):
    pieces = ["cat ", "cd ", "bash -c ", "src/pay.py", "..", "~/", "<<", "for f in ", "\ud800", *"'\"\\\0*[(/);\n "]
    texts = st.lists(st.sampled_from(pieces)).map("".join) | st.text()
    values = texts | st.none() | st.integers() | st.lists(texts, max_size=2)
    tools = ["Read", "Grep", "Bash", "apply_patch", "read_file", "read_many_files", "run_shell_command"]
    payloads = st.fixed_dictionaries(
        {
            "hook_event_name": st.sampled_from(["PostToolUse", "AfterTool", "SessionStart", "PreCompress", []]),
            "tool_name": st.sampled_from([*tools, {}]),
            "tool_input": st.fixed_dictionaries(dict.fromkeys(["file_path", "command", "include"], values)) | values,
        },
        optional=dict.fromkeys(["session_id", "agent_id", "source", "turn_id", "trigger"], values),
    )

    @settings(max_examples=200)
    @given(payloads)
    def check(payload):
        output = send_bytes(shop, json.dumps(payload).encode())
        if payload["hook_event_name"]:  # without a name it passes for Copilot's, whose answer has another shape
            context(output, payload["hook_event_name"])

    check()
    assert shop.status() == ""


@pytest.mark.parametrize("name", ["../../../escaped", "a\0b", "x" * 5000, "\ud800"], ids=["up", "nul", "long", "odd"])
def test_a_session_id_chooses_no_path(shop, name):
    before = set(shop.path.parent.rglob("*"))
    assert REFUNDS in read(shop, session_id=name, agent_id=name)
    assert read(shop, session_id=name, agent_id=name) == ""
    assert all(
        path.is_relative_to(shop.path / ".git/charter-hook") for path in set(shop.path.parent.rglob("*")) - before
    )


def test_files_outside_the_work_tree_bring_nothing(shop, tmp_path):
    (tmp_path / "outside.py").write_text("# See D-2.\n")
    assert read(shop, "../outside.py") == read(shop, ".git/config") == read(shop, "src") == ""


def test_rules_still_come_where_nothing_can_be_stored(shop):
    shop.write(".git/charter-hook/sessions", "not a folder")
    assert REFUNDS in read(shop)


def test_an_ascii_locale_loses_no_character(shop):
    shop.replace(CHARTER, "store credit", "crédit 店")
    shop.write("src/pay_año.py", "x = 1\n")
    environment = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    result = shop.call(*HOOK, stdin=reading(shop, "src/pay_año.py"), env=environment)
    told = context(result.out, "PostToolUse")
    assert "crédit 店" in told and "src/pay_año.py" in told


def test_an_agent_that_stops_listening_still_sees_exit_0(shop):
    process = subprocess.Popen(HOOK, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    process.stdout.close()
    process.stdin.write(reading(shop).encode())
    process.stdin.close()
    assert process.wait(60) == 0


def test_an_event_is_answered_while_its_pipe_stays_open(shop):
    with subprocess.Popen(HOOK, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(reading(shop).encode().replace(b"{", b'{"code": "' + b"}" * 200_000 + b'",', 1) + b"\n")
        process.stdin.flush()
        assert process.wait(60) == 0
        assert REFUNDS in process.stdout.read().decode()


def test_a_warm_event_starts_no_process_and_imports_nothing_slow(shop):
    time.sleep(0.1)  # the index distrusts the times of files written a moment ago
    read(shop, session_id="warming")
    payload = event(shop, "PostToolUse", tool_name="Bash", tool_input={"command": "cat src/pay.py"})
    script = "import sys; had = set(sys.modules); from charter_hook.cli import main; main(['hook']);"
    script += "print(*set(sys.modules) - had, file=sys.stderr)"
    result = shop.call(sys.executable, "-c", script, stdin=json.dumps(payload))
    assert REFUNDS in context(result.out, "PostToolUse")
    slow = {"dataclasses", "typing", "pathlib", "subprocess", "yaml", "charter_hook.charter.entries"}
    assert not slow.intersection(result.err.split())
