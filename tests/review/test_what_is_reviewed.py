"""Review reads what the agent wrote in this turn, and nothing that was there before or that git brought."""

import pytest
from support.audits import BREACH, PAY
from support.reviews import RULE, request, stop

from charter_hook.review import turn

OWN = "def own():\n    give_store_credit()\n"


def git_state(repo):
    folder = repo.path / ".git"
    return {
        path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and "charter-hook" not in path.parts
    }


def with_breach_on_a_branch(repo):
    repo.git("switch", "-qc", "theirs")
    repo.append(PAY, f"{BREACH}\n")
    repo.commit_all()
    repo.git("switch", "-q", "main")
    repo.write("README", "Ours.\n")
    repo.commit_all()


def test_a_new_file_is_reviewed_and_gits_own_files_stay_as_they_were(shop):
    shop.write("notes.txt", "Untracked.\n")
    before = git_state(shop)
    request(shop)
    shop.write("src/new.py", OWN)
    assert "src/new.py:2: give_store_credit()" in (reason := stop(shop)["reason"]) and RULE in reason
    assert git_state(shop) == before


@pytest.mark.parametrize("amends", [False, True])
def test_a_commit_made_in_the_turn_is_reviewed(shop, amends):
    request(shop)
    shop.append(PAY, f"{BREACH}\n")
    shop.git("commit", "-qam", "Refund", *["--amend"] * amends)
    assert f"{PAY}:3" in stop(shop)["reason"]


def test_earlier_work_is_not_blamed_even_if_the_turn_commits_it(shop, sent):
    shop.append(PAY, f"{BREACH}\n")
    request(shop)
    shop.commit_all()
    assert (stop(shop), sent()) == ({}, "")


@pytest.mark.parametrize(
    "words",
    [
        "switch theirs",
        "merge theirs --no-edit",
        "merge theirs --no-commit",
        "rebase theirs",
        "pull . theirs --rebase",
        "cherry-pick theirs",
        "reset --hard theirs",
    ],
)
@pytest.mark.parametrize("commits", [False, True])
def test_what_git_brings_is_not_the_agents_but_what_it_then_writes_is(shop, sent, words, commits):
    with_breach_on_a_branch(shop)
    request(shop)
    shop.git(*words.split())
    assert (stop(shop), sent()) == ({}, "")
    shop.append(PAY, OWN)
    if commits:
        shop.commit_all()
    assert f"{PAY}:5" in (reason := stop(shop)["reason"]) and f"{PAY}:3" not in reason


@pytest.mark.parametrize("words", ["merge --squash theirs", "stash pop", "stash apply"])
def test_a_squashed_branch_or_an_earlier_stash_is_not_the_agents(shop, sent, words):
    with_breach_on_a_branch(shop)
    if "stash" in words:
        shop.append(PAY, f"{BREACH}\n")
        shop.write("src/untracked.py", f"{BREACH}\n")
        shop.git("stash", "--include-untracked")
    request(shop)
    shop.git(*words.split())
    assert (stop(shop), sent()) == ({}, "")
    shop.append(PAY, OWN)
    assert f"{PAY}:5" in (reason := stop(shop)["reason"]) and f"{PAY}:3" not in reason


def test_a_commit_is_still_the_agents_after_it_is_rebased(shop):
    with_breach_on_a_branch(shop)
    request(shop)
    shop.write("src/new.py", OWN)
    shop.commit_all()
    shop.git("rebase", "theirs")
    assert "src/new.py:2" in (reason := stop(shop)["reason"]) and PAY not in reason


def test_stashing_the_persons_work_is_no_change(shop, sent):
    shop.append(PAY, "    audit_log(order)\n")
    request(shop)
    shop.git("stash")
    assert (stop(shop), sent()) == ({}, "")


def test_a_repository_with_no_commit_is_reviewed(repo, sent):
    repo.write("DECISIONS.md", f"## D-1 Refunds\n\n{RULE}\n\n## D-2 Stock\n\nStock is reserved.\n")
    repo.ok("init", "--agent", "claude", "--offline", "--review", "--no-git-hook")
    request(repo)
    repo.write("new.py", OWN)
    repo.commit_all()
    repo.git("switch", "-c", "next")
    assert "new.py:2" in stop(repo)["reason"]


def test_each_session_has_its_own_start(shop):
    request(shop)
    shop.append(PAY, f"{BREACH}\n")
    request(shop, session_id="two")
    assert stop(shop, session_id="two") == {} and stop(shop)["decision"] == "block"


def test_secrets_are_masked_and_their_files_stay_here(shop, sent):
    request(shop)
    shop.write(".env", "MODE=not-for-the-model\n")
    shop.append(PAY, '    password = "hunter2-and-more-9913"\n')
    stop(shop)
    assert "password" in sent() and "hunter2" not in sent() and "not-for-the-model" not in sent()


def test_a_locked_index_is_no_obstacle(shop):
    shop.write(".git/index.lock", "")
    request(shop)
    shop.append(PAY, f"{BREACH}\n")
    assert stop(shop)["decision"] == "block"


def test_a_huge_tree_is_not_reviewed_and_the_person_is_told(shop, sent, monkeypatch):
    monkeypatch.setattr(turn, "MOST_CHANGED_FILES", 2)
    for number in range(3):
        shop.write(f"build/{number}.js", "x\n")
    request(shop)
    shop.append(PAY, f"{BREACH}\n")
    notice = "charter-hook: this turn was not reviewed: more than 2 files are changed or untracked"
    assert (stop(shop), sent()) == ({"systemMessage": notice}, "")
