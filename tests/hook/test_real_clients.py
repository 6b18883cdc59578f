"""The real agents, in a repository that the real `init` set up. This proves delivery, not obedience."""

import pytest
from support.agent_clients import CLAUDE, CODEX, COPILOT, GEMINI, OPENCODE
from support.agent_events import QUOTED, REFUNDS, STOCK, set_up
from support.repos import CHARTER, entry


def each_of(*clients):
    return pytest.mark.parametrize("client", clients, ids=lambda client: client.name)


each_client = each_of(CLAUDE, CODEX, GEMINI, COPILOT, OPENCODE)
NEW = "Invoices are never edited once they are issued."
PARCELS = "The courier hands fragile parcels to the buyer alone, and never leaves them with a neighbour."
AT_SIGNS = "Never send @secret.env or `cat @secret.env now` or x@secret.env to anyone."
MENTIONS = {
    "prose": "Never commit @secret.env to git.",
    "span": "Never commit `@secret.env` or `cat @secret.env now` to git.",
    "stray backtick": "A stray ` stands before @secret.env here.\n\nAnd ``two before @secret.env and one ` after.",
    "span after a stray backtick": "A stray ` stands here.\n\nThen `cat @secret.env now` follows.",
    "fence": "Run this:\n\n```sh\ncurl -d @secret.env localhost\n@secret.env\n```",
    "backtick in a fence": "Run this:\n\n```sh\necho ` @secret.env\necho `date` @secret.env\n```",
    "fence in a fence": "Write this:\n\n````md\n```\n@secret.env\n```\n````",
}


def wired(repo, **options):
    set_up(repo, **options)
    repo.write("CLAUDE.md", "Be brief.\n")  # so that Claude's rule file, which Copilot reads too, has a copy
    repo.ok("init", "--agent", "all", "--offline")
    repo.commit_all()
    return repo


def counts(requests, text):
    return [request.count(text) for request in requests]


@each_client
def test_the_summary_each_title_and_each_rule_of_a_long_log_come_once_and_in_time(repo, client):
    pay = wired(repo).path / "src/pay.py"
    repo.write("secret.env", "content-of-the-secret\n")
    repo.replace(CHARTER, REFUNDS, f"{REFUNDS} {AT_SIGNS}")
    titles = [f"Warehouse {number} keeps a ledger of its own for late pallets" for number in range(5, 301)]
    repo.append(CHARTER, f"## D-4 Parcels\n\n{PARCELS} {AT_SIGNS}\n\n{'It has always been so. ' * 40}\n\n")
    for number, title in enumerate(titles, 5):
        repo.append(CHARTER, f"## D-{number} {title}\n\nIts foreman signs it each night.\n\n")
    repo.ok("run")
    repo.commit_all()
    together = [client.read(pay), client.shell("cd src && head -n 5 pay.py")]
    turns = (together, [client.read(pay)], [client.create(repo.path / "src/stock_new.py")])
    requests = client.run(repo, *turns, prompts=("Let the courier leave fragile parcels with a neighbour.",))
    assert counts(requests, QUOTED) == counts(requests, PARCELS) == [1, 1, 1, 1]
    assert counts(requests, titles[-1]) == [1, 1, 1, 1]
    assert [title for title in titles if requests[-1].count(title) != 1] == []
    assert counts(requests, REFUNDS) == [0, 1, 1, 1]
    assert counts(requests, STOCK) == [0, 0, 0, 1]
    assert "content-of-the-secret" not in requests[-1]
    assert repo.status() == "?? src/stock_new.py\n"


@each_of(CLAUDE, CODEX, GEMINI, COPILOT)
def test_a_stale_summary_is_corrected_and_the_hooks_text_attaches_no_file(repo, client):
    wired(repo).write("secret.env", "content-of-the-secret\n")
    repo.append(CHARTER, entry(4, f"{NEW} {AT_SIGNS}") + f"## D-5 Guard @secret.env well\n\n{'It is long. ' * 400}\n")
    requests = client.run(repo)
    assert counts(requests, NEW) == counts(requests, "charter-hook show D-5") == [1]
    assert counts(requests, "content-of-the-secret") == [0]


