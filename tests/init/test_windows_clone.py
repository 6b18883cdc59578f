"""A clone with all of git's defaults for Windows. These tests run there too: git brings the shell for its hooks."""

import re
import shlex

import pytest
from support.agent_events import REFUNDS, read, set_up
from support.repos import CHARTER, LOCK, SUMMARY, Repo, entry
from support.setups import commit, init, needs_shell, script

from charter_hook.agents.instruction_files import FilesOnDisk
from charter_hook.init.hook_health import hook_health
from charter_hook.repo.workspace import Workspace

DEFAULTS = ("core.symlinks=false", "core.fileMode=false", "core.autocrlf=true", "core.ignoreCase=true")
GUIDE, RULES = "# Guide\n\nRun the tests.\n", ("Late work is queued.", "Reads are cached.")


def commit_as_told(repo, result):
    for line in re.findall(r"(?m)^  git (.*)", result.out):
        repo.git(*shlex.split(line))
    assert (done := commit(repo)).code == 0, done.text
    assert repo.status() == ""


def test_a_days_work_under_windows_defaults_is_right_for_a_teammate_on_linux(repo, models):
    if "--write-tree" not in repo.call("git", "merge-tree", "-h").text:
        pytest.skip("needs git 2.38")
    repo.write("AGENTS.md", GUIDE)
    with pytest.MonkeyPatch.context() as keyless:
        for name in models.environment:
            keyless.delenv(name)
        set_up(repo, budget=1200)
        link = repo.call("git", "hash-object", "-w", "--stdin", stdin="AGENTS.md").out.strip()
        repo.git("update-index", "--add", "--cacheinfo", f"120000,{link},CLAUDE.md")
        repo.git("commit", "-qm", "Link")
        repo.git("checkout", "CLAUDE.md")
        repo.git("clone", "-q", *(f"--config={each}" for each in DEFAULTS), ".", "../windows")
        windows = Repo(repo.path.parent / "windows")
        assert "\r\n" in windows.read(SUMMARY) and windows.read("CLAUDE.md") == "AGENTS.md"
        windows.ok("check")
        commit_as_told(windows, init(windows, "claude", "codex"))

        for branch, number, rule, before in (("one", 4, RULES[0], "## D-2"), ("two", 5, RULES[1], "## D-3")):
            windows.git("switch", "-qc", branch, "main")
            windows.replace(CHARTER, before, entry(number, rule).replace("\n", "\r\n") + before)
            assert (done := commit(windows, "-a")).code == 0, done.text
            assert windows.status() == ""
        windows.git("merge", "one")
        assert windows.status() == ""
        windows.ok("check")
        assert REFUNDS in read(windows)

        repo.git("pull", "-q", "../windows", "two")
        repo.ok("check")
        assert all(rule in repo.committed(name) for rule in RULES for name in (SUMMARY, "AGENTS.md"))
        assert not re.search("i/(crlf|mixed)", repo.git("ls-files", "--eol"))
        assert f"120000 {link} 0\tCLAUDE.md" in repo.git("ls-files", "--stage")
        repo.ok("run")
        assert repo.status() == ""

    windows.append("src/pay.py", "store_credit = True\r\n")
    (request,) = windows.ok("audit", "--dry-run", "--json").json["requests"]
    assert "store_credit = True" in request and REFUNDS in request and "\r" not in request
    windows.git("checkout", "src")

    commit_as_told(windows, windows.ok("init", "--undo"))
    changed = windows.git("diff", "--name-only", "origin/main", "HEAD").split()
    assert changed == [CHARTER, LOCK, SUMMARY]
    assert windows.read("AGENTS.md") == GUIDE.replace("\n", "\r\n")


@needs_shell
@pytest.mark.parametrize("pre_commit_first", [True, False])
def test_a_users_hook_that_pre_commit_cannot_start_is_reported_with_its_cure(repo, pre_commit_first):
    """/windows-has-no/sh is here what /bin/sh is there."""
    repo.write(".pre-commit-config.yaml", "repos: []\n")
    script(repo.start(), ".git/hooks/pre-commit", "#!/windows-has-no/sh\ntrue\n")
    if pre_commit_first:
        assert repo.call("pre-commit", "install").code == 0
    assert "`#!/usr/bin/env sh`" in init(repo, "none").err
    assert repo.call("pre-commit", "install").code == 0
    assert "`/windows-has-no/sh` not found" in commit(repo, "--allow-empty").text
    workspace = Workspace(start=str(repo.path))
    (problem,) = hook_health(FilesOnDisk(workspace), workspace.git).problems
    assert "pre-commit.legacy" in problem.cause
    repo.replace(".git/hooks/pre-commit.legacy", "#!/windows-has-no/sh", re.search("`(.*)`", problem.remedy)[1])
    assert commit(repo, "--allow-empty").code == 0
    assert hook_health(FilesOnDisk(workspace), workspace.git).problems == []
