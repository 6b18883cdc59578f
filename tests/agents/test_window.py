"""The block keeps to one budget and lies where no agent cuts it; the hook makes up for what an agent did not load."""

import time

import pytest
from support.agent_clients import CODEX
from support.agent_events import QUOTED, ask, read, set_up, start
from support.repos import SUMMARY, entry, log
from support.setups import init, snapshot

from charter_hook.agents.marked_block import find_block
from charter_hook.agents.what_loads import agent_states
from charter_hook.repo.workspace import Workspace
from charter_hook.summary.frame import items_in

CODEX_LOG = {"transcript_path": "/sessions/rollout-1.jsonl"}
GUIDE = "# Guide\n" + "\nBuild it, then test it.\n" * 1200


def rules(name, count):
    text = "The {} part {} keeps its records for a month, and deletes them in the job that follows.\n\n- Except drafts."
    return "".join(entry(number, text.format(name, number)) for number in range(1, count + 1))


def body(repo, path="AGENTS.md"):
    return find_block(repo.read(path).encode(), path).body


@pytest.mark.parametrize("settings", ["", "budget: 30000"])
def test_a_lone_charter_is_copied_whole(repo, settings):
    repo.write(".charter-hook.yaml", settings)
    repo.write("pay/DECISIONS.md", rules("pay", 120))
    init(repo, "codex")
    assert body(repo) == repo.read("pay/DECISIONS.summary.md").partition("\n")[2].strip()


def test_charters_share_one_budget_by_their_live_decisions_in_whole_entries(repo):
    for name, count in (("large", 120), ("middle", 60), ("small", 30)):
        repo.write(f"charters/{name}.md", rules(name, count))
    repo.write(".charter-hook.yaml", "block_budget: 6000")
    init(repo, "codex", "gemini")
    block = body(repo)
    assert 5500 < len(block) <= 6000
    assert block.count("The large") > block.count("The middle") > block.count("The small") > 0
    summaries = [repo.read(f"charters/{name}.summary.md") for name in ("large", "middle", "small")]
    assert set(items_in(block)) < {item for summary in summaries for item in items_in(summary)}
    assert all(items_in(summary)[0] in block for summary in summaries)
    assert "show ID --charter PATH" in block
    assert [line for line in body(repo, "GEMINI.md").split() if "@" in line] == ["@./charters/large.summary.md"]
    repo.commit_all()
    repo.write("charters/small.md", rules("small", 200))
    repo.git("commit", "-am", "Grow")
    assert body(repo).count("The small") > body(repo).count("The large")
    assert (repo.status(), repo.ok("check").err) == ("", "")


def test_what_the_budget_cut_is_titled_and_can_be_looked_up(repo):
    repo.write(".charter-hook.yaml", "block_budget: 800")
    init(repo.start(log(12) + entry(13, "Parcels of glass travel upright.")), "codex")
    told = start(repo, **CODEX_LOG)
    for number in range(1, 14):
        assert (f"**D-{number}**" in body(repo)) != (f"- D-{number}:" in told)
    cut = next(number for number in range(1, 14) if f"**D-{number}**" not in body(repo))
    assert f"**D-{cut}**" in ask(repo, f"Apply D-{cut} to the queue", **CODEX_LOG)


def test_a_crowded_root_sends_a_log_to_its_packages_guide_and_run_keeps_it_fresh(repo):
    repo.write("pay/AGENTS.md", "Mine.\n")
    for name in ("pay", "maps"):
        repo.write(f"{name}/DECISIONS.md", rules(name, 40))
    repo.start(rules("root", 40))
    before = snapshot(repo.path)
    init(repo, "codex")
    assert [f"The {name}" in body(repo) for name in ("root", "maps", "pay")] == [True, True, False]
    assert "The pay" in body(repo, "pay/AGENTS.md")
    assert init(repo, options=["--json"]).json["changes"] == []
    assert "The pay" not in start(repo, cwd=str(repo.path / "pay"), **CODEX_LOG)
    repo.write("pay/DECISIONS.md", rules("card", 40))
    assert "pay/AGENTS.md" in repo.tool("check", "--json").json["copies"]
    repo.ok("run")
    assert "The pay" not in repo.read("pay/AGENTS.md")
    repo.git("checkout", "pay/DECISIONS*")
    repo.ok("init", "--undo")
    assert snapshot(repo.path) == before


@pytest.mark.parametrize("route", ["hook", "package"])
def test_a_packages_top_rules_come_once_with_its_first_file(repo, route):
    repo.write("pay/DECISIONS.md", rules("pay", 3))
    repo.write(".charter-hook.yaml", f"loads_from: {route}")
    init(repo.start(), "codex")
    assert "The pay" not in body(repo) and "pay/DECISIONS.md" in body(repo)
    assert repo.exists("pay/AGENTS.md") == (route == "package")
    assert "The pay" not in start(repo) + read(repo, "other.py")
    assert read(repo, "pay/card.py").count("The pay") == 3
    assert read(repo, "pay/bank.py") == ""


