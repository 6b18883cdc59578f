"""A tree of text with line numbers, and JSON as such a tree. Nothing is coerced: `010` stays "010"."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass

from charter_hook.charter.decoding import clean
from charter_hook.charter.limits import MAX_NESTING
from charter_hook.errors import CharterError

_JSON_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[{}\[\]]|[^\s,:{}\[\]"]+')


@dataclass(slots=True)
class Node:
    """Text, a list or a mapping. The children of a mapping have keys."""

    line: int
    text: str | None = None
    children: list[Node] | None = None
    is_mapping: bool = False
    key: str = ""
    key_line: int = 0
    size: int = 1  # in characters, with aliases expanded


class Builder:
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


def json_documents(text: str, source: str) -> list[Node]:
    """One value, or several in a row as in JSON Lines. `json` checks the syntax but keeps no positions."""
    builder, line, seen = Builder(source), 1, 0
    _check_json(text, source)
    for token in _JSON_TOKEN.finditer(text):
        line, seen = line + text.count("\n", seen, token.start()), token.start()
        if token[0] in ("{", "["):
            builder.open(Node(line, children=[], is_mapping=token[0] == "{"))
        elif token[0] in ("}", "]"):
            builder.close()
        else:
            value = clean(json.loads(token[0], strict=False)).strip() if token[0][0] == '"' else token[0]
            builder.add(Node(line, "" if token[0] == "null" else value, size=len(value) + 1))
    return builder.root.children or []


def _check_json(text: str, source: str) -> None:
    decoder, at = json.JSONDecoder(strict=False, parse_int=str, parse_float=str), 0
    while start := re.compile(r"\S").search(text, at):
        try:
            at = decoder.raw_decode(text, start.start())[1]
        except json.JSONDecodeError as error:
            remedy = "Mend the syntax there. JSON allows no comments and no trailing commas."
            raise CharterError(f"not valid JSON: {error.msg}", remedy, path=source, line=error.lineno) from None
        except RecursionError:
            line = text.count("\n", 0, start.start()) + 1
            raise CharterError(f"nested more than {MAX_NESTING} deep", "Flatten it.", path=source, line=line) from None
