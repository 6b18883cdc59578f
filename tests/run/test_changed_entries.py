"""A commit says what became of each entry that it adds or changes."""

import pytest
from support.governed import SHOP
from support.repos import CHARTER, entry, log


def hook(repo):
    repo.git("add", "-A")
    return repo.ok("run", "--staged")


def test_a_commit_names_what_it_adds_and_changes_even_after_a_run_by_hand(repo):
    repo.start().replace(CHARTER, "within 3 seconds", "within 9 seconds")
    repo.append(CHARTER, entry(4, "Supersedes D-1.") + entry(5) + "**Status:** rejected\n")
    repo.ok("run")
    said = hook(repo).out
    assert "Ended D-1 (Rule number 1): no longer in force, replaced by D-4." in said
    assert "Reworded D-2 (Rule number 2): quoted." in said
    assert "Added D-4 (Rule number 4): quoted." in said
    assert "Added D-5 (Rule number 5): named, as rejected." in said
    assert "Reworded D-3" not in said and "pin" not in said


def test_acceptance_is_told_apart_and_a_new_reason_is_no_news(repo):
    repo.start(log() + entry(4) + "**Status:** proposed\n").replace(CHARTER, "proposed", "accepted")
    repo.write(CHARTER, repo.read(CHARTER).replace("It was simplest.", "It was cheap."))
    said = hook(repo).out
    assert "Accepted D-4 (Rule number 4): quoted." in said and "Reworded" not in said


def test_a_new_decision_brings_those_on_its_subject_and_the_logs_own_way_to_link(repo):
    repo.start(SHOP).append(CHARTER, "\n## D-9 Stock is reserved for an hour\n\nA reservation expires after an hour.\n")
    (line,) = (line for line in hook(repo).out.splitlines() if "same subject" in line)
    assert "D-2 (Stock is reserved at checkout)." in line and line.endswith("**Status:** Superseded by D-4")
    repo.commit_all()
    repo.append(CHARTER, "\n## D-10 Green buttons\n\nPaint buttons green.\n")
    assert "same subject" not in hook(repo).out


@pytest.mark.parametrize(
    ("title", "said"), [("Mail", "on main by D-4 (Rule number 4). The next free one is D-6."), ("Rule number 4", None)]
)
def test_an_id_that_the_default_branch_gave_another_entry_is_taken(repo, title, said):
    repo.start().git("branch", "work")
    repo.append(CHARTER, entry(4) + entry(5))
    repo.commit_all()
    repo.git("switch", "work")
    repo.append(CHARTER, f"## D-4 {title}\n\nMail is queued.\n")
    out = hook(repo).out
    assert said in out if said else "taken" not in out


def test_a_large_import_is_counted_past_the_first_ten(repo):
    repo.write(CHARTER, log(300))
    said = hook(repo).out
    assert said.count("Added") == 10 and "And 290 more: " in said


def test_a_move_changes_no_entry(repo):
    repo.start(name=f"docs/{CHARTER}").git("mv", "docs", "notes")
    assert "Added" not in hook(repo).out


def test_advice_about_keys_comes_once(repo):
    repo.write(CHARTER, log())
    assert "ANTHROPIC_API_KEY" in hook(repo).err
    repo.commit_all()
    repo.append(CHARTER, entry(4))
    assert hook(repo).err == ""
