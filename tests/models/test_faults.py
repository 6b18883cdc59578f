"""Each fault, at each step, for each provider."""

import pytest
from support.model_runs import GOOD, run_with
from support.repos import CHARTER, LOCK, SUMMARY, entry, log

from charter_hook.models.names import PROVIDERS
from charter_hook.summary.frame import ids_in

CAUSES = {
    "401": ("401",),
    "429": ("429",),
    "500": ("500",),
    "refusal": ("declined", "not JSON"),
    "truncated": ("cut short", "stopped early"),
    "empty": ("empty", "not JSON"),
    "prose": ("not JSON",),
    "hang": ("no answer within",),
    "no network": ("no connection", "connection was lost", "closed connection", "request failed"),
}


@pytest.mark.parametrize("fault", CAUSES)
@pytest.mark.parametrize("step", GOOD)
@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_fault_gets_one_line_and_keeps_what_earlier_steps_decided(repo, provider, step, fault):
    offline = repo.start().read(SUMMARY)
    result = run_with(provider, repo, {step: fault})
    (message,) = [line for line in result.err.splitlines() if f"could not {step}" in line]
    assert result.code == 0
    assert any(cause in message for cause in CAUSES[fault]), message
    assert any(f". {verb} " in message for verb in ("Check", "Run", "Wait", "Try", "Log in")), message
    summary = repo.read(SUMMARY)
    if step == "rank":
        assert (summary, "The locked order stays" in message) == (offline, True)
    else:
        assert (ids_in(summary), "The first ranking stands" in message) == (GOOD["rank"]["ranking"], True)
    assert ("[amended by D-3]" in summary) == ("reviewer none" not in repo.read(LOCK)) == (step == "rerank")
    assert repo.tool("check", "--strict").code == (step == "rank")


@pytest.mark.parametrize("provider", PROVIDERS)
def test_invented_and_repeated_ids_are_dropped_at_every_step(repo, provider):
    repo.write(CHARTER, log())
    invented = [{"id": "D-2", "newer": "D-77", "relation": "reversed"}]
    replies = {
        "rank": {"ranking": ["D-77", "D-3", "D-3"]},
        "review": {**GOOD["review"], "stale": GOOD["review"]["stale"] * 2 + invented},
        "rerank": {"ranking": ["D-2", "D-88", "D-2", "D-1"]},
    }
    result = run_with(provider, repo, replies, "--strict")
    assert result.code == 0, result.err
    assert ids_in(repo.read(SUMMARY)) == ["D-2", "D-1", "D-3"]
    assert repo.read(SUMMARY).count("[") == 1


def test_a_ranking_of_invented_ids_alone_is_a_failure(repo):
    assert "names no decision of this charter" in run_with("command", repo.start(), {"rank": "invented"}).err


@pytest.mark.parametrize("step", GOOD)
def test_strict_fails_and_writes_nothing(repo, step):
    repo.start().append(CHARTER, entry(4))
    assert run_with("anthropic", repo, {step: "500"}, "--strict").code == 2
    assert repo.status() == f" M {CHARTER}\n"


@pytest.mark.parametrize("provider", ["anthropic", "gemini"])
@pytest.mark.parametrize(("fault", "waits"), [("429", [1, 1]), ("500", [0.5, 1]), ("401", []), ("prose", [])])
def test_retries_are_bounded_and_honour_retry_after(repo, provider, fault, waits):
    result = run_with(provider, repo.start(), {"rank": fault})
    assert (result.waits, len(result.calls)) == (waits, len(waits) + 1)
