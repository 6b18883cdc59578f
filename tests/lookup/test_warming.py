import time

import pytest
from support.repos import CHARTER, entry, log, record

from charter_hook import job
from charter_hook.run import refresh


@pytest.fixture
def readings(monkeypatch):
    paths, original = [], job.read_charter
    monkeypatch.setattr(job, "read_charter", lambda path, *rest: paths.append(path) or original(path, *rest))
    return paths


@pytest.mark.parametrize(("command", "large"), [(["run"], 100), (["init", "--yes", "--agent", "claude"], 10**6)])
def test_a_run_reads_each_charter_once_and_spares_the_lookups_that_follow(repo, readings, monkeypatch, command, large):
    monkeypatch.setattr(refresh, "SLOW_TO_READ", large)
    repo.write(CHARTER, log())
    repo.write("docs/adr/0001-first.md", record(1))
    repo.ok(*command)
    assert "Service 2 answers" in repo.ok("show", "D-2").out
    repo.commit_all()
    warmed = repo.ok("search", "queue", "--json")
    assert sorted(readings) == [CHARTER, "docs/adr"]

    for kept in (repo.path / ".git/charter-hook").glob("digest-*"):
        kept.unlink()
    for kept in (repo.path / ".git/charter-hook").glob("index-*"):
        kept.unlink()
    assert repo.ok("search", "queue", "--json") == warmed
    assert len(readings) == 4


def test_the_commit_hook_leaves_nothing_to_read_where_rules_are_looked_up(repo, readings):
    repo.start().ok("titles")
    repo.append(CHARTER, entry(4))
    repo.git("add", CHARTER)
    repo.ok("run", "--staged")
    readings.clear()
    assert "Service 4 answers" in repo.ok("show", "D-4").out
    assert not readings


def test_staging_a_charter_that_lies_deep_and_ignored_brings_it_in(repo):
    repo.write(".gitignore", "local/\n")
    repo.write("local/lib/DECISIONS.md", log(5))
    repo.write("DECISIONS.md", log())
    repo.commit_all()
    for _ in range(2):
        time.sleep(0.05)  # or the files are too young for the cache to trust them
        assert "D-5" not in repo.ok("titles").out
    repo.git("add", "--force", "local/lib/DECISIONS.md")
    assert "D-5" in repo.ok("titles").out


@pytest.mark.parametrize("spot", [b"Service 2 answers", b"", None])
def test_damage_to_a_card_or_its_shelf_never_shows(repo, spot):
    repo.start()
    time.sleep(0.05)
    whole = repo.ok("titles", "--json")
    (cards,) = (repo.path / ".git/charter-hook").glob("cards-*")
    content = cards.read_bytes()
    at = content.index(spot) if spot else 8 + int.from_bytes(content[:8])
    cards.write_bytes(content[:at] + (b"" if spot is None else b"\xff" * 20 + content[at + 20 :]))
    assert repo.ok("titles", "--json") == whole


def test_an_edit_made_during_a_run_is_not_hidden_by_it(repo, monkeypatch):
    repo.write(CHARTER, log())
    repo.ok("titles")
    original = job.entry_hashes
    with monkeypatch.context() as patch:
        patch.setattr(job, "entry_hashes", lambda charter: repo.write(CHARTER, log(4)) or original(charter))
        repo.ok("run")
    assert "Service 4 answers" in repo.ok("show", "D-4").out
