"""The git hook under the real husky, lefthook and prek, in a teammate's clone, and as git is set up on Windows."""

import os
import re
import shlex
import shutil
import sys
import tomllib

import pytest
from support.outside import program
from support.repos import CHARTER, PROJECT, SUMMARY, Repo, entry
from support.setups import commit, init, needs_shell, path_without_the_tool, script, snapshot

from charter_hook.agents.instruction_files import FilesOnDisk
from charter_hook.init.hook_health import hook_health
from charter_hook.repo.workspace import Workspace

pytestmark = needs_shell
HOOK, THEIRS = ".git/hooks/pre-commit", "echo ran theirs\n"
RELEASED = tomllib.loads((PROJECT / "tests/released/format-1/written.toml").read_text(encoding="utf-8"))
RELEASED_HOOK = RELEASED[".git/hooks/pre-merge-commit"]
LOCAL_STEP = "repos:\n- repo: local\n  hooks:\n  - {id: a, name: a, language: system, always_run: true, verbose: true, "
PREK = {".pre-commit-config.yaml": LOCAL_STEP + "entry: echo ran theirs}\n"}
HUSKY = {".husky/pre-commit": THEIRS, "package.json": '{"scripts": {"prepare": "husky"}}'}
SETUPS = {
    "husky": (HUSKY, "husky"),
    "husky elsewhere": ({"ci/pre-commit": THEIRS, "package.json": '{"scripts": {"prepare": "husky ci"}}'}, "husky ci"),
    "husky in a package": (
        {"web/.husky/pre-commit": THEIRS, "web/package.json": '{"scripts": {"prepare": "cd .. && husky web/.husky"}}'},
        "husky web/.husky",
    ),
    "prek": (PREK, "prek install"),
    "hooksPath": (
        {"ci/hooks/pre-commit": f"#!/bin/sh\n{THEIRS}", "Makefile": "setup:\n\tgit config core.hooksPath ci/hooks\n"},
        "git config core.hooksPath ci/hooks",
    ),
}
LEFTHOOK = {
    "lefthook.yml": "pre-commit:\n  jobs:\n    - run: echo ran theirs\n",
    ".lefthook.toml": '[[pre-commit.jobs]]\nrun = "echo ran theirs"\n',
}


@pytest.fixture
def logged(repo, monkeypatch, tmp_path):
    (tools := tmp_path / "tools").mkdir()
    monkeypatch.setenv("PATH", str(tools), prepend=os.pathsep)
    return repo.start()


def configure(repo, files):
    for name, text in files.items():
        (script if text.startswith("#!") else Repo.write)(repo, name, text)
    repo.commit_all()


def run(repo, line):
    """A manager's command, with the real manager on PATH."""
    words, tools = shlex.split(line), repo.path.parent / "tools"
    for name in {"husky": ("node", "husky"), "lefthook": ("lefthook",), "prek": ("prek",)}.get(words[0], ()):
        if not (tools / name).exists():
            (tools / name).symlink_to(program(name))
    result = repo.call(*words)
    assert result.code == 0, result.text


def health(repo):
    workspace = Workspace(start=str(repo.path))
    return hook_health(FilesOnDisk(workspace), workspace.git)


def refreshes(repo, *, theirs=False, **options):
    """Whether a commit of a new rule gets its summary. `hook_health` must have said the same beforehand."""
    number = repo.read(CHARTER).count("## D-") + 1
    repo.append(CHARTER, entry(number, rule := f"Backup {number} is encrypted."))
    repo.git("add", CHARTER)
    expected, result = health(repo), commit(repo, **options)
    assert result.code == 0, result.text
    assert not theirs or "ran theirs" in result.text
    fresh = rule in repo.committed(SUMMARY)
    assert options or (fresh == bool(expected.runs_from) and (fresh or expected.problems)), expected
    return fresh


def stage(repo, result):
    for line in re.findall(r"(?m)^  (git .*)", result.out):
        assert repo.call("sh", "-c", line).code == 0


def clone(repo, *settings):
    repo.git("clone", "-q", *(word for setting in settings for word in ("-c", setting)), ".", "../clone")
    return Repo(repo.path.parent / "clone")


