"""Add our MCP server to each agent's settings for `init --mcp`, or remove it. The rest of each file keeps its bytes."""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from charter_hook.agents.agent import Agent
from charter_hook.agents.instruction_files import FilesOnDisk
from charter_hook.agents.json_edit import JsonMembers
from charter_hook.agents.marked_block import BOM, decoded, encoded, line_ending
from charter_hook.errors import CharterError
from charter_hook.init.edits import Edit, Rewrite, original

NAME = "charter-hook"
# Clients start this with no shell, so it means the same on Windows.
_USUAL = {"command": NAME, "args": ["mcp"]}
_CORRECT_IT = "Correct it, then run `charter-hook init --mcp` again."
_NOBODY = "--mcp found no agent to give the server to. Name one with --agent."
_FIRST_USE = "An agent may ask you to approve the MCP server, or to trust this folder, before it starts it."


class McpWiring:
    def __init__(self, disk: FilesOnDisk, agents: Sequence[Agent], others: Sequence[Edit], *, undo: bool) -> None:
        """Plan the edits that give `agents` the server or, with `undo`, take it from all the others.

        `others` are `init`'s other edits. They are merged into `self.edits`, so that each file is edited once.
        """
        self._disk, self._others = disk, {edit.path: edit for edit in others}
        self._mine: dict[str, Edit] = {}
        self._first_wired: dict[str, tuple[bytes | None, bytes | None]] = {}
        self.warnings: list[str] = []
        for config, readers in CONFIGS:
            titles = ", ".join(agent.title for agent in agents if agent.name in readers)
            if not (path := disk.real(config.path)):
                if titles and not undo:
                    self.warnings.append(f"{config.path} leads outside the repository: {titles} gets no MCP server.")
            elif titles and not undo:
                self._add(config, path, f"the MCP server, for {titles}")
            elif undo and not titles:
                self._remove(config, path)
        if not (undo or self._mine):
            self.warnings.append(_NOBODY)
        elif self._first_wired:
            self.warnings.append(_FIRST_USE)
        self.edits = [*(edit for edit in others if edit.path not in self._mine), *self._mine.values()]

    def note_originals(self) -> None:
        """Remember each settings file as it was before we added the server, so that `--undo` can restore it exactly."""
        for path, (before, stripped) in self._first_wired.items():
            self._disk.workspace.cache.put("unserved", path, before, stripped)

    def _add(self, config: JsonConfig | TomlConfig, path: str, what: str) -> None:
        other = self._others.get(path)

        def rewrite(content: bytes | None) -> bytes | None:
            content = other.rewrite(content) if other else content
            return encoded(config.with_server(decoded(content, path)), content)

        edit, before = self._edit(path, rewrite, what), other.after if other else self._disk.read(path)
        if edit.after != before:
            self._first_wired[path] = before, _stripped(config, edit.after)

    def _remove(self, config: JsonConfig | TomlConfig, path: str) -> None:
        other = self._others.get(path)

        def round_trip(earlier: bytes) -> bytes | None:
            return _stripped(config, encoded(config.with_server(decoded(earlier, path)), earlier))

        def rewrite(content: bytes | None) -> bytes | None:
            if (stripped := _stripped(config, content)) != content:
                content = original(self._disk.workspace, "unserved", path, stripped, round_trip)
            return other.rewrite(content) if other else content

        content = self._disk.read(path)
        if _stripped(config, content) != content:
            self._edit(path, rewrite, "the MCP server")
        elif NAME in (text := decoded(content, path)) and config.lists_server(text):
            self.warnings.append(f"{path} still lists the server {NAME}, as you changed it. Remove it by hand.")

    def _edit(self, path: str, rewrite: Rewrite, what: str) -> Edit:
        if (other := self._others.get(path)) and other.action:
            what = f"{other.what}, and the MCP server"
        self._mine[path] = Edit(self._disk.workspace, path, rewrite, what)
        return self._mine[path]


def _stripped(config: JsonConfig | TomlConfig, content: bytes | None) -> bytes | None:
    """Return a settings file without our server, or None if nothing else is in it.

    One that doesn't name us isn't parsed.
    """
    if NAME not in (text := decoded(content, config.path)):
        return content
    return encoded(config.without_server(text), content) or None


class JsonConfig(NamedTuple):
    """A JSON file in which an agent lists its MCP servers, and our entry there."""

    path: str
    key: str = "mcpServers"
    entry: Mapping[str, object] = _USUAL
    comments: bool = False
    blank: str = "{}\n"  # a new file, before our entry

    def with_server(self, text: str) -> str:
        """Return the settings with our server added. An entry that the user has adjusted stays as it is."""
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
