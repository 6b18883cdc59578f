"""The `dismiss` setting: notices of things that are as their authors meant them. It changes nothing that is read."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator

from charter_hook.charter.model import Notice
from charter_hook.charter.text import inline
from charter_hook.charter.text.words import GLANCE, fold
from charter_hook.settings import FILE_NAME

_NAME_WORDS, _NAME_LENGTH = 6, 60  # enough to tell a passage from the others


def name_of(text: str) -> str:
    """What the setting calls a passage: its first words, which stay the same when its line moves."""
    return " ".join(inline.plain(text[:GLANCE]).replace("`", "").split()[:_NAME_WORDS])[:_NAME_LENGTH].strip() or "…"


class Dismissals:
    def __init__(self, names: Iterable[str]) -> None:
        self._names = set(map(fold, names))

    def __contains__(self, name: str) -> bool:
        return fold(name) in self._names

    def left(self, notices: Iterable[Notice]) -> Iterator[Notice]:
        """The notices that are not dismissed. Each that can be says how."""
        for notice in notices:
            if not notice.dismiss:
                yield notice
            elif names := [name for name in notice.dismiss if name not in self]:
                setting = f"dismiss: {json.dumps(names, ensure_ascii=False)}"
                advice = f"If all is as it should be, add under this charter in {FILE_NAME}: `{setting}`."
                yield notice._replace(message=f"{notice.message} {advice}")
