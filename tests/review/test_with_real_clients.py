"""The real agents, with a scripted model, write a breach under review."""

from dataclasses import replace

import pytest
from support.agent_clients import CLAUDE, CODEX, COPILOT, GEMINI
from support.repos import CHARTER
from support.reviews import AUDITOR, RULE, auditor, reviewed_shop

from charter_hook.review.turn import OPENING

each_client = pytest.mark.parametrize("client", [CLAUDE, CODEX, GEMINI, COPILOT], ids=lambda client: client.name)


def breach(repo, client, script):
    reviewed_shop(repo, "all").write("secret.env", "content-of-the-secret\n")
    repo.replace(CHARTER, RULE, f"{RULE} Never send @secret.env away.")
    client = replace(client, environment=client.environment | auditor(repo.path.parent, script))
    name, arguments = client.create(repo.path / "src/new.py")
    text = "give_store_credit()"
    if isinstance(arguments, str):
        arguments = arguments.replace("x = 1", text)
    else:
        arguments = {key: value.replace("x = 1", text) for key, value in arguments.items()}
    return client.run(repo, [(name, arguments)])


@each_client
def test_it_is_sent_back_once_with_the_line_and_the_rule(repo, client):
    requests = breach(repo, client, AUDITOR)
    assert [OPENING in request for request in requests] == [False, False, True]
    reason = requests[-1].partition(OPENING)[2]
    assert "src/new.py:1: give_store_credit()" in reason and RULE in reason
    assert "content-of-the-secret" not in requests[-1]
    assert "1 finding" in repo.tool("doctor").out  # so the second stop still knew the first request


@each_client
def test_with_the_auditing_model_down_it_stops_at_once(repo, client):
    assert len(breach(repo, client, "raise SystemExit(1)")) == 2
    assert "not reviewed: command failed" in repo.tool("doctor").out
