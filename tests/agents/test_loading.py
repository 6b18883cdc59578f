"""Each agent loads the summary once, however the instruction files lead to one another."""

import pytest
from support.agent_clients import CLAUDE, CODEX, GEMINI
from support.repos import SUMMARY, Repo
from support.setups import init, needs_shell

pytestmark = needs_shell
RULE, CLAUDES_RULE = "answers within 2 seconds", ".claude/rules/charter-hook.md"
MINE = {"AGENTS.md": "Mine.\n"}
LAYOUTS = {
    "nothing": {},
    "separate": {**MINE, "CLAUDE.md": "See `@AGENTS.md`.\n", "GEMINI.md": "Mine.\n"},
    "imports": {**MINE, "CLAUDE.md": "@AGENTS.md\n", "GEMINI.md": "@./AGENTS.md\n"},
    "links": {**MINE, "CLAUDE.md": "->AGENTS.md", "GEMINI.md": "->AGENTS.md"},
    "links back": {"CLAUDE.md": "Mine.\n", "AGENTS.md": "->CLAUDE.md"},
    "gemini is claude": {"CLAUDE.md": "Mine.\n", "GEMINI.md": "->CLAUDE.md"},
    "personal": {**MINE, "CLAUDE.local.md": "Mine.\n", "AGENTS.override.md": "Mine.\n"},
    "setting": {**MINE, ".gemini/settings.json": '{"context": {"fileName": ["AGENTS.md", "GEMINI.md"]}}'},
    "own import": {"CLAUDE.md": f"@{SUMMARY}\n"},
}


def lay_out(repo, name):
    repo.start()
    for path, text in LAYOUTS[name].items():
        if text.startswith("->"):
            (repo.path / path).symlink_to(text[2:])
        else:
            repo.write(path, text)


def holders(repo):
    files = (file for file in repo.path.rglob("*.md*") if not file.is_symlink())
    return {file.relative_to(repo.path).as_posix() for file in files if "charter-hook:begin" in file.read_text()}


@pytest.mark.parametrize(
    ("layout", "agents", "expected"),
    [
        ("nothing", ["claude"], {CLAUDES_RULE}),
        ("nothing", ["all"], {"AGENTS.md", "GEMINI.md"}),
        ("separate", ["all"], {"AGENTS.md", "GEMINI.md", CLAUDES_RULE}),
        ("separate", ["cursor", "copilot", "antigravity"], {"AGENTS.md"}),
        ("imports", ["codex", "gemini"], {"AGENTS.md"}),
        ("imports", ["copilot"], {".github/copilot-instructions.md"}),
        ("links", ["cursor", "antigravity"], {".cursor/rules/charter-hook.mdc", ".agents/rules/charter-hook.md"}),
        ("links back", ["claude", "codex"], {"CLAUDE.md"}),
        ("setting", ["codex", "gemini"], {"AGENTS.md"}),
    ],
)
def test_blocks_go_where_no_agent_meets_two(repo, layout, agents, expected):
    lay_out(repo, layout)
    assert "more than once" not in init(repo, *agents).err
    assert holders(repo) == expected
    assert all((repo.path / path).is_symlink() == text.startswith("->") for path, text in LAYOUTS[layout].items())


def test_wiring_or_unwiring_one_agent_moves_the_others_copy(repo):
    lay_out(repo, "nothing")
    init(repo, "claude")
    init(repo, "cursor")
    assert holders(repo) == {"AGENTS.md"}
    init(repo, "cursor", options=["--undo"])
    assert holders(repo) == {CLAUDES_RULE}
    assert repo.exists(".git/hooks/pre-commit")


def test_a_first_claude_file_that_hides_the_copy_is_noticed_and_init_mends_it(repo):
    lay_out(repo, "nothing")
    init(repo, "claude", "codex")
    repo.write("CLAUDE.md", "Mine.\n")
    assert all("no longer reaches Claude Code" in repo.ok(command).err for command in ("run", "check"))
    init(repo)
    assert (holders(repo), repo.ok("check").err) == ({"AGENTS.md", CLAUDES_RULE}, "")


@pytest.mark.parametrize("layout", ["links", "links back"])
def test_a_link_that_is_checked_out_as_a_file_is_followed_and_never_written(repo, tmp_path, layout):
    lay_out(repo, layout)
    repo.write("shared/keep", "")
    (repo.path / ".codex").symlink_to("shared")
    repo.commit_all()
    repo.git("clone", "-q", "-c", "core.symlinks=false", ".", str(tmp_path / "plain"))
    plain = Repo(tmp_path / "plain")
    for clone in (repo, plain):
        init(clone, "claude", "codex", "gemini")
        clone.git("add", "-A")
    assert plain.git("write-tree") == repo.git("write-tree")
    assert plain.ok("check").err == ""


def test_a_double_that_no_layout_avoids_is_reported(repo):
    lay_out(repo, "links")
    assert "Copilot reaches AGENTS.md by more than one" in init(repo, "codex", "copilot").err


def test_personal_files_stay_out_of_the_printed_command(repo):
    lay_out(repo, "personal")
    line = init(repo, "claude", "codex", options=["--json"]).json["stage"]
    assert holders(repo) == {"AGENTS.md", "AGENTS.override.md", "CLAUDE.local.md"}
    assert "override" not in line
    assert "local" not in line


REAL = [(CLAUDE, layout, where) for layout in LAYOUTS if layout != "setting" for where in (".", "src")]
REAL += [(CODEX, "personal", "src"), (CODEX, "links back", ".")]
REAL += [(GEMINI, "separate", "src"), (GEMINI, "imports", "."), (GEMINI, "setting", ".")]


@pytest.mark.parametrize(("client", "layout", "where"), REAL, ids=lambda each: getattr(each, "name", None))
def test_the_real_client_gets_the_summary_once_without_the_tool(repo, client, layout, where):
    lay_out(repo, layout)
    init(repo, "claude", "codex", "gemini")
    repo.write("src/app.py", "")
    assert client.run(Repo(repo.path / where), installed=False)[-1].count(RULE) == 1
