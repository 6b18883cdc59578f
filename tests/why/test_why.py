"""`why` names the rule and the line behind a reading, and its correction works as pasted."""

import pytest
from support.repos import CHARTER, entry, log, record

SETTINGS = ".charter-hook.yaml"
NEWER = "## D-4 A newer rule\n\n- Supersedes: D-1\n\n**Decision:** Service 1 has no queue.\n"


def why(repo, *words, cwd="."):
    [account] = repo.ok("why", *words, "--json", cwd=cwd).json["decisions"]
    return account


def test_status_and_link_come_with_the_line_that_gave_them_on_both_sides(repo):
    repo.start(log() + NEWER)
    for id_, aspects in (("D-1", {"status", "link"}), ("D-4", {"link"})):
        reasons = why(repo, id_)["reasons"]
        assert {r["aspect"] for r in reasons if (r["line"], r["text"]) == (23, "- Supersedes: D-1")} == aspects
    assert "never get its rule" in repo.ok("why", "D-1").out


def test_line_in_an_entry_says_whether_a_quote_holds_it(repo):
    repo.start()
    assert "which a quote holds" in repo.ok("why", f"{CHARTER}:5").out
    assert "which no quote holds" in repo.ok("why", f"{CHARTER}:7:").out
    assert [(f["label"], f["quoted"]) for f in why(repo, "D-1")["fields"]] == [("Decision", "whole"), ("Why", "none")]


def test_line_in_no_entry_is_placed_among_them_from_any_folder(repo):
    repo.start(name="docs/DECISIONS.md")
    for typed in ("DECISIONS.md:1", "docs/DECISIONS.md:1"):
        account = why(repo, typed, cwd="docs")
        assert (account["id"], account["after"], account["before"]) == (None, None, "D-1")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("log.csv", 'ID,Title,Decision\nD-1,Logs,"Logs are JSON.\nAll of them.\nAlways."\nD-2,Keys,Keys rotate.\n'),
        (
            "log.yaml",
            "- id: D-1\n  decision: |\n    Logs are JSON.\n    Always.\n- id: D-2\n  decision: Keys rotate.\n",
        ),
    ],
)
def test_value_of_several_lines_belongs_to_its_entry_to_the_end(repo, name, content):
    repo.write(name, content)
    out = repo.ok("why", f"{name}:4", "--charter", name).out
    assert out.startswith("=== D-1")
    assert "which a quote holds" in out


def test_record_is_found_by_its_line_or_by_a_loose_id(repo):
    for number in (1, 2):
        repo.write(f"docs/adr/000{number}-part.md", record(number))
    assert why(repo, "docs/adr/0002-part.md:5")["id"] == why(repo, "ADR-2", "--charter", "docs/adr")["id"] == "0002"


def test_routes_are_named_or_their_lack_is(repo):
    repo.start(log(80))
    left_out = next(id_ for id_, each in repo.entries().items() if not each["shown"])
    assert "Nothing but its title" in repo.ok("why", left_out).out
    repo.write("pay.py", f"# As {left_out} says.\n")
    repo.write(SETTINGS, f"charters:\n  - path: {CHARTER}\n    governs: {{{left_out}: [tax/**]}}\n")
    repo.commit_all()
    routes = {route["route"]: route["paths"] for route in why(repo, left_out)["routes"]}
    assert routes == {"titles": [], "declared": ["tax/**"], "cited": ["pay.py"], "words": []}
    assert "Nothing but" not in repo.ok("why", left_out).out


def test_a_shared_id_is_cited_only_by_the_files_that_get_this_entry(repo):
    for folder in ("pay", "ship"):
        repo.write(f"{folder}/DECISIONS.md", f"# Decisions\n\n## D-1 Rule for {folder}\n\nKeep {folder} apart.\n")
        repo.write(f"{folder}/main.py", "# See D-1.\n")
    repo.commit_all()
    routes = why(repo, "D-1", "--charter", "pay/DECISIONS.md")["routes"]
    assert [route["paths"] for route in routes if route["route"] == "cited"] == [["pay/main.py"]]


