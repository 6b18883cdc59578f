"""Where the charter and the credentials go, and what the user is told of it."""

import json
import os
import sys
from pathlib import Path

import pytest
from support import claude_runs, outside
from support.model_runs import stand_ins
from support.repos import CHARTER, log
from support.setups import script

from charter_hook.models.team import team_report
from charter_hook.settings import Settings

LOGIN, KEY, TOKEN = "a-login-for-tests", "a-key-for-tests", "a-token-for-tests"
GATEWAY = {"ANTHROPIC_BASE_URL": "GATEWAY"}


@pytest.fixture(autouse=True)
def programs(repo, tmp_path, monkeypatch):
    monkeypatch.setattr("charter_hook.models.providers.claude_cli.MANAGED_FOLDER", tmp_path / "managed")
    for name, value in stand_ins(tmp_path).items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(repo.path)
    repo.write(CHARTER, log())


@pytest.fixture
def watched_claude(repo, tmp_path):
    """In place of a call, the real Claude Code says which credential it would use."""
    status = tmp_path / "status"
    asking = f"'{outside.program('claude')}' auth status >'{status}'"
    script(repo, tmp_path / "claude", f"#!/bin/sh\n{asking}\nenv >'{tmp_path}/env'\n")
    return status


@pytest.mark.parametrize(
    ("variables", "settings", "sent", "told"),
    [
        ({**GATEWAY, "ANTHROPIC_AUTH_TOKEN": TOKEN}, {}, TOKEN, "the token in ANTHROPIC_AUTH_TOKEN"),
        ({"ANTHROPIC_API_KEY": KEY}, {"env": GATEWAY}, KEY, "the API key in ANTHROPIC_API_KEY"),
        ({}, {"env": GATEWAY, "apiKeyHelper": f"echo {KEY}"}, KEY, "the key from `apiKeyHelper`"),
        (GATEWAY, {}, LOGIN, "Claude Code's own login"),
    ],
)
def test_a_gateway_gets_the_credential_that_the_user_is_told_of(repo, variables, settings, sent, told):
    outside.program("claude")
    script_call = (sys.executable, claude_runs.__file__, json.dumps(variables), json.dumps(settings))
    result = repo.call(*outside.sealed(*script_call)).json
    assert result["code"] == 0, result
    assert [secret for secret in (LOGIN, KEY, TOKEN) if secret in str(result["headers"])] == [sent]
    assert f"(ANTHROPIC_BASE_URL), with {told}) to rank" in result["err"]
    assert sent not in result["out"] + result["err"]


@pytest.mark.parametrize("url", ["", "https://api.anthropic.com/"])
def test_with_no_gateway_metered_credentials_are_withheld(repo, watched_claude, tmp_path, url):
    metered = {"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_AUTH_TOKEN": TOKEN, "ANTHROPIC_BASE_URL": url}
    run = outside.sealed("charter-hook", "run", "--ranker", "claude-cli")
    assert "to claude-cli:sonnet to rank" in repo.call(*run, env={**os.environ, **metered}).err
    status = json.loads(watched_claude.read_text())
    assert (status["authMethod"], status.get("apiKeySource")) == ("oauth_token", None)
    assert [secret for secret in (LOGIN, KEY, TOKEN) if secret in (tmp_path / "env").read_text()] == [LOGIN]


def test_a_cloud_is_kept_and_announced(repo, watched_claude, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_USE_FOUNDRY", "1")
    result = repo.call(*outside.sealed("charter-hook", "run", "--ranker", "claude-cli"))
    assert "through Microsoft Foundry (CLAUDE_CODE_USE_FOUNDRY)" in result.err
    assert json.loads(watched_claude.read_text())["apiProvider"] == "foundry"


def test_a_projects_route_is_neither_followed_nor_gone_round(repo, watched_claude):
    repo.write(".claude/settings.json", json.dumps({"env": {"ANTHROPIC_BASE_URL": "https://gateway.example"}}))
    assert "routes Claude Code to gateway.example" in repo.ok("run", "--ranker", "claude-cli").err
    assert not watched_claude.exists()


def test_the_report_names_models_routes_and_kinds_of_credential_but_no_secret(watched_claude, tmp_path, monkeypatch):
    assert "ranked offline" in team_report(Settings({}))[0][0]
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    monkeypatch.setenv("CHARTER_HOOK_RANKER", "claude-cli")
    monkeypatch.setenv("CHARTER_HOOK_REVIEWER", "gemini")
    Path(tmp_path, "managed").mkdir()
    managed = {"env": {"ANTHROPIC_BASE_URL": f"https://me:{TOKEN}@gateway.example/{TOKEN}"}}
    Path(tmp_path, "managed/managed-settings.json").write_text(json.dumps(managed))
    (line,), (problem,) = team_report(Settings({}))
    assert line == (
        "claude-cli:sonnet would rank, through gateway.example (ANTHROPIC_BASE_URL), "
        "with the API key in ANTHROPIC_API_KEY."
    )
    assert problem.cause == "gemini:gemini-3.8-flash can't review: GEMINI_API_KEY is not set"
    assert not watched_claude.exists()
