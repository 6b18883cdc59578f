"""Which entries a model's text or reply names, and which ids it made up."""

from __future__ import annotations

import re
from collections.abc import Iterator

from charter_hook.charter.links.references import Directory
from charter_hook.charter.model import Charter
from charter_hook.models.protocol import Json
from charter_hook.ranking.replies import entry_named

_ID_KEYS = {"swaps": ("promote", "demote"), "stale": ("id", "newer"), "restore": ("id",)}


class Ids:
    def __init__(self, charter: Charter) -> None:
        self.charter, self._directory = charter, Directory(charter.entries)

    def resolve(self, name: object) -> str | None:
        entry = entry_named(name, self.charter, self._directory)
        return entry.id if entry else None

    def named_in(self, text: str) -> set[str]:
        text = text.replace("\\", "")
        references = (each for each in self._directory.find(text) if not each.loose and len(each.entries) == 1)
        spelled = (id_ for id_ in self.charter.by_id if id_ in text and re.search(_pattern(id_), text))
        return {*spelled, *(each.entries[0].id for each in references)}

    def invented_in_text(self, text: str) -> list[str]:
        """Words shaped like this charter's ids that it has nowhere, not even as a dangling reference."""
        own = {name for entry in self.charter.entries for name in self._dangling(entry.text)}
        return sorted(set(self._dangling(text)) - own)

    def invented_in_reply(self, reply: Json) -> list[str]:
        """Of a ranking or a review."""
        names = list(listed(reply, "ranking"))
        for key, fields in _ID_KEYS.items():
            names += [point.get(field) for point in listed(reply, key) if isinstance(point, dict) for field in fields]
        given = {plain(name) for name in names if name and not self.resolve(name)}
        return sorted(name for name in given if name and not self._directory.lookup(name))

    def _dangling(self, text: str) -> Iterator[str]:
        return (each.written for each in self._directory.find(text) if not each.entries and not each.loose)


def _pattern(id_: str) -> str:
    """An id that could be any number or word counts only where it is set off as a label."""
    name = re.escape(id_)
    if id_.isalpha() or re.fullmatch(r"[1-9][\d.]*", id_):
        return rf"\*\*{name}[.:]?\*\*|[\[(`]{name}[\])`]|#{name}\b|(?m:^[-*] +{name}:)"
    return rf"(?<![\w-]){name}(?![\w-]|\.\d)"


def listed(reply: Json, key: str) -> list[object]:
    items = reply.get(key)
    return items if isinstance(items, list) else []


def plain(value: object, most: int = 600) -> str:
    """A model's words as one printable line."""
    text = " ".join(str("" if value is None else value).split()).encode("utf-8", "replace").decode()
    return text if len(text) <= most else f"{text[:most]}…"
