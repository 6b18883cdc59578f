"""Each agent's payloads, in the shapes that the real ones send, and the shape of its answer."""

import json
import os
from itertools import product

import pytest
from support.agent_events import REFUNDS, event, send_bytes, set_up
from support.repos import CHARTER, entry

from charter_hook.hook.event import FORGETTING, PROMPT, TOOL
from charter_hook.hook.payloads import read_payload

PATCH = "*** Begin Patch\n*** Update File: a.py\n@@\n-old\n+new\n same\n*** Delete File: b.py\n*** End Patch"
NUMBER, DATE = 1798369164206, "2026-12-27T10:59:24.206Z"  # one moment


def claude(tool, name="PostToolUse", **arguments):
    return {"hook_event_name": name, "tool_name": tool, "tool_input": arguments}


def copilot(tool, arguments, result="success"):
    return {"timestamp": NUMBER, "toolName": tool, "toolArgs": arguments, "toolResult": {"resultType": result}}


def cursor(name, **fields):
    return {"hook_event_name": name, "cursor_version": "3", "conversation_id": "one", "generation_id": "g", **fields}


@pytest.fixture
def folder(tmp_path):
    for name in ("a.py", "b.py", "c d.py"):
        (tmp_path / name).touch()
    return tmp_path


def seen(folder, payload):
    found = read_payload({"cwd": str(folder), **payload})
    added = {os.path.basename(path): text.strip() for path, text in found.added.items()}
    return found.kind, [os.path.basename(path) for path in found.files], added


@pytest.mark.parametrize(
    "payload",
    [
        claude("Edit", file_path="a.py", old_string="old", new_string="new"),
        claude("MultiEdit", file_path="a.py", edits=[{"new_string": ""}, {"new_string": "new"}]),
        claude("NotebookEdit", notebook_path="a.py", new_source="new"),
        claude("Bash", command="cat > a.py <<'END' && ls\nnew\nEND"),
        claude("Bash", command="tee -a a.py <<END >/dev/null\nnew\nEND"),
        claude("write_file", "AfterTool", file_path="a.py", content="new"),
        claude("edit", filePath="a.py", oldString="old", newString="new"),
        copilot("create", {"path": "a.py", "file_text": "new"}),
        copilot("edit", json.dumps({"path": "a.py", "old_str": "old", "new_str": "new"})),
        cursor("postToolUse", tool_name="Write", tool_input={"file_path": "a.py", "content": "new"}),
    ],
)
def test_a_write_gives_its_file_and_the_new_text(folder, payload):
    assert seen(folder, payload) == (TOOL, ["a.py"], {"a.py": "new"})


@pytest.mark.parametrize(
    "payload",
    [
        claude("apply_patch", command=PATCH),
        claude("apply_patch", patchText=PATCH),
        claude("Bash", command=f"apply_patch <<'END'\n{PATCH}\nEND"),
        copilot("apply_patch", PATCH),
        {**claude("Edit"), "tool_input": PATCH, "tool_result": {"result_type": "success"}},
    ],
)
def test_a_patch_gives_each_file_its_own_added_lines(folder, payload):
    assert seen(folder, payload) == (TOOL, ["a.py", "b.py"], {"a.py": "new"})


@pytest.mark.parametrize(
    "payload",
    [
        claude("Write", "PreToolUse", file_path="a.py", content="new"),
        claude("Bash", "PostToolUseFailure", command="sed -i s/old/new/ a.py && false"),
        {**claude("replace", "AfterTool", file_path="a.py", new_string="new"), "tool_response": {"error": {"a": 1}}},
        copilot("create", {"path": "a.py", "file_text": "new"}, result="failure"),
    ],
)
def test_a_write_that_has_not_happened_adds_nothing(folder, payload):
    assert seen(folder, payload) == (TOOL, ["a.py"], {})


@pytest.mark.parametrize(
    ("prompt", "files"),
    [
        ("Fix @a.py, then (@b.py).", ["a.py", "b.py"]),
        ('See @"c d.py" and @a.py#L3-5 and @b.py:7 and @a.py', ["c d.py", "a.py", "b.py"]),
        (r"See @c\ d.py", ["c d.py"]),
        (r"Mail me@a.py or @nobody about \@b.py", []),
    ],
)
def test_a_prompts_files_are_those_it_attaches(folder, prompt, files):
    assert seen(folder, {"hook_event_name": "UserPromptSubmit", "prompt": prompt}) == (PROMPT, files, {})


