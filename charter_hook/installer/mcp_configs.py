"""Where each agent lists its MCP servers, and our entry there. The rest of the file keeps its bytes."""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Mapping
from typing import Any, NamedTuple

from charter_hook.agents.json_edit import JsonMembers
from charter_hook.agents.marked_block import BOM, line_ending
from charter_hook.errors import CharterError

NAME = "charter-hook"
# Clients start this with no shell, so it means the same on Windows.
_USUAL = {"command": NAME, "args": ["mcp"]}
_CORRECT_IT = "Correct it, then run `charter-hook init --mcp` again."


class JsonConfig(NamedTuple):
    path: str
    key: str = "mcpServers"
    entry: Mapping[str, object] = _USUAL
    comments: bool = False
    blank: str = "{}\n"  # a new file, before our entry

    def with_server(self, text: str) -> str:
        """An entry that the user has adjusted stays as it is."""
        text += "" if text.lstrip(BOM).strip() else self.blank
        config = JsonMembers(text, self.path, comments=self.comments)
        if not config.has(self.key, NAME):
            config.put(self.key, NAME, self.entry)
        return config.text

    def without_server(self, text: str) -> str:
        config = JsonMembers(text, self.path, comments=self.comments)
        if not config.has(self.key, NAME) or config.value[self.key][NAME] != self.entry:
            return text
        config.drop(self.key, NAME)
        return "" if "".join(config.text.lstrip(BOM).split()) == "".join(self.blank.split()) else config.text

    def lists_server(self, text: str) -> bool:
        return JsonMembers(text, self.path, comments=self.comments).has(self.key, NAME)


class TomlConfig(NamedTuple):
    path: str
    key: str = "mcp_servers"

    @property
    def _lines(self) -> list[str]:
        return [f"[{self.key}.{NAME}]", *(f"{key} = {json.dumps(value)}" for key, value in _USUAL.items())]

    def with_server(self, text: str) -> str:
        if self.lists_server(text):
            return text
        ending = line_ending(text)
        changed = text + ending * bool(text) + ending.join(self._lines) + ending
        try:
            self._servers(changed)
        except CharterError:
            remedy = f"Write each server under a [{self.key}.NAME] header, then run `charter-hook init --mcp` again."
            raise CharterError(f"an inline `{self.key}` can't be added to", remedy, path=self.path) from None
        return changed

    def without_server(self, text: str) -> str:
        if self._servers(text).get(NAME) != _USUAL:
            return text
        table = r"\r?\n".join(map(re.escape, self._lines))
        # The line break before it goes too, unless it is all that parts the user's lines.
        return re.sub(rf"(?:\r?\n(?={table}\s*\Z)|(?<=\n)\r?\n|(?<![^\n{BOM}])){table}(?:\r?\n|\Z)", "", text, count=1)

    def lists_server(self, text: str) -> bool:
        return NAME in self._servers(text)

    def _servers(self, text: str) -> dict[str, Any]:
        try:
            servers = tomllib.loads(text.lstrip(BOM)).get(self.key, {})
        except tomllib.TOMLDecodeError as error:
            raise CharterError(f"not valid TOML: {error}", _CORRECT_IT, path=self.path) from None
        if not isinstance(servers, dict):
            raise CharterError(f"`{self.key}` must be a table", _CORRECT_IT, path=self.path)
        return servers


_OPENCODE = JsonConfig(
    "opencode.json",
    "mcp",
    {"type": "local", "command": [NAME, "mcp"]},
    comments=True,
    blank='{\n  "$schema": "https://opencode.ai/config.json"\n}\n',  # or it writes this line itself when it starts
)
# Each file, with the names of the agents that read it.
CONFIGS: list[tuple[JsonConfig | TomlConfig, tuple[str, ...]]] = [
    (JsonConfig(".mcp.json"), ("claude", "copilot")),
    (TomlConfig(".codex/config.toml"), ("codex",)),
    (JsonConfig(".gemini/settings.json", comments=True), ("gemini",)),
    (JsonConfig(".cursor/mcp.json"), ("cursor",)),
    (JsonConfig(".agents/mcp_config.json"), ("antigravity",)),
    (_OPENCODE, ("opencode",)),
]
