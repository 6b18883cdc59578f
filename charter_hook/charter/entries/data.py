"""Find the entries of a YAML, JSON or JSON Lines file: mappings in a list, or mappings keyed by their ids."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import permutations

from charter_hook.charter.entries.context import CLEAR_MAJORITY, GLANCE, LABEL_WORDS, Reading, apply_head, text_field
from charter_hook.charter.entries.unread import LARGE_STRETCH
from charter_hook.charter.formats import format_of
from charter_hook.charter.formats._blocks import parse_blocks
from charter_hook.charter.formats._nodes import Node
from charter_hook.charter.model import BOOKKEEPING, EXPLANATION, Aspect, Block, Entry, Field, Form, Kind, Status
from charter_hook.charter.parts.fields import reclassified
from charter_hook.charter.parts.heads import HeadReader
from charter_hook.charter.parts.ids import key_of, names_decisions
from charter_hook.charter.text.vocabulary import has, label_words, phrases
from charter_hook.charter.text.words import words

_NOT_ENTRIES = frozenset({"template", "_template", "schema", "$schema"})
_TYPE_KEYS = frozenset({("type",), ("kind",), ("tipo",)})
_PATH_WORDS = 5  # the end of a path, with the file's ending, that may call it a log
_SHARED_KEYS = 2  # mappings with so many keys in common are of one kind
_STATING = frozenset({Kind.DECISION, Kind.TITLE})


def read_data(text: str, source: str, reading: Reading) -> list[Entry]:
    return _Finder(source, reading).find(format_of(source).documents(text, source, reading.unread_in(source)))


def front_matter_fields(text: str, source: str, reading: Reading) -> list[Field]:
    from charter_hook.charter.formats.yaml import documents

    mappings = (node for node in documents(text, source, reading.unread_in(source)) if node.is_mapping)
    return [field for node in mappings for field in _Finder(source, reading).fields(node)]


class _Finder:
    def __init__(self, source: str, reading: Reading) -> None:
        self.source, self.reading = source, reading
        self.heads = HeadReader(reading.statuses)

    def find(self, documents: list[Node]) -> list[Entry]:
        named = has("heading.log", words(self.source)[-_PATH_WORDS:])
        if len(documents) == 1 and not self._is_record(documents[0]):
            return list(self._search(documents[0], None, is_log=named and not documents[0].is_mapping))
        return _with_events_applied(self._search(Node(1, children=documents), None, is_log=named))

    def _kinds(self, node: Node) -> set[Kind | None]:
        """Return the kinds of field (decision, status...) that a mapping has. Keys that hold mappings don't count."""
        children = node.children or [] if node.is_mapping else []
        kinds = ((self.reading.labels.kind(child.key), child) for child in children if not _holds_mappings(child))
        # `decided: D-4` points at a decision, and states none.
        return {kind for kind, child in kinds if not (kind is Kind.DECISION and _is_pointer(child))}

    def _is_record(self, node: Node) -> bool:
        """Tell whether a mapping is a decision by itself: it has a decision, and an id, status, date or reason."""
        kinds = self._kinds(node)
        if self._groups_entries(node):
            return False
        return Kind.DECISION in kinds and bool(kinds & {Kind.ID, Kind.STATUS, Kind.DATE, *EXPLANATION})

    def _groups_entries(self, node: Node) -> bool:
        """Tell whether the mapping contains entries, under a key such as `decisions`, instead of being one."""
        has_id = Kind.ID in self._kinds(node)
        return any(
            self._names_entries(child) and (_holds_mappings(child) or (child.key.endswith("s") and not has_id))
            for child in node.children or []
            if child.children
        )

    def _names_entries(self, node: Node) -> bool:
        return has("heading.log", words(node.key)) and self.reading.labels.kind(node.key) not in EXPLANATION

    def _search(self, node: Node, status: Status | None, *, is_log: bool) -> Iterator[Entry]:
        children = node.children or []
        mappings = [child for child in children if child.is_mapping]
        keys = Counter(key for child in mappings for key in {part.key for part in child.children or []})
        shared = sum(count >= len(mappings) * CLEAR_MAJORITY for count in keys.values())
        alike = len(mappings) > 1 and shared >= _SHARED_KEYS
        if not is_log and any(self._names_entries(child) and _holds_mappings(child) for child in children):
            # Beside `decisions`, a roadmap or a feature list is not one more list of them.
            for child in children:
                wanted = self._names_entries(child) or bool(self.reading.statuses.of_section(child.key))
                wanted = wanted or any(map(self._is_record, child.children or []))
                yield from self._branch(child, status, is_log=False) if wanted else self._unread(child)
            return
        for child in children:
            if child.text is not None:
                if is_log and child.text and (not node.is_mapping or self._is_keyed_statement(child, node)):
                    yield self._statement(child, node, status)
            elif not (rule := self._entry_rule(child, is_log=is_log, alike=alike)):
                yield from self._branch(child, status, is_log=is_log)
            elif not self.heads.heading(child.key).is_template and child.key.lower() not in _NOT_ENTRIES:
                yield self._entry(child, node, status, rule)

    def _entry_rule(self, node: Node, *, is_log: bool, alike: bool) -> str:
        """Say why this node is an entry, or return "". `alike` means that its siblings have mostly the same keys."""
        if not node.is_mapping or self._groups_entries(node):
            return ""
        kinds = self._kinds(node)
        stated = kinds & _STATING and (is_log or kinds & {Kind.STATUS, *EXPLANATION} or self._is_id(node.key))
        if stated or self._is_record(node):
            return "one of its keys gives a decision or a title"
        if is_log and {Kind.ID, Kind.STATUS} <= kinds and not _holds_mappings(node):
            return "it has an id and a status, in a list of decisions"
        has_prose = alike and any(len(words(part.text or "")) > LABEL_WORDS for part in node.children or [])
        if has_prose and (is_log or Kind.ID in kinds):
            return "it holds a sentence, and has the same keys as the items beside it"
        return ""

    def _is_id(self, key: str) -> bool:
        return self.heads.heading(key).identified

    def _branch(self, node: Node, status: Status | None, *, is_log: bool) -> Iterator[Entry]:
        own = self.reading.statuses.of_section(node.key)
        aside = self.reading.labels.kind(node.key) in (Kind.METADATA, Kind.FILES) or has(
            "heading.boilerplate", words(node.key)
        )
        inside = bool(own) or self._names_entries(node) or (is_log and not aside)
        inside = inside and not (aside and phrases("heading.boilerplate").exactly(words(node.key)[-1:]))
        found = list(self._search(node, own or status, is_log=inside))
        for entry in found:
            entry.section = entry.section or node.key
        yield from found or self._unread(node)

    def _unread(self, node: Node) -> list[Entry]:
        if node.size >= LARGE_STRETCH and node.key:
            message = f"`{node.key}` holds {node.size:,} characters that belong to no entry."
            self.reading.report(self.source, node.key_line, "unread text", message, node.key)
        return []

    def _is_keyed_statement(self, node: Node, parent: Node) -> bool:
        if self.heads.heading(node.key).id:
            return True
        return self.reading.labels.kind(node.key) is None and bool(parent.key) and " " in (node.text or "")

    def _statement(self, node: Node, parent: Node, status: Status | None) -> Entry:
        head = self.heads.statement(node.text or "")
        line = node.key_line or node.line
        fields = self.reading.fields.split([Block(Form.TEXT, head.text, line, line)])
        written_id = node.key if parent.is_mapping else ""
        entry = Entry(self.source, line, "\n".join(_outline(node)), fields, written_id, section_status=status)
        entry.because(Aspect.BOUNDS, "it is a line of text in a list of decisions")
        return apply_head(entry, head)

    def _entry(self, node: Node, parent: Node, status: Status | None, rule: str) -> Entry:
        keyed = parent.is_mapping
        text = "\n".join(_outline(node if keyed else replace(node, key="")))
        entry = Entry(self.source, node.key_line or node.line, text, self.fields(node), section_status=status)
        entry.because(Aspect.BOUNDS, rule)
        entry.status_notes += self._flags(node)
        if keyed and not any(field.kind is Kind.ID for field in entry.fields):
            head = self.heads.heading(node.key)
            if " " in node.key:
                entry.heading = head.text
                return apply_head(entry, head)
            entry.written_id = node.key
        return entry

    def _flags(self, node: Node) -> Iterator[Field]:
        """Yield a status field for keys such as `rejected: true`, `active: false` or `type: rejected`."""
        for child in node.children or []:
            key, value = label_words(child.key), words((child.text or "")[:GLANCE])
            if phrases("flag.yes").exactly(value) and phrases("flag.status").exactly(key):
                said = " ".join(key)
            elif phrases("flag.no").exactly(value) and phrases("flag.live").exactly(key):
                said = "inactive"
            else:
                said = " ".join(value) if key in _TYPE_KEYS and phrases("status").exactly(value) else ""
            if said:
                yield text_field(Kind.STATUS, "", said, child.key_line)

    def fields(self, node: Node) -> list[Field]:
        fields, seen = [], set()
        for child in self._unnested(node):
            kind = self.reading.fields.kind(child.key, child.text or "") or Kind.OTHER
            if kind is Kind.DECISION and Kind.DECISION in seen:
                kind = Kind.OTHER  # keeps its label, to tell it from the first
            seen.add(kind)
            if kind not in EXPLANATION and child.is_mapping:
                # Of `consequences: {positive: ..., negative: ...}`, only the second binds.
                binding = []
                for part in child.children or []:
                    if self.reading.labels.kind(part.key) in EXPLANATION:
                        fields.append(Field(Kind.CONTEXT, part.key, list(self._blocks(part, 0)), part.key_line))
                    else:
                        binding.append(part)
                child = replace(child, children=binding)
            if blocks := list(self._blocks(child, 0)):
                fields.append(reclassified(Field(kind, child.key, blocks, child.key_line)))
        return fields

    def _unnested(self, node: Node) -> Iterator[Node]:
        """Yield a mapping's children, lifting the id, status and links out of wrappers such as `meta`."""
        for child in node.children or []:
            if not child.children or self.reading.labels.kind(child.key) is not Kind.METADATA:
                yield child
                continue
            is_own = child.key.lower().startswith("meta")  # the id under `author` is not the entry's
            rest = []
            for part in map(_typed_link, child.children):
                kind = self.reading.labels.kind(part.key)
                if kind is Kind.LINK or (is_own and kind in (Kind.ID, Kind.STATUS, Kind.DATE, Kind.SCOPE)):
                    yield part
                else:
                    rest.append(part)
            yield replace(child, children=rest)

    def _blocks(self, node: Node, depth: int) -> Iterator[Block]:
        if node.text and "\n" in node.text:
            for block in parse_blocks(node.text, self.source, self.reading.unread_in(self.source)):
                form = Form.TEXT if block.form is Form.HEADING else block.form
                yield block._replace(form=form, line=node.line, end=node.line, depth=block.depth + depth)
        elif node.text:
            yield Block(Form.TEXT, node.text, node.line, node.line, depth)
        for child in node.children or []:
            for position, block in enumerate(self._blocks(child, depth + 1)):
                if position == 0 and child.key and child.text is None:
                    yield Block(Form.TEXT, "", child.line, child.line, depth + 1, "-", key=child.key)
                if position == 0 and child.text is not None:
                    block = block._replace(marker="-", depth=depth + 1, key=child.key)
                yield block


