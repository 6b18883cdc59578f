"""The real coding agents, each set up to talk only to `agent_server`, with an empty HOME and a dummy key."""

import json
import os
import shutil
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from support import agent_server
from support.outside import program, sealed

_GEMINI_SETTINGS = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "model": {"compressionThreshold": 0.004},  # about 4,000 tokens, so that one long file fills the history
    "security": {"auth": {"selectedType": "gemini-api-key"}},
}
_OPENCODE_SETTINGS = {
    "provider": {
        "stub": {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": "{url}/v1", "apiKey": "dummy"},
            "models": {"m": {"limit": {"context": 200_000, "output": 1000}}},
        }
    }
}
_CODEX_SETTINGS = """
model_provider = "stub"
check_for_update_on_startup = false
web_search = "disabled"
allow_login_shell = false
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"

[features]
plugins = false
apps = false
remote_plugin = false
daemon_auto_start = false
daemon_updates = false
in_app_updates = false
api_key_model_discovery = false

[model_providers.stub]
name = "stub"
base_url = "{url}/v1"
wire_api = "responses"
env_key = "STUB_KEY"
"""


@dataclass(frozen=True)
class Client:
    name: str
    options: str
    environment: dict
    settings: dict

    def read(self, file):
        return {
            "claude": ("Read", {"file_path": str(file)}),
            "codex": ("exec_command", {"cmd": f"cat {file}"}),
            "gemini": ("read_file", {"file_path": str(file)}),
            "copilot": ("view", {"path": str(file)}),
            "opencode": ("read", {"filePath": str(file)}),
        }[self.name]

    def shell(self, command):
        return {
            "claude": ("Bash", {"command": command}),
            "codex": ("exec_command", {"cmd": command}),
            "gemini": ("run_shell_command", {"command": command}),
            "copilot": ("bash", {"command": command, "description": "Run it"}),
            "opencode": ("bash", {"command": command, "description": "Run it"}),
        }[self.name]

    def create(self, file):
        return {
            "claude": ("Write", {"file_path": str(file), "content": "x = 1\n"}),
            "codex": ("apply_patch", f"*** Begin Patch\n*** Add File: {file}\n+x = 1\n*** End Patch"),
            "gemini": ("write_file", {"file_path": str(file), "content": "x = 1\n"}),
            "copilot": ("create", {"path": str(file), "file_text": "x = 1\n"}),
            "opencode": ("write", {"filePath": str(file), "content": "x = 1\n"}),
        }[self.name]

    def run(self, repo, *turns, prompts=("Begin.",), installed=True):
        """All the text of each request that the agent makes. Each prompt after the first continues the session."""
        command = [str(program(self.name)), *self.options.split()]
        scratch = repo.path.parent
        for folder in ("home", "tmp", "bin"):
            (scratch / folder).mkdir(exist_ok=True)
        (scratch / "bin/node").symlink_to(program("node"))
        if installed:
            (scratch / "bin/charter-hook").symlink_to(Path(sysconfig.get_path("scripts"), "charter-hook"))
        path = os.pathsep.join([str(scratch / "bin"), str(Path(shutil.which("git")).parent), os.defpath])
        resuming = ["--resume", "latest"] if self.name == "gemini" else ["--continue"]
        plan = {
            "agent": self.name,
            "turns": [turn if isinstance(turn, dict) else {"calls": turn} for turn in turns],
            "environment": {"PATH": path, "HOME": f"{scratch}/home", "TMPDIR": f"{scratch}/tmp", **self.environment},
            "settings": self.settings,
            "runs": [(command + resuming * bool(number), prompt) for number, prompt in enumerate(prompts)],
        }
        result = repo.call(*sealed(sys.executable, agent_server.__file__), stdin=json.dumps(plan))
        assert result.code == 0, result.text
        for run in result.json["runs"]:
            assert run["code"] == 0, run["output"]
        return ["\n".join(_strings(request)) for request in result.json["requests"]]


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)


CLAUDE = Client(
    "claude",
    "-p --permission-mode acceptEdits",
    {
        "ANTHROPIC_BASE_URL": "{url}",
        "ANTHROPIC_API_KEY": "dummy",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1",  # so that a subagent's turns come in the script's order
        "DISABLE_AUTOUPDATER": "1",
        "DISABLE_TELEMETRY": "1",
    },
    {},
)
CODEX = Client(
    "codex",
    # The last two flags stand in for the dialogs in which a user trusts the folder and its hooks.
    "exec -s workspace-write --trust --dangerously-bypass-hook-trust -",
    {"STUB_KEY": "dummy"},
    {".codex/config.toml": _CODEX_SETTINGS},
)
GEMINI = Client(
    "gemini",
    "-m gemini-2.5-flash --approval-mode auto_edit --allowed-tools run_shell_command",
    {"GOOGLE_GEMINI_BASE_URL": "{url}", "GEMINI_API_KEY": "dummy", "GEMINI_CLI_TRUST_WORKSPACE": "true"},
    {".gemini/settings.json": json.dumps(_GEMINI_SETTINGS)},
)
COPILOT = Client(
    "copilot",
    "--allow-all-tools --no-auto-update",
    {
        "COPILOT_OFFLINE": "true",
        "COPILOT_PROVIDER_BASE_URL": "{url}/v1",
        "COPILOT_MODEL": "stub",
        "COPILOT_ALLOW_ALL": "true",  # stands in for the dialog in which a user trusts the folder
    },
    {},
)
OPENCODE = Client(
    "opencode",
    "run -m stub/m",
    {
        **{
            f"OPENCODE_DISABLE_{part}": "1"
            for part in ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
        },
        "npm_config_offline": "true",  # it would wait a minute for the package of its plugins' types
    },
    {".config/opencode/opencode.json": json.dumps(_OPENCODE_SETTINGS)},
)
