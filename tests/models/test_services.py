"""The real SDKs behind proxies, and against each service's own kinds of refusal."""

import json

import pytest
from support.model_server import ANTHROPIC_KEY, Answer
from support.repos import CHARTER, LOCK, log
from support.socks_server import socks_proxy

from charter_hook.models.names import spec_problem
from charter_hook.models.team import model_for

both = pytest.mark.parametrize("provider", ["anthropic", "gemini"])


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    monkeypatch.setattr("charter_hook.models.caller.sleep", (waited := []).append)
    return waited


@pytest.fixture
def rank(repo, models):
    repo.write(CHARTER, log())
    return lambda ranker, *flags: repo.ok("run", "--ranker", ranker, "--reviewer", "none", *flags)


@both
@pytest.mark.parametrize("scheme", ["socks5", "socks5h"])
def test_a_call_goes_through_a_socks_proxy(rank, models, monkeypatch, provider, scheme):
    with socks_proxy(models.server_port) as (port, hosts):
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{port}")
        rank(provider, "--strict")
    assert (hosts, models.providers) == (["127.0.0.1"], [provider])


@both
def test_no_proxy_may_list_ipv6_addresses(rank, models, monkeypatch, provider):
    with socks_proxy(models.server_port) as (port, hosts):
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{port}")
        monkeypatch.setenv("NO_PROXY", "fd00::/8,[::1],127.0.0.1")
        rank(provider, "--strict")
    assert hosts == []


@pytest.mark.parametrize(
    ("provider", "variable", "value"),
    [
        *((provider, "SSL_CERT_FILE", "no-such.pem") for provider in ("anthropic", "gemini")),
        *((provider, "ALL_PROXY", "gopher://me:hunter2@127.0.0.1:{port}") for provider in ("anthropic", "gemini")),
        ("anthropic", "ALL_PROXY", "socks://127.0.0.1:{port}"),
        ("gemini", "GOOGLE_GENAI_HTTP_CLIENT", "httpx"),
    ],
)
def test_a_variable_that_the_client_cannot_use_is_named(rank, models, monkeypatch, provider, variable, value):
    monkeypatch.setenv(variable, value.format(port=models.server_port))
    result = rank(provider)
    assert variable in result.err
    assert "hunter2" not in result.text
    assert not models.calls


@pytest.mark.parametrize(
    ("provider", "variable", "host"),
    [
        ("anthropic", "ANTHROPIC_BASE_URL", "api.anthropic.com"),
        ("gemini", "GOOGLE_GEMINI_BASE_URL", "generativelanguage.googleapis.com"),
    ],
)
def test_an_empty_base_url_is_as_none(rank, monkeypatch, provider, variable, host):
    def stop_before_the_network(_, request, **__):
        raise RuntimeError(f"bound for {request.url.host}")

    monkeypatch.setattr("httpx2.Client.send", stop_before_the_network)
    monkeypatch.setenv(variable, "")
    assert f"bound for {host}" in rank(provider).err


def test_only_the_key_is_sent_of_the_credentials_at_hand(rank, models, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "another-token")
    rank("anthropic", "--strict")
    assert ANTHROPIC_KEY in str(models.calls[0].headers)
    assert "another-token" not in str(models.calls[0].headers)


def test_gemini_is_given_the_wait_that_its_body_asks_for(rank, models, waits):
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "8.5s"}]
    error = {"code": 429, "message": "Check your plan and billing details.", "details": details}
    models.will("rank", Answer(status=429, raw=json.dumps({"error": error})))
    rank("gemini", "--strict")
    assert waits == [8.5]


@pytest.mark.parametrize(("status", "header", "calls"), [(500, "false", 1), (400, "true", 2)])
def test_anthropic_has_the_last_word_on_asking_again(rank, models, status, header, calls):
    models.will("rank", Answer(status=status, headers={"x-should-retry": header}))
    rank("anthropic")
    assert len(models.calls) == calls


@pytest.mark.parametrize(
    ("provider", "refusal", "setting"),
    [
        ("anthropic", "This model does not support the effort parameter.", '"effort"'),
        ("gemini", "Thinking level is not supported for this model.", '"thinkingConfig"'),
    ],
)
def test_a_model_that_refuses_high_effort_is_asked_without_it_from_then_on(rank, models, provider, refusal, setting):
    models.will("rank", Answer(refusal, status=400))
    rank(provider, "--strict", "--reviewer", provider)
    sent = [setting in json.dumps(call.body) for call in models.calls if call.step != "review"]
    assert sent == [True, False, False]


@both
def test_a_dropped_connection_is_tried_again(rank, models, provider):
    models.will("rank", Answer(drop=True))
    rank(provider, "--strict")
    first, second = models.calls
    assert (first.path, first.body) == (second.path, second.body)


@both
def test_a_call_that_is_cut_after_a_long_silence_is_streamed(repo, rank, models, monkeypatch, provider):
    monkeypatch.setattr("charter_hook.models.http.IDLE_SECONDS", 0)
    models.will("rank", Answer(drop=True), {"ranking": ["D-3", "D-1", "D-2"]})
    assert "1,100 tokens" in rank(provider, "--strict").out
    assert [bool(call.body.get("stream")) or ":stream" in call.path for call in models.calls] == [False, True]
    assert repo.ok("titles").out.index("D-3") < repo.ok("titles").out.index("D-1")


def test_an_empty_balance_is_named_and_not_asked_about_again(repo, rank, models, monkeypatch):
    monkeypatch.setattr("charter_hook.run.lock_policy.SIDE_BY_SIDE", 1)
    repo.write("other/DECISIONS.md", log())
    models.standing["rank"] = Answer("Your credit balance is too low to access the Anthropic API.", status=400)
    assert rank("anthropic").err.count("Check the account's billing") == 2
    assert len(models.calls) == 1


def test_only_the_older_and_smaller_claude_models_have_a_small_context():
    large = ["sonnet-4-6", "opus-4-6", "opus-5-5", "fable-5-1", "sonnet-5-6"]
    small = ["haiku-4-5", "sonnet-4-5-20250929", "opus-4-1", "sonnet-4-20250514", "3-7-sonnet-latest"]
    assert [n for n in large + small if model_for(f"anthropic:claude-{n}").context_tokens > 200_000] == large
    assert model_for("claude-cli:sonnet[1m]").context_tokens > 200_000 > model_for("claude-cli").context_tokens


@pytest.mark.parametrize("ranker", ["anthropic:team/sonnet", "anthropic:sonnet[1m]", "gemini:models/gemini-3.8-flash"])
def test_a_name_with_a_slash_or_brackets_reaches_the_model_and_leaves_a_sound_lock(repo, rank, models, ranker):
    rank(ranker, "--strict")
    assert ranker.partition(":")[2] in (models.calls[0].body.get("model") or models.calls[0].path)
    assert f"ranker {ranker.partition('[')[0]}\n" in repo.read(LOCK)
    repo.ok("check", "--strict")


@pytest.mark.parametrize("name", ["a/../../files", "http://host/x", "/etc/x", "a?key=1", "a;b", "a[$(b)]", "-a"])
def test_a_name_can_be_neither_an_address_nor_a_way_out_of_one(name):
    assert spec_problem("ranker", f"gemini:{name}")
