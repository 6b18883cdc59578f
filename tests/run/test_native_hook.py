"""Commits through the native hook, with real git."""

import os
import signal
import subprocess
import time

import pytest
from support.model_server import Answer
from support.repos import CHARTER, LOCK, SUMMARY, Repo, entry, log
from support.setups import commit, follow, init, needs_shell

pytestmark = needs_shell
RULE, LATER, NOTES = "Backups are encrypted.", "This one is not ready.", "# Notes\n\nUse tabs.\n"
COPIES = ("AGENTS.md", ".claude/rules/charter-hook.md")


def wire(repo, charter=CHARTER):
    for name, text in ((charter, log()), ("AGENTS.md", NOTES), ("CLAUDE.md", NOTES), ("app.py", "1\n")):
        repo.write(name, text)
    init(repo, "claude", "codex", "gemini")
    repo.commit_all("Start")
    return repo


@pytest.fixture
def wired(repo):
    return wire(repo)


def assert_head_is_fresh(repo, *rules):
    clone = Repo(repo.path.with_name(f"clone-{time.monotonic_ns()}"))
    repo.git("clone", "-q", ".", str(clone.path))
    clone.ok("check")
    for rule in rules:
        assert all(rule in clone.read(name) for name in COPIES)


def commits_at_once(repo, *arguments):
    result = commit(repo, *arguments)
    assert result.code == 0, result.text
    assert_head_is_fresh(repo, RULE)


def test_the_first_commit_holds_everything(repo):
    repo.write(CHARTER, log())
    repo.write("CLAUDE.md", NOTES)
    follow(repo, init(repo, "claude", "codex"))
    repo.append(CHARTER, entry(4, RULE))
    repo.git("add", CHARTER, "CLAUDE.md")
    commits_at_once(repo)
    assert repo.status() == ""


@pytest.mark.parametrize("how", [["-a"], ["-i", CHARTER], ["--", CHARTER], ["--amend", "-a"], ["--amend", CHARTER]])
def test_each_form_of_commit_needs_one_try_and_leaves_nothing_behind(wired, how):
    wired.append(CHARTER, entry(4, RULE))
    commits_at_once(wired, *how)
    assert wired.status() == ""


def test_committing_a_path_leaves_other_staged_work_staged(wired):
    wired.write("app.py", "2\n")
    wired.replace("AGENTS.md", "Use tabs.", "Use spaces.")
    wired.git("add", "-u")
    wired.append(CHARTER, entry(4, RULE))
    commits_at_once(wired, "--", CHARTER)
    assert "Use tabs." in wired.committed("AGENTS.md")
    assert wired.status().splitlines() == ["M  AGENTS.md", "M  app.py"]
    commits_at_once(wired)


@pytest.mark.parametrize("ran_by_hand", [False, True])
def test_a_partly_staged_charter_commits_only_its_staged_rules(wired, ran_by_hand):
    wired.append(CHARTER, entry(4, RULE))
    wired.git("add", CHARTER)
    wired.append(CHARTER, entry(5, LATER))
    if ran_by_hand:
        wired.ok("run")
    commits_at_once(wired)
    assert not any(LATER in wired.committed(name) for name in (SUMMARY, *COPIES))
    assert LATER in wired.read(CHARTER)
    assert (LATER in wired.read("AGENTS.md")) == ran_by_hand


def test_unstaged_edits_are_neither_lost_nor_committed(wired):
    wired.append(CHARTER, entry(4, RULE))
    wired.git("add", CHARTER)
    for name in (SUMMARY, "AGENTS.md"):
        wired.append(name, "A note to myself.\n")
    commits_at_once(wired)
    for name in (SUMMARY, "AGENTS.md"):
        assert "A note to myself." in wired.read(name)
        assert "A note to myself." not in wired.committed(name)
    assert RULE in wired.read("AGENTS.md")