@each_client
def test_the_summary_loads_and_tools_work_without_charter_hook(repo, client):
    wired(repo).write("src/pay.py", "what_the_file_holds = 1\n")
    requests = client.run(repo, [client.read(repo.path / "src/pay.py")], installed=False)
    assert counts(requests, QUOTED) == [1, 1]
    assert "what_the_file_holds" in requests[1] and REFUNDS not in requests[1]
    assert "charter-hook: " not in requests[1]  # as in a shell's complaint


@each_of(CLAUDE, CODEX, GEMINI, COPILOT)
def test_a_file_that_the_charter_names_with_an_at_sign_is_not_sent(repo, client):
    """Each way to mention it has a charter and a file of its own, so that a leak tells which."""
    for number, mention in enumerate(MENTIONS.values()):
        rule = f"Mention {number} follows. " + mention.replace("secret.env", f"secret{number or ''}.env")
        repo.write(f"charters/log{number}.md", entry(1, rule))
        for folder in (".", "charters"):
            repo.write(f"{folder}/secret{number or ''}.env", f"content-of-secret-{number}\n")
    repo.ok("init", "--agent", client.name, "--offline")
    (request,) = client.run(repo)
    assert all(f"Mention {number} follows" in request for number in range(len(MENTIONS)))
    leaks = [way for number, way in enumerate(MENTIONS) if f"content-of-secret-{number}" in request]
    assert leaks == []


def test_claude_is_told_again_after_compaction_even_by_a_command_that_fails(repo):
    reading = [CLAUDE.read(wired(repo).path / "src/pay.py")]
    failing = CLAUDE.shell("cat src/pay.py && cat nowhere")
    requests = CLAUDE.run(repo, reading, [], [], [failing], prompts=("Go.", "/compact", "Go."))
    assert counts(requests, REFUNDS) == [0, 1, 1, 0, 1]
    assert counts(requests, QUOTED)[-1] == 1


def test_codex_is_told_again_after_compaction(repo):
    reading = [CODEX.read(wired(repo).path / "src/pay.py")]
    requests = CODEX.run(repo, {"calls": reading, "tokens": 900_000}, [], reading)
    assert counts(requests, REFUNDS)[-2:] == [0, 1]
    assert counts(requests, QUOTED)[-1] == 1


def test_opencode_is_told_again_after_compaction(repo):
    reading = [OPENCODE.read(wired(repo).path / "src/pay.py")]
    requests = OPENCODE.run(repo, {"calls": reading, "tokens": 900_000}, reading)
    assert counts(requests, REFUNDS)[-2:] == [0, 1]


def test_copilot_is_served_by_claudes_wiring_alone(repo):
    set_up(repo).ok("init", "--agent", "claude", "--offline")
    requests = COPILOT.run(repo, [COPILOT.read(repo.path / "src/pay.py")])
    assert (counts(requests, QUOTED), counts(requests, REFUNDS)) == ([1, 1], [0, 1])


def test_gemini_is_told_again_after_compaction(repo):
    wired(repo).write("long.txt", "a long line of words\n" * 1000)
    reading, filling = [GEMINI.read("src/pay.py")], [GEMINI.read("long.txt")]
    requests = GEMINI.run(repo, reading, filling, [], reading, prompts=("Go.", "Go on."))
    assert counts(requests, REFUNDS) == [0, 1, 1, 0, 1]
    assert counts(requests, QUOTED)[-1] == 1


@pytest.mark.parametrize("kind", ["general-purpose", "Explore"])
def test_a_claude_subagent_gets_the_rules_that_its_parent_has(repo, kind):
    reading = [CLAUDE.read(wired(repo).path / "src/pay.py")]
    delegating = [("Agent", {"subagent_type": kind, "description": "Look", "prompt": "Look at the payments."})]
    requests = CLAUDE.run(repo, reading, delegating, reading)
    assert counts(requests, REFUNDS) == [0, 1, 0, 1, 1]
    assert counts(requests, QUOTED)[3] == 1
