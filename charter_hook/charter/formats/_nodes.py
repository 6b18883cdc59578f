"""Represent YAML and JSON as a tree of strings with line numbers. Nothing is converted: `010` stays "010"."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from charter_hook.charter.filenames import MAX_NESTING
from charter_hook.errors import CharterError

Report = Callable[[int, str], None]  # tells of text that was not read, by its line


@dataclass(slots=True)
class Node:
    """Hold one YAML or JSON value: a string, a list or a mapping. The children of a mapping have keys."""

    line: int
    text: str | None = None
    children: list[Node] | None = None
    is_mapping: bool = False
    key: str = ""
    key_line: int = 0
    size: int = 1  # in characters, with aliases expanded


class TreeBuilder:
    def __init__(self, source: str) -> None:
        self.source = source
        self.root = Node(1, children=[])
        self.stack: list[Node] = [self.root]
        self.keys: list[Node | None] = [None]

    def add(self, node: Node) -> None:
        parent, key = self.stack[-1], self.keys[-1]
        assert parent.children is not None
        if parent.is_mapping and key is None:
            self.keys[-1] = node
            return
        if key:
            node.key, node.key_line, self.keys[-1] = key.text or "", key.line, None
        merged = node.key == "<<" and node.is_mapping
        parent.children += (node.children or []) if merged else [node]
        parent.size += node.size

    def open(self, node: Node) -> None:
        if len(self.stack) > MAX_NESTING:
            cause = f"nested more than {MAX_NESTING} deep"
            raise CharterError(cause, "Flatten it.", path=self.source, line=node.line)
        self.stack.append(node)
        self.keys.append(None)

    def close(self) -> None:
        self.keys.pop()
        self.add(self.stack.pop())
