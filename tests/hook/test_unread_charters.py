import pytest
from support.agent_events import read, start
from support.repos import entry

WHY = "It was simplest for everyone who has to work on this. " * 300


@pytest.fixture
def project(repo):
    """Four services with 130 KB of decisions each. Both the first and the last govern one file of the first."""
    for name in "abcd":
        rules = entry(1, f"Service {name} rounds down.\n\n**Applies to:** `a/src/**`" if name in "ad" else "Be brief.")
        repo.write(f"{name}/DECISIONS.md", rules + "".join(entry(number, why=WHY) for number in range(2, 10)))
    repo.write("a/src/pay.py", "x = 1\n")
    repo.commit_all()
    return repo


def test_each_event_reads_the_nearest_charters_and_says_that_more_are_left(project):
    first = read(project, "a/src/pay.py")
    assert "Service a rounds down." in first and "Service d" not in first and "not read yet" in first
    second = read(project, "a/src/pay.py")
    assert "Service d rounds down." in second and "not read yet" not in second


def test_start_says_which_summaries_it_has_not_compared_yet(project):
    assert "Not yet compared with their summaries: d/DECISIONS.md" in start(project)
    assert "d/DECISIONS.summary.md is missing" in start(project)


def test_for_reads_every_charter_at_once(project):
    assert "Service d rounds down." in project.ok("for", "a/src/pay.py").out


def test_small_charter_comes_along_and_a_wrong_path_silences_nothing(project):
    project.write("DECISIONS.md", entry(1, "Log no names.\n\n**Applies to:** `**/*.py`"))
    listed = [*(f"{name}/DECISIONS.md" for name in "abcd"), "DECISIONS.md", "gone/DECISIONS.md"]
    project.write(".charter-hook.yaml", f"charters: {listed}\n")
    told = read(project, "a/src/pay.py")
    assert all(text in told for text in ("Service a rounds down.", "Log no names.", "not read yet"))


def test_every_charter_is_read_at_once_where_the_cache_cannot_be_written(project):
    project.write(".git/charter-hook", "in the way")
    told = read(project, "a/src/pay.py")
    assert "Service d rounds down." in told and "not read yet" not in told
