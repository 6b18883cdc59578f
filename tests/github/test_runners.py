"""Containers, Windows, merge queues, and events whose checkout is not the pull request."""

import os
import shutil
import subprocess
import sys

import pytest
import yaml
from support.github_server import BRANCH
from support.repos import CHARTER, PROJECT, entry

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")
OTHER_OWNER = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}  # git's own switch, since chown needs root


@pytest.fixture
def stale_topic(hosted):
    hosted.dev.git("checkout", "-q", "-b", BRANCH)
    hosted.dev.append(CHARTER, entry(4))
    hosted.push()


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def test_checkout_of_another_user_is_trusted_for_this_step_only(action, hosted, stale_topic):
    checkout, variables = hosted.check_out("pull_request")
    step = action(on=(checkout, variables | OTHER_OWNER))
    assert (step.code, len(step.commands), step.outputs["stale"]) == (1, 1, f'["{CHARTER}"]')
    assert "dubious ownership" in checkout.call("git", "status", env=os.environ | OTHER_OWNER).err


def test_repository_around_the_workspace_is_not_trusted(action, hosted):
    checkout, variables = hosted.check_out()
    inner = {"GITHUB_WORKSPACE": str(checkout.path / "work"), "GIT_CEILING_DIRECTORIES": str(hosted.folder)}
    assert "dubious ownership" in action(on=(checkout, variables | OTHER_OWNER | inner)).commands[0]


def test_git_settings_of_the_runner_still_hold(action, hosted, github, stale_topic):
    hosted.dev.git("config", "--global", f"url.{github.url}/mirror/.insteadOf", f"{github.url}/")
    action("pull_request", mode="update")
    assert github.requests[0][1].startswith("/mirror/")


@posix_only
def test_update_pushes_where_empty_variables_are_dropped_as_on_windows(action, hosted, stale_topic, tmp_path):
    dropping = 'for name in $(env | sed -n "s/^\\(GIT_[A-Z_0-9]*\\)=$/\\1/p"); do unset "$name"; done'
    git = script(tmp_path / "bin/git", f'{dropping}\nexec "{shutil.which("git")}" "$@"')
    checkout, variables = hosted.check_out("pull_request")
    step = action(on=(checkout, variables | {"PATH": f"{git.parent}:{os.environ['PATH']}"}), mode="update")
    assert step.outputs["commit"] == hosted.tip(BRANCH)


@posix_only
@pytest.mark.parametrize(
    ("set_up", "before", "after"), [(1, "", "{}/lib"), (1, "/own", "{}/lib:/own"), (0, "/a", "/a")]
)
def test_python_that_was_set_up_finds_its_library_in_any_tool_cache(tmp_path, set_up, before, after):
    python = str(script(tmp_path / "tool cache/bin/python", 'printf %s "$LD_LIBRARY_PATH"'))
    variables = {"CHARTER_HOOK_PYTHON": python, "CHARTER_HOOK_SET_UP": python * set_up, "LD_LIBRARY_PATH": before}
    steps = yaml.safe_load((PROJECT / "action.yml").read_bytes())["runs"]["steps"]
    for step in (step for step in steps if "run" in step):
        assert "steps.python.outputs.python-path" in step["env"]["CHARTER_HOOK_SET_UP"]
        seen = subprocess.check_output(["/bin/sh", "-ec", step["run"]], env=variables, text=True)
        assert seen == after.format(tmp_path / "tool cache")


@pytest.mark.parametrize(("mode", "code", "level"), [("update", 0, "::warning"), ("check", 1, "::error")])
def test_stale_merge_in_a_queue_fails_only_where_nothing_will_mend_it(action, hosted, stale_topic, mode, code, level):
    hosted.bare.git("update-ref", ref := "refs/heads/gh-readonly-queue/main/pr-7", tip := hosted.tip(BRANCH))
    step = action(on=hosted.check_out("merge_group", ref), mode=mode, comment="true")
    assert (step.code, step.outputs["fresh"], hosted.tip(ref)) == (code, "false", tip)
    assert {command.split()[0] for command in step.commands} == {level}


def test_broken_settings_do_not_pass_the_queue(action, hosted):
    hosted.dev.append(CHARTER, entry(4))
    hosted.dev.write(".charter-hook.yaml", "budget: lots\n")
    hosted.push()
    assert action("merge_group", mode="update").code == 2


def test_workflows_in_the_manual_report_to_a_merge_queue():
    blocks = [part.partition("```")[0] for part in (PROJECT / "docs/ci.md").read_text("utf-8").split("```yaml")[1:]]
    assert {"merge_group:" in block for block in blocks if "\njobs:" in block} == {True}


@pytest.mark.parametrize("mode", ["check", "update"])
def test_base_branch_does_not_speak_for_a_stale_pull_request(action, github, stale_topic, mode):
    step = action("pull_request_target", mode=mode, comment="true")
    assert (step.code, step.outputs["fresh"], github.comments) == (2, "false", [])
    assert "the pull request was not checked" in step.commands[0]


@pytest.mark.parametrize("at", [BRANCH, "refs/pull/7/merge"])
def test_pull_request_target_works_on_the_head_or_the_merge(action, hosted, github, stale_topic, at):
    step = action(on=hosted.check_out("pull_request_target", at=at), comment="true")
    assert (step.code, len(github.comments)) == (1, 1)


@pytest.mark.parametrize(("event", "state"), [("pull_request", "open"), ("pull_request_target", "closed")])
def test_other_commit_checked_out_on_purpose_gets_a_warning_and_no_comment(
    action, hosted, github, stale_topic, event, state
):
    step = action(on=hosted.check_out(event, state=state, at="main"), comment="true")
    assert (step.code, github.requests) == (0, [])
    assert step.commands[0].startswith("::warning") and "the pull request was not checked" in step.summary


def test_commit_of_an_earlier_step_still_counts_as_the_pull_request(action, hosted, github, stale_topic):
    checkout, variables = hosted.check_out("pull_request")
    checkout.write("formatted.txt", "x")
    checkout.commit_all()
    assert (action(on=(checkout, variables), comment="true").code, len(github.comments)) == (1, 1)
