"""A running agent is told, once, that a rule which it holds has ended."""

from support.agent_events import ask, read, start
from support.repos import CHARTER, entry, log

ENDED = "no longer hold"


def test_a_loaded_rule_ends_once_and_brings_its_successor(repo):
    repo.start(log())
    start(repo)
    repo.append(CHARTER, entry(4, "Supersedes D-1. Operators write YAML."))
    told = ask(repo, "go ahead")
    assert f"D-1 in {CHARTER} (replaced by D-4)" in told and "Operators write YAML" in told and "D-2" not in told
    repo.append(CHARTER, entry(5))
    assert ENDED not in ask(repo, "go ahead")


def test_only_a_rule_that_the_agent_holds_is_reported_and_it_comes_again_if_it_returns(repo):
    repo.write(".charter-hook.yaml", "budget: 400\ntitles: 0\n")
    repo.write("a.py", "# See D-38.\n")
    repo.start(log(40))
    start(repo)
    assert "**D-38**" in read(repo, "a.py")
    repo.write(CHARTER, log(37))
    assert f"D-38 in {CHARTER} (removed)" in (told := read(repo, "a.py")) and "D-39" not in told
    repo.write(CHARTER, log(40))
    assert "**D-38**" in read(repo, "a.py")


def test_a_proposal_ends_when_it_is_rejected_and_not_when_it_is_accepted(repo):
    repo.write("a.py", "# See D-8 and D-9.\n")
    repo.start(log() + "".join(f"{entry(n, 'Keep it short. ' * 20)}**Status:** Proposed\n\n" for n in (8, 9)))
    start(repo)
    assert "**D-9**" in read(repo, "a.py")
    repo.write(CHARTER, repo.read(CHARTER).replace("Proposed", "Accepted", 1).replace("Proposed", "Rejected"))
    assert ENDED in (told := ask(repo, "go ahead")) and "D-9 in" in told and "D-8 in" not in told


def test_a_log_that_cannot_be_read_ends_no_rule(repo):
    repo.start(log())
    start(repo)
    repo.write(CHARTER, b"\0\xff" * 50)
    assert ENDED not in ask(repo, "go ahead")


def test_a_deprecated_rule_is_not_said_to_be_superseded(repo):
    repo.start(log())
    start(repo)
    repo.append(CHARTER, "**Status:** Deprecated\n")
    assert f"D-3 in {CHARTER} (ended, with no successor)" in ask(repo, "go ahead")
