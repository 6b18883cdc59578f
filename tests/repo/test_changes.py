import os
import sys

import pytest
from support.repos import Repo

from charter_hook.audit.change import opened_change
from charter_hook.errors import CharterError
from charter_hook.repo.changes import LARGEST_TEXT, read_change
from charter_hook.repo.git import find_git

LINES = "".join(f"line {number}\n" for number in range(1, 31))
posix_only = pytest.mark.skipif(sys.platform != "linux", reason="needs links, and any byte in a file's name")


def change(repo, staged=False, base=None):
    with opened_change(find_git(str(repo.path)), staged=staged, base=base) as opened:
        return {file.path: file for file in opened.files}


def statuses(repo, **which):
    return {path: file.status for path, file in change(repo, **which).items()}


@pytest.fixture
def edited(repo):
    repo.write("src/kept.py", LINES.replace("line 4\n", "\n"))
    repo.write("old name.py", LINES.upper())
    repo.write("gone.py", "-- a comment\n")
    repo.commit_all()
    repo.replace("src/kept.py", "line 2\n", "++ b/two\ndiff --git a/x b/x\n")
    repo.replace("src/kept.py", "line 30\n", "last")
    repo.git("mv", "old name.py", "src/new name.py")
    repo.git("rm", "-q", "gone.py")
    repo.write("logo.png", b"\x89PNG\0\1")
    repo.write("empty.py", "")
    repo.git("add", "-A")
    return repo


def test_each_file_has_its_status_and_each_line_its_numbers(edited):
    files = change(edited, staged=True)
    assert [(file.path, file.status, file.old_path, file.binary, len(file.hunks)) for file in files.values()] == [
        ("empty.py", "added", None, False, 0),
        ("gone.py", "deleted", None, False, 1),
        ("logo.png", "added", None, True, 0),
        ("src/kept.py", "modified", None, False, 2),
        ("src/new name.py", "renamed", "old name.py", False, 0),
    ]
    first, last = files["src/kept.py"].hunks
    assert first == [
        (" ", "line 1", 1, 1),
        ("-", "line 2", 2, None),
        ("+", "++ b/two", None, 2),
        ("+", "diff --git a/x b/x", None, 3),
        (" ", "line 3", 3, 4),
        (" ", "", 4, 5),
        (" ", "line 5", 5, 6),
    ]
    assert last[-2:] == [("-", "line 30", 30, None), ("+", "last", None, 31)]
    assert files["gone.py"].removed == [("-", "-- a comment", 1, None)]


@pytest.mark.parametrize("which", [{"staged": True}, {"base": "HEAD"}, {}])
def test_the_users_git_settings_change_nothing(edited, monkeypatch, which):
    plain = change(edited, **which)
    edited.write(".git/info/attributes", "*.py diff=shout\n")
    edited.append(
        ".git/config",
        "[diff]\nnoprefix = true\nmnemonicPrefix = true\nexternal = false\nrenames = false\nrelative = true\n"
        "context = 0\ninterHunkContext = 99\nsuppressBlankEmpty = true\norderFile = missing\n"
        '[diff "shout"]\ntextconv = tr a-z A-Z <\ncommand = false\n'
        "[color]\nui = always\ndiff = always\n[core]\nquotePath = false\nbigFileThreshold = 10\n",
    )
    monkeypatch.setenv("GIT_EXTERNAL_DIFF", "false")
    assert change(edited, **which) == plain


@posix_only
def test_any_file_name_comes_back_as_it_is(repo):
    names = ["a b/c b/d", 'say "é"', "tab\tand\nline", "back\\slash", "-dash", "決定 ", os.fsdecode(b"\xff"), "HEAD"]
    repo.git("config", "core.quotePath", "false")
    for number, name in enumerate(names):
        repo.write(name, f"file {number}\n")
    untracked = change(repo)
    repo.git("add", "-A")
    assert change(repo, staged=True) == untracked and sorted(untracked) == sorted(names)
    repo.commit_all()
    for name in names:
        repo.git("mv", "--", name, f"{name}2")
    assert {file.old_path: path for path, file in change(repo).items()} == {name: f"{name}2" for name in names}


