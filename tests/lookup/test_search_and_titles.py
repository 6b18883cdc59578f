import pytest
from support.governed import SHOP, offered
from support.repos import CHARTER


@pytest.fixture
def shop(repo):
    return repo.start(SHOP)


def found(repo, *arguments):
    return [each["id"] for each in repo.ok(*arguments, "--json").json["decisions"]]


def test_search_gives_the_entries_on_a_subject_best_first_in_any_form_of_the_words(shop):
    assert found(shop, "search", "reserving", "stocks", "by email") == ["D-2", "D-4"]
    assert found(shop, "search", "reserving stocks by email", "--limit", "1") == ["D-2"]


def test_search_finds_nothing_without_failing_and_never_a_dead_rule(shop):
    assert found(shop, "search", "receipts printed on paper") == []
    assert "charter-hook titles" in shop.ok("search", "zebra").out


def test_search_keeps_to_the_charter_that_is_named(shop):
    shop.write(f"pay/{CHARTER}", "## D-11 Stock is counted nightly\n\nBy hand.\n\n## D-12 Tills\n\nOne each.\n")
    assert found(shop, "search", "stock", "--charter", f"pay/{CHARTER}") == ["D-11"]


def test_a_decision_has_the_same_keys_in_every_command(shop):
    shop.write("a.py", "# D-2")
    for command in (["search", "stock"], ["titles"]):
        assert shop.ok(*command, "--json").json["decisions"][0].keys() == offered(shop, "a.py")[0].keys()


def test_titles_are_those_that_bind_with_pins_first(shop):
    shop.write(".charter-hook.yaml", f"charters:\n  - path: {CHARTER}\n    pin: [D-6]\n")
    listed = found(shop, "titles")
    assert listed[0] == "D-6" and sorted(listed) == ["D-1", "D-2", "D-4", "D-5", "D-6", "D-7"]
    lines = shop.ok("titles").out.splitlines()
    assert {"- D-7: [rejected] Refunds as store credit", "- D-5: Delivery is free [amended by D-6]"} <= set(lines)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("Money is never a float.", "Money is never a float."),
        ("Money is never a float. Cents are counted.", "Money is never a float. […]"),
        ("Money is never a float. Except in charts.", "Money is never a float. [… with conditions]"),
        (f"Money is never a float{', ever' * 80}, except in charts.", "ever, [… with conditions]"),
    ],
)
def test_a_first_sentence_that_stands_in_for_a_title_says_what_it_leaves_out(repo, text, line):
    repo.write("decisions.yaml", f"- id: D-1\n  decision: {text}\n")
    assert repo.ok("titles").out.rstrip().endswith(line)


def test_a_broken_charter_is_an_error_and_the_others_still_answer(shop):
    shop.write(".charter-hook.yaml", f"charters: [log.json, {CHARTER}]\n")
    shop.write("log.json", "[{")
    for command in (["search", "stock"], ["titles"]):
        result = shop.tool(*command)
        assert result.code == 2 and "log.json" in result.err and "Stock is reserved" in result.out
