import time

import pytest
from filelock import FileLock
from support.agent_events import read, start
from support.repos import entry

from charter_hook.cache import Cache

WHY = "It was simplest for everyone who has to work on this. " * 300


@pytest.fixture
def project(repo):
    """Four services with 130 KB of decisions each. Both the first and the last govern one file of the first."""
    for name in "abcd":
        rules = entry(1, f"Service {name} rounds down.\n\n**Applies to:** `a/src/**`" if name in "ad" else "Be brief.")
        repo.write(f"{name}/DECISIONS.md", rules + "".join(entry(number, why=WHY) for number in range(2, 10)))
    repo.write("a/src/pay.py", "x = 1\n")
    repo.commit_all()
    time.sleep(0.1)  # a file that was just written is too young for a cache to trust its date
    yield repo
    with FileLock(repo.path / ".git/charter-hook/catching-up.lock", timeout=60):
        pass


def eventually(ask, wanted):
    deadline = time.monotonic() + 60
    while not wanted(answer := ask()) and time.monotonic() < deadline:
        time.sleep(0.5)
    return answer


def test_first_event_answers_from_the_nearest_charter_and_the_rest_follow(project):
    first = read(project, "a/src/pay.py")
    assert "Service a rounds down." in first
    assert "Service d" not in first
    assert "still being read" in first
    later = eventually(lambda: read(project, "a/src/pay.py"), lambda told: "Service d" in told)
    assert "Service d rounds down." in later
    assert "still being read" not in later


def test_start_says_which_summaries_it_has_not_compared_yet(project):
    assert "Not yet compared with their logs: b/DECISIONS.summary.md" in start(project)
    assert "d/DECISIONS.summary.md is missing" in eventually(lambda: start(project), lambda t: "Not yet" not in t)


def test_for_reads_every_charter_at_once(project):
    assert "Service d rounds down." in project.ok("for", "a/src/pay.py").out


def test_small_charter_comes_along_and_a_wrong_path_silences_nothing(project):
    project.write("DECISIONS.md", entry(1, "Log no names.\n\n**Applies to:** `**/*.py`"))
    listed = [*(f"{name}/DECISIONS.md" for name in "abcd"), "DECISIONS.md", "gone/DECISIONS.md"]
    project.write(".charter-hook.yaml", f"charters: {listed}\n")
    told = read(project, "a/src/pay.py")
    assert all(text in told for text in ("Service a rounds down.", "Log no names.", "still being read"))


def test_every_charter_is_read_at_once_where_the_cache_cannot_be_written(project):
    project.write(".git/charter-hook", "in the way")
    told = read(project, "a/src/pay.py")
    (project.path / ".git/charter-hook").unlink()
    assert "Service d rounds down." in told
    assert "still being read" not in told


def test_hook_reads_them_itself_if_the_background_never_did(project):
    Cache(str(project.path / ".git")).put("backlog", "", time.time() - 600)
    assert "Service d rounds down." in read(project, "a/src/pay.py")