def test_a_copy_staged_without_its_charter_is_put_right(wired):
    wired.append(CHARTER, entry(4, LATER))
    wired.ok("run")
    wired.replace("AGENTS.md", "Use tabs.", "Use spaces.")
    wired.git("add", "AGENTS.md")
    assert commit(wired).code == 0
    assert_head_is_fresh(wired)
    assert "Use spaces." in wired.committed("AGENTS.md")


def test_a_renamed_charter_takes_its_files_along_and_calls_no_model(wired, models):
    (wired.path / "docs").mkdir()
    wired.git("mv", CHARTER, "docs")
    assert commit(wired).code == 0
    assert_head_is_fresh(wired, f"Rules from docs/{CHARTER}")
    assert f"@./docs/{SUMMARY}" in wired.committed("GEMINI.md")
    assert (wired.status(), wired.exists(SUMMARY), wired.exists(LOCK), models.calls) == ("", False, False, [])


def test_a_deleted_charter_leaves_the_agents_files_and_a_new_one_enters_them(wired):
    wired.git("rm", "-q", CHARTER)
    assert commit(wired).code == 0
    assert "Rule number" not in wired.committed("AGENTS.md")
    assert SUMMARY not in wired.committed("GEMINI.md") + wired.git("ls-files") + wired.status()
    wired.write("web/DECISIONS.md", log() + entry(4, RULE))
    wired.git("add", "web")
    commits_at_once(wired)


def test_a_clean_merge_that_would_be_stale_stops_with_the_command_that_ends_it(wired):
    wired.git("switch", "-qc", "side")
    wired.append(CHARTER, entry(4, RULE))
    wired.commit_all("Past the hook")
    wired.git("switch", "-q", "main")
    wired.write("app.py", "2\n")
    wired.commit_all()
    merge = wired.call("git", "merge", "--no-edit", "side")
    assert merge.code == 1
    assert follow(wired, merge) == "git commit --no-edit"
    assert_head_is_fresh(wired, RULE)
    assert len(wired.git("log", "-1", "--format=%p").split()) == 2
    assert wired.status() == ""


def test_a_clean_and_fresh_merge_goes_through(wired):
    wired.git("switch", "-qc", "side")
    wired.append(CHARTER, entry(4, RULE))
    assert commit(wired, "-a").code == 0
    wired.git("switch", "-q", "main")
    wired.git("merge", "--no-ff", "--no-edit", "side")
    assert_head_is_fresh(wired, RULE)


@pytest.mark.parametrize("ran_by_hand", [False, True])
def test_conflicts_in_generated_text_need_no_hand(wired, ran_by_hand):
    for branch, number, rule in (("side", 4, RULE), ("other", 5, "Logs are kept a year.")):
        wired.git("switch", "-qc", branch, "main")
        wired.append(CHARTER, entry(number, rule))
        wired.replace(CHARTER, "within 2 seconds", f"within {number}0 seconds")
        assert commit(wired, "-a").code == 0
    assert wired.call("git", "merge", "side").code == 1
    assert wired.git("diff", "--name-only", "--diff-filter=U").split() == [CHARTER]
    wired.write(CHARTER, log() + entry(4, RULE) + entry(5, "Logs are kept a year."))
    if ran_by_hand:
        wired.ok("run")
    wired.git("add", "-u")
    commits_at_once(wired)
    assert_head_is_fresh(wired, "Logs are kept a year.")
    assert wired.status() == ""


@pytest.mark.parametrize("how", [["-a"], ["--", CHARTER]])
def test_a_linked_worktree_shares_the_hook(wired, tmp_path, how):
    wired.git("worktree", "add", "-q", str(tmp_path / "linked"))
    linked = Repo(tmp_path / "linked")
    assert "The setup is current." in init(linked).out
    linked.append(CHARTER, entry(4, RULE))
    commits_at_once(linked, *how)
    assert (linked.status(), wired.status()) == ("", "")


