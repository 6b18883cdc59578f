"""The edits that give agents our MCP server, or take it away."""

from __future__ import annotations

from collections.abc import Sequence

from charter_hook.agents.marked_block import decoded, encoded
from charter_hook.agents.registry import Agent
from charter_hook.agents.view import View
from charter_hook.installer.edits import Edit, Rewrite
from charter_hook.installer.mcp_configs import CONFIGS, NAME, JsonConfig, TomlConfig
from charter_hook.installer.originals import original

_NOBODY = "--mcp found no agent to give the server to. Name one with --agent."
_FIRST_USE = "An agent may ask you to approve the MCP server, or to trust this folder, before it starts it."


class McpWiring:
    def __init__(self, view: View, agents: Sequence[Agent], others: Sequence[Edit], *, undo: bool) -> None:
        """`agents` get the server or, with `undo`, keep it. `edits` has the `others` too, one edit a file."""
        self._view, self._others = view, {edit.path: edit for edit in others}
        self._mine: dict[str, Edit] = {}
        self._first_wired: dict[str, tuple[bytes | None, bytes | None]] = {}
        self.warnings: list[str] = []
        for config, readers in CONFIGS:
            titles = ", ".join(agent.title for agent in agents if agent.name in readers)
            if not (path := view.real(config.path)):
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
        """For `original`."""
        for path, (before, stripped) in self._first_wired.items():
            self._view.workspace.cache.put("unserved", path, before, stripped)

    def _add(self, config: JsonConfig | TomlConfig, path: str, what: str) -> None:
        other = self._others.get(path)

        def rewrite(content: bytes | None) -> bytes | None:
            content = other.rewrite(content) if other else content
            return encoded(config.with_server(decoded(content, path)), content)

        edit, before = self._edit(path, rewrite, what), other.after if other else self._view.read(path)
        if edit.after != before:
            self._first_wired[path] = before, _stripped(config, edit.after)

    def _remove(self, config: JsonConfig | TomlConfig, path: str) -> None:
        other = self._others.get(path)

        def round_trip(earlier: bytes) -> bytes | None:
            return _stripped(config, encoded(config.with_server(decoded(earlier, path)), earlier))

        def rewrite(content: bytes | None) -> bytes | None:
            if (stripped := _stripped(config, content)) != content:
                content = original(self._view.workspace, "unserved", path, stripped, round_trip)
            return other.rewrite(content) if other else content

        content = self._view.read(path)
        if _stripped(config, content) != content:
            self._edit(path, rewrite, "the MCP server")
        elif NAME in (text := decoded(content, path)) and config.lists_server(text):
            self.warnings.append(f"{path} still lists the server {NAME}, as you changed it. Remove it by hand.")

    def _edit(self, path: str, rewrite: Rewrite, what: str) -> Edit:
        if (other := self._others.get(path)) and other.action:
            what = f"{other.what}, and the MCP server"
        self._mine[path] = Edit(self._view.workspace, path, rewrite, what)
        return self._mine[path]


def _stripped(config: JsonConfig | TomlConfig, content: bytes | None) -> bytes | None:
    """None where the file was ours alone. One that does not name us is not even parsed."""
    if NAME not in (text := decoded(content, config.path)):
        return content
    return encoded(config.without_server(text), content) or None
