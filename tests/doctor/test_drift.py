import pytest
from support.repos import CHARTER, entry, log, record
from support.setups import init


@pytest.fixture
def shop(repo):
    repo.write(CHARTER, log() + entry(4) + "**Applies to:** `till/**`, CI/CD, `/api/*`, `build/*.js`\n")
    repo.write(".gitignore", "build/\n")
    repo.write("till/a.py", "a = 1\n")
    repo.write("till/b.py", "b = 2\n")
    init(repo, "codex")
    repo.commit_all()
    return repo


def advice(repo):
    found = repo.ok("doctor", "--json").json["drift"]["advice"]
    return [f"{each['path']}:{each['line']}: {each['message']}" for each in found]


def commit(repo):
    repo.git("add", "-A")
    result = repo.call("git", "commit", "-m", "Change")
    assert result.code == 0, result.text
    return result.text


def test_a_glob_is_reported_when_its_last_file_moves_and_ever_after(shop):
    (shop.path / "till/a.py").unlink()
    assert "till/**" not in commit(shop) and advice(shop) == []
    shop.git("mv", "till", "desk")
    place = f"{CHARTER}:{len(shop.read(CHARTER).splitlines())}: D-4 applies to `till/**`, which"
    assert f"{place} now matches no file: this commit moves till/b.py to desk/b.py." in commit(shop)
    moved = shop.git("rev-parse", "HEAD")[:7]
    shop.git("mv", "desk", "counter")
    assert "till/**" not in commit(shop)
    assert advice(shop) == [f"{place} matches no file: {moved} moved 1 file, and till/b.py became counter/b.py."]
    assert "till/**" in shop.ok("doctor").out


def test_a_glob_that_moves_with_its_files_is_no_news(shop):
    shop.git("mv", "till", "desk")
    shop.replace(CHARTER, "till/", "desk/")
    assert "no file" not in commit(shop) and advice(shop) == []


def test_a_glob_under_governs_is_reported_at_its_line(shop):
    shop.write(".charter-hook.yaml", f"charters:\n  - path: {CHARTER}\n    governs:\n      D-1: [tilll/]\n")
    assert advice(shop) == [".charter-hook.yaml:4: D-1 applies to `tilll/`, which matches no file."]


def test_citations_of_dead_decisions_are_reported_with_the_live_successor(repo):
    statuses = ("Superseded by ADR-0002", "Superseded by ADR-0003", "Accepted", "Rejected")
    for number, status in enumerate(statuses, 1):
        repo.write(f"docs/adr/000{number}-part.md", record(number, status=status))
    repo.write("a.py", "# ADR-0001\n# ADR-0004\n# ADR-0009\n\n# ADR-0001\n")
    repo.write("knows.py", "# ADR-0001, and now ADR-0003\n\n# Not the way of ADR-0004, which was rejected\n")
    repo.write("tests/samples.py", 'TITLES = ["ADR-0001", "# ADR-0077"]  # checked by the rule ADR011\n')
    repo.write("docs/adr/REQ-0007-uptime.md", record(7).replace("# 7.", "# REQ-7"))
    repo.write("other_series.py", "# REQ-12 is in the tracker\n")
    repo.write("HISTORY.md", "ADR-0001 came first.\n")
    init(repo, "codex")
    repo.commit_all()
    assert advice(repo) == [
        "a.py:1: cites ADR-0001, which was superseded by 0003.",
        "a.py:2: cites ADR-0004, which was rejected.",
        "a.py:3: cites ADR-0009, which is in no charter.",
        "a.py:5: cites ADR-0001, which was superseded by 0003.",
    ]


def test_a_commit_names_every_binding_entry_that_it_removes(repo):
    repo.write(CHARTER, log(14) + entry(15) + "**Status:** Proposed\n")
    init(repo, "codex")
    repo.commit_all()
    repo.git("mv", CHARTER, "CHARTER.md")
    assert "Removed D-" not in commit(repo)
    repo.write("CHARTER.md", log(1))
    said = commit(repo)
    assert "Removed D-2 (Rule number 2)." in said and "Removed D-12, D-13, D-14." in said
    (repo.path / "CHARTER.md").unlink()
    assert "Removed D-1, with CHARTER.md." in commit(repo)
