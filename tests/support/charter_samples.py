"""Short ways to read a charter that is written inside a test."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from charter_hook.charter.model import Charter, Hints
from charter_hook.charter.read import read_charter
from charter_hook.summary.quote import whole_rule


def read(text: str | bytes, path: str = "DECISIONS.md", **hints: Any) -> Charter:
    return read_charter(path, {path: text.encode() if isinstance(text, str) else text}, Hints(**hints))


def read_folder(records: Mapping[str, str]) -> Charter:
    return read_charter("docs/adr", {f"docs/adr/{name}": text.encode() for name, text in records.items()})


def titles(charter: Charter) -> list[str]:
    return [entry.title for entry in charter.entries]


def statuses(charter: Charter) -> list[str]:
    return [entry.status.value for entry in charter.entries]


def overview(charter: Charter) -> str:
    """Each id, with what is not plain about it: "D-1 superseded by D-2, D-2 amended by D-3, D-3, X-1 rejected"."""
    parts = []
    for entry in charter.entries:
        said = [entry.id, *([entry.status.value] if entry.status != "accepted" else [])]
        said += ["by", *entry.superseded_by] if entry.superseded_by else []
        said += ["amended by", *entry.amended_by] if entry.amended_by else []
        parts.append(" ".join(said))
    return ", ".join(parts)


def notices(charter: Charter) -> list[tuple[str, int]]:
    return [(notice.kind, notice.line) for notice in charter.notices]


def quoted(charter: Charter, position: int = 0) -> str:
    return " ".join(whole_rule(charter.entries[position]).excerpts)
