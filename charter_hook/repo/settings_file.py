"""Read and check `.charter-hook.yaml`. A mistake in it is an error that names the key and its line."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NoReturn

from charter_hook.charter.formats._decode import decode
from charter_hook.charter.formats._nodes import Node
from charter_hook.charter.formats.yaml import documents as yaml_documents
from charter_hook.charter.model import Kind, Status
from charter_hook.errors import CharterError, nearest
from charter_hook.models.names import spec_problem
from charter_hook.settings import FILE_NAME

Check = Callable[[Node], Any]
_SHAPES = ("h1", "h2", "h3", "h4", "h5", "h6", "bullet", "row")
_KINDS = [kind.value for kind in Kind if kind not in (Kind.BODY, Kind.OTHER, Kind.LINK)]


def parse_settings(content: bytes) -> dict[str, Any]:
    documents = yaml_documents(decode(content, FILE_NAME), FILE_NAME, lambda *_: None)
    documents = [document for document in documents if document.text != ""]
    if len(documents) > 1:
        _fail(documents[1], "the settings hold more than one YAML document", "Remove the `---` between them.")
    return _mapping(documents[0], _TOP, "the settings") if documents else {}


def _fail(node: Node, cause: str, remedy: str) -> NoReturn:
    raise CharterError(cause, remedy, path=FILE_NAME, line=node.key_line or node.line)


def _wrong_type(node: Node, wanted: str, example: str) -> NoReturn:
    got = "a mapping" if node.is_mapping else "a list" if node.text is None else f"'{node.text[:60]}'"
    name = f"`{node.key}`" if node.key else "this item"
    _fail(node, f"{name} must be {wanted}, not {got}", f"For example: {example}")


def _mapping(node: Node, checks: Mapping[str, Check], what: str) -> dict[str, Any]:
    if not node.is_mapping:
        _fail(node, f"{what} must be a mapping of keys to values", f"The keys are {', '.join(checks)}.")
    values: dict[str, Any] = {}
    for child in node.children or []:
        if child.key not in checks:
            misplaced = "It belongs to one charter: put it under `charters`, beside `path`. "
            hint = misplaced if child.key in _CHARTER else nearest(child.key, checks)
            _fail(child, f"unknown key '{child.key}' in {what}", f"{hint}The keys are {', '.join(checks)}.")
        if child.key in values:
            _fail(child, f"`{child.key}` is given twice", "Keep one.")
        if child.text != "":
            values[child.key] = checks[child.key](child)
    return values


def _characters(example: str, *, least: int) -> Check:
    def check(node: Node) -> int:
        digits = (node.text or "").replace("_", "")
        if not (digits.isascii() and digits.isdigit() and len(digits) < 10 and int(digits) >= least):
            _wrong_type(node, "a whole number of characters", example)
        return int(digits)

    return check


def _texts(example: str, *, or_one: bool = False) -> Check:
    def check(node: Node) -> list[str]:
        items = [node] if or_one and node.text else node.children
        if items is None or node.is_mapping or not all(item.text for item in items):
            _wrong_type(node, "a list of names", example)
        return [item.text or "" for item in items]

    return check


def _one_of(node: Node, word: str, choices: Sequence[str]) -> str:
    if word.lower() not in choices:
        _fail(
            node,
            f"'{word}' is no value for `{node.key}`",
            f"{nearest(word, choices)}Choose from {', '.join(choices)}.",
        )
    return word.lower()


def _table(value: Check, example: str) -> Check:
    def check(node: Node) -> dict[str, Any]:
        if not node.is_mapping:
            _wrong_type(node, "a mapping", example)
        return {child.key: value(child) for child in node.children or []}

    return check


def _word(choices: Sequence[str]) -> Check:
    def check(node: Node) -> str:
        if node.text is None:
            _wrong_type(node, "one word", f"{node.key}: {choices[0]}")
        return _one_of(node, node.text, choices)

    return check


def _flag(node: Node) -> bool:
    return bool(_word(["true", "false"])(node) == "true")


def _shapes(node: Node) -> list[str]:
    return [_one_of(node, shape, _SHAPES) for shape in _texts("entries: h3", or_one=True)(node)]


def _model(node: Node) -> str:
    if node.text is None:
        _wrong_type(node, "PROVIDER or PROVIDER:MODEL", f"{node.key}: anthropic:claude-sonnet-5-6")
    if problem := spec_problem(node.key, node.text):
        _fail(node, *problem)
    return node.text


def _path(node: Node) -> str:
    if not node.text:
        _wrong_type(node, "a path", "path: docs/DECISIONS.md")
    return node.text.replace("\\", "/").removeprefix("./").rstrip("/")


def _links(node: Node) -> tuple[str, ...]:
    return tuple(_texts(f"{node.key}: [D-9]", or_one=True)(node))


def _corrections(node: Node) -> dict[str, dict[str, Any]]:
    if not node.is_mapping:
        _wrong_type(node, "a mapping", "corrections: {D-4: {status: superseded}}")
    corrections: dict[str, dict[str, Any]] = {}
    for child in node.children or []:
        if child.key in corrections:
            _fail(child, f"{child.key} is corrected at line {corrections[child.key]['line']} too", "Join the two.")
        values = _mapping(child, _CORRECTION, f"the correction of {child.key}") if child.is_mapping else {}
        if values in ({}, {"ignore": False}):
            cause = f"the correction of {child.key} sets none of {', '.join(_CORRECTION)}"
            _fail(child, cause, f"For example: {child.key}: {{status: superseded}}")
        corrections[child.key] = {**values, "line": child.key_line}
    return corrections


def _charters(node: Node) -> list[dict[str, Any]]:
    if node.children is None or node.is_mapping:
        _wrong_type(node, "a list", "charters: [docs/DECISIONS.md]")
    charters = []
    for item in node.children:
        values = _mapping(item, _CHARTER, "a charter's settings") if item.is_mapping else {"path": _path(item)}
        if "path" not in values:
            _fail(item, "this charter has no `path`", "For example: path: docs/DECISIONS.md")
        charters.append({**values, "line": item.line})
    return charters


_CORRECTION: dict[str, Check] = {
    "status": _word([status.value for status in Status]),
    "superseded_by": _links,
    "amended_by": _links,
    "ignore": _flag,
}
_SHARED: dict[str, Check] = {
    "budget": _characters("budget: 4500", least=1),
    "statuses": _table(_word([status.value for status in Status]), "statuses: {provisional: accepted}"),
    "fields": _table(_word(_KINDS), "fields: {Waarom: context}"),
    "entries": _shapes,
    "loads_from": _word(["root", "package", "hook"]),
}
_CHARTER: dict[str, Check] = {
    "path": _path,
    **_SHARED,
    "pin": _texts("pin: [D-7]"),
    "governs": _table(_texts('D-12: ["billing/**"]', or_one=True), 'governs: {D-12: ["billing/**"]}'),
    "corrections": _corrections,
    "dismiss": _texts('dismiss: ["Team rituals"]', or_one=True),
}
_TOP: dict[str, Check] = {
    "discover": _flag,
    "charters": _charters,
    "exclude": _texts('exclude: ["tests/**"]'),
    "titles": _characters("titles: 20000", least=0),
    "block_budget": _characters("block_budget: 10000", least=500),
    "ranker": _model,
    "reviewer": _model,
    **_SHARED,
}
