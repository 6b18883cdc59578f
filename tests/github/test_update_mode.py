import json
import os

import pytest
from support.github_server import BASIC, BOT, BRANCH
from support.model_server import Answer
from support.repos import CHARTER, LOCK, SUMMARY, entry, log

PIPELINE = ["rank", "review", "rerank"]


@pytest.fixture
def stale(hosted):
    hosted.dev.append(CHARTER, entry(4, "Refunds go to the card."))
    return hosted.push()


def everything_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_push_gets_one_commit_of_generated_files(action, hosted, stale, models, keys):
    step = action(mode="update", **keys)
    assert (step.code, step.commands, models.steps) == (0, [], PIPELINE)
    assert (step.outputs["commit"], step.outputs["pending"], step.outputs["fresh"]) == (hosted.tip(), "0", "true")
    shown = hosted.bare.git("show", "--name-only", "--format=%P %an", "main").split()
    assert shown == [stale, BOT, LOCK, SUMMARY]
    assert json.loads(step.outputs["files"]) == [LOCK, SUMMARY]
    hosted.pull()
    hosted.dev.ok("check", "--strict")


def test_pull_request_is_updated_on_its_branch_and_the_checkout_is_left_alone(action, hosted):
    hosted.dev.write("main-only.txt", "x")
    base = hosted.push()
    hosted.dev.git("checkout", "-q", "-b", BRANCH, "HEAD~")
    hosted.dev.append(CHARTER, entry(4))
    head = hosted.push()
    checkout, variables = hosted.check_out("pull_request")
    checkout.write("built.txt", "by an earlier step")
    checkout.git("add", "built.txt")
    before = everything_in(checkout.path)
    assert action(on=(checkout, variables), mode="update").code == 0
    assert everything_in(checkout.path) == before
    assert (hosted.tip(), hosted.tip(f"{BRANCH}^@")) == (base, head)
    assert hosted.bare.git("diff", "--name-only", head, BRANCH).split() == [LOCK, SUMMARY]


def test_offline_commit_is_ranked_later_and_only_pending_charters_are_sent(action, hosted, models, keys):
    hosted.dev.ok("run")
    hosted.dev.write("api/DECISIONS.md", log(4))
    hosted.dev.ok("run", "api", "--offline")
    hosted.push()
    models.calls.clear()
    step = action("workflow_dispatch", mode="update", **keys)
    assert (models.steps, step.outputs["pending"]) == (PIPELINE, "0")
    assert all(path.startswith("api/") for path in json.loads(step.outputs["files"]))


def test_fresh_checkout_costs_no_request(action, github):
    step = action(mode="update")
    assert (step.code, step.outputs["mode"], step.outputs["commit"], github.requests) == (0, "update", "", [])


def test_checkout_that_an_earlier_step_refreshed_does_not_hide_a_stale_branch(action, hosted, stale):
    checkout, variables = hosted.check_out()
    checkout.ok("run")
    assert action(on=(checkout, variables), mode="update").outputs["commit"] == hosted.tip() != stale


def test_generated_files_follow_a_renamed_charter(action, hosted):
    hosted.dev.git("mv", CHARTER, "CHARTER.md")
    hosted.push()
    assert action(mode="update").code == 0
    files = hosted.bare.git("ls-tree", "--name-only", "main").split()
    assert files == ["CHARTER.md", "CHARTER.summary.lock", "CHARTER.summary.md"]


def test_copy_in_the_agents_file_is_checked_and_committed(action, hosted):
    hosted.dev.write("AGENTS.md", "Our own words.\n")
    hosted.dev.ok("init", "--agent", "codex", "--no-git-hook")
    hosted.dev.replace("AGENTS.md", "Service 2 answers", "Service 2 never answers")
    hosted.push()
    step = action()
    assert (step.code, json.loads(step.outputs["stale"])) == (1, ["AGENTS.md"])
    hosted.dev.append(CHARTER, entry(4, "Refunds go to the card."))
    hosted.push()
    assert json.loads(action(mode="update").outputs["files"]) == ["AGENTS.md", LOCK, SUMMARY]
    copy = hosted.bare.git("show", "main:AGENTS.md")
    assert copy.startswith("Our own words.") and "Refunds go to the card." in copy and "never answers" not in copy