def test_a_submodule_has_a_hook_of_its_own(wired, tmp_path):
    outer = Repo.create(tmp_path / "outer")
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(wired.path), "inner")
    inner = Repo(outer.path / "inner")
    init(inner)
    inner.append(CHARTER, entry(4, RULE))
    commits_at_once(inner, "-a")
    assert not outer.exists(".git/hooks/pre-commit")


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_a_sparse_checkout_commits_fresh_copies_that_it_does_not_show(repo, index):
    repo.write("hidden/DECISIONS.md", log() + entry(4, "A hidden rule."))
    wire(repo, "docs/DECISIONS.md")
    repo.git("sparse-checkout", "set", index, "docs")
    repo.append("docs/DECISIONS.md", entry(4, RULE))
    commits_at_once(repo, "-a")
    assert_head_is_fresh(repo, "A hidden rule.")
    assert (repo.status(), repo.exists(".claude")) == ("", False)
    repo.ok("check")


@pytest.mark.parametrize("kind", ["index v4", "split index", "sha256", "autocrlf"])
def test_each_kind_of_repository_works(tmp_path, kind):
    repo = wire(Repo.create(tmp_path / "repo", *["--object-format=sha256"] * (kind == "sha256")))
    if "index" in kind:
        repo.git("update-index", "--index-version=4" if kind == "index v4" else "--split-index")
    if kind == "autocrlf":
        repo.git("config", "core.autocrlf", "true")
        (repo.path / "AGENTS.md").unlink()
        repo.git("checkout", "AGENTS.md")
    repo.append(CHARTER, entry(4, RULE))
    commits_at_once(repo, "--", CHARTER)
    assert repo.status() == ""


def test_a_commit_that_touches_no_charter_loads_none_of_the_wiring(wired):
    wired.write("app.py", "2\n")
    result = commit(wired, "-a", env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"})
    assert "charter_hook.run.scope" in result.err
    assert "charter_hook.agents." not in result.err
    assert "charter_hook.run.refresh" not in result.err


def start(repo, *command):
    return subprocess.Popen(command, cwd=repo.path, start_new_session=True, stdout=subprocess.DEVNULL)


@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_a_commit_stopped_while_the_model_works_leaves_all_as_it_was(wired, models, stop):
    models.will("rank", Answer(hang=True))
    wired.append(CHARTER, entry(4, RULE))
    wired.git("add", CHARTER)
    with start(wired, "git", "commit", "-m", "Change") as git:
        while not models.calls and git.poll() is None:
            time.sleep(0.05)
        os.killpg(git.pid, getattr(signal, stop))
    assert git.returncode != 0
    assert wired.status() == f"M  {CHARTER}\n"
    commits_at_once(wired)


DIES_AT_A_STEP = """
import os, sys
from charter_hook.cli import main
left = int(sys.argv[1])
def count(event, arguments):
    global left
    writes = event == "os.rename" and "charter-hook/" not in arguments[1]
    if writes or (event == "subprocess.Popen" and "update-index" in arguments[1]):
        left -= 1
        if not left:
            os._exit(137)
sys.addaudithook(count)
main(["run", "--staged"])
"""


@pytest.mark.parametrize("step", [2, 3, 4, 6, 8])
def test_a_kill_between_two_writes_is_put_right_by_the_next_commit(wired, step):
    wired.append(CHARTER, entry(4, RULE))
    wired.git("add", CHARTER)
    assert wired.call("python", "-c", DIES_AT_A_STEP, str(step)).code == 137
    commits_at_once(wired)
    assert wired.status() == ""


def test_a_full_disk_leaves_whole_files(wired):
    wired.append(CHARTER, entry(4, RULE))
    wired.git("add", CHARTER)
    assert wired.call("sh", "-c", "ulimit -f 0; charter-hook run --staged").code == 2
    assert wired.status() == f"M  {CHARTER}\n"
    commits_at_once(wired)


def test_two_runs_at_once_pay_once_and_agree(wired, models):
    wired.append(CHARTER, entry(4, RULE))
    wired.git("add", CHARTER)
    runs = [start(wired, "charter-hook", "run", "--staged") for _ in range(2)]
    assert [run.wait() for run in runs] == [0, 0]
    commits_at_once(wired)
    assert (models.steps.count("rank"), wired.status()) == (1, "")
