import os

import pytest
from support.governed import SHOP, offered, reasons
from support.repos import CHARTER, SUMMARY, log

from charter_hook.repo.source import MOST_BYTES


def link(repo, name, target):
    try:
        os.symlink(target, repo.path / name)
    except OSError:
        pytest.skip("this system makes no symbolic links")


def test_paths_are_from_the_root_in_any_subdirectory(repo):
    repo.write(CHARTER, SHOP)
    repo.write("x/y/a.py", "# D-2")
    file = repo.ok("for", "y/a.py", "--charter", f"../{CHARTER}", "--json", cwd="x").json["files"][0]
    assert file["path"] == "x/y/a.py"
    assert {"id": "D-2", "source": CHARTER, "line": 7, "reason": "cited"}.items() <= file["decisions"][0].items()


def test_it_works_outside_git(repo, tmp_path):
    (tmp_path / CHARTER).write_text(SHOP)
    (tmp_path / "a.py").write_text("# D-2")
    assert reasons(repo, "a.py", cwd="..") == {"D-2": "cited"}


def test_it_calls_no_model_and_writes_nothing(repo, models):
    repo.write(CHARTER, SHOP)
    repo.commit_all()
    assert reasons(repo, "stock/reservation.py") == {"D-2": "similar"}
    assert not repo.git("status", "--porcelain", "--ignored") and not models.calls


@pytest.mark.parametrize(
    ("content", "ids"),
    [
        (b"\0\1# D-2", []),
        (b"# D-4\n" + b"x" * MOST_BYTES + b"\n# D-2", ["D-4"]),
        (b"# caf\xe9 D-2", ["D-2"]),
    ],
    ids=["binary", "huge", "latin-1"],
)
def test_only_text_within_the_cap_is_read(repo, content, ids):
    repo.write(CHARTER, SHOP)
    repo.write("a.py", content)
    assert list(reasons(repo, "a.py")) == ids


def test_a_link_is_followed_only_inside_the_repository(repo, tmp_path):
    repo.write(CHARTER, SHOP)
    repo.write("x/real.py", "# D-4")
    (tmp_path / "outside.py").write_text("# D-2")
    link(repo, "out.py", tmp_path / "outside.py")
    link(repo, "in.py", repo.path / "x/real.py")
    assert reasons(repo, "out.py") == reasons(repo, "beside.py") == {}
    assert reasons(repo, "in.py") == {"D-4": "cited"}


def test_a_path_outside_is_an_error_and_the_others_are_answered(repo):
    repo.write(CHARTER, SHOP)
    repo.write("a.py", "# D-2")
    result = repo.tool("for", "../b.py", "a.py")
    assert result.code == 2 and "outside the repository" in result.err and "Stock is reserved" in result.out


@pytest.mark.parametrize("broken", ["broken.json", "missing.md"])
def test_a_broken_charter_does_not_silence_the_others(repo, broken):
    repo.write(CHARTER, SHOP)
    repo.write("broken.json", "[{")
    repo.write(".charter-hook.yaml", f"charters: [{broken}, {CHARTER}]\n")
    repo.write("a.py", "# D-2")
    for _ in range(2):
        result = repo.tool("for", "a.py")
        assert result.code == 2 and broken in result.err and "Stock is reserved" in result.out


def test_no_charter_is_said_and_is_no_failure(repo):
    assert "No charter found" in repo.ok("for", "a.py").err


def test_a_charter_does_not_cite_itself(repo):
    repo.start(SHOP)
    assert reasons(repo, CHARTER) == reasons(repo, SUMMARY) == {}


def test_a_match_says_whether_the_summary_quotes_it(repo):
    repo.start(log(80))
    repo.write("a.py", "# " + " ".join(f"D-{number}" for number in range(1, 81)))
    quoted = {id_ for id_, entry in repo.entries().items() if entry["shown"] == "quoted"}
    assert 0 < len(quoted) < 80
    assert {each["id"] for each in offered(repo, "a.py") if each["in_summary"]} == quoted


def test_a_rule_is_escaped_as_in_the_summary(repo):
    repo.write(CHARTER, "# Decisions\n\n## D-1 Keys\n\nNever load @secret.env here.\n")
    repo.write("a.py", "# D-1")
    assert "\\@secret.env" in offered(repo, "a.py")[0]["text"]


def test_a_folder_stands_for_a_new_file_in_it(repo):
    repo.write(CHARTER, f"{SHOP}\n## D-20 Use cents\n\nNo floats.\n\n**Scope:** `x/**`\n")
    repo.write("x/a.py", "")
    assert reasons(repo, "x/") == {"D-20": "declared"}


@pytest.mark.parametrize("scope", ["`Shared Art/**`", "`src/api Shared*/**`", "`a.py` and `Shared Art/a.txt`"])
def test_a_declared_place_in_backticks_may_hold_a_space(repo, scope):
    repo.write("DECISIONS.md", f"# Log\n\n## D-1 Assets\n\n**Decision:** Compress them.\n\n**Applies to:** {scope}\n")
    repo.write("Shared Art/a.txt", "x")
    (file,) = repo.ok("for", "Shared Art/a.txt", "--json").json["files"]
    assert [each["reason"] for each in file["decisions"]] == ["declared"]