def test_staged_and_uncommitted_work_are_told_apart(repo):
    for name in ("a.py", "b.py", "touched.py"):
        repo.write(name, f"{name}\n")
    repo.write(".gitignore", ".env\n")
    repo.commit_all()
    repo.append("a.py", "staged\n")
    repo.git("add", "a.py")
    for name in ("a.py", "b.py"):
        repo.append(name, "unstaged\n")
    for name in ("new.py", "intended.py", ".env"):
        repo.write(name, "\ufeffone\r\ntwo\x0cthree\r\n")
    repo.git("add", "--intent-to-add", "intended.py")
    os.utime(repo.path / "touched.py", (1, 1))
    Repo.create(repo.path / "nested").write("inner.py", "x\n")
    assert {path: file.added for path, file in change(repo, staged=True).items()} == {
        "a.py": [("+", "staged", None, 2)]
    }
    assert {path: [line.text for line in file.added] for path, file in change(repo).items()} == {
        "a.py": ["staged", "unstaged"],
        "b.py": ["unstaged"],
        "intended.py": ["one", "two\x0cthree"],
        "new.py": ["one", "two\x0cthree"],
    }


@posix_only
def test_a_link_is_never_followed(repo, tmp_path):
    (tmp_path / "outside").write_text("private\n")
    repo.write("was_plain", "text\n")
    repo.commit_all()
    (repo.path / "was_plain").unlink()
    for name in ("was_plain", "new"):
        (repo.path / name).symlink_to("../outside")
    assert statuses(repo) == {"new": "added", "was_plain": "modified"}
    assert [line.text for file in change(repo).values() for line in file.added] == ["../outside"] * 2


def test_a_huge_file_is_not_compared(repo):
    repo.write("dump.sql", "x\n" * (LARGEST_TEXT // 2 + 1))
    with opened_change(find_git(str(repo.path)), staged=False, base=None) as opened:
        assert (opened.files, opened.too_large) == ([], ["dump.sql"])
    repo.git("add", "-A")
    assert change(repo, staged=True)["dump.sql"].binary
    repo.commit_all()
    os.utime(repo.path / "dump.sql", (1, 1))
    assert change(repo) == {}


@pytest.fixture
def branched(repo):
    for name, branch in (("first", None), ("theirs", None), ("ours", "topic")):
        if branch:
            repo.git("checkout", "-q", "-b", branch, "HEAD~")
        repo.write(name, f"{name}\n")
        repo.commit_all()
    return repo


def test_base_leaves_out_what_the_base_branch_did_since(branched):
    branched.append("first", "uncommitted\n")
    branched.write("untracked", "x\n")
    branched.git("update-ref", "refs/heads/-dash", "main")
    assert statuses(branched, base="main") == statuses(branched, base="-dash") == {"first": "modified", "ours": "added"}


def test_a_conflicted_file_is_uncommitted_work_but_not_staged(branched):
    branched.write("theirs", "ours too\n")
    branched.commit_all()
    assert branched.call("git", "merge", "main").code == 1
    assert (read_change(find_git(str(branched.path))), statuses(branched)) == ([], {"theirs": "modified"})


@pytest.mark.parametrize("ref", ["mian", "", "--output=written", "^main", "main..topic", "HEAD:first"])
def test_a_base_that_is_no_commit_is_refused(branched, ref):
    with pytest.raises(CharterError, match="git knows no commit"):
        change(branched, base=ref)
    assert not branched.status()


def test_a_base_out_of_reach_says_why(branched, tmp_path):
    branched.git("clone", "-q", "--depth=1", "--no-single-branch", branched.path.as_uri(), str(tmp_path / "shallow"))
    with pytest.raises(CharterError, match=r"(?s)shallow.*--unshallow"):
        change(Repo(tmp_path / "shallow"), base="origin/main")
    branched.git("checkout", "-q", "--orphan", "apart")
    with pytest.raises(CharterError, match="no commit yet"):
        change(branched, base="main")
    branched.commit_all("Apart")
    with pytest.raises(CharterError, match="shares no history"):
        change(branched, base="main")
