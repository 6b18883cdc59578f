"""A commit says what became of each entry that it adds or changes."""

from support.repos import CHARTER, entry, log

SETTINGS = ".charter-hook.yaml"


def hook(repo):
    repo.git("add", "-A")
    return repo.ok("run", "--staged")


def test_a_commit_names_what_it_adds_and_changes_even_after_a_run_by_hand(repo):
    repo.start().replace(CHARTER, "within 3 seconds", "within 9 seconds")
    repo.append(CHARTER, entry(4, "Supersedes D-1.") + entry(5) + "**Status:** rejected\n")
    repo.ok("run")
    said = hook(repo).out
    assert "Changed D-1 (Rule number 1): no longer in force, replaced by D-4." in said
    assert "Changed D-2 (Rule number 2): quoted." in said
    assert "Added D-4 (Rule number 4): quoted." in said
    assert "Added D-5 (Rule number 5): named, as rejected." in said
    assert "Rule number 3" not in said and "pin" not in said


def test_the_pin_on_offer_gets_the_decision_quoted_and_keeps_the_other_logs(repo):
    repo.write(f"shop/{CHARTER}", log())
    repo.start(log(200)).append(CHARTER, entry(201, "Paint the shed green, like the fence beside it. " * 25))
    said = hook(repo).out
    assert "Added D-201" in said and "(Rule number 201): quoted" not in said
    repo.write(SETTINGS, "titles: 9000\n" + said.partition(f"add to {SETTINGS}:\n")[2])
    assert "Added D-201 (Rule number 201): quoted." in hook(repo).out
    assert len(repo.ok("list", "--json").json["charters"]) == 2


def test_no_pin_is_offered_that_would_not_fit(repo):
    repo.start().append(CHARTER, entry(4, "Paint the shed green, like the fence beside it. " * 200))
    said = hook(repo).out
    assert "(Rule number 4): named." in said and "raise `budget`" in said and "pin:" not in said


def test_a_large_import_is_counted_past_the_first_ten(repo):
    repo.write(CHARTER, log(300))
    said = hook(repo).out
    assert said.count("Added") == 10 and "And 290 more: " in said and "reached only by lookup" in said


def test_a_move_changes_no_entry(repo):
    repo.start(name=f"docs/{CHARTER}").git("mv", "docs", "notes")
    assert "Added" not in hook(repo).out


def test_advice_about_keys_comes_once(repo):
    repo.write(CHARTER, log())
    assert "ANTHROPIC_API_KEY" in hook(repo).err
    repo.commit_all()
    repo.append(CHARTER, entry(4))
    assert hook(repo).err == ""
