"""The git hook beside other hooks, in other folders, and under hook managers."""

import sys
from pathlib import Path

import pytest
from support.repos import CHARTER, SUMMARY, Repo, entry, log
from support.setups import commit, follow, init, needs_shell, path_without_the_tool, script, snapshot

pytestmark = needs_shell
RULE, HOOK = "Backups are encrypted.", ".git/hooks/pre-commit"
MANAGED = """repos:
- repo: local
  hooks:
  - {id: mine, name: mine, entry: %s, language: system, always_run: true, require_serial: true}
"""
THEIRS = {
    "shell": "#!/usr/bin/env bash\nset -eu\necho ran ${0##*/} >&2\nexit ${FAIL:-0}\n",
    "python": f"#!{sys.executable}\nimport os, sys\nprint('ran', os.path.basename(sys.argv[0]))\n"
    "sys.exit(int(os.environ.get('FAIL', 0)))\n",
}


@pytest.fixture
def logged(repo):
    return repo.start()


def commit_a_rule(repo, **options):
    repo.append(CHARTER, entry(4, RULE))
    repo.git("add", CHARTER)
    result = commit(repo, **options)
    assert result.code == 0, result.text
    return result


@pytest.mark.parametrize(("language", "linked"), [("shell", False), ("shell", True), ("python", False)])
def test_a_hook_that_was_there_keeps_its_name_and_its_veto_and_comes_back(logged, monkeypatch, language, linked):
    script(logged, "tools/check" if linked else HOOK, THEIRS[language])
    if linked:
        (logged.path / HOOK).symlink_to("../../tools/check")
    before = snapshot(logged.path)
    init(logged, "none")
    assert init(logged, "none", options=["--json"]).json["changes"] == []
    assert commit_a_rule(logged).text.count("ran pre-commit\n") == 1
    assert RULE in logged.committed(SUMMARY)
    monkeypatch.setenv("FAIL", "1")
    assert commit(logged, "--allow-empty").code == 1
    logged.git("reset", "-q", "--hard", "HEAD~")
    logged.ok("init", "--undo")
    assert snapshot(logged.path) == before


def test_a_hook_that_was_switched_off_stays_off(logged):
    logged.write(HOOK, THEIRS["shell"])
    init(logged, "none")
    assert "ran pre-commit" not in commit_a_rule(logged).text
    assert RULE in logged.committed(SUMMARY)


@pytest.mark.parametrize("language", THEIRS)
def test_a_tracked_hooks_folder_gets_no_path_of_this_machine(logged, language):
    script(logged, ".githooks/pre-commit", THEIRS[language].replace(sys.executable, "/usr/bin/env python"))
    logged.commit_all()
    logged.git("config", "core.hooksPath", ".githooks")
    follow(logged, init(logged, "none"))
    assert "ran pre-commit" in commit_a_rule(logged).text
    assert RULE in logged.committed(SUMMARY)
    assert (logged.status(), logged.call("git", "grep", "-F", sys.prefix).out) == ("", "")
    follow(logged, logged.ok("init", "--undo"))
    assert logged.git("diff", "--cached", "HEAD~", "--", ".githooks") == ""


def test_under_husky_the_lines_go_to_the_file_that_it_keeps(logged):
    script(logged, ".husky/_/pre-commit", generated := '#!/bin/sh\nsh -e "$(dirname "$0")/../pre-commit"\n')
    logged.write(".husky/pre-commit", "echo ran theirs\n")
    logged.git("config", "core.hooksPath", ".husky/_")
    init(logged, "none")
    assert "ran theirs" in commit_a_rule(logged).text
    assert RULE in logged.committed(SUMMARY)
    assert logged.read(".husky/_/pre-commit") == generated


def test_a_global_folder_is_changed_only_on_request_and_acts_only_where_asked(logged, tmp_path):
    second, bystander = (Repo.create(tmp_path / name).start() for name in ("second", "bystander"))
    script(Repo(Path.home()), "hooks/pre-commit", THEIRS["shell"])
    logged.git("config", "--global", "core.hooksPath", "~/hooks")
    before = snapshot(Path.home())
    assert "init --yes" in init(logged, "none").err
    assert snapshot(Path.home()) == before
    for repo in (logged, second):
        init(repo, "none", options=["--yes"])
    logged.ok("init", "--undo")
    for repo in (logged, second, bystander):
        assert "ran pre-commit" in commit_a_rule(repo).text
        assert (RULE in repo.committed(SUMMARY)) == (repo is second)
    second.ok("init", "--undo")
    assert snapshot(Path.home()) == before


def test_a_client_whose_path_lacks_the_tool_still_refreshes(logged, tmp_path):
    init(logged, "none")
    commit_a_rule(logged, env=path_without_the_tool(tmp_path / "bin"))
    assert RULE in logged.committed(SUMMARY)


@pytest.mark.parametrize("remains", [None, "#!/gone/python\n", "#!/bin/sh\nexit 1\n"])
def test_a_tool_that_is_gone_blocks_no_commit(logged, tmp_path, remains):
    init(logged, "none")
    if remains:
        script(Repo(tmp_path), "gone", remains)
    logged.git("config", "charter-hook.program", str(tmp_path / "gone"))
    assert "not installed" in commit_a_rule(logged, env=path_without_the_tool(tmp_path / "bin")).err


@pytest.mark.parametrize(
    ("name", "config", "native"),
    [
        (".pre-commit-config.yaml", "repos:\n- repo: x\n  hooks:\n  - id: charter-hook\n", False),
        (".pre-commit-config.yaml", "repos:\n- repo: x\n  hooks:\n  - id: charter-hook-check\n", True),
        (".pre-commit-config.yaml", "repos:\n- repo: x\n  hooks:\n  # - id: charter-hook\n", True),
        ("lefthook.yml", "pre-commit:\n  jobs:\n    - run: charter-hook run --staged\n", False),
    ],
)
def test_no_hook_is_added_where_a_manager_calls_us(logged, name, config, native):
    logged.write(name, config)
    assert ("not active in this clone" in init(logged, "none").err) != native
    assert logged.exists(HOOK) == native


@pytest.mark.parametrize("ours_first", [False, True])
def test_the_hook_outlives_pre_commit_install(logged, ours_first):
    logged.write(".pre-commit-config.yaml", MANAGED % "echo")
    logged.commit_all()
    if not ours_first:
        logged.call("pre-commit", "install")
    init(logged, "none")
    logged.call("pre-commit", "install")
    assert "Passed" in commit_a_rule(logged).text
    assert RULE in logged.committed(SUMMARY)
    logged.ok("init", "--undo")
    assert not logged.exists(f"{HOOK}.legacy")


@pytest.mark.parametrize("how", [[], ["-i", CHARTER], ["--", CHARTER]])
def test_under_pre_commit_the_printed_command_stages_our_block_and_not_their_edits(repo, models, how):
    repo.write(CHARTER, log())
    repo.write(".pre-commit-config.yaml", MANAGED % "charter-hook run --staged")
    init(repo, "codex")
    repo.commit_all()
    repo.call("pre-commit", "install")
    repo.append(CHARTER, entry(4, RULE))
    if not how:
        repo.git("add", CHARTER)
    repo.append("AGENTS.md", "A draft.\n")
    stopped = commit(repo, *how)
    assert stopped.code == 1
    follow(repo, stopped)
    assert commit(repo).code == 0
    assert RULE in repo.committed("AGENTS.md")
    assert repo.read("AGENTS.md") == repo.committed("AGENTS.md") + "A draft.\n"
    assert (repo.status(), models.steps.count("rank")) == (" M AGENTS.md\n", 1)
