"""Review is off until a person turns it on, in their own clone."""

import json

from support.audits import BREACH, PAY
from support.repos import Repo
from support.reviews import request, reviewed_shop, stop

from charter_hook.repo.git import Git
from charter_hook.review.consent import is_on


def turn(repo):
    request(repo)
    repo.append(PAY, f"{BREACH}\n")
    return stop(repo)


def test_turning_it_on_and_off_changes_no_file_of_the_teams(shop, sent):
    assert "Review is off" in shop.ok("init", "--undo", "--review").out
    assert (shop.status(), turn(shop), sent()) == ("", {}, "")
    shop.commit_all()
    shop.ok("init", "--review", "--dry-run", "--offline")
    assert shop.tool("doctor", "--json").json["review"] == {"on": False}
    assert "go to command" in shop.ok("init", "--review", "--offline").out
    assert shop.status() == "" and turn(shop)["decision"] == "block"


def test_undoing_everything_withdraws_it(shop):
    shop.ok("init", "--undo")
    assert "review" not in shop.read(".git/config")


def test_a_teammates_clone_sends_nothing(shop, sent, tmp_path):
    shop.git("clone", "-q", ".", str(tmp_path / "clone"))
    assert (turn(Repo(tmp_path / "clone")), sent()) == ({}, "")


def test_it_holds_in_a_linked_worktree_and_without_the_cache(shop, tmp_path):
    shop.git("worktree", "add", "-q", str(tmp_path / "other"))
    assert turn(Repo(tmp_path / "other"))["decision"] == "block"


def test_settings_that_arrive_later_cannot_send_the_code_to_another_provider(repo, models):
    reviewed_shop(repo).write(".charter-hook.yaml", "ranker: gemini\n")
    turn(repo)
    assert models.providers == ["anthropic"]


def test_nor_can_they_if_init_found_no_model(repo, models, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("CHARTER_HOOK_OFFLINE", "1")
        reviewed_shop(repo).write(".charter-hook.yaml", "ranker: gemini\n")
    turn(repo)
    assert models.providers == ["anthropic"]


def test_with_no_model_init_and_doctor_say_what_to_set(repo):
    assert "ANTHROPIC_API_KEY" in reviewed_shop(repo).ok("init", "--review").err
    assert "Review is on, but no model is set." in repo.tool("doctor").out
    assert turn(repo) == {"systemMessage": "charter-hook: this turn was not reviewed: no model is set"}


def test_doctor_says_when_it_last_ran(shop):
    assert "It has not run yet" in shop.tool("doctor").out
    turn(shop)
    facts = shop.tool("doctor", "--json").json["review"]
    assert facts["last_ran"] and facts["outcome"].endswith("1 finding")


def test_wiring_without_the_stop_hook_is_a_problem_only_with_review_on(shop):
    settings = json.loads(shop.read(".claude/settings.json"))
    del settings["hooks"]["Stop"]
    shop.write(".claude/settings.json", json.dumps(settings))
    assert [each["topic"] for each in shop.tool("doctor", "--json").json["problems"]] == ["review"]
    shop.ok("init", "--undo", "--review")
    assert shop.ok("doctor", "--json").json["healthy"]


def test_our_other_git_settings_do_not_make_each_request_start_git(repo, monkeypatch):
    repo.git("config", "charter-hook.program", "/opt/review/charter-hook")
    monkeypatch.delattr(Git, "local")
    assert not is_on(Git(str(repo.path), str(repo.path / ".git")))
