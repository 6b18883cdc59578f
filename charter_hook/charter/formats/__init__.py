"""Parse each file format, in a module named after its extension.

Markup offers `as_markdown(text)`, which keeps each line on its number. Data offers `documents(text, source, report)`,
which gives a tree of nodes. A sheet offers `rows(text, source)`. The readers find the entries in each.
"""

from __future__ import annotations

from importlib import import_module
from types import ModuleType

from charter_hook.charter.filenames import FORMATS, suffix


def format_of(source: str) -> ModuleType:
    """Return the module that parses a file, by its extension. An unknown extension is read as Markdown."""
    return import_module(f"{__name__}.{FORMATS.get(suffix(source), 'md')}")


def is_markup(source: str) -> bool:
    return hasattr(format_of(source), "as_markdown")
