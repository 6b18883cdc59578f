"""Commits through the real pre-commit, with the hooks of our own manifest."""

import os
import shlex
import subprocess
import sys

import pytest
from support.model_server import Answer
from support.repos import CHARTER, LOCK, PROJECT, SUMMARY, Repo, entry, log, record


@pytest.fixture
def install(repo, tmp_path):
    manifest = Repo.create(tmp_path / "manifest")
    manifest.write(".pre-commit-hooks.yaml", (PROJECT / ".pre-commit-hooks.yaml").read_bytes())
    manifest.commit_all()

    def install(hook="charter-hook"):
        # `system` runs the copy under test, where `python` would download its dependencies.
        source = f"- repo: {manifest.path.as_posix()}\n  rev: {manifest.git('rev-parse', 'HEAD')}"
        repo.write(".pre-commit-config.yaml", f"repos:\n{source}  hooks:\n  - id: {hook}\n    language: system\n")
        repo.commit_all("Add the hook")
        assert repo.call("pre-commit", "install").code == 0

    return install


def commit(repo, *arguments, cwd="."):
    return repo.call("git", "commit", "-m", "Change", *arguments, cwd=cwd)


def follow_advice(repo, result, cwd="."):
    (line,) = [line for line in result.text.splitlines() if line.startswith("  git add")]
    assert repo.call(*shlex.split(line), cwd=cwd).code == 0
    return line.strip()


def test_only_the_changed_charter_is_ranked_and_the_retry_calls_no_model(repo, models, install):
    repo.write("web/DECISIONS.md", log())
    repo.start()
    install()
    models.calls.clear()
    repo.append(CHARTER, entry(4, "Backups are encrypted."))
    repo.git("add", CHARTER)

    first = commit(repo)
    assert first.code == 1
    assert models.providers == ["anthropic", "gemini", "anthropic"]
    assert repo.status().splitlines() == [f"M  {CHARTER}", f" M {LOCK}", f" M {SUMMARY}"]
    assert follow_advice(repo, first) == f"git add {LOCK} {SUMMARY}"
    assert commit(repo).code == 0
    assert len(models.calls) == 3
    assert repo.git("show", "--name-only", "--format=").split() == [CHARTER, LOCK, SUMMARY]
    assert "Backups are encrypted." in repo.committed(SUMMARY)

    repo.replace(CHARTER, "It was simplest.", "It was the simplest of three.")
    assert commit(repo, "-a").code == 0
    assert len(models.calls) == 3


def test_a_first_untracked_summary_stops_the_commit_too(repo, install):
    repo.write(".gitignore", "*.lock\n")
    install()
    repo.write("my docs/DECISIONS.md", log())
    repo.git("add", "my docs")
    first = commit(repo, cwd="my docs")
    assert first.code == 1
    follow_advice(repo, first, cwd="my docs")
    assert commit(repo).code == 0
    assert "format 1" in repo.committed(f"my docs/{LOCK}")


def test_a_retry_without_staging_pays_nothing_and_loses_no_unstaged_work(repo, models, install):
    repo.write("app.py", "print(1)\n")
    repo.start()
    install()
    repo.append(CHARTER, entry(4))
    repo.git("add", CHARTER)
    repo.append(CHARTER, entry(5, "This one is not ready."))
    repo.write("app.py", "print('unstaged work')\n")
    assert commit(repo).code == 1
    retry = commit(repo)
    assert retry.code == 1
    assert len(models.calls) == 6
    follow_advice(repo, retry)
    assert commit(repo).code == 0
    assert "D-4" in repo.committed(SUMMARY)
    assert "not ready" not in repo.committed(SUMMARY)
    assert "not ready" in repo.read(CHARTER)
    assert repo.read("app.py") == "print('unstaged work')\n"


def test_unstaged_edits_to_the_summary_survive(repo, install):
    repo.start()
    install()
    repo.append(CHARTER, entry(4))
    repo.git("add", CHARTER)
    repo.append(SUMMARY, "A note to myself.\n")
    assert commit(repo).code == 1
    assert "A note to myself." in repo.read(SUMMARY)


def test_a_failing_model_does_not_block_the_commit(repo, models, install):
    install()
    models.will("rank", Answer("invalid key", status=401))
    repo.write(CHARTER, log())
    repo.git("add", CHARTER)
    first = commit(repo)
    assert "Check ANTHROPIC_API_KEY" in first.text
    follow_advice(repo, first)
    assert commit(repo).code == 0
    assert len(models.calls) == 1


def test_deleting_a_record_changes_the_charter(repo, install):
    repo.write("docs/adr/0001-part.md", record(1))
    repo.start(record(2), "docs/adr/0002-part.md")
    install()
    repo.git("rm", "-q", "docs/adr/0002-part.md")
    follow_advice(repo, commit(repo))
    assert commit(repo).code == 0
    assert "Part 2" not in repo.committed("docs/adr.summary.md")


@pytest.mark.parametrize("selection", [["--all-files"], ["--from-ref", "HEAD~1", "--to-ref", "HEAD"]])
def test_a_run_over_committed_files_finds_a_stale_summary(repo, install, selection):
    repo.start()
    install()
    assert repo.call("pre-commit", "run", "--all-files").code == 0
    repo.append(CHARTER, entry(4))
    repo.commit_all()
    assert repo.call("pre-commit", "run", *selection).code == 1
    repo.ok("check")


def test_the_audit_hook_shows_a_finding_and_lets_the_commit_through(repo, models, install):
    repo.start()
    install("charter-hook-audit")
    repo.write("service.py", "def answer_for_service(): sleep(60)\n")
    repo.git("add", "-A")
    models.standing["audit"] = {"findings": [{"id": "D-2", "path": "service.py", "line": 1}]}
    result = commit(repo)
    assert result.code == 0 and "This seems to break D-2" in result.text


def test_the_check_hook_writes_nothing_and_calls_nothing(repo, models, install):
    install("charter-hook-check")
    repo.write(CHARTER, log())
    repo.git("add", CHARTER)
    assert f"{SUMMARY} is missing" in commit(repo).text
    assert (repo.status(), models.calls) == (f"A  {CHARTER}\n", [])
    repo.ok("run", "--offline")
    assert commit(repo).code == 1
    repo.git("add", "-A")
    assert commit(repo).code == 0


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_progress_shows_on_the_terminal_while_the_model_is_still_working(repo, models, install):
    import select

    install()
    models.will("rank", Answer(hang=True))
    repo.write(CHARTER, log())
    repo.git("add", CHARTER)
    ours, theirs = os.openpty()
    with_terminal = "import os, sys; os.login_tty(0); os.execvp('git', ['git', 'commit', '-m', 'Change'])"
    environment = {**os.environ, "TERM": "xterm"}
    with subprocess.Popen([sys.executable, "-c", with_terminal], cwd=repo.path, stdin=theirs, env=environment) as git:
        seen = b""
        while b"rank with anthropic" not in seen and select.select([ours], [], [], 15)[0]:
            seen += os.read(ours, 4096)
        still_running = git.poll() is None
        models.closing.set()
        while git.poll() is None:  # it blocks once the terminal's buffer is full
            if select.select([ours], [], [], 0.1)[0]:
                os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert still_running
    assert b"rank with anthropic" in seen, seen.decode()
