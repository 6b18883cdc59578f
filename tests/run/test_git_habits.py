"""Amending, clean filters and moved folders, through the native hook."""

import base64

import pytest
from support.repos import CHARTER, LOCK, SUMMARY, entry, log
from support.setups import commit, init, needs_shell

from charter_hook.errors import CharterError
from charter_hook.repo.git import find_git
from charter_hook.run import scope

pytestmark = needs_shell
RULE = "Backups are encrypted."


def wire(repo, charter=CHARTER):
    repo.write(charter, log())
    init(repo, "codex")
    repo.commit_all("Start")


def test_amending_refreshes_what_the_amended_commit_left_stale_and_a_plain_commit_does_not(repo):
    wire(repo)
    repo.append(CHARTER, entry(4, RULE))
    repo.commit_all("Past the hook")
    assert commit(repo, "--allow-empty", "--date=2001-01-01T00:00").code == 0
    assert RULE not in repo.committed(SUMMARY)
    repo.git("reset", "-q", "HEAD^")
    assert commit(repo, "--amend").code == 0
    assert RULE in repo.committed(SUMMARY)
    assert repo.status() == ""


def test_where_the_system_hides_gits_command_line_the_authors_date_shows_an_amendment(repo, monkeypatch):
    monkeypatch.setenv("GIT_AUTHOR_DATE", "@1700000000 +0100")
    repo.start()
    monkeypatch.setattr(scope, "_calling_git", lambda: None)
    assert CHARTER in scope.amended_paths(find_git(repo.path))
    monkeypatch.setenv("GIT_AUTHOR_DATE", "@1700000001 +0100")
    assert scope.amended_paths(find_git(repo.path)) == []


def test_filtered_files_are_read_as_text_and_never_stored_as_text(repo):
    repo.git("config", "filter.secret.clean", "base64")
    repo.git("config", "filter.secret.smudge", "base64 -d")
    repo.write(".gitattributes", "* filter=secret\n.gitattributes -filter\n")
    repo.write(".charter-hook.yaml", "budget: 4000\n")
    wire(repo)
    repo.append(CHARTER, entry(4, RULE))
    committed = commit(repo, "-a")
    assert (committed.code, "under git's filter 'secret'" in committed.err) == (0, True)
    for path, words in ((SUMMARY, RULE), ("AGENTS.md", RULE), (LOCK, '"D-4"')):
        assert words not in repo.committed(path)
        assert words in base64.b64decode(repo.committed(path)).decode()
    assert repo.status() == ""


@pytest.mark.parametrize("edited", [False, True])
def test_a_moved_folder_is_said_to_have_edits_only_if_it_has(repo, edited):
    wire(repo, f"docs/{CHARTER}")
    repo.call("rm", "-r", ".git/charter-hook")
    repo.git("mv", "docs", "papers")
    repo.append(f"papers/{SUMMARY}", "A rule of my own.\n" * edited)
    assert ("edits that are in no commit" in repo.ok("run").err) == edited
    assert f"papers/{CHARTER}" in repo.read(f"papers/{SUMMARY}")


def test_a_failed_git_call_names_its_subcommand(repo):
    with pytest.raises(CharterError, match="`git diff` failed"):
        find_git(repo.path).ask("-c", "core.quotePath=false", "--no-pager", "diff", "no-such-commit")