def test_persisted_credentials_do_not_clash_with_the_token(action, hosted, github, stale):
    checkout, variables = hosted.check_out()
    for scope in ("--local", "--global"):
        checkout.git("config", scope, f"http.{github.url}/.extraheader", f"AUTHORIZATION: basic {BASIC}")
    assert action(on=(checkout, variables), mode="update").outputs["commit"] == hosted.tip() != stale


def test_no_hook_filter_or_signer_of_the_repository_or_the_runner_runs(action, hosted, stale, tmp_path):
    touch = f"echo >'{(tmp_path / 'ran').as_posix()}'"
    for hook in ("pre-commit", "post-commit", "pre-push", "post-checkout", "reference-transaction"):
        hosted.dev.write(f".hooks/{hook}", f"#!/bin/sh\n{touch}\n")
        hosted.dev.git("add", "--chmod=+x", f".hooks/{hook}")
        os.chmod(hosted.dev.path / ".hooks" / hook, 0o755)
    hosted.dev.write(".gitattributes", "*.md filter=spy\n")
    hosted.push()
    checkout = hosted.check_out()
    settings = {"core.hooksPath": ".hooks", "filter.spy.smudge": touch, "commit.gpgSign": "true"}
    for key, value in settings.items():
        hosted.dev.git("config", "--global", key, value)
    assert action(on=checkout, mode="update").outputs["commit"] == hosted.tip()
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("rival", ["unrelated", "offline run"])
def test_lost_race_is_retried_without_paying_again(action, hosted, github, stale, models, keys, rival):
    order = ["D-3", "D-1", "D-4", "D-2"]
    models.will("rerank", {"ranking": order})
    if rival == "offline run":
        hosted.dev.ok("run", "--offline")
    hosted.dev.write("rival.txt", "x")
    hosted.dev.commit_all("Rival")
    github.before_push.append(lambda: hosted.dev.git("push", "-q", "origin", "HEAD"))
    step = action(mode="update", **keys)
    assert (step.code, models.steps, step.outputs["pending"]) == (0, PIPELINE, "0")
    assert hosted.tip("main^") == hosted.dev.git("rev-parse", "HEAD").strip()
    assert sorted(order, key=hosted.bare.git("show", f"main:{SUMMARY}").index) == order


def test_entry_added_by_the_race_winner_is_in_the_summary(action, hosted, github, stale):
    hosted.dev.append(CHARTER, entry(5))
    github.before_push.append(hosted.push)
    assert action(mode="update").code == 0
    assert "D-5" in hosted.bare.git("show", f"main:{SUMMARY}")


def test_race_winner_that_did_the_work_gets_no_commit_on_top(action, hosted, github, stale):
    hosted.dev.ok("run")
    github.before_push.append(hosted.push)
    step = action(mode="update")
    assert (step.code, step.outputs["commit"], hosted.tip("main^")) == (0, "", stale)


def test_branch_that_keeps_moving_is_given_up_on(action, hosted, github, stale):
    github.before_push += [hosted.push] * 10
    step = action(mode="update")
    assert (step.code, step.outputs["mode"], len(github.before_push)) == (1, "check", 5)
    assert BOT not in hosted.bare.git("log", "main")


@pytest.mark.parametrize("change", [("-d", "refs/heads/topic"), ("refs/heads/topic", "main")])
def test_branch_deleted_or_rewound_meanwhile_stays_so(action, hosted, github, change):
    hosted.dev.git("checkout", "-q", "-b", BRANCH)
    hosted.dev.append(CHARTER, entry(4))
    hosted.push()

    def after_the_trial_push(*_):
        if any("receive-pack" in path for _, path in github.requests[:-1]):
            hosted.bare.git("update-ref", *change)

    github.override = after_the_trial_push
    assert action("pull_request", mode="update").outputs["commit"] == ""
    assert hosted.bare.git("rev-list", "--branches", "^main") == ""


