"""What the blocks should hold, and which of them don't."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from charter_hook.agents.marked_block import IMPORTS, MarkedBlock, find_block, with_block
from charter_hook.agents.registry import all_homes, known_agents
from charter_hook.agents.view import View
from charter_hook.errors import CharterError
from charter_hook.files import as_text
from charter_hook.repo.discovery import all_charters
from charter_hook.repo.workspace import Workspace
from charter_hook.summary.frame import is_generated_summary


class Stale(NamedTuple):
    path: str
    old: MarkedBlock
    new: MarkedBlock
    counts: bool  # False where only the work tree has the block, while a commit is being made


class Copies:
    def __init__(self, workspace: Workspace, fresh: Mapping[str, str], unlisted: Iterable[str] = ()) -> None:
        """`fresh` has the summaries that this run made, and `unlisted` those that discovery can't know of yet."""
        self.workspace, self.view = workspace, View(workspace)
        self._fresh, self._unlisted = fresh, unlisted
        self.consulted: list[str] = []  # the summaries that a block was compared with

    @cached_property
    def summaries(self) -> dict[str, str]:
        self.consulted = paths = sorted({*(target.summary for target in all_charters(self.workspace)), *self._unlisted})
        texts = {path: self._fresh.get(path) or as_text(self.workspace.tree.read(path)) for path in paths}
        return {path: text for path, text in texts.items() if text and is_generated_summary(text)}

    def body(self, path: str, kind: str) -> str:
        parts = []
        for summary, text in self.summaries.items():
            if kind == IMPORTS and len(summary.split()) == 1:  # a space would end the import
                parts.append(f"@./{posixpath.relpath(summary, posixpath.dirname(path) or '.')}")
            else:  # less the comment that says not to edit "this file"
                parts.append(text.partition("\n")[2].strip("\n"))
        return "\n\n".join(parts)

    def stale(self, on_error: Callable[[CharterError], None]) -> Iterator[Stale]:
        workspace = self.workspace
        workspace.tree.paths()  # listing shows which files a sparse checkout hides
        for path in all_homes(self.view):
            try:
                content = workspace.tree.read(path)
                counts = bool(block := find_block(content, path))
                if not block and workspace.staged:
                    block = block_on_disk(content := self.view.read(path), path)
                if block:
                    new = block._replace(body=self.body(path, block.kind))
                    if new.body != block.body and with_block(content, path, new) != content:
                        yield Stale(path, block, new, counts)
            except CharterError as error:
                on_error(error)


def block_on_disk(content: bytes | None, path: str) -> MarkedBlock | None:
    """For the git hook: markers that are broken only in unstaged edits don't concern the commit."""
    try:
        return find_block(content, path)
    except CharterError:
        return None


def size_warnings(view: View, path: str, block: MarkedBlock, size: int) -> Iterator[str]:
    for name, agent in known_agents().items():
        for limited, limit in agent.limits.items():
            if size > limit and view.real(limited) == path and {name, "other"} & set(block.agents):
                yield (
                    f"{path} has {size:,} bytes, and {agent.title} reads only the first {limit:,}. Shorten it, move "
                    "charter-hook's block up, or lower `budget` in .charter-hook.yaml."
                )


def lost_routes(view: View) -> Iterator[str]:
    """A file added since `init`, such as a first CLAUDE.md, can keep an agent from the block that it used to read."""
    with suppress(CharterError):  # broken markers are reported where the blocks are compared
        blocks = {path: block for path in all_homes(view) if (block := find_block(view.read(path), path))}
        for name, agent in known_agents().items():
            if any(name in block.agents for block in blocks.values()):
                if not any(load.path in blocks for load in agent.loads(view)):
                    yield f"The summary no longer reaches {agent.title} at start. Run `charter-hook init`."