@pytest.mark.parametrize(("setup", "active"), [*((name, False) for name in SETUPS), ("husky", True), ("prek", True)])
def test_the_hook_runs_before_and_after_the_managers_install_and_undo_leaves_no_trace(logged, setup, active):
    files, install = SETUPS[setup]
    configure(logged, files)
    if active:
        run(logged, install)
    init(logged, "none")
    assert health(logged).problems == []
    assert active or refreshes(logged)
    run(logged, install)
    assert refreshes(logged, theirs=True)
    assert init(logged, "none", options=["--json"]).json["changes"] == []
    logged.ok("init", "--undo")
    assert logged.status() == ""
    assert not [path for path in (logged.path / ".git/hooks").iterdir() if b"charter-hook:" in path.read_bytes()]


@pytest.mark.parametrize(("config", "active"), [("lefthook.yml", False), (".lefthook.toml", True)])
def test_the_lines_printed_for_lefthook_work_and_block_nobody(logged, tmp_path, config, active):
    configure(logged, {config: LEFTHOOK[config]})
    if active:
        run(logged, "lefthook install")
    advice = init(logged, "none").err
    assert refreshes(logged, theirs=active)
    assert str(health(logged).problems[0]) in advice
    lines = re.search(r"(?s)already:\n\n(.*)\n\nThen run", advice)[1]
    logged.append(config, lines.removeprefix("pre-commit:\n") + "\n")
    logged.commit_all()
    run(logged, "lefthook install")
    assert refreshes(logged, theirs=True)
    assert "runs charter-hook already" in init(logged, "none").err
    assert not list(logged.path.glob(".git/hooks/*.old"))
    without = path_without_the_tool(tmp_path / "bin")
    (tmp_path / "bin/lefthook").symlink_to(program("lefthook"))
    assert not refreshes(logged, theirs=True, env=without)


def test_the_manual_has_the_lines_that_init_prints_for_lefthook(logged):
    logged.write("lefthook.yml", LEFTHOOK["lefthook.yml"])
    lines = re.search(r"(?s)already:\n\n(.*)\n\nThen run", init(logged, "none").err)[1]
    assert lines in (PROJECT / "docs/git-hooks.md").read_text(encoding="utf-8")


def test_a_lefthook_job_that_would_block_a_teammate_is_pointed_out(logged):
    logged.write("lefthook.yml", "pre-commit:\n  jobs:\n    - run: charter-hook run --staged\n")
    assert "if command -v charter-hook" in init(logged, "none").err


def test_after_an_eviction_init_does_not_cut_lefthooks_own_steps_off(logged):
    configure(logged, {"lefthook.yml": LEFTHOOK["lefthook.yml"]})
    script(logged, HOOK, f"#!{sys.executable}\n")
    init(logged, "none")
    run(logged, "lefthook install")
    assert not refreshes(logged)
    init(logged, "none")
    assert refreshes(logged, theirs=True)


@pytest.mark.parametrize(
    "files",
    [
        {".pre-commit-config.yaml": "repos:\n- repo: x\n  hooks:\n  - {id: charter-hook, stages: [manual]}\n"},
        {".pre-commit-config.yaml": "repos: [\n- id: charter-hook\n"},
        {"lefthook.yml": "pre-push:\n  jobs:\n    - run: charter-hook run --staged\n"},
    ],
)
def test_a_manager_that_does_not_run_us_at_a_commit_is_not_relied_on(logged, files):
    configure(logged, files)
    init(logged, "none")
    assert refreshes(logged)


def test_released_lines_in_preks_script_move_to_where_they_last(logged):
    configure(logged, PREK)
    run(logged, "prek install")
    generated = logged.read(HOOK)
    logged.write(HOOK, RELEASED_HOOK + generated.removeprefix("#!/bin/sh\n"))
    assert "overwrites" in health(logged).problems[0].cause
    init(logged, "none")
    assert logged.read(HOOK) == generated
    assert refreshes(logged, theirs=True)


def test_a_released_hook_is_upgraded_to_one_that_pre_commit_can_start_on_windows(logged):
    from pre_commit.parse_shebang import parse_filename

    script(logged, HOOK, RELEASED_HOOK)
    init(logged, "none")
    # A bare name is looked up on PATH, where /bin/sh would be opened as a Windows path.
    assert {parse_filename(str(path)) for path in logged.path.glob(".git/hooks/pre-*commit")} == {("sh",)}
    assert refreshes(logged)
    logged.ok("init", "--undo")
    assert not logged.exists(HOOK)