def test_its_own_commit_never_gets_another_unless_a_person_asks(action, hosted, stale, models, keys):
    ours = action(mode="update").outputs["commit"]
    step = action(mode="update", **keys)
    assert (step.code, hosted.tip(), models.calls) == (0, ours, [])
    assert "loop" in step.commands[0]
    assert action("workflow_dispatch", mode="update", **keys).outputs["commit"] == hosted.tip() != ours


def test_its_commit_from_a_merged_branch_does_not_stop_the_base_branch(action, hosted, keys):
    hosted.dev.git("checkout", "-q", "-b", BRANCH)
    hosted.dev.append(CHARTER, entry(4))
    hosted.push()
    hosted.bare.git("update-ref", "refs/heads/main", action("pull_request", mode="update").outputs["commit"])
    assert action(mode="update", **keys).outputs["pending"] == "0"


def test_failing_model_still_gives_a_fresh_summary_unless_strict(action, hosted, stale, models, keys):
    models.will("rank", *[Answer("No.", status=401)] * 2)
    step = action(mode="update", strict="true", **keys)
    assert (step.code, hosted.tip()) == (2, stale)
    step = action(mode="update", **keys)
    assert (step.code, step.outputs["fresh"], step.outputs["commit"]) == (0, "true", hosted.tip())
    assert step.commands[0].startswith("::warning ")


def test_broken_charter_fails_the_step_but_the_others_are_updated(action, hosted, stale):
    hosted.dev.write("api/DECISIONS.md", log())
    hosted.dev.write("api/DECISIONS.summary.md", "Written by hand.\n")
    hosted.push()
    step = action(mode="update")
    assert (step.code, json.loads(step.outputs["files"])) == (2, [LOCK, SUMMARY])
    assert len(step.commands) == 1


def test_staleness_that_only_the_merge_has_is_explained(action, hosted):
    hosted.dev.git("push", "-q", "origin", f"HEAD:refs/heads/{BRANCH}")
    hosted.dev.append(CHARTER, entry(4))
    hosted.push()
    step = action("pull_request", mode="update")
    assert (step.code, step.outputs["commit"]) == (0, "")
    assert "Merge the base branch" in step.commands[0]


@pytest.mark.parametrize(
    ("event", "said"),
    [
        ({"event": "pull_request", "head_repository": "stranger/app"}, "fork"),
        ({"event": "pull_request", "state": "closed"}, "closed"),
        ({"event": "pull_request_target", "at": BRANCH}, "pull_request_target"),
        ({"ref": "refs/tags/v1"}, "tag"),
        ({}, "contents: write"),
    ],
)
def test_where_it_may_not_push_it_checks_explains_and_pays_nothing(
    action, hosted, github, stale, models, keys, event, said
):
    hosted.dev.git("push", "-q", "origin", "HEAD:refs/tags/v1", f"HEAD:refs/heads/{BRANCH}")
    hosted.bare.git("update-ref", "refs/heads/main", "main^" if "event" in event else "main")
    github.may_push = bool(event)
    step = action(on=hosted.check_out(**event), mode="update", **keys)
    assert (step.code, step.outputs["mode"], models.calls) == (1, "check", [])
    assert said in step.commands[0]
    assert said in step.summary
    assert BOT not in hosted.bare.git("log", "--all")


def test_protected_branch_is_checked_instead(action, hosted, stale):
    hosted.bare.write("hooks/pre-receive", "#!/bin/sh\necho Changes must come through a pull request.\nexit 1\n")
    os.chmod(hosted.bare.path / "hooks/pre-receive", 0o755)
    step = action(mode="update")
    assert (step.code, step.outputs["mode"], hosted.tip()) == (1, "check", stale)
    assert "must come through a pull request" in step.commands[0]
