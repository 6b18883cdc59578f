"""Parse JSON and JSON Lines into a tree of nodes with line numbers."""

from __future__ import annotations

import json
import re

from charter_hook.charter.filenames import MAX_NESTING
from charter_hook.charter.formats._decode import clean
from charter_hook.charter.formats._nodes import Node, Report, TreeBuilder
from charter_hook.errors import CharterError

_JSON_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[{}\[\]]|[^\s,:{}\[\]"]+')


def documents(text: str, source: str, _: Report) -> list[Node]:
    """Parse one JSON value, or several as in JSON Lines. We tokenise it ourselves, as `json` gives no line numbers."""
    builder, line, seen = TreeBuilder(source), 1, 0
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
