import json
import os
import re
import time

import pytest
from support.agent_events import (
    QUOTED,
    REFUNDS,
    STOCK,
    printed_command,
    read,
    read_in_parallel,
    send,
    set_up,
    start,
)
from support.repos import CHARTER, SUMMARY, Repo, entry

from charter_hook.hook.session import KEPT_SECONDS, KEPT_SESSIONS


@pytest.fixture
def shop(repo):
    return set_up(repo)


def gemini_read(repo, **fields):
    return send(repo, "AfterTool", tool_name="read_file", tool_input={"file_path": "src/pay.py"}, **fields)


def govern_one_file(repo, rules):
    governs = {f"D-{number}": ["a.py"] for number in range(1, len(rules) + 1)}
    repo.write(".charter-hook.yaml", json.dumps({"charters": [{"path": CHARTER, "budget": 500, "governs": governs}]}))
    repo.write("a.py", "x = 1\n")
    repo.start("".join(entry(number, rule) for number, rule in enumerate(rules, 1)))


@pytest.mark.parametrize(
    ("name", "tool", "arguments"),
    [
        ("PostToolUse", "Read", {"file_path": "src/pay.py"}),
        ("PostToolUse", "Edit", {"file_path": "src/pay.py"}),
        ("PreToolUse", "Write", {"file_path": "src/pay_new.py"}),
        ("PostToolUse", "Grep", {"pattern": "x", "path": "src/pay.py"}),
        ("PostToolUse", "Bash", {"command": "sed -n 1,9p src/pay.py"}),
        ("PostToolUse", "apply_patch", {"command": "*** Begin Patch\n*** Update File: src/pay.py\n*** End Patch"}),
        ("PostToolUse", "apply_patch", {"command": "*** Update File: src/other.py\r\n*** Move to: src/pay2.py\r\n"}),
        ("AfterTool", "replace", {"file_path": "src/pay.py"}),
        ("AfterTool", "read_many_files", {"include": ["src/p*.py"]}),
        ("AfterTool", "run_shell_command", {"command": "head pay.py", "dir_path": "src"}),
    ],
)
def test_a_file_brings_its_rules_once_less_those_in_the_summary(shop, name, tool, arguments):
    told = send(shop, name, tool_name=tool, tool_input=arguments)
    assert REFUNDS in told
    assert QUOTED not in told and STOCK not in told
    assert send(shop, name, tool_name=tool, tool_input=arguments) == ""
    assert shop.status() == ""


def test_each_session_and_subagent_is_told_for_itself(shop):
    for fields in ({}, {"agent_id": "a"}, {"agent_id": "b"}, {"session_id": "two"}):
        assert REFUNDS in read(shop, **fields)
        assert read(shop, **fields) == ""


def test_a_subagent_without_the_summary_gets_its_rules_too(shop):
    start(shop)
    assert QUOTED in read(shop, agent_id="a", agent_type="Explore")
    assert QUOTED not in read(shop, agent_id="b", agent_type="general-purpose")


@pytest.mark.parametrize(("source", "again"), [("compact", True), ("clear", True), ("resume", False)])
def test_rules_come_again_when_the_context_was_emptied(shop, source, again):
    read(shop)
    assert start(shop, source) == ""
    assert (REFUNDS in read(shop)) is again


def test_gemini_is_told_again_only_after_a_real_compression(shop, tmp_path):
    transcript = tmp_path / "chat.jsonl"
    transcript.write_text('{"content": "<state_snapshot>from before</state_snapshot>"}\n')

    def after(line):
        with transcript.open("a") as file:
            file.write(f"{line}\n")
        assert send(shop, "PreCompress", trigger="auto") == ""
        return gemini_read(shop, transcript_path=str(transcript))

    assert REFUNDS in after("{}")
    assert after("{}") == ""
    assert REFUNDS in after('{"content": "<state_snapshot>so far</state_snapshot>"}')
    assert after("{}") == ""
    assert send(shop, "PreCompress", trigger="manual") == ""
    assert REFUNDS in after("{}")


def test_what_a_gemini_subagent_was_told_does_not_count_for_its_parent(shop):
    gemini_read(shop)
    send(shop, "AfterTool", tool_name="invoke_agent", tool_input={})
    assert REFUNDS in gemini_read(shop)


def test_an_event_that_cannot_add_text_uses_up_no_rule(shop):
    assert send(shop, "BeforeTool", tool_name="read_file", tool_input={"file_path": "src/pay.py"}) == ""
    assert REFUNDS in gemini_read(shop)


def test_a_rule_that_changes_comes_again_and_again_if_it_changes_back(shop):
    read(shop)
    shop.replace(CHARTER, "the card that paid", "any card")
    assert "any card" in (told := read(shop)) and "changed" in told
    assert read(shop) == ""
    shop.git("checkout", CHARTER)
    assert REFUNDS in read(shop)


