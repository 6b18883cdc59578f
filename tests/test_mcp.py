import dataclasses
import io
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.agent_clients import CLAUDE
from support.governed import SHOP
from support.repos import CHARTER, entry

from charter_hook.mcp import LARGEST_ANSWER, LONGEST_MESSAGE, page_of, serve


@pytest.fixture
def shop(repo):
    repo.write("cart.py", "# See D-2.\n")
    return repo.start(SHOP)


def request(method, id_=1, **params):
    return json.dumps({"jsonrpc": "2.0", "id": id_, "method": method, "params": params}).encode()


def exchange(repo, lines):
    replies = io.BytesIO()
    serve(str(repo.path), io.BytesIO(b"\n".join(lines)), replies)
    return list(map(json.loads, replies.getvalue().splitlines()))


def call(repo, name, **arguments):
    result = exchange(repo, [request("tools/call", name=name, arguments=arguments)])[0]["result"]
    return result["content"][0]["text"], result["isError"]


def test_a_session_from_a_subfolder_lists_read_only_tools_and_takes_paths_from_the_root(shop):
    shop.write("sub/charter_hook.py", "raise SystemExit('imported')\n")
    shop.write("charter_hook.py", "raise SystemExit('imported')\n")
    lines = [
        request("resources/list"),
        request("initialize", protocolVersion="2025-06-18"),
        b'{"jsonrpc": "2.0", "method": "notifications/initialized"}',
        request("tools/list"),
        request("tools/call", name="for", arguments={"files": ["cart.py"]}),
    ]
    result = shop.call("charter-hook", "mcp", cwd="sub", stdin=b"\r\n".join(lines).decode())
    unknown, started, listed, answer = map(json.loads, result.out.splitlines())
    assert (result.code, result.err, unknown["error"]["code"]) == (0, "", -32601)
    assert started["result"]["protocolVersion"] == "2025-06-18"
    tools = {tool["name"]: tool["annotations"]["readOnlyHint"] for tool in listed["result"]["tools"]}
    assert tools == dict.fromkeys(("search", "show", "for", "titles"), True)
    assert "cited in this file" in answer["result"]["content"][0]["text"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"ids": ["D-3", "D-1"], "charter": CHARTER}, ["show", "D-3", "D-1"]),
        ({"ids": "D-1", "charter": None}, ["show", "D-1"]),
        ({"files": ["cart.py", "--json"], "staged": False, "base": ""}, ["for", "--", "cart.py", "--json"]),
        ({"files": [], "staged": True, "limit": 1}, ["for", "--staged", "--limit", "1"]),
        ({"query": "-refunds of stock", "limit": 2}, ["search", "refunds of stock", "--limit", "2"]),
        ({}, ["titles"]),
        ({"charter": CHARTER}, ["titles", CHARTER]),
        ({"base": "main"}, ["for", "--base", "main"]),
    ],
)
def test_a_tool_answers_as_its_command_does(shop, arguments, words):
    shop.append("cart.py", "# And D-4.\n")
    shop.git("add", "-A")
    assert call(shop, words[0], **arguments) == (shop.ok(*words).out.strip(), False)
    assert shop.status() == "M  cart.py\n"


def test_an_edit_to_the_charter_shows_in_the_next_call(shop):
    ask, replies = request("tools/call", name="for", arguments={"files": ["cart.py"]}) + b"\n", io.BytesIO()

    class Client(io.BytesIO):
        def readline(self, size):
            if self.tell() == len(ask):
                shop.replace(CHARTER, "ten minutes", "two minutes")
            return super().readline(size)

    serve(str(shop.path), Client(ask * 2), replies)
    assert re.findall(rb"(\w+) minutes", replies.getvalue()) == [b"ten", b"two"]


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("show", {}, "Give `ids` as a list of strings"),
        ("show", {"ids": [7]}, "Give `ids` as a list of strings"),
        ("show", {"id": "D-1"}, "no keys but ids, clause, charter, page"),
        ("show", {"ids": ["D-99"]}, "no entry has the id 'D-99'"),
        ("show", {"ids": ["D-\0"]}, "could not be run"),
        ("show", {"ids": ["D-1"], "page": 2}, "only 1 page"),
        ("show", {"ids": ["D-1"], "page": 0}, "from 1 up"),
        ("for", {}, "one of the three"),
        ("for", {"files": ["../outside.py"]}, "outside the repository"),
        ("for", {"base": "--help"}, "git knows no commit"),
    ],
)
def test_a_mistake_is_explained_to_the_model(shop, name, arguments, cause):
    text, failed = call(shop, name, **arguments)
    assert failed and cause in text


def test_a_bad_message_gets_an_error_and_the_session_goes_on(repo):
    bad = {
        b"{": -32700,
        b"\xff\xfe\xfd": -32700,
        b"[" * 100_000: -32700,
        b"[]": -32600,
        b"7": -32600,
        b'{"id": {}, "method": "ping"}': -32600,
        b'{"id": 1, "method": "ping", "params": 3}': -32600,
        b" " * (2 * LONGEST_MESSAGE) + b"{}": -32600,
        request("tools/call", name=["run"]): -32602,
        request("tools/call", name="run"): -32602,
    }
    *errors, batch = exchange(repo, [*bad, b"", b'{"id": 1, "result": {}}', b"[%s]" % request("ping", 0)])
    assert [reply["error"]["code"] for reply in errors] == list(bad.values())
    assert batch == [{"jsonrpc": "2.0", "id": 0, "result": {}}]


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from(["決", "a ", "é\n", "🙂", "\n=== D-1\n"]), st.integers(1, 6000)), max_size=5))
def test_pages_fit_and_lose_nothing_in_any_language(runs):
    text = "".join(piece * times for piece, times in runs)
    pages = [page_of(text, 1)]
    while f"page={len(pages) + 1}." in pages[-1]:
        pages.append(page_of(text, len(pages) + 1))
    assert max(len(page.encode()) for page in pages) <= LARGEST_ANSWER
    assert "".join(page.partition("\n\n[Page ")[0] for page in pages) == text


def test_claude_code_calls_the_server_that_init_wired(shop):
    shop.append(CHARTER, entry(9, why=f"{'決済は遅い。' * 700} The ledger closes at noon."))
    shop.ok("init", "--agent", "claude", "--mcp", "--offline")
    client = dataclasses.replace(CLAUDE, options=f"{CLAUDE.options} --allowedTools mcp__charter-hook")
    turns = ([("mcp__charter-hook__show", {"ids": ["D-9"], "page": page})] for page in (1, 2))
    requests = client.run(shop, *turns)
    assert "call `titles` or `search`" in requests[0]
    assert ["The ledger closes at noon." in request for request in requests] == [False, False, True]
    assert requests[2].count("済") == 700


def test_a_client_of_the_stateless_revision_is_served_and_an_unknown_one_is_told_ours(shop):
    def speaking(version, method):
        return request(method, _meta={"io.modelcontextprotocol/protocolVersion": version})

    lines = [speaking("2026-07-28", "server/discover"), speaking("2026-07-28", "tools/list"), speaking("2099", "ping")]
    discovered, listed, refused = exchange(shop, lines)
    assert discovered["result"]["supportedVersions"] == refused["error"]["data"]["supported"]
    assert (listed["result"]["resultType"], len(listed["result"]["tools"])) == ("complete", 4)