def _typed_link(node: Node) -> Node:
    """Turn `{type: supersedes, id: D-1}` into `supersedes: D-1`. Return any other node unchanged."""
    if node.is_mapping and len(node.children or []) == 2:
        for relation, target in permutations(node.children or []):
            if relation.text and phrases("link").exactly(label_words(relation.text[:GLANCE])):
                return replace(target, key=relation.text)
    return node


def _is_pointer(node: Node) -> bool:
    key = key_of(node.text) if node.text and len(node.text) < GLANCE else None
    return bool(key and key.prefix and names_decisions(key.prefix))


def _with_events_applied(entries: Iterable[Entry]) -> list[Entry]:
    """Merge status updates into their entries: a later `{id: D-1, status: rejected}` changes the earlier D-1."""
    kept, by_id = [], dict[str, Entry]()
    for entry in entries:
        id_ = next((field.text for field in entry.fields if field.kind is Kind.ID), "")
        kinds = {field.kind for field in entry.fields}
        if id_ in by_id and Kind.STATUS in kinds and kinds <= (BOOKKEEPING | EXPLANATION) - {Kind.TITLE}:
            earlier = by_id[id_]
            earlier.fields = [field for field in earlier.fields if field.kind is not Kind.STATUS]
            earlier.fields += [field for field in entry.fields if field.kind in (Kind.STATUS, Kind.LINK)]
            earlier.text += f"\n\n{entry.text}"
        else:
            kept.append(entry)
            by_id |= {id_: entry} if id_ else {}
    return kept


def _holds_mappings(node: Node) -> bool:
    return any(child.is_mapping for child in node.children or [])


def _outline(node: Node, indent: str = "") -> Iterator[str]:
    """Format a node as indented `key: value` lines, which look the same for YAML and JSON."""
    lead = f"{indent}{node.key}:" if node.key else f"{indent}-" if indent else ""
    if node.text is not None:
        yield re.sub(r"\n(?=.)", f"\n{indent}  ", f"{lead} {node.text}" if lead else node.text)
        return
    if lead:
        yield lead
    for child in node.children or []:
        yield from _outline(child, indent + "  " if lead else indent)
