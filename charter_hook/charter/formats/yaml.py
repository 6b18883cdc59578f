"""Parse YAML into a tree of nodes. PyYAML is slow to import, so import this only when there is YAML to read."""

from __future__ import annotations

import re
from collections.abc import Iterator

import yaml

from charter_hook.charter.filenames import MAX_ALIASED_CHARACTERS
from charter_hook.charter.formats._decode import clean
from charter_hook.charter.formats._nodes import Node, Report, TreeBuilder
from charter_hook.errors import CharterError

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NOTHING = frozenset({"null", "Null", "NULL", "~"})
_TIGHT_COMMENT = re.compile(r" #\w")


def documents(text: str, source: str, report: Report) -> list[Node]:
    builder, anchors, aliased = TreeBuilder(source), dict[str, Node](), 0
    lines = text.split("\n")
    for event in _events(text, source):
        line = event.start_mark.line + 1 if event.start_mark else 0
        if isinstance(event, yaml.AliasEvent):
            target = anchors.get(event.anchor or "")
            if target is None or any(target is node for node in builder.stack):
                cause = f"the alias *{event.anchor} has no finished anchor before it"
                raise CharterError(cause, "Put the text in quotes if it is no alias.", path=source, line=line)
            if (aliased := aliased + target.size) > MAX_ALIASED_CHARACTERS:
                cause = f"aliases expand to more than {MAX_ALIASED_CHARACTERS:,} characters"
                raise CharterError(cause, "Use fewer aliases.", path=source, line=line)
            builder.add(Node(line, target.text, target.children, target.is_mapping, size=target.size))
        elif isinstance(event, yaml.CollectionEndEvent):
            builder.close()
        elif isinstance(event, yaml.CollectionStartEvent):
            node = Node(line, children=[], is_mapping=isinstance(event, yaml.MappingStartEvent))
            anchors[event.anchor or ""] = node
            builder.open(node)
        elif isinstance(event, yaml.ScalarEvent):
            value = "" if not event.style and event.value in _NOTHING else clean(event.value).strip()
            anchors[event.anchor or ""] = node = Node(line, value, size=len(value) + 1)
            builder.add(node)
            end = event.end_mark
            if not event.style and end and end.line < len(lines) and _TIGHT_COMMENT.match(lines[end.line], end.column):
                report(end.line + 1, "YAML takes the text from `#` on for a comment. Put the value in quotes.")
    return builder.root.children or []


def _events(text: str, source: str) -> Iterator[yaml.Event]:
    try:
        yield from yaml.parse(text, Loader=_LOADER)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = mark.line + 1 if mark else 0
        tabbed = "\t" in "".join(text.split("\n")[line - 1 : line])
        remedy = (
            "YAML is indented with spaces: replace the tabs."
            if tabbed
            else "Check the indentation, and put quotes around text that holds `: ` or starts with a symbol."
        )
        cause = f"not valid YAML: {getattr(error, 'problem', None) or error}"
        raise CharterError(cause, remedy, path=source, line=line) from None
