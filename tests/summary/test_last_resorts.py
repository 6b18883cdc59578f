"""The rule that matters most reaches the summary, however it is worded and however long it is."""

import pytest
from support.repos import CHARTER, SUMMARY, entry, log

GRAVE = "Card numbers must always be encrypted, and must never reach a log."
MILD = "## D-99 Tokens\n\n- Supersedes: D-0\n\n**Decision:** A token stands in for it.\n"


def prose(number, size):
    return " ".join(f"Step {step} of job {number} is signed off by its owner." for step in range(size // 46))


@pytest.mark.parametrize("dies_first", [False, True])
def test_successor_takes_over_the_rank(repo, dies_first):
    repo.start(log(80) + entry(0, GRAVE))
    if dies_first:
        repo.replace(CHARTER, f"**Decision:** {GRAVE}", f"**Status:** superseded\n\n**Decision:** {GRAVE}")
        repo.ok("run")
    repo.append(CHARTER, MILD)
    repo.ok("run")
    assert repo.entries()["D-99"]["why"].startswith("ranked 1 of")
    assert "A token stands in for it." in repo.read(SUMMARY)
    repo.ok("check")


def test_titles_make_room_for_one_whole_quote(repo):
    repo.start("# Decisions\n\n" + "".join(entry(n, prose(n, 3500)) for n in range(1, 90)))
    shown = [each["shown"] for each in repo.entries().values()]
    assert shown.count("quoted") == 1
    assert "listed" in shown


def test_decisions_longer_than_the_budget_still_give_their_opening_as_one_to_read(repo):
    repo.start("# Decisions\n\n" + "".join(entry(n, prose(n, 6000).replace(". ", ".\n\n")) for n in (1, 2, 3)))
    summary = repo.read(SUMMARY)
    assert "is signed off by its owner." in summary.partition("read the entry")[2]
    assert "## Decided" not in summary
    assert "[…]" in summary


def test_untitled_decisions_longer_than_the_budget_are_listed_by_id(repo):
    repo.start("# Decisions\n\n" + "".join(f"- **D-{n}** {prose(n, 6000)}\n" for n in (1, 2)))
    assert "signed off" not in repo.read(SUMMARY)
    assert {each["shown"] for each in repo.entries().values()} == {"listed"}


def test_first_decision_is_quoted_though_it_is_long_and_has_no_title(repo):
    rule = "Card numbers must never be stored" + ", nor any password or secret" * 40
    rest = "".join(f"- **D-{n}** Screen {n} has a blue border around its list of items.\n" for n in range(2, 120))
    repo.start(f"# Decisions\n\n- **D-1** {rule}.\n{rest}")
    assert repo.entries()["D-1"]["why"].startswith("ranked 1 of")
    assert f"- **D-1** {rule}." in repo.read(SUMMARY)
