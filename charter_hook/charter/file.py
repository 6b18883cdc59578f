"""The entries of one file, in any format."""

from __future__ import annotations

from charter_hook.charter.entries.context import Reading
from charter_hook.charter.formats import format_of, is_markup
from charter_hook.charter.model import Entry


def read_file(text: str, source: str, reading: Reading) -> list[Entry]:
    # Each reader is slow to import, and most charters need only one.
    if is_markup(source):
        from charter_hook.charter.entries.prose import read_markdown

        return read_markdown(format_of(source).as_markdown(text), source, reading)
    from charter_hook.charter.entries.data import read_data

    return read_data(text, source, reading)