@pytest.mark.parametrize(
    "theirs", ["", "#!/bin/sh\n", "#!/usr/bin/env sh\n", "#!/bin/sh", "#!/bin/sh\r\ntrue\r\n", "true"]
)
def test_undo_gives_back_even_the_least_of_hooks(logged, theirs):
    script(logged, HOOK, theirs)
    before = snapshot(logged.path)
    init(logged, "none")
    init(logged, "none")
    logged.ok("init", "--undo")
    assert snapshot(logged.path) == before


def test_our_lines_come_after_the_line_by_which_an_older_husky_starts_the_script_again(logged):
    top = '#!/usr/bin/env sh\n. "$(dirname -- "$0")/_/husky.sh"\n'
    configure(logged, {".husky/pre-commit": top + THEIRS})
    init(logged, "none")
    assert logged.read(".husky/pre-commit").startswith(f"{top}# charter-hook:begin")


@pytest.mark.parametrize("setup", [None, "husky"])
def test_a_teammate_can_drop_their_own_hook_and_leave_the_team_wired(logged, setup):
    configure(logged, HUSKY if setup else {"README": "Hello.\n"})
    init(logged, "codex")
    logged.commit_all()
    teammate = clone(logged)
    if setup:
        run(teammate, "husky")
    init(teammate)
    teammate.ok("init", "--undo", "--git-hook")
    assert teammate.status() == ""
    assert not refreshes(teammate, theirs=bool(setup))
    init(teammate)
    assert refreshes(teammate)


def test_the_husky_folder_of_a_template_is_left_alone(logged):
    configure(logged, {f"template/{name}": text for name, text in HUSKY.items()})
    init(logged, "none")
    assert logged.status() == ""


def test_a_new_worktree_under_husky_is_told_what_to_run(logged):
    configure(logged, HUSKY)
    run(logged, "husky")
    shutil.rmtree(logged.path / ".husky/_")
    assert "\n  npx husky\n" in init(logged, "none").err
    assert not refreshes(logged)
    run(logged, "husky")
    assert refreshes(logged, theirs=True)


@pytest.mark.parametrize("theirs", [f"#!/bin/sh\n{THEIRS}", "#!/usr/bin/env python\nprint('ran theirs')\n"])
def test_hooks_committed_under_windows_defaults_run_elsewhere(logged, theirs):
    configure(logged, {".githooks/pre-commit": theirs})
    windows = clone(logged, "core.fileMode=false", "core.autocrlf=true", "core.symlinks=false")
    windows.git("config", "core.hooksPath", ".githooks")
    stage(windows, init(windows, "none"))
    windows.git("commit", "-qm", "Wire", "--no-verify")
    shutil.rmtree(windows.path / ".githooks")
    windows.git("checkout", ".githooks")
    assert init(windows, "none", options=["--json"]).json["changes"] == []
    logged.git("pull", "-q", "../clone")
    logged.git("config", "core.hooksPath", ".githooks")
    assert {row[:6] for row in logged.git("ls-files", "--stage", ".githooks").splitlines()} == {"100755"}
    assert refreshes(logged, theirs=True)


def test_a_linked_hook_in_a_checkout_without_links_is_not_written_into(logged):
    script(logged, ".githooks/all", f"#!/bin/sh\n{THEIRS}")
    (logged.path / ".githooks/pre-commit").symlink_to("all")
    logged.commit_all()
    windows = clone(logged, "core.symlinks=false", "core.hooksPath=.githooks")
    assert "is a link" in init(windows, "none").err
    assert windows.read(".githooks/pre-commit") == "all"


@pytest.mark.parametrize("theirs", [False, True])
def test_a_hook_that_lost_its_executable_bit_is_reported_and_revived_only_if_it_is_all_ours(logged, theirs):
    if theirs:
        script(logged, HOOK, THEIRS)
    init(logged, "none")
    (logged.path / HOOK).chmod(0o644)
    before = snapshot(logged.path)
    assert "chmod +x" in health(logged).problems[0].remedy
    assert snapshot(logged.path) == before
    assert ("chmod +x" in init(logged, "none").err) == theirs
    assert refreshes(logged) != theirs
