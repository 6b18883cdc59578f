import pytest
from support.agent_events import send, start
from support.repos import CHARTER, LOCK, SUMMARY, entry, log

NEW = "Invoices are never edited once they are issued."


@pytest.fixture
def repo(repo):
    return repo.start()


def test_a_fresh_summary_needs_no_word(repo):
    assert start(repo) == start(repo) == send(repo, "SubagentStart", agent_id="a") == ""


def test_a_rule_that_a_merge_brought_is_supplied_and_nothing_is_written(repo, models):
    start(repo)
    repo.git("checkout", "-qb", "side")
    repo.append(CHARTER, entry(4, NEW))
    repo.commit_all()
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "side")
    for told in (start(repo), start(repo, "compact"), send(repo, "SubagentStart", agent_id="a")):
        assert f"{SUMMARY} is out of date" in told and NEW in told
        assert "Service 1" not in told and "no longer" not in told
    assert (repo.status(), models.calls) == ("", [])


def test_rules_that_no_longer_hold_are_named_with_what_holds_instead(repo):
    rules = entry(1) + "**Status:** Superseded by D-4\n\n" + entry(2, "Service 2 is never queued.") + entry(4, NEW)
    repo.write(CHARTER, rules)
    told = start(repo)
    (void,) = (line for line in told.splitlines() if "no longer hold" in line)
    assert "D-1 (replaced by D-4)" in void and "D-2 (its old wording)" in void and "D-3 (removed)" in void
    assert NEW in told and "never queued" in told
    assert "Service 1" not in told


def test_a_decision_that_was_rejected_since_is_not_supplied_as_a_rule(repo):
    repo.append(CHARTER, "**Status:** Rejected\n")
    told = start(repo)
    assert "D-3 (listed as accepted, now rejected)" in told and "[rejected option; DECISIONS.md:15]\n- **D-3**" in told


def test_a_rule_supplied_at_the_start_does_not_come_again_with_its_file(repo):
    repo.append(CHARTER, entry(4, NEW))
    repo.write("a.py", "# See D-4.\n")
    fields = {"tool_name": "Read", "tool_input": {"file_path": "a.py"}}
    assert NEW in start(repo)
    assert send(repo, "PostToolUse", **fields) == ""
    assert NEW in send(repo, "PostToolUse", session_id="two", **fields)


def test_of_two_sides_of_a_conflict_the_current_one_is_given(repo):
    line = next(line for line in repo.read(SUMMARY).splitlines() if "D-2" in line)
    repo.replace(SUMMARY, line, f"<<<<<<< ours\n{line}\n=======\n- **D-2** Anything goes.\n>>>>>>> theirs")
    told = start(repo)
    assert "D-2 (its old wording)" in told and line in told


def test_a_missing_summary_is_made_up_for(repo):
    (repo.path / SUMMARY).unlink()
    told = start(repo)
    assert "is missing" in told and all(f"Service {number}" in told for number in (1, 2, 3))


def test_a_summary_whose_charter_is_gone_is_disowned(repo):
    repo.git("rm", "-q", CHARTER)
    assert "its charter is gone" in start(repo)


def test_a_lock_that_only_looks_different_is_no_news(repo):
    repo.append(LOCK, "# a remark\n")
    assert start(repo) == ""


def test_a_wholly_new_charter_keeps_to_the_limit(repo):
    repo.write(CHARTER, log(400))
    assert "charter-hook show" in start(repo)


def test_broken_settings_are_reported_at_the_start_only(repo):
    repo.write(".charter-hook.yaml", "budget: [")
    assert ".charter-hook.yaml" in start(repo)
    assert send(repo, "PostToolUse", tool_name="Read", tool_input={"file_path": "a.py"}) == ""


def test_no_at_sign_is_left_to_attach_a_file(repo):
    repo.append(CHARTER, entry(4, "Never run `cat @secret.env` or mail x@secret.env to anyone."))
    told = start(repo, timestamp="2026-01-01T00:00:00Z")  # as Gemini CLI sends it
    assert told.count("@") == told.count("\\@secret.env") == 2


def test_the_old_rules_of_a_block_that_is_behind_its_summary_are_taken_back(repo):
    repo.append(CHARTER, entry(5, "Mail @ops first."))
    repo.ok("init", "--offline", "--agent", "codex", "--agent", "copilot")
    repo.append("AGENTS.md", "\n- **Note** Our own list is none of its business.\n")
    old = repo.read("AGENTS.md")
    assert "out of date" not in start(repo)
    repo.replace(CHARTER, entry(1), entry(1) + "**Status:** Superseded by D-4\n\n")
    repo.replace(CHARTER, entry(2), entry(2, "Service 2 is never queued.") + entry(4, NEW))
    repo.ok("run")
    repo.write("AGENTS.md", old)
    told = start(repo)
    (void,) = (line for line in told.splitlines() if "no longer hold" in line)
    assert "block in AGENTS.md is out of date" in told and sorted(void.split(": ")[1][:-1].split(", ")) == [
        "D-1",
        "D-2",
    ]
    assert NEW in told and "never queued" in told and "Service 1" not in told
