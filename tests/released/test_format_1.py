"""A repository that was set up by the first release, commit 5ae3d46, keeps working.

The files in format-1/ were made once, with that release, and are never regenerated: if a test here fails, so does a
user's upgrade. before.toml holds the user's own files. written.toml holds what `run`, with a scripted ranker and
reviewer behind the `command` provider, and then `init --agent all` made of them. outputs.toml holds what each command
answered there. Like a new clone, the repository has no cache in .git.

A later release may reword a summary's frame, so no test compares a summary's bytes with the stored ones.
"""

import json
import re
import tomllib
from pathlib import Path

import pytest
from support.setups import commit, needs_shell, script, snapshot


def stored(name):
    return tomllib.loads((Path(__file__).parent / "format-1" / name).read_text(encoding="utf-8"))


BEFORE, WRITTEN, CALLS = stored("before.toml"), stored("written.toml"), stored("outputs.toml")["calls"]
LOCKS = ("DECISIONS.summary.lock", "docs/adr.summary.lock")
COPIES = ("AGENTS.md", ".claude/rules/charter-hook.md")
# The ranker put D-1 last, and the settings pin it.
MODEL_ORDER = {
    "DECISIONS.md": ["D-7", "D-3", "D-9", "D-16", "D-5", "D-11", "D-12", "D-6", "D-4", "D-10"],
    "docs/adr": ["ADR-0001", "ADR-0004", "ADR-0003"],
}
RESTORED_CONDITION = "It holds for volunteers too."
NEW_ENTRY = (
    "\n## D-17 Ladders go out in pairs\n\n**Status:** Rejected\n\n**Decision:** Lend a ladder only to two people.\n"
)


@pytest.fixture
def released(repo):
    for name, text in (BEFORE | WRITTEN).items():
        if name.startswith(".git/hooks/"):
            script(repo, name, text)
        else:
            repo.write(name, text)
    repo.commit_all("Set up charter-hook")
    return repo


def listed_order(repo):
    def places(entries):
        return {int(found[1]): each["id"] for each in entries if (found := re.match(r"ranked (\d+) of", each["why"]))}

    charters = repo.ok("list", "--json").json["charters"]
    return {each["path"]: [name for _, name in sorted(places(each["entries"]).items())] for each in charters}


def lock_rows(text):
    rows = [json.loads(line) for line in text.splitlines() if line.startswith("{")]
    return {row["id"]: row for row in rows}


def key_paths(value, above=""):
    if isinstance(value, list):
        return {path for each in value for path in key_paths(each, above)}
    if isinstance(value, dict):
        return {path for key, each in value.items() for path in {above + key} | key_paths(each, f"{above}{key}.")}
    return set()


def test_list_gives_the_stored_order_and_marks(released):
    assert listed_order(released) == MODEL_ORDER
    entries = released.entries("DECISIONS.md")
    assert entries["D-3"]["review"]["narrowed_by"] == ["D-9"]
    assert entries["D-14"]["review"]["reversed_by"] == ["D-16"]
    assert entries["D-7"]["review"]["restore"] == ["Why"]


def test_the_settings_still_hold(released):
    entries = released.entries("DECISIONS.md")
    statuses = {name: entries[name]["status"] for name in ("D-2", "D-12", "D-13", "D-15")}
    assert statuses == {"D-2": "superseded", "D-12": "accepted", "D-13": "rejected", "D-15": "proposed"}
    assert (entries["D-1"]["shown"], entries["D-1"]["why"]) == ("quoted", "pinned")
    previews = released.ok("run", "--dry-run", "--json").json["charters"]
    assert {each["path"]: each["budget"] for each in previews} == {"DECISIONS.md": 1300, "docs/adr": 2000}
    assert entries["D-10"]["shown"] != "quoted"
    assert set(released.entries("docs/adr")) == {"ADR-0001", "ADR-0002", "ADR-0003", "ADR-0004"}


@pytest.mark.parametrize(("older", "newer"), [("D-2", "D-5"), ("D-3", "D-9"), ("D-14", "D-16")])
def test_show_follows_the_charters_links_and_the_reviewers_marks(released, older, newer):
    assert [each["id"] for each in released.ok("show", older, "--json").json["entries"]] == [older, newer]


def test_for_gives_declared_and_cited_rules_with_the_reviewers_marks(released):
    files = released.ok("for", "shelves/marks.py", "desk/lend.py", "--json").json["files"]
    shelves, desk = ({each["id"]: each for each in file["decisions"]} for file in files)
    assert shelves["D-10"]["reason"] == "declared"
    assert desk["D-3"]["reason"] == "cited"
    assert desk["D-9"]["amends"] == "D-3"