@pytest.mark.parametrize("opening", ["", "\ufeff", "---\na: b\n---\n", "---\na: b\n---\n\n", "\n\n"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_in_a_long_guide_the_block_comes_first_and_undo_restores_it(repo, opening, ending):
    repo.start().write("AGENTS.md", theirs := (opening + GUIDE).replace("\n", ending))
    init(repo, "codex")
    assert repo.read("AGENTS.md").startswith(opening.strip().replace("\n", ending))
    assert repo.read("AGENTS.md").index("charter-hook:end") < 2000
    repo.ok("init", "--undo")
    assert repo.read("AGENTS.md") == theirs


def test_init_moves_up_a_block_that_lies_past_the_cut(repo):
    init(set_up(repo), "codex")
    repo.write("AGENTS.md", f"{GUIDE * 2}\n{repo.read('AGENTS.md')}")
    assert QUOTED in start(repo, **CODEX_LOG)
    init(repo)
    assert QUOTED not in start(repo, **CODEX_LOG)


def test_antigravity_gets_its_rule_file_where_it_cuts_the_guide(repo):
    repo.start().write("AGENTS.md", GUIDE)
    init(repo, "antigravity")
    assert (repo.read("AGENTS.md"), repo.exists(".agents/rules/charter-hook.md")) == (GUIDE, True)
    assert "Antigravity reads only the first 24,000" in init(repo, "codex").err


def test_nested_guides_count_against_codexs_limit(repo):
    for path in ("a/AGENTS.md", "a/b/AGENTS.md", "c/AGENTS.md"):
        repo.write(path, "Words.\n" * 2330)
    assert "AGENTS.md and a/AGENTS.md, a/b/AGENTS.md have" in init(repo.start(), "codex").err


def test_an_overwritten_guide_is_reported_and_made_up_for_only_to_its_readers(repo, monkeypatch):
    set_up(repo).write("CLAUDE.md", "Mine.\n")
    init(repo, "claude", "codex")
    assert QUOTED not in start(repo, **CODEX_LOG)
    repo.write("AGENTS.md", "Theirs.\n")
    assert all("no longer reaches Codex" in repo.ok(command).err for command in ("run", "check"))
    assert QUOTED in read(repo, session_id="unseen start", **CODEX_LOG)
    assert QUOTED in start(repo, **CODEX_LOG)
    assert QUOTED not in read(repo, **CODEX_LOG)
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(repo.path))
    assert QUOTED not in start(repo) + read(repo)


def test_the_real_codex_gets_the_top_rules_once_when_only_its_guide_is_lost(repo):
    set_up(repo).write("CLAUDE.md", "Mine.\n")
    init(repo, "claude", "codex")
    repo.write("AGENTS.md", "Theirs.\n")
    assert CODEX.run(repo)[-1].count(QUOTED) == 1
    assert [state.name for state in agent_states(Workspace(start=repo.path)) if state.last_answered] == ["codex"]


def test_overwritten_hook_settings_are_reported(repo):
    init(repo.start(), "claude")
    repo.write(".claude/settings.json", "{}")
    assert all("Claude Code gets only the summary" in repo.ok(command).err for command in ("run", "check"))


def test_with_no_hook_init_says_so_and_a_lost_block_is_still_noticed(repo):
    assert "--agent" in init(repo.start(), "other").err
    repo.commit_all()
    repo.write("AGENTS.md", "Theirs.\n")
    assert "AGENTS.md has lost charter-hook's block" in repo.ok("check").err
    repo.git("checkout", "AGENTS.md")
    repo.ok("init", "--undo")
    assert repo.ok("check").err == ""


def test_each_agents_state_says_what_loads_and_when_its_hook_answered(repo):
    init(repo.start(), "codex", "gemini")
    start(repo, **CODEX_LOG)
    (repo.path / ".gemini/settings.json").unlink()
    codex, gemini = agent_states(Workspace(start=repo.path))
    assert (codex.loads, codex.has_hook, codex.problems) == (
        {"AGENTS.md": len(repo.read("AGENTS.md").encode())},
        True,
        [],
    )
    assert abs(codex.last_answered - time.time()) < 60
    assert (list(gemini.loads), gemini.has_hook, gemini.last_answered) == (["GEMINI.md", SUMMARY], False, None)
    assert [remedy for _, remedy in gemini.problems] == ["Run:\n  charter-hook init"]
