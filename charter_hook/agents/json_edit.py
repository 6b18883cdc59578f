"""Add and remove parts of a JSON file by editing its text, so that the rest keeps its layout and comments."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from charter_hook.agents.marked_block import BOM, line_ending
from charter_hook.errors import CharterError

_STRING = r'"(?:[^"\\]|\\.)*"'
_COMMENT = re.compile(rf"({_STRING})|//[^\r\n]*|/\*.*?\*/", re.DOTALL)
_STRINGS = re.compile(rf"\[(?:\n\s*{_STRING},?)+\s*\]")
_TOKEN = re.compile(rf'{_STRING}|[][{{}}]|[^][{{}}\s,:"]+')


@dataclass
class _Node:
    start: int  # at its key, if it has one
    opens: int
    end: int
    key: str | None
    children: list[_Node] = field(default_factory=list)


class JsonText:
    def __init__(self, text: str, path: str, *, comments: bool = False) -> None:
        self.path, self._comments = path, comments
        self._load(text)

    def _load(self, text: str) -> None:
        self.text = text
        bare = text.replace(BOM, " ", text.startswith(BOM))
        if self._comments:
            bare = _COMMENT.sub(lambda match: match[1] or re.sub(r"[^\r\n]", " ", match[0]), bare)
        try:
            self.value: Any = json.loads(bare)
        except json.JSONDecodeError as error:
            remedy = "Correct it, then run `charter-hook init` again."
            raise CharterError(f"not valid JSON: {error.msg}", remedy, path=self.path, line=error.lineno) from None
        self._bare, self._root = bare, _parse(bare)

    def _trail(self, keys: Sequence[str]) -> list[_Node]:
        """Follow the keys down from the root, and return the nodes on the way, as far as they exist."""
        trail = [self._root]
        for depth in range(len(keys) + 1):
            node, (sign, kind) = trail[-1], ("[", "a list") if depth == len(keys) else ("{", "an object")
            if self._bare[node.opens] != sign:
                name = f"`{'.'.join(keys[:depth])}`" if depth else "the file"
                line = self.text.count("\n", 0, node.start) + 1
                remedy = "Correct it, then run `charter-hook init` again."
                raise CharterError(f"{name} must be {kind}", remedy, path=self.path, line=line)
            found = [child for child in node.children if depth < len(keys) and child.key == keys[depth]]
            if not found:
                break
            trail.append(found[-1])
        return trail

    def items(self, keys: Sequence[str]) -> list[Any]:
        trail = self._trail(keys)
        nodes = trail[-1].children if len(trail) > len(keys) else []
        return [json.loads(self._bare[node.opens : node.end]) for node in nodes]

    def append(self, keys: Sequence[str], item: object) -> None:
        trail = self._trail(keys)
        missing = keys[len(trail) - 1 :]
        self._add(trail[-1], missing, [item] if missing else item)

    def _add(self, parent: _Node, missing: Sequence[str], value: object) -> None:
        """Insert a value into a list or object, indented like its siblings.

        It is wrapped in a new object for each of the `missing` keys.
        """
        text = self.text
        for key in reversed(missing[1:]):
            value = {key: value}
        step = next(iter(re.findall(r'(?m)^[ \t]+(?=")', self._bare)), "  ")
        label = f"{json.dumps(missing[0])}: " if missing else ""
        last = parent.children[-1] if parent.children else None
        if last and "\n" not in text[parent.opens : last.start]:
            self._load(f"{text[: last.end]}, {label}{json.dumps(value)}{text[last.end :]}")
            return
        ending, outer = line_ending(text), self._margin(parent.start)
        margin = self._margin(last.start) if last else outer + step
        added = f"\n{label}{_laid_out(value, step)}".replace("\n", ending + margin)
        if last:
            self._load(f"{text[: last.end]},{added}{text[last.end :]}")
        else:
            closing = "" if "\n" in text[parent.opens : parent.end] else ending + outer
            self._load(text[: parent.opens + 1] + added + closing + text[parent.opens + 1 :])

    def remove(self, keys: Sequence[str], is_ours: Callable[[Any], bool]) -> None:
        """Delete our items from the list at these keys, and any list or object that this leaves empty."""
        while ours := [at for at, item in enumerate(self.items(keys)) if is_ours(item)]:
            trail = self._trail(keys)
            node = trail[-1].children[ours[-1]]
            while len(trail) > 1 and len(trail[-1].children) == 1 and not self._has_comment(trail[-1]):
                node = trail.pop()
            self._cut(trail[-1], node)

    def replace_strings(self, old: re.Pattern[str], new: str) -> None:
        text = self.text
        for string in reversed(list(re.finditer(_STRING, self._bare))):
            if old.fullmatch(json.loads(string[0])):
                text = text[: string.start()] + json.dumps(new) + text[string.end() :]
        self._load(text)

    def _cut(self, parent: _Node, node: _Node) -> None:
        text, bare = self.text, self._bare
        start = len(text[: node.start].rstrip(" \t\r\n"))
        if node is not parent.children[0]:
            comma = bare.rindex(",", 0, node.start)
            start = start if start == comma + 1 else node.start  # a `//` comment needs its line's end
            self._load(text[:comma] + text[comma + 1 : start] + text[node.end :])
        elif len(parent.children) > 1:
            comma = bare.index(",", node.end)
            self._load(text[: node.start] + (text[node.end : comma] + text[comma + 1 :]).lstrip())
        else:
            self._load(text[: start if start == parent.opens + 1 else node.start] + text[node.end :])

    def _has_comment(self, node: _Node) -> bool:
        return self.text[node.start : node.end] != self._bare[node.start : node.end]

    def _margin(self, at: int) -> str:
        line = self.text[self.text.rfind("\n", 0, at) + 1 : at]
        return line[: len(line) - len(line.lstrip(" \t"))]


class JsonMembers(JsonText):
    """Add or delete a named member of a JSON object, such as one server under `mcpServers`."""

    def has(self, key: str, name: str) -> bool:
        self._trail((key, ""))  # refuses anything but an object there
        return name in self.value.get(key, {})

    def put(self, key: str, name: str, value: object) -> None:
        trail = self._trail((key, name))
        self._add(trail[-1], (key, name)[len(trail) - 1 :], value)

    def drop(self, key: str, name: str) -> None:
        """Delete a member. Its value is first replaced by a one-item list, so that `remove` can do the work."""
        node = self._trail((key, name, ""))[-1]
        self._load(f"{self.text[: node.opens]}[null]{self.text[node.end :]}")
        self.remove((key, name), lambda _: True)


def _laid_out(value: object, step: str) -> str:
    """Format a value as JSON the way Prettier would, with a list of strings on one line."""
    return _STRINGS.sub(lambda found: json.dumps(json.loads(found[0])), json.dumps(value, indent=step))


def _parse(valid: str) -> _Node:
    top = _Node(0, -1, 0, None)
    unclosed: list[_Node] = [top]
    key: re.Match[str] | None = None
    for token in _TOKEN.finditer(valid):
        parent = unclosed[-1]
        if token[0] in ("]", "}"):
            unclosed.pop().end = token.end()
        elif parent is not top and valid[parent.opens] == "{" and not key:
            key = token
        else:
            node = _Node((key or token).start(), token.start(), token.end(), json.loads(key[0]) if key else None)
            parent.children.append(node)
            if token[0] in ("[", "{"):
                unclosed.append(node)
            key = None
    return top.children[0]
