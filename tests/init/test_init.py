"""`init` from nothing to working, and what it does to the user's files."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from support.agent_events import REFUNDS, context, event, set_up
from support.outside import program, sealed
from support.repos import CHARTER, SUMMARY, entry, log, record
from support.setups import follow, init, needs_shell, path_without_the_tool, snapshot

SETTINGS, COPILOTS_HOOKS = ".claude/settings.json", ".github/hooks/charter-hook.json"
RUN_BY_CURSOR = (SETTINGS, ".cursor/hooks.json")
HOOK_FILES = (*RUN_BY_CURSOR, ".codex/hooks.json", ".gemini/settings.json", COPILOTS_HOOKS)
POWERSHELL = "pwsh -NoProfile -NonInteractive -Command"


@pytest.fixture
def logged(repo):
    return repo.start()


def test_a_dry_run_changes_nothing_and_foretells_the_real_one(repo):
    repo.write(CHARTER, log())
    before = snapshot(repo.path)
    foretold = init(repo, "all", options=["--dry-run", "--json"]).json
    assert snapshot(repo.path) == before
    assert foretold["changes"] == init(repo, "all", options=["--json"]).json["changes"] != []


@needs_shell
def test_the_printed_command_stages_all_of_it_and_a_second_init_changes_nothing(repo):
    repo.write("docs/rules.md", log())
    repo.write(".gitignore", "*.lock\n")
    repo.commit_all()
    follow(repo, repo.ok("init", "rules.md", "--agent", "all", cwd="docs"), cwd="docs")
    repo.git("commit", "-m", "Set up")
    before = snapshot(repo.path)
    again = init(repo, options=["--json"]).json
    assert (again["changes"], again["stage"], repo.status(), snapshot(repo.path)) == ([], None, "", before)
    assert "Rules from docs/rules.md" in repo.committed("AGENTS.md")
    assert repo.call("git", "grep", "-F", "-e", str(repo.path), "-e", sys.prefix).out == ""


@needs_shell
def test_the_printed_command_stages_new_settings_with_the_summary_that_they_shaped(repo):
    repo.write("DECISIONS.md", log())
    repo.write(".charter-hook.yaml", "statuses: {accepted: proposed}\n")
    follow(repo, init(repo, "codex"))
    repo.git("commit", "-m", "Set up")
    assert repo.status() == ""
    repo.ok("check")


def test_with_no_charter_it_says_how_to_start_one(repo):
    refused = repo.tool("init")
    assert (refused.code, os.listdir(repo.path)) == (2, [".git"])
    assert "charter-hook init --yes" in refused.err
    assert "Would create DECISIONS.md" in init(repo, "codex", options=["--yes", "--dry-run"]).out
    init(repo, "codex", options=["--yes"])
    assert "**D-1**" in repo.read("AGENTS.md")
    repo.ok("check")


@needs_shell
@pytest.mark.parametrize("answer", ["y", ""])
def test_on_a_terminal_it_asks(repo, answer):
    ours, theirs = os.openpty()
    os.write(ours, f"{answer}\n".encode())
    subprocess.run(["charter-hook", "init", "--agent", "none"], cwd=repo.path, stdin=theirs, stderr=theirs, timeout=60)
    assert b"Start one in DECISIONS.md?" in os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert repo.exists(SUMMARY) == bool(answer)


@pytest.mark.parametrize(
    "settings", ["", "budget: 5000", "statuses: {old: rejected}\n", "statuses:\n    old: rejected\n"]
)
def test_a_log_of_proposals_is_offered_a_setting(repo, settings):
    for number in (1, 2, 3):
        repo.write(f"adr/000{number}-part.md", record(number, status="Proposed"))
    repo.write(".charter-hook.yaml", settings)
    assert "statuses: {proposed: accepted}" in init(repo, "codex").err
    assert repo.read(".charter-hook.yaml") == settings
    init(repo, options=["--yes"])
    assert {each["status"] for each in repo.entries().values()} == {"accepted"}
    assert "## Decided" in repo.read("AGENTS.md")


def test_agents_are_found_by_their_files(logged):
    logged.write("GEMINI.md", "Be brief.\n")
    logged.write(".cursor/rules/style.mdc", "Be brief.\n")
    for _ in range(2):
        assert [agent["name"] for agent in init(logged, options=["--json"]).json["agents"]] == ["cursor", "gemini"]
    assert "Did you mean 'claude'?" in logged.tool("init", "--agent", "claud").err


TEXTS = [b"", b"\n", b"No end", b"a\n\n\n", b"a\r\nb\r\n", b"a\r\nb\nc", b"\xef\xbb\xbf", b"caf\xe9\n", b"```\nopen\n"]
TEXTS += [b"Old\rMac\r", b"a\r\nb\r"]
TEXTS += ["Año\r\n".encode("utf-16"), b"```\n<!-- charter-hook:begin -->\n```\n"]
JSONS = [b"", b"{}", b"{\n}\n", b'{"a":1.50}', b'{"hooks": {}}', b'{\r\n\t"hooks": {"SessionStart": [ ]}\r\n}']
JSONS += [b'\xef\xbb\xbf{\n    "hooks": {\n        "PostToolUse": [\n            {"hooks": []}\n        ]\n    }\n}\n']


@pytest.mark.parametrize(
    ("name", "content"),
    [("AGENTS.md", text) for text in TEXTS]
    + [(SETTINGS, text) for text in JSONS]
    + [
        (".cursor/hooks.json", text)
        for text in (b'{"version": 1}', b'{"version":1,"hooks":{"postToolUse":[{"command":"x"}]}}')
    ]
    + [(".gemini/settings.json", b'{\n  // "x", y\n  "url": "http://a" // last\n}\n')],
)
def test_undo_gives_back_every_byte(logged, name, content):
    logged.write(name, content)
    before = snapshot(logged.path)
    init(logged, "all")
    assert snapshot(logged.path)[name] != before[name]
    assert init(logged, options=["--json"]).json["changes"] == []
    logged.append(CHARTER, entry(4))
    logged.ok("run")
    logged.git("checkout", CHARTER, "*.summary.*")
    logged.ok("init", "--undo")
    assert snapshot(logged.path) == before


@pytest.mark.parametrize("theirs", ['{"hooks": {}}\n', "{}", None])
def test_undo_in_a_teammates_clone_removes_only_the_files_that_init_made(logged, theirs):
    if theirs:
        logged.write(SETTINGS, theirs)
        logged.write(".mcp.json", "{ }\n")
        logged.commit_all()
    before = snapshot(logged.path)
    init(logged, "claude", options=["--mcp", "--no-git-hook"])
    logged.commit_all()
    shutil.rmtree(logged.path / ".git/charter-hook")
    logged.ok("init", "--undo")
    assert snapshot(logged.path) == before


def test_undo_keeps_what_was_added_since(logged):
    init(logged, "claude", "codex")
    logged.write("AGENTS.md", f"Above.\n\n{logged.read('AGENTS.md')}\nBelow.\n")
    settings = json.loads(logged.read(SETTINGS))
    settings["hooks"]["SessionStart"].append(theirs := {"hooks": [{"type": "command", "command": "true"}]})
    logged.write(SETTINGS, json.dumps({**settings, "model": "x"}, indent=2))
    logged.ok("init", "--undo")
    assert logged.read("AGENTS.md") == "Above.\n\nBelow.\n"
    assert logged.read(SETTINGS) == json.dumps({"hooks": {"SessionStart": [theirs]}, "model": "x"}, indent=2)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (SETTINGS, '{\n"a": 1,}'),
        (SETTINGS, '{\n"hooks": []}'),
        ("AGENTS.md", "Mine.\n<!-- charter-hook:begin -->\nMine too.\n"),
        ("AGENTS.md", "Mine.\n<!-- charter-hook:end -->\n"),
    ],
)
def test_a_broken_file_is_an_error_before_anything_is_written_or_paid(repo, models, name, content):
    repo.write(CHARTER, log())
    repo.write(name, content)
    before = snapshot(repo.path)
    result = repo.tool("init", "--agent", "all")
    assert (result.code, snapshot(repo.path), models.calls) == (2, before, [])
    assert result.err.startswith(f"{name}:2: ")


@needs_shell
@pytest.mark.parametrize("target", ["../elsewhere", ".git/description"])
@pytest.mark.parametrize("name", ["AGENTS.md", ".codex"])
def test_a_link_out_of_the_work_tree_is_not_followed(logged, name, target):
    logged.write(target, "Private.\n")
    (logged.path / name).symlink_to(target)
    assert "leads outside the repository" in init(logged, "codex").err
    assert logged.read(target) == "Private.\n"


@needs_shell
def test_the_printed_command_leaves_unstaged_and_untracked_text_out(logged):
    logged.write("AGENTS.md", "Committed.\n")
    logged.commit_all()
    logged.append("AGENTS.md", "A draft.\n")
    logged.write(SETTINGS, '{"env": {"NOTE": "A draft."}}')
    logged.write("docs/keep", "")
    follow(logged, logged.ok("init", "--offline", cwd="docs"), cwd="docs")
    logged.git("commit", "-m", "Set up")
    assert "Rule number 1" in logged.committed("AGENTS.md")
    assert "charter-hook hook" in logged.committed(SETTINGS)
    for name in ("AGENTS.md", SETTINGS):
        assert "A draft." in logged.read(name)
        assert "A draft." not in logged.committed(name)


def test_check_finds_an_edited_copy_and_run_restores_it_with_a_backup(logged):
    init(logged, "codex")
    logged.replace("AGENTS.md", "within 2 seconds", "whenever")
    stale = logged.tool("check", "--json")
    assert (stale.code, stale.json["copies"]) == (1, ["AGENTS.md"])
    assert "Would update charter-hook's block in AGENTS.md" in logged.ok("run", "--dry-run").out
    assert "whenever" in logged.read(logged.ok("run").err.split("a copy is at ")[1].splitlines()[0].rstrip("."))
    logged.ok("check")


def test_a_charter_named_for_the_first_time_enters_the_copy(logged):
    init(logged, "codex")
    logged.write("rules.md", log())
    assert "had edits" not in logged.ok("run", "rules.md").err
    assert "Rules from rules.md" in logged.read("AGENTS.md")
    logged.ok("check")


def test_a_file_that_its_agent_would_cut_is_warned_of(logged):
    logged.write("AGENTS.md", "Words.\n" * 4650)
    assert "Codex reads only the first 32,768" in init(logged, "codex").err
    logged.append(CHARTER, entry(4))
    assert "Codex reads only the first 32,768" in logged.ok("run").err


@needs_shell
@pytest.mark.parametrize(
    ("shell", "line", "files"),
    [
        ("sh -c", "{command}", HOOK_FILES),
        ("fish --no-config -c", "{command}", HOOK_FILES),
        (POWERSHELL, "{command}", HOOK_FILES),
        ("cmd", "{command}", [".codex/hooks.json"]),
        ("sh -c", "{command} <<'END'\n{payload}\nEND", RUN_BY_CURSOR),
        (POWERSHELL, "@'\n{payload}\n'@ | & {command}", RUN_BY_CURSOR),
    ],
)
def test_the_wired_commands_answer_in_each_shell_and_succeed_without_the_tool(repo, tmp_path, shell, line, files):
    init(set_up(repo), "all")
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    without_the_tool = path_without_the_tool(tmp_path / "bin") | quiet
    for wired in {command for name in files for command in re.findall(r'"command": "(.*)"', repo.read(name))}:
        reading = {"tool_name": "Read", "tool_input": {"file_path": "src/pay.py"}, "session_id": wired}
        payload = json.dumps(event(repo, "PostToolUse", **reading))
        if shell == "cmd":  # not to be had here; a line without these signs it only splits into words
            assert not set(wired) & set('&|<>^%"()')
            assert REFUNDS in repo.call(*wired.split(), stdin=payload).out
            continue
        name, *options = shell.split()
        runner = shutil.which(name) if name == "sh" else str(program(name).resolve())
        command = sealed(runner, *options, line.format(command=wired, payload=payload))
        stdin = "" if "{payload}" in line else payload
        assert REFUNDS in context(repo.call(*command, stdin=stdin, env=os.environ | quiet).out, "PostToolUse")
        lacking = repo.call(*command, stdin=stdin, env=without_the_tool)
        assert (lacking.code, lacking.out) == (0, "")


@needs_shell
def test_the_command_that_git_runs_finds_another_work_tree_than_its_own(repo, tmp_path_factory):
    init(set_up(repo), "claude")
    repo.commit_all()
    repo.git("worktree", "add", "-q", "--detach", str(linked := tmp_path_factory.mktemp("linked")))
    repo.replace(CHARTER, "store credit", "vouchers")
    wired = re.search(r'"command": "(.*)"', repo.read(SETTINGS))[1]
    payload = json.dumps(event(repo, "PostToolUse", tool_name="Read", tool_input={"file_path": "src/pay.py"}))
    assert "vouchers" in repo.call("sh", "-c", wired, cwd=linked, stdin=payload).out


def test_init_with_a_path_takes_up_no_other_log(repo):
    for name in ("rules.md", CHARTER):
        repo.write(name, f"# Log\n\n{entry(1, f'Keep {name} short.')}")
    assert f"Passed over {CHARTER}: it was not named" in repo.ok("init", "rules.md", "--agent", "codex").err
    assert "Keep rules.md short" in repo.read("AGENTS.md") and CHARTER not in repo.read("AGENTS.md")
    repo.ok("check")


@pytest.mark.skipif(os.name == "nt", reason="no such name there")
def test_a_control_character_in_a_folders_name_is_never_imported(repo):
    repo.write("pay\x1b[31m/DECISIONS.md", f"# Log\n\n{entry(1, 'Keep it short.')}")
    init(repo, "gemini")
    assert "@./" not in repo.read("GEMINI.md") and "Keep it short." in repo.read("GEMINI.md")


def test_an_opencode_plugin_that_was_made_the_users_own_is_left_alone(logged):
    plugin = ".opencode/plugins/charter-hook.js"
    logged.write("CLAUDE.md", "Mine.\n")
    assert "OpenCode reads CLAUDE.md only" in init(logged, "opencode").err
    logged.write(plugin, theirs := logged.read(plugin).partition("\n")[2])
    init(logged)
    assert "Remove it by hand" in logged.ok("init", "--undo").err
    assert logged.read(plugin) == theirs
