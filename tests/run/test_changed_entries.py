"""A commit says what became of each entry that it adds or changes."""

import pytest
from support.governed import SHOP
from support.repos import CHARTER, entry, log, record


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


def test_new_first_words_are_a_rewording_and_another_rule_is_not(repo):
    repo.start(
        "# Decisions\n\n- Config files are TOML only, never JSON.\n- Orders are kept in Postgres.\n- Log less.\n"
    )
    repo.replace(CHARTER, "Config files", "Settings files")
    repo.replace(CHARTER, "Orders are kept in Postgres", "Buttons are green")
    said = (done := hook(repo)).out + done.err
    assert "Reworded settings-files" in said and "It was config-files" in said and "Added buttons" in said
    assert said.count("Orders are kept") == said.count("Removed") == 1


def test_an_entry_is_followed_to_its_new_id_which_may_be_taken(repo):
    repo.start().replace(CHARTER, "## D-3", "## D-2")
    said = hook(repo).out
    assert "Renumbered D-2-" in said and "It was D-3." in said and "Its id is taken by D-2" in said
    assert "Removed" not in said


def test_a_copied_record_has_a_taken_id_though_it_has_the_same_title(repo):
    repo.start(record(1), "docs/adr/0001-first.md").write("docs/adr/0001-copy.md", record(1, decision="Be brief."))
    assert "The next free one is 0002." in hook(repo).out


def test_only_the_entry_that_gives_way_is_told_that_its_id_is_taken(repo):
    repo.start().append(CHARTER, entry(4) + "## D-4 Mail\n\nMail is queued.\n\n## D-03 Logs\n\nLogs are short.\n")
    said = hook(repo).out
    assert said.count("is taken") == 2 and "taken by D-4 (" in said and "taken by D-3 (" in said
