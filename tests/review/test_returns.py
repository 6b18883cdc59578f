"""Review sends the agent back once for a finding and twice for a request, and never holds it after a failure."""

import json
import sys

import pytest
from support.agent_events import event
from support.audits import BEFORE, BREACH, PAY
from support.repos import CHARTER
from support.reviews import RULE, answer, auditor, request, stop


def sent_back(shop):
    request(shop)
    shop.append(PAY, f"{BREACH}\n")
    reply = stop(shop)
    assert reply["decision"] == "block"
    return reply["reason"]


def test_a_mended_breach_ends_in_silence(shop):
    sent_back(shop)
    shop.write(PAY, f"{BEFORE}    refund_to_card(order)\n")
    assert stop(shop) == {}


def test_a_breach_that_stays_goes_to_the_person_and_is_not_paid_for_twice(shop, sent):
    sent_back(shop)
    first = sent()
    notice = f"charter-hook: {PAY}:3 seems to break D-1: Refunds go to the original payment method"
    assert (stop(shop), sent()) == ({"systemMessage": notice}, first)
    shop.write(PAY, "import os\n" + shop.read(PAY))
    assert stop(shop) == {"systemMessage": notice.replace(":3", ":4")}


def test_a_request_has_two_returns_at_most_and_the_next_has_its_own(shop):
    for _ in range(2):
        request(shop)
        replies = []
        for _ in range(4):
            shop.append(PAY, f"    store_credit_{len(shop.read(PAY))}()\n")
            replies.append(stop(shop))
        assert [list(reply) for reply in replies] == [["decision", "reason"]] * 2 + [["systemMessage"]] * 2


def test_the_person_hears_of_a_waiver_that_the_agent_adds(shop):
    sent_back(shop)
    shop.replace(PAY, BREACH, f"{BREACH}  # charter-hook: allow D-1 it was quicker")
    assert "Waived by a comment" in (notice := stop(shop)["systemMessage"]) and "it was quicker" in notice


def test_the_person_hears_of_a_decision_that_the_agent_alters(shop):
    sent_back(shop)
    shop.replace(CHARTER, RULE, "**Status:** Deprecated\n\nAnything goes.")
    assert "alters these decisions: D-1" in (notice := stop(shop)["systemMessage"]) and f"Lifted: {PAY}:3" in notice


@pytest.mark.parametrize("script", ["raise SystemExit(1)", "print('Sorry.')", "import time; time.sleep(100)"])
def test_a_model_that_fails_or_hangs_lets_the_agent_stop_with_one_line(shop, tmp_path, monkeypatch, script):
    auditor(tmp_path, script)
    monkeypatch.setenv("CHARTER_HOOK_TIMEOUT", "2")
    request(shop)
    shop.append(PAY, f"{BREACH}\n")
    ((key, notice),) = stop(shop).items()
    assert key == "systemMessage" and notice.startswith("charter-hook: this turn was not reviewed: ")
    assert "\n" not in notice


def test_a_return_that_cannot_be_recorded_is_not_made(shop):
    request(shop)
    (folder,) = (shop.path / ".git/charter-hook/turns").iterdir()
    (folder / "return-0").mkdir()
    shop.append(PAY, f"{BREACH}\n")
    assert list(stop(shop)) == ["systemMessage"]


def test_without_a_session_the_agent_stops(shop, sent):
    request(shop, session_id="")
    shop.append(PAY, f"{BREACH}\n")
    assert "not reviewed" in stop(shop, session_id="")["systemMessage"] and not sent()


def test_the_models_own_hooks_do_nothing(shop, tmp_path):
    payload = json.dumps(event(shop, "UserPromptSubmit", prompt="Refunds", session_id="model"))
    call = f"[{sys.executable!r}, '-m', 'charter_hook', 'hook'], input={payload!r}, text=True"
    auditor(tmp_path, f'import subprocess; subprocess.run({call}); print(\'{{"findings": [], "read": []}}\')')
    request(shop)
    shop.append(PAY, "    pass\n")
    assert stop(shop) == {}
    assert len(list((shop.path / ".git/charter-hook/turns").iterdir())) == 1


def test_cursor_gets_one_follow_up_which_is_no_new_request(shop):
    def send(name, **fields):
        ids = {"conversation_id": "c", "cursor_version": "3", "workspace_roots": [str(shop.path)]}
        return answer(shop, {"hook_event_name": name, **ids, **fields})

    send("beforeSubmitPrompt", prompt="Pay people back", generation_id="1")
    shop.append(PAY, f"{BREACH}\n")
    assert send("stop", status="aborted", generation_id="1") == {}
    reason = send("stop", status="completed", generation_id="1", loop_count=0)["followup_message"]
    assert RULE in reason and send("beforeSubmitPrompt", prompt=reason, generation_id="2") == {}
    assert send("stop", status="completed", generation_id="2", loop_count=1) == {}
    assert "1 finding" in shop.tool("doctor").out
