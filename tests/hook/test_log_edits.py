"""An agent that edits the log hears at once what a commit would say."""

import pytest
from support.agent_clients import CLAUDE
from support.agent_events import read, send
from support.governed import SHOP
from support.repos import CHARTER, record

HEADING = "What a commit would now say"
NEW = "## D-2 Stock is reserved for an hour\n\nA reservation expires after an hour. Supersedes D-51.\n"


def wrote(repo, path=CHARTER):
    return send(repo, "PostToolUse", tool_name="Edit", tool_input={"file_path": str(repo.path / path)})


def test_a_taken_id_a_near_decision_and_a_link_to_nothing_are_told_once(repo):
    repo.start(SHOP).append(CHARTER, f"\n{NEW}")
    assert HEADING not in read(repo, CHARTER)
    told = wrote(repo)
    assert "Its id is taken by D-2 (Stock is reserved at checkout). The next free one is D-" in told
    assert "On the same subject: D-2" in told and "links to 'D-51'" in told
    repo.append(CHARTER, "\n**Why:** Shoppers are slow.\n")
    assert HEADING not in wrote(repo)


def test_a_rule_that_it_ends_is_to_be_put_to_the_user(repo):
    repo.start(SHOP).replace(CHARTER, "Nothing is posted.", "**Status:** Deprecated\n\nNothing is posted.")
    assert "Ended D-4 (Invoices go by email)" in (told := wrote(repo)) and "put it to them" in told


@pytest.mark.parametrize(
    "command", ["rm docs/adr/0002-second.md", "git rm docs/adr/0002-second.md", "rm docs/adr/0002-*"]
)
def test_a_record_that_a_command_removes_is_named(repo, command):
    repo.write("docs/adr/0002-second.md", record(2))
    repo.start(record(1), "docs/adr/0001-first.md").call("sh", "-c", command)
    assert "Removed 0002" in send(repo, "PostToolUse", tool_name="Bash", tool_input={"command": command})


def test_a_log_that_it_breaks_is_reported(repo):
    repo.start(SHOP).write(CHARTER, "# Decisions\n")
    assert "It can't be read" in wrote(repo)


def test_claude_code_gets_the_answer_to_its_write(repo):
    repo.start(record(1, "Invoices are final"), "docs/adr/0001-first.md").ok("init", "--agent", "claude", "--offline")
    repo.commit_all()
    write = {"file_path": str(repo.path / "docs/adr/0001-mail.md"), "content": record(1, "Mail is queued")}
    before, after = CLAUDE.run(repo, [("Write", write)])
    assert HEADING not in before and "Its id is taken by 0001 (Invoices are final). The next free one is 0002." in after
