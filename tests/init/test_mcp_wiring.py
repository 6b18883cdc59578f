import json
import tomllib

import pytest

from charter_hook.agents.known import known_agents
from charter_hook.init.mcp import CONFIGS

OURS = {"command": "charter-hook", "args": ["mcp"]}
CLAUDE, CODEX, GEMINI = ".mcp.json", ".codex/config.toml", ".gemini/settings.json"
AGENT = {CLAUDE: "claude", CODEX: "codex", GEMINI: "gemini"}


@pytest.fixture
def project(repo):
    return repo.start()


def init(repo, *words):
    return repo.ok("init", "--offline", "--no-git-hook", *words)


def servers(repo, path):
    text = repo.read(path).lstrip("\ufeff").replace("// mine", "")
    return tomllib.loads(text)["mcp_servers"] if path == CODEX else json.loads(text)["mcpServers"]


def test_every_agent_gets_the_server_once_and_undo_leaves_no_trace(project):
    assert {name for _, readers in CONFIGS for name in readers} >= known_agents().keys() - {"other"}
    result = init(project, "--agent", "all", "--mcp", "--json")
    assert "unstaged" not in result.err
    paths = [change["path"] for change in result.json["changes"]]
    assert len(paths) == len(set(paths))
    for path in (*AGENT, ".cursor/mcp.json", ".agents/mcp_config.json"):
        assert servers(project, path) == {"charter-hook": OURS} and path in result.json["stage"]
    assert "hooks" in json.loads(project.read(GEMINI))
    assert init(project, "--mcp", "--json").json["changes"] == init(project, "--json").json["changes"] == []
    init(project, "--undo")
    assert project.status() == ""


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (CLAUDE, ""),
        (CLAUDE, "{}"),
        (CLAUDE, '{"mcpServers": {}}\n'),
        (CLAUDE, '{"mcpServers":{"db":{"command":"é"}}}'),
        (CLAUDE, '\ufeff{\r\n\t"mcpServers": {\r\n\t\t"db": {"command": "x"}\r\n\t}\r\n}\r\n'),
        (GEMINI, '{\n  "theme": "dark" // mine\n}\n'),
        (GEMINI, '{"hooks": {}, "mcpServers": {}}'),
        (CODEX, ""),
        (CODEX, 'model = "m"  # mine'),
        (CODEX, '\ufeffmodel = "m"\r\n\r\n[mcp_servers.db]\r\ncommand = "x"\r\n\r\n'),
    ],
)
def test_the_users_config_comes_back_byte_for_byte(project, path, text):
    project.write(path, text)
    init(project, "--agent", AGENT[path], "--mcp")
    assert servers(project, path)["charter-hook"] == OURS
    rest = iter(project.read(path))
    assert all(character in rest for character in text)  # text was only added
    init(project, "--undo")
    assert project.read(path) == text


@pytest.mark.parametrize("first", ["", 'model = "m"', 'model = "m"\n'])
def test_undo_keeps_a_server_that_was_added_after_ours(project, first):
    project.write(CODEX, first)
    init(project, "--agent", "codex", "--mcp")
    project.append(CODEX, '[mcp_servers.db]\ncommand = "x"\n')
    init(project, "--undo")
    assert tomllib.loads(project.read(CODEX)) == tomllib.loads(first) | {"mcp_servers": {"db": {"command": "x"}}}


@pytest.mark.parametrize("path", [CLAUDE, CODEX])
def test_an_entry_that_the_user_changed_is_left_alone(project, path):
    init(project, "--agent", AGENT[path], "--mcp")
    project.replace(path, '["mcp"]', '["mcp", "api"]')
    changed = project.read(path)
    init(project, "--mcp")
    assert "Remove it by hand" in init(project, "--undo").err
    assert project.read(path) == changed


def test_undo_can_take_one_agent_or_only_the_server(project):
    init(project, "--agent", "claude,codex,gemini")
    project.commit_all()
    assert not project.exists(CLAUDE)
    init(project, "--mcp", "--dry-run")
    assert project.status() == ""
    init(project, "--mcp")
    init(project, "--undo", "--mcp")
    assert project.status() == ""
    init(project, "--mcp")
    init(project, "--undo", "--agent", "codex")
    assert (project.exists(CODEX), project.exists(CLAUDE)) == (False, True)


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [
        (CLAUDE, "{,}", "not valid JSON"),
        (CLAUDE, '{"mcpServers": []}', "must be an object"),
        (CODEX, "model =", "not valid TOML"),
        (CODEX, "mcp_servers = {}", "inline"),
    ],
)
def test_a_config_that_cannot_be_edited_stops_init_before_it_writes(project, path, text, cause):
    project.write(path, text)
    project.commit_all()
    result = project.tool("init", "--agent", AGENT[path], "--mcp")
    assert result.code == 2 and cause in result.err and path in result.err
    assert "Nothing to undo" in init(project, "--undo").out
    assert project.status() == ""


def test_mcp_with_no_agent_says_so(project):
    assert "found no agent" in init(project, "--agent", "none", "--mcp").err
