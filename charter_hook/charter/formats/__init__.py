"""One module a format, named after its file ending.

Markup offers `as_markdown(text)`, which keeps each line on its number. Data offers `documents(text, source, report)`,
which gives a tree of nodes. A sheet offers `rows(text, source)`. The readers find the entries in each.
"""

from __future__ import annotations

from importlib import import_module
from types import ModuleType

from charter_hook.charter.filenames import FORMATS, suffix


def format_of(source: str) -> ModuleType:
    """A file with an unknown ending is taken for Markdown."""
    return import_module(f"{__name__}.{FORMATS.get(suffix(source), 'md')}")


def is_markup(source: str) -> bool:
    return hasattr(format_of(source), "as_markdown")