def test_one_keyless_run_upgrades_it_and_keeps_the_models_work(released):
    released.ok("run")

    released.ok("check", "--strict")
    assert listed_order(released) == MODEL_ORDER
    for name in LOCKS:
        assert {"ranker command:first-reader", "reviewer command:second-reader"} <= set(released.read(name).split("\n"))
    rows = lock_rows(released.read(LOCKS[0]))
    assert rows["D-3"]["narrowed_by"] == ["D-9"]
    assert rows["D-14"]["reversed_by"] == ["D-16"]
    assert rows["D-7"]["restore"] == ["Why"]
    assert len(released.read("DECISIONS.summary.md")) <= 1300
    for name in ("DECISIONS.summary.md", *COPIES):
        assert released.read(name).count(RESTORED_CONDITION) == 1


@needs_shell
@pytest.mark.parametrize(
    ("settings", "event", "tool", "arguments"),
    [
        (".claude/settings.json", "PostToolUse", "Read", {"file_path": "shelves/marks.py"}),
        (".codex/hooks.json", "PostToolUse", "Bash", {"command": "cat shelves/marks.py"}),
        (".gemini/settings.json", "AfterTool", "read_file", {"file_path": "shelves/marks.py"}),
    ],
)
def test_the_wired_commands_deliver_a_files_rule(released, settings, event, tool, arguments):
    command = json.loads(WRITTEN[settings])["hooks"][event][-1]["hooks"][0]["command"]
    payload = {"hook_event_name": event, "cwd": str(released.path), "tool_name": tool, "tool_input": arguments}

    result = released.call("sh", "-c", command, stdin=json.dumps(payload))

    assert "is never given to another tool" in result.json["hookSpecificOutput"]["additionalContext"]


@needs_shell
def test_the_git_hook_refreshes_a_commit(released):
    released.replace("DECISIONS.md", "stored and added up", "stored and refunded")
    released.git("add", "DECISIONS.md")

    result = commit(released)

    assert result.code == 0, result.text
    assert "The desk's own hook ran." in result.text
    for name in ("DECISIONS.summary.md", *COPIES):
        assert "stored and refunded" in released.committed(name)
    assert released.status() == ""
    released.ok("check", "DECISIONS.md")


@needs_shell
def test_init_again_wires_nothing_twice_and_then_changes_nothing(released):
    released.ok("init")

    released.ok("check", "--strict")
    for name in (*COPIES, "GEMINI.md", ".git/hooks/pre-commit", ".git/hooks/pre-merge-commit"):
        assert released.read(name).count("charter-hook:begin") == 1
    for name in (".claude/settings.json", ".codex/hooks.json", ".gemini/settings.json"):
        for groups in json.loads(released.read(name))["hooks"].values():
            assert sum("charter-hook" in hook["command"] for group in groups for hook in group["hooks"]) == 1
        assert "command -v" not in released.read(name)
        assert {"UserPromptSubmit", "BeforeAgent"} & json.loads(released.read(name))["hooks"].keys()
    assert released.exists(".cursor/hooks.json") and released.exists(".github/hooks/charter-hook.json")
    assert released.read(".claude/rules/charter-hook.md").startswith("---\napplyTo:")
    once = snapshot(released.path)
    released.ok("init")
    assert snapshot(released.path) == once


@needs_shell
@pytest.mark.parametrize("then", ["init", "init --undo"])
def test_the_command_of_0_2_0_is_pointed_out_and_replaced(released, then):
    released.ok("init")
    files = (".claude/settings.json", ".cursor/hooks.json")
    current = {name: released.read(name) for name in files}
    for name, text in current.items():
        released.write(name, re.sub(r"git -c 'alias.*' charter-hook", "charter-hook hook ; exit 0", text))
    told = released.tool("doctor").text
    assert all(f"{name} has an earlier release's hook command" in told for name in files)

    released.ok(*then.split())

    if then == "init":
        assert {name: released.read(name) for name in files} == current
        assert "earlier release" not in released.tool("doctor").text
    else:
        assert released.read(files[0]) == BEFORE[files[0]] and not released.exists(files[1])


@needs_shell
@pytest.mark.parametrize("first", [None, "run", "init"])
def test_undo_gives_back_the_users_files(released, first):
    if first:
        released.ok(first)

    released.ok("init", "--undo")

    assert {name: released.read(name) for name in BEFORE} == BEFORE
    left = {name for name in WRITTEN.keys() - BEFORE.keys() if released.exists(name)}
    assert left == {"DECISIONS.summary.md", "docs/adr.summary.md", *LOCKS}
    assert not released.exists(".cursor") and not released.exists(".github/hooks")


@pytest.mark.parametrize("call", CALLS, ids=lambda call: f"{call['command']}, {call['charter']}")
def test_exit_codes_and_json_keys_stay(released, call):
    released.ok("run")
    if call["charter"] == "stale":
        released.append("DECISIONS.md", NEW_ENTRY)
    elif call["charter"] == "missing":
        (released.path / "DECISIONS.md").unlink()

    result = released.tool(*call["command"].split(), "--json")

    assert result.code == call["code"], result.text
    assert key_paths(result.json) >= set(call["keys"])
