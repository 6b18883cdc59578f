"""Footnotes belong to the passage that cites them, wherever they are written. Exceptions often hide in them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from charter_hook.charter.model import Block, Entry, Form
from charter_hook.patterns import pattern

_NAME = pattern(r"\[\^[^][\s]{1,40}\]")
_DEFINITION = pattern(rf"(?m)^(?={_NAME.pattern}:)")


def take_footnotes(blocks: Sequence[Block]) -> tuple[list[Block], dict[str, Block]]:
    """The blocks that are no footnotes, and the footnotes by name."""
    rest, notes = [], {}
    for block in blocks:
        if block.form is Form.TEXT and _DEFINITION.match(block.text):
            for text in filter(None, _DEFINITION.split(block.text)):
                notes[text.partition(":")[0]] = block._replace(text=text.strip(), depth=0, marker="")
        else:
            rest.append(block)
    return rest, notes


def attach_footnotes(entries: Iterable[Entry], notes: Mapping[str, Block]) -> None:
    for entry in entries if notes else ():
        unplaced = {name: notes[name] for name in _NAME.findall(entry.text) if name in notes}
        for field in entry.fields:
            cited = [unplaced.pop(name) for name in _NAME.findall(field.text) if name in unplaced]
            field.blocks += cited
            entry.text += "".join(f"\n\n{note.text}" for note in cited if note.text not in entry.text)