def test_a_summary_rewritten_after_the_start_does_not_count_as_loaded(shop):
    start(shop)
    assert QUOTED not in read(shop)
    shop.replace(CHARTER, "whole cents", "whole mills")
    shop.ok("run")
    assert "whole mills" in shop.read(SUMMARY)
    assert "whole mills" in read(shop)


def test_parallel_calls_tell_a_rule_once(shop, tmp_path):
    assert sum(REFUNDS in told for told in read_in_parallel(shop, "src/pay.py", 6, tmp_path)) == 1


@pytest.mark.parametrize("words", ["Keep it short. " * 90, "決定は必ず記録に残すこと。" * 70])
def test_rules_that_do_not_fit_are_named_and_come_whole_with_later_events(repo, words):
    rules = [f"Start {number}. {words}End {number}." for number in range(1, 10)]
    govern_one_file(repo, rules)
    first = read(repo, "a.py")
    assert 1 < sum(rule in first for rule in rules) < len(rules)
    for number, rule in enumerate(rules, 1):
        assert (rule in first) != (f"- D-{number}: Rule number {number}" in first)
        assert (rule in first) == (f"Start {number}." in first)
    everything = first + "".join(read(repo, "a.py") for _ in rules)
    assert [everything.count(rule) for rule in rules] == [1] * len(rules)


def test_a_rule_that_can_never_fit_is_named_once(repo):
    govern_one_file(repo, ["Keep it short. " * 400])
    assert "`charter-hook show D-1`" in (told := read(repo, "a.py")) and "Keep it short" not in told
    assert read(repo, "a.py") == ""


def test_hundreds_of_rules_keep_to_the_limit(repo):
    govern_one_file(repo, [f"Rule {number} holds. " * 20 for number in range(300)])
    assert re.search(r"(?s)These bind here too.*show ID`\n- D-\d+: .*\d+ more did not fit", read(repo, "a.py"))


def test_reading_the_charter_or_its_summary_does_not_repeat_them(shop):
    assert read(shop, CHARTER) == read(shop, SUMMARY) == ""


def test_a_worktree_inside_the_project_has_its_own_charter(shop):
    shop.git("worktree", "add", "-q", ".claude/worktrees/w")
    shop.replace(f".claude/worktrees/w/{CHARTER}", "the card that paid", "any card")
    assert "any card" in read(shop, ".claude/worktrees/w/src/pay.py")


def test_a_worktree_beside_the_project_has_its_rules_and_a_command_that_prints_them(shop, tmp_path):
    shop.git("worktree", "add", "-q", str(beside := tmp_path / "beside"))
    (beside / CHARTER).write_text(entry(1) + entry(2, "Any card will do. " * 400) + entry(3))
    told = read(shop, beside / "src/pay.py")
    assert "Any card will do." in shop.ok(*printed_command(told)).out


def test_a_submodule_gets_its_own_rule_and_not_its_parents_namesake(shop, tmp_path):
    library = Repo.create(tmp_path / "library")
    library.write(CHARTER, entry(1) + entry(2, "Retry three times."))
    library.write("client.py", "# See D-2.")
    library.commit_all()
    shop.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.path), "lib")
    assert "Retry three times." in (told := read(shop, "lib/client.py")) and REFUNDS not in told


def test_another_repository_brings_no_rules(shop, tmp_path):
    other = set_up(Repo.create(tmp_path / "other"))
    assert read(shop, other.path / "src/pay.py") == ""


def test_a_file_with_a_copy_of_the_summary_brings_no_rules(shop):
    for path in (".claude/rules/charter-hook.md", "pay/AGENTS.md"):
        shop.write(path, "See D-2 and D-3.")
        assert read(shop, path) == ""


def test_where_charters_share_an_id_the_command_prints_only_the_one_that_was_meant(repo):
    for name in ("pay", "mail"):
        repo.write(f"{name}/{CHARTER}", entry(1, f"The {name} service keeps a copy. " * 200) + entry(2))
    repo.write("pay/card.py", "# See D-1.")
    shown = repo.ok(*printed_command(read(repo, "pay/card.py")), cwd="mail").out
    assert "The pay service" in shown and "The mail service" not in shown


def test_a_shell_left_in_a_nested_repository_still_gets_the_projects_rules(shop, monkeypatch):
    nested = Repo.create(shop.path / "vendor/lib")
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(shop.path))
    assert REFUNDS in read(shop, cwd=str(nested.path))


def test_old_sessions_are_pruned(shop):
    read(shop, session_id="old")
    sessions = shop.path / ".git/charter-hook/sessions"
    (old,) = sessions.iterdir()
    os.utime(old, (0, time.time() - KEPT_SECONDS - 60))
    read(shop)
    assert not old.exists()
    for number in range(KEPT_SESSIONS):
        (sessions / str(number)).mkdir()
    read(shop, session_id="new")
    assert len(list(sessions.iterdir())) == KEPT_SESSIONS
    assert read(shop, session_id="new") == ""
