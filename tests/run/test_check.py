import pytest
from support.repos import CHARTER, LOCK, SUMMARY, entry, log


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda repo: repo.append(CHARTER, entry(4)), "1 entry changed since the summary was written: D-4"),
        (lambda repo: repo.replace(CHARTER, entry(2), ""), "1 entry went"),
        (lambda repo: repo.replace(SUMMARY, "within 2 seconds", "within 9 seconds"), "a hand edit"),
        (lambda repo: (repo.path / SUMMARY).unlink(), f"{SUMMARY} is missing"),
        (lambda repo: (repo.path / LOCK).unlink(), f"{LOCK} is missing"),
        (lambda repo: repo.write(".charter-hook.yaml", "budget: 520\n"), "a setting"),
        (lambda repo: (repo.path / CHARTER).unlink(), f"{SUMMARY}: its charter is gone"),
        (lambda repo: repo.append(LOCK, "not a row\n"), f"{LOCK} is out of date"),
    ],
)
def test_catches_each_kind_of_staleness_and_one_run_mends_it(repo, change, message):
    change(repo.start())
    before = repo.status()
    result = repo.tool("check")
    assert result.code == 1
    assert message in result.out
    assert repo.status() == before
    repo.ok("run")
    repo.ok("check")


def test_shows_the_difference(repo):
    repo.start().append(CHARTER, entry(4, "Backups are encrypted."))
    assert "+- **D-4** Rule number 4 — Backups are encrypted." in repo.tool("check").out
    assert repo.tool("check", "--json").json["charters"][0]["fresh"] is False


def test_a_teammate_with_no_key_reproduces_a_model_ranking(repo, models, monkeypatch):
    models.will("rerank", {"ranking": ["D-3", "D-1", "D-2"]})
    written = repo.start().read(SUMMARY)
    for name in models.environment:
        monkeypatch.delenv(name)
    repo.ok("check", "--strict")
    (repo.path / SUMMARY).unlink()
    repo.ok("run")
    assert repo.read(SUMMARY) == written


def test_strict_fails_on_pending_entries_unless_the_team_chose_offline(repo):
    repo.start()
    result = repo.tool("check", "--strict")
    assert result.code == 1
    assert "no model has ranked 3 entries" in result.out
    repo.write(".charter-hook.yaml", "ranker: offline\n")
    repo.ok("check", "--strict")


@pytest.mark.parametrize("command", ["run", "check"])
def test_a_lock_from_a_newer_release_is_refused_and_kept(repo, command):
    repo.start().replace(LOCK, "format 1", "format 2")
    newer = repo.read(LOCK)
    result = repo.tool(command)
    assert (result.code, repo.read(LOCK)) == (2, newer)
    assert "Upgrade charter-hook" in result.err


def test_new_citations_in_the_code_do_not_make_a_summary_stale(repo):
    repo.start(log(60))
    for number in range(20):
        repo.write(f"src/part{number}.py", "# See D-57.\n")
    repo.commit_all()
    repo.ok("check")
    assert repo.entries()["D-57"]["why"] != "ranked 1 of 60"
    repo.ok("run", "--force")
    assert repo.entries()["D-57"]["why"] == "ranked 1 of 60"


def test_an_earlier_pass_never_hides_a_later_change(repo):
    repo.write(CHARTER, log())
    repo.ok("init", "--agent", "codex", "--no-git-hook")
    changes = [
        (CHARTER, "within 2", "within 7"),
        (SUMMARY, "within 2", "within 7"),
        ("AGENTS.md", "within 2", "within 7"),
    ]
    for words in (["check"], ["check", CHARTER]):
        for name, old, new in [*changes, (LOCK, "format 1\n", "format 1\n\n")]:
            assert repo.ok(*words).out == repo.ok(*words).out == f"{SUMMARY} is current.\n"
            repo.replace(name, old, new)
            assert repo.tool(*words).code == 1
            repo.replace(name, new, old)
    repo.ok("check")
    assert repo.tool("check", "--strict").code == 1
    repo.write("other/DECISIONS.md", log())
    assert "other/DECISIONS.md: a new log" in repo.ok("check").err


def test_damaged_caches_are_rebuilt(repo):
    repo.write(".charter-hook.yaml", "budget: 3000\n")
    repo.start()
    commands = (["check"], ["for", "queue.py", "--limit", "2"], ["run"])
    before = [repo.ok(*words).out for words in commands]
    for file in (repo.path / ".git/charter-hook").iterdir():
        file.write_bytes(file.read_bytes()[:-9] + b"damaged")
    assert [repo.ok(*words).out for words in commands] == before