def test_cursor_lists_its_attachments(folder):
    attachments = [{"type": "file", "file_path": "a.py"}, {"type": "rule", "file_path": "b.py"}]
    assert seen(folder, cursor("beforeSubmitPrompt", prompt="Go", attachments=attachments)) == (PROMPT, ["a.py"], {})


def test_geminis_prompt_is_only_what_the_user_typed():
    prompt = "<hook_context>- D-1: Ours</hook_context>\n\nFix @a.py\n--- Content from referenced files ---\nx = 1"
    assert read_payload({"hook_event_name": "BeforeAgent", "prompt": prompt}).prompt == "Fix @a.py"


@pytest.mark.parametrize(
    ("payload", "kind"),
    [
        (claude("WebFetch"), TOOL),
        (copilot("task", {"prompt": "Look."}), TOOL),
        ({"sessionId": "one", "trigger": "auto"}, FORGETTING),
        (cursor("preCompact"), FORGETTING),
        (cursor("postToolUseFailure"), TOOL),
        (cursor("subagentStart"), None),
        ({"sessionId": "one", "timestamp": NUMBER, "agentName": "explore"}, None),
    ],
)
def test_an_event_without_a_file_comes_through_unless_its_answer_would_be_lost(payload, kind):
    found = read_payload(payload)
    assert (found and (found.kind, found.files)) == (kind and (kind, []))


def answer(repo, payload):
    return json.loads(send_bytes(repo, json.dumps(payload).encode()) or "{}")


def test_copilot_and_cursor_are_answered_in_their_own_shapes(repo):
    root = str(set_up(repo).path)
    reading = cursor("postToolUse", workspace_roots=[root], tool_name="Read", tool_input={"file_path": "src/pay.py"})
    viewing = {**copilot("view", {"path": "src/pay.py"}), "cwd": root}
    through_claudes_hook = {**claude("Read", path="src/pay.py"), "timestamp": DATE, "cwd": root}
    for payload in (reading, viewing, through_claudes_hook):
        ((key, text),) = answer(repo, payload).items()
        assert key == ("additional_context" if payload is reading else "additionalContext")
        assert REFUNDS in text


def test_a_start_that_comes_through_two_files_is_answered_once(repo):
    set_up(repo).append(CHARTER, entry(4))
    shared = {"cwd": str(repo.path), "source": "new"}
    own = {**shared, "sessionId": "two", "timestamp": NUMBER}
    borrowed = {**shared, "hook_event_name": "SessionStart", "session_id": "two", "timestamp": DATE}
    later = {**own, "timestamp": NUMBER + 1}
    starts = [own, borrowed, later, cursor("sessionStart", **shared), cursor("sessionStart", **shared)]
    assert [bool(answer(repo, payload)) for payload in starts] == [True, False, True, True, False]


@pytest.mark.skipif(os.name == "nt", reason="there the answer is ASCII")
def test_the_answer_spends_no_bytes_on_escapes_or_layout(repo):
    set_up(repo).replace(CHARTER, "store credit", "crédit 店")
    output = send_bytes(repo, json.dumps(event(repo, "PostToolUse") | claude("Read", file_path="src/pay.py")).encode())
    assert "crédit 店" in output and output.startswith('{"hookSpecificOutput":{"hookEventName":"PostToolUse",')


def test_no_field_of_any_type_breaks_a_reader(folder):
    samples = [
        cursor("beforeSubmitPrompt", prompt="@a.py", workspace_roots=["/c:/x"], attachments=[{"type": "file"}]),
        cursor("postToolUse", tool_name="Shell", tool_input={"command": "cat <<E\n"}),
        copilot("apply_patch", PATCH),
        {"hook_event_name": "BeforeAgent", "prompt": "@", "tool_response": {}},
        claude("MultiEdit", file_path="a.py", edits=[None]),
    ]
    for sample in samples:
        for key, odd in product([*sample, "cwd"], [None, -1, 1.5, [], [[]], {}, "[]", "\0", "@\0 @\ud800"]):
            found = read_payload({"cwd": str(folder), **sample, key: odd})
            assert found is None or set(found.added) <= set(found.files)