def test_rank_is_credited_to_a_model_only_where_one_gave_it(repo, models):
    repo.start()
    repo.append(CHARTER, entry(4))
    assert why(repo, "D-1")["ranked_by"].startswith("anthropic")
    assert why(repo, "D-4")["ranked_by"] == "offline"


def test_corrections_work_as_pasted_and_lose_no_other_charter(repo):
    repo.write("shop: old/DECISIONS.md", log())
    repo.start()
    repo.write(SETTINGS, why(repo, "D-1", "--charter", CHARTER)["to_correct"] + "\n")
    repo.append(SETTINGS, why(repo, "D-2", "--charter", "shop: old")["to_correct"] + "\n")
    repo.append(SETTINGS, why(repo, "D-3", "--charter", "shop: old")["to_correct"] + "\n")
    charters = repo.ok("list", "--json").json["charters"]
    dead = [[each["id"] for each in charter["entries"] if each["status"] == "superseded"] for charter in charters]
    assert dead == [["D-1"], ["D-2", "D-3"]]
    assert f"{SETTINGS}:5 | D-1: {{status: superseded}}" in repo.ok("why", "D-1", "--charter", CHARTER).out


def test_ignored_entry_points_to_its_correction(repo):
    repo.start().write(SETTINGS, f"charters:\n  - path: {CHARTER}\n    corrections: {{D-2: {{ignore: true}}}}\n")
    out = repo.ok("why", f"{CHARTER}:11").out
    assert "D-2: ignored" in out
    assert f"{SETTINGS}:3" in out


@pytest.mark.parametrize(
    ("word", "said"), [("D-22", "Did you mean 'D-2'"), (f"{CHARTER}:99", "no line 99"), ("a.py:1", "no part of")]
)
def test_wrong_subject_is_an_error_and_the_rest_is_still_answered(repo, word, said):
    result = repo.start().tool("why", word, "D-1")
    assert result.code == 2
    assert said in result.err
    assert "=== D-1" in result.out


def test_an_entry_that_the_summary_only_names_is_not_called_quoted(repo):
    repo.start(
        "".join(
            entry(number, "Every order is queued for a worker. " * (30 if number % 2 else 3)) for number in range(1, 40)
        )
    )
    shown = {each["shown"]: id_ for id_, each in repo.entries().items()}
    assert "quoted whole in" in repo.ok("why", shown["quoted"]).out
    assert "only named in" in repo.ok("why", shown["listed"]).out


def test_a_quoted_rule_that_the_blocks_budget_cut_is_not_said_to_reach_agents(repo):
    repo.write(CHARTER, log(12))
    repo.write(".charter-hook.yaml", "block_budget: 1000\n")
    repo.ok("init", "--offline", "--agent", "codex")
    accounts = repo.ok("why", *(f"D-{number}" for number in range(1, 13)), "--json").json["decisions"]
    sure = {each["id"]: each["routes"][0]["sure"] for each in accounts}
    assert sure == {id_: f"**{id_}**" in repo.read("AGENTS.md") for id_ in sure} and len(set(sure.values())) == 2
    assert "left out of the block in AGENTS.md" in repo.ok("why", min(sure, key=sure.get)).out


def test_every_file_that_gets_the_rule_as_cited_is_a_route(repo):
    files = {"ci.yml": "# Follows D-4.\n", "guide.md": "See D-4.\n", "old.py": "# See D-1.\n", "other.py": "# D-2\n"}
    for name, text in files.items():
        repo.write(name, text)
    repo.start(log() + NEWER)
    cited = [route["paths"] for route in why(repo, "D-4")["routes"] if route["route"] == "cited"]
    assert cited == [["ci.yml", "guide.md"], ["old.py"]]
